/* A delay line that feeds itself. A change of time slides its read head, as on tape. */
#include <math.h>

#include "effect.h"

enum { FRAMES, FEEDBACK, MIX };

#define QUIET 1e-6f

typedef struct {
    float between, feedback, mix;
    uint32_t length, delay, head;
    uint32_t filled; /* frames behind the head that count. The rest are left from an older sound */
    uint32_t quiet;  /* frames since it last took in a sound, in whole blocks */
    bool took, rings;
    float line[]; /* the left, then the right */
} Echo;

static void tune(void *state, const float *values, uint32_t sample_rate) {
    Echo *echo = state;
    echo->length = OOMPH_LONGEST_ECHO * sample_rate + 2;
    const float frames = fminf(values[FRAMES], (float)(echo->length - 2));
    echo->delay = (uint32_t)frames, echo->between = frames - (float)echo->delay;
    echo->feedback = values[FEEDBACK], echo->mix = values[MIX];
}

static uint32_t behind(const Echo *echo, uint32_t frames) { return (echo->head + echo->length - frames) % echo->length; }

static float tap(const Echo *echo, const float *line, uint32_t frames) {
    return frames <= echo->filled ? line[behind(echo, frames)] : 0;
}

/* Returns whether it wrote any sound. */
static bool repeat(const Echo *echo, float *restrict side, const float *restrict heard, float *restrict line, uint32_t frames) {
    const float feedback = echo->feedback, mix = echo->mix;
    int32_t took = 0;
    for (uint32_t i = 0; i < frames; i++) {
        const float next = side[i] + feedback * heard[i];
        took |= fabsf(next) > QUIET;
        line[i] = fabsf(next) > QUIET ? next : 0;
        side[i] += mix * (heard[i] - side[i]);
    }
    return took;
}

static float run(void *state, Stretch stretch) {
    static const float silence[BLOCK];
    Echo *echo = state;
    for (uint32_t done = 0, frames; done < stretch.frames; done += frames) {
        /* As far as it can go with neither head wrapping round, nor meeting what the other does. */
        const uint32_t from = behind(echo, echo->delay), room = echo->length - (uint32_t)greater(from, echo->head);
        const bool early = echo->filled < echo->delay;
        frames = (uint32_t)lesser(lesser(stretch.frames - done, room), lesser(echo->delay, echo->length - echo->delay));
        frames = echo->between ? 1 : early ? (uint32_t)lesser(frames, echo->delay - echo->filled) : frames;
        for (int side = 0; side < 2; side++) {
            float *line = echo->line + side * echo->length, blended;
            const float *heard = early ? silence : line + from;
            if (echo->between) {
                blended = *heard + echo->between * (tap(echo, line, echo->delay + 1) - *heard);
                heard = &blended;
            }
            echo->took |= repeat(echo, (side ? stretch.right : stretch.left) + done, heard, line + echo->head, frames);
        }
        echo->head = (echo->head + frames) % echo->length;
        echo->filled = (uint32_t)lesser(echo->filled + frames, echo->length);
    }
    echo->rings |= echo->took;
    return 1;
}

static void settle(void *state) {
    Echo *echo = state;
    echo->quiet = echo->took || !echo->rings ? 0 : echo->quiet + BLOCK;
    echo->took = false;
    if (echo->quiet > echo->delay) echo->rings = false;
    if (!echo->rings) echo->filled = 0;
}

static bool rings(const void *state) { return ((const Echo *)state)->rings; }

const EffectKind ECHO = {sizeof(Echo), OOMPH_LONGEST_ECHO, {{8, 1e6f}, {0, 0.95f}, {0, 1}}, tune, run, settle, rings};
