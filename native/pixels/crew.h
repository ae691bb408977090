/* Shares the rows of each pass between the threads that are drawing one picture.
 *
 * Every thread walks through the same passes. Bands of rows are numbered straight on from one pass
 * to the next, and a thread takes the next number whenever it is free. So one that starts late, or
 * never, holds nobody up. */
#pragma once

#include "kernels.h"

#ifdef _WIN32
__declspec(dllimport) int __stdcall SwitchToThread(void);
#define sched_yield SwitchToThread
#else
#include <sched.h>
#endif

enum { BANDS = 12 };

typedef struct {
    OomphCrew *crew; /* or NULL, for a thread that works alone */
    int first;       /* the first band of the pass in hand */
    int band;        /* the one that this thread has taken */
    bool working;
} Worker;

static inline int take_band(Worker *w) {
    return w->crew ? __atomic_fetch_add(&w->crew->taken, 1, __ATOMIC_RELAXED) : w->first;
}

static inline void await_earlier_passes(const Worker *w) {
    while (w->crew && __atomic_load_n(&w->crew->done, __ATOMIC_ACQUIRE) < w->first) sched_yield();
}

/* Gives the job its next rows, of `height`. When there are none, it moves on to the next pass. */
static inline bool next_band(Worker *w, Job *job, int height) {
    if (!w->crew) {
        job->top = 0, job->bottom = height;
        return w->working = !w->working;
    }
    if (w->working) {
        __atomic_fetch_add(&w->crew->done, 1, __ATOMIC_RELEASE);
        w->band = take_band(w);
    }
    const int band = w->band - w->first;
    if (!(w->working = band < BANDS)) {
        w->first += BANDS;
        return false;
    }
    await_earlier_passes(w);
    job->top = height * band / BANDS, job->bottom = height * (band + 1) / BANDS;
    return true;
}
