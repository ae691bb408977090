"""The post shader: every screen effect, as four programs that `passes.py` chains together.

Panda3D may pad a texture to a power of two, so each sampler comes with an area: xy is the share of
the texture that holds the picture, and zw is one over the picture's size in pixels.
"""

from oomph.engines.glsl.dialect import ShaderSource

MAX_RINGS = 16

_VERTEX = """
IN vec3 vertex;
OUT vec2 uv;

void main() {
    uv = vertex.xy * 0.5 + 0.5;
    gl_Position = vec4(vertex.xy, 0.0, 1.0);
}
"""

_SHARED = """
IN vec2 uv;
uniform sampler2D picture;
uniform vec4 picture_area;

const vec3 LUMA = vec3(0.299, 0.587, 0.114);

vec4 raw(sampler2D image, vec4 area, vec2 at) {
    return texture(image, clamp(at, 0.5 * area.zw, 1.0 - 0.5 * area.zw) * area.xy);
}

vec4 fetch(sampler2D image, vec4 area, vec2 at) {
    vec4 found = raw(image, area, at);
    return vec4(displayed(found.rgb), found.a);
}

// From the centre of the screen, in heights of the screen.
vec2 centred(vec2 at) {
    return (at - 0.5) * vec2(picture_area.w / picture_area.z, 1.0);
}
"""

_FOCUS = """
uniform sampler2D depth;
uniform vec4 depth_area;
uniform vec4 lens;   // distance = (x * depth + y) / (z * depth + w)
uniform float focus; // negative when the blur covers everything

// The share of the blur that a pixel gets: 0 at the focal distance, 1 far behind, -1 far in front.
float defocus(vec2 at) {
    if (focus < 0.0) return 1.0;
    float z = raw(depth, depth_area, at).r;
    float away = max((lens.x * z + lens.y) / (lens.z * z + lens.w), 1e-6);
    return sign(away - focus) * smoothstep(0.1, 0.5, abs(away - focus) / max(away, focus));
}
"""

BEND = ShaderSource(
    _VERTEX,
    _SHARED
    + f"uniform vec4 rings[{MAX_RINGS}]; // centre, radius, width\n"
    + f"uniform vec4 pushes[{MAX_RINGS}]; // strength in x\n"
    + """
uniform float ring_count;
uniform vec4 camera;    // turn and scale as a complex number, then the shift
uniform float spread;   // how much larger red is drawn, and blue smaller

vec4 bent(vec2 at) {
    vec2 from = at;
    for (int i = 0; i < int(ring_count); i++) {
        vec2 outward = at - rings[i].xy;
        float away = length(outward);
        float across = (away - rings[i].z) / rings[i].w;
        float bump = max(1.0 - across * across, 0.0);
        // At the centre there is no way outward, so the push eases off toward it.
        from -= outward / max(away, rings[i].w) * pushes[i].x * bump * bump;
    }
    from = mat2(camera.x, camera.y, -camera.y, camera.x) * from + camera.zw;
    vec2 source = from * vec2(picture_area.z / picture_area.w, 1.0) + 0.5;
    // Past its edge the picture is mirrored, so a shaken camera never shows a bare strip.
    return fetch(picture, picture_area, 1.0 - abs(1.0 - mod(source, 2.0)));
}

void main() {
    vec2 at = centred(uv);
    vec4 color = bent(at);
    if (spread != 0.0) {
        color.r = bent(at * (1.0 - spread)).r;
        color.b = bent(at * (1.0 + spread)).b;
    }
    result = vec4(stored(color.rgb), color.a);
}
""",
)
"""Moves pixels: the camera of a 2D game, shockwaves and chromatic aberration."""

