/* The writer's side of a stream. */
#include "stream.h"

#include <stdlib.h>

enum { SMALLEST_RING = 1 << 14, LARGEST_RING = 1 << 24 };

OomphStream *oomph_stream_create(uint32_t channels, uint32_t capacity, uint64_t start) {
    if (channels < 1 || channels > 2 || capacity < SMALLEST_RING || capacity > LARGEST_RING) return NULL;
    OomphStream *stream = calloc(1, sizeof *stream + sizeof(float) * channels * capacity);
    if (!stream) return NULL;
    start = lesser(start, FAR_FUTURE);
    stream->channels = channels;
    stream->capacity = capacity;
    atomic_init(&stream->written, start);
    atomic_init(&stream->needed, start);
    atomic_init(&stream->end, NEVER);
    return stream;
}

void oomph_stream_destroy(OomphStream *stream) { free(stream); }

uint32_t oomph_stream_room(OomphStream *stream) {
    const uint64_t written = atomic_load(&stream->written), needed = atomic_load(&stream->needed);
    return stream->capacity - (uint32_t)lesser(written - lesser(needed, written), stream->capacity);
}

uint32_t oomph_stream_write(OomphStream *stream, const float *interleaved, uint32_t frames) {
    frames = (uint32_t)lesser(frames, oomph_stream_room(stream));
    const uint64_t written = atomic_load(&stream->written);
    for (uint32_t channel = 0; channel < stream->channels; channel++) {
        float *ring = stream->samples + (size_t)channel * stream->capacity;
        uint32_t at = (uint32_t)(written % stream->capacity);
        for (uint32_t i = 0; i < frames; i++) {
            ring[at] = interleaved[(size_t)i * stream->channels + channel];
            if (++at == stream->capacity) at = 0;
        }
    }
    atomic_store(&stream->written, written + frames);
    return frames;
}

void oomph_stream_finish(OomphStream *stream) { atomic_store(&stream->end, atomic_load(&stream->written)); }
