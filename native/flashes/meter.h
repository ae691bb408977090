/* The state of a flash meter. draw.c, quads.c and targets.c make its drawing, samples.c finds where
 * the light of that turns, and fields.c counts the flashes, with help from greys.c. It runs in
 * every frame of a fight, so it is kept small enough to be read quickly from cold memory. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "flashes.h"

enum {
    COLUMNS = OOMPH_FLASH_COLUMNS,
    ROWS = OOMPH_FLASH_ROWS,
    SAMPLES = COLUMNS * ROWS,
    /* Samples are summed in blocks, and there is a field at every block where one fits. */
    BLOCKS_ACROSS = 24,
    BLOCKS_DOWN = 18,
    BLOCKS = BLOCKS_ACROSS * BLOCKS_DOWN,
    FIELD_WIDTH = BLOCKS_ACROSS / 3,
    FIELD_HEIGHT = BLOCKS_DOWN / 3,
    FIELDS_ACROSS = BLOCKS_ACROSS - FIELD_WIDTH + 1,
    FIELDS_DOWN = BLOCKS_DOWN - FIELD_HEIGHT + 1,
    FIELDS = OOMPH_FLASH_FIELDS,
    FIELD_SAMPLES = SAMPLES / 9,
    GROUNDS = 8,
    BY_REDNESS = 5, /* the first ground that is judged so, and not by its luminance */
    GREYS = 128,
    FULL = 8192,      /* the level of white */
    MOST_CHANGES = 6, /* three flashes */
    MOMENTS = 7       /* of a field's past level, which span a tenth of a second */
};

_Static_assert(FIELDS == FIELDS_ACROSS * FIELDS_DOWN, "see flashes.h");

/* A little less than a second, so that rounding cannot make three flashes in one look like four. */
static const double SECOND = 0.995;

/* A number for each ground. A comparison gives −1 where it holds, and 0 elsewhere. */
typedef int16_t Levels __attribute__((vector_size(2 * GROUNDS), aligned(8)));

/* What shows at one sample, in 255ths: `color`, plus so much of the ground and of a target. */
typedef union {
    struct {
        uint8_t color[3], ground, target;
        bool at_rest; /* whether a target would be there if it had no look */
        bool on_block; /* whether the patterned ground has a block there */
    };
    uint64_t all;
} Overlay;

/* A sample's extremes since its level last turned back. It cannot turn the same way again, so after
 * a rise `low` is out of reach, and after a fall `high` is. */
typedef struct {
    Levels level, low, high;
} Track;

/* What the drawing would do to one sample. */
typedef struct {
    Levels level, turn; /* 1 for a rise, and −1 for a fall */
} Move;

/* The samples of a block or a field that turn in one frame. `departures` is how many more of them
 * leave the ground's own level than come back to it. */
typedef struct {
    Levels rises, falls, departures;
} Sums;

typedef struct {
    double changes[GROUNDS][MOST_CHANGES]; /* their times, the newest first */
    double wary_until, closed_until; /* no flash begins before the latter */
} History;

/* The luminance or the redness of one plain grey. `next` is its level under the drawing's effects,
 * and `low` and `high` are its extremes since it last changed. */
typedef struct {
    int bare, level, next, low, high, heading;
    double changes[MOST_CHANGES];
} Grey;

typedef struct {
    float right, up, roll, zoom;
} Camera;

struct OomphMeter {
    OomphFields told;
    double now, wary_until; /* the latter is the latest of any field */
    bool again;             /* the game has added to a frame that was already measured */

    OomphViewpoint view;
    Camera camera;
    bool on_hud;
    float nudge_x[ROWS], nudge_y[COLUMNS]; /* where each sample is within its cell */
    Overlay blank[SAMPLES], drawing[SAMPLES], shown[SAMPLES];

    bool filtered, was_filtered; /* whether there are screen effects */
    OomphEffects effects, shown_effects;
    Overlay under[SAMPLES], shown_under[SAMPLES]; /* what they act on, with `drawing` over that */
    int16_t linear[256];
    Levels bare[2]; /* with nothing drawn, between the blocks and on one */
    int32_t moved_count;
    bool turned;
    uint16_t moved[SAMPLES];
    Move moves[SAMPLES];
    Track tracks[SAMPLES];
    float turned_at[SAMPLES];
    Sums blocks[BLOCKS];
    Grey greys[2 * GREYS];

    /* A field's level is how many more of its samples have risen than fallen. It may wrap round. */
    Levels level[FIELDS], lately[MOMENTS][FIELDS];
    Levels heading[FIELDS], turn[FIELDS]; /* the way of its last change, and of the drawing's */
    Levels began[FIELDS], begins[FIELDS]; /* whether each of those begins a flash */
    Levels stir[FIELDS];                  /* how many of its samples turned in the last frame */
    Sums sums[FIELDS];
    History history[FIELDS];

    uint32_t pictures[GROUNDS][SAMPLES]; /* the drawing over each ground, with the effects */
};

void start_drawing(OomphMeter *meter);
void start_samples(OomphMeter *meter);
/* Sets `turned`, and if so `blocks`. */
void find_turns(OomphMeter *meter, OomphPath path, const OomphEffects *effects, uint32_t *scratch);
void record_samples(OomphMeter *meter);
void start_greys(OomphMeter *meter);
bool greys_allow(OomphMeter *meter, OomphPath path, const OomphEffects *effects, uint32_t *scratch);
void record_greys(OomphMeter *meter);
/* Whether what has made those changes may make another now, which `begins` a flash or ends one. */
bool may_change(const OomphMeter *meter, const double changes[MOST_CHANGES], bool begins);

static inline void add_change(double changes[MOST_CHANGES], double now) {
    memmove(changes + 1, changes, (MOST_CHANGES - 1) * sizeof *changes);
    changes[0] = now;
}

/* A pixel's relative luminance, or its redness, which may be negative. */
static inline int light_of(const OomphMeter *meter, uint32_t pixel, bool by_redness) {
    const int red = meter->linear[pixel & 255], green = meter->linear[pixel >> 8 & 255],
              blue = meter->linear[pixel >> 16 & 255];
    return by_redness ? red - green - blue : (218 * red + 732 * green + 74 * blue) >> 10;
}

static inline Levels choose(Levels where, Levels a, Levels b) { return (where & a) | (~where & b); }
static inline Levels lower(Levels a, Levels b) { return choose(a < b, a, b); }
static inline Levels higher(Levels a, Levels b) { return choose(a > b, a, b); }
static inline Levels every(int value) { return (Levels){0} + (int16_t)value; }

static inline bool any(Levels levels) {
    uint64_t halves[2];
    memcpy(halves, &levels, sizeof halves);
    return halves[0] | halves[1];
}

static inline int block_of(int sample) {
    const int x = sample % COLUMNS, y = sample / COLUMNS;
    return y / (ROWS / BLOCKS_DOWN) * BLOCKS_ACROSS + x / (COLUMNS / BLOCKS_ACROSS);
}
