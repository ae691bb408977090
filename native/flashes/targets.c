/* Draws targets and text on a meter's samples, each as its box. */
#include "pen.h"

/* What is laid over a sample: `color` and so much of a target, through which `clear` shows. */
typedef struct {
    float color[3], target, clear;
} Paint;

static inline uint8_t byte_of(float value) { return (uint8_t)within(value + 0.5f, 0, 255); }

static inline void lay(const Pen *pen, int sample, Paint over) {
    Overlay *under = pen->meter->drawing + sample;
    for (int i = 0; i < 3; i++)
        under->color[i] = byte_of(255 * over.color[i] + under->color[i] * over.clear);
    under->ground = byte_of(under->ground * over.clear);
    under->target = byte_of(255 * over.target + under->target * over.clear);
    const bool lit = over.color[0] > FAINT || over.color[1] > FAINT || over.color[2] > FAINT;
    if (pen->tally && (lit || over.clear < 1 - FAINT)) count_in(pen, sample);
}

/* A box on the screen, from its centre. Its lengths are in rows of the grid. */
typedef struct {
    float x, y, wide, tall;
} Box;

static Box box_of(const Pen *pen, const OomphBody *body, bool posed) {
    const OomphViewpoint *view = &pen->meter->view;
    float at[3], wide = 0, tall = 0, deep = 0;
    for (int i = 0; i < 3; i++) {
        const float half = body->size[i] / 2 * (posed ? fabsf(body->scale[i]) : 1);
        at[i] = body->centre[i] + (posed ? body->offset[i] : 0);
        wide += fabsf(half * view->right[i]), tall += fabsf(half * view->up[i]);
        deep += fabsf(half * pen->w[i]);
    }
    const Place centre = place_of(pen, at[0], at[1], at[2]);
    if (!(centre.w + deep > 0)) return (Box){-INFINITY, 0, 0, 0};
    /* Its near face looks the largest, and fills the view of a camera that is inside it. */
    if (centre.w <= deep) return (Box){COLUMNS / 2, ROWS / 2, 10 * ROWS, 10 * ROWS};
    const float rows = ROWS * pen->camera.zoom / view->height / (centre.w - deep);
    return (Box){centre.x / centre.w, centre.y / centre.w, wide * rows, tall * rows};
}

static inline Paint paint(const float color[3], float amount) {
    return (Paint){{color[0] * amount, color[1] * amount, color[2] * amount}, 0, 1 - amount};
}

/* Text is about two fifths ink, two fifths rim, and one fifth gaps. */
static inline Paint lettered(const OomphBody *body, int index) {
    const float *color = index % 5 < 2 ? body->flash_color : body->outline_color;
    return paint(color, index % 5 == 4 ? 0 : body->flash);
}

/* Where it would be with no look, and with a still camera. */
static void mark_rest(const Pen *pen, const Pen *still, const OomphBody *body) {
    OomphMeter *meter = pen->meter;
    const Box box = box_of(still, body, false);
    const float wide = box.wide / stretch_of(&meter->view);
    const Cells cells = cells_under(box.x - wide, box.y - box.tall, box.x + wide, box.y + box.tall);
    for (int j = cells.top; j < cells.bottom; j++)
        for (int i = cells.left; i < cells.right; i++)
            if (fabsf((float)i + meter->nudge_x[j] - box.x) < wide &&
                fabsf((float)j + meter->nudge_y[i] - box.y) < box.tall) {
                meter->drawing[j * COLUMNS + i].at_rest = true;
                if (body->opacity < 0.5f) count_in(pen, j * COLUMNS + i);
            }
}

/* Lays `inside` over its box as the look poses it, and its outline's colour `rim` rows beyond. */
static void draw_posed(const Pen *pen, const OomphBody *body, Paint inside, float rim) {
    const OomphMeter *meter = pen->meter;
    const float stretch = stretch_of(&meter->view);
    const Box rest = box_of(pen, body, false);
    Box box = box_of(pen, body, true);
    if (body->planted) box.y -= box.tall - rest.tall;
    const float turn = (body->rotation + pen->camera.roll) * DEGREE;
    const float cos = turn ? cosf(turn) : 1, sin = turn ? sinf(turn) : 0;
    /* It is turned, and then scaled along the screen's axes. `skew` undoes that order. */
    const float ratio = box.wide * rest.tall / (box.tall * rest.wide);
    const float skew = ratio > 0 && ratio < INFINITY ? ratio : 1, sin_x = sin * skew,
                sin_y = sin / skew;
    const float wide = (fabsf(cos) * (box.wide + rim) + fabsf(sin_x) * (box.tall + rim)) / stretch,
                tall = fabsf(sin_y) * (box.wide + rim) + fabsf(cos) * (box.tall + rim);
    const Cells cells = cells_under(box.x - wide, box.y - tall, box.x + wide, box.y + tall);
    for (int j = cells.top; j < cells.bottom; j++)
        for (int i = cells.left; i < cells.right; i++) {
            const float dx = ((float)i + meter->nudge_x[j] - box.x) * stretch,
                        dy = (float)j + meter->nudge_y[i] - box.y;
            const float out_x = fabsf(dx * cos + dy * sin_x) - box.wide,
                        out_y = fabsf(dy * cos - dx * sin_y) - box.tall;
            if (out_x < 0 && out_y < 0)
                lay(pen, j * COLUMNS + i, body->letters ? lettered(body, i + 2 * j) : inside);
            else if (out_x < rim && out_y < rim)
                lay(pen, j * COLUMNS + i, paint(body->outline_color, body->opacity));
        }
}

/* The game's order is unknown, so no target is taken to hide another's flash. */
void oomph_meter_bodies(OomphMeter *meter, const void *packed, int32_t count, OomphTally *tallies) {
    const OomphBody *bodies = packed;
    Pen pen = pen_for(meter, tallies), still = pen;
    aim(&still, STILL);
    for (int lights = 0; lights < 2; lights++)
        for (const OomphBody *body = bodies; body < bodies + count; body++) {
            const float opacity = body->opacity,
                        rim = body->outline * pen.camera.zoom * (ROWS / 720.f);
            if (tallies) pen.tally = tallies + (body - bodies);
            if (lights && (body->flash > 0 || rim > 0))
                draw_posed(&pen, body, paint(body->flash_color, body->flash * opacity), rim);
            if (lights || !body->solid) continue;
            mark_rest(&pen, &still, body);
            draw_posed(&pen, body, (Paint){.target = opacity, .clear = 1 - opacity}, 0);
        }
}
