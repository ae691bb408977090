/* Follows the peaks of its own bus, or of a key, and turns both sides down alike. */
#include <math.h>
#include <string.h>

#include "effect.h"

/* Levels are in doublings, of 6 dB each. SLOPE is 1 - 1 / ratio. */
enum { THRESHOLD, SLOPE, KNEE, ATTACK, RELEASE, MAKEUP };

#define QUIET 1e-5f /* below the knee of the lowest threshold */

typedef struct {
    float threshold, slope, knee, rise, fall, makeup;
    float peak, envelope;
} Compressor;

static void tune(void *state, const float *values, uint32_t sample_rate) {
    Compressor *it = state;
    it->threshold = values[THRESHOLD], it->slope = values[SLOPE], it->knee = values[KNEE], it->makeup = values[MAKEUP];
    it->rise = -expm1f(-1 / (values[ATTACK] * (float)sample_rate));
    it->fall = expf(-1 / (values[RELEASE] * (float)sample_rate));
}

/* libm's have no vector form. Both are within 0.01 dB, and have no steps. */
static inline float quick_log2(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    const float part = (float)(bits & 0x7fffff) * 0x1p-23f;
    return (float)((bits >> 23) - 127) + part + part * (1 - part) * (0.4229f - 0.1562f * part);
}

static inline float quick_half_to_the(float power) {
    const int32_t whole = (int32_t)power, bits = (127 - whole) << 23;
    const float part = power - (float)whole;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale * (1 - 0.5f * part - part * (1 - part) * (0.1916f - 0.0396f * part));
}

static inline float gain_for(const Compressor *it, float level) {
    /* x + |x| is twice the part of x above zero, with no branch. */
    const float over = quick_log2(level) - it->threshold, from = over + it->knee / 2, past = over - it->knee / 2;
    const float beyond = 0.5f * (past + fabsf(past)), within = 0.5f * (from + fabsf(from)) - beyond;
    return quick_half_to_the(it->slope * (within * within * (0.5f / it->knee) + beyond));
}

/* gain_for, of LANES levels in place. */
INLINED void gains_for(const Compressor *it, float *levels) {
    const LaneBits bits = (LaneBits)LANES_AT(levels);
    Lanes part = __builtin_convertvector(bits & 0x7fffff, Lanes) * 0x1p-23f;
    const Lanes octaves = __builtin_convertvector((bits >> 23) - 127, Lanes) + part + part * (1 - part) * (0.4229f - 0.1562f * part);
    const Lanes over = octaves - it->threshold, from = over + it->knee / 2, past = over - it->knee / 2;
    const Lanes beyond = 0.5f * (past + MAGNITUDES(past)), within = 0.5f * (from + MAGNITUDES(from)) - beyond;
    const Lanes power = it->slope * (within * within * (0.5f / it->knee) + beyond);
    const LaneBits whole = __builtin_convertvector(power, LaneBits);
    part = power - __builtin_convertvector(whole, Lanes);
    LANES_AT(levels) = (Lanes)((127 - whole) << 23) * (1 - 0.5f * part - part * (1 - part) * (0.1916f - 0.0396f * part));
}

INLINED float run(void *state, Stretch stretch, bool vectors) {
    Compressor it = *(Compressor *)state;
    float *restrict left = stretch.left, *restrict right = stretch.right;
    float levels[BLOCK];
    for (uint32_t i = 0; !stretch.key && i < stretch.frames; i++)
        levels[i] = fabsf(left[i]) > fabsf(right[i]) ? fabsf(left[i]) : fabsf(right[i]);
    /* Each frame of the envelope depends on the last, so it has no vector form. */
    const float *heard = stretch.key ? stretch.key : levels;
    for (uint32_t i = 0; i < stretch.frames; i++) {
        const float fallen = it.peak * it.fall;
        it.peak = heard[i] > fallen ? heard[i] : fallen;
        levels[i] = it.envelope = it.envelope * (1 - it.rise) + it.peak * it.rise;
    }
    uint32_t i = 0;
    for (; i < in_lanes(stretch.frames, vectors); i += LANES) {
        gains_for(&it, levels + i);
        const Lanes gains = LANES_AT(levels + i) * it.makeup;
        LANES_AT(left + i) *= gains, LANES_AT(right + i) *= gains;
    }
    for (; i < stretch.frames; i++) {
        levels[i] = gain_for(&it, levels[i]);
        left[i] *= levels[i] * it.makeup, right[i] *= levels[i] * it.makeup;
    }
    *(Compressor *)state = it;
    return levels[stretch.frames - 1];
}
COMPILE_PATHS(run)

static void settle(void *state) {
    Compressor *it = state;
    if (it->peak + it->envelope < QUIET) it->peak = it->envelope = 0;
}

static bool rings(const void *state) { return ((const Compressor *)state)->envelope > 0; }

const EffectKind COMPRESSOR = {
    .size = sizeof(Compressor),
    .ranges = {{-14, 0}, {0, 1}, {0.01f, 4}, {1e-4f, 1}, {1e-3f, 5}, {0, 16}},
    .tune = tune, .run = EVERY_PATH(run), .settle = settle, .rings = rings,
};
