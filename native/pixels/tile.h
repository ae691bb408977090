/* A copy of one region of the atlas, for the large quads that show it.
 *
 * An atlas is a power of two wide, so its rows compete for the same few places in a cache, and a
 * turned quad reads across them all. Making the copy also shows where the region is clear, which is
 * most of a ring and the corners of a puff. */
#pragma once

#include "lanes.h"

/* Texels from `low` to `high` of the atlas, as x and y. All that are not clear lie from `inner` to
 * `outer` away from the region's centre, counting its sides as 1 away. */
typedef struct {
    const uint32_t *texels;
    int stride, low[2], high[2];
    float region[4], inner, outer;
} Tile;

INLINE Tile whole_atlas(const OomphQuads *given) {
    return (Tile){.texels = given->atlas,
                  .stride = given->atlas_width,
                  .high = {given->atlas_width - 1, given->atlas_height - 1},
                  .outer = INFINITY};
}

/* It includes the texels round the region, which the filter reads. False if there is no room. */
KERNEL bool copy_region(const OomphQuads *given, const float region[4], Image room, Tile *tile) {
    Tile t = whole_atlas(given);
    float middle[2], per_texel[2];
    for (int i = 0; i < 2; i++) {
        t.low[i] = clamp_int((int)region[i] - 1, 0, t.high[i] - 1);
        t.high[i] = clamp_int((int)(region[i] + region[2 + i]) + 1, t.low[i] + 1, t.high[i]);
        middle[i] = region[i] + region[2 + i] / 2 - 0.5f - (float)t.low[i];
        per_texel[i] = 2 / region[2 + i];
    }
    const int width = t.high[0] - t.low[0] + 1, height = t.high[1] - t.low[1] + 1;
    if (width > room.width || height > room.height) return false;
    Floats nearest_squared = every(100), furthest_squared = every(0);
    for (int y = 0; y < height; y++) {
        const uint32_t *in = t.texels + (ptrdiff_t)(t.low[1] + y) * t.stride + t.low[0];
        const float dy = ((float)y - middle[1]) * per_texel[1];
        for (int x = 0; x < width; x += LANES) {
            expect(in, x, 4 * 4 * (ptrdiff_t)t.stride);
            const Words texels = load_within(in, x, width);
            const Floats dx = (columns(x) - middle[0]) * per_texel[0], squared = dx * dx + dy * dy;
            const Ints clear = texels == 0; /* all ones is a NaN, which is passed over */
            nearest_squared = smaller((Floats)((Ints)squared | clear), nearest_squared);
            furthest_squared = larger((Floats)((Ints)squared | clear), furthest_squared);
            store(row_of(room, y), x, texels);
        }
    }
    t.inner = INFINITY, t.outer = 0;
    for (int i = 0; i < LANES; i++) {
        t.inner = fminf(t.inner, sqrtf(nearest_squared[i]));
        t.outer = fmaxf(t.outer, sqrtf(furthest_squared[i]));
    }
    const float reach = 1.6f * hypotf(per_texel[0], per_texel[1]); /* of the filter */
    t.inner = fmaxf(t.inner - reach, 0), t.outer += reach;
    t.texels = (const uint32_t *)room.pixels, t.stride = (int)(room.pitch / 4);
    memcpy(t.region, region, sizeof t.region);
    *tile = t;
    return true;
}
