/* Puts texels on a picture. Texels and colours are premultiplied, so adding light and covering
 * the picture are one sum. */
#pragma once

#include "lanes.h"

/* Which byte of a texel goes to each 16-bit half of a Pair, and the tint for it. */
typedef struct {
    Words even, odd;
    int from[4];
} Order;

typedef struct {
    Pair tint;
    Halves cover;
} Ink;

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

/* A weight from 0 to 256, in the form that `share_of` takes. */
INLINE Words portion(Words weights) {
    return LANES == 8 ? (Words)(((Halves)weights << 7) - ((Halves)weights >> 8)) : weights;
}

INLINE Halves share_of(Halves bytes, Halves weight) {
#if LANES == 8
    return (Halves)_mm256_mulhrs_epi16((__m256i)bytes, (__m256i)weight);
#else
    return (bytes * weight + 128) >> 8;
#endif
}

INLINE Words inked(Words under, Words texels, const Order *order, Ink ink, bool covers) {
    const Words light = pack((Pair){
        share_of(bytes_of(texels, order->from[0], order->from[2], order->even), ink.tint.even),
        share_of(bytes_of(texels, order->from[1], order->from[3], order->odd), ink.tint.odd)});
    if (covers) {
        const Words alphas = (Words)lane_numbers() % 4 * 0x40004u + 0x80038003u;
        const Halves alpha = share_of(bytes_of(texels, 3, 3, alphas), ink.cover);
        const Halves left = 256 - alpha - (alpha >> 7);
        const Pair was = unpack(under);
        under = (Words)((was.even * left + 128) >> 8 | ((was.odd * left + 128) & 0xff00));
    }
    return add_bytes(under, light);
}
