/* Kernels for a Gaussian blur. A wide one shrinks the picture, blurs that and enlarges it again. */
#pragma once

#include "lanes.h"

/* Repeats the ends of a row outward, as far as any kernel reads. */
INLINE void extend(uint32_t *row, int width) {
    for (int i = 0; i < MARGIN; i++) row[-1 - i] = row[0], row[width + i] = row[width - 1];
}

/* Fills in one side of a Gaussian whose weights add up to exactly 256, and returns its radius. */
INLINE int gaussian(float sigma, uint16_t weights[MOST_TAPS + 1]) {
    const int reach = (int)clamp_float(ceilf(3 * sigma), 1, MOST_TAPS);
    float beyond[MOST_TAPS + 2] = {0};
    for (int i = reach; i > 0; i--)
        beyond[i] = beyond[i + 1] + expf((float)(-i * i) / (2 * sigma * sigma));
    int radius = 0, given = 0;
    for (int i = reach; i > 0; i--) {
        weights[i] = (uint16_t)((int)(256 * beyond[i] / (1 + 2 * beyond[1]) + 0.5f) - given);
        given += weights[i];
        if (given && !radius) radius = i;
    }
    weights[0] = (uint16_t)(256 - 2 * given);
    return radius;
}

enum { TILE = 4 }; /* vectors, which share the work of stepping from tap to tap */

KERNEL void blur(const Job *job, Image from, Image to, float sigma) {
    uint32_t *evens = job->rows[0], *odds = job->rows[1];
    uint16_t weights[MOST_TAPS + 1];
    const int radius = gaussian(sigma, weights);
    Halves down[MOST_TAPS + 1], along[MOST_TAPS + 1];
    for (int i = 0; i <= radius; i++) {
        down[i] = halves(weights[i], weights[i]);
        along[i] = (down[i] << 8) - (down[i] >> 8);
    }
    for (int y = job->top; y < job->bottom; y++) {
        const uint8_t *above[MOST_TAPS + 1], *below[MOST_TAPS + 1], *in = row_of(from, y);
        for (int i = 1; i <= radius; i++) {
            above[i] = row_of(from, clamp_int(y - i, 0, from.height - 1));
            below[i] = row_of(from, clamp_int(y + i, 0, from.height - 1));
        }
        uint8_t *out = row_of(to, y);
        for (ptrdiff_t x = 0; x < to.width; x += TILE * LANES) {
            Pair sums[TILE];
            for (int v = 0; v < TILE; v++) {
                const Pair own = unpack(load(in, x + v * LANES));
                sums[v] = (Pair){own.even * down[0], own.odd * down[0]};
            }
            for (int i = 1; i <= radius; i++)
                for (int v = 0; v < TILE; v++) {
                    const Pair a = unpack(load(above[i], x + v * LANES)),
                               b = unpack(load(below[i], x + v * LANES));
                    sums[v].even += (a.even + b.even) * down[i];
                    sums[v].odd += (a.odd + b.odd) * down[i];
                }
            /* Halved, so that the two sides can be added before they are weighed. */
            for (int v = 0; v < TILE; v++) {
                store(evens, x + v * LANES, (Words)(sums[v].even >> 1));
                store(odds, x + v * LANES, (Words)(sums[v].odd >> 1));
            }
        }
        extend(evens, to.width), extend(odds, to.width);
        for (ptrdiff_t x = 0; x < to.width; x += TILE * LANES) {
            Pair sums[TILE];
            for (int v = 0; v < TILE; v++)
                sums[v] = (Pair){times((Halves)load(evens, x + v * LANES), along[0]) + 64,
                                 times((Halves)load(odds, x + v * LANES), along[0]) + 64};
            for (ptrdiff_t i = 1; i <= radius; i++)
                for (int v = 0; v < TILE; v++) {
                    const ptrdiff_t at = x + v * LANES;
                    sums[v].even +=
                        times((Halves)(load(evens, at - i) + load(evens, at + i)), along[i]);
                    sums[v].odd +=
                        times((Halves)(load(odds, at - i) + load(odds, at + i)), along[i]);
                }
#pragma GCC unroll 4
            for (int v = 0; v < TILE; v++)
                store_within(out, x + v * LANES, to.width,
                             pack((Pair){sums[v].even >> 7, sums[v].odd >> 7}));
        }
    }
}

/* Averages squares of `factor` pixels a side: 2, 4, 8 or 16. With a threshold, only what is
 * brighter counts, stretched back to the whole range. */
