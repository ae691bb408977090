/* The camera, shockwaves and the ripple. It asks where each pixel of its output came from. */
#pragma once

#include "shear.h"

/* Beyond this slope, two passes and one differ by more than a few levels on fine detail. */
static const float SLIGHT_TURN = 0.04f;

/* How the camera turns and scales a move. */
typedef struct {
    float along, across;
} Turn;

/* Adds a ring's pull toward its centre to some of the points of row `y`. */
INLINE void bend_arc(const Job *job, OomphRing ring, int y, Columns arc, Turn turn,
                     Points *points) {
    const float radius = ring.radius * job->scale, half = ring.width * job->scale;
    const float middle = ring.x * job->scale - 0.5f, dy = (float)y + 0.5f - ring.y * job->scale;
    const float gain = fabsf(turn.along) + fabsf(turn.across), most = 2000 / fmaxf(gain, 1);
    const float strength = clamp_float(ring.strength * job->scale, -most, most);
    const float along = turn.along * strength * ONE, across = turn.across * strength * ONE;
    const float per_half = 1 / half;
    uint32_t *us = points->us, *vs = points->vs;
    Floats column = columns(arc.start);
    for (ptrdiff_t x = arc.start; x < arc.end; x += LANES, column += LANES) {
        const Floats dx = column - middle, distance = root(dx * dx + dy * dy);
        const Floats off = (distance - radius) * per_half, bump = larger(1 - off * off, every(0));
        /* Near the centre the pull dies away, because there it has no direction. */
        const Floats pull = bump * bump * (1 / larger(distance, every(half)));
        store(us, x, load(us, x) - (Words)CONVERT((dx * along + dy * across) * pull, Ints));
        store(vs, x, load(vs, x) - (Words)CONVERT((dy * along - dx * across) * pull, Ints));
    }
}

/* From -1 to 1, and near enough to a sine. `turns` is in whole cycles. */
INLINE Floats wave(Floats turns) {
    turns = between(turns, -1e6f, 1e6f);
    const Floats t = turns - nearest(turns);
    return t * (8 - 16 * magnitude(t));
}

/* How far the ripple moves a row sideways, or a column up or down, at a place in the game's
 * picture. Two waves that cross look less regular than one. */
INLINE Floats rippled(const OomphEffects *e, Floats at) {
    const Floats turns = at * e->ripple_rate;
    return wave(turns + e->ripple_phase) * 0.7f + wave(turns * 1.7f - e->ripple_phase) * 0.3f;
}

/* With `only_rings`, it writes only the arcs of those. */
KERNEL void warp(const Job *job, Image from, Image to, const OomphEffects *e, bool only_rings) {
    uint32_t *const *rows = job->rows;
    const float angle = e->roll * 0.017453292f, scale = job->scale;
    const Turn turn = {clamp_float(cosf(angle) / e->zoom, -1e3f, 1e3f),
                       clamp_float(sinf(angle) / e->zoom, -1e3f, 1e3f)};
    const float centre_x = job->centre_x - 0.5f, centre_y = job->centre_y - 0.5f;
    const float home_x = centre_x + e->offset[0] * scale, home_y = centre_y + e->offset[1] * scale;
    const float ripple = e->ripple != 0 ? clamp_float(e->ripple * scale, -2000, 2000) : 0;
    const int rings = clamp_int(e->ring_count, 0, OOMPH_MOST_RINGS);

    /* The ripple's steepest slope follows from `rippled`. */
    const float slope = turn.across / turn.along, rate = ripple ? fabsf(e->ripple_rate / scale) : 0;
    const float steepest = fabsf(slope) + 3.5f * fabsf(ripple) * rate;
    const bool gentle =
        !only_rings && !job->crisp && fabsf(turn.along - 1) < MOST_STRETCH &&
        fabsf(slope) < SLIGHT_TURN && steepest < STEEPEST &&
        (!ripple || (fabsf(e->ripple_phase) <= 1 && fabsf(turn.along - 1) * centre_x < 2));

    /* Unless a ring bends it, each row's points are the same but for a shift. */
    for (int x = -16; x < to.width + 16; x += LANES) {
        const Floats dx = columns(x) - centre_x;
        const Floats rise = rippled(e, (columns(x) + 0.5f) * (0.6f / scale)) * (0.6f * ripple);
        const Words u = (Words)fixed(dx * turn.along), v = (Words)fixed(rise - dx * turn.across);
        store(rows[0], x, u), store(rows[1], x, v), store(rows[2], x, u), store(rows[3], x, v);
        store(rows[4], x, (Words)fixed(rise - dx * slope) * (FINE / ONE));
    }
    for (int y = job->top; y < job->bottom; y++) {
        const float dy = (float)y - centre_y, v = home_y + dy * turn.along;
        const Floats sway =
            every(ripple ? rippled(e, every(((float)y + 0.5f) / scale))[0] * ripple : 0);
        Points points = {rows[2], rows[3], fixed(sway + (home_x + dy * turn.across))[0],
                         fixed(every(v))[0]};
        uint8_t *out = row_of(to, y);
        if (gentle) {
            /* The ripple's rise belongs to the output's columns, so its table slides with them. */
            const float off = (float)points.u / ONE - centre_x;
            const int slid = ripple ? (int)floorf(off + 0.5f) : 0;
            const int top = fixed(every(v + slope * (off - (float)slid)))[0];
            resample_gently(
                job, from, out, points, turn.along,
                (Heights){rows[4], slid, top, steepest >= STEEP, (int)(2 * fabsf(ripple) * ONE)});
        }
        Columns arcs[2 * OOMPH_MOST_RINGS], *end = arcs;
        for (const OomphRing *ring = e->rings; ring < e->rings + rings; ring++)
            if (arcs_of(job, *ring, y, to.width, end))
                for (int i = 0; i < 2; i++) bend_arc(job, *ring, y, *end++, turn, &points);
        if (!(only_rings || gentle))
            resample(job, from, out, &points, (Columns){0, to.width}, job->crisp);
        for (const Columns *arc = arcs; (only_rings || gentle) && arc < end; arc++)
            resample(job, from, out, &points, *arc, job->crisp);
        for (const Columns *arc = arcs; arc < end; arc++)
            for (int i = 0; i < 2; i++)
                memcpy(rows[2 + i] + arc->start, rows[i] + arc->start,
                       4 * (size_t)((arc->end - arc->start + 7) & ~7));
    }
}
