/* A cathode-ray tube: curved glass, scanlines, and stripes of red, green and blue. */
#pragma once

#include "shear.h"

/* Works out eight of a row's points, from the two tables that `curve` makes. */
INLINE void curve_points(const Job *job, Points points, int first, float bulge, float dy) {
    for (int x = first; x < first + 8; x += LANES) {
        store(points.us, x, (Words)CONVERT((Floats)load(job->rows[0], x) * bulge, Ints));
        store(points.vs, x, (Words)CONVERT((Floats)load(job->rows[1], x) * dy, Ints));
    }
}

/* Each axis is stretched by the square of the place along the other. Even pixel art is
 * blended, since to move its pixels whole would break its lines. */
KERNEL void curve(const Job *job, Image from, Image to, float curvature) {
    uint32_t *dxs = job->rows[0], *squares = job->rows[1], *heights = job->rows[4];
    Points points = {job->rows[2], job->rows[3], (to.width - 1) * (ONE / 2), 0};
    const bool gentle = to.width >= 64 && curvature < MOST_STRETCH &&
                        2.5f * curvature * job->centre_y < STEEP * job->centre_x;
    for (int x = 0; x < to.width + 8; x += LANES) {
        const Floats dx = columns(x) + 0.5f - job->centre_x, across = dx / job->centre_x;
        store(dxs, x, (Words)(dx * ONE));
        store(squares, x, (Words)(smaller(across * across, every(2)) * (curvature * ONE)));
    }
    for (int y = job->top; y < job->bottom; y++) {
        const float dy = (float)y + 0.5f - job->centre_y, down = dy / job->centre_y;
        const float bulge = 1 + down * down * curvature,
                    at_source = FINE / ONE * dy / (bulge * bulge);
        points.v = y * ONE;
        if (!gentle) {
            for (int x = 0; x < to.width; x += 8) curve_points(job, points, x, bulge, dy);
            resample(job, from, row_of(to, y), &points, (Columns){0, to.width}, false);
            continue;
        }
        /* Only the ends of the row, which may need the mirror, are read point by point. */
        int left = 0, right = to.width & ~7;
        curve_points(job, points, right, bulge, dy);
        do curve_points(job, points, left, bulge, dy);
        while (!well_inside(points, left, from, 0) && (left += 8) < right);
        do curve_points(job, points, right -= 8, bulge, dy);
        while (!well_inside(points, right + 7, from, 0) && left < right);
        for (ptrdiff_t x = 0; x < to.width + 8; x += LANES)
            store(heights, x, (Words)CONVERT((Floats)load(squares, x) * at_source, Ints));
        resample_gently(job, from, row_of(to, y), points, bulge,
                        (Heights){heights, 0, points.v, false, 0});
    }
}

/* Blackens what lies beyond the glass in one vector. False if none of it does. */
INLINE bool frame_glass(const Job *job, Image image, int x, int y, float curvature, float soft) {
    const Floats across = (columns(x) + 0.5f) / job->centre_x - 1;
    const float down = ((float)y + 0.5f) / job->centre_y - 1;
    const Floats inside =
        smaller((1 - magnitude(across) * (1 + down * down * curvature)) * job->centre_x,
                (1 - fabsf(down) * (1 + across * across * curvature)) * job->centre_y);
    const Ints dark = CONVERT(between(1 - (inside + 0.5f) / soft, 0, 1) * 256, Ints);
    if (!any(dark > 0)) return false;
    float black[4];
    color_bytes(job, (float[]){0, 0, 0}, black);
    uint8_t *row = row_of(image, y);
    const Pair under = unpack(load_within(row, x, image.width));
    store_within(row, x, image.width,
                 pack(blend_pair(under, per_byte(black, 1, 0), weigh_pixels(dark))));
    return true;
}

/* `column` is in 16384ths, and `row` in 32768ths. */
INLINE Halves scanned(Halves bytes, Halves column, Halves row) {
    return at_most(rounded_times(bytes << 2, times(column, row)), halves(255, 255));
}

/* Scanlines and stripes both have a mean gain of 1, so only the corners grow darker. */
KERNEL void scanlines(const Job *job, Image from, Image to, const OomphEffects *e) {
    const float amount = clamp_float(e->crt, 0, 1), mask = clamp_float(e->crt_mask, 0, 0.3f);
    const float curvature = clamp_float(e->crt_curvature, 0, 1);
    const float soft = 1 + amount * (float)to.height / 240;
    const int spacing = (int)clamp_float(e->crt_spacing, 2, 1000);
    uint32_t *const gains[] = {job->rows[0], job->rows[1]}; /* of even bytes, and of odd ones */
    for (int x = 0; x < to.width; x += LANES) {
        const Floats across = between((columns(x) + 0.5f) / job->centre_x - 1, -1, 1);
        const Floats shade = 1 - across * across * across * across * (0.2f * amount);
        Words bytes[4];
        for (int i = 0; i < 4; i++) bytes[i] = (Words){0} + 16384;
        for (int c = 0; c < 3; c++) {
            const Ints own = (lane_numbers() + x) % 3 == c;
            const Floats stripe = choose(own, every(1 + 2 * mask), every(1 - mask));
            bytes[job->rgb[c]] = (Words)CONVERT(shade * stripe * 16384, Ints);
        }
        for (int i = 0; i < 2; i++) store(gains[i], x, bytes[i] | bytes[i + 2] << 16);
    }
    for (int y = job->top; y < job->bottom; y++) {
        const float down = ((float)y + 0.5f) / job->centre_y - 1;
        const float line = cosf(6.2831853f * (float)(y % spacing) / (float)spacing);
        float bytes[4] = {1, 1, 1, 1};
        for (int c = 0; c < 3; c++)
            bytes[job->rgb[c]] =
                (1 - 0.3f * amount * line) * (1 - down * down * down * down * (0.2f * amount));
        const Pair gain = per_byte(bytes, 32768, 0);
        const uint8_t *in = row_of(from, y);
        uint8_t *out = row_of(to, y);
        for (ptrdiff_t x = 0; x < to.width; x += LANES) {
            const Pair p = unpack(load_within(in, x, to.width));
            store_within(out, x, to.width,
                         pack((Pair){scanned(p.even, (Halves)load(gains[0], x), gain.even),
                                     scanned(p.odd, (Halves)load(gains[1], x), gain.odd)}));
        }
        int left = 0, right = (to.width - 1) / LANES * LANES;
        while (left <= right && frame_glass(job, to, left, y, curvature, soft)) left += LANES;
        while (right > left && frame_glass(job, to, right, y, curvature, soft)) right -= LANES;
    }
}
