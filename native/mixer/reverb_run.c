/* A room's work per sample. The loops are plain C that the compiler makes into vector code, once
 * for the baseline and once for AVX2. No sum changes its order, so both give the same bits. */
#include <math.h>
#include <string.h>

#include "reverb_room.h"

/* Inlined into each caller, so that it takes on the caller's instruction set. */
#define KERNEL static inline __attribute__((always_inline))

typedef float Rows[ROOM_LINES][ROOM_BLOCK];

KERNEL uint32_t until_wrap(const DelayLine *line, uint32_t at, uint32_t frames) {
    return line->length - at < frames ? line->length - at : frames;
}

KERNEL void write_line(DelayLine *line, const float *from, uint32_t frames) {
    const uint32_t first = until_wrap(line, line->next, frames);
    memcpy(line->samples + line->next, from, first * sizeof(float));
    if (first < frames) memcpy(line->samples, from + first, (frames - first) * sizeof(float));
    line->next += frames;
    if (line->next >= line->length) line->next -= line->length;
}

KERNEL void scale(float *restrict to, const float *restrict from, float gain, uint32_t frames,
                  bool add) {
    for (size_t i = 0; i < frames; i++) to[i] = add ? to[i] + from[i] * gain : from[i] * gain;
}

/* Reads from `back` samples before the next one to be written. */
KERNEL void read_line(const DelayLine *line, uint32_t back, float gain, float *to, uint32_t frames,
                      bool add) {
    const uint32_t at = line->next >= back ? line->next - back : line->next + line->length - back;
    const uint32_t first = until_wrap(line, at, frames);
    scale(to, line->samples + at, gain, first, add);
    scale(to + first, line->samples, gain, frames - first, add);
}

/* A tap on the frames that were just written. */
KERNEL void read_tap(const DelayLine *line, OomphTap tap, float *to, uint32_t frames, bool add) {
    read_line(line, tap.delay + frames, tap.gain, to, frames, add);
}

KERNEL float run_shelf(Shelves *restrict s, int lane, float input) {
    const float drive = input - s->low[lane];
    const float band = s->a1[lane] * s->band[lane] + s->a2[lane] * drive;
    const float low = s->low[lane] + s->a2[lane] * s->band[lane] + s->a3[lane] * drive;
    s->band[lane] = 2 * band - s->band[lane];
    s->low[lane] = 2 * low - s->low[lane];
    return s->from_input[lane] * input + s->from_band[lane] * band + s->from_low[lane] * low;
}

/* Two rounds of turning pairs of lines, among four. */
KERNEL void mix_four(float *restrict a, float *restrict b, float *restrict c, float *restrict d,
                     float cosine, float sine, uint32_t frames) {
    for (size_t i = 0; i < frames; i++) {
        const float ab = cosine * a[i] + sine * b[i], ba = sine * a[i] - cosine * b[i];
        const float cd = cosine * c[i] + sine * d[i], dc = sine * c[i] - cosine * d[i];
        a[i] = cosine * ab + sine * cd;
        b[i] = cosine * ba + sine * dc;
        c[i] = sine * ab - cosine * cd;
        d[i] = sine * ba - cosine * dc;
    }
}

/* Mixes every line into every other, keeping the energy. At 45 degrees it is a Hadamard matrix. */
KERNEL void mix(Rows rows, float sine, uint32_t frames) {
    const float cosine = sqrtf(1 - sine * sine);
    for (int i = 0; i < ROOM_LINES; i += 4)
        mix_four(rows[i], rows[i + 1], rows[i + 2], rows[i + 3], cosine, sine, frames);
    for (int i = 0; i < 4; i++)
        mix_four(rows[i], rows[i + 4], rows[i + 8], rows[i + 12], cosine, sine, frames);
}

