/* Every number that makes one room. Python works them out, and the mixer only runs them. */
#pragma once

#include <stdint.h>

#define OOMPH_REVERB_LINES 16
#define OOMPH_REVERB_PAIRS 8
#define OOMPH_REVERB_DIFFUSERS 2
#define OOMPH_REVERB_EARLY_TAPS 12

/* A second-order shelf. Its gain moves from `low` to `high`, and never leaves that range. */
typedef struct {
    float pole; /* tan(pi * frequency / sample rate) */
    float low, high;
} OomphShelf;

typedef struct {
    uint32_t delay; /* frames */
    float gain;
} OomphTap;

typedef struct {
    OomphShelf tone, rumble; /* on the way in */
    /* For each ear. Every third tap reads the other side of the input. */
    OomphTap early[2][OOMPH_REVERB_EARLY_TAPS];
    /* Even lines read the left of the input, and odd ones the right. */
    OomphTap feed[OOMPH_REVERB_LINES];
    OomphTap diffusers[OOMPH_REVERB_DIFFUSERS][OOMPH_REVERB_LINES];
    float diffusion; /* the sine of the angle by which each diffuser mixes pairs of lines */
    uint32_t loop_delays[OOMPH_REVERB_LINES];
    OomphShelf loop_losses[OOMPH_REVERB_LINES];
    float drift[OOMPH_REVERB_PAIRS];   /* radians a frame by which each pair of loops turns */
    float late[2][OOMPH_REVERB_LINES]; /* how much of each line each ear hears */
    uint32_t tail;                     /* frames from the last input until nothing is left */
} OomphReverbDesign;
