/* A quicker way to read a picture that is only slightly turned, zoomed or bent, as in a shake.
 *
 * It is Catmull and Smith's: each column is blended between its rows first, and the row that this
 * makes is read sideways. That takes two blends where `bilinear` takes three, and no gather. */
#pragma once

#include "sample.h"

/* Four columns may climb less than half a row, so that eight need only three rows. On a steeper
 * slope they need four. The points of a row must stay a fixed way from their pixels for a vector or
 * so. */
static const float STEEP = 0.12f, STEEPEST = 0.2f, MOST_STRETCH = 0.12f;

enum { FINE = 8 * ONE }; /* a pixel, for the fractions that `toward` takes */

/* Column i of the source is read at `table[i - slid]` below `top`. The table is in FINE. */
typedef struct {
    const uint32_t *table;
    int slid, top;
    bool steep;
    int slack; /* how far a point may lie outside the box round the points on either side of it */
} Heights;

/* From `a` toward `b` by a fraction that is less than 1. */
INLINE Pair toward(Pair a, Pair b, Halves fraction) {
    return (Pair){a.even - rounded_times(a.even - b.even, fraction),
                  a.odd - rounded_times(a.odd - b.odd, fraction)};
}

/* Leaves the even and odd bytes of some columns in the job's rows 6 and 7. It also asks for
 * `out`, which is to be written next.
 *
 * It goes eight columns at a time, in runs that keep to one row, `near`. Counting from that, each
 * column lies between an even row and an odd one. Cut to 16 bits, its height wraps every two rows,
 * so the size of what is left is its distance from the even row. */
INLINE void blend_columns(const Job *job, Image from, const uint8_t *out, Heights heights,
                          Columns span, bool steep) {
    uint32_t *evens = job->rows[6], *odds = job->rows[7];
    const int32_t *at = (const int32_t *)heights.table + (span.start - heights.slid);
    const int fraction = (heights.top & (ONE - 1)) * (FINE / ONE) + 1; /* odd, so never quite 1 */
    const int rounding = steep ? 0 : FINE / 2;
    for (ptrdiff_t i = span.start; i < span.end;) {
        const int down = (at[4] + fraction + rounding) >> 15, level = down * FINE - fraction;
        const uint8_t *near = row_of(from, (heights.top >> 12) + down);
        const uint8_t *above = near - from.pitch, *below = near + from.pitch;
        do {
            expect(below, i, 2 * from.pitch), expect(out, i, 0);
            for (int lane = 0; lane < 8; lane += LANES, i += LANES, at += LANES) {
                const Ints off = (Ints)load(at, 0) - level;
                const Words odd_row = SELECT((Words)(off < 0), load(above, i), load(below, i));
                Words even_row = load(near, i);
                if (steep)
                    even_row = SELECT((Words)(off < FINE), even_row, load(below + from.pitch, i));
                const Halves wrapped = twice(off), away = at_least(wrapped, -wrapped);
                const Pair p = toward(unpack(even_row), unpack(odd_row), away);
                store(evens, i, (Words)p.even), store(odds, i, (Words)p.odd);
            }
        } while (i < span.end && (uint32_t)(at[4] - (level - rounding)) < FINE);
    }
}

/* Out of line, it has the registers to itself. */
KERNEL __attribute__((noinline)) void blend_down(const Job *job, Image from, const uint8_t *out,
                                                 Heights heights, Columns span) {
    if (heights.steep)
        blend_columns(job, from, out, heights, span, true);
    else
        blend_columns(job, from, out, heights, span, false);
}

/* Reads those two rows from `u` on, `step` at a time, both in 65536ths. It goes in runs, within
 * each of which only the fraction changes. It may write a vector past the span. */
INLINE void stretch_row(const Job *job, uint8_t *out, Columns span, uint32_t u, uint32_t step) {
    const uint32_t *evens = job->rows[6], *odds = job->rows[7];
    const bool falls = step < 65536;
    const uint32_t slip = falls ? 65536 - step : step > 65536 ? step - 65536 : 1;
    const uint32_t usual = 65536 / slip;
    const Halves lanes = (Halves)(lane_numbers() * 0x10001) * (uint16_t)step;
    uint32_t run = (uint16_t)(falls ? u : ~u) / slip + 1;
    for (ptrdiff_t x = span.start; x < span.end;) {
        const ptrdiff_t end = x + (int)run < span.end ? x + (int)run : span.end;
        Halves fraction = lanes + (uint16_t)u;
        for (ptrdiff_t at = u >> 16; x < end; x += LANES, at += LANES) {
            const Pair left = {(Halves)load(evens, at), (Halves)load(odds, at)};
            const Pair right = {(Halves)load(evens, at + 1), (Halves)load(odds, at + 1)};
            store(out, x, pack(toward(left, right, fraction >> 1)));
            fraction += (uint16_t)(LANES * step);
        }
        x = end, u += run * step;
        run = usual + ((uint16_t)(falls ? u : ~u) >= usual * slip);
    }
}

/* Whether the eight columns about a point are too far from any edge to need the mirror. */
INLINE bool well_inside(Points points, int x, Image from, int slack) {
    const int u = (int)points.us[x] + points.u, v = (int)points.vs[x] + points.v;
    const int margin = slack + 6 * ONE;
    return u >= margin && u < (from.width - 1) * ONE - margin && v >= margin &&
           v < (from.height - 1) * ONE - margin;
}

/* Does what `resample` does for a whole row, whose points are `step` apart along the source. */
KERNEL void resample_gently(const Job *job, Image from, uint8_t *out, Points points, float step,
                            Heights heights) {
    Columns in = {0, from.width & ~7};
    while (in.start < in.end && !well_inside(points, in.start, from, heights.slack)) in.start += 8;
    while (in.start < in.end && !well_inside(points, in.end - 1, from, heights.slack)) in.end -= 8;
    if (in.start < in.end) {
        in.end -= 8;
        const uint32_t u = 16 * (points.us[in.start] + (uint32_t)points.u);
        const uint32_t apart = (uint32_t)(step * 65536 + 0.5f);
        const Columns needed = {(int)(u >> 16) & ~7, /* an aligned vector is quicker to store */
                                (int)((u + (uint32_t)(in.end - in.start) * apart) >> 16) + 2};
        blend_down(job, from, out, heights, needed);
        stretch_row(job, out, in, u, apart);
    }
    resample(job, from, out, &points, (Columns){0, in.start}, false);
    resample(job, from, out, &points, (Columns){in.end, from.width}, false);
}
