/* Gets LANES quads ready to draw. */
#pragma once

#include "ink.h"

enum { LARGEST_STAMP = 64, LARGEST_SNAPPED = 32 }; /* pixels */

/* LANES quads, ready to draw. A stamp's texels are two numbers in a word, in 256ths. */
typedef struct {
    Floats x[4], y[4], region[4];
    Ints left, right, top, bottom, stamped, origin;
    Words texel, per_column, per_row, last, slot, even, odd, cover;
} Quads;

INLINE Ink ink_of(const Quads *q, int i) {
    const Words none = {0};
    return (Ink){{(Halves)(none + LANE(q->even, i)), (Halves)(none + LANE(q->odd, i))},
                 (Halves)(none + LANE(q->cover, i))};
}

INLINE Words both(Ints low, Ints high) { return ((Words)low & 0xffff) | (Words)high << 16; }
INLINE Ints in_256ths(Floats a) { return CONVERT(nearest(between(a, -127, 127) * 256), Ints); }
INLINE Ints pixel_within(Floats at, int size) { return CONVERT(between(at, 0, (float)size), Ints); }

/* Moves small parallelograms to whole pixels, and rounds their sides to half a pixel. */
INLINE void snap_small(Quads *q) {
    Floats snapped[2][4];
    Ints small = ~(Ints){0};
    for (int axis = 0; axis < 2; axis++) {
        const Floats *at = axis ? q->y : q->x, across = at[1] - at[0], down = at[3] - at[0];
        small &= (magnitude(across) + magnitude(down) < (float)LARGEST_SNAPPED) &
                 (magnitude(at[2] - at[1] - down) < 0.01f);
        const Floats middle = nearest((at[0] + at[2]) / 2), a = nearest(across * 2) / 4,
                     b = nearest(down * 2) / 4;
        for (int k = 0; k < 4; k++) snapped[axis][k] = middle + (k % 3 ? a : -a) + (k / 2 ? b : -b);
    }
    small &= q->region[0] == nearest(q->region[0]); /* and not a piece of a ribbon */
    small &= q->region[2] == nearest(q->region[2]);
    for (int k = 0; k < 4; k++) {
        q->x[k] = choose(small, snapped[0][k], q->x[k]);
        q->y[k] = choose(small, snapped[1][k], q->y[k]);
    }
}

/* Out of line, or the compiler undoes the vectors and works each lane out as it is wanted. */
KERNEL __attribute__((noinline)) void prepare(const Job *job, Image image, const OomphQuads *given,
                                              const Order *order, int first, bool crowd, Quads *q) {
#define ROW(row) \
    (Floats) load_within(given->rows + (ptrdiff_t)(row) * given->stride, first, given->count)
    for (int i = 0; i < 4; i++) { /* from here on, the centres of pixels are whole numbers */
        q->x[i] = (ROW(OOMPH_CORNERS + 3 * i) - given->origin[0]) * given->zoom[0] - 0.5f;
        q->y[i] = (ROW(OOMPH_CORNERS + 3 * i + 1) - given->origin[1]) * given->zoom[1] - 0.5f;
    }
    for (int i = 0; i < 2; i++) {
        const float side = (float)(i ? given->atlas_height : given->atlas_width);
        q->region[i] = between(ROW(OOMPH_REGION + i), 0, side - 1);
        q->region[2 + i] =
            smaller(larger(ROW(OOMPH_REGION + 2 + i), every(0)), side - q->region[i]);
    }
    if (crowd && !job->crisp) snap_small(q);
    const Floats *x = q->x, *y = q->y;
    q->left = pixel_within(smaller(smaller(x[0], x[1]), smaller(x[2], x[3])) + 0.999f, image.width);
    q->right = pixel_within(larger(larger(x[0], x[1]), larger(x[2], x[3])) + 1, image.width);
    q->top = pixel_within(smaller(smaller(y[0], y[1]), smaller(y[2], y[3])) + 0.999f, image.height);
    q->bottom = pixel_within(larger(larger(y[0], y[1]), larger(y[2], y[3])) + 1, image.height);
    Ints weights[4];
    for (int i = 0; i < 4; i++)
        weights[i] = CONVERT(between(ROW(OOMPH_COLOR + i), 0, 1) * 256 + 0.5f, Ints);
#undef ROW
    q->cover = portion(both(weights[3], weights[3]));
    /* Light that is added to a see-through picture has to make it solid, to be seen. */
    weights[3] =
        SELECT(weights[3] > 0, weights[3], (weights[0] + weights[1] + weights[2]) * 85 >> 8);
    q->even = portion(both(weights[order->from[0]], weights[order->from[2]]));
    q->odd = portion(both(weights[order->from[1]], weights[order->from[3]]));

    const Floats ax = x[1] - x[0], ay = y[1] - y[0], bx = x[3] - x[0], by = y[3] - y[0];
    const Floats per_area = 1 / (ax * by - ay * bx);
    const Floats wide = q->region[2] * per_area, tall = q->region[3] * per_area;
    const Floats ux = by * wide, uy = -bx * wide, vx = -ay * tall, vy = ax * tall;
    const Floats dx = CONVERT(q->left, Floats) - x[0], dy = CONVERT(q->top, Floats) - y[0];
    q->texel = both(in_256ths(dx * ux + dy * uy), in_256ths(dx * vx + dy * vy));
    q->per_column = both(in_256ths(ux), in_256ths(vx));
    q->per_row = both(in_256ths(uy), in_256ths(vy));
    q->last = both(CONVERT(q->region[2], Ints) - 1, CONVERT(q->region[3], Ints) - 1);
    q->origin = CONVERT(q->region[1], Ints) * given->atlas_width + CONVERT(q->region[0], Ints);

    const Words mixed = q->texel * 0x9e3779b1u ^ q->per_column * 0x85ebca6bu ^
                        q->per_row * 0xc2b2ae35u ^ (Words)q->origin * 0x27d4eb2fu;
    q->slot = (mixed ^ mixed >> 15) * 0x9e3779b1u >> (32 - STAMP_BITS);

    const Floats columns = CONVERT(q->right - q->left + 8, Floats),
                 lines = CONVERT(q->bottom - q->top, Floats);
    const Floats reach = larger(magnitude(ux) * columns + magnitude(uy) * lines + q->region[2],
                                magnitude(vx) * columns + magnitude(vy) * lines + q->region[3]);
    const Floats skew = magnitude(x[2] - x[1] - bx) + magnitude(y[2] - y[1] - by);
    const Ints in_range =
        (reach < 250) & (magnitude(dx * ux + dy * uy) < 127) & (magnitude(dx * vx + dy * vy) < 127);
    const Floats texels = larger(ux * ux + uy * uy, vx * vx + vy * vy);
    Ints whole = (q->region[2] >= 1) & (q->region[3] >= 1);
    for (int i = 0; i < 4; i += 2) whole &= q->region[i] == nearest(q->region[i]);
    q->stamped = whole & in_range & (skew < 0.02f) &
                 (larger(columns, lines) <= (float)LARGEST_STAMP) &
                 (((texels > 0.8f) & (crowd ? -1 : 0)) | (job->crisp ? -1 : 0));
}
