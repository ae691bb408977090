#include "bus.h"

#include <string.h>

#define METER_FALL_SECONDS 0.15f

void sum_open(Sum *sum) {
    if (!sum->used) memset(sum->sides, 0, sizeof sum->sides);
    sum->used = true;
}

void bus_init(Bus *bus) {
    bus->volume = bus->player_volume = bus->openness = ramp_fixed(1);
    bus->send = ramp_fixed(0);
    atomic_init(&bus->level, 0);
    atomic_init(&bus->ducked_to, 1);
}

void bus_set(Bus *bus, OomphSetting setting, float value, uint64_t now, uint32_t fade) {
    Ramp *ramp = setting == OOMPH_BUS_VOLUME          ? &bus->volume
                 : setting == OOMPH_BUS_PLAYER_VOLUME ? &bus->player_volume
                 : setting == OOMPH_BUS_SEND          ? &bus->send
                                                      : &bus->openness;
    value = clamped(value, 0, setting == OOMPH_BUS_OPENNESS ? 1 : 2);
    if (fade)
        ramp_steer(ramp, value, now, fade);
    else
        *ramp = ramp_fixed(value);
}

/* The bits of positive floats sort as the floats do, and a maximum of integers vectorises. */
static float peak_of(const Sum *sum, uint32_t frames) {
    int32_t highest = 0;
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < frames; i++) {
            int32_t bits;
            memcpy(&bits, &sum->sides[side][i], sizeof bits);
            bits &= INT32_MAX;
            highest = bits > highest ? bits : highest;
        }
    }
    float peak;
    memcpy(&peak, &highest, sizeof peak);
    return peak;
}

static void meter(Bus *bus, float peak, Block block, uint32_t sample_rate) {
    float level = atomic_load_explicit(&bus->level, memory_order_relaxed);
    level = level < 1e-5f ? 0 : level * expf(-(float)block.frames / (METER_FALL_SECONDS * (float)sample_rate));
    atomic_store_explicit(&bus->level, peak > level ? peak : level, memory_order_relaxed);
    const float ducked_to = bus->ducks.any ? bus->ducks.deepest[block.frames - 1] : 1;
    atomic_store_explicit(&bus->ducked_to, ducked_to, memory_order_relaxed);
}

static void filter(Bus *bus, Block block, uint32_t sample_rate, const Kernels *kernels) {
    Gain openness;
    gain_reset(&openness, 1);
    gain_apply(&openness, &bus->openness, block, kernels);
    if (bus->muffles.any) {
        gain_spread(&openness, block);
        for (uint32_t i = 0; i < block.frames; i++)
            openness.values[i] = clamped(openness.values[i], 0, bus->muffles.deepest[i]);
    }
    lowpass_run(&bus->lowpass, bus->sum.sides, &openness, block.frames, sample_rate);
}

static void add(const Bus *bus, Gain *gain, Sum *to, Block block, const Kernels *kernels) {
    if (!gain->varies && gain->values[0] == 0.0f) return;
    sum_open(to);
    gain_mix(gain, gain, (const float *[]){bus->sum.sides[0], bus->sum.sides[1]}, to->sides, block, kernels);
}

void bus_finish(Bus *bus, Block block, uint32_t sample_rate, Sum *output, Sum *send, const Kernels *kernels) {
    float peak = 0;
    if (bus->sum.used || lowpass_rings(&bus->lowpass)) {
        sum_open(&bus->sum);
        filter(bus, block, sample_rate, kernels);
        Gain gain;
        gain_reset(&gain, 1);
        gain_apply(&gain, &bus->volume, block, kernels);
        gain_apply(&gain, &bus->player_volume, block, kernels);
        add(bus, &gain, output, block, kernels);
        peak = peak_of(&bus->sum, block.frames) * gain.values[0];
        if (send) {
            gain_apply(&gain, &bus->send, block, kernels);
            add(bus, &gain, send, block, kernels);
        }
    }
    meter(bus, peak, block, sample_rate);
    bus->sum.used = bus->ducks.any = bus->muffles.any = false;
}
