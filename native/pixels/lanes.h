/* Vectors of LANES pixels, in the vector extensions that gcc and clang share.
 *
 * A pixel is worked on as a Pair: its even bytes and its odd bytes, each widened to 16 bits. That
 * takes no shuffles, and is the same for any order of channels. Weights count in 256ths. */
#pragma once

#include "kernels.h"

#if LANES == 8
#include <immintrin.h>
#define KERNEL static __attribute__((target("avx2")))
#else
#define KERNEL static
#endif
#if LANES == 4 && defined(__aarch64__)
#include <arm_neon.h>
#elif LANES == 4 && defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif
#define INLINE KERNEL inline __attribute__((always_inline))

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES)));
typedef uint8_t Bytes __attribute__((vector_size(4 * LANES)));
typedef uint16_t Halves __attribute__((vector_size(4 * LANES)));
typedef int16_t Shorts __attribute__((vector_size(4 * LANES)));
typedef uint32_t WideHalves __attribute__((vector_size(8 * LANES)));
typedef int32_t WideShorts __attribute__((vector_size(8 * LANES)));

typedef struct {
    Halves even, odd;
} Pair;

#define CONVERT __builtin_convertvector
/* Reads one lane straight from memory. */
#define LANE(vector, i) ((const __typeof__((vector)[0]) *)&(vector))[i]
#define SELECT(mask, yes, no) (((mask) & (yes)) | (~(mask) & (no)))

INLINE Words load(const void *row, ptrdiff_t x) {
    Words words;
    memcpy(&words, (const uint8_t *)row + 4 * x, sizeof words);
    return words;
}

INLINE void store(void *row, ptrdiff_t x, Words words) {
    memcpy((uint8_t *)row + 4 * x, &words, sizeof words);
}

/* Asks for memory that a later row will need. A turned row cuts across many, which the processor
 * cannot foresee for itself. */
INLINE void expect(const void *row, ptrdiff_t x, ptrdiff_t bytes_ahead) {
    __builtin_prefetch((void *)((uintptr_t)row + (uintptr_t)(4 * x + bytes_ahead)));
}

/* These two stop at `width`, as they must in the game's own picture. */
INLINE Words load_within(const void *row, ptrdiff_t x, int width) {
    if (__builtin_expect(x <= width - LANES, 1)) return load(row, x);
    uint32_t last[LANES] = {0};
    for (int i = 0; i < LANES; i++)
        if (x + i < width) memcpy(last + i, (const uint8_t *)row + 4 * (x + i), 4);
    return load(last, 0);
}

INLINE void store_within(void *row, ptrdiff_t x, int width, Words words) {
    if (__builtin_expect(x <= width - LANES, 1)) {
        store(row, x, words);
        return;
    }
    for (int i = 0; i < LANES; i++) {
        const uint32_t word = words[i];
        if (x + i < width) memcpy((uint8_t *)row + 4 * (x + i), &word, 4);
    }
}

INLINE Ints lane_numbers(void) { return (Ints)load((const int32_t[]){0, 1, 2, 3, 4, 5, 6, 7}, 0); }
INLINE Floats columns(int x) { return CONVERT(lane_numbers() + x, Floats); }
INLINE Floats every(float value) { return value - (Floats){0}; }
INLINE Halves halves(int low, int high) {
    return (Halves)((Words){0} + ((uint16_t)low | (uint32_t)high << 16));
}
INLINE bool any(Ints mask) {
#if LANES == 8
    return _mm256_movemask_ps((__m256)mask);
#else
    int32_t all = 0;
    for (int i = 0; i < LANES; i++) all |= mask[i];
    return all;
#endif
}

