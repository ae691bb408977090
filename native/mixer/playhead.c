#include "playhead.h"

#include <string.h>

#include "stream.h"

enum { CUBIC_TAPS = 4, FASTEST = 512 };
_Static_assert(LANES * FASTEST + 2 * OOMPH_MAX_TAPS <= WINDOW, "a run of LANES frames always fits");

/* Source frames that lie side by side in memory, or, with no samples, a stretch of silence. */
typedef struct {
    const void *samples; /* floats, or 16 bits if the source is narrow */
    size_t channel_stride;
    uint64_t frames;
} Stretch;

static Sinc sinc_of(OomphSource source) {
    const uint64_t fastest = playhead_ratio(FASTEST_UNFILTERED);
    if (!source.sinc || !source.taps || source.taps % LANES || source.taps > OOMPH_MAX_TAPS)
        return (Sinc){.taps = CUBIC_TAPS, .fastest = fastest};
    const uint64_t own = playhead_ratio(clamped(source.sinc_ratio, 0, FASTEST));
    return (Sinc){source.sinc, source.taps, OOMPH_SINC_PHASE_BITS, greater(own, fastest)};
}

static Sinc sinc_at(const Playhead *head, uint64_t ratio) {
    return ratio <= head->sinc.fastest ? head->sinc : decimator_for(head->decimators, ratio);
}

Playhead playhead_start(OomphSource source, const OomphPlay *play, const Decimators *decimators) {
    source.channels = source.channels == 2 ? 2 : 1;
    if (source.samples || source.stream) source.narrow = NULL;
    if (!source.samples && !source.narrow) source.frames = 0;
    if (source.loop_end > source.frames) source.loop_end = source.frames;
    if (source.loop_start >= source.loop_end) source.loop_start = 0, source.loop_end = source.frames;

    Playhead head = {.source = source, .sinc = sinc_of(source), .decimators = decimators, .exit = NEVER};
    head.travel = (int64_t)play->offset, head.end = play->end ? play->end : NEVER;
    head.loops = (play->flags & OOMPH_LOOP) && source.frames;
    head.folds = (play->flags & OOMPH_FOLD) && source.channels == 2;
    if (!head.loops && !source.stream) head.end = lesser(head.end, source.frames);
    return head;
}

uint64_t playhead_ratio(double rate) {
    return greater((uint64_t)((rate < FASTEST ? rate : FASTEST) * (double)ONE_FRAME + 0.5), 1 << 16);
}

uint64_t playhead_end(const Playhead *head) {
    OomphStream *stream = head->source.stream;
    return stream ? lesser(head->end, atomic_load(&stream->end)) : head->end;
}

void playhead_leave_loop(Playhead *head, uint64_t travel, bool plays_tail) {
    const OomphSource *source = &head->source;
    if (!head->loops && !source->stream) return;
    head->exit = head->end = travel ? travel : NEVER;
    if (travel && plays_tail) head->end += source->frames - source->loop_end;
}

void playhead_ring_out(Playhead *head, uint64_t ratio) {
    head->ring_out = (uint32_t)greater(head->ring_out, sinc_at(head, ratio).taps / 2);
}

static int64_t last_travel(const Playhead *head) {
    return (int64_t)lesser(playhead_end(head), 2 * FAR_FUTURE) + head->ring_out;
}

bool playhead_finished(const Playhead *head) { return head->travel >= last_travel(head); }

uint32_t playhead_frames_to(const Playhead *head, int64_t travel, uint64_t ratio, uint32_t frames) {
    const uint64_t left = (uint64_t)(travel - head->travel);
    if (left == 0 || left > UINT32_MAX / 2) return frames;
    return (uint32_t)lesser(frames, ((left << 32) - head->fraction + ratio - 1) / ratio);
}

uint32_t playhead_run(const Playhead *head, uint64_t ratio, uint32_t frames) {
    const uint64_t window = (uint64_t)(WINDOW - 2 * OOMPH_MAX_TAPS) << 32;
    if (padded(frames) * ratio > window) frames = (uint32_t)(window / ratio) / LANES * LANES;
    return playhead_frames_to(head, last_travel(head), ratio, frames);
}

