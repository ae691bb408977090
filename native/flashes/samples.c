/* Works out the light of each sample over each ground, and finds where it turns back. */
#include "meter.h"

enum { OUT_OF_REACH = 2 * FULL };

/* The grounds, and the target that stands on each. Five are judged by their relative luminance:
 *  - dark with pale targets, and the reverse. Faint light shows less on pure black or white;
 *  - grey and white, with targets to match, on which faint light and faint shade show the most;
 *  - a pattern of light blocks on dark. It has the edges that a camera, a blur or a bloom acts on,
 *    and it puts dark and bright in one field, where flashes on each add up.
 * Black, pale and red are judged by their redness. Nothing is drawn over the red, which is there
 * for the screen effects that change only hue. */
enum { ON_DARK = 0, ON_RED = 7, DARK = 32, GREY = 140, LIGHT = 195, PALE = 235 };
static const Levels GROUND[2] = {{DARK, PALE, GREY, 255, DARK, 0, PALE},
                                 {DARK, PALE, GREY, 255, LIGHT, 0, PALE}};
static const Levels TARGET[2] = {{PALE, DARK, GREY, 255, DARK, 0, PALE},
                                 {PALE, DARK, GREY, 255, LIGHT, 0, PALE}};
static const Levels STANDS_OUT = {6687, -6687}; /* the light of PALE, less that of DARK */
static const uint32_t RED = 255;

/* WCAG has 0.1 and 20/320. These are less, to cover the grounds between the ones above. */
enum { LUMINANCE = 85 * FULL / 1000, REDNESS = 55 * FULL / 1000 };
static const Levels LEAST_TURN = {LUMINANCE, LUMINANCE, LUMINANCE, LUMINANCE,
                                  LUMINANCE, REDNESS,   REDNESS,   REDNESS};
/* What is held back comes as near to a turn as it may, where a bloom or a scanline on the real
 * picture would take it over. */
enum { WARY_LUMINANCE = LUMINANCE * 6 / 10, WARY_REDNESS = REDNESS * 6 / 10 };
static const Levels LEAST_TURN_IF_WARY = {WARY_LUMINANCE, WARY_LUMINANCE, WARY_LUMINANCE,
                                          WARY_LUMINANCE, WARY_LUMINANCE, WARY_REDNESS,
                                          WARY_REDNESS,   WARY_REDNESS};

typedef struct {
    uint32_t on[GROUNDS];
} Pixels;

static inline Pixels pixels_of(Overlay o) {
    Pixels pixels;
    for (int g = 0; g < GROUNDS; g++) {
        const uint16_t parts = o.ground * GROUND[o.on_block][g] + o.target * TARGET[o.on_block][g];
        const uint16_t under = parts / 255;
        pixels.on[g] = 0;
        for (int c = 0; c < 3; c++)
            pixels.on[g] |= (uint32_t)(o.color[c] + under < 255 ? o.color[c] + under : 255)
                            << 8 * c;
    }
    pixels.on[ON_RED] = RED;
    return pixels;
}

static inline Levels levels_of(const OomphMeter *meter, const Pixels *pixels) {
    Levels levels;
    for (int g = 0; g < GROUNDS; g++)
        levels[g] = (int16_t)light_of(meter, pixels->on[g], g >= BY_REDNESS);
    return higher(levels, every(0));
}

void start_samples(OomphMeter *meter) {
    for (int i = 0; i < 256; i++) {
        const double x = i / 255.0;
        meter->linear[i] = (int16_t)(FULL * (i <= 10 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4)));
    }
    for (int on_block = 0; on_block < 2; on_block++) {
        const Pixels pixels = pixels_of((Overlay){.ground = 255, .on_block = on_block});
        meter->bare[on_block] = levels_of(meter, &pixels);
    }
    for (int i = 0; i < SAMPLES; i++) {
        const Levels level = meter->bare[meter->shown[i].on_block];
        meter->tracks[i] = (Track){level, level, level};
    }
}

/* The screen effects are run by their own kernels, so a new one needs nothing here. */
static void filter(OomphMeter *meter, OomphPath path, uint32_t *scratch) {
    Pixels pixels;
    for (int i = 0; i < SAMPLES; i++) {
        if (!i || meter->under[i].all != meter->under[i - 1].all)
            pixels = pixels_of(meter->under[i]);
        for (int g = 0; g < GROUNDS; g++) meter->pictures[g][i] = pixels.on[g];
    }
    OomphPicture picture = {NULL, COLUMNS, ROWS, 4 * COLUMNS, 4, {0, 1, 2}, false};
    const float crt = meter->effects.crt;
    for (int g = 0; g < GROUNDS; g++) {
        /* Scanlines would clip the pale targets, and hide a change in one a little darker. */
        meter->effects.crt = g == ON_DARK ? 0 : crt;
        picture.pixels = (uint8_t *)meter->pictures[g];
        oomph_pixels_apply(path, &picture, &meter->effects, scratch, NULL, 0);
    }
}

