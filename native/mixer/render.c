/* One block: commands, ducks, voices into buses, buses into their parents and the reverb, limiter. */
#include <string.h>

#include "denormals.h"
#include "sync_point.h"
#include "state.h"
#include "tails.h"
#include "voice_mix.h"

static void report_end(OomphMixer *mixer, OomphEnded ended) {
    Queue *queue = &mixer->event_queue;
    /* Full only if the sender broke its word and reused a slot early. */
    if (queue_used(queue) < queue->capacity) mixer->events[queue_stage(queue)] = ended;
}

static void run_ducks(OomphMixer *mixer, Block block) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < mixer->duck_count; i++) {
        Duck *duck = mixer->live_ducks[i];
        Bus *bus = &mixer->buses[duck->bus];
        ducking_add(duck->muffles ? &bus->muffles : &bus->ducks, duck, block, mixer->kernels);
        duck->live = !duck_is_over(duck, block.now + block.frames);
        if (duck->live)
            mixer->live_ducks[kept++] = duck;
        else
            report_end(mixer, (OomphEnded){.id = duck->id, .is_duck = true});
    }
    mixer->duck_count = kept;
}

/* This block's ducks are already mixed, so they lift a whole block after the voice's last frame. */
static void release_ducks_of(OomphMixer *mixer, const Voice *voice, uint64_t ended_at) {
    for (uint32_t i = 0; i < mixer->duck_count; i++) {
        Duck *duck = mixer->live_ducks[i];
        if (duck->voice == voice->id && duck->hold.to != 0.0f) ramp_to(&duck->hold, 0, ended_at + BLOCK, duck->release);
    }
}

static void take_placement(OomphMixer *mixer, Voice *voice, uint64_t now) {
    Slot *slot = &mixer->slots[slot_of(voice->id)];
    const uint64_t word = atomic_load_explicit(&slot->placement, memory_order_relaxed);
    const float doppler = atomic_load_explicit(&slot->doppler, memory_order_relaxed);
    Placement place;
    memcpy(&place, &word, sizeof place);
    if (place.left != voice->placed[0] || place.right != voice->placed[1] || doppler != voice->doppler_placed)
        voice_place(voice, place.left, place.right, doppler, now);
}

static void check_sync_points(OomphMixer *mixer, Voice *voice, Block block) {
    if (voice->starts_with.leader) sync_start(voice, live_voice(mixer, voice->starts_with.leader), block);
    if (voice->stops_with.leader) sync_stop(voice, live_voice(mixer, voice->stops_with.leader), block);
    voice->waits = voice->starts_with.leader || voice->stops_with.leader;
}

/* Whatever depends on other voices is settled before any of them moves. */
static void prepare_voices(OomphMixer *mixer, Block block) {
    Voice **first = mixer->live_voices, **end = first + mixer->voice_count;
    bool changed = false;
    for (Voice **voice = first; voice < end; voice++) {
        take_placement(mixer, *voice, block.now);
        if ((*voice)->waits) check_sync_points(mixer, *voice, block);
        changed |= (*voice)->changed;
    }
    for (Voice **voice = first; changed && voice < end; voice++)
        if ((*voice)->changed) crowd_balance(*voice, block.now);
}

static Signal read_voice(OomphMixer *mixer, Voice *voice, Block block, Samples *out) {
    const Signal signal = voice_read(voice, block, out, mixer->window, mixer->kernels);
    if (signal.starved) atomic_fetch_add_explicit(&mixer->starved, 1, memory_order_relaxed);
    if (!voice->live && voice->holds_ducks) release_ducks_of(mixer, voice, block.now + signal.frames);
    return signal;
}

