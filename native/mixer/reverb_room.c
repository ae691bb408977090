/* Sets a room up. reverb_run.c runs it. */
#include "reverb_room.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The longest delays, in milliseconds. */
enum { INPUT_MS = 600, DIFFUSER_MS = 60, LOOP_MS = 200 };
enum { SHORTEST_LOOP = 8 };

static const float MOST_FEEDBACK = 0.9995f, MOST_GAIN = 16.0f, MOST_DRIFT = 0.002f;

bool room_create(Room *room, uint32_t sample_rate, OomphPath path) {
    *room = (Room){
        .longest_input = sample_rate * INPUT_MS / 1000,
        .longest_diffuser = sample_rate * DIFFUSER_MS / 1000,
        .longest_loop = sample_rate * LOOP_MS / 1000,
        .wide = path == OOMPH_AVX2,
    };
    const size_t diffusers = OOMPH_REVERB_DIFFUSERS * (room->longest_diffuser + ROOM_BLOCK);
    const size_t samples = 2 * (room->longest_input + ROOM_BLOCK) +
                           ROOM_LINES * (diffusers + room->longest_loop + ROOM_BLOCK);
    room->memory = malloc(samples * sizeof(float));
    /* Touch every page now, so that the audio thread never waits for one. A compiler would turn
     * malloc and a fill of zeros into calloc, which touches none. */
    if (room->memory) memset(room->memory, 1, samples * sizeof(float));
    return room->memory != NULL;
}

void room_destroy(Room *room) { free(room->memory); }

/* NaN becomes `low`. */
static float within(float value, float low, float high) {
    return value >= low ? (value <= high ? value : high) : low;
}

/* Returns the longest delay. */
static uint32_t limit_taps(OomphTap *taps, int count, uint32_t most_delay) {
    uint32_t longest = 0;
    for (OomphTap *tap = taps; tap < taps + count; tap++) {
        if (tap->delay > most_delay) tap->delay = most_delay;
        if (tap->delay > longest) longest = tap->delay;
        tap->gain = within(tap->gain, -MOST_GAIN, MOST_GAIN);
    }
    return longest;
}

/* Simper's trapezoidal state-variable filter, at Butterworth damping. With the band at the
 * geometric mean of the two gains, the response is monotonic, so a loop through it must decay. */
static void set_shelf(Shelves *shelves, int lane, OomphShelf shelf, float most_gain) {
    const float damping = sqrtf(2.0f), pole = within(shelf.pole, 1e-4f, 20.0f);
    const float low = within(shelf.low, 0, most_gain), high = within(shelf.high, 0, most_gain);
    shelves->a1[lane] = 1.0f / (1.0f + pole * (pole + damping));
    shelves->a2[lane] = pole * shelves->a1[lane];
    shelves->a3[lane] = pole * shelves->a2[lane];
    shelves->from_input[lane] = high;
    shelves->from_band[lane] = damping * (sqrtf(low * high) - high);
    shelves->from_low[lane] = low - high;
}

/* Lines lie end to end, each only as long as it must be, so a small room stays in the cache. */
static void place_line(DelayLine *line, float **unused, uint32_t delay) {
    *line = (DelayLine){.samples = *unused, .length = delay + ROOM_BLOCK};
    *unused += line->length;
}

void room_build(Room *room, const OomphReverbDesign *wanted) {
    OomphReverbDesign *design = &room->design;
    *design = *wanted;
    design->diffusion = within(design->diffusion, 0, 1);
    if (design->tail < ROOM_BLOCK) design->tail = ROOM_BLOCK;

    uint32_t longest = limit_taps(design->feed, ROOM_LINES, room->longest_input);
    for (int side = 0; side < 2; side++) {
        const uint32_t early =
            limit_taps(design->early[side], OOMPH_REVERB_EARLY_TAPS, room->longest_input);
        if (early > longest) longest = early;
        set_shelf(&room->tone, side, design->tone, 1);
        set_shelf(&room->rumble, side, design->rumble, 1);
    }
    float *unused = room->memory;
    for (int side = 0; side < 2; side++) place_line(&room->input[side], &unused, longest);

    room->block = ROOM_BLOCK;
    for (int line = 0; line < ROOM_LINES; line++) {
        for (int stage = 0; stage < OOMPH_REVERB_DIFFUSERS; stage++) {
            const uint32_t delay =
                limit_taps(&design->diffusers[stage][line], 1, room->longest_diffuser);
            place_line(&room->diffusers[stage][line], &unused, delay);
        }
        uint32_t *delay = &design->loop_delays[line];
        if (*delay > room->longest_loop) *delay = room->longest_loop;
        if (*delay < SHORTEST_LOOP) *delay = SHORTEST_LOOP;
        if (*delay < room->block) room->block = *delay;
        place_line(&room->loops[line], &unused, *delay);
        set_shelf(&room->losses, line, design->loop_losses[line], MOST_FEEDBACK);
        for (int side = 0; side < 2; side++)
            design->late[side][line] = within(design->late[side][line], -MOST_GAIN, MOST_GAIN);
    }
    for (int pair = 0; pair < ROOM_PAIRS; pair++)
        design->drift[pair] = within(design->drift[pair], -MOST_DRIFT, MOST_DRIFT);
    room_silence(room);
}

void room_silence(Room *room) {
    const DelayLine *last = &room->loops[ROOM_LINES - 1];
    memset(room->memory, 0, (size_t)(last->samples + last->length - room->memory) * sizeof(float));
    for (int pair = 0; pair < ROOM_PAIRS; pair++) {
        room->angles.cosine[pair] = 1;
        room->angles.sine[pair] = 0;
    }
    Shelves *const all[] = {&room->tone, &room->rumble, &room->losses};
    for (int i = 0; i < 3; i++) {
        memset(all[i]->band, 0, sizeof all[i]->band);
        memset(all[i]->low, 0, sizeof all[i]->low);
    }
}
