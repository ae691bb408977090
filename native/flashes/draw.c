/* Draws quads and targets on a meter's samples. Each sample is one point, with no smoothing, so the
 * share of the samples that anything covers is its share of the pixels, however thin it is. */
#include "meter.h"

static const float FAINT = 0.04f; /* less opacity than this changes no ground by a tenth */
static const float DEGREE = 0.017453292f;
static const Camera STILL = {0, 0, 0, 1};

/* What is laid over a sample: `color` and so much of a target, through which `clear` shows. */
typedef struct {
    float color[3], target, clear;
} Paint;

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

void start_drawing(OomphMeter *meter) {
    /* Off the lines of the grid, so that a thin straight beam cannot run between the samples. */
    for (int j = 0; j < ROWS; j++) meter->nudge_x[j] = fmodf(0.3f + 0.7548777f * (float)j, 1);
    for (int i = 0; i < COLUMNS; i++) meter->nudge_y[i] = fmodf(0.3f + 0.618034f * (float)i, 1);
    meter->view.size[0] = 16, meter->view.size[1] = 9;
    oomph_meter_move(meter, 0, 0, 0, 1);
    oomph_meter_clear(meter);
    memcpy(meter->shown, meter->drawing, sizeof meter->shown);
}

/* For a distance from the middle of the picture, in fields. A block just fits in one, so that a
 * zoom or a blur moves all of its edges the same way there. */
static inline bool is_on_block(float distance) {
    const float side = 0.9f, period = 1.5f;
    const float turns = within((fabsf(distance) + side / 2) / period, 0, 1e3f);
    return turns - (float)(int)turns < side / period;
}

/* Finds which samples then show a block of the patterned ground. */
void oomph_meter_move(OomphMeter *meter, float right, float up, float roll, float zoom) {
    const Camera camera = {right, up, roll, zoom};
    if (!memcmp(&camera, &meter->camera, sizeof camera)) return;
    meter->camera = camera;
    const float stretch = stretch_of(&meter->view);
    const float cos = cosf(roll * DEGREE) / zoom, sin = sinf(roll * DEGREE) / zoom;
    for (int j = 0; j < ROWS; j++)
        for (int i = 0; i < COLUMNS; i++) {
            const float x = ((float)i + meter->nudge_x[j] - COLUMNS / 2) * stretch,
                        y = (float)j + meter->nudge_y[i] - ROWS / 2;
            const float across = (x * cos + y * sin + right * ROWS) * (3 / stretch / COLUMNS),
                        down = (y * cos - x * sin - up * ROWS) * (3.f / ROWS);
            Overlay *blank = meter->blank + j * COLUMNS + i;
            blank->ground = 255, blank->on_block = is_on_block(across) && is_on_block(down);
        }
}

void oomph_meter_look(OomphMeter *meter, const OomphViewpoint *view, bool hud) {
    meter->view = *view, meter->on_hud = hud;
}

void oomph_meter_clear(OomphMeter *meter) {
    memcpy(meter->drawing, meter->blank, sizeof meter->blank);
}

void oomph_meter_put_under(OomphMeter *meter) {
    memcpy(meter->under, meter->drawing, sizeof meter->under);
    oomph_meter_clear(meter);
}

static void aim(Pen *pen, Camera camera) {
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

static Pen pen_for(OomphMeter *meter, bool tallying) {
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

static inline uint8_t byte_of(float value) { return (uint8_t)within(value + 0.5f, 0, 255); }

static inline void count_in(const Pen *pen, int sample) {
    if (pen->tally) pen->tally->samples++, pen->tally->marked += pen->marked[block_of(sample)];
}

static inline void lay(const Pen *pen, int sample, Paint over) {
    Overlay *under = pen->meter->drawing + sample;
    for (int i = 0; i < 3; i++)
        under->color[i] = byte_of(255 * over.color[i] + under->color[i] * over.clear);
    under->ground = byte_of(under->ground * over.clear);
    under->target = byte_of(255 * over.target + under->target * over.clear);
    const bool lit = over.color[0] > FAINT || over.color[1] > FAINT || over.color[2] > FAINT;
    if (pen->tally && (lit || over.clear < 1 - FAINT)) count_in(pen, sample);
}

/* Quads */

enum { LANES = 4 };
typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES)));
_Static_assert(COLUMNS % LANES == 0, "a row is filled a few samples at a time");

