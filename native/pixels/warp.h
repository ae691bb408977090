/* Kernels that move pixels: the camera, shockwaves and the chromatic split. Each asks where a
 * pixel of its output came from. Beyond its edges the picture is mirrored, so none is ever bare. */
#pragma once

#include "lanes.h"

/* In 256ths of a pixel. A dozen of them can be added without overflow. */
INLINE Ints fixed(Floats at) {
    const Floats held = between(at, -5e5f, 5e5f) * 256;
    return CONVERT(held + choose(held < 0, every(-0.5f), every(0.5f)), Ints);
}

/* A fixed coordinate, mirrored into 0 to size - 1. */
INLINE Ints mirrored(Ints at, int size, bool crisp) {
    const int last = (size - 1) * 256;
    const Ints inside = most(last - absolute(last - absolute(at)), (Ints){0});
    return crisp ? (inside + 128) & ~255 : inside;
}

/* Where a row's pixels come from, and how the camera turns and scales a move. */
typedef struct {
    uint32_t *us, *vs;
    float along, across;
} Bend;

/* Adds a ring's pull toward its centre to the points of one row. */
INLINE void bend_row(const Job *job, OomphRing ring, int y, int width, Bend *bend) {
    const float radius = ring.radius * job->scale, half = ring.width * job->scale;
    const float middle = ring.x * job->scale - 0.5f, dy = (float)y + 0.5f - ring.y * job->scale;
    const float outer = radius + half, inner = radius > half ? radius - half : 0;
    if (!(half > 0 && fabsf(dy) < outer && fabsf(middle) < outer + (float)width && outer < 1e6f))
        return;
    const float reach = sqrtf(outer * outer - dy * dy) + 1;
    const float hole = fabsf(dy) < inner ? sqrtf(inner * inner - dy * dy) - 1 : 0;
    const float strength = clamp_float(ring.strength, -1e6f, 1e6f) * job->scale,
                per_half = 1 / half;
    const int start = (int)clamp_float(middle - reach, 0, (float)width) / LANES * LANES;
    const int end = (int)clamp_float(middle + reach + 1, 0, (float)width);
    if (bend->us != job->rows[2]) { /* the straight ones are kept for other rows */
        bend->us = memcpy(job->rows[2], bend->us, 4 * (size_t)(width + LANES));
        bend->vs = memcpy(job->rows[3], bend->vs, 4 * (size_t)(width + LANES));
    }
    const float along = bend->along, across = bend->across;
    for (int x = start; x < end; x += LANES) {
        if ((float)x > middle - hole && (float)(x + LANES) < middle + hole) continue;
        const Floats dx = columns(x) - middle, distance = root(dx * dx + dy * dy);
        const Floats off = (distance - radius) * per_half, bump = larger(1 - off * off, every(0));
        /* Near the centre the pull dies away, because there it has no direction. */
        const Floats pull = bump * bump * strength / larger(distance, every(half));
        store(bend->us, x,
              load(bend->us, x) - (Words)(fixed((dx * along + dy * across) * pull) & (bump > 0)));
        store(bend->vs, x,
              load(bend->vs, x) - (Words)(fixed((dy * along - dx * across) * pull) & (bump > 0)));
    }
}

/* The slow way to `fetch` four taps, for a row that reads from either end of its source. */
INLINE void fetch_within(const uint32_t *from, Ints index, int stride, int last, Words *taps) {
    for (int i = 0; i < 4; i++)
        taps[i] = gather(from, least(index + i % 2 + i / 2 * stride, (Ints){0} + last));
}

