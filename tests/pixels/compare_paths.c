/* Paints seeded scenes, some of them absurd, on every path that this CPU runs. Each picture has
 * exactly the memory that it needs, so a sanitizer sees any step outside it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "particles.h"
#include "pixels.h"

enum { SCENES = 1500, QUADS = 11, CROWD = 50, ATLAS_SIDE = 12 };

static float uniform(float low, float high) { return low + (high - low) * (rand() % 4096) / 4096; }

static float any_number(void) {
    const float absurd[] = {NAN, INFINITY, -1e30f, 1e30f, 1e-40f};
    if (rand() % 20 == 0) return absurd[rand() % 5];
    return rand() % 3 == 0 ? 0 : rand() % 2 ? uniform(0, 1.2f) : uniform(-10, 40);
}

int main(void) {
    int compared[4] = {0};
    static uint32_t atlas[ATLAS_SIDE * ATLAS_SIDE];
    for (int scene = 0; scene < SCENES; scene++) {
        /* Large quads skip what is clear, so half of the atlases have only a few texels that are
         * not. */
        for (int i = 0; i < ATLAS_SIDE * ATLAS_SIDE; i++)
            atlas[i] = scene % 2 && rand() % 70 ? 0 : (uint32_t)rand() * 2654435761u;
        OomphPicture picture = {.pixel_bytes = 3 + rand() % 2, .rgb = {2, 1, 0}};
        picture.width = 1 + rand() % 70, picture.height = 1 + rand() % 30;
        picture.pitch = picture.width * picture.pixel_bytes, picture.crisp = rand() % 4 == 0;
        float numbers[sizeof(OomphEffects) / sizeof(float)], rows[OOMPH_QUAD_ROWS * QUADS];
        for (size_t i = 0; i < sizeof numbers / sizeof(float); i++) numbers[i] = any_number();
        for (size_t i = 0; i < sizeof rows / sizeof(float); i++) rows[i] = any_number();
        /* Half of them are parallelograms, from whole texels. */
        for (int i = 0; i < QUADS; i += 2) {
            for (int axis = 0; axis < 2; axis++) {
                float *corners = rows + axis * QUADS + i;
                corners[6 * QUADS] = corners[3 * QUADS] + corners[9 * QUADS] - corners[0];
            }
            for (int row = 0; row < 4; row++) rows[(OOMPH_REGION + row) * QUADS + i] = rand() % 14;
        }
        const OomphQuads quads = {rows,   QUADS, QUADS,      {0, 0},
                                  {1, 1}, atlas, ATLAS_SIDE, ATLAS_SIDE};
        /* Now and then they are repeated, until they are a crowd that shares its stamps. */
        static float crowd_rows[OOMPH_QUAD_ROWS * QUADS * CROWD];
        OomphQuads crowd = quads;
        if (scene % 50 == 0) {
            crowd.rows = crowd_rows, crowd.stride = crowd.count = QUADS * CROWD;
            for (int i = 0; i < OOMPH_QUAD_ROWS * QUADS * CROWD; i++)
                crowd_rows[i] = rows[i / crowd.count * QUADS + i % QUADS];
        }
        OomphEffects effects;
        memcpy(&effects, numbers, sizeof effects);
        effects.ring_count = rand() % 3;
        effects.light_count = rand() % 4, effects.slice_count = rand() % 3;
        effects.color_count = rand() % 4 ? 0 : 5;
        if (rand() % 2) effects.zoom = 1;
        if (rand() % 2) effects.pixelate = effects.crt = effects.letterbox = effects.fade = 0;
        /* A slight move takes a quicker way. */
        if (rand() % 3 == 0) {
            effects.roll = uniform(-2, 2), effects.crt_curvature = uniform(0, 0.1f);
            effects.zoom = rand() % 2 ? 1 : uniform(0.9f, 1.12f);
            effects.offset[0] = uniform(-4, 4), effects.offset[1] = uniform(-4, 4);
            effects.ripple = rand() % 2 ? 0 : uniform(0, 2), effects.blur = 0;
            effects.ripple_rate = uniform(0, 0.04f), effects.ripple_phase = uniform(0, 1);
        }

        const size_t bytes = (size_t)(picture.pitch * picture.height);
        uint8_t *results[4] = {0};
        for (OomphPath path = OOMPH_SCALAR; path <= OOMPH_NEON; path++) {
            if (!oomph_path_available(path)) continue;
            picture.pixels = results[path] = malloc(bytes);
            for (size_t i = 0; i < bytes; i++)
                picture.pixels[i] = (uint8_t)(i * i * 2654435761u >> 13);
            const size_t scratch_bytes = 4 * oomph_pixels_scratch(picture.width, picture.height);
            /* What an earlier frame left in scratch must not matter. */
            uint32_t *scratch = memset(aligned_alloc(64, scratch_bytes), rand(), scratch_bytes);
            const bool in_bands = path != OOMPH_SCALAR;
            oomph_pixels_quads(path, &picture, &crowd, scratch);
            oomph_pixels_apply(path, &picture, &effects, scratch, in_bands ? &(OomphCrew){0} : NULL,
                               0);
            free(scratch);
            if (memcmp(results[path], results[OOMPH_SCALAR], bytes)) {
                fprintf(stderr, "path %d differs in scene %d\n", path, scene);
                return 1;
            }
            compared[path]++;
        }
        for (int path = 0; path < 4; path++) free(results[path]);
    }
    printf("sse2 %d avx2 %d neon %d\n", compared[OOMPH_SSE2], compared[OOMPH_AVX2],
           compared[OOMPH_NEON]);
    return 0;
}
