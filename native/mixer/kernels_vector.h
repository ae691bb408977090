/* The vector loops, written once. The file that includes this defines, for its instruction set:
 *
 *   VECTOR          the attributes of a function that uses it
 *   WIDTH, Floats   how many floats a vector holds, and its type
 *   madd            a × b + c
 *   at_most         the lesser in each lane
 *   transpose       of WIDTH vectors
 *   load_taps       four neighbouring samples for each of WIDTH positions, a vector for each tap
 *   load_narrow     WIDTH 16-bit numbers, as floats
 *   PERMUTE, BLEND  pick lanes by index, and from two vectors by a mask, if it can
 *   ADD_ACROSS      if it has an add_across of its own
 *   KERNELS         the name of the table to make
 */
#include <string.h>

typedef int32_t Integers __attribute__((vector_size(sizeof(Floats))));
typedef uint32_t Fractions __attribute__((vector_size(sizeof(Floats))));

/* A voice reads a block and then waits for all the others, which the CPU's prefetcher cannot
 * foresee. So each loop asks for the samples of its next turn. */
enum { NEXT_TURN = BLOCK + BLOCK / 4 };

VECTOR void fetch_next_turn(const float *samples) {
    __builtin_prefetch((const void *)((uintptr_t)samples + NEXT_TURN * sizeof(float)), 0, 2);
}

