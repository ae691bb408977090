/* The mixer works a block at a time. Vector loops round a block's length up to whole groups of
 * LANES, so whatever lies between its end and the next group is scratch, and never heard. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BLOCK = 256, LANES = 8, CACHE_LINE = 64 };

#define NEVER UINT64_MAX
/* Thousands of years at any rate, and far from overflowing when added together. */
#define FAR_FUTURE (NEVER >> 8)

/* One channel of a block, with room for a run that starts at an odd frame to spill over. It is
 * aligned because a vector that straddles two cache lines is slow to store. */
typedef float Samples[BLOCK + LANES] __attribute__((aligned(LANES * sizeof(float))));

typedef struct {
    uint64_t now;
    uint32_t frames;
} Block;

static inline uint32_t padded(uint32_t frames) { return (frames + LANES - 1) & ~(uint32_t)(LANES - 1); }
static inline uint64_t lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t greater(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* NaN becomes `low`. */
static inline float clamped(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

/* How long an "immediate" change takes: 5 ms. */
static inline uint32_t declick_frames(uint32_t sample_rate) { return sample_rate / 200; }
