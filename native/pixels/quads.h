/* Draws quads from the atlas. Texels and colours are premultiplied, so adding light and covering
 * the picture are one sum.
 *
 * Most quads are small parallelograms with about one texel to a pixel, which are stamped: each
 * pixel takes its nearest texel. The rest are stretched between their four edges, and filtered. */
#pragma once

#include "lanes.h"

enum { LARGEST_STAMP = 64 };

/* Which byte of a texel goes to each 16-bit half of a Pair, and the tint for it. */
typedef struct {
    Words even, odd;
    int from[4];
} Order;

typedef struct {
    Pair tint;
    Halves cover;
} Ink;

/* LANES quads, ready to draw. A stamp's texels are two numbers in a word, in 256ths. */
typedef struct {
    Floats x[4], y[4], region[4];
    Ints left, right, top, bottom, stamped, origin;
    Words texel, per_column, per_row, last, even, odd, cover;
} Quads;

INLINE Order order_for(const Job *job) {
    Order order = {.from = {3, 3, 3, 3}};
    for (int i = 0; i < 3; i++) order.from[job->rgb[i]] = i;
    const Words texel = (Words)lane_numbers() % 4 * 0x40004u + 0x80008000u;
    order.even = texel + (uint32_t)(order.from[0] | order.from[2] << 16);
    order.odd = texel + (uint32_t)(order.from[1] | order.from[3] << 16);
    return order;
}

/* Two of each texel's bytes, widened. `shuffle` says the same as `low` and `high`, for AVX2. */
INLINE Halves bytes_of(Words texels, int low, int high, Words shuffle) {
#if LANES == 8
    (void)low, (void)high;
    return (Halves)_mm256_shuffle_epi8((__m256i)texels, (__m256i)shuffle);
#else
    (void)shuffle;
    return (Halves)((texels >> 8 * low & 255) | (texels >> 8 * high & 255) << 16);
#endif
}

INLINE Words inked(Words under, Words texels, const Order *order, Ink ink, bool covers) {
    const Halves none = {0};
    const Words light = pack((Pair){
        blend(none, bytes_of(texels, order->from[0], order->from[2], order->even), ink.tint.even),
        blend(none, bytes_of(texels, order->from[1], order->from[3], order->odd), ink.tint.odd)});
    if (covers) {
        const Words alphas = (Words)lane_numbers() % 4 * 0x40004u + 0x80038003u;
        const Halves alpha = blend(none, bytes_of(texels, 3, 3, alphas), ink.cover);
        under = pack(blend_pair(unpack(under), (Pair){none, none}, weigh(alpha + (alpha >> 7))));
    }
    return add_bytes(under, light);
}

INLINE Ink ink_of(const Quads *q, int i) {
    const Words none = {0};
    return (Ink){{(Halves)(none + LANE(q->even, i)), (Halves)(none + LANE(q->odd, i))},
                 (Halves)(none + LANE(q->cover, i))};
}

INLINE Words both(Ints low, Ints high) { return ((Words)low & 0xffff) | (Words)high << 16; }
INLINE Ints in_256ths(Floats a) { return CONVERT(nearest(between(a, -127, 127) * 256), Ints); }
INLINE Ints pixel_within(Floats at, int size) { return CONVERT(between(at, 0, (float)size), Ints); }

