#include "bus.h"

#include <string.h>

#define METER_FALL_SECONDS 0.15f
#define LOUDEST_BUS 16.0f

void sum_open(Sum *sum) {
    if (!sum->used) memset(sum->sides, 0, sizeof sum->sides);
    sum->used = true;
}

void bus_init(Bus *bus) {
    for (int i = 0; i < OOMPH_RAMPS; i++) bus->gains[i] = bus->openness[i] = ramp_fixed(1);
    bus->send = bus->mono = ramp_fixed(0);
    atomic_init(&bus->level, 0);
    atomic_init(&bus->ducked_to, 1);
}

static void steer(Ramp *ramp, Change change, float highest, uint64_t now) {
    const float value = clamped(change.value, 0, highest);
    if (change.fade)
        ramp_steer(ramp, value, now, change.fade);
    else
        *ramp = ramp_fixed(value);
}

void bus_set(Bus *bus, Change change, uint64_t now) {
    switch (change.control) {
    case OOMPH_BUS_GAIN: steer(&bus->gains[change.ramp], change, LOUDEST_BUS, now); break;
    case OOMPH_BUS_OPENNESS: steer(&bus->openness[change.ramp], change, 1, now); break;
    case OOMPH_BUS_SEND: steer(&bus->send, change, 2, now); break;
    case OOMPH_BUS_MONO: steer(&bus->mono, change, 1, now); break;
    }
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
    for (int i = 0; i < OOMPH_RAMPS; i++) gain_limit(&openness, &bus->openness[i], block, kernels);
    if (bus->muffles.any) gain_at_most(&openness, bus->muffles.deepest, block);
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
        for (int i = 0; i < OOMPH_RAMPS; i++) gain_apply(&gain, &bus->gains[i], block, kernels);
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
