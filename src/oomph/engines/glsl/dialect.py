"""One shader source for two versions of GLSL.

Core profiles need 1.50. Panda3D's default context on macOS stops at 1.20. The sources keep to what
both have, and macros cover the words that were renamed.
"""

from typing import NamedTuple

_VERTEX = {
    120: "#define IN attribute\n#define OUT varying\n",
    150: "#define IN in\n#define OUT out\n",
}
_FRAGMENT = {
    120: "#define IN varying\n#define texture texture2D\n#define result gl_FragColor\n",
    150: "#define IN in\nout vec4 result;\n",
}

# An sRGB framebuffer holds displayed colours but hands a shader linear ones, and wants those back.
# A frame's colours and amounts are as displayed, and so is what the flash limit has allowed.
_LIGHT = """
vec3 displayed(vec3 c) {
    if (!SRGB) return c;
    return mix(12.92 * c, 1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

vec3 stored(vec3 c) {
    if (!SRGB) return c;
    return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

// A colour and its opacity, to be blended over the picture. In linear light the opacity is bent so
// that white over black, and black over white, come out just as they would when displayed.
vec4 blended(vec4 c) {
    if (!SRGB) return c;
    vec3 ends = stored(vec3(c.a, 1.0 - c.a, 0.0));
    return vec4(stored(c.rgb), mix(1.0 - ends.y, ends.x, max(c.r, max(c.g, c.b))));
}
"""


class ShaderSource(NamedTuple):
    """A program. It declares with IN and OUT, and its fragment stage writes `result`.

    That stage works on colours as displayed. It passes what it reads from the picture through
    `displayed`, and what it writes through `stored` or `blended`.
    """

    vertex: str
    fragment: str

    def stages(
        self, version: int = 150, defines: str = "", *, srgb: bool = False
    ) -> tuple[str, str]:
        """The vertex and fragment stage, ready to compile. `srgb` is the framebuffer's kind."""
        head = f"#version {version}\n{defines}#define SRGB {str(srgb).lower()}\n"
        return (
            head + _VERTEX[version] + self.vertex,
            head + _FRAGMENT[version] + _LIGHT + self.fragment,
        )
