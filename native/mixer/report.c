/* What the game thread can learn from the mixer. None of it makes the audio thread wait. */
#include "state.h"

#define PUT(field, value) atomic_store_explicit(&slot->field, value, memory_order_release)
#define GET(field) atomic_load_explicit(&slot->field, memory_order_acquire)

void publish_progress(OomphMixer *mixer, const Voice *voice, uint64_t now) {
    Slot *slot = &mixer->slots[slot_of(voice->id)];
    const uint32_t edition = GET(edition);
    PUT(edition, edition + 1);
    PUT(id, voice->id);
    PUT(jumps, voice->jumps_done);
    const bool begun = voice->head.travel >= 0;
    PUT(travel, begun ? (uint64_t)voice->head.travel : 0);
    PUT(fraction, begun ? voice->head.fraction : 0);
    PUT(clock, greater(now, voice->start_at + voice->lead_in));
    PUT(stood, (uint32_t)lesser(now - lesser(voice->halt_at, now), UINT32_MAX));
    PUT(edition, edition + 2);
}

bool oomph_progress(OomphMixer *mixer, uint32_t voice, OomphProgress *progress) {
    if (slot_of(voice) >= mixer->config.voice_slots) return false;
    Slot *slot = &mixer->slots[slot_of(voice)];
    /* Bounded, because the audio thread may have been put to sleep between two of its stores. */
    for (int attempt = 0; attempt < 1000; attempt++) {
        const uint32_t edition = GET(edition), id = GET(id);
        progress->jumps = GET(jumps);
        progress->stood = GET(stood);
        progress->travel = (double)GET(travel);
        progress->travel += GET(fraction) / (double)ONE_FRAME;
        progress->clock = GET(clock);
        if (edition % 2 == 0 && edition == GET(edition)) return edition && id == voice;
    }
    return false;
}

uint32_t oomph_poll(OomphMixer *mixer, OomphEnded *ended, uint32_t room) {
    Queue *queue = &mixer->event_queue;
    const uint32_t count = (uint32_t)lesser(queue_waiting(queue), room);
    for (uint32_t i = 0; i < count; i++) ended[i] = mixer->events[queue_index(queue, i)];
    queue_consume(queue, count);
    return count;
}

uint32_t oomph_waiting(OomphMixer *mixer) { return queue_used(&mixer->command_queue); }

uint64_t oomph_clock(OomphMixer *mixer) { return atomic_load(&mixer->clock); }

float oomph_bus_level(OomphMixer *mixer, uint32_t bus) {
    return bus < OOMPH_MAX_BUSES ? atomic_load(&mixer->buses[bus].level) : 0;
}

float oomph_bus_duck(OomphMixer *mixer, uint32_t bus) {
    return bus < OOMPH_MAX_BUSES ? atomic_load(&mixer->buses[bus].ducked_to) : 1;
}

float oomph_bus_compression(OomphMixer *mixer, uint32_t bus) {
    return bus < OOMPH_MAX_BUSES ? atomic_load(&mixer->buses[bus].compressed_to) : 1;
}

float oomph_loudness(OomphMixer *mixer) { return loudness_power(&mixer->loudness, oomph_clock(mixer), mixer->config.sample_rate); }

uint32_t oomph_sample_rate(OomphMixer *mixer) { return mixer->config.sample_rate; }

void oomph_health(OomphMixer *mixer, OomphHealth *health) {
    *health = (OomphHealth){mixer->overflows, atomic_load(&mixer->starved), atomic_load(&mixer->late_callbacks),
                            atomic_load(&mixer->load), atomic_load(&mixer->worst_load)};
}