/* A number that changes evenly across the grid. */
typedef struct {
    float x, y, one;
} Slope;

/* A place is `u` and `v` of the way across a picture, once they are divided by `sum`. That is
 * positive in front of the camera, so a quad that reaches behind it needs no clipping. */
typedef struct {
    Slope u, v, sum;
} Mapping;

typedef enum { PARALLELOGRAM, UPPER_TRIANGLE, LOWER_TRIANGLE } Part;

static inline Place minus(Place a, Place b) { return (Place){a.x - b.x, a.y - b.y, a.w - b.w}; }

static inline Slope cross(Place a, Place b, float scale) {
    return (Slope){(a.y * b.w - a.w * b.y) * scale, (a.w * b.x - a.x * b.w) * scale,
                   (a.x * b.y - a.y * b.x) * scale};
}

/* For a picture with its top left at `corner`. One with no area maps to NaN, which covers nothing.
 */
static inline Mapping mapping_of(Place corner, Place across, Place down) {
    const Slope sum = cross(across, down, 1);
    const float scale = 1 / (sum.x * corner.x + sum.y * corner.y + sum.one * corner.w);
    return (Mapping){cross(down, corner, scale), cross(corner, across, scale),
                     cross(across, down, scale)};
}

static inline Floats value_at(Slope s, Floats x, Floats y) { return s.x * x + s.y * y + s.one; }
static inline Floats floats_of(Ints ints) { return __builtin_convertvector(ints, Floats); }
static inline Ints ints_of(Floats floats) { return __builtin_convertvector(floats, Ints); }

static inline Floats channel(Ints words, int byte) { return floats_of(words >> 8 * byte & 255); }

static inline Ints to_channel(Floats value, int byte) {
    const Ints whole = ints_of(value + 0.5f);
    return (Ints)((Words)((whole | (whole > 255)) & (whole > 0) & 255) << 8 * byte);
}

/* What `lay` does, for texels on a few samples side by side. */
static inline void lay_texels(const Pen *pen, int sample, Ints texels, const float color[4]) {
    Ints halves[2];
    memcpy(halves, pen->meter->drawing + sample, sizeof halves);
    const Ints front = {halves[0][0], halves[0][2], halves[1][0], halves[1][2]};
    Ints back = {halves[0][1], halves[0][3], halves[1][1], halves[1][3]};
    const Floats clear = 1 - channel(texels, 3) * (color[3] / 255);
    Ints laid = to_channel(channel(front, 3) * clear, 3), counts = clear < 1 - FAINT;
    for (int i = 0; i < 3; i++) {
        const Floats light = channel(texels, i) * color[i];
        laid |= to_channel(light + channel(front, i) * clear, i);
        counts |= light > 255 * FAINT;
    }
    back = (back & ~255) | to_channel(channel(back, 0) * clear, 0);
    halves[0] = (Ints){laid[0], back[0], laid[1], back[1]};
    halves[1] = (Ints){laid[2], back[2], laid[3], back[3]};
    memcpy(pen->meter->drawing + sample, halves, sizeof halves);
    for (int lane = 0; pen->tally && lane < LANES; lane++)
        if (counts[lane]) count_in(pen, sample + lane);
}

