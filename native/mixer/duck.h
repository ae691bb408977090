/* Ducks and muffles. Each has its own envelope, and at every frame the deepest on a bus wins. */
#pragma once

#include "gain.h"

typedef struct {
    uint32_t id, bus, owner, voice, release;
    bool live, muffles;
    Ramp depth, hold;
} Duck;

/* What the ducks on a bus leave of it, frame by frame. */
typedef struct {
    bool any;
    Samples deepest;
    uint32_t owner[BLOCK + LANES];
    Samples of_others; /* the deepest that has another owner: what that owner's voices get */
} Ducking;

void duck_start(Duck *duck, const OomphDuck *command, uint64_t now);
void duck_move(Duck *duck, Change change, uint64_t now);
void duck_release(Duck *duck, uint64_t now, uint32_t fade);

static inline bool duck_is_over(const Duck *duck, uint64_t now) {
    return duck->hold.to == 0.0f && now >= ramp_end(&duck->hold);
}

void ducking_add(Ducking *ducking, const Duck *duck, Block block, const Kernels *kernels);

/* Multiplies `gain` by the ducks that do not belong to `owner`. An owner of 0 is nobody. */
void ducking_apply(const Ducking *ducking, uint32_t owner, Gain *gain, Block block);
