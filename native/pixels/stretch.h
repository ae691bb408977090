/* Stretches a region of the atlas between a quad's four edges, and filters it.
 *
 * A row takes two loops, since in one too many steps would wait for each other. The first leaves
 * the place of each pixel's texels in the job's rows, and the second draws them. */
#pragma once

#include "batch.h"
#include "sample.h"
#include "tile.h"

enum { MASKS = 5, INDICES, WEIGHTS }; /* of the job's rows */

/* Top, right, bottom and left. In a row, a column's distance inward from each, times that edge's
 * length, is (column - from_x) × per_x + level. */
typedef struct {
    float from_x[4], per_x[4], level[4];
} Edges;

/* A row of a parallelogram: each column is at start + column × step, in the units of a Tile. */
typedef struct {
    float start[2], step[2];
} Line;

/* `x` and `y` are in 128ths of a texel, from the tile's first. */
INLINE void note_texels(uint32_t *const rows[], const Tile *tile, int at, Floats x, Floats y) {
    const Ints u = CONVERT(between(x, 0, (float)(128 * (tile->high[0] - tile->low[0]) - 1)), Ints),
               v = CONVERT(between(y, 0, (float)(128 * (tile->high[1] - tile->low[1]) - 1)), Ints);
    store(rows[INDICES], at, (Words)((v >> 7) * tile->stride + (u >> 7)));
    store(rows[WEIGHTS], at, (Words)spliced((Words)u, (Words)v << 16) & 0x7f007f);
}

/* A pixel's place across the region is its distance from one edge over that from both. Quads that
 * share an edge work out the same distance to it, so a ribbon has no seams. */
INLINE void place_by_edges(Job job, Columns span, Edges e, Tile tile, const float region[4]) {
    const float x = region[0], y = region[1], width = region[2], height = region[3];
    for (int at = span.start; at < span.end; at += LANES) {
        Floats d[4];
        for (int k = 0; k < 4; k++) d[k] = (columns(at) - e.from_x[k]) * e.per_x[k] + e.level[k];
        const Ints inside = (d[0] >= 0) & (d[1] > 0) & (d[2] > 0) & (d[3] >= 0);
        store(job.rows[MASKS], at, (Words)(inside & (lane_numbers() + at < span.end)));
        note_texels(job.rows, &tile, at, x + width * d[3] / (d[3] + d[1]),
                    y + height * d[0] / (d[0] + d[2]));
    }
}

/* For a parallelogram whose edges are clear, so that it does no harm to draw beyond them. */
INLINE void place_by_line(Job job, Columns span, Line line, Tile tile, const float region[4]) {
    const float x = region[0] + (line.start[0] + 1) * region[2] / 2,
                per_x = line.step[0] * region[2] / 2;
    const float y = region[1] + (line.start[1] + 1) * region[3] / 2,
                per_y = line.step[1] * region[3] / 2;
    Floats column = columns(span.start);
    for (int at = span.start; at < span.end; at += LANES, column += LANES)
        note_texels(job.rows, &tile, at, x + column * per_x, y + column * per_y);
}

INLINE void draw_span(Job job, uint8_t *row, int width, Columns span, Tile tile, Order order,
                      Ink ink, bool covers, bool masked) {
    for (ptrdiff_t at = span.start; at < span.end; at += LANES) {
        const uint32_t *indices = job.rows[INDICES] + at;
        Words texels =
            job.crisp ? gather(tile.texels, (Ints)load(indices, 0))
                      : bilinear(tile.texels, tile.stride, indices, load(job.rows[WEIGHTS], at));
        if (masked) texels &= load(job.rows[MASKS], at);
        store_within(row, at, width,
                     inked(load_within(row, at, width), texels, &order, ink, covers));
    }
}

/* The columns of a span that are within `radius` of the centre, and `extra` more at each end. */
INLINE Columns chord(Line line, Columns span, float radius, float extra) {
    const float *start = line.start, *step = line.step, end = (float)span.end;
    const float per_square = 1 / (step[0] * step[0] + step[1] * step[1]);
    const float middle = -(start[0] * step[0] + start[1] * step[1]) * per_square;
    const float aside = start[0] * step[1] - start[1] * step[0];
    const float square = (radius * radius - aside * aside * per_square) * per_square;
    const float half = square > 0 ? sqrtf(square) + extra : 0;
    const float first = clamp_float(middle - half, (float)span.start, end);
    return (Columns){(int)first, (int)clamp_float(middle + half, first, end)};
}