/* Ducks scale each voice, and not the bus, so that a sound can be exempt from its own. */
static void mix_voice(OomphMixer *mixer, Voice *voice, const float *left, const float *right, Block block) {
    Bus *bus = &mixer->buses[voice->bus];
    Gain ducked, sides[2];
    gain_reset(&ducked, 1);
    for (const Bus *each = bus; each; each = each->parent)
        if (each->ducks.any) ducking_apply(&each->ducks, voice->owner, &ducked, block);
    /* Its ducks change with the tree, and an echo on its bus would repeat that step. */
    if (block.now < mixer->dips_end)
        for (const Bus *each = bus; each; each = each->parent) gain_apply(&ducked, &each->dip, block, mixer->kernels);
    voice_gains(voice, block, &ducked, sides, mixer->kernels);
    voice_mix(voice, (const float *[]){left, right}, sides, bus, mixer, block);
}

static void mix_occluded(OomphMixer *mixer, Block block) {
    Occlusion *occlusion = &mixer->occlusion;
    occlusion_filter(occlusion, block, mixer->kernels);
    for (uint32_t lane = 0; lane < occlusion->count; lane++)
        mix_voice(mixer, occlusion->voices[lane], occlusion->lanes.output[lane], NULL, block);
    occlusion->count = 0;
}

/* What a steady voice reads of itself. The last voice's samples will have pushed it out of the cache. */
static void fetch_voice(const Voice *voice) {
    for (size_t at = 0; at < offsetof(Voice, tone) + CACHE_LINE; at += CACHE_LINE) __builtin_prefetch((const char *)voice + at);
}

/* The kernels have asked for these already, but with many voices they will have been pushed out again. */
static void fetch_samples(const Playhead *head) {
    if (!head->upcoming[0]) return;
    for (int part = 0; part < 2; part++)
        for (size_t at = 0; at < UPCOMING_BYTES; at += CACHE_LINE) __builtin_prefetch((const void *)(head->upcoming[part] + at));
}

/* For the voices that follow voice `i`. */
static void fetch_after(const OomphMixer *mixer, uint32_t i) {
    /* Finding a page is slow too, but the CPU can look for several at once. */
    for (uint32_t k = 0; i % LANES == 0 && i + 3 * LANES <= mixer->voice_count && k < LANES; k++) {
        const Playhead *head = &mixer->live_voices[i + LANES + k]->head;
        for (int part = 0; part < 2; part++) __builtin_prefetch((const void *)head->upcoming[part]);
        __builtin_prefetch(mixer->live_voices[i + 2 * LANES + k]->head.upcoming);
    }
    if (i + 2 < mixer->voice_count) fetch_voice(mixer->live_voices[i + 2]);
    if (i + 1 < mixer->voice_count) fetch_samples(&mixer->live_voices[i + 1]->head);
}

static void run_voices(OomphMixer *mixer, Block block) {
    bool any_filtered = false;
    /* Two passes, so that the order of the sum does not depend on when a batch fills up. */
    for (uint32_t i = 0; i < mixer->voice_count; i++) {
        Voice *voice = mixer->live_voices[i];
        any_filtered |= voice->filtered;
        if (voice->filtered) continue;
        fetch_after(mixer, i);
        if (voice_mix_plainly(voice, mixer, block)) continue;
        const Signal signal = read_voice(mixer, voice, block, mixer->signal);
        if (signal.channels[0]) mix_voice(mixer, voice, signal.channels[0], signal.channels[1], block);
    }
    Occlusion *occlusion = &mixer->occlusion;
    for (uint32_t i = 0; any_filtered && i < mixer->voice_count; i++) {
        Voice *voice = mixer->live_voices[i];
        if (!voice->filtered) continue;
        fetch_after(mixer, i);
        const Signal signal = read_voice(mixer, voice, block, &occlusion->unfiltered[occlusion->count]);
        if (signal.channels[0]) occlusion_add(occlusion, voice, signal, block);
        if (occlusion->count == LANES) mix_occluded(mixer, block);
    }
    if (occlusion->count) mix_occluded(mixer, block);
}

