/* What quads.c and targets.c share, to draw on a meter's samples. Each sample is one point, with no
 * smoothing, so the share of the samples that anything covers is its share of the pixels, however
 * thin it is. */
#pragma once

#include "meter.h"

static const float FAINT = 0.04f; /* less opacity than this changes no ground by a tenth */
static const float DEGREE = 0.017453292f;
static const Camera STILL = {0, 0, 0, 1};

/* A place on the grid, before it is divided by `w`. Behind the camera, `w` is negative. */
typedef struct {
    float x, y, w;
} Place;

typedef struct {
    int left, top, right, bottom;
} Cells;

/* What one call to draw needs throughout. */
typedef struct {
    OomphMeter *meter;
    Camera camera;
    float eye[3];
    float x[4], y[4], w[4]; /* each gives one part of a Place, from a point of the world */
    OomphTally *tally;
    bool marked[BLOCKS];
} Pen;

/* NaN becomes `low`. */
static inline float within(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

/* The block that is number `index` within a field. */
static inline int block_in(int field, int index) {
    const int x = field % FIELDS_ACROSS + index % FIELD_WIDTH;
    return (field / FIELDS_ACROSS + index / FIELD_WIDTH) * BLOCKS_ACROSS + x;
}

/* A column's width, in rows. */
static inline float stretch_of(const OomphViewpoint *view) {
    return view->size[0] / view->size[1] * ROWS / COLUMNS;
}

static inline void aim(Pen *pen, Camera camera) {
    const OomphViewpoint *view = &pen->meter->view;
    const float scale = ROWS * camera.zoom, stretch = stretch_of(view);
    const float cos = camera.roll ? cosf(camera.roll * DEGREE) : 1,
                sin = camera.roll ? sinf(camera.roll * DEGREE) : 0;
    pen->camera = camera;
    for (int i = 0; i < 4; i++) {
        const float w = pen->w[i] =
            i == 3 ? !view->perspective : view->perspective * view->forward[i];
        const float x = (i == 3 ? 0 : view->right[i] / view->height) - camera.right * w,
                    y = camera.up * w - (i == 3 ? 0 : view->up[i] / view->height);
        pen->x[i] = (x * cos - y * sin) * scale / stretch + w * COLUMNS / 2;
        pen->y[i] = (x * sin + y * cos) * scale + w * ROWS / 2;
    }
}

static inline Pen pen_for(OomphMeter *meter, bool tallying) {
    Pen pen = {.meter = meter};
    memcpy(pen.eye, meter->view.at, sizeof pen.eye);
    aim(&pen, meter->on_hud ? STILL : meter->camera);
    for (int field = 0; tallying && field < FIELDS; field++)
        for (int y = 0; meter->told.marked[field] && y < FIELD_HEIGHT; y++)
            memset(pen.marked + block_in(field, y * FIELD_WIDTH), true, FIELD_WIDTH);
    return pen;
}

static inline Place place_of(const Pen *pen, float x, float y, float z) {
    x -= pen->eye[0], y -= pen->eye[1], z -= pen->eye[2];
    return (Place){pen->x[0] * x + pen->x[1] * y + pen->x[2] * z + pen->x[3],
                   pen->y[0] * x + pen->y[1] * y + pen->y[2] * z + pen->y[3],
                   pen->w[0] * x + pen->w[1] * y + pen->w[2] * z + pen->w[3]};
}

static inline Cells cells_under(float left, float top, float right, float bottom) {
    return (Cells){(int)within(left, 0, COLUMNS), (int)within(top, 0, ROWS),
                   (int)within(right + 1, 0, COLUMNS), (int)within(bottom + 1, 0, ROWS)};
}

static inline void count_in(const Pen *pen, int sample) {
    if (pen->tally) pen->tally->samples++, pen->tally->marked += pen->marked[block_of(sample)];
}