/* Lays what is over the screen effects on them. */
static inline void cover(Pixels *pixels, Overlay o) {
    for (int g = 0; g < ON_RED; g++) {
        const int target = o.target * TARGET[o.on_block][g];
        uint32_t pixel = 0;
        for (int c = 0; c < 3; c++) {
            const int sum = o.color[c] + (o.ground * (pixels->on[g] >> 8 * c & 255) + target) / 255;
            pixel |= (uint32_t)(sum < 255 ? sum : 255) << 8 * c;
        }
        pixels->on[g] = pixel;
    }
}

static inline Levels distance(Levels a, Levels b) { return higher(a - b, b - a); }

static inline void move_sample(OomphMeter *meter, int sample, Levels level, Levels least) {
    const Overlay overlay = meter->drawing[sample];
    Track *track = meter->tracks + sample;
    /* The meter knows a target only while it has a look. To come into view is no change. */
    if (overlay.at_rest || (meter->filtered && meter->under[sample].at_rest)) level -= STANDS_OUT;
    if (!any(level != track->level)) return;
    /* After a quiet second, the next turn counts whichever way it goes. */
    if (meter->now - meter->turned_at[sample] >= SECOND) {
        const Levels stale = (track->low == OUT_OF_REACH) | (track->high == -OUT_OF_REACH);
        track->low = choose(stale, track->level, track->low);
        track->high = choose(stale, track->level, track->high);
    }
    const Levels rises = level - track->low >= least, falls = track->high - level >= least;
    meter->moved[meter->moved_count] = (uint16_t)sample;
    meter->moves[meter->moved_count++] = (Move){level, falls - rises};
    if (!any(rises | falls)) return;
    if (!meter->turned) memset(meter->blocks, 0, sizeof meter->blocks);
    meter->turned = true;
    const Levels bare = meter->bare[overlay.on_block];
    const Levels departs = distance(level, bare) > distance(track->level, bare);
    Sums *block = meter->blocks + block_of(sample);
    block->rises -= rises, block->falls -= falls;
    block->departures += choose(departs, -(rises | falls), rises | falls);
}

void find_turns(OomphMeter *meter, OomphPath path, const OomphEffects *effects, uint32_t *scratch) {
    meter->moved_count = 0, meter->turned = false;
    if ((meter->filtered = effects)) meter->effects = *effects;
    const bool same_effects =
        meter->filtered == meter->was_filtered &&
        (!effects || !(memcmp(effects, &meter->shown_effects, sizeof *effects) ||
                       memcmp(meter->under, meter->shown_under, sizeof meter->under)));
    if (same_effects && !memcmp(meter->drawing, meter->shown, sizeof meter->shown)) return;
    const Levels least = meter->now < meter->wary_until ? LEAST_TURN_IF_WARY : LEAST_TURN;
    /* Neighbours are mostly alike, so each keeps the last one's level if it can. */
    Levels level = {0};
    if (effects) {
        filter(meter, path, scratch);
        Pixels last = {{0}}, pixels;
        for (int i = 0; i < SAMPLES; i++) {
            for (int g = 0; g < GROUNDS; g++) pixels.on[g] = meter->pictures[g][i];
            if (meter->drawing[i].all != meter->blank[i].all) cover(&pixels, meter->drawing[i]);
            if (memcmp(&pixels, &last, sizeof last)) last = pixels, level = levels_of(meter, &last);
            move_sample(meter, i, level, least);
        }
        return;
    }
    Overlay last = {.all = UINT64_MAX};
    for (int i = 0; i < SAMPLES; i++) {
        if (same_effects && meter->drawing[i].all == meter->shown[i].all) continue;
        if (meter->drawing[i].all != last.all) {
            const Pixels pixels = pixels_of(last = meter->drawing[i]);
            level = levels_of(meter, &pixels);
        }
        move_sample(meter, i, level, least);
    }
}

void record_samples(OomphMeter *meter) {
    for (int i = 0; i < meter->moved_count; i++) {
        Track *track = meter->tracks + meter->moved[i];
        const Levels level = track->level = meter->moves[i].level, turn = meter->moves[i].turn;
        const Levels up = (turn > 0) | ((turn == 0) & (track->low == OUT_OF_REACH));
        const Levels down = (turn < 0) | ((turn == 0) & (track->high == -OUT_OF_REACH));
        track->low = choose(up, every(OUT_OF_REACH), lower(track->low, level));
        track->high = choose(down, every(-OUT_OF_REACH), higher(track->high, level));
        if (any(turn)) meter->turned_at[meter->moved[i]] = (float)meter->now;
    }
    memcpy(meter->shown, meter->drawing, sizeof meter->shown);
    meter->was_filtered = meter->filtered;
    if (!meter->filtered) return;
    meter->shown_effects = meter->effects;
    memcpy(meter->shown_under, meter->under, sizeof meter->under);
}