KERNEL void warp(const Job *job, Image from, Image to, const OomphEffects *effects) {
    uint32_t *const *rows = job->rows, *index = rows[4], *rights = rows[5], *downs = rows[6];
    const uint32_t *source = (const uint32_t *)from.pixels;
    const int stride = (int)(from.pitch / 4), last = (from.height - 1) * stride + from.width - 1;
    const bool crisp = job->crisp;
    const float angle = effects->roll * 0.017453292f;
    const float along = cosf(angle) / effects->zoom, across = sinf(angle) / effects->zoom;
    const float centre_x = job->centre_x - 0.5f, centre_y = job->centre_y - 0.5f;
    const float home_x = centre_x + effects->offset[0] * job->scale;
    const float home_y = centre_y + effects->offset[1] * job->scale;
    const int rings = clamp_int(effects->ring_count, 0, OOMPH_MOST_RINGS);

    /* Unless a ring bends it, each row's points are the same but for a shift. */
    for (int x = 0; x < to.width; x += LANES) {
        store(rows[0], x, (Words)fixed((columns(x) - centre_x) * along));
        store(rows[1], x, (Words)fixed((centre_x - columns(x)) * across));
    }
    for (int y = job->top; y < job->bottom; y++) {
        Bend bend = {rows[0], rows[1], along, across};
        for (int i = 0; i < rings; i++) bend_row(job, effects->rings[i], y, to.width, &bend);
        const Ints row_u = fixed(every(home_x + ((float)y - centre_y) * across));
        const Ints row_v = fixed(every(home_y + ((float)y - centre_y) * along));
        Ints lowest = (Ints){0} + last, highest = {0};
        for (int x = 0; x < to.width; x += LANES) {
            const Ints u = mirrored((Ints)load(bend.us, x) + row_u, from.width, crisp);
            const Ints v = mirrored((Ints)load(bend.vs, x) + row_v, from.height, crisp);
            const Ints at = (v >> 8) * stride + (u >> 8);
            lowest = least(lowest, at), highest = most(highest, at);
            store(index, x, (Words)at);
            store(rights, x, (Words)weigh_pixels(u & 255));
            store(downs, x, (Words)weigh_pixels(v & 255));
        }
        const bool near_ends = any((lowest < LANES) | (highest > last - stride - LANES));
        uint8_t *out = row_of(to, y);
        for (int x = 0; x < to.width; x += LANES) {
            Words taps[4];
            /* A turned row cuts across many, which the processor cannot foresee for itself. */
            __builtin_prefetch((void *)((uintptr_t)(source + index[x]) + 3 * (size_t)from.pitch));
            if (near_ends)
                fetch_within(source, (Ints)load(index, x), stride, last, taps);
            else
                fetch(source, index + x, 4, stride, taps);
            const Halves right = (Halves)load(rights, x), down = (Halves)load(downs, x);
            const Pair top = blend_pair(unpack(taps[0]), unpack(taps[1]), right);
            const Pair bottom = blend_pair(unpack(taps[2]), unpack(taps[3]), right);
            store_within(out, x, to.width, pack(blend_pair(top, bottom, down)));
        }
    }
}

/* Red is magnified by 1 + spread, and blue by 1 - spread. Rows and columns scale separately, so
 * both colours are blended between rows first, each in its own half of a word. */
KERNEL void split(const Job *job, Image from, Image to, float spread) {
    uint32_t *red_index = job->rows[0], *blue_index = job->rows[1], *weights = job->rows[2];
    uint32_t *both = job->rows[3];
    const float red_step = 1 - spread, blue_step = 1 + spread;
    const float centre_x = job->centre_x - 0.5f, centre_y = job->centre_y - 0.5f;
    const int red = 8 * job->rgb[0], blue = 8 * job->rgb[2];
    const uint32_t others = ~(255u << red | 255u << blue);

    for (int x = 0; x < to.width; x += LANES) {
        const Floats dx = columns(x) - centre_x;
        const Ints r = mirrored(fixed(centre_x + dx * red_step), from.width, job->crisp);
        const Ints b = mirrored(fixed(centre_x + dx * blue_step), from.width, job->crisp);
        store(red_index, x, (Words)(r >> 8));
        store(blue_index, x, (Words)(b >> 8));
        store(weights, x, (Words)weigh((Halves)((r & 255) | (b & 255) << 16)));
    }
    for (int y = job->top; y < job->bottom; y++) {
        const Floats dy = every((float)y - centre_y);
        const int r = mirrored(fixed(centre_y + dy * red_step), from.height, job->crisp)[0];
        const int b = mirrored(fixed(centre_y + dy * blue_step), from.height, job->crisp)[0];
        /* Starting a row a few bytes along brings a colour to the byte where it is wanted. */
        const uint8_t *reds = row_of(from, r >> 8) + red / 8;
        const uint8_t *blues = row_of(from, b >> 8) + blue / 8 - 2;
        const Halves down = weigh(halves(r & 255, b & 255));
        for (int x = 0; x < to.width; x += LANES) {
            const Words top = (load(reds, x) & 0xff) | (load(blues, x) & 0xff0000);
            const Words bottom =
                (load(reds + from.pitch, x) & 0xff) | (load(blues + from.pitch, x) & 0xff0000);
            store(both, x, (Words)blend((Halves)top, (Halves)bottom, down));
        }
        const uint8_t *in = row_of(from, y);
        uint8_t *out = row_of(to, y);
        for (int x = 0; x < to.width; x += LANES) {
            Words rs[2], bs[2];
            fetch(both, red_index + x, 2, 0, rs);
            fetch(both, blue_index + x, 2, 0, bs);
            const Halves left = (Halves)SELECT(0xffffu, rs[0], bs[0]);
            const Halves right = (Halves)SELECT(0xffffu, rs[1], bs[1]);
            const Words mixed = (Words)blend(left, right, (Halves)load(weights, x));
            const Words moved = (mixed & 255) << red | (mixed >> 16) << blue;
            store_within(out, x, to.width, moved | (load(in, x) & others));
        }
    }
}