SHRINK = ShaderSource(
    _VERTEX,
    _SHARED
    + _FOCUS
    + """
uniform vec2 footprint;  // one pixel of the result
uniform float taps;      // along each side of it; a tap averages four pixels
uniform float threshold; // negative to keep the dark parts too

void main() {
    vec4 sum = vec4(0.0);
    float shares = 0.0;
    for (int y = 0; y < int(taps); y++) {
        for (int x = 0; x < int(taps); x++) {
            vec2 at = uv + ((vec2(x, y) + 0.5) / taps - 0.5) * footprint;
            vec3 color = fetch(picture, picture_area, at).rgb;
            if (threshold >= 0.0) color = max(color - threshold, 0.0) / max(1.0 - threshold, 1e-3);
            float share = defocus(at);
            sum += vec4(color, 1.0) * (abs(share) + 1e-3);
            shares += share;
        }
    }
    result = vec4(stored(sum.rgb / sum.a), 0.5 + 0.5 * shares / (taps * taps));
}
""",
)
"""Averages the picture down for a blur. Alpha holds each pixel's share of that blur."""

BLUR = ShaderSource(
    _VERTEX,
    _SHARED
    + """
uniform vec2 axis;
uniform float sigma; // in pixels of this pass
uniform float focus;

// The colour of a pixel along the axis, and its share of the blur.
vec4 tap(int steps) {
    vec4 found = fetch(picture, picture_area, uv + axis * picture_area.zw * float(steps));
    return vec4(found.rgb, 2.0 * found.a - 1.0);
}

float bell(int steps, float width) {
    return exp(-0.5 * float(steps * steps) / (width * width));
}

void main() {
    int reach = int(ceil(3.0 * sigma));
    float share = tap(0).a;
    if (focus >= 0.0) {
        // What is blurred in front spills over whatever lies behind it.
        float spill = 0.0;
        for (int i = -reach; i <= reach; i++) spill = min(spill, tap(i).a * bell(i, 2.0 * sigma));
        if (-spill > share) share = spill;
    }
    float width = max(sigma * abs(share), 1e-2);
    vec4 sum = vec4(0.0);
    for (int i = -reach; i <= reach; i++) {
        vec4 other = tap(i);
        // Behind the focus, sharp pixels weigh next to nothing, or they would wear a halo.
        sum += vec4(other.rgb, 1.0) * bell(i, width) * (share < 0.0 ? 1.0 : abs(other.a) + 1e-3);
    }
    result = vec4(stored(sum.rgb / sum.a), 0.5 + 0.5 * share);
}
""",
)
"""One axis of a Gaussian blur."""

FINISH = ShaderSource(
    _VERTEX,
    _SHARED
    + _FOCUS
    + """
uniform sampler2D blurred;
uniform vec4 blurred_area;
uniform sampler2D glow;
uniform vec4 glow_area;
uniform float blur;    // 1 if there is any
uniform float bloom;
uniform vec3 grade;    // saturation, contrast, brightness
uniform vec3 tint;
uniform vec4 vignette; // colour, amount
uniform vec4 fade;     // colour, amount
uniform vec4 curtain;  // colour, opacity
uniform vec4 hem;      // in pixels, an iris's centre, radius and 1, or a wipe's way, place and 0

void main() {
    vec4 sharp = fetch(picture, picture_area, uv);
    vec3 color = sharp.rgb;
    if (blur > 0.0) {
        vec4 soft = fetch(blurred, blurred_area, uv);
        color = mix(color, soft.rgb, min(3.0 * max(abs(defocus(uv)), 1.0 - 2.0 * soft.a), 1.0));
    }
    if (bloom > 0.0) color = min(color + bloom * fetch(glow, glow_area, uv).rgb, 1.0);
    color += (color - dot(color, LUMA)) * grade.x;
    color += (color - 0.5) * grade.y + grade.z;
    color = clamp(color * tint, 0.0, 1.0);
    float corner = 2.0 * dot(uv - 0.5, uv - 0.5);
    color = mix(color, vignette.rgb, vignette.a * smoothstep(0.1, 1.0, corner));
    color = mix(color, fade.rgb, fade.a);
    vec2 pixel = (uv - 0.5) / picture_area.zw;
    float past = hem.w > 0.0 ? length(pixel - hem.xy) - hem.z : hem.z - dot(pixel, hem.xy);
    color = mix(color, curtain.rgb, curtain.a * clamp(past, 0.0, 1.0));
    result = vec4(stored(color), sharp.a);
}
""",
)
"""Everything that changes a pixel where it is: blur and bloom are mixed in, then the colours."""

PROGRAMS = (BEND, SHRINK, BLUR, FINISH)
