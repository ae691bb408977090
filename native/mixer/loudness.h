/* The momentary loudness of the output: its K-weighted power over 0.4 s, as in ITU-R BS.1770. */
#pragma once

#include <stdatomic.h>

#include "section.h"

enum { LOUDNESS_STEPS = 4 };

typedef struct {
    Section weighting[2];
    double energies[LOUDNESS_STEPS], gathered; /* for each of the last steps, and for this one */
    uint32_t step_frames;
    _Atomic float power;
} Loudness;

void loudness_init(Loudness *meter, uint32_t sample_rate);

/* `output` is interleaved stereo, or NULL for silence. */
void loudness_add(Loudness *meter, const float *output, Block block);
