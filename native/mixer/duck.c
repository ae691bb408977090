#include "duck.h"

void duck_start(Duck *duck, const OomphDuck *command, uint64_t now) {
    *duck = (Duck){
        .id = command->duck,
        .bus = command->bus,
        .owner = command->owner,
        .voice = command->voice,
        .release = command->release,
        .live = true,
        .muffles = command->muffles,
        .depth = ramp_fixed(0),
        .hold = ramp_fixed(1),
    };
    const uint64_t start = greater(command->start, now);
    ramp_to(&duck->depth, 1 - clamped(command->scale, 0, 1), start, command->attack);
    if (command->hold) ramp_to(&duck->hold, 0, start + command->hold, duck->release);
}

/* In a straight line, because it may be moved in every frame, and no sooner than its attack. */
void duck_move(Duck *duck, Change change, uint64_t now) {
    const uint64_t start = greater(duck->depth.start, now);
    const uint64_t end = greater(ramp_end(&duck->depth), start + change.fade);
    ramp_to(&duck->depth, 1 - clamped(change.value, 0, 1), start, (uint32_t)lesser(end - start, LONGEST_RAMP));
    duck->depth.shape = RAMP_LINEAR;
}

void duck_release(Duck *duck, uint64_t now, uint32_t fade) {
    /* It goes no deeper once it has been let go. */
    duck->depth = ramp_fixed(ramp_at(&duck->depth, now));
    ramp_out(&duck->hold, now, now, fade);
}

void ducking_add(Ducking *ducking, const Duck *duck, Block block, const Kernels *kernels) {
    const uint32_t frames = padded(block.frames), owner = duck->owner;
    if (!ducking->any) {
        ducking->any = true;
        for (uint32_t i = 0; i < frames; i++) ducking->deepest[i] = ducking->of_others[i] = 1, ducking->owner[i] = 0;
    }
    Gain depth;
    gain_reset(&depth, 1);
    gain_apply(&depth, &duck->depth, block, kernels);
    gain_apply(&depth, &duck->hold, block, kernels);
    gain_spread(&depth, block);
    for (uint32_t i = 0; i < frames; i++) {
        const float left = 1 - depth.values[i], deepest = ducking->deepest[i], others = ducking->of_others[i];
        const bool wins = left < deepest;
        const float loser = wins ? deepest : left;
        ducking->of_others[i] = ducking->owner[i] != owner && loser < others ? loser : others;
        ducking->owner[i] = wins ? owner : ducking->owner[i];
        ducking->deepest[i] = wins ? left : deepest;
    }
}

void ducking_apply(const Ducking *restrict ducking, uint32_t owner, Gain *restrict gain, Block block) {
    gain_spread(gain, block);
    for (uint32_t i = 0; i < padded(block.frames); i++) {
        const float deepest = ducking->deepest[i], of_others = ducking->of_others[i];
        gain->values[i] *= owner && ducking->owner[i] == owner ? of_others : deepest;
    }
}
