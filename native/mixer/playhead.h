/* A position in a source, and the resampling that reads from it.
 *
 * `travel` only ever grows: a loop is read as if it were written out again and again. So the taps
 * of the resampler cross a seam as they cross any other frame, and a loop of any length is gapless. */
#pragma once

#include "sinc.h"

enum { WINDOW = 8192, UPCOMING_BYTES = 8 * CACHE_LINE };

typedef struct {
    int64_t travel;   /* below 0 it reads silence */
    uint64_t end;     /* and from here on */
    uint64_t exit;    /* where it leaves its loop, and goes on into what follows that */
    uint32_t fraction, ring_out;
    bool loops, folds;
    uintptr_t upcoming[2]; /* guesses at where its next samples lie, in two parts, only for prefetching */
    OomphSource source;
    Sinc sinc; /* the source's own, or else cubic */
    const Decimators *decimators;
} Playhead;

/* Where the taps are gathered when they do not already lie side by side. */
typedef float Window[WINDOW];

Playhead playhead_start(OomphSource source, const OomphPlay *play, const Decimators *decimators);

static inline uint32_t playhead_channels(const Playhead *head) {
    return head->folds ? 1 : head->source.channels;
}

/* The ratio for a number of source frames per output frame. */
uint64_t playhead_ratio(double rate);

/* Where its samples end, if that is known yet. */
uint64_t playhead_end(const Playhead *head);

/* Makes `travel` the end of the last pass of its loop. See oomph_leave_loop. */
void playhead_leave_loop(Playhead *head, uint64_t travel, bool plays_tail);

/* Lets it read past its end for as long as the resampler still has something to say. */
void playhead_ring_out(Playhead *head, uint64_t ratio);

/* How many of `frames` it takes to reach `travel`, which is ahead. */
uint32_t playhead_frames_to(const Playhead *head, int64_t travel, uint64_t ratio, uint32_t frames);

/* How many of `frames` can be read in one run: fewer near the end, or at a very high speed. */
uint32_t playhead_run(const Playhead *head, uint64_t ratio, uint32_t frames);

bool playhead_finished(const Playhead *head);

/* False if a stream has not been decoded that far. */
bool playhead_ready(const Playhead *head, uint64_t ratio, uint32_t frames);

/* Whether a whole block can be read in one run, and leaves more to play. */
static inline bool playhead_is_clear(const Playhead *head, uint64_t ratio) {
    return !head->source.stream && ratio <= 16 * ONE_FRAME && (uint64_t)head->travel + WINDOW < head->end;
}

/* Points `channels` at the next frames: resampled into `out` from frame `at`, or in the source's
 * own memory if that will do. */
void playhead_read(Playhead *head, uint64_t ratio, Samples *out, uint32_t at, uint32_t frames,
                   const float **channels, float *window, const Kernels *kernels);

/* Adds the next frames of a source in memory straight to `sum`, if there is a kernel that can. */
bool playhead_mix(Playhead *head, uint64_t ratio, const float *gains, Samples *sum, uint32_t frames, float *window,
                  const Kernels *kernels);

/* For a source in memory that starts in `wait` frames: its nearest sample at each of some rising
 * `frames` from now, from its two channels in turn. */
void playhead_peek(const Playhead *head, uint64_t ratio, const uint32_t *frames, uint32_t count, uint64_t wait, float *out);

/* By a distance in fixed point, and without telling a stream. */
static inline void playhead_move(Playhead *head, int64_t distance) {
    const int64_t moved = head->fraction + distance;
    head->travel += moved >> 32;
    head->fraction = (uint32_t)moved;
}

void playhead_advance(Playhead *head, uint64_t ratio, uint32_t frames);
