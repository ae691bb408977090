/* A bus's effects, one after another. The game's thread makes a chain, and frees it once it has
 * retired. When one replaces another, the bus's sound fades from the old one's input to the new
 * one's, and the old one's tail rings out beside it. */
#pragma once

#include <stdatomic.h>

#include "effect.h"
#include "gain.h"

typedef struct {
    const EffectKind *kind;
    float (*run)(void *state, Stretch stretch); /* its kind's, for the mixer's vector path */
    void *state;
    uint32_t key;
    Ramp values[OOMPH_EFFECT_VALUES];
    uint64_t steady_from;
    bool tuned; /* to the values that it is heading for */
} Effect;

struct OomphChain {
    OomphChain *older;
    uint32_t sample_rate, count, successors;
    Ramp input, output;
    Effect effects[OOMPH_MAX_EFFECTS];
    atomic_bool retired;
};

/* Writes how loud a bus is in each frame of this block. With `levels` NULL it only says whether it
 * has any sound. */
typedef struct {
    bool (*listen)(const void *buses, uint32_t bus, Block block, float *levels);
    const void *buses;
} Keys;

void chain_tune(OomphChain *chain, uint32_t effect, const float *values, uint64_t now, uint32_t fade);
bool chain_rings(const OomphChain *chain);
bool chain_hears_a_key(const OomphChain *chain, Keys keys, Block block);

/* In place. Returns what its compressors leave of the sound. */
float chain_run(OomphChain *chain, Samples *sides, Keys keys, Block block);

/* Gains multiply from effect to effect and from bus to bus, and must never reach infinity. */
void keep_finite(Samples *sides, uint32_t frames);