VECTOR Floats load(const float *from) {
    Floats vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

VECTOR void store(float *to, Floats vector) { memcpy(to, &vector, sizeof vector); }

VECTOR Floats splat(float value) { return value - (Floats){0}; }

/* `centred` holds each lane's fraction less a half, because only signed numbers convert quickly. The
 * cubic is a straight line plus a bend, in which fewer steps wait for each other than in Horner's form. */
VECTOR Floats interpolate(const Floats *taps, Integers centred) {
    const Floats a = taps[0], b = taps[1], c = taps[2], d = taps[3];
    const Floats t = madd(__builtin_convertvector(centred, Floats), splat(0x1p-32f), splat(0.5f));
    const Floats rise = c - b, bend = madd(t, madd(rise, splat(-3), d - a), (a - b) + rise);
    return madd(madd(t, splat(0.5f), splat(-0.5f)) * t, bend, madd(t, rise, b));
}

/* Where a loop's results go: to `out`, or if it `mixes`, to both sides of `sum`. */
typedef struct {
    bool mixes;
    float *out;
    Samples *sum;
    Floats gains[2];
} Outlet;

VECTOR void put(Outlet to, size_t at, Floats values) {
    if (!to.mixes) store(to.out + at, values);
    for (int side = 0; to.mixes && side < 2; side++)
        store(to.sum[side] + at, madd(values, to.gains[side], load(to.sum[side] + at)));
}

/* Where each lane is in a source. Its fraction has a half taken off, as `interpolate` wants it. */
typedef struct {
    const float *window;
    uint64_t position, ratio;
    Fractions centred, offsets;
    Integers wholes;
} Cursor;

typedef struct {
    Floats taps[4];
    Integers centred;
} Taps;

/* The quickest way to find the taps. Near a ratio of 1, each lane's lie in one of two places side by
 * side. Below that, those of all the lanes lie within one vector of each other. */
typedef enum { ANY_RATIO, SLOW, A_LITTLE_SLOW, A_LITTLE_FAST } Pace;

VECTOR Taps next_taps(Cursor *at, Pace pace) {
    Taps found = {.centred = (Integers)at->centred};
    const float *first = at->window + (at->position >> 32);
    fetch_next_turn(first);
    if (pace == ANY_RATIO) load_taps(at->window, at->position, at->ratio, found.taps);
#ifdef PERMUTE
    /* A lane whose fraction has wrapped is one frame further on. True is −1. */
    const Integers wrapped = found.centred < (Integers)at->offsets;
    /* The same, but for the first lane: when the others fall behind, it is always in the later place. */
    const Integers behind = found.centred > (Integers)(at->offsets - 1);
    for (int tap = 0; tap < 4; tap++) {
        if (pace == SLOW) found.taps[tap] = PERMUTE(load(first + tap), at->wholes - wrapped);
        if (pace == A_LITTLE_SLOW) found.taps[tap] = BLEND(load(first + tap), load(first + tap - 1), behind);
        if (pace == A_LITTLE_FAST) found.taps[tap] = BLEND(load(first + tap), load(first + tap + 1), wrapped);
    }
#endif
    at->position += WIDTH * at->ratio, at->centred += WIDTH * (uint32_t)at->ratio;
    return found;
}

VECTOR void cubic_loop(Outlet outlet, Cursor *at, size_t from, size_t to, Pace pace) {
    for (size_t i = from; i < to; i += WIDTH) {
        const Taps found = next_taps(at, pace);
        put(outlet, i, interpolate(found.taps, found.centred));
    }
}

VECTOR void cubic_to(Outlet outlet, const float *window, uint32_t fraction, uint64_t ratio, uint32_t frames) {
    Cursor at = {.window = window, .position = fraction, .ratio = ratio};
    Fractions lanes;
    for (uint32_t lane = 0; lane < WIDTH; lane++) lanes[lane] = lane;
    at.offsets = lanes * (uint32_t)ratio + (1u << 31);
    /* lane × ratio >> 32, in halves that fit in 32 bits */
    at.wholes = (Integers)((lanes * (uint32_t)(ratio >> 16) + (lanes * (uint32_t)(ratio & 0xffff) >> 16)) >> 16);
    at.centred = at.offsets + fraction;
#ifdef PERMUTE
    const uint64_t little = ONE_FRAME / (WIDTH - 1);
    if (ratio < ONE_FRAME - little) {
        cubic_loop(outlet, &at, 0, frames, SLOW);
    } else if (ratio < ONE_FRAME) {
        cubic_loop(outlet, &at, 0, 1, SLOW); /* or it would read from before the window */
        cubic_loop(outlet, &at, WIDTH, frames, A_LITTLE_SLOW);
    } else if (ratio < ONE_FRAME + little) {
        cubic_loop(outlet, &at, 0, frames, A_LITTLE_FAST);
    } else
#endif
        cubic_loop(outlet, &at, 0, frames, ANY_RATIO);
}

VECTOR void cubic(const float *window, uint32_t fraction, uint64_t ratio, float *out, uint32_t frames) {
    cubic_to((Outlet){.out = out}, window, fraction, ratio, frames);
}

VECTOR void mix_cubic(const float *window, uint32_t fraction, uint64_t ratio, const float *gains, Samples *sum, uint32_t frames) {
    cubic_to((Outlet){true, NULL, sum, {splat(gains[0]), splat(gains[1])}}, window, fraction, ratio, frames);
}

#ifndef ADD_ACROSS
/* Adding across one vector is slow. Transposed, WIDTH of them add up at once. */
VECTOR Floats add_across(Floats *rows) {
    transpose(rows);
    for (uint32_t lane = 1; lane < WIDTH; lane++) rows[0] += rows[lane];
    return rows[0];
}
#endif

VECTOR void sinc_of_length(const float *window, uint32_t fraction, uint64_t ratio, float *out, uint32_t frames,
                           const float *table, uint32_t taps, uint32_t phase_bits) {
    const Sinc filter = {table, taps, phase_bits, 0};
    Samples between; /* how far each frame is from one phase to the next */
    for (uint32_t i = 0; i < padded(frames); i++) between[i] = between_phases(filter, fraction + i * (uint32_t)ratio);
    uint64_t position = fraction;
    for (size_t i = 0; i < frames; i += WIDTH) {
        Floats sums[WIDTH];
        fetch_next_turn(window + (position >> 32));
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < WIDTH; lane++, position += ratio) {
            const float *samples = window + (position >> 32);
            const float *weights = sinc_row(filter, (uint32_t)position), *slopes = weights + taps;
            const Floats share = splat(between[i + lane]);
            sums[lane] = madd(share, load(slopes), load(weights)) * load(samples);
            for (uint32_t tap = WIDTH; tap < taps; tap += WIDTH)
                sums[lane] = madd(madd(share, load(slopes + tap), load(weights + tap)), load(samples + tap), sums[lane]);
        }
        store(out + i, add_across(sums));
    }
}

/* The usual lengths get loops of their own, which the compiler unrolls. */
VECTOR void sinc(const float *window, uint32_t fraction, uint64_t ratio, float *out, uint32_t frames, Sinc filter) {
    switch (filter.phase_bits == OOMPH_SINC_PHASE_BITS ? filter.taps : 0) {
    case 24: sinc_of_length(window, fraction, ratio, out, frames, filter.table, 24, OOMPH_SINC_PHASE_BITS); break;
    case 32: sinc_of_length(window, fraction, ratio, out, frames, filter.table, 32, OOMPH_SINC_PHASE_BITS); break;
    default: sinc_of_length(window, fraction, ratio, out, frames, filter.table, filter.taps, filter.phase_bits);
    }
}

