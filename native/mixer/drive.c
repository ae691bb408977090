/* Soft clipping, and then fewer bits. It has no memory, so the compiler vectorises it. */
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

static void shape(Drive drive, float *samples, uint32_t frames) {
    const float rounder = 0x1.8p23f, step = 1 / drive.steps; /* a sum this large has no fraction */
    for (uint32_t i = 0; i < frames; i++) {
        const float driven = samples[i] * drive.gain, clipped = driven / sqrtf(1 + driven * driven);
        const float crushed = (clipped * drive.steps + rounder - rounder) * step;
        samples[i] = (clipped + drive.crush * (crushed - clipped)) * drive.volume;
    }
}

static float run(void *state, Stretch stretch) {
    shape(*(Drive *)state, stretch.left, stretch.frames);
    shape(*(Drive *)state, stretch.right, stretch.frames);
    return 1;
}

const EffectKind DRIVE = {sizeof(Drive), 0, {{0, 256}, {1, 16}, {0, 1}, {0, 2}}, tune, run, NULL, NULL};