/* How many source frames the taps of `frames` output frames cover. */
static uint32_t reach(const Playhead *head, uint64_t ratio, uint32_t frames, uint32_t taps) {
    return (uint32_t)((head->fraction + (frames - 1) * ratio) >> 32) + taps;
}

bool playhead_ready(const Playhead *head, uint64_t ratio, uint32_t frames) {
    OomphStream *stream = head->source.stream;
    if (!stream) return true;
    const int64_t limit = head->travel + reach(head, ratio, frames, sinc_at(head, ratio).taps);
    return limit <= 0 || stream_has(stream, (uint64_t)limit);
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

static inline Stretch memory_stretch(const Playhead *head, uint64_t travel) {
    const OomphSource *source = &head->source;
    uint64_t frame = travel, end = source->frames;
    if (head->loops && travel >= head->exit) {
        frame = source->loop_end + (travel - head->exit);
    } else if (head->loops) {
        end = source->loop_end;
        if (frame >= end) frame = source->loop_start + (frame - end) % (end - source->loop_start);
    }
    if (frame >= end) return (Stretch){.frames = NEVER};
    const void *first = source->narrow ? (const void *)(source->narrow + frame) : source->samples + frame;
    return (Stretch){first, source->frames, end - frame};
}

static inline Stretch stretch_at(const Playhead *head, int64_t position) {
    if (position < 0) return (Stretch){.frames = (uint64_t)-position};
    const uint64_t travel = (uint64_t)position;
    if (travel >= head->end) return (Stretch){.frames = NEVER};
    const OomphSource *source = &head->source;
    Stretch stretch =
        source->stream ? stream_stretch(source->stream, travel, source->channels) : memory_stretch(head, travel);
    stretch.frames = lesser(stretch.frames, head->end - travel);
    return stretch;
}

static inline float sample_of(const Playhead *head, Stretch stretch, uint64_t frame, uint32_t channel) {
    const size_t at = frame + (channel < head->source.channels ? channel * stretch.channel_stride : 0);
    return head->source.narrow ? ((const int16_t *)stretch.samples)[at] / 32768.0f : ((const float *)stretch.samples)[at];
}

void playhead_peek(const Playhead *head, uint64_t ratio, const uint32_t *frames, uint32_t count, uint64_t wait, float *out) {
    Stretch stretch = {0};
    uint64_t from = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t ahead = (frames[i] - lesser(frames[i], wait)) * ratio >> 32;
        if (ahead - from >= stretch.frames) stretch = stretch_at(head, head->travel + (int64_t)(from = ahead));
        out[i] = stretch.samples && frames[i] >= wait ? sample_of(head, stretch, ahead - from, i % 2) : 0;
    }
}

/* Copies `count` frames of one channel so that they lie side by side. */
static void gather(const Playhead *head, uint32_t channel, int64_t first, uint32_t count, float *window,
                   const Kernels *kernels) {
    for (uint32_t done = 0; done < count;) {
        const Stretch stretch = stretch_at(head, first + done);
        const uint32_t frames = (uint32_t)lesser(stretch.frames, count - done);
        float *restrict to = window + done;
        if (!stretch.samples) {
            memset(to, 0, frames * sizeof *to);
        } else if (head->source.narrow) {
            const int16_t *own = (const int16_t *)stretch.samples + channel * stretch.channel_stride;
            kernels->widen(own, head->folds ? own + stretch.channel_stride : NULL, to, frames);
        } else if (head->folds) {
            const float *left = stretch.samples, *right = left + stretch.channel_stride;
            for (uint32_t i = 0; i < frames; i++) to[i] = 0.5f * (left[i] + right[i]);
        } else {
            memcpy(to, (const float *)stretch.samples + channel * stretch.channel_stride, frames * sizeof *to);
        }
        done += frames;
    }
}