/* The compiler vectorises these loops. */
VECTOR void widen(const int16_t *restrict samples, const int16_t *restrict other, float *restrict out, uint32_t frames) {
    for (uint32_t i = 0; i < frames; i += CACHE_LINE / sizeof *samples) {
        __builtin_prefetch((const void *)((uintptr_t)(samples + i) + (frames + LANES) * sizeof *samples), 0, 2);
        if (other) __builtin_prefetch((const void *)((uintptr_t)(other + i) + (frames + LANES) * sizeof *other), 0, 2);
    }
    if (other)
        for (size_t i = 0; i < frames; i++) out[i] = (float)(samples[i] + other[i]) * 0x1p-16f;
    else
        for (size_t i = 0; i < frames; i++) out[i] = (float)samples[i] * 0x1p-15f;
}

/* The compiler vectorises this one, which keeps it exactly equal to ramp_at. */
VECTOR void ramp_shaped(Ramp ramp, RampShape shape, Block block, float *values) {
    const int32_t elapsed = ramp_elapsed(&ramp, block.now), count = (int32_t)padded(block.frames);
    for (int32_t i = 0; i < count; i++) values[i] *= ramp_value(ramp, shape, elapsed + i);
}

VECTOR void ramp(const Ramp *ramp, Block block, float *values) {
    switch (ramp->shape) {
    case RAMP_SMOOTH: ramp_shaped(*ramp, RAMP_SMOOTH, block, values); break;
    case RAMP_LINEAR: ramp_shaped(*ramp, RAMP_LINEAR, block, values); break;
    case RAMP_EQUAL_POWER: ramp_shaped(*ramp, RAMP_EQUAL_POWER, block, values); break;
    }
}

VECTOR void mix(const float *const *signal, const float *gains, Samples *sum, uint32_t frames) {
    const float *left = signal[0], *right = signal[1];
    const Floats to_left = splat(gains[0]), to_right = splat(gains[1]);
    if (left == right) {
        for (size_t i = 0; i < frames; i += WIDTH) {
            const Floats both = load(left + i);
            fetch_next_turn(left + i);
            store(sum[0] + i, madd(both, to_left, load(sum[0] + i)));
            store(sum[1] + i, madd(both, to_right, load(sum[1] + i)));
        }
        return;
    }
    for (size_t i = 0; i < frames; i += WIDTH) {
        fetch_next_turn((i & WIDTH ? left : right) + i); /* a cache line lasts at least two turns */
        store(sum[0] + i, madd(load(left + i), to_left, load(sum[0] + i)));
        store(sum[1] + i, madd(load(right + i), to_right, load(sum[1] + i)));
    }
}

VECTOR void mix_narrow(const int16_t *const *signal, const float *gains, Samples *sum, uint32_t frames) {
    const int16_t *left = signal[0], *right = signal[1];
    const Floats to_left = splat(gains[0] * 0x1p-15f), to_right = splat(gains[1] * 0x1p-15f);
    for (size_t i = 0; i < frames; i += WIDTH) {
        __builtin_prefetch((const void *)((uintptr_t)((i & WIDTH ? left : right) + i) + BLOCK * sizeof *left), 0, 2);
        store(sum[0] + i, madd(load_narrow(left + i), to_left, load(sum[0] + i)));
        store(sum[1] + i, madd(load_narrow(right + i), to_right, load(sum[1] + i)));
    }
}

VECTOR void mix_varying(const float *signal, const float *gain, float *sum, uint32_t frames) {
    for (uint32_t i = 0; i < frames; i += WIDTH)
        store(sum + i, madd(load(signal + i), load(gain + i), load(sum + i)));
}

typedef struct {
    Floats low, s1, s2;
} ShelfState;

/* What the two gains come to, once the filter's sums are multiplied out. */
typedef struct {
    Floats cut, input, band, below;
} ShelfMix;

VECTOR ShelfMix shelf_mix(const ShelfLanes *lanes, uint32_t first, ShelfPoles poles, Floats elapsed) {
    Floats along = at_most(elapsed * load(lanes->per_frame + first), splat(1));
    along = along * along * madd(splat(-2), along, splat(3));
    const Floats mid = madd(load(lanes->mid_change + first), along, load(lanes->mid + first));
    const Floats high = madd(load(lanes->high_change + first), along, load(lanes->high + first));
    const Floats square = high * high;
    return (ShelfMix){(mid - 1) * (1 - poles.low), square, (high - square) * (SHELF_DAMPING / 2), (1 - square) * 0.5f};
}

/* Each frame waits for the last, so the state moves on in as few steps as it can. The filter's band and
 * its lows are the means of the old state and the new. */
