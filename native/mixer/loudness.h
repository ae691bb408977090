/* The momentary loudness of the output: its K-weighted power over 0.4 s, as in ITU-R BS.1770.
 * Few games ever ask, so the audio thread only keeps its latest frames, and whoever asks weighs them. */
#pragma once

#include <stdatomic.h>

#include "block.h"

typedef struct {
    _Atomic uint64_t *frames; /* a ring by the clock, with a left and a right float in each word */
    uint32_t length;          /* a power of two */
    uint32_t silent;          /* how many of the latest frames are silence */
} Loudness;

/* False if there is no memory. */
bool loudness_create(Loudness *meter, uint32_t sample_rate);

/* `output` is interleaved stereo, or NULL for silence. */
void loudness_add(Loudness *meter, const float *output, Block block);

/* For any thread. The frames up to `now` must have been added. */
float loudness_power(const Loudness *meter, uint64_t now, uint32_t sample_rate);