/* `copied` is the last region to have been copied to `room`. */
KERNEL __attribute__((noinline)) void stretch_quad(const Job *job, Image image,
                                                   const OomphQuads *given, const Order *order,
                                                   const Quads *q, int i, Image room,
                                                   Tile *copied) {
    float x[4], y[4], region[4], per_y[4], run[4], from_y[4];
    for (int k = 0; k < 4; k++)
        x[k] = LANE(q->x[k], i), y[k] = LANE(q->y[k], i), region[k] = LANE(q->region[k], i);
    const float area = (x[2] - x[0]) * (y[3] - y[1]) - (y[2] - y[0]) * (x[3] - x[1]);
    if (!(fabsf(area) > 1e-6f)) return;
    static const int EDGES[4][2] = {{0, 1}, {1, 2}, {3, 2}, {0, 3}};
    Edges edges = {0};
    for (int k = 0; k < 4; k++) {
        const int a = EDGES[k][0], b = EDGES[k][1];
        const float inward = (area > 0) == (k < 2) ? 1 : -1;
        edges.per_x[k] = (y[a] - y[b]) * inward, per_y[k] = (x[b] - x[a]) * inward;
        run[k] = 1 / edges.per_x[k];
        edges.from_x[k] = x[a], from_y[k] = y[a];
    }
    const Columns box = {LANE(q->left, i), LANE(q->right, i)};
    const int top = LANE(q->top, i), bottom = LANE(q->bottom, i);

    /* A copy pays for a parallelogram that is not thin, or far smaller than its region. */
    const float ax = x[1] - x[0], ay = y[1] - y[0], bx = x[3] - x[0], by = y[3] - y[0];
    const float skew = fabsf(x[2] - x[1] - bx) + fabsf(y[2] - y[1] - by);
    const float pixels =
        fminf(fabsf(area) / 2, (float)(box.end - box.start) * (float)(bottom - top));
    const bool tiled =
        skew < 0.02f && fabsf(area) < 1e8f && fminf(region[2], region[3]) >= 8 &&
        fabsf(area) > 8 * (fabsf(ax) + fabsf(ay) + fabsf(bx) + fabsf(by)) &&
        (!memcmp(copied->region, region, sizeof region) ||
         (4 * pixels > region[2] * region[3] && copy_region(given, region, room, copied)));
    const Tile tile = tiled ? *copied : whole_atlas(given);
    const float scale = 4 / area, middle_x = (x[0] + x[2]) / 2, middle_y = (y[0] + y[2]) / 2;
    Line line = {.step = {by * scale, -ay * scale}};
    const float shift = job->crisp ? 0 : 0.5f - 0.5f / 128; /* to a texel's centre, and to round */
    for (int k = 0; k < 4; k++)
        region[k] = 128 * (k < 2 ? region[k] - (float)tile.low[k] - shift : region[k]);
    const Ink ink = ink_of(q, i);
    const bool covers = LANE(q->cover, i), clear_edges = tile.outer < 1;

    for (int at = top; at < bottom; at++) {
        float left = (float)box.start, right = (float)box.end;
        for (int k = 0; k < 4 && !clear_edges; k++) {
            edges.level[k] = ((float)at - from_y[k]) * per_y[k];
            const float crossing = edges.from_x[k] - edges.level[k] * run[k];
            if (edges.per_x[k] > 0) left = clamp_float(crossing - 1, left, right);
            if (edges.per_x[k] < 0) right = clamp_float(crossing + 2, left, right);
        }
        Columns spans[2] = {{(int)left, (int)right}, {0, 0}};
        if (tiled) {
            const float dy = ((float)at - middle_y) * scale;
            line.start[0] = -bx * dy - middle_x * line.step[0];
            line.start[1] = ax * dy - middle_x * line.step[1];
            spans[0] = chord(line, spans[0], tile.outer, 1.5f);
            const Columns hole =
                tile.inner > 0 ? chord(line, spans[0], tile.inner, -1.5f) : spans[1];
            if (hole.end - hole.start > 8)
                spans[1] = (Columns){hole.end, spans[0].end}, spans[0].end = hole.start;
        }
        uint8_t *row = row_of(image, at);
        for (const Columns *span = spans; span < spans + 2; span++) {
            if (span->start >= span->end) continue;
            expect(row, span->start, 4 * image.pitch); /* a thin quad waits on it */
            if (clear_edges)
                place_by_line(*job, *span, line, tile, region);
            else
                place_by_edges(*job, *span, edges, tile, region);
            draw_span(*job, row, image.width, *span, tile, *order, ink, covers, !clear_edges);
        }
    }
}
