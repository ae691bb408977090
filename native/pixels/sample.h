/* Reads a picture between its pixels. Beyond its edges it is mirrored, so none is ever bare. */
#pragma once

#include "lanes.h"

enum { ONE = 4096 }; /* a pixel, in fixed point */

/* A dozen of them can be added without overflow. */
INLINE Ints fixed(Floats at) { return CONVERT(between(at, -4e4f, 4e4f) * (float)ONE, Ints); }

/* A fixed coordinate, mirrored into 0 to size - 1. */
INLINE Ints mirrored(Ints at, int size) {
    const int last = (size - 1) * ONE;
    return most(last - absolute(last - absolute(at)), (Ints){0});
}

#if LANES == 8
INLINE __m256i two_pixels(const uint32_t *from) {
    return opaque(_mm256_broadcastq_epi64(_mm_loadu_si64(from)));
}
#endif

/* Blends the two by two pixels at each lane's index. The low half of its weight is the share of the
 * right column, and the high half that of the lower row, both in 128ths. */
INLINE Words bilinear(const uint32_t *from, int stride, const uint32_t *at, Words weight) {
#if LANES == 8
    /* A multiply-add of bytes does a whole row's blend. Only a negative 128 fits in one. */
    const __m256i weights = (__m256i)(((Halves)weight * halves(-255, -256)) ^ halves(128, 0));
    const __m256i zip = byte_order(0x0703060205010400, 0x0f0b0e0a0d090c08);
    Halves sums[2];
    for (int half = 0; half < 2; half++) { /* lanes 0, 1, 4 and 5, and then the others */
        const int64_t step = 0x0202020202020202, lane = 0x0100010001000100 + 4 * half * step;
        const __m256i right = _mm256_shuffle_epi8(weights, byte_order(lane, lane + 2 * step));
        const __m256i down = _mm256_shuffle_epi8(weights, byte_order(lane + step, lane + 3 * step));
        Halves rows[2];
        for (int row = 0; row < 2; row++) {
#define TWO(i) two_pixels(from + row * stride + at[2 * half + i])
            const __m256i taps = _mm256_blend_epi32(_mm256_blend_epi32(TWO(0), TWO(1), 0x0c),
                                                    _mm256_blend_epi32(TWO(4), TWO(5), 0xc0), 0xf0);
            rows[row] = (Halves)_mm256_maddubs_epi16(_mm256_shuffle_epi8(taps, zip), right);
        }
        const Halves rise = (Halves)_mm256_mulhi_epi16((__m256i)(rows[0] - rows[1]), down);
        sums[half] = (Halves)_mm256_mulhrs_epi16((__m256i)(rows[0] + rise + rise),
                                                 _mm256_set1_epi16(-256));
    }
    return (Words)_mm256_packus_epi16((__m256i)sums[0], (__m256i)sums[1]);
#else
    Words taps[4];
    fetch(from, at, 4, stride, taps);
    const Halves right = (Halves)((weight & 0xffff) | weight << 16), left = 128 - right;
    const Halves down = -(Halves)((weight & 0xffff0000) | weight >> 16) << 8;
    Halves sums[2];
    for (int odd = 0; odd < 2; odd++) {
#define BYTES(i) (odd ? unpack(taps[i]).odd : unpack(taps[i]).even)
        const Halves top = BYTES(0) * left + BYTES(1) * right;
        const Halves step = signed_times(BYTES(2) * left + BYTES(3) * right - top, down);
        sums[odd] = (top - step - step + 64) >> 7;
    }
    return pack((Pair){sums[0], sums[1]});
#endif
}

/* Where the pixels of one row come from: each one's entry in the two tables, plus `u` and `v`. */
typedef struct {
    uint32_t *us, *vs;
    int u, v;
} Points;

/* It uses the job's rows 6 and 7, for the indices and the weights that `bilinear` takes. */
KERNEL void resample(const Job *job, Image from, uint8_t *out, const Points *given, Columns span,
                     bool crisp) {
    const Points points = *given;
    uint32_t *indices = job->rows[6], *weights = job->rows[7];
    const int stride = (int)(from.pitch / 4), rounding = crisp ? ONE / 2 : ONE / 256;
    const int kept = crisp ? ~127 : ~0;
    const Ints last_x = (Ints){0} + clamp_int(from.width - 2, 0, from.width),
               last_y = (Ints){0} + clamp_int(from.height - 2, 0, from.height);
    const int right = (from.width - 2) * ONE, bottom = (from.height - 2) * ONE;
    for (ptrdiff_t x = span.start; x < span.end; x += LANES) {
        Ints u = (Ints)load(points.us, x) + points.u, v = (Ints)load(points.vs, x) + points.v;
        if (__builtin_expect(any((u | v | (right - u) | (bottom - v)) < 0), 0)) {
            u = (mirrored(u, from.width) + rounding) >> 5 & kept;
            v = (mirrored(v, from.height) + rounding) >> 5 & kept;
            const Ints column = least(u >> 7, last_x), row = least(v >> 7, last_y);
            store(indices, x, (Words)(row * stride + column));
            store(weights, x, (Words)((u - (column << 7)) | (v - (row << 7)) << 16));
        } else {
            u += rounding, v += rounding;
            const Halves fractions = spliced((Words)u << 4, (Words)v << 20) >> 9;
            store(indices, x, (Words)((v >> 12) * stride + (u >> 12)));
            store(weights, x, (Words)fractions & (crisp ? 0u : ~0u));
        }
    }
    const uint32_t *source = (const uint32_t *)from.pixels;
    for (ptrdiff_t x = span.start; x < span.end; x += LANES) {
        expect(source, indices[x], 3 * from.pitch);
        store_within(out, x, span.end, bilinear(source, stride, indices + x, load(weights, x)));
    }
}