/* If `a` is NaN, these give `b`. */
INLINE Floats larger(Floats a, Floats b) { return (Floats)SELECT(a > b, (Ints)a, (Ints)b); }
INLINE Floats smaller(Floats a, Floats b) { return (Floats)SELECT(a < b, (Ints)a, (Ints)b); }
INLINE Floats between(Floats a, float low, float high) {
    return smaller(larger(a, every(low)), every(high));
}
INLINE Floats magnitude(Floats a) { return (Floats)((Ints)a & INT32_MAX); }
INLINE Floats root(Floats a) {
    for (int i = 0; i < LANES; i++) a[i] = sqrtf(a[i]);
    return a;
}
INLINE Floats choose(Ints mask, Floats yes, Floats no) {
    return (Floats)SELECT(mask, (Ints)yes, (Ints)no);
}
/* Adding a large number rounds the fraction away. These are exact up to four million. */
INLINE Floats nearest(Floats a) { return a + 0x1.8p23f - 0x1.8p23f; }
INLINE Floats whole_part(Floats a) {
    const Floats near = nearest(a);
    return choose(near > a, near - 1, near);
}
INLINE Floats smoothstep(Floats t) { return t * t * (3 - (t + t)); }

INLINE Ints most(Ints a, Ints b) { return SELECT(a > b, a, b); }
INLINE Ints least(Ints a, Ints b) { return SELECT(a < b, a, b); }
INLINE Ints absolute(Ints a) { return most(a, -a); }

INLINE Halves at_least(Halves a, Halves b) {
    return (Halves)SELECT((Shorts)a > (Shorts)b, (Shorts)a, (Shorts)b);
}
INLINE Halves at_most(Halves a, Halves b) {
    return (Halves)SELECT((Shorts)a < (Shorts)b, (Shorts)a, (Shorts)b);
}
/* Each byte stops at 255. */
INLINE Words add_bytes(Words a, Words b) {
#if LANES == 8
    return (Words)_mm256_adds_epu8((__m256i)a, (__m256i)b);
#else
    const Bytes total = (Bytes)a + (Bytes)b;
    return (Words)(total | (Bytes)(total < (Bytes)a));
#endif
}
/* The top halves of products. */
INLINE Halves times(Halves a, Halves b) {
#if LANES == 8
    return (Halves)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
#else
    return CONVERT(CONVERT(a, WideHalves) * CONVERT(b, WideHalves) >> 16, Halves);
#endif
}
INLINE Halves signed_times(Halves a, Halves b) {
    return CONVERT(CONVERT((Shorts)a, WideShorts) * CONVERT((Shorts)b, WideShorts) >> 16, Halves);
}
/* A number from -8191 to 8191 times a signed fraction in 32768ths, rounded. */
INLINE Halves rounded_times(Halves a, Halves fraction) {
#if LANES == 8
    return (Halves)_mm256_mulhrs_epi16((__m256i)a, (__m256i)fraction);
#elif LANES == 4 && defined(__aarch64__)
    return (Halves)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)fraction);
#elif LANES == 4 && defined(__wasm_simd128__)
    return (Halves)wasm_i16x8_q15mulr_sat((v128_t)a, (v128_t)fraction);
#else
    return (Halves)((Shorts)(signed_times(a << 2, fraction) + 1) >> 1);
#endif
}
#if LANES == 8
/* The `asm` hides values from the compiler, which would turn one cheap shuffle into several. */
INLINE __m256i opaque(__m256i value) {
    __asm__("" : "+x"(value));
    return value;
}
INLINE __m256i byte_order(int64_t first, int64_t second) {
    return opaque(_mm256_setr_epi64x(first, second, first, second));
}
#endif
/* The low half of each lane, in both of its halves. */
INLINE Halves twice(Ints a) {
#if LANES == 8
    return (Halves)_mm256_shuffle_epi8((__m256i)a,
                                       byte_order(0x0504050401000100, 0x0d0c0d0c09080908));
#else
    return (Halves)(((Words)a & 0xffff) | (Words)a << 16);
#endif
}