/* Out of line, or the compiler undoes the vectors and works each lane out as it is wanted. */
KERNEL __attribute__((noinline)) void prepare(const Job *job, Image image, const OomphQuads *given,
                                              const Order *order, int first, Quads *q) {
#define ROW(row) (Floats) load_within(given->rows + (ptrdiff_t)(row) * given->stride, first, given->count)
    for (int i = 0; i < 4; i++) { /* from here on, the centres of pixels are whole numbers */
        q->x[i] = (ROW(OOMPH_CORNERS + 3 * i) - given->origin[0]) * given->zoom[0] - 0.5f;
        q->y[i] = (ROW(OOMPH_CORNERS + 3 * i + 1) - given->origin[1]) * given->zoom[1] - 0.5f;
    }
    const Floats *x = q->x, *y = q->y;
    q->left = pixel_within(smaller(smaller(x[0], x[1]), smaller(x[2], x[3])) + 0.999f, image.width);
    q->right = pixel_within(larger(larger(x[0], x[1]), larger(x[2], x[3])) + 1, image.width);
    q->top = pixel_within(smaller(smaller(y[0], y[1]), smaller(y[2], y[3])) + 0.999f, image.height);
    q->bottom = pixel_within(larger(larger(y[0], y[1]), larger(y[2], y[3])) + 1, image.height);
    for (int i = 0; i < 2; i++) {
        const float side = (float)(i ? given->atlas_height : given->atlas_width);
        q->region[i] = between(ROW(OOMPH_REGION + i), 0, side - 1);
        q->region[2 + i] = smaller(larger(ROW(OOMPH_REGION + 2 + i), every(0)), side - q->region[i]);
    }
    Ints weights[4];
    for (int i = 0; i < 4; i++)
        weights[i] = CONVERT(between(ROW(OOMPH_COLOR + i), 0, 1) * 256 + 0.5f, Ints);
#undef ROW
    q->cover = (Words)weigh((Halves)both(weights[3], weights[3]));
    /* Light that is added to a see-through picture has to make it solid, to be seen. */
    weights[3] = SELECT(weights[3] > 0, weights[3], (weights[0] + weights[1] + weights[2]) * 85 >> 8);
    q->even = (Words)weigh((Halves)both(weights[order->from[0]], weights[order->from[2]]));
    q->odd = (Words)weigh((Halves)both(weights[order->from[1]], weights[order->from[3]]));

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

    const Floats columns = CONVERT(q->right - q->left + 8, Floats),
                 lines = CONVERT(q->bottom - q->top, Floats);
    const Floats reach = larger(magnitude(ux) * columns + magnitude(uy) * lines + q->region[2],
                                magnitude(vx) * columns + magnitude(vy) * lines + q->region[3]);
    const Floats skew = magnitude(x[2] - x[1] - bx) + magnitude(y[2] - y[1] - by);
    const Ints in_range = (reach < 250) & (magnitude(dx * ux + dy * uy) < 127) &
                          (magnitude(dx * vx + dy * vy) < 127);
    const Floats texels = larger(ux * ux + uy * uy, vx * vx + vy * vy);
    const Ints whole = (q->region[0] == nearest(q->region[0])) & (q->region[2] >= 1) & (q->region[3] >= 1);
    q->stamped = whole & in_range & (skew < 0.02f) & (larger(columns, lines) <= (float)LARGEST_STAMP) &
                 ((texels > 0.8f) | (job->crisp ? -1 : 0));
}

/* Each texel's place from the corner of its region, and whether it is inside. */
INLINE Words stamp_texels(const uint32_t *region, Halves texel, Halves last, int atlas_width) {
    const Halves whole = texel >> 8, held = at_most(whole, last);
#if LANES == 8
    const Ints index = (Ints)_mm256_madd_epi16((__m256i)held, (__m256i)halves(1, atlas_width));
#else
    const Ints index = ((Ints)held & 0xffff) + ((Ints)held >> 16) * atlas_width;
#endif
    return gather(region, index) & (Words)((Words)whole == (Words)held);
}

INLINE void stamp(Image image, const OomphQuads *given, const Order *order, const Quads *q, int i,
                  bool covers, bool fits) {
    const Words none = {0};
    const Halves per_column = (Halves)(none + LANE(q->per_column, i)),
                 per_row = (Halves)(none + LANE(q->per_row, i)),
                 last = (Halves)(none + LANE(q->last, i));
    Halves top = (Halves)(none + LANE(q->texel, i)) +
                 per_column * (Halves)both(lane_numbers(), lane_numbers());
    const uint32_t *region = given->atlas + LANE(q->origin, i);
    const Ink ink = ink_of(q, i);
    const int right = LANE(q->right, i), lines = LANE(q->bottom, i) - LANE(q->top, i);
    const int atlas_width = given->atlas_width;
    for (int x = LANE(q->left, i); x < right; x += LANES, top += per_column * LANES) {
        const Halves beyond = (Halves)(lane_numbers() + x >= right);
        const int width = fits ? x + LANES : image.width;
        uint8_t *row = row_of(image, LANE(q->top, i));
        Halves texel = top;
        for (int line = 0; line < lines; line++, row += image.pitch, texel += per_row) {
            const Words texels = stamp_texels(region, texel | beyond, last, atlas_width);
            store_within(row, x, width,
                         inked(load_within(row, x, width), texels, order, ink, covers));
        }
    }
}

/* The texels at places in the atlas, blended with their neighbours unless it is pixel art. */
INLINE Words sample(const OomphQuads *given, Floats u, Floats v, bool crisp) {
    const int width = given->atlas_width;
    const float shift = crisp ? 0 : 0.5f;
    const Ints x = CONVERT(between(u - shift, 0, (float)width - 1.01f) * 256, Ints),
               y = CONVERT(between(v - shift, 0, (float)given->atlas_height - 1.01f) * 256, Ints);
    const Ints index = (y >> 8) * width + (x >> 8);
    if (crisp) return gather(given->atlas, index);
    Pair lines[2];
    for (int i = 0; i < 2; i++)
        lines[i] = blend_pair(unpack(gather(given->atlas + i * width, index)),
                              unpack(gather(given->atlas + i * width + 1, index)),
                              weigh_pixels(x & 255));
    return pack(blend_pair(lines[0], lines[1], weigh_pixels(y & 255)));
}

