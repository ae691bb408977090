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

/* Resamples one channel. The result is `out`, or the source's own memory if that will do. */
const float *playhead_read(const Playhead *head, uint32_t channel, uint64_t step, float *out,
                           uint32_t frames, float *window, const Kernels *kernels);

void playhead_advance(Playhead *head, uint64_t step, uint32_t frames);
