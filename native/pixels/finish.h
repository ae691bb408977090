/* One pass for bloom, the colour grade, the vignette and the fade, and the shapes over that. */
#pragma once

#include "blur.h"

typedef struct {
    Halves own, grey, lift, low, high;
} HalfGrade;

/* All that the pass needs for one row. */
typedef struct {
    Words luma; /* a weight in each byte */
    Pair edge;
    HalfGrade even, odd;
    Halves weight; /* of the glow's upper row */
    Stretch glow;
    const uint32_t *shades;
    uint32_t colors; /* the bytes that are not alpha */
} Finish;

enum { GLOWS = 1, SHADES = 2, GRADES = 4, MIXES = 8 };

/* In 128ths of a level, in both halves of each lane. */
INLINE Halves luma_of(Words pixels, Words weights) {
#if LANES == 8
    const Halves parts = (Halves)_mm256_maddubs_epi16((__m256i)pixels, (__m256i)weights);
#else
    const Pair p = unpack(pixels), w = unpack(weights);
    const Halves parts = p.even * w.even + p.odd * w.odd;
#endif
    return parts + (Halves)((Words)parts << 16 | (Words)parts >> 16);
}

/* Works in quarters of a level. `byte` is in 256ths, `own` in 1024ths and `grey` in 2048ths. */
INLINE Halves graded(Halves byte, Halves luma, HalfGrade grade, bool mixes) {
    Halves sum = times(byte, grade.own) + grade.lift;
    if (mixes) sum += signed_times(luma, grade.grey);
    return at_most(at_least((Halves)((Shorts)sum >> 2), grade.low), grade.high);
}

INLINE Words finished(const Finish *f, Words pixels, ptrdiff_t x, int steps) {
    if (steps & GLOWS)
        pixels = add_bytes(pixels, pack(stretch_at(&f->glow, x, f->weight)) & f->colors);
    Pair p = unpack(pixels);
    if (steps & GRADES) {
        const Halves luma = luma_of(pixels, f->luma);
        p = (Pair){graded((Halves)pixels << 8, luma, f->even, steps & MIXES),
                   graded((Halves)pixels & 0xff00, luma, f->odd, steps & MIXES)};
    }
    if (!(steps & SHADES)) return pack(p);
    return SELECT(f->colors, pack(blend_pair(p, f->edge, (Halves)load(f->shades, x))), pixels);
}

INLINE void finish_span(Finish f, const uint8_t *in, uint8_t *out, Columns span, int steps) {
    const ptrdiff_t last = span.end - LANES;
    ptrdiff_t x = span.start;
    for (; x <= last; x += LANES) store(out, x, finished(&f, load(in, x), x, steps));
    if (x < span.end)
        store_within(out, x, span.end, finished(&f, load_within(in, x, span.end), x, steps));
}

/* Each set of steps gets a loop of its own, with no tests in it. */
KERNEL void finish_row(const Finish *f, const uint8_t *in, uint8_t *out, Columns span, int steps) {
#define CASE(set) \
    if (steps == (set)) finish_span(*f, in, out, span, set)
#define CASES(set) CASE(set); CASE(set | GLOWS); CASE(set | SHADES); CASE(set | GLOWS | SHADES)
    CASES(0);
    CASES(GRADES);
    CASES(GRADES | MIXES);
#undef CASES
#undef CASE
}

/* The vignette is a smoothstep of the distance from the centre, from 0.3 to the corners at 1. */
static const float SHADE_SPREAD = 0.5f / (0.7f * 0.7f), SHADE_START = 0.3f / 0.7f;

/* In 4096ths. */
INLINE void shade_row(const Job *job, int width, int y, float amount, uint32_t *shades) {
    const float dy = ((float)y + 0.5f) / job->centre_y - 1, per_column = 1 / job->centre_x;
    for (int x = 0; x < width; x += LANES) {
        const Floats dx = (columns(x) + 0.5f) * per_column - 1;
        const Floats away = root((dx * dx + dy * dy) * SHADE_SPREAD) - SHADE_START;
        store(shades, x,
              (Words)twice(CONVERT(smoothstep(between(away, 0, 1)) * (amount * 4096), Ints)));
    }
}

/* The columns that it leaves clear in a row. */
INLINE Columns unshaded(const Job *job, int width, float y) {
    const float dy = (y + 0.5f) / job->centre_y - 1;
    const float half =
        sqrtf(fmaxf(SHADE_START * SHADE_START / SHADE_SPREAD - dy * dy, 0)) * job->centre_x;
    const int start = clamp_int((int)(job->centre_x - half + 8) & ~7, 0, width);
    return (Columns){start, clamp_int((int)(job->centre_x + half) & ~7, start, width)};
}

