/* How much light the particles put in each cell of the screen, for the flash limit.
 *
 * They are laid over black, where they stand out most. WCAG 2.3.1 counts a flash only if it covers
 * a quarter of a region, so a cell that is covered less than that counts as dark. */
#include "kernels.h"

enum { CELLS = OOMPH_GLARE_COLUMNS * OOMPH_GLARE_ROWS };
enum { FRAME_FLOATS = 2 * OOMPH_GLARE_TILES * OOMPH_GLARE_TILES };
static const float LEAST_COVER = 0.25f, DIM = 0.02f;

typedef struct {
    float cover, luminance;
} Light;

/* `picture` has a share that is covered, and its luminance. */
static inline void lay(Light *cell, float area, const float picture[2], const Patches *p, int i,
                       float hides) {
    const float share = area * picture[0];
    cell->cover += share;
    cell->luminance += share * p->opacity[i] * (picture[1] * p->tint[i] - hides * cell->luminance);
}

/* Each cell takes the tile of the picture that lies over its centre. A cell is `wide` rows wide. */
static void lay_large(Light *cells, const float *tiles, const Patches *p, int i, float wide,
                      float hides) {
    const float reach = hypotf(p->width[i], p->height[i]) / 2, side = OOMPH_GLARE_TILES;
    const int left = (int)clamp_float(p->x[i] - reach / wide, 0, OOMPH_GLARE_COLUMNS),
              right = (int)clamp_float(p->x[i] + reach / wide + 1, 0, OOMPH_GLARE_COLUMNS),
              top = (int)clamp_float(p->y[i] - reach, 0, OOMPH_GLARE_ROWS),
              bottom = (int)clamp_float(p->y[i] + reach + 1, 0, OOMPH_GLARE_ROWS);
    /* What is thinner than a cell is spread over the width of one. */
    const float width = fmaxf(p->width[i], 1), height = fmaxf(p->height[i], 1);
    const float area = p->width[i] * p->height[i] / (width * height);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            const float dx = ((float)x + 0.5f - p->x[i]) * wide, dy = (float)y + 0.5f - p->y[i];
            const float u = ((dx * p->cos[i] - dy * p->sin[i]) / width + 0.5f) * side,
                        v = ((dx * p->sin[i] + dy * p->cos[i]) / height + 0.5f) * side;
            if (u >= 0 && u < side && v >= 0 && v < side)
                lay(cells + y * OOMPH_GLARE_COLUMNS + x, area,
                    tiles + 2 * ((int)v * OOMPH_GLARE_TILES + (int)u), p, i, hides);
        }
}

static void shine(const OomphBursts *all, const OomphBurst *burst, const OomphViewpoint *view,
                  Light *cells) {
    const OomphSheet *sheet = burst->style->sheet;
    const float hides = !burst->style->additive;
    const float wide = view->size[0] / view->size[1] * OOMPH_GLARE_ROWS / OOMPH_GLARE_COLUMNS;
    const float per_wide = 1 / wide;
    Patches p;
    for (int first = 0; first < burst->count; first += PATCHES) {
        kernels_for(all->path)->burst_patches(all, burst, view, first, &p);
        for (int i = 0; i < PATCHES && first + i < burst->count; i++) {
            if (!(p.opacity[i] > 0)) continue;
            const float area = p.width[i] * p.height[i] * per_wide;
            if (area > 1)
                lay_large(cells, sheet->tiles + p.frame[i] * FRAME_FLOATS, &p, i, wide, hides);
            else if (p.x[i] >= 0 && p.x[i] < OOMPH_GLARE_COLUMNS && p.y[i] >= 0 &&
                     p.y[i] < OOMPH_GLARE_ROWS)
                lay(cells + (int)p.y[i] * OOMPH_GLARE_COLUMNS + (int)p.x[i], area,
                    sheet->glare + 2 * p.frame[i], &p, i, hides);
        }
    }
}

bool oomph_bursts_glare(const OomphBursts *all, const OomphViewpoint *view, float change,
                        const OomphCell *before, OomphCell *after, uint8_t *flashing) {
    Light cells[CELLS] = {0};
    for (int behind = 1; behind >= 0; behind--)
        for (const OomphBurst *burst = all->bursts; burst < all->bursts + all->count; burst++)
            if (burst->style->behind == behind) shine(all, burst, view, cells);
    memset(flashing, 0, (CELLS + 7) / 8);
    bool lit = false;
    for (int i = 0; i < CELLS; i++) {
        /* Once lit, a cell takes less to stay so, or the edge of a steady jet would flicker. */
        const float least = before[i].rising ? LEAST_COVER / 2 : LEAST_COVER;
        const float level = cells[i].cover < least ? 0 : clamp_float(cells[i].luminance, 0, 1);
        const float onward = (level - before[i].extreme) * (before[i].rising ? 1 : -1);
        after[i] = before[i];
        if (onward > 0 || onward <= -change) after[i].extreme = level;
        if (onward <= -change) after[i].rising = !before[i].rising;
        if (after[i].rising && !before[i].rising) flashing[i / 8] |= (uint8_t)(1 << i % 8);
        lit |= after[i].extreme > 0;
    }
    return lit;
}

int32_t oomph_bursts_douse(OomphBursts *all, const OomphViewpoint *view, const uint8_t *doused,
                           float oldest, int32_t least) {
    for (OomphBurst *burst = all->bursts; burst < all->bursts + all->count; burst++) {
        if (burst->shown_age > oldest) continue;
        Light cells[CELLS] = {0};
        shine(all, burst, view, cells);
        int lit = 0;
        for (int i = 0; i < CELLS; i++) lit += doused[i / 8] >> i % 8 & (cells[i].luminance > DIM);
        if (lit >= least) burst->alive = 0;
    }
    return oomph_bursts_sweep(all);
}