/* A pixel's place across the region is its distance from one edge over that from both. Quads that
 * share an edge work out the same distance to it, so a ribbon has no seams. */
KERNEL void stretch_quad(const Job *job, Image image, const OomphQuads *given, const Order *order,
                         const Quads *q, int i) {
    float x[4], y[4], per_x[4], per_y[4], from_x[4], from_y[4];
    for (int k = 0; k < 4; k++) x[k] = LANE(q->x[k], i), y[k] = LANE(q->y[k], i);
    const float area = (x[2] - x[0]) * (y[3] - y[1]) - (y[2] - y[0]) * (x[3] - x[1]);
    if (!(fabsf(area) > 1e-6f)) return;
    static const int EDGES[4][2] = {{0, 1}, {1, 2}, {3, 2}, {0, 3}}; /* top, right, bottom, left */
    for (int k = 0; k < 4; k++) {
        const int a = EDGES[k][0], b = EDGES[k][1];
        const float inward = (area > 0) == (k < 2) ? 1 : -1;
        per_x[k] = (y[a] - y[b]) * inward, per_y[k] = (x[b] - x[a]) * inward;
        from_x[k] = x[a], from_y[k] = y[a];
    }
    const Ink ink = ink_of(q, i);
    const bool covers = LANE(q->cover, i);
    const float width = LANE(q->region[2], i), height = LANE(q->region[3], i);
    for (int line = LANE(q->top, i); line < LANE(q->bottom, i); line++) {
        float level[4], left = (float)LANE(q->left, i), right = (float)LANE(q->right, i);
        for (int k = 0; k < 4; k++) {
            level[k] = ((float)line - from_y[k]) * per_y[k];
            const float crossing = from_x[k] - level[k] / per_x[k];
            if (per_x[k] > 0) left = clamp_float(crossing - 1, left, right);
            if (per_x[k] < 0) right = clamp_float(crossing + 2, left, right);
        }
        uint8_t *row = row_of(image, line);
        for (int at = (int)left, end = (int)right; at < end; at += LANES) {
            Floats d[4];
            for (int k = 0; k < 4; k++) d[k] = (columns(at) - from_x[k]) * per_x[k] + level[k];
            const Ints inside =
                (d[0] >= 0) & (d[1] > 0) & (d[2] > 0) & (d[3] >= 0) & (lane_numbers() + at < end);
            const Floats u = LANE(q->region[0], i) + width * d[3] / (d[3] + d[1]),
                         v = LANE(q->region[1], i) + height * d[0] / (d[0] + d[2]);
            const Words texels = sample(given, u, v, job->crisp) & (Words)inside;
            if (any(texels != 0))
                store_within(row, at, image.width,
                             inked(load_within(row, at, image.width), texels, order, ink, covers));
        }
    }
}

/* Particles are scattered, so most of their time would go in waiting for memory, row by row. */
INLINE void warm(Image image, const Quads *q, int i) {
    uintptr_t row = (uintptr_t)row_of(image, LANE(q->top, i)) + 4 * (uintptr_t)LANE(q->left, i);
    for (int line = 0; line < 8; line++, row += (uintptr_t)image.pitch)
        __builtin_prefetch((void *)row), __builtin_prefetch((void *)(row + 31));
}

INLINE void draw_quad(const Job *job, Image image, const OomphQuads *given, const Order *order,
                      const Quads *q, int i) {
    if (!LANE(q->stamped, i))
        stretch_quad(job, image, given, order, q, i);
    else if (LANE(q->right, i) + LANES > image.width)
        stamp(image, given, order, q, i, true, false);
    else if (LANE(q->cover, i))
        stamp(image, given, order, q, i, true, true);
    else
        stamp(image, given, order, q, i, false, true);
}

/* Each batch is drawn a turn after it is prepared, while the next one's pixels are fetched. */
KERNEL void quads(const Job *job, Image image, const OomphQuads *given) {
    const Order order = order_for(job);
    Quads batches[2];
    for (int first = 0; first < given->count + LANES; first += LANES) {
        Quads *next = batches + first / LANES % 2, *ready = batches + (next == batches);
        prepare(job, image, given, &order, first, next);
        for (int i = 0; i < LANES; i++) {
            warm(image, next, i);
            if (first && first - LANES + i < given->count)
                draw_quad(job, image, given, &order, ready, i);
        }
    }
}
