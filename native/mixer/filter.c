/* A Butterworth high-pass and low-pass, each of which can be faded out. */
#include "effect.h"
#include "section.h"

enum { LOW_OCTAVE, LOW_WET, HIGH_OCTAVE, HIGH_WET };

typedef struct {
    Section edges[2];
    bool cuts[2];
} Filter;

static void tune(void *state, const float *values, uint32_t sample_rate) {
    Filter *filter = state;
    for (int edge = 0; edge < 2; edge++) {
        const double dry = 1 - values[edge ? HIGH_WET : LOW_WET];
        const double pitch = warped(exp2(values[edge ? HIGH_OCTAVE : LOW_OCTAVE]), sample_rate);
        section_tune(&filter->edges[edge], pitch, BUTTERWORTH, (Blend){edge ? dry : 1, dry * BUTTERWORTH, edge ? 1 : dry});
        if (!(filter->cuts[edge] = dry < 1)) section_clear(&filter->edges[edge]);
    }
}

INLINED float run(void *state, Stretch stretch, bool vectors) {
    Filter *filter = state;
    if (filter->cuts[0] && filter->cuts[1])
        sections_run(filter->edges, 2, stretch.left, stretch.right, stretch.frames, vectors);
    else if (filter->cuts[0] || filter->cuts[1])
        sections_run(&filter->edges[filter->cuts[1]], 1, stretch.left, stretch.right, stretch.frames, vectors);
    return 1;
}
COMPILE_PATHS(run)

static void settle(void *state) {
    for (int edge = 0; edge < 2; edge++) section_settle(&((Filter *)state)->edges[edge]);
}

static bool rings(const void *state) {
    const Filter *filter = state;
    return section_charge(&filter->edges[0]) + section_charge(&filter->edges[1]) > 0;
}

const EffectKind FILTER = {
    .size = sizeof(Filter),
    .ranges = {{3, 15}, {0, 1}, {3, 15}, {0, 1}},
    .tune = tune, .run = EVERY_PATH(run), .settle = settle, .rings = rings,
};