static void sweep_voices(OomphMixer *mixer, uint64_t now) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < mixer->voice_count; i++) {
        Voice *voice = mixer->live_voices[i];
        publish_progress(mixer, voice, now);
        if (now >= voice->silent_from) occlusion_forget(voice);
        if (voice->live) {
            mixer->live_voices[kept++] = voice;
            continue;
        }
        crowd_leave(voice);
        copies_leave(voice);
        report_end(mixer, (OomphEnded){.travel = voice->head.travel > 0 ? voice->head.travel : 0, .id = voice->id});
    }
    mixer->voice_count = kept;
}

static void run_buses(OomphMixer *mixer, Block block) {
    const uint32_t rate = mixer->config.sample_rate;
    Bus *master = &mixer->buses[OOMPH_MASTER];
    const Sum *send = reverb_wanted(mixer->reverb) ? &master->sent : NULL;
    mixer->output.used = false;
    for (int place = 0; place < mixer->routing.count - 1; place++) {
        Bus *bus = &mixer->buses[mixer->routing.order[place]];
        bus_finish(bus, mixer->buses, block, rate, &bus->parent->sum, send ? &bus->parent->sent : NULL, mixer->kernels);
    }
    if (send) {
        if (send->used || reverb_ringing(mixer->reverb)) sum_open(&master->sum);
        reverb_process(mixer->reverb, send->used ? send->sides[0] : NULL, send->used ? send->sides[1] : NULL,
                       master->sum.sides[0], master->sum.sides[1], block.frames);
    }
    bus_finish(master, mixer->buses, block, rate, &mixer->output, NULL, mixer->kernels);
}

static void narrow_to_mono(Sum *output, const Ramp *mono, Block block) {
    for (uint32_t i = 0; i < block.frames; i++) {
        const float left = output->sides[0][i], right = output->sides[1][i];
        const float middle = 0.5f * (left + right), width = 1 - ramp_at(mono, block.now + i);
        if (width == 1) continue;
        output->sides[0][i] = middle + width * (left - middle);
        output->sides[1][i] = middle + width * (right - middle);
    }
}

/* Returns how many frames it did. */
static uint32_t render_block(OomphMixer *mixer, float *output, uint32_t most) {
    apply_commands(mixer);
    Block block = route_when_due(mixer, (Block){atomic_load_explicit(&mixer->clock, memory_order_relaxed), most});
    block = tails_clear_when_due(mixer, block);
    prepare_voices(mixer, block);
    block = limit_copies(mixer, block);
    const uint32_t frames = block.frames;
    run_ducks(mixer, block);
    run_voices(mixer, block);
    sweep_voices(mixer, block.now + frames);
    run_buses(mixer, block);

    Sum *sum = &mixer->output;
    if (sum->used || !limiter_idle(&mixer->limiter)) {
        sum_open(sum);
        const Ramp *mono = &mixer->buses[OOMPH_MASTER].mono;
        if (mono->to || ramp_moves(mono, block)) narrow_to_mono(sum, mono, block);
        limiter_run(&mixer->limiter, sum->sides[0], sum->sides[1], output, frames);
        loudness_add(&mixer->loudness, output, block);
    } else {
        loudness_add(&mixer->loudness, NULL, block);
        memset(output, 0, 2 * frames * sizeof *output);
    }
    atomic_store_explicit(&mixer->clock, block.now + frames, memory_order_release);
    /* Last, because the game may free a voice's samples as soon as it hears of its end. */
    queue_publish(&mixer->event_queue);
    return frames;
}

void oomph_render(OomphMixer *mixer, float *output, uint32_t frames) {
    /* While one device hands over to another, both may call. The later one gets silence. */
    if (atomic_flag_test_and_set_explicit(&mixer->rendering, memory_order_acquire)) {
        memset(output, 0, 2 * (size_t)frames * sizeof *output);
        return;
    }
    const FloatMode callers = flush_denormals();
    for (size_t done = 0; done < frames;)
        done += render_block(mixer, output + 2 * done, (uint32_t)lesser(frames - done, BLOCK));
    set_float_mode(callers);
    atomic_flag_clear_explicit(&mixer->rendering, memory_order_release);
}
