/* A product of ramps over one block: a single number until one of them moves, then one a frame.
 * Both forms multiply in the same order, so they round alike. */
#pragma once

#include "kernels.h"

typedef struct {
    bool varies;
    Samples values; /* when it does not vary, only the first is set */
} Gain;

static inline void gain_reset(Gain *gain, float value) {
    gain->varies = false;
    gain->values[0] = value;
}

static inline void gain_spread(Gain *gain, Block block) {
    if (gain->varies) return;
    gain->varies = true;
    const float value = gain->values[0];
    for (uint32_t i = 0; i < padded(block.frames); i++) gain->values[i] = value;
}

static inline void gain_apply(Gain *gain, const Ramp *ramp, Block block, const Kernels *kernels) {
    if (ramp_moves(ramp, block)) {
        gain_spread(gain, block);
        kernels->ramp(ramp, block, gain->values);
        return;
    }
    const float value = block.now < ramp->start ? ramp->from : ramp->to;
    if (value == 1.0f) return;
    const uint32_t count = gain->varies ? padded(block.frames) : 1;
    for (uint32_t i = 0; i < count; i++) gain->values[i] *= value;
}

static inline void gain_at_most(Gain *restrict gain, const float *restrict limits, Block block) {
    gain_spread(gain, block);
    for (uint32_t i = 0; i < padded(block.frames); i++) gain->values[i] = clamped(gain->values[i], 0, limits[i]);
}

/* As gain_apply, but the lesser of the two wins. */
static inline void gain_limit(Gain *gain, const Ramp *ramp, Block block, const Kernels *kernels) {
    Gain limit;
    gain_reset(&limit, 1);
    gain_apply(&limit, ramp, block, kernels);
    if (limit.varies || gain->varies) {
        gain_spread(&limit, block);
        gain_at_most(gain, limit.values, block);
    } else {
        gain->values[0] = clamped(gain->values[0], 0, limit.values[0]);
    }
}

static inline void gain_copy(Gain *restrict copy, const Gain *restrict gain, Block block) {
    if (gain->varies) {
        copy->varies = true;
        for (uint32_t i = 0; i < padded(block.frames); i++) copy->values[i] = gain->values[i];
    } else {
        gain_reset(copy, gain->values[0]);
    }
}

/* Adds a left and a right signal to `sum`, each times its gain. */
static inline void gain_mix(Gain *left, Gain *right, const float *const *signal, Samples *sum, Block block,
                            const Kernels *kernels) {
    if (!left->varies && !right->varies) {
        kernels->mix(signal, (float[]){left->values[0], right->values[0]}, sum, block.frames);
        return;
    }
    gain_spread(left, block);
    gain_spread(right, block);
    kernels->mix_varying(signal[0], left->values, sum[0], block.frames);
    kernels->mix_varying(signal[1], right->values, sum[1], block.frames);
}
