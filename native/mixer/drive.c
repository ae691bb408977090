/* Soft clipping, and then fewer bits. */
#include <math.h>

#include "effect.h"

enum { GAIN, BITS, CRUSH, VOLUME };

typedef struct {
    float gain, steps, crush, volume;
} Drive;

static void tune(void *state, const float *values, uint32_t sample_rate) {
    (void)sample_rate;
    *(Drive *)state = (Drive){values[GAIN], exp2f(values[BITS] - 1), values[CRUSH], values[VOLUME]};
}

INLINED void shape(Drive drive, float *samples, uint32_t frames, bool vectors) {
    const float rounder = 0x1.8p23f, step = 1 / drive.steps; /* a sum this large has no fraction */
    uint32_t i = 0;
    for (; i < in_lanes(frames, vectors); i += LANES) {
        const Lanes driven = LANES_AT(samples + i) * drive.gain;
        Lanes root = 1 + driven * driven;
        for (int lane = 0; lane < LANES; lane++) root[lane] = sqrtf(root[lane]);
        const Lanes clipped = driven / root, crushed = (clipped * drive.steps + rounder - rounder) * step;
        LANES_AT(samples + i) = (clipped + drive.crush * (crushed - clipped)) * drive.volume;
    }
    for (; i < frames; i++) {
        const float driven = samples[i] * drive.gain, clipped = driven / sqrtf(1 + driven * driven);
        const float crushed = (clipped * drive.steps + rounder - rounder) * step;
        samples[i] = (clipped + drive.crush * (crushed - clipped)) * drive.volume;
    }
}

INLINED float run(void *state, Stretch stretch, bool vectors) {
    shape(*(Drive *)state, stretch.left, stretch.frames, vectors);
    shape(*(Drive *)state, stretch.right, stretch.frames, vectors);
    return 1;
}
COMPILE_PATHS(run)

const EffectKind DRIVE = {
    .size = sizeof(Drive),
    .ranges = {{0, 256}, {1, 16}, {0, 1}, {0, 2}},
    .tune = tune, .run = EVERY_PATH(run),
};
