/* Screen effects and particles, drawn in place on a picture in ordinary memory.
 *
 * Lengths are in pixels, and colours are from 0 to 1. The kernels keep no state: they work in
 * scratch memory that the caller owns. No value of an effect can make them leave the picture. */
#pragma once

#include "api.h"

#define OOMPH_LARGEST_SIDE 32767
#define OOMPH_MOST_RINGS 8

typedef struct {
    uint8_t *pixels;
    int32_t width, height;
    int32_t pitch;       /* bytes from one row to the next */
    int32_t pixel_bytes; /* 3 or 4 */
    int32_t rgb[3];      /* which byte of a pixel holds each colour; a fourth byte is alpha */
    bool crisp;          /* pixel art: move whole pixels, and never blend neighbours to do it */
} OomphPicture;

typedef struct {
    float x, y, radius, width, strength;
} OomphRing;

/* The fields of oomph.Frame, in the order that they apply. */
typedef struct {
    float offset[2], roll, zoom;
    int32_t ring_count;
    OomphRing rings[OOMPH_MOST_RINGS];
    float chromatic;
    float blur_sigma;
    float bloom, bloom_threshold, bloom_sigma;
    float saturation, contrast, brightness, tint[3];
    float vignette, vignette_color[3];
    float fade, fade_color[3];
} OomphEffects;

/* How many words of scratch memory, aligned to 64 bytes, a picture of this size needs. */
OOMPH_API uint64_t oomph_pixels_scratch(int32_t width, int32_t height);

OOMPH_API void oomph_pixels_apply(OomphPath path, const OomphPicture *picture,
                                  const OomphEffects *effects, uint32_t *scratch);

/* `rows` holds x, y, z, the tail's x, y, z, red, green, blue, opacity, size and softness, each
 * `stride` floats after the last. The picture's top left corner is at `left`, `top`. */
OOMPH_API void oomph_pixels_particles(OomphPath path, const OomphPicture *picture,
                                      const float *rows, int32_t stride, int32_t count, float left,
                                      float top, uint32_t *scratch);
