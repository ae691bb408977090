/* The vector loops, written once. The file that includes this defines, for its instruction set:
 *
 *   VECTOR          the attributes of a function that uses it
 *   WIDTH, Floats   how many floats a vector holds, and its type
 *   madd            a × b + c
 *   at_most, total  the lesser in each lane; the sum of the lanes
 *   transpose       of WIDTH vectors
 *   load_taps       four neighbouring samples for each of WIDTH positions, a vector for each tap
 *   KERNELS         the name of the table to make
 */
#include <string.h>

typedef uint32_t Fractions __attribute__((vector_size(sizeof(Floats))));
typedef int32_t Integers __attribute__((vector_size(sizeof(Floats))));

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

VECTOR void cubic(const float *window, uint32_t fraction, uint64_t step, float *out, uint32_t frames) {
    Fractions fractions;
    for (uint32_t lane = 0; lane < WIDTH; lane++) fractions[lane] = fraction + lane * (uint32_t)step;
    uint64_t position = fraction;
    for (uint32_t i = 0; i < frames; i += WIDTH) {
        Floats taps[4];
        fetch_next_turn(window + (position >> 32));
        load_taps(window, position, step, taps);
        const Floats a = taps[0], b = taps[1], c = taps[2], d = taps[3];
        const Floats t = __builtin_convertvector((Integers)(fractions >> 8), Floats) * 0x1p-24f;
        const Floats fall = b - c;
        const Floats third = madd(fall, splat(3), d - a);
        const Floats second = (a - b) - fall - third;
        store(out + i, madd(madd(madd(third, t, second), t, c - a), t * 0.5f, b));
        position += WIDTH * step;
        fractions += WIDTH * (uint32_t)step;
    }
}

VECTOR void sinc(const float *window, uint32_t fraction, uint64_t step, float *out, uint32_t frames,
                 const float *table, uint32_t taps) {
    uint64_t position = fraction;
    for (uint32_t i = 0; i < frames; i++, position += step) {
        const float *samples = window + (position >> 32);
        const float *weights = sinc_row(table, taps, (uint32_t)position), *slopes = weights + taps;
        const Floats between = splat(between_phases((uint32_t)position));
        Floats sum = splat(0);
        for (uint32_t tap = 0; tap < taps; tap += WIDTH)
            sum = madd(load(samples + tap), madd(between, load(slopes + tap), load(weights + tap)), sum);
        out[i] = total(sum);
    }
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

VECTOR void mix(const float *signal, float gain, float *sum, uint32_t frames) {
    for (uint32_t i = 0; i < frames; i += WIDTH) {
        fetch_next_turn(signal + i);
        store(sum + i, madd(load(signal + i), splat(gain), load(sum + i)));
    }
}

VECTOR void mix_varying(const float *signal, const float *gain, float *sum, uint32_t frames) {
    for (uint32_t i = 0; i < frames; i += WIDTH)
        store(sum + i, madd(load(signal + i), load(gain + i), load(sum + i)));
}

typedef struct {
    Floats low, s1, s2;
} ShelfState;

VECTOR Floats shelve_frame(ShelfState *state, ShelfPoles poles, Floats input, Floats mid, Floats high) {
    state->low = madd(splat(poles.low), input - state->low, state->low);
    const Floats shelved = madd(mid, input - state->low, state->low);
    const Floats excess = shelved - state->s2;
    const Floats band = madd(splat(poles.a2), excess, state->s1 * poles.a1);
    const Floats below = madd(splat(poles.a3), excess, madd(splat(poles.a2), state->s1, state->s2));
    state->s1 = madd(splat(2), band, -state->s1);
    state->s2 = madd(splat(2), below, -state->s2);
    const Floats around = band * SHELF_DAMPING;
    return madd(high, madd(high, shelved - around - below, around), below);
}

VECTOR void shelve(ShelfLanes *lanes, ShelfPoles poles, uint32_t frames) {
    for (uint32_t first = 0; first < LANES; first += WIDTH) {
        ShelfState state = {load(lanes->low + first), load(lanes->s1 + first), load(lanes->s2 + first)};
        Floats elapsed = load(lanes->elapsed + first);
        for (uint32_t i = 0; i < frames; i += WIDTH) {
            Floats tile[WIDTH];
            for (uint32_t lane = 0; lane < WIDTH; lane++) tile[lane] = load(lanes->input[first + lane] + i);
            transpose(tile);
            /* The state must not run past the block's last frame. */
            for (uint32_t frame = 0; frame < WIDTH && i + frame < frames; frame++, elapsed += 1.0f) {
                Floats along = at_most(elapsed * load(lanes->per_frame + first), splat(1));
                along = along * along * madd(splat(-2), along, splat(3));
                const Floats mid = madd(load(lanes->mid_change + first), along, load(lanes->mid + first));
                const Floats high = madd(load(lanes->high_change + first), along, load(lanes->high + first));
                tile[frame] = shelve_frame(&state, poles, tile[frame], mid, high);
            }
            transpose(tile);
            for (uint32_t lane = 0; lane < WIDTH; lane++) store(lanes->output[first + lane] + i, tile[lane]);
        }
        store(lanes->low + first, state.low);
        store(lanes->s1 + first, state.s1);
        store(lanes->s2 + first, state.s2);
    }
}

const Kernels KERNELS = {cubic, sinc, ramp, mix, mix_varying, shelve};
