#include "playhead.h"

#include <string.h>

#include "stream.h"

enum { CUBIC_TAPS = 4, FASTEST = 512 };
_Static_assert(LANES * FASTEST + 2 * OOMPH_MAX_TAPS <= WINDOW, "a run of LANES frames always fits");

/* Source frames that lie side by side in memory, or, with no samples, a stretch of silence. */
typedef struct {
    const float *samples;
    size_t channel_stride;
    uint64_t frames;
} Stretch;

Playhead playhead_start(OomphSource source, const OomphPlay *play) {
    source.channels = source.channels == 2 ? 2 : 1;
    if (!source.samples) source.frames = 0;
    if (!source.taps || source.taps % LANES || source.taps > OOMPH_MAX_TAPS) source.sinc = NULL;
    if (!source.sinc) source.taps = CUBIC_TAPS;
    if (source.loop_end > source.frames) source.loop_end = source.frames;
    if (source.loop_start >= source.loop_end) source.loop_start = 0, source.loop_end = source.frames;

    Playhead head = {.source = source, .travel = play->offset, .end = play->end ? play->end : NEVER};
    head.loops = (play->flags & OOMPH_LOOP) && source.frames;
    head.folds = (play->flags & OOMPH_FOLD) && source.channels == 2;
    if (!head.loops && !source.stream) head.end = lesser(head.end, source.frames);
    return head;
}

uint64_t playhead_step(double rate) {
    return greater((uint64_t)((rate < FASTEST ? rate : FASTEST) * (double)ONE_FRAME + 0.5), 1 << 16);
}

static uint64_t frames_left(const Playhead *head) {
    OomphStream *stream = head->source.stream;
    const uint64_t end = stream ? lesser(head->end, atomic_load(&stream->end)) : head->end;
    return end - lesser(head->travel, end);
}

bool playhead_finished(const Playhead *head) { return frames_left(head) == 0; }

uint32_t playhead_run(const Playhead *head, uint64_t step, uint32_t frames) {
    const uint64_t window = (uint64_t)(WINDOW - 2 * OOMPH_MAX_TAPS) << 32;
    if (padded(frames) * step > window) frames = (uint32_t)(window / step) / LANES * LANES;
    const uint64_t left = frames_left(head);
    if (left == 0 || left > WINDOW) return frames;
    return (uint32_t)lesser(frames, ((left << 32) - head->fraction + step - 1) / step);
}

/* How many source frames the taps of `frames` output frames cover. */
static uint32_t reach(const Playhead *head, uint64_t step, uint32_t frames) {
    return (uint32_t)((head->fraction + (frames - 1) * step) >> 32) + head->source.taps;
}

bool playhead_ready(const Playhead *head, uint64_t step, uint32_t frames) {
    OomphStream *stream = head->source.stream;
    return !stream || stream_has(stream, head->travel + reach(head, step, frames));
}

static Stretch stream_stretch(OomphStream *stream, uint64_t frame, uint32_t channels) {
    const uint64_t written = atomic_load(&stream->written);
    const uint64_t oldest = atomic_load(&stream->needed);
    if (frame < oldest) return (Stretch){.frames = oldest - frame};
    if (frame >= written) return (Stretch){.frames = NEVER};
    const uint32_t at = (uint32_t)(frame % stream->capacity);
    const size_t stride = stream->channels < channels ? 0 : stream->capacity;
    return (Stretch){stream->samples + at, stride, lesser(written - frame, stream->capacity - at)};
}

static inline Stretch stretch_at(const Playhead *head, int64_t position) {
    const OomphSource *source = &head->source;
    if (position < 0) return (Stretch){.frames = (uint64_t)-position};
    uint64_t frame = (uint64_t)position;
    if (source->stream) return stream_stretch(source->stream, frame, source->channels);
    const uint32_t end = head->loops ? source->loop_end : source->frames;
    if (frame >= end) {
        if (!head->loops) return (Stretch){.frames = NEVER};
        frame = source->loop_start + (frame - end) % (end - source->loop_start);
    }
    return (Stretch){source->samples + frame, source->frames, end - frame};
}

/* Copies `count` frames of one channel so that they lie side by side. */
static void gather(const Playhead *head, uint32_t channel, int64_t first, uint32_t count, float *window) {
    for (uint32_t done = 0; done < count;) {
        const Stretch stretch = stretch_at(head, first + done);
        const uint32_t frames = (uint32_t)lesser(stretch.frames, count - done);
        float *restrict to = window + done;
        if (!stretch.samples) {
            memset(to, 0, frames * sizeof *to);
        } else if (head->folds) {
            const float *left = stretch.samples, *right = left + stretch.channel_stride;
            for (uint32_t i = 0; i < frames; i++) to[i] = 0.5f * (left[i] + right[i]);
        } else {
            memcpy(to, stretch.samples + channel * stretch.channel_stride, frames * sizeof *to);
        }
        done += frames;
    }
}

void playhead_read(const Playhead *head, uint64_t step, Samples *out, uint32_t at, uint32_t frames,
                   const float **channels, float *window, const Kernels *kernels) {
    const OomphSource *source = &head->source;
    const bool as_is = step == ONE_FRAME && head->fraction == 0;
    const int64_t first = (int64_t)head->travel - (as_is ? 0 : source->taps / 2 - 1);
    const uint32_t count = as_is ? padded(frames) : reach(head, step, padded(frames)) + LANES;
    const Stretch stretch = stretch_at(head, first);
    /* A stream's frames are the writer's again as soon as the playhead has passed them. */
    const bool in_place = stretch.samples && stretch.frames >= count && !head->folds && !source->stream;

    for (uint32_t channel = 0; channel < playhead_channels(head); channel++) {
        float *result = out[channel] + at, *copy = as_is ? result : window;
        if (!in_place) gather(head, channel, first, count, copy);
        const float *taps = in_place ? stretch.samples + channel * stretch.channel_stride : copy;
        channels[channel] = as_is ? taps : result;
        if (as_is) continue;
        if (source->sinc)
            kernels->sinc(taps, head->fraction, step, result, frames, source->sinc, source->taps);
        else
            kernels->cubic(taps, head->fraction, step, result, frames);
    }
}

void playhead_advance(Playhead *head, uint64_t step, uint32_t frames) {
    const uint64_t moved = head->fraction + step * frames;
    head->travel += moved >> 32;
    head->fraction = (uint32_t)moved;
    if (head->source.stream) stream_pass(head->source.stream, head->travel);
}
