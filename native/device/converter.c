#include "converter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TAPS = 96, PHASES = 256, RUNS_A_SECOND = 4 };
static const double KAISER_BETA = 9.5, CUTOFF = 0.936, HALF_TURN = 3.14159265358979323846;

struct Converter {
    uint32_t from, to, taps;
    uint32_t fraction; /* of a mixed frame, in `to`ths, so that it never drifts */
    float *mixed;      /* stereo: `taps` frames that are kept from the last run, then this run's */
    float weights[];   /* PHASES + 1 rows of `taps` */
};

static double bessel(double x) {
    double sum = 1, term = 1;
    for (int k = 1; term > 1e-12 * sum; k++) sum += term *= x * x / (4.0 * k * k);
    return sum;
}

static double weight(double offset, double half_width, double cutoff) {
    const double angle = HALF_TURN * cutoff * offset, along = offset / half_width;
    const double window = bessel(KAISER_BETA * sqrt(fmax(1 - along * along, 0))) / bessel(KAISER_BETA);
    return window * cutoff * (angle == 0 ? 1 : sin(angle) / angle);
}

Converter *converter_create(uint32_t mixer_rate, uint32_t device_rate) {
    const double stretch = fmax((double)mixer_rate / device_rate, 1);
    const uint32_t half = (uint32_t)ceil(TAPS / 2 * stretch), taps = 2 * half;
    const size_t weights = (size_t)(PHASES + 1) * taps, mixed = 2 * (size_t)(taps + mixer_rate / RUNS_A_SECOND + 2);
    Converter *converter = calloc(1, sizeof *converter + (weights + mixed) * sizeof(float));
    if (!converter) return NULL;
    converter->from = mixer_rate, converter->to = device_rate, converter->taps = taps;
    converter->mixed = converter->weights + weights;
    for (size_t i = 0; i < weights; i++) {
        const double offset = (double)(i % taps) - (half - 1) - (double)(i / taps) / PHASES;
        converter->weights[i] = (float)weight(offset, half, CUTOFF / stretch);
    }
    return converter;
}

static void convert(Converter *converter, OomphMixer *mixer, float *output, uint32_t frames) {
    const uint32_t from = converter->from, to = converter->to, taps = converter->taps;
    const uint64_t end = converter->fraction + (uint64_t)frames * from;
    oomph_render_timed(mixer, converter->mixed + 2 * taps, (uint32_t)(end / to));
    for (uint64_t at = converter->fraction; at < end; at += from, output += 2) {
        const uint64_t phase = at % to * PHASES;
        const float between = (float)(phase % to) / (float)to;
        const float *row = converter->weights + phase / to * taps, *in = converter->mixed + 2 * (at / to);
        float left = 0, right = 0;
        for (uint32_t i = 0; i < taps; i++) {
            const float blended = row[i] + between * (row[taps + i] - row[i]);
            left += blended * in[2 * i], right += blended * in[2 * i + 1];
        }
        output[0] = left, output[1] = right;
    }
    memmove(converter->mixed, converter->mixed + 2 * (end / to), 2 * taps * sizeof(float));
    converter->fraction = (uint32_t)(end % to);
}

void converter_render(Converter *converter, OomphMixer *mixer, float *output, uint32_t frames) {
    const uint32_t longest = converter->to / RUNS_A_SECOND;
    for (uint32_t run; (run = frames < longest ? frames : longest); frames -= run, output += 2 * (size_t)run) {
        convert(converter, mixer, output, run);
    }
}
