/* Chromatic aberration. Red is magnified by 1 + spread, and blue by 1 - spread. */
#pragma once

#include "sample.h"

/* Where a colour comes from along one axis, in 256ths of a pixel. */
INLINE Ints split_source(const Job *job, Floats at, float centre, float step, int size) {
    const Ints inside = mirrored(fixed(centre - 0.5f + (at - (centre - 0.5f)) * step), size);
    return job->crisp ? (inside + ONE / 2) >> 12 << 8 : (inside + 8) >> 4;
}

/* A vector's first column, and the columns where its red and its blue start. */
typedef struct {
    uint16_t x, red, blue;
} Start;

typedef struct {
    const Start *starts, *inner, *end; /* from `inner` on, a vector would cross the row's end */
    const uint32_t *weights;
    uint32_t *upper, *lower; /* two rows of both colours, already blended sideways */
    int red, blue;           /* their first bits */
} Split;

/* Makes `lower` from a row of reds and a row of blues. Its blend with `upper` replaces those
 * colours of `in`. */
INLINE Words split_at(Split s, Start at, const uint8_t *reds, const uint8_t *blues, Halves up,
                      const uint8_t *in) {
    const Halves left = spliced(load(reds, at.red), load(blues, at.blue)) & 255;
    const Halves right = spliced(load(reds + 4, at.red), load(blues + 4, at.blue)) & 255;
    const Halves lower = blend(left, right, (Halves)load(s.weights, at.x));
    const Words mixed = (Words)blend(lower, (Halves)load(s.upper, at.x), up);
    store(s.lower, at.x, (Words)lower);
    const bool usual = s.red == 0 && s.blue == 16;
    const Words moved = usual ? mixed : (mixed & 255) << s.red | mixed >> 16 << s.blue;
    return moved | (load(in, at.x) & ~(255u << s.red | 255u << s.blue));
}

KERNEL __attribute__((noinline)) void split_row(const Split *given, const uint8_t *reds,
                                                const uint8_t *blues, Halves up,
                                                const uint8_t *in, uint8_t *out, int width) {
    const Split s = *given;
    const Start *at = s.starts;
    Split usual = s;
    usual.red = 0, usual.blue = 16;
    if (s.red == usual.red && s.blue == usual.blue)
        for (; at < s.inner; at++) {
            const Start start = *at;
            store(out, start.x, split_at(usual, start, reds, blues, up, in));
        }
    for (; at < s.end; at++) store_within(out, at->x, width, split_at(s, *at, reds, blues, up, in));
}

/* Rows and columns scale separately, so both colours are blended sideways first, each in its own
 * half of a word. They stay a fixed way off for many pixels at a time, and so need no gather: a new
 * vector starts wherever either slips by a pixel. */
KERNEL void split(const Job *job, Image from, Image to, float spread) {
    uint32_t *red_at = job->rows[0], *blue_at = job->rows[1], *weights = job->rows[2];
    Start *starts = (Start *)job->rows[3]; /* and the next row */
    /* "Red" is whichever of the two comes first in a pixel. */
    const bool swapped = job->rgb[0] > job->rgb[2];
    const int red = 8 * job->rgb[2 * swapped], blue = 8 * job->rgb[2 * !swapped], width = to.width;
    if (swapped) spread = -spread;

    for (int x = 0; x < width; x += LANES) {
        const Ints r = split_source(job, columns(x), job->centre_x, 1 - spread, width);
        const Ints b = split_source(job, columns(x), job->centre_x, 1 + spread, width);
        store(red_at, x, (Words)(r >> 8));
        store(blue_at, x, (Words)(b >> 8));
        store(weights, x, (Words)weigh((Halves)((r & 255) | (b & 255) << 16)));
    }
    Split s = {starts, starts, starts, weights, job->rows[5], job->rows[6], red, blue};
    for (int x = 0; x < width; x++) {
        if (x % LANES && red_at[x] == red_at[x - 1] + 1 && blue_at[x] == blue_at[x - 1] + 1)
            continue;
        *starts++ = (Start){(uint16_t)x, (uint16_t)red_at[x], (uint16_t)blue_at[x]};
        s.inner += x + LANES <= width, s.end++;
    }
    const uint8_t *last_reds = NULL, *last_blues = NULL;
    for (int y = job->top; y < job->bottom; y++) {
        const int r = split_source(job, every((float)y), job->centre_y, 1 - spread, to.height)[0];
        const int b = split_source(job, every((float)y), job->centre_y, 1 + spread, to.height)[0];
        /* Starting a row a few bytes along brings a colour to the byte where it is wanted. */
        const uint8_t *reds = row_of(from, r >> 8) + red / 8;
        const uint8_t *blues = row_of(from, b >> 8) + blue / 8 - 2;
        const Halves up = weigh(256 - halves(r & 255, b & 255));
        /* The last row's lower is this one's upper, unless a colour has slipped by a row. */
        for (int row = reds == last_reds && blues == last_blues; row < 2; row++) {
            last_reds = reds + row * from.pitch, last_blues = blues + row * from.pitch;
            uint32_t *const made = s.lower;
            s.lower = s.upper, s.upper = made;
            split_row(&s, last_reds, last_blues, up, row_of(from, y), row_of(to, y), width);
        }
    }
}
