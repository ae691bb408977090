/* A group of voices with one low-pass, volume, meter and reverb send. The master is a bus too. */
#pragma once

#include <stdatomic.h>

#include "duck.h"
#include "lowpass.h"

/* A stereo sum that is cleared only when something is about to be added, so silence is free. */
typedef struct {
    bool used;
    Samples sides[2];
} Sum;

typedef struct {
    Sum sum;
    bool paused;
    Ramp gains[OOMPH_RAMPS], openness[OOMPH_RAMPS], send, mono;
    Ducking ducks, muffles;
    Lowpass lowpass;
    _Atomic float level, ducked_to;
} Bus;

void sum_open(Sum *sum);
void bus_init(Bus *bus);
void bus_set(Bus *bus, Change change, uint64_t now);

/* Filters, scales and meters the bus, adding it to `output` and, unless that is NULL, to `send`. */
void bus_finish(Bus *bus, Block block, uint32_t sample_rate, Sum *output, Sum *send, const Kernels *kernels);
