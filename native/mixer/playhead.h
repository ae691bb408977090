/* A position in a source, and the resampling that reads from it.
 *
 * `travel` only ever grows: a loop is read as if it were written out again and again. So the taps
 * of the resampler cross a seam as they cross any other frame, and a loop of any length is gapless. */
#pragma once

#include "kernels.h"

enum { WINDOW = 8192 };

typedef struct {
    uint64_t travel, end;
    uint32_t fraction;
    bool loops, folds;
    OomphSource source;
} Playhead;

/* Where the taps are gathered when they do not already lie side by side. */
typedef float Window[WINDOW];

Playhead playhead_start(OomphSource source, const OomphPlay *play);

static inline uint32_t playhead_channels(const Playhead *head) {
    return head->folds ? 1 : head->source.channels;
}

/* The step for a number of source frames per output frame. */
uint64_t playhead_step(double rate);

/* How many of `frames` can be read in one run: fewer near the end, or at a very high speed. */
uint32_t playhead_run(const Playhead *head, uint64_t step, uint32_t frames);

bool playhead_finished(const Playhead *head);

/* False if a stream has not been decoded that far. */
bool playhead_ready(const Playhead *head, uint64_t step, uint32_t frames);

/* Whether a whole block can be read in one run, and leaves more to play. */
static inline bool playhead_is_clear(const Playhead *head, uint64_t step) {
    return !head->source.stream && step <= 16 * ONE_FRAME && head->travel + WINDOW < head->end;
}

/* Points `channels` at the next frames: resampled into `out` from frame `at`, or in the source's
 * own memory if that will do. */
void playhead_read(const Playhead *head, uint64_t step, Samples *out, uint32_t at, uint32_t frames,
                   const float **channels, float *window, const Kernels *kernels);

void playhead_advance(Playhead *head, uint64_t step, uint32_t frames);
