/* Collects the voices that can be occluded, and filters them LANES at a time. */
#pragma once

#include "voice.h"

typedef struct {
    ShelfPoles poles;
    uint32_t count;
    Voice *voices[LANES];
    uint32_t frames[LANES];
    Samples unfiltered[LANES];
    ShelfLanes lanes;
} Occlusion;

void occlusion_init(Occlusion *occlusion, uint32_t sample_rate);
void occlusion_add(Occlusion *occlusion, Voice *voice, Signal signal, Block block);

/* Filters the `count` voices added so far into `lanes.output`. */
void occlusion_filter(Occlusion *occlusion, Block block, const Kernels *kernels);

static inline void occlusion_forget(Voice *voice) {
    voice->shelf_low = voice->shelf_s1 = voice->shelf_s2 = 0;
    if (voice->tone.used) tone_forget(&voice->tone);
}
