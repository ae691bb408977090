/* Draws quads from the atlas.
 *
 * A quad is stretched between its four edges, and filtered. In a crowd or in pixel art, a small
 * parallelogram is stamped instead: each pixel takes its nearest texel. Looking those up is most of
 * the work, so in a crowd, stamps of one shape share theirs. */
#pragma once

#include "stretch.h"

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

typedef enum { LOOK_UP, LOOK_UP_AND_KEEP, REUSE } Source;

INLINE void stamp(Image image, const OomphQuads *given, Order order, const Quads *q, int i,
                  Source source, uint32_t *kept, bool covers, bool fits) {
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
    for (int x = LANE(q->left, i), n = 0; x < right; x += LANES, top += per_column * LANES) {
        const Halves beyond = (Halves)(lane_numbers() + x >= right), step = per_row & ~beyond;
        const int width = fits ? x + LANES : image.width;
        uint8_t *row = row_of(image, LANE(q->top, i));
        Halves texel = top | beyond;
        for (int line = 0; line < lines; line++, row += image.pitch, texel += step, n += LANES) {
            const Words texels =
                source == REUSE ? load(kept, n) : stamp_texels(region, texel, last, atlas_width);
            if (source == LOOK_UP_AND_KEEP) store(kept, n, texels);
            store_within(row, x, width,
                         inked(load_within(row, x, width), texels, &order, ink, covers));
        }
    }
}

/* Where a quad's texels are kept, or are to be. */
INLINE Source find_stamp(Stamps *stamps, const Quads *q, int i, uint32_t **kept) {
    if (!stamps) return LOOK_UP;
    const int width = LANE(q->right, i) - LANE(q->left, i);
    const int lines = LANE(q->bottom, i) - LANE(q->top, i);
    const int words = (width + LANES - 1) / LANES * LANES * lines;
    const uint32_t key[STAMP_KEY] = {
        (uint32_t)LANE(q->origin, i), LANE(q->last, i),    LANE(q->texel, i),
        LANE(q->per_column, i),       LANE(q->per_row, i), (uint32_t)(width << 8 | lines)};
    __typeof__(stamps->slots[0]) *slot = stamps->slots + LANE(q->slot, i);
    Source source = REUSE;
    if (!slot->end && stamps->used + words <= STAMP_WORDS) {
        memcpy(slot->key, key, sizeof key);
        slot->end = stamps->used += words;
        source = LOOK_UP_AND_KEEP;
    }
    uint32_t differs = !slot->end;
    for (int k = 0; k < STAMP_KEY; k++) differs |= key[k] ^ slot->key[k];
    if (differs) return LOOK_UP;
    *kept = stamps->texels + slot->end - words;
    return source;
}

/* Each case is compiled by itself, so that no choice is left inside the loops. */
INLINE void draw_quad(const Job *job, Image image, const OomphQuads *given, const Order *order,
                      const Quads *q, int i, Stamps *stamps, Image room, Tile *copied) {
    if (LANE(q->right, i) <= LANE(q->left, i) || LANE(q->bottom, i) <= LANE(q->top, i)) return;
    if (!LANE(q->stamped, i)) {
        stretch_quad(job, image, given, order, q, i, room, copied);
        return;
    }
    uint32_t *kept = NULL;
    const bool covers = LANE(q->cover, i), fits = LANE(q->right, i) + LANES <= image.width;
    const Source source = fits ? find_stamp(stamps, q, i, &kept) : LOOK_UP;
    if (source == REUSE && covers)
        stamp(image, given, *order, q, i, REUSE, kept, true, true);
    else if (source == REUSE)
        stamp(image, given, *order, q, i, REUSE, kept, false, true);
    else if (source == LOOK_UP_AND_KEEP)
        stamp(image, given, *order, q, i, LOOK_UP_AND_KEEP, kept, true, true);
    else if (fits)
        stamp(image, given, *order, q, i, LOOK_UP, kept, true, true);
    else
        stamp(image, given, *order, q, i, LOOK_UP, kept, true, false);
}

KERNEL void quads(const Job *job, Image image, const OomphQuads *given, Stamps *stamps,
                  Image room) {
    const Order order = order_for(job);
    Quads batch;
    Tile copied = {0};
    for (int first = 0; first < given->count; first += LANES) {
        prepare(job, image, given, &order, first, stamps, &batch);
        for (int i = 0; i < LANES && first + i < given->count; i++)
            draw_quad(job, image, given, &order, &batch, i, stamps, room, &copied);
    }
}