KERNEL void finish(const Job *job, Image from, Image to, const Glow *glow, const Grade *grade) {
    const int steps = (glow ? GLOWS : 0) | (grade->vignette > 0 ? SHADES : 0) |
                      (grade->active ? GRADES : 0) | (grade->mixes ? MIXES : 0);
    const Pair own = per_byte(grade->own, 1024, 0), grey = per_byte(grade->grey, 2048, 0);
    const Pair lift = per_byte(grade->lift, 4, 2);
    const Pair low = per_byte(grade->low, 1, 0), high = per_byte(grade->high, 1, 0);
    Finish f = {
        .luma = pack(per_byte(grade->luma, 128, 0)),
        .edge = per_byte(grade->edge, 1, 0),
        .even = {own.even, grey.even, lift.even, low.even, high.even},
        .odd = {own.odd, grey.odd, lift.odd, low.odd, high.odd},
        .shades = job->rows[6],
        .colors = 255u << 8 * job->rgb[0] | 255u << 8 * job->rgb[1] | 255u << 8 * job->rgb[2],
    };
    if (glow) f.glow = start_stretch(job, glow->image, glow->factor, to.width);
    /* Rows that are `alike` share a shade, to within a level or so. It is worked out in full only
     * for rows that are `apart`, and blended between those. */
    const int alike = 1 + to.height / 200, apart = alike * (to.height < 200 ? 1 : 4);
    uint32_t *const shades = job->rows[6], *const *const exact = job->rows + 7;
    Columns clear = {0, to.width};
    for (int y = job->top; y < job->bottom; y++) {
        if (glow) f.weight = stretch_to(&f.glow, y);
        if (steps & SHADES && (y == job->top || y % alike == 0)) {
            uint32_t *upper = exact[y / apart % 2], *lower = exact[1 - y / apart % 2];
            const int top = y - y % apart;
            if (y == job->top) shade_row(job, to.width, top, grade->vignette, upper);
            if (y == job->top || y == top)
                shade_row(job, to.width, top + apart, grade->vignette, lower);
            const float middle = (float)(y - y % alike) + (float)(alike - 1) / 2;
            const int down = (int)(256 * (middle - (float)top) / (float)apart);
            for (int x = 0; x < to.width; x += LANES) {
                const Halves shade = blend((Halves)load(upper, x), (Halves)load(lower, x),
                                           weigh(halves(down, down)));
                store(shades, x, (Words)(-shade << 3));
            }
            clear = unshaded(job, to.width, middle);
        }
        const uint8_t *in = row_of(from, y);
        uint8_t *out = row_of(to, y);
        finish_row(&f, in, out, (Columns){0, clear.start}, steps);
        if (steps != SHADES || in != out) finish_row(&f, in, out, clear, steps & ~SHADES);
        finish_row(&f, in, out, (Columns){clear.end, to.width}, steps);
    }
}

KERNEL void speed_lines(const Job *job, Image image, const OomphEffects *e) {
    float bytes[4];
    color_bytes(job, e->speed_color, bytes);
    const Pair color = per_byte(bytes, 1, 0);
    const float solid = 256 * clamp_float(e->speed_lines, 0, 1);
    const float taper = clamp_float(e->speed_taper, 0, 1), width = (float)image.width;
    for (const OomphSpeedLine *line = e->streaks; line < e->streaks + OOMPH_SPEED_LINES; line++) {
        const float length = sqrtf(line->to_x * line->to_x + line->to_y * line->to_y);
        if (!(length > 0.5f && length + fabsf(line->x) + fabsf(line->y) < 2e5f)) continue;
        const float right = line->to_x / length, down = line->to_y / length;
        const OomphSpeedLine middle = *line;
        /* A diamond is where two bands cross: one for each pair of its parallel sides. */
        const float thick = taper * length + 1, wide = fabsf(line->to_x) + thick,
                    tall = fabsf(line->to_y) + thick;
        float run[2], reach[2];
        for (int i = 0; i < 2; i++) {
            const float lean = i ? taper : -taper, per_x = down + lean * right;
            const float per_side = 1 / (fabsf(per_x) > 1e-4f ? per_x : 1e-4f);
            run[i] = (right - lean * down) * per_side, reach[i] = thick * fabsf(per_side);
        }
        const int bottom = (int)clamp_float(line->y + tall + 1, 0, (float)job->bottom);
        for (int y = (int)clamp_float(line->y - tall, (float)job->top, 1e6f); y < bottom; y++) {
            const float dy = (float)y + 0.5f - middle.y;
            float first = -wide, last = wide;
            for (int i = 0; i < 2; i++) {
                first = clamp_float(dy * run[i] - reach[i], first, wide);
                last = clamp_float(dy * run[i] + reach[i], -wide, last);
            }
            const int end = (int)clamp_float(middle.x + last + 0.5f, 0, width);
            uint8_t *row = row_of(image, y);
            for (int x = (int)clamp_float(middle.x + first, 0, width); x < end; x += LANES) {
                const Floats dx = columns(x) + 0.5f - middle.x;
                const Floats half = (length - magnitude(dx * right + dy * down)) * taper;
                Floats cover = between(half - magnitude(dx * down - dy * right) + 0.5f, 0, 1) *
                               between(half + half, 0, 1);
                if (job->crisp) cover = nearest(cover);
                const Ints weight = CONVERT(cover * solid, Ints) & (lane_numbers() + x < end);
                const Pair under = unpack(load_within(row, x, image.width));
                store_within(row, x, image.width,
                             pack(blend_pair(under, color, weigh_pixels(weight))));
            }
        }
    }
}

KERNEL void curtain(const Job *job, Image image, const OomphEffects *e) {
    float bytes[4];
    color_bytes(job, e->curtain_color, bytes);
    const Pair color = per_byte(bytes, 1, 0);
    const float solid = 256 * clamp_float(e->curtain, 0, 1), *way = e->curtain_way;
    const bool iris = way[0] == 0 && way[1] == 0;
    for (int y = job->top; y < job->bottom; y++) {
        uint8_t *row = row_of(image, y);
        const float dy = (float)y + 0.5f - e->curtain_centre[1];
        for (int x = 0; x < image.width; x += LANES) {
            const Floats dx = columns(x) + 0.5f - e->curtain_centre[0];
            const Floats away = iris ? root(dx * dx + dy * dy) : dx * way[0] + dy * way[1];
            Floats cover = between(away - e->curtain_edge + 0.5f, 0, 1);
            if (job->crisp) cover = nearest(cover);
            if (!any(cover > 0)) continue;
            const Pair under = unpack(load_within(row, x, image.width));
            const Halves weight = weigh_pixels(CONVERT(cover * solid, Ints));
            store_within(row, x, image.width, pack(blend_pair(under, color, weight)));
        }
    }
}