static void fill(const Pen *pen, const OomphQuads *quads, const float *quad, Cells cells, Mapping m,
                 Part part) {
    float region[4], color[4];
    for (int i = 0; i < 4; i++) {
        region[i] = quad[(ptrdiff_t)(OOMPH_REGION + i) * quads->stride];
        color[i] = within(quad[(ptrdiff_t)(OOMPH_COLOR + i) * quads->stride], 0, 1e3f);
    }
    const int width = quads->atlas_width, height = quads->atlas_height;
    for (int i = cells.left / LANES * LANES; i < cells.right; i += LANES) {
        Floats nudge_y;
        memcpy(&nudge_y, pen->meter->nudge_y + i, sizeof nudge_y);
        for (int j = cells.top; j < cells.bottom; j++) {
            const Floats x = (Floats){0, 1, 2, 3} + ((float)i + pen->meter->nudge_x[j]),
                         y = nudge_y + (float)j, scale = 1 / value_at(m.sum, x, y);
            const Floats u = value_at(m.u, x, y) * scale, v = value_at(m.v, x, y) * scale;
            Ints inside = (scale > 0) & (u >= 0) & (u < 1) & (v >= 0) & (v < 1);
            if (part != PARALLELOGRAM) inside &= part == UPPER_TRIANGLE ? u >= v : u < v;
            if (!any((Levels)inside)) continue;
            const Ints column = ints_of((Floats)((Ints)(region[0] + u * region[2]) & inside)),
                       row = ints_of((Floats)((Ints)(region[1] + v * region[3]) & inside));
            inside &= (column >= 0) & (column < width) & (row >= 0) & (row < height);
            const Ints at = (row & inside) * width + (column & inside);
            const uint32_t *atlas = quads->atlas;
            const Ints texels =
                (Ints)(Words){atlas[at[0]], atlas[at[1]], atlas[at[2]], atlas[at[3]]} & inside;
            lay_texels(pen, j * COLUMNS + i, texels, color);
        }
    }
}

/* The boxes round a batch of quads. Most particles miss every sample, and need no more than this.
 */
enum { BATCH = 64 };
typedef struct {
    float left[BATCH], top[BATCH], right[BATCH], bottom[BATCH];
} Bounds;

static void find_bounds(const Pen *pen, const float *rows, ptrdiff_t row, int count, Bounds *out) {
    Bounds b;
    for (int i = 0; i < count; i++)
        b.left[i] = b.top[i] = INFINITY, b.right[i] = b.bottom[i] = -INFINITY;
    for (const float *xs = rows; xs < rows + 12 * row; xs += 3 * row)
        for (int i = 0; i < count; i++) {
            const Place p = place_of(pen, xs[i], xs[row + i], xs[2 * row + i]);
            /* A corner that is behind the camera may stretch its quad any way. */
            const float scale = 1 / p.w, any = p.w > 0 ? 0 : 1e30f;
            const float x = p.x * scale, y = p.y * scale;
            b.left[i] = x - any < b.left[i] ? x - any : b.left[i];
            b.top[i] = y - any < b.top[i] ? y - any : b.top[i];
            b.right[i] = x + any > b.right[i] ? x + any : b.right[i];
            b.bottom[i] = y + any > b.bottom[i] ? y + any : b.bottom[i];
        }
    *out = b;
}

static inline bool holds_a_sample(const OomphMeter *meter, Cells cells, const Bounds *b, int at) {
    for (int j = cells.top; j < cells.bottom; j++)
        for (int i = cells.left; i < cells.right; i++) {
            const float x = (float)i + meter->nudge_x[j], y = (float)j + meter->nudge_y[i];
            if ((x >= b->left[at]) & (x <= b->right[at]) & (y >= b->top[at]) & (y <= b->bottom[at]))
                return true;
        }
    return false;
}

static inline void draw_quad(const Pen *pen, const OomphQuads *quads, const float *quad,
                             const Bounds *b, int at) {
    const Cells cells = cells_under(b->left[at], b->top[at], b->right[at], b->bottom[at]);
    if (!holds_a_sample(pen->meter, cells, b, at)) return;
    const ptrdiff_t row = quads->stride;
    Place p[4];
    for (int i = 0; i < 4; i++)
        p[i] = place_of(pen, quad[3 * i * row], quad[(3 * i + 1) * row], quad[(3 * i + 2) * row]);
    if (!(p[0].w > 0 || p[1].w > 0 || p[2].w > 0 || p[3].w > 0)) return;
    const Place top = minus(p[1], p[0]), right = minus(p[2], p[1]), bottom = minus(p[2], p[3]);
    const Place skew = minus(bottom, top);
    const bool even = fabsf(skew.x) + fabsf(skew.y) + COLUMNS * fabsf(skew.w) < 0.01f * p[0].w;
    fill(pen, quads, quad, cells, mapping_of(p[0], top, right),
         even ? PARALLELOGRAM : UPPER_TRIANGLE);
    if (!even)
        fill(pen, quads, quad, cells, mapping_of(p[0], bottom, minus(p[3], p[0])), LOWER_TRIANGLE);
}

