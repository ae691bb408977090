/* Frames that a voice has passed are the writer's for good. A voice that jumps back without a new
 * stream hears silence, and not what has been written over them, until it is where it was. */
#include "testing.h"

enum { RATE = 48000, RING = 1 << 14, PLAYED = 8192, MARGIN = OOMPH_MAX_TAPS + 256 };

static float output[2 * PLAYED];

static uint32_t fill(OomphStream *stream, float level) {
    static float frames[RING];
    for (int i = 0; i < RING; i++) frames[i] = level;
    return oomph_stream_write(stream, frames, RING);
}

static bool plays(OomphMixer *mixer, float level) {
    oomph_render(mixer, output, PLAYED);
    for (int i = MARGIN; i < PLAYED - MARGIN; i++)
        if (fabsf(output[2 * i] - level) > 1e-6f) return false;
    return true;
}

int main(void) {
    OomphMixer *mixer = oomph_create(&(OomphConfig){
        .sample_rate = RATE, .voice_slots = 1, .duck_slots = 1, .buses = 2, .queue_length = 16, .offline = true});
    OomphStream *stream = oomph_stream_create(1, RING, 0);
    CHECK(fill(stream, 0.25f) == RING);
    const OomphSource source = {.stream = stream, .sample_rate = RATE, .channels = 1};
    const uint32_t voice = 1 << OOMPH_SLOT_BITS;
    CHECK(oomph_play(mixer, &source, &(OomphPlay){.voice = voice, .bus = 1, .gains = {1, 1}, .speeds = {1, 1}, .left = 1}));
    CHECK(plays(mixer, 0.25f));

    CHECK(fill(stream, -0.5f) == PLAYED - OOMPH_MAX_TAPS);
    CHECK(oomph_jump(mixer, voice, 0, NULL));
    CHECK(plays(mixer, 0));
    CHECK(plays(mixer, 0.25f));
    CHECK(plays(mixer, -0.5f));

    oomph_destroy(mixer);
    oomph_stream_destroy(stream);
    puts("rewound");
}