/* A stream's never do: its frames are the writer's again as soon as the playhead has passed them. */
static bool lies_ready(const Playhead *head, Stretch stretch, uint32_t count) {
    return stretch.samples && stretch.frames >= count && !head->folds && head->source.samples && !head->source.stream;
}

/* The next block will most likely read on from where this one stops. */
static inline void note_upcoming(Playhead *head, Stretch stretch, uint64_t ratio, uint32_t frames) {
    const size_t size = head->source.narrow ? sizeof(int16_t) : sizeof(float);
    head->upcoming[0] = stretch.samples ? (uintptr_t)stretch.samples + (size_t)(ratio * frames >> 32) * size : 0;
    head->upcoming[1] = head->upcoming[0] + (head->source.channels == 2 ? stretch.channel_stride * size : UPCOMING_BYTES);
}

void playhead_read(Playhead *head, uint64_t ratio, Samples *out, uint32_t at, uint32_t frames,
                   const float **channels, float *window, const Kernels *kernels) {
    const bool as_is = ratio == ONE_FRAME && head->fraction == 0;
    const Sinc sinc = sinc_at(head, ratio);
    const int64_t first = head->travel - (as_is ? 0 : sinc.taps / 2 - 1);
    const uint32_t count = as_is ? padded(frames) : reach(head, ratio, padded(frames), sinc.taps) + LANES;
    const Stretch stretch = stretch_at(head, first);
    const bool in_place = lies_ready(head, stretch, count);
    note_upcoming(head, stretch, ratio, frames);

    for (uint32_t channel = 0; channel < playhead_channels(head); channel++) {
        float *result = out[channel] + at, *copy = as_is ? result : window;
        if (!in_place) gather(head, channel, first, count, copy, kernels);
        const float *taps = in_place ? (const float *)stretch.samples + channel * stretch.channel_stride : copy;
        channels[channel] = as_is ? taps : result;
        if (as_is) continue;
        if (sinc.table)
            kernels->sinc(taps, head->fraction, ratio, result, frames, sinc);
        else
            kernels->cubic(taps, head->fraction, ratio, result, frames);
    }
}

bool playhead_mix(Playhead *head, uint64_t ratio, const float *gains, Samples *sum, uint32_t frames, float *window,
                  const Kernels *kernels) {
    const OomphSource *source = &head->source;
    if (ratio == ONE_FRAME && head->fraction == 0) {
        const Stretch stretch = stretch_at(head, head->travel);
        if (head->folds || !stretch.samples || stretch.frames < padded(frames)) return false;
        note_upcoming(head, stretch, ratio, frames);
        const size_t right = source->channels == 2 ? stretch.channel_stride : 0;
        const int16_t *narrow = stretch.samples;
        const float *floats = stretch.samples;
        if (source->narrow)
            kernels->mix_narrow((const int16_t *[]){narrow, narrow + right}, gains, sum, frames);
        else
            kernels->mix((const float *[]){floats, floats + right}, gains, sum, frames);
        return true;
    }
    if (playhead_channels(head) == 2 || ratio > head->sinc.fastest) return false;
    const uint32_t count = reach(head, ratio, padded(frames), head->sinc.taps) + LANES;
    const int64_t first = head->travel - (head->sinc.taps / 2 - 1);
    const Stretch stretch = stretch_at(head, first);
    const bool in_place = lies_ready(head, stretch, count);
    if (!in_place) gather(head, 0, first, count, window, kernels);
    const float *taps = in_place ? stretch.samples : window;
    note_upcoming(head, stretch, ratio, frames);
    if (head->sinc.table) {
        Samples read;
        kernels->sinc(taps, head->fraction, ratio, read, frames, head->sinc);
        kernels->mix((const float *[]){read, read}, gains, sum, frames);
    } else {
        kernels->mix_cubic(taps, head->fraction, ratio, gains, sum, frames);
    }
    return true;
}

void playhead_advance(Playhead *head, uint64_t ratio, uint32_t frames) {
    playhead_move(head, (int64_t)(ratio * frames));
    if (head->source.stream && head->travel > 0) stream_pass(head->source.stream, (uint64_t)head->travel);
}