/* `tallies` has one for each, or is NULL to leave the pen's own. */
static void draw_quads(Pen *pen, const OomphQuads *quads, OomphTally *tallies) {
    Bounds bounds;
    for (int32_t first = 0; first < quads->count; first += BATCH) {
        const int count = quads->count - first < BATCH ? quads->count - first : BATCH;
        find_bounds(pen, quads->rows + first, quads->stride, count, &bounds);
        for (int i = 0; i < count; i++) {
            if (tallies) pen->tally = tallies + first + i;
            draw_quad(pen, quads, quads->rows + first + i, &bounds, i);
        }
    }
}

void oomph_meter_quads(OomphMeter *meter, const OomphQuads *quads, OomphTally *tallies) {
    Pen pen = pen_for(meter, tallies);
    draw_quads(&pen, quads, tallies);
}

void oomph_meter_new_bursts(OomphMeter *meter, const OomphBursts *all, float ahead,
                            const OomphQuads *room, OomphTally *tallies) {
    Pen pen = pen_for(meter, tallies);
    OomphBursts one = *all;
    OomphQuads quads = *room;
    for (int32_t i = all->shown; i < all->count; i++) {
        OomphBurst burst = all->bursts[i];
        burst.shown_age += ahead, one.bursts = &burst, one.count = 1, one.shown = 0;
        quads.count = oomph_bursts_quads(&one, &meter->view, burst.style->behind, meter->on_hud,
                                         INFINITY, (float *)room->rows, room->stride);
        if (tallies) pen.tally = tallies + i - all->shown;
        draw_quads(&pen, &quads, NULL);
    }
}

/* Particles travel, so it sums those that are born in any half of the width and of the height. */
float oomph_meter_new_area(OomphMeter *meter, const OomphBursts *all) {
    enum { PARTS = 6, HALF = PARTS / 2 };
    const Pen pen = pen_for(meter, false);
    float sums[HALF + 1][HALF + 1] = {{0}}, most = 0;
    OomphBursts one = *all;
    for (one.count = all->shown + 1; one.count <= all->count; one.count++, one.shown++) {
        const OomphBurst *burst = all->bursts + one.shown;
        if (burst->hud != meter->on_hud) continue;
        const float area = 9 * oomph_bursts_new_area(&one, &meter->view);
        const Place p = place_of(&pen, burst->at[0], burst->at[1], burst->at[2]);
        const int x = (int)within(p.x / p.w * PARTS / COLUMNS, 0, PARTS - 1),
                  y = (int)within(p.y / p.w * PARTS / ROWS, 0, PARTS - 1);
        for (int j = y < HALF ? 0 : y - HALF + 1; j <= y && j <= HALF; j++)
            for (int i = x < HALF ? 0 : x - HALF + 1; i <= x && i <= HALF; i++)
                if ((sums[j][i] += area) > most) most = sums[j][i];
    }
    return most;
}

/* Targets */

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

void oomph_meter_areas(OomphMeter *meter) {
    int drawn[BLOCKS] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        const Overlay o = meter->drawing[i];
        const int faint = (int)(255 * FAINT);
        const bool lit = o.color[0] > faint || o.color[1] > faint || o.color[2] > faint;
        if (lit || o.ground < 255 - faint) drawn[block_of(i)]++;
    }
    for (int field = 0; field < FIELDS; field++) {
        int sum = 0;
        for (int i = 0; i < FIELD_WIDTH * FIELD_HEIGHT; i++) sum += drawn[block_in(field, i)];
        meter->told.area[field] = (float)sum / FIELD_SAMPLES;
    }
}
