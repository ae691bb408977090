/* The last pass over a picture: bloom, colour grade, vignette and fade together.
 * Only a curtain goes over that. */
#pragma once

#include "blur.h"

typedef struct {
    Halves own, grey, lift, low, high;
} HalfGrade;

/* Works in quarters of a level. `luma` comes in 128ths, and the two gains in 2048ths. */
INLINE Halves graded(Halves bytes, Halves luma, HalfGrade grade) {
    const Halves sum = signed_times(bytes << 7, grade.own) + signed_times(luma, grade.grey);
    return at_most(at_least((Halves)((Shorts)(sum + grade.lift) >> 2), grade.low), grade.high);
}

KERNEL void finish(const Job *job, Image image, const Glow *glow, const Grade *grade) {
    const bool grading = grade->active, shading = grade->vignette > 0;
    const Pair luma = per_byte(grade->luma, 128, 0), edge = per_byte(grade->edge, 1, 0);
    const Pair own = per_byte(grade->own, 2048, 0), grey = per_byte(grade->grey, 2048, 0);
    const Pair lift = per_byte(grade->lift, 4, 2);
    const Pair low = per_byte(grade->low, 1, 0), high = per_byte(grade->high, 1, 0);
    const HalfGrade even = {own.even, grey.even, lift.even, low.even, high.even};
    const HalfGrade odd = {own.odd, grey.odd, lift.odd, low.odd, high.odd};
    const uint32_t colors =
        255u << 8 * job->rgb[0] | 255u << 8 * job->rgb[1] | 255u << 8 * job->rgb[2];
    const Halves full = halves(255, 255);

    Stretch stretch = {0};
    Halves gain = {0};
    if (glow) {
        stretch = start_stretch(job, glow->image, glow->factor, image.width);
        gain += (uint16_t)(clamp_float(glow->gain, 0, 100) * 256);
    }
    /* The vignette is a smoothstep of the distance from the centre, from 0.3 to the corners at 1.
     */
    const float spread = 0.5f / (0.7f * 0.7f), clear = 0.3f / 0.7f;
    uint32_t *sideways = job->rows[6];
    for (int x = 0; shading && x < image.width; x += LANES) {
        const Floats dx = (columns(x) + 0.5f) / job->centre_x - 1;
        store(sideways, x, (Words)(dx * dx * spread));
    }
    const float depth = grade->vignette * 256;

    for (int y = 0; y < image.height; y++) {
        const Halves weight = glow ? stretch_to(&stretch, y) : gain;
        const float dy = ((float)y + 0.5f) / job->centre_y - 1, down = dy * dy * spread;
        uint8_t *row = row_of(image, y);
        for (int x = 0; x < image.width; x += LANES) {
            const Words before = load_within(row, x, image.width);
            Pair p = unpack(before);
            if (glow) {
                const Pair light = stretch_at(&stretch, x, weight);
                p.even = at_most(p.even + times(light.even << 8, gain), full);
                p.odd = at_most(p.odd + times(light.odd << 8, gain), full);
            }
            if (grading) {
                const Words parts = (Words)(p.even * luma.even + p.odd * luma.odd);
                const Halves sum = (Halves)(parts + (parts << 16 | parts >> 16));
                p = (Pair){graded(p.even, sum, even), graded(p.odd, sum, odd)};
            }
            if (shading) {
                const Floats distance = root((Floats)load(sideways, x) + down);
                const Floats shade = smoothstep(between(distance - clear, 0, 1));
                p = blend_pair(p, edge, weigh_pixels(CONVERT(shade * depth, Ints)));
            }
            store_within(row, x, image.width, SELECT(colors, pack(p), before));
        }
    }
}

KERNEL void curtain(const Job *job, Image image, const OomphCurtain *c) {
    float bytes[4] = {255, 255, 255, 255};
    for (int i = 0; i < 3; i++) bytes[job->rgb[i]] = 255 * clamp_float(c->color[i], 0, 1);
    const Pair color = per_byte(bytes, 1, 0);
    const float solid = 256 * clamp_float(c->opacity, 0, 1);
    for (int y = 0; y < image.height; y++) {
        uint8_t *row = row_of(image, y);
        const float dy = (float)y + 0.5f - c->y;
        for (int x = 0; x < image.width; x += LANES) {
            const Floats dx = columns(x) + 0.5f - c->x;
            const Floats away =
                c->round ? root(dx * dx + dy * dy) : dx * c->way[0] + dy * c->way[1];
            Floats cover = between(away - c->edge + 0.5f, 0, 1);
            if (c->hard) cover = nearest(cover);
            if (!any(cover > 0)) continue;
            const Pair under = unpack(load_within(row, x, image.width));
            const Halves weight = weigh_pixels(CONVERT(cover * solid, Ints));
            store_within(row, x, image.width, pack(blend_pair(under, color, weight)));
        }
    }
}