VECTOR Floats shelve_frame(ShelfState *state, ShelfPoles poles, Floats input, ShelfMix mix) {
    const ShelfState was = *state;
    const Floats rest = input - was.low, shelved = madd(mix.cut, rest, input), excess = shelved - was.s2;
    state->low = madd(splat(poles.low), rest, was.low);
    state->s1 = madd(splat(2 * poles.a2), excess, was.s1 * (2 * poles.a1 - 1));
    state->s2 = madd(splat(2 * poles.a3), excess, madd(splat(2 * poles.a2), was.s1, was.s2));
    return madd(mix.below, was.s2 + state->s2, madd(mix.band, was.s1 + state->s1, mix.input * shelved));
}

/* WIDTH frames of WIDTH voices. The state must not run past the block's last frame, so it stops after `count`. */
VECTOR void shelve_tile(ShelfLanes *lanes, uint32_t first, size_t at, uint32_t count, ShelfState *state,
                        ShelfPoles poles, const ShelfMix *steady) {
    Floats tile[WIDTH];
    for (uint32_t lane = 0; lane < WIDTH; lane++) tile[lane] = load(lanes->input[first + lane] + at);
    transpose(tile);
#pragma GCC unroll 8
    for (uint32_t frame = 0; frame < WIDTH; frame++) {
        const Floats elapsed = load(lanes->elapsed + first) + (float)(at + frame);
        if (frame < count)
            tile[frame] = shelve_frame(state, poles, tile[frame], steady ? *steady : shelf_mix(lanes, first, poles, elapsed));
    }
    transpose(tile);
    for (uint32_t lane = 0; lane < WIDTH; lane++) store(lanes->output[first + lane] + at, tile[lane]);
}

VECTOR void shelve(ShelfLanes *lanes, ShelfPoles poles, uint32_t frames) {
    for (uint32_t first = 0; first < LANES; first += WIDTH) {
        ShelfState state = {load(lanes->low + first), load(lanes->s1 + first), load(lanes->s2 + first)};
        const ShelfMix mix = shelf_mix(lanes, first, poles, load(lanes->elapsed + first));
        bool steady = true;
        for (uint32_t lane = first; lane < first + WIDTH; lane++)
            steady &= lanes->elapsed[lane] * lanes->per_frame[lane] >= 1 || !(lanes->mid_change[lane] || lanes->high_change[lane]);
        size_t at = 0;
        for (; steady && at + WIDTH <= frames; at += WIDTH) shelve_tile(lanes, first, at, WIDTH, &state, poles, &mix);
        for (; at < frames; at += WIDTH) shelve_tile(lanes, first, at, frames - (uint32_t)at, &state, poles, NULL);
        store(lanes->low + first, state.low);
        store(lanes->s1 + first, state.s1);
        store(lanes->s2 + first, state.s2);
    }
}

/* Several filters share each load of the signal, and several vectors each load of a weight. Eight
 * sums at a time keep the multipliers busy and stay in registers. */
VECTOR void convolve_tile(const float *signal, FirPair filters, uint32_t count, uint32_t vectors, Floats *sums) {
    for (uint32_t i = 0; i < count * vectors; i++) sums[i] = splat(0);
    for (uint32_t tap = 0; tap < filters.taps; tap++) {
        Floats samples[FIR_STRIDE / LANES];
        for (uint32_t i = 0; i < vectors; i++) samples[i] = load(signal + i * WIDTH - tap);
        for (uint32_t filter = 0; filter < count; filter++) {
            const Floats weight = splat(filters.weights[filter * filters.taps + tap]);
            for (uint32_t i = 0; i < vectors; i++)
                sums[filter * vectors + i] = madd(weight, samples[i], sums[filter * vectors + i]);
        }
    }
}

VECTOR void convolve(const float *signal, FirPair filters, float *const *out, uint32_t frames) {
    Floats sums[8], gone;
    for (uint32_t lane = 0; lane < WIDTH; lane++) gone[lane] = (float)lane - (float)filters.to_go;
    uint32_t at = 0;
    for (; at < frames && at < filters.to_go; at += 2 * WIDTH) {
        convolve_tile(signal + at, filters, 4, 2, sums);
        for (uint32_t i = 0; i < 2; i++, gone += (float)WIDTH) {
            const Floats remaining = at_most(gone, splat(0)) * -filters.per_frame;
            for (uint32_t side = 0; side < 2; side++)
                store(out[side] + at + i * WIDTH, madd(remaining, sums[4 + 2 * side + i], sums[2 * side + i]));
        }
    }
    for (; at < frames; at += 4 * WIDTH) {
        convolve_tile(signal + at, filters, 2, 4, sums);
        for (uint32_t i = 0; i < 8; i++) store(out[i / 4] + at + i % 4 * WIDTH, sums[i]);
    }
}

const Kernels KERNELS = {cubic, sinc, widen, ramp, mix, mix_narrow, mix_cubic, mix_varying, shelve, convolve};
