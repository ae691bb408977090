/* Draws particles, ribbons and beams on a meter's samples. */
#include "pen.h"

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

/* Lays texels over a few samples that are side by side. */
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
