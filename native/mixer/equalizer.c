/* One band: a peak or a shelf, with the responses of Robert Bristow-Johnson's Audio EQ Cookbook. */
#include "effect.h"
#include "section.h"

/* TILT is -1 for a low shelf, 0 for a peak and 1 for a high shelf. It glides, as every value does. */
enum { OCTAVE, DOUBLINGS, Q, TILT };

static void tune(void *state, const float *values, uint32_t sample_rate) {
    const double tilt = values[TILT], half = values[DOUBLINGS] / 2; /* the log of the gain's root */
    const double pitch = warped(exp2(values[OCTAVE]), sample_rate) * exp2(tilt * half / 2);
    const double damping = exp2((fabs(tilt) - 1) * half) / values[Q];
    const Blend blend = {exp2(2 * half * fmax(tilt, 0)), exp2(half) / values[Q], exp2(2 * half * fmax(-tilt, 0))};
    section_tune(state, pitch, damping, blend);
}

INLINED float run(void *state, Stretch stretch, bool vectors) {
    sections_run(state, 1, stretch.left, stretch.right, stretch.frames, vectors);
    return 1;
}
COMPILE_PATHS(run)

static void settle(void *state) { section_settle(state); }
static bool rings(const void *state) { return section_charge(state) > 0; }

const EffectKind EQUALIZER = {
    .size = sizeof(Section),
    .ranges = {{3, 15}, {-7, 4}, {0.1f, 20}, {-1, 1}},
    .tune = tune, .run = EVERY_PATH(run), .settle = settle, .rings = rings,
};
