/* How much light the particles put in each cell of the screen, for the flash limit.
 *
 * They are laid over black, where they stand out most. WCAG 2.3.1 counts a flash only if it covers
 * a quarter of a region, so a cell that is covered less than that counts as dark. */
#include "kernels.h"

enum { CELLS = OOMPH_GLARE_COLUMNS * OOMPH_GLARE_ROWS };
static const float LEAST_COVER = 0.25f, DIM = 0.02f;

typedef struct {
    float cover, luminance;
} Light;

/* How much of cell `at` lies from `low` to `high`. */
static inline float overlap(int at, float low, float high) {
    return clamp_float(high - (float)at, 0, 1) - clamp_float(low - (float)at, 0, 1);
}

static inline void lay(Light *cell, float share, float opacity, float luminance, float hides) {
    cell->cover += share;
    cell->luminance += share * opacity * (luminance - hides * cell->luminance);
}

static void shine(const OomphBursts *all, const OomphBurst *burst, const OomphViewpoint *view,
                  Light *cells) {
    const float hides = !burst->style->additive;
    Patches p;
    for (int first = 0; first < burst->count; first += PATCHES) {
        kernels_for(all->path)->burst_patches(all, burst, view, first, &p);
        for (int i = 0; i < PATCHES && first + i < burst->count; i++) {
            if (!(p.opacity[i] > 0)) continue;
            /* Most are far smaller than a cell. */
            if (p.width[i] < 0.5f && p.x[i] >= 0 && p.x[i] < OOMPH_GLARE_COLUMNS && p.y[i] >= 0 &&
                p.y[i] < OOMPH_GLARE_ROWS) {
                lay(cells + (int)p.y[i] * OOMPH_GLARE_COLUMNS + (int)p.x[i],
                    p.width[i] * p.height[i], p.opacity[i], p.luminance[i], hides);
                continue;
            }
            const float left = clamp_float(p.x[i] - p.width[i] / 2, 0, OOMPH_GLARE_COLUMNS),
                        right = clamp_float(p.x[i] + p.width[i] / 2, 0, OOMPH_GLARE_COLUMNS),
                        top = clamp_float(p.y[i] - p.height[i] / 2, 0, OOMPH_GLARE_ROWS),
                        bottom = clamp_float(p.y[i] + p.height[i] / 2, 0, OOMPH_GLARE_ROWS);
            for (int y = (int)top; (float)y < bottom; y++)
                for (int x = (int)left; (float)x < right; x++)
                    lay(cells + y * OOMPH_GLARE_COLUMNS + x,
                        overlap(x, left, right) * overlap(y, top, bottom), p.opacity[i],
                        p.luminance[i], hides);
        }
    }
}

bool oomph_bursts_glare(const OomphBursts *all, const OomphViewpoint *view, float change,
                        const OomphCell *before, OomphCell *after, uint8_t *flashing) {
    Light cells[CELLS] = {0};
    for (int32_t i = 0; i < all->count; i++) shine(all, all->bursts + i, view, cells);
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
