/* The mixer's side of a stream. Frames are numbered along the unrolled timeline. */
#pragma once

#include <stdatomic.h>

#include "block.h"
#include "mixer.h"

struct OomphStream {
    _Atomic uint64_t written; /* one past the newest frame */
    _Atomic uint64_t needed;  /* the oldest frame that the voice may still read */
    _Atomic uint64_t end;     /* NEVER until the writer finishes */
    uint32_t channels, capacity;
    float samples[]; /* one channel after the other */
};

/* Whether every frame before `limit` that will ever exist has been written. */
static inline bool stream_has(OomphStream *stream, uint64_t limit) {
    return atomic_load(&stream->end) != NEVER || atomic_load(&stream->written) >= limit;
}

/* `needed` only grows, even if the voice jumps back: the writer may already be at work behind it. */
static inline void stream_pass(OomphStream *stream, uint64_t travel) {
    if (travel > atomic_load_explicit(&stream->needed, memory_order_relaxed) + OOMPH_MAX_TAPS)
        atomic_store_explicit(&stream->needed, travel - OOMPH_MAX_TAPS, memory_order_release);
}
