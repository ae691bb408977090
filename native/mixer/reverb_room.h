/* One room's sound, with no fades and no idea of silence:
 *
 *   in -> tone -> delay -+-> early taps ------------------------------------------+-> out
 *                        +-> 16 taps -> 2 x (mix -> delays) -> + -> mix -+-> late +
 *                                                              ^         v
 *                                                   drift <- losses <- delays
 *
 * The diffusers have no feedback, so they thicken the echoes without a ring of their own. The
 * drift slowly trades energy between the loops, so that no resonance stays in one place. */
#pragma once

#include "api.h"
#include "reverb_design.h"

enum { ROOM_LINES = OOMPH_REVERB_LINES, ROOM_PAIRS = OOMPH_REVERB_PAIRS, ROOM_BLOCK = 128 };

typedef struct {
    float *samples;
    uint32_t length, next; /* `next` is where the next sample is written */
} DelayLine;

/* State-variable shelves, side by side so that each is one lane of a vector. */
typedef struct {
    float a1[ROOM_LINES], a2[ROOM_LINES], a3[ROOM_LINES];
    float from_input[ROOM_LINES], from_band[ROOM_LINES], from_low[ROOM_LINES];
    float band[ROOM_LINES], low[ROOM_LINES];
} Shelves;

/* The angle of each pair of loops. */
typedef struct {
    float cosine[ROOM_PAIRS], sine[ROOM_PAIRS];
} Angles;

typedef struct {
    OomphReverbDesign design;
    uint32_t block; /* the most frames that room_run takes: no loop is shorter */
    uint32_t longest_input, longest_diffuser, longest_loop;
    bool wide; /* AVX2 */
    float *memory;
    DelayLine input[2], diffusers[OOMPH_REVERB_DIFFUSERS][ROOM_LINES], loops[ROOM_LINES];
    Shelves tone, rumble, losses;
    Angles angles;
} Room;

bool room_create(Room *room, uint32_t sample_rate, OomphPath path);
void room_destroy(Room *room);

/* Takes a copy of the design, brought within what is safe, and starts from silence. */
void room_build(Room *room, const OomphReverbDesign *design);
void room_silence(Room *room);

/* Replaces up to `room->block` frames of both sides with the room's answer to them. */
void room_run(Room *room, float sides[2][ROOM_BLOCK], uint32_t frames);
