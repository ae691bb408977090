/* What the passes in pixels.c ask of a vector path. The kernels are written once, in the headers
 * that path.h includes, and compiled once for each instruction set. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "particles.h"
#include "pixels.h"

enum {
    MARGIN = 16,   /* spare words about each row of scratch, which a vector may read or write */
    WORK_ROWS = 9, /* the rows of scratch that a kernel may use as it likes */
    MOST_TAPS = 16 /* on each side of a blur's centre */
};

/* A picture of four bytes a pixel. */
typedef struct {
    uint8_t *pixels;
    int width, height;
    ptrdiff_t pitch;
} Image;

/* Some of a row's columns. */
typedef struct {
    int start, end;
} Columns;

typedef struct {
    uint32_t *rows[WORK_ROWS];
    int top, bottom; /* the rows of its output that a kernel is to make */
    int rgb[3];
    bool crisp;
    /* The game's picture, in pixels of the image in hand, which may be a shrunken copy. */
    float scale, centre_x, centre_y;
} Job;

/* Each byte becomes `own` times itself, plus `grey` times the pixel's luma, plus `lift`, and is
 * held from `low` to `high`. The corners then blend toward `edge`. Bytes count from 0 to 255. */
typedef struct {
    bool active, mixes; /* whether it changes anything, and whether any `grey` is not 0 */
    float luma[4], own[4], grey[4], lift[4], low[4], high[4];
    float vignette, edge[4];
} Grade;

/* A small image that is stretched `factor` times and added. */
typedef struct {
    Image image;
    int factor;
} Glow;

/* The texels that small quads have looked up in one call, for others of the same shape to reuse. */
enum { STAMP_BITS = 11, STAMP_KEY = 6, STAMP_WORDS = 1 << 17 };
typedef struct {
    uint32_t texels[STAMP_WORDS];
    struct {
        uint32_t key[STAMP_KEY];
        int32_t end; /* of its texels, or 0 if the slot is free */
    } slots[1 << STAMP_BITS];
    int32_t used;
} Stamps;

/* `split` and `blur` read beyond their source, so it must be in scratch. `warp` and `curve` do so
 * only if it is one pixel wide or tall. */
typedef struct {
    void (*warp)(const Job *job, Image from, Image to, const OomphEffects *effects,
                 bool only_rings);
    void (*curve)(const Job *job, Image from, Image to, float curvature);
    void (*split)(const Job *job, Image from, Image to, float spread);
    void (*blur)(const Job *job, Image from, Image to, float sigma);
    void (*shrink)(const Job *job, Image from, Image to, int factor, int threshold);
    void (*enlarge)(const Job *job, Image from, Image to, int factor);
    /* The map's corner is at `corner` of the image in hand, and its pixels are `factor` wide. */
    void (*map_lights)(const Job *job, Image map, int factor, const int corner[2],
                       const OomphEffects *effects);
    void (*light)(const Job *job, Image from, Image to, Image map, int factor);
    void (*finish)(const Job *job, Image from, Image to, const Glow *glow, const Grade *grade);
    void (*speed_lines)(const Job *job, Image image, const OomphEffects *effects);
    void (*scanlines)(const Job *job, Image from, Image to, const OomphEffects *effects);
    void (*curtain)(const Job *job, Image image, const OomphEffects *curtain);
    void (*quads)(const Job *job, Image image, const OomphQuads *quads, Stamps *stamps, Image room);
    int (*count_alive)(const OomphBurst *burst);
    /* These two write from column `at`, and return the column after their last. */
    int (*read_burst)(const OomphBursts *all, const OomphBurst *burst, float *rows,
                      ptrdiff_t stride, int at);
    int (*burst_quads)(const OomphBursts *all, const OomphBurst *burst, const OomphViewpoint *view,
                       float *rows, ptrdiff_t stride, int at);
} Kernels;

extern const Kernels oomph_scalar_kernels, oomph_baseline_kernels, oomph_avx2_kernels;

static inline const Kernels *kernels_for(OomphPath path) {
#ifdef __x86_64__
    if (path == OOMPH_AVX2) return &oomph_avx2_kernels;
#endif
    return path == OOMPH_SCALAR ? &oomph_scalar_kernels : &oomph_baseline_kernels;
}

static inline bool turns(const OomphStyle *style) {
    return style->rotation[0] || style->rotation[1] || style->spin[0] || style->spin[1];
}

static inline uint8_t *row_of(Image image, int y) { return image.pixels + y * image.pitch; }

static inline int clamp_int(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

/* NaN becomes `low`. */
static inline float clamp_float(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

/* Where a ring crosses a row: on the left of its hole, and on the right. Both are in whole vectors
 * of the widest path. False if it misses the row. */
static inline bool arcs_of(const Job *job, OomphRing ring, int y, int width, Columns arcs[2]) {
    const float radius = ring.radius * job->scale, half = ring.width * job->scale;
    const float middle = ring.x * job->scale - 0.5f, dy = (float)y + 0.5f - ring.y * job->scale;
    const float outer = radius + half, inner = radius > half ? radius - half : 0;
    if (!(half > 1e-3f && fabsf(dy) < outer && fabsf(middle) < outer + (float)width &&
          outer < 1e6f))
        return false;
    const float reach = sqrtf(outer * outer - dy * dy) + 1;
    const float hole = fabsf(dy) < inner ? sqrtf(inner * inner - dy * dy) - 1 : 0;
    const float ends[] = {middle - reach, middle - hole + 8, middle + hole, middle + reach + 8};
    int at[4];
    for (int i = 0; i < 4; i++)
        at[i] = clamp_int((int)clamp_float(ends[i], 0, 1e5f) & ~7, i ? at[i - 1] : 0, width);
    arcs[0] = (Columns){at[0], at[1]}, arcs[1] = (Columns){at[2], at[3]};
    return true;
}

/* A colour's bytes in the picture's order, from 0 to 255. The fourth is solid. */
static inline void color_bytes(const Job *job, const float color[3], float bytes[4]) {
    for (int i = 0; i < 4; i++) bytes[i] = 255;
    for (int i = 0; i < 3; i++) bytes[job->rgb[i]] = 255 * clamp_float(color[i], 0, 1);
}

/* In filters.c and palette.c. They work in place, and need no vector path. */
void oomph_letterbox(const Job *job, Image image, const OomphEffects *effects);
void oomph_glitch(const Job *job, Image image, const OomphEffects *effects);
/* Its job's rows are rows of blocks. The first of those starts at `corner`, which is 0 or less. */
void oomph_pixelate(const Job *job, Image image, int side, const int corner[2]);
void oomph_dither(const Job *job, Image image, Image before, const OomphEffects *effects);