/* Turns each pair of lanes by its angle, which loses no energy, and moves the angle on. */
KERNEL void drift(Angles *restrict angles, const float *restrict steps, float *restrict lanes) {
    for (int pair = 0; pair < ROOM_PAIRS; pair++) {
        const float cosine = angles->cosine[pair], sine = angles->sine[pair];
        const float a = lanes[pair], b = lanes[pair + ROOM_PAIRS];
        lanes[pair] = cosine * a + sine * b;
        lanes[pair + ROOM_PAIRS] = cosine * b - sine * a;
        /* One Newton step holds the length at 1 against rounding. */
        const float trim = 1.5f - 0.5f * (cosine * cosine + sine * sine);
        angles->cosine[pair] = trim * cosine - steps[pair] * sine;
        angles->sine[pair] = trim * sine + steps[pair] * cosine;
    }
}

KERNEL void take_input(Room *restrict room, float sides[restrict 2][ROOM_BLOCK], uint32_t frames) {
    for (size_t i = 0; i < frames; i++)
        for (int side = 0; side < 2; side++) {
            const float toned = run_shelf(&room->tone, side, sides[side][i]);
            sides[side][i] = run_shelf(&room->rumble, side, toned);
        }
    for (int side = 0; side < 2; side++) write_line(&room->input[side], sides[side], frames);
}

KERNEL void diffuse(Room *room, Rows rows, uint32_t frames) {
    const OomphReverbDesign *design = &room->design;
    for (int line = 0; line < ROOM_LINES; line++)
        read_tap(&room->input[line % 2], design->feed[line], rows[line], frames, false);
    for (int stage = 0; stage < OOMPH_REVERB_DIFFUSERS; stage++) {
        mix(rows, design->diffusion, frames);
        for (int line = 0; line < ROOM_LINES; line++) {
            DelayLine *delay = &room->diffusers[stage][line];
            write_line(delay, rows[line], frames);
            read_tap(delay, design->diffusers[stage][line], rows[line], frames, false);
        }
    }
}

KERNEL void circulate(Room *room, Rows rows, uint32_t frames) {
    Rows returned;
    for (int line = 0; line < ROOM_LINES; line++)
        read_line(&room->loops[line], room->design.loop_delays[line], 1, returned[line], frames,
                  false);
    /* A filter cannot run along time in a vector, so here the lanes are the lines. */
    float lanes[ROOM_BLOCK][ROOM_LINES];
    for (size_t i = 0; i < frames; i++)
        for (int line = 0; line < ROOM_LINES; line++) lanes[i][line] = returned[line][i];
    Shelves losses = room->losses;
    for (size_t i = 0; i < frames; i++)
        for (int line = 0; line < ROOM_LINES; line++)
            lanes[i][line] = run_shelf(&losses, line, lanes[i][line]);
    room->losses = losses;
    Angles angles = room->angles;
    for (size_t i = 0; i < frames; i++) drift(&angles, room->design.drift, lanes[i]);
    room->angles = angles;
    for (size_t i = 0; i < frames; i++)
        for (int line = 0; line < ROOM_LINES; line++) rows[line][i] += lanes[i][line];

    mix(rows, sqrtf(0.5f), frames);
    for (int line = 0; line < ROOM_LINES; line++)
        write_line(&room->loops[line], rows[line], frames);
}

KERNEL void run(Room *room, float sides[2][ROOM_BLOCK], uint32_t frames) {
    const OomphReverbDesign *design = &room->design;
    Rows rows;
    take_input(room, sides, frames);
    diffuse(room, rows, frames);
    circulate(room, rows, frames);
    for (int side = 0; side < 2; side++) {
        memset(sides[side], 0, frames * sizeof(float));
        for (int line = 0; line < ROOM_LINES; line++)
            scale(sides[side], rows[line], design->late[side][line], frames, true);
        for (int tap = 0; tap < OOMPH_REVERB_EARLY_TAPS; tap++) {
            const DelayLine *input = &room->input[tap % 3 == 2 ? 1 - side : side];
            read_tap(input, design->early[side][tap], sides[side], frames, true);
        }
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void run_wide(Room *room, float sides[2][ROOM_BLOCK],
                                                     uint32_t frames) {
    run(room, sides, frames);
}
#endif

void room_run(Room *room, float sides[2][ROOM_BLOCK], uint32_t frames) {
#ifdef __x86_64__
    if (room->wide) {
        run_wide(room, sides, frames);
        return;
    }
#endif
    run(room, sides, frames);
}
