"""Draws particles in one call. Each is a capsule, laid out on the screen by the vertex stage."""

import numpy as np

from oomph.engines.glsl.dialect import ShaderSource
from oomph.stage.particles import Floats, Particles

ATTRIBUTES = {"vertex": 3, "tail": 3, "paint": 4, "shape": 4}
"""The floats of one vertex, in order."""

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)], np.float32)

CAPSULES = ShaderSource(
    """
IN vec3 vertex;
IN vec3 tail;
IN vec4 paint;
IN vec4 shape;       // corner, diameter, softness
uniform mat4 world_to_clip;
uniform vec3 screen; // half its size in pixels, then the pixels in one unit where w is 1
uniform vec4 lift;   // the way to the camera, and how much nearer a particle counts for depth
OUT vec4 color;
OUT vec2 place;      // pixels from the middle of the capsule, along it and across it
OUT vec3 capsule;    // half its length, its radius, and the width of its soft edge

void main() {
    vec4 front = world_to_clip * vec4(vertex, 1.0);
    vec4 back = world_to_clip * vec4(vertex - tail, 1.0);
    bool seen = min(front.w, back.w) > 1e-4;
    if (!seen) front = back = vec4(0.0, 0.0, 0.0, 1.0);

    vec2 head = front.xy / front.w * screen.xy;
    vec2 reach = 0.5 * (head - back.xy / back.w * screen.xy);
    float extent = length(reach);
    vec2 along = extent > 1e-3 ? reach / extent : vec2(1.0, 0.0);
    // Below a pixel it fades instead of shrinking, or it would twinkle as it moves.
    float wanted = 0.5 * shape.z * screen.z / front.w;
    float radius = max(wanted, 0.5);

    color = vec4(paint.rgb, paint.a * wanted / radius);
    capsule = vec3(extent, radius, radius * shape.w);
    place = seen ? shape.xy * vec2(extent + radius + 1.0, radius + 1.0) : vec2(0.0);
    vec2 pixel = head - reach + along * place.x + vec2(-along.y, along.x) * place.y;
    // Lifted by its radius too, so that a puff counts as the front of a ball and not its middle.
    vec3 nearer = lift.xyz * (lift.w + 0.5 * shape.z);
    vec4 lifted = (shape.x > 0.0 ? front : back) + world_to_clip * vec4(nearer, 0.0);
    gl_Position = vec4(pixel / screen.xy, max(lifted.z / max(lifted.w, 1e-4), -0.999), 1.0);
}
""",
    """
IN vec4 color;
IN vec2 place;
IN vec3 capsule;

void main() {
    float away = length(vec2(max(abs(place.x) - capsule.x, 0.0), place.y));
    float edge = smoothstep(capsule.y - capsule.z - 0.5, capsule.y + 0.5, away);
    result = blended(vec4(color.rgb, color.a * (1.0 - edge)));
}
""",
)


def vertices(particles: Particles) -> Floats:
    """Two triangles for each particle, as rows of ATTRIBUTES."""
    rows = np.empty((particles.count, len(_CORNERS), sum(ATTRIBUTES.values())), np.float32)
    rows[:, :, 0:3] = particles.positions[:, None]
    rows[:, :, 3:6] = particles.tails[:, None]
    rows[:, :, 6:10] = particles.colors[:, None]
    rows[:, :, 10:12] = _CORNERS
    rows[:, :, 12] = particles.sizes[:, None]
    rows[:, :, 13] = particles.softness[:, None]
    return rows.reshape(-1, rows.shape[2])