/* The low half of each lane of `a`, and the high half of `b`'s. */
INLINE Halves spliced(Words a, Words b) {
#if LANES == 8
    return (Halves)_mm256_blend_epi16((__m256i)a, (__m256i)b, 0xaa);
#else
    return (Halves)SELECT(0xffffu, a, b);
#endif
}

/* The sums of neighbouring lanes: those of `a`, and then those of `b`. */
INLINE Words add_neighbours(Words a, Words b) {
#if LANES == 8
    return (Words)_mm256_permute4x64_epi64(_mm256_hadd_epi32((__m256i)a, (__m256i)b), 0xd8);
#elif LANES == 4
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
#else
    return a + b;
#endif
}

INLINE Pair unpack(Words pixels) { return (Pair){(Halves)pixels & 255, (Halves)pixels >> 8}; }
INLINE Words pack(Pair bytes) { return (Words)(bytes.even | bytes.odd << 8); }
INLINE Pair per_byte(const float value[4], float scale, float add) {
    int v[4];
    for (int i = 0; i < 4; i++) v[i] = (int)floorf(value[i] * scale + add + 0.5f);
    return (Pair){halves(v[0], v[2]), halves(v[1], v[3])};
}

/* A weight from 0 to 256, as `blend` takes it: a fraction, of which only a negative 1 fits. */
INLINE Halves weigh(Halves weight) { return -weight << 7; }
INLINE Halves weigh_pixels(Ints weight) { return weigh(twice(weight)); }

/* From `a` at weight 0 to `b` at weight 256. */
INLINE Halves blend(Halves a, Halves b, Halves weight) { return a + rounded_times(a - b, weight); }
INLINE Pair blend_pair(Pair a, Pair b, Halves weight) {
    return (Pair){blend(a.even, b.even, weight), blend(a.odd, b.odd, weight)};
}

/* AVX2's own gather takes twice as long as this on many CPUs, since their microcode was patched. */
INLINE Words gather(const void *from, Ints index) {
    uint32_t at[LANES];
    store(at, 0, (Words)index);
    __asm__("" : "+m"(at)); /* loading the indices is quicker than shuffling them out */
    Words found = {0};
    for (int i = 0; i < LANES; i++) {
        uint32_t word;
        memcpy(&word, (const uint32_t *)from + at[i], 4);
        found[i] = word;
    }
    return found;
}
INLINE Floats look_up(const float *table, Ints index) { return (Floats)gather(table, index); }

/* Reads the pixel at each lane's index, and for more `taps` the one to its right, and then the
 * two that are `stride` further on. Gathers are slow, and mostly needless: lanes that are side by
 * side want pixels that are side by side, in one row or, where the picture is turned, in two. */
INLINE void fetch(const uint32_t *from, const uint32_t *indices, int taps, int stride, Words *out) {
    const int offsets[] = {0, 1, stride, stride + 1};
    const Ints index = (Ints)load(indices, 0);
    const int first = (int)indices[0];
#if LANES == 8
#define PICK(start, lanes) \
    (Ints) _mm256_permutevar8x32_epi32((__m256i)load(from + offsets[i], start), (__m256i)(lanes))
    const Ints past_first = ((index - first) & ~7) != 0;
    if (!any(past_first)) {
        for (int i = 0; i < taps; i++) out[i] = (Words)PICK(first, index - first);
        return;
    }
    const int last = (int)indices[7] - 7;
    if (!any(past_first & (((index - last) & ~7) != 0))) {
        for (int i = 0; i < taps; i++)
            out[i] =
                (Words)SELECT(past_first, PICK(last, index - last), PICK(first, index - first));
        return;
    }
#else
    if (!any(index - first != lane_numbers())) {
        for (int i = 0; i < taps; i++) out[i] = load(from + offsets[i], first);
        return;
    }
#endif
    for (int i = 0; i < taps; i++) {
        Words gathered = {0};
        for (int lane = 0; lane < LANES; lane++)
            gathered[lane] = (from + offsets[i])[indices[lane]];
        out[i] = gathered;
    }
}
