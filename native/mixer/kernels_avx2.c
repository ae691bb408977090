#include "kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define VECTOR static inline __attribute__((always_inline, target("avx2,fma")))
#define KERNELS AVX2_KERNELS
#define PERMUTE(lanes, index) _mm256_permutevar8x32_ps(lanes, (__m256i)(index))
#define BLEND(no, yes, mask) _mm256_blendv_ps(no, yes, (__m256)(mask))
enum { WIDTH = 8 };
typedef __m256 Floats;

VECTOR Floats madd(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
VECTOR Floats at_most(Floats a, Floats b) { return _mm256_min_ps(a, b); }

VECTOR Floats load_narrow(const int16_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)from)));
}

/* Transposes the lower halves of four vectors, and their upper halves. */
VECTOR void transpose_halves(Floats *rows) {
    const Floats a = _mm256_unpacklo_ps(rows[0], rows[1]), b = _mm256_unpacklo_ps(rows[2], rows[3]);
    const Floats c = _mm256_unpackhi_ps(rows[0], rows[1]), d = _mm256_unpackhi_ps(rows[2], rows[3]);
    rows[0] = _mm256_shuffle_ps(a, b, 0x44);
    rows[1] = _mm256_shuffle_ps(a, b, 0xee);
    rows[2] = _mm256_shuffle_ps(c, d, 0x44);
    rows[3] = _mm256_shuffle_ps(c, d, 0xee);
}

VECTOR void transpose(Floats *rows) {
    transpose_halves(rows);
    transpose_halves(rows + 4);
    for (int i = 0; i < 4; i++) {
        const Floats upper = _mm256_permute2f128_ps(rows[i], rows[i + 4], 0x31);
        rows[i] = _mm256_permute2f128_ps(rows[i], rows[i + 4], 0x20);
        rows[i + 4] = upper;
    }
}

/* The sum of each of eight vectors. Adding at each stage of a transpose halves what is left to shuffle. */
#define ADD_ACROSS
VECTOR Floats add_across(const Floats *rows) {
    Floats halves[2];
    for (int i = 0; i < 2; i++, rows += 4) {
        const Floats a = _mm256_unpacklo_ps(rows[0], rows[1]) + _mm256_unpackhi_ps(rows[0], rows[1]);
        const Floats b = _mm256_unpacklo_ps(rows[2], rows[3]) + _mm256_unpackhi_ps(rows[2], rows[3]);
        halves[i] = _mm256_shuffle_ps(a, b, 0x44) + _mm256_shuffle_ps(a, b, 0xee);
    }
    return _mm256_permute2f128_ps(halves[0], halves[1], 0x21) + _mm256_blend_ps(halves[0], halves[1], 0xf0);
}

/* Plain loads and a transpose serve any ratio, and are faster than a gather. */
VECTOR void load_taps(const float *window, uint64_t position, uint64_t ratio, Floats *taps) {
    for (int i = 0; i < 4; i++, position += ratio)
        taps[i] = _mm256_loadu2_m128(window + ((position + 4 * ratio) >> 32), window + (position >> 32));
    transpose_halves(taps);
}

#include "kernels_vector.h"
#endif
