/* The passes that only copy parts of rows from one image to another. */
#pragma once

#include "kernels.h"

static void copy(const Job *job, Image from, Image to) {
    for (int y = job->top; y < job->bottom; y++)
        memcpy(row_of(to, y), row_of(from, y), 4 * (size_t)to.width);
}

/* All but a box of that size at `corner`. */
static void copy_around(const Job *job, Image from, Image to, const int corner[2], Image box) {
    for (int y = job->top; y < job->bottom; y++) {
        const bool beside = y >= corner[1] && y < corner[1] + box.height;
        const size_t left = beside ? 4 * (size_t)corner[0] : 0,
                     right = beside ? left + 4 * (size_t)box.width : 0;
        memcpy(row_of(to, y), row_of(from, y), left);
        memcpy(row_of(to, y) + right, row_of(from, y) + right, 4 * (size_t)to.width - right);
    }
}

static void copy_rings(const Job *job, Image from, Image to, const OomphEffects *e) {
    Columns arcs[2];
    for (int y = job->top; y < job->bottom; y++)
        for (int i = 0; i < clamp_int(e->ring_count, 0, OOMPH_MOST_RINGS); i++)
            if (arcs_of(job, e->rings[i], y, to.width, arcs))
                for (const Columns *arc = arcs; arc < arcs + 2; arc++)
                    memcpy(row_of(to, y) + 4 * arc->start, row_of(from, y) + 4 * arc->start,
                           4 * (size_t)(arc->end - arc->start));
}

static int mirror(int at, int size) {
    at = at < 0 ? -at : at;
    return at < size ? at : clamp_int(2 * (size - 1) - at, 0, size - 1);
}

/* What `warp` does for an offset of whole pixels, at the speed of a copy. */
static void slide(const Job *job, Image from, Image to, const float offset[2]) {
    const int dx = (int)clamp_float(offset[0], -1e5f, 1e5f),
              dy = (int)clamp_float(offset[1], -1e5f, 1e5f);
    const int start = clamp_int(-dx, 0, to.width), end = clamp_int(to.width - dx, 0, to.width);
    for (int y = job->top; y < job->bottom; y++) {
        const uint8_t *in = row_of(from, mirror(y + dy, to.height));
        uint8_t *out = row_of(to, y);
        if (start < end) memcpy(out + 4 * start, in + 4 * (start + dx), 4 * (size_t)(end - start));
        for (int x = dx < 0 ? 0 : end; x < (dx < 0 ? start : to.width); x++)
            memcpy(out + 4 * x, in + 4 * mirror(x + dx, to.width), 4);
    }
}
