/* Counts the flashes in what oomph draws, as WCAG 2.3.1 defines them.
 *
 * Each frame is drawn again on a small grid of samples. The game's own picture is unknown, so the
 * samples are judged over several grounds. A field is any region of a third of the screen's width
 * and height. The caller owns all the memory. */
#pragma once

#include "particles.h"
#include "pixels.h"

#define OOMPH_FLASH_COLUMNS 72
#define OOMPH_FLASH_ROWS 36
#define OOMPH_FLASH_FIELDS 221

typedef struct OomphMeter OomphMeter;

/* What the caller may read and write of a meter. Times are in seconds. */
typedef struct {
    bool spent[OOMPH_FLASH_FIELDS];  /* it has no room for another flash */
    bool marked[OOMPH_FLASH_FIELDS]; /* it counts toward a tally's `marked` */
    float area[OOMPH_FLASH_FIELDS];  /* the share of it that is drawn on */
    double spent_until;              /* after this, no field is spent */
    double crowded_until;            /* and after this, none is half way there */
} OomphFields;

/* A target's box in the world, and the fields of its oomph.Look. */
typedef struct {
    float centre[3], size[3], offset[3], scale[3], planted, rotation;
    float opacity, outline, outline_color[3];
    float solid; /* 1, or 0 for only its flash and its outline, with no picture under them */
    float letters; /* 1 for text, whose ink is its flash and whose rim has its outline's colour */
    float flash, flash_color[3];
} OomphBody;

/* How many samples one quad or body changes, and how many of those are in a marked field. */
typedef struct {
    int32_t samples, marked;
} OomphTally;

OOMPH_API uint64_t oomph_meter_bytes(void);
/* Sets up a meter in that many bytes of zeros, aligned as malloc's are. */
OOMPH_API OomphFields *oomph_meter_start(OomphMeter *meter);

/* Moves the camera: right and up in heights of the picture, and then as in an oomph.Frame. */
OOMPH_API void oomph_meter_move(OomphMeter *meter, float right, float up, float roll, float zoom);
/* Begins a drawing. */
OOMPH_API void oomph_meter_clear(OomphMeter *meter);
/* Puts what has been drawn under the screen effects, and begins what is over them. Call it once in
 * each drawing that has any, and not otherwise. */
OOMPH_API void oomph_meter_put_under(OomphMeter *meter);
/* Sets the viewpoint for what is drawn next. The HUD's does not move with the camera. */
OOMPH_API void oomph_meter_look(OomphMeter *meter, const OomphViewpoint *view, bool hud);
/* Their corners are in the world, so the origin and the zoom of `quads` are not used.
 * `tallies` has one for each, or is NULL. */
OOMPH_API void oomph_meter_quads(OomphMeter *meter, const OomphQuads *quads, OomphTally *tallies);
/* Draws the bursts that have not yet been shown, as they will be `ahead` seconds later. It lays
 * each out in the rows of `room`. `tallies` has one for each, or is NULL. */
OOMPH_API void oomph_meter_new_bursts(OomphMeter *meter, const OomphBursts *bursts, float ahead,
                                      const OomphQuads *room, OomphTally *tallies);
/* `bodies` is an array of OomphBody. It is untyped so that Python can pass packed bytes. */
OOMPH_API void oomph_meter_bodies(OomphMeter *meter, const void *bodies, int32_t count,
                                  OomphTally *tallies);
/* At most how much of a field the new bursts will cover, from their sizes and their places alone.
 */
OOMPH_API float oomph_meter_new_area(OomphMeter *meter, const OomphBursts *bursts);
/* Fills in the drawing's `area` in each field. */
OOMPH_API void oomph_meter_areas(OomphMeter *meter);

/* Moves on to a frame. */
OOMPH_API void oomph_meter_advance(OomphMeter *meter, double now);
/* Fills in which fields are `spent`. */
OOMPH_API void oomph_meter_spent(OomphMeter *meter);
/* Whether the drawing may be shown under those effects, which may be NULL. If not, it marks the
 * fields that forbid it. `scratch` is as for a picture of the grid's size. */
OOMPH_API bool oomph_meter_allows(OomphMeter *meter, OomphPath path, const OomphEffects *effects,
                                  uint32_t *scratch);
/* Records that what was last asked about has been shown. */
OOMPH_API void oomph_meter_show(OomphMeter *meter);
