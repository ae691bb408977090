/* Darkness and lights. A map holds the gain of each colour, in 128ths. */
#pragma once

#include "blur.h"

KERNEL void map_lights(const Job *job, Image map, int factor, const int corner[2],
                       const OomphEffects *e) {
    const float per_cell = job->scale / (float)factor, width = (float)map.width;
    const float left = (float)corner[0] / (float)factor + 0.5f,
                top = (float)corner[1] / (float)factor + 0.5f;
    const int alpha = (6 - job->rgb[0] - job->rgb[1] - job->rgb[2]) & 3;
    uint32_t *const sums[] = {job->rows[0], job->rows[1], job->rows[2]};
    for (int y = job->top; y < job->bottom; y++) {
        for (int c = 0; c < 3; c++)
            memset(sums[c], 0, 4 * (size_t)(map.width + LANES));
        for (int i = 0; i < clamp_int(e->light_count, 0, OOMPH_MOST_LIGHTS); i++) {
            const OomphLight light = e->lights[i];
            const float radius = light.radius * per_cell, dy = (float)y + top - light.y * per_cell;
            const float middle = light.x * per_cell - left;
            if (!(fabsf(dy) < radius && radius > 0.01f && radius + fabsf(middle) < 1e6f)) continue;
            const float per_area = 1 / (radius * radius), chord = radius * radius - dy * dy;
            const float reach = sqrtf(chord) + 1;
            const float color[] = {clamp_float(light.red, 0, 100), clamp_float(light.green, 0, 100),
                                   clamp_float(light.blue, 0, 100)};
            const int end = (int)clamp_float(middle + reach + 1, 0, width);
            for (int x = (int)clamp_float(middle - reach, 0, width) & ~7; x < end; x += LANES) {
                const Floats dx = columns(x) - middle;
                const Floats near = larger(chord - dx * dx, every(0)) * per_area;
                for (int c = 0; c < 3; c++)
                    store(sums[c], x, (Words)((Floats)load(sums[c], x) + near * near * color[c]));
            }
        }
        for (int x = 0; x < map.width; x += LANES) {
            Words gains = (Words){0} + (128u << 8 * alpha);
            for (int c = 0; c < 3; c++) {
                /* Light adds in linear terms, and a displayed level is near the root of that. */
                const float ambient = 1 - clamp_float(e->darkness[c], 0, 1);
                const Floats sum = (Floats)load(sums[c], x);
                const Floats gain =
                    between(root(sum * sum + ambient * ambient) * 128 + 0.5f, 0, 192);
                gains |= (Words)CONVERT(gain, Ints) << 8 * job->rgb[c];
            }
            store(row_of(map, y), x, gains);
        }
    }
}

/* Half of any gain above 1 is also added, so that a light shows on black, and in its own hue. */
INLINE Halves lit(Halves bytes, Halves gain) {
    const Halves haze = at_least(gain, halves(128, 128)) - 128;
    return at_most(((bytes * gain + 64) >> 7) + haze, halves(255, 255));
}

/* The columns that two rows of the map change, down to `lower`. A light fades out well inside its
 * box. */
INLINE Columns changed_by(Image map, int lower, int factor, int width) {
    const uint32_t *a = (const uint32_t *)row_of(map, clamp_int(lower - 1, 0, map.height - 1));
    const uint32_t *b = (const uint32_t *)row_of(map, clamp_int(lower, 0, map.height - 1));
    const uint32_t none = 0x80808080;
    int first = 0, end = map.width;
    while (first < end && a[first] == none && b[first] == none) first++;
    while (first < end && a[end - 1] == none && b[end - 1] == none) end--;
    const int start = clamp_int((first - 1) * factor & ~7, 0, width);
    return (Columns){start, first < end ? clamp_int((end + 1) * factor, start, width) : start};
}

KERNEL void light(const Job *job, Image from, Image to, Image map, int factor) {
    Stretch rows = start_stretch(job, map, factor, to.width);
    Columns span = {0, 0};
    for (int y = job->top; y < job->bottom; y++) {
        const int lower = rows.lower;
        const Halves weight = stretch_to(&rows, y);
        if (rows.lower != lower) span = changed_by(map, rows.lower, factor, to.width);
        const Stretch stretch = rows; /* a copy can stay in registers while pixels are written */
        const uint8_t *in = row_of(from, y);
        uint8_t *out = row_of(to, y);
        if (in != out) {
            memcpy(out, in, 4 * (size_t)span.start);
            memcpy(out + 4 * span.end, in + 4 * span.end, 4 * (size_t)(to.width - span.end));
        }
        for (ptrdiff_t x = span.start; x < span.end; x += LANES) {
            expect(in, x, from.pitch), expect(out, x, to.pitch);
            const Pair p = unpack(load_within(in, x, to.width));
            const Pair gain = stretch_at(&stretch, x, weight);
            store_within(out, x, to.width,
                         pack((Pair){lit(p.even, gain.even), lit(p.odd, gain.odd)}));
        }
    }
}
