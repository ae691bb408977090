/* A bus's speed, which multiplies that of every voice on it or below it. */
#pragma once

#include "mixer.h"
#include "ramp.h"

typedef struct Pace {
    Ramp speeds[OOMPH_RAMPS];
    const struct Pace *above;
} Pace;

static inline double pace_at(const Pace *pace, uint64_t now) {
    double speed = 1;
    for (; pace; pace = pace->above) {
        for (int i = 0; i < OOMPH_RAMPS; i++) speed *= ramp_at(&pace->speeds[i], now);
        speed = fmin(speed, 1e6);
    }
    return speed;
}

static inline uint64_t pace_steady_from(const Pace *pace) {
    uint64_t steady = 0;
    for (; pace; pace = pace->above)
        for (int i = 0; i < OOMPH_RAMPS; i++) steady = greater(steady, ramp_end(&pace->speeds[i]));
    return steady;
}