KERNEL void shrink(const Job *job, Image from, Image to, int factor, int threshold) {
    uint32_t *evens = job->rows[0], *odds = job->rows[1];
    const Bytes dark = (Bytes){0} + (uint8_t)threshold;
    const int spare_bits = 8 - 2 * __builtin_ctz((unsigned)factor);
    const int stretch = 256 * 255 / (255 - threshold);
    for (int y = job->top; y < job->bottom; y++) {
        const uint8_t *in[16];
        for (int i = 0; i < factor; i++)
            in[i] = row_of(from, clamp_int(y * factor + i, 0, from.height - 1));
        for (int x = 0; x < from.width; x += LANES) {
            Pair sum = {{0}, {0}};
            for (int i = 0; i < factor; i++) {
                const Bytes bytes = (Bytes)load_within(in[i], x, from.width);
                const Pair bright = unpack((Words)((bytes - dark) & (Bytes)(bytes > dark)));
                sum.even += bright.even, sum.odd += bright.odd;
            }
            store(evens, x, (Words)sum.even);
            store(odds, x, (Words)sum.odd);
        }
        extend(evens, from.width), extend(odds, from.width);
        for (int width = to.width * factor / 2; width >= to.width; width /= 2) {
            for (int x = 0; x < width; x += LANES) {
                store(evens, x, add_neighbours(load(evens, 2 * x), load(evens, 2 * x + LANES)));
                store(odds, x, add_neighbours(load(odds, 2 * x), load(odds, 2 * x + LANES)));
            }
        }
        for (int x = 0; x < to.width; x += LANES) {
            const Halves half = halves(128, 128), gain = halves(stretch, stretch);
            Pair mean = {(Halves)load(evens, x) << spare_bits, (Halves)load(odds, x) << spare_bits};
            if (!threshold) mean.even += half, mean.odd += half;
            store(row_of(to, y), x, pack((Pair){times(mean.even, gain), times(mean.odd, gain)}));
        }
    }
}

/* Reads a small image at `factor` times its size, from the top down. Each of its rows is widened
 * once, and every row between two of them is a blend. */
typedef struct {
    Image image;
    int factor, width, lower;
    uint32_t *index, *weights;
    uint32_t *lower_row[2], *rise[2]; /* from the upper row to that, both as even and odd bytes */
} Stretch;

INLINE Ints stretched(Floats at, int factor, int size) {
    return CONVERT(between((at + 0.5f) / (float)factor - 0.5f, 0, (float)(size - 1)) * 256, Ints);
}

INLINE Stretch start_stretch(const Job *job, Image image, int factor, int width) {
    uint32_t *const *rows = job->rows;
    for (int x = 0; x < width; x += LANES) {
        const Ints at = stretched(columns(x), factor, image.width);
        store(rows[0], x, (Words)(at >> 8));
        store(rows[1], x, (Words)weigh_pixels(at & 255));
    }
    const int above = (stretched(every((float)job->top), factor, image.height)[0] >> 8) - 1;
    return (Stretch){
        image, factor, width, above, rows[0], rows[1], {rows[2], rows[3]}, {rows[4], rows[5]}};
}

/* Moves down to row `y`, and returns the weight of the upper row there. */
INLINE Halves stretch_to(Stretch *s, int y) {
    const int at = stretched(every((float)y), s->factor, s->image.height)[0];
    while (s->lower <= at >> 8) {
        s->lower++;
        const uint8_t *in = row_of(s->image, clamp_int(s->lower, 0, s->image.height - 1));
        const Stretch rows = *s; /* a copy can stay in registers while pixels are written */
        for (ptrdiff_t x = 0; x < rows.width; x += LANES) {
            Words taps[2];
            fetch((const uint32_t *)in, rows.index + x, 2, 0, taps);
            const Pair p =
                blend_pair(unpack(taps[0]), unpack(taps[1]), (Halves)load(rows.weights, x));
            for (int odd = 0; odd < 2; odd++) {
                const Halves bytes = odd ? p.odd : p.even;
                store(rows.rise[odd], x, (Words)(bytes - (Halves)load(rows.lower_row[odd], x)));
                store(rows.lower_row[odd], x, (Words)bytes);
            }
        }
    }
    return weigh(256 - halves(at & 255, at & 255));
}

INLINE Pair stretch_at(const Stretch *s, ptrdiff_t x, Halves weight) {
#define BYTES_OF(odd) \
    (Halves) load(s->lower_row[odd], x) + rounded_times((Halves)load(s->rise[odd], x), weight)
    return (Pair){BYTES_OF(0), BYTES_OF(1)};
#undef BYTES_OF
}

KERNEL void enlarge(const Job *job, Image from, Image to, int factor) {
    Stretch stretch = start_stretch(job, from, factor, to.width);
    for (int y = job->top; y < job->bottom; y++) {
        const Halves weight = stretch_to(&stretch, y);
        uint8_t *out = row_of(to, y);
        for (ptrdiff_t x = 0; x < to.width; x += LANES)
            store_within(out, x, to.width, pack(stretch_at(&stretch, x, weight)));
    }
}
