/* Draws particles as capsules, with edges that are smooth, soft or, for pixel art, hard.
 *
 * Cover falls with the square of the distance, which needs no root for each pixel. */
#pragma once

#include "lanes.h"

enum { X, Y, TAIL_X = 3, TAIL_Y, RED = 6, GREEN, BLUE, OPACITY, SIZE, SOFTNESS, PARTICLE_ROWS };

/* LANES particles, ready to draw. Lengths are in `unit`s, chosen so that the root of a pixel's
 * cover is `peak` less its squared distance, up to `solid`. */
typedef struct {
    Floats x, y, unit, tail_x, tail_y, per_length, peak, solid;
    Ints left, right, top, bottom;
    Words color;
} Capsules;

/* Reads one lane straight from memory. */
#define LANE(vector, i) ((const __typeof__((vector)[0]) *)&(vector))[i]

INLINE Ints pixel_within(Floats at, int size) { return CONVERT(between(at, 0, (float)size), Ints); }

/* Out of line, or the compiler undoes the vectors and works each lane out as it is wanted. */
KERNEL __attribute__((noinline)) Capsules prepare(const Job *job, Image image,
                                                  const Floats p[PARTICLE_ROWS]) {
    const Floats radius = job->crisp ? larger(p[SIZE] / 2, every(0.6f)) : p[SIZE] / 2 + 0.5f;
    const Floats edge = larger(p[SOFTNESS] * radius, every(job->crisp ? 1e-3f : 0.7f));
    Capsules c = {.x = p[X], .y = p[Y], .color = ~(Words){0}};
    c.solid = 16 * root(between(p[OPACITY], 0, 1));
    c.unit = root(c.solid / (edge * (2 * radius - edge)));
    c.peak = radius * radius * c.unit * c.unit;
    c.tail_x = p[TAIL_X] * c.unit, c.tail_y = p[TAIL_Y] * c.unit;
    c.per_length = 1 / (c.tail_x * c.tail_x + c.tail_y * c.tail_y);
    const Floats end_x = c.x - p[TAIL_X], end_y = c.y - p[TAIL_Y];
    c.left = pixel_within(smaller(c.x, end_x) - radius + 1, image.width);
    c.right = pixel_within(larger(c.x, end_x) + radius + 1, image.width);
    c.top = pixel_within(smaller(c.y, end_y) - radius + 1, image.height);
    c.bottom = pixel_within(larger(c.y, end_y) + radius + 1, image.height);
    for (int i = 0; i < 3; i++)
        c.color ^= (255 - (Words)CONVERT(between(p[RED + i], 0, 1) * 255 + 0.5f, Ints))
                   << 8 * job->rgb[i];
    return c;
}

/* Particles are scattered, so most of their time would go in waiting for memory, row by row. */
INLINE void warm(Image image, int x, int y) {
    uintptr_t row = (uintptr_t)image.pixels + (uintptr_t)(y * image.pitch + 4 * x);
    for (int i = 0; i < 8; i++, row += (uintptr_t)image.pitch)
        __builtin_prefetch((void *)row), __builtin_prefetch((void *)(row + 31));
}

/* Draws one strip of particle `i`, which is LANES pixels wide and starts at column `x`. */
INLINE void draw_strip(Image image, const Capsules *c, int i, int x, bool has_tail, bool fits) {
    const Pair color = unpack((Words){0} + LANE(c->color, i));
    const float unit = LANE(c->unit, i), peak = LANE(c->peak, i), solid = LANE(c->solid, i);
    const float tail_x = LANE(c->tail_x, i), tail_y = LANE(c->tail_y, i),
                per_length = LANE(c->per_length, i);
    /* Lanes past the particle's right edge become NaN, which covers nothing. */
    const Ints beyond = lane_numbers() + x >= LANE(c->right, i);
    const Floats across = (Floats)((Ints)((columns(x) - LANE(c->x, i)) * unit) | beyond);
    Floats down = every(((float)LANE(c->top, i) - LANE(c->y, i)) * unit);
    uint8_t *row = row_of(image, LANE(c->top, i));
    for (int rows = LANE(c->bottom, i) - LANE(c->top, i); rows > 0;
         rows--, row += image.pitch, down += unit) {
        Floats dx = across, dy = down;
        if (has_tail) {
            const Floats back = between((dx * tail_x + dy * tail_y) * per_length, -1, 0);
            dx -= back * tail_x, dy -= back * tail_y;
        }
        const Floats inside = between(peak - dx * dx - dy * dy, 0, solid);
        const Halves cover = weigh_pixels(CONVERT(inside * inside, Ints));
        const int width = fits ? x + LANES : image.width;
        const Pair under = unpack(load_within(row, x, width));
        store_within(row, x, width, pack(blend_pair(under, color, cover)));
    }
}

INLINE void draw_capsule(Image image, const Capsules *c, int i) {
    const bool has_tail = LANE(c->per_length, i) < 1e9f;
    for (int x = LANE(c->left, i); x < LANE(c->right, i); x += LANES) {
        if (x + LANES > image.width)
            draw_strip(image, c, i, x, has_tail, false);
        else if (has_tail)
            draw_strip(image, c, i, x, true, true);
        else
            draw_strip(image, c, i, x, false, true);
    }
}

/* Each batch is drawn a turn after it is prepared, while the next one's pixels are fetched. */
KERNEL void particles(const Job *job, Image image, const float *rows, ptrdiff_t stride, int count,
                      float left, float top) {
    Capsules batches[2];
    for (int first = 0; first < count + LANES; first += LANES) {
        Floats p[PARTICLE_ROWS];
        for (int row = 0; row < PARTICLE_ROWS; row++)
            p[row] = (Floats)load_within(rows + row * stride, first, count);
        p[X] -= left + 0.5f, p[Y] -= top + 0.5f;
        Capsules *next = batches + first / LANES % 2, *ready = batches + (next == batches);
        *next = prepare(job, image, p);
        for (int i = 0; i < LANES; i++) {
            warm(image, LANE(next->left, i), LANE(next->top, i));
            if (first && first - LANES + i < count) draw_capsule(image, ready, i);
        }
    }
}
