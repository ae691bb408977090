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


class ShaderSource(NamedTuple):
    """A program. It declares with IN and OUT, and its fragment stage writes `result`."""

    vertex: str
    fragment: str

    def stages(self, version: int = 150, defines: str = "") -> tuple[str, str]:
        """The vertex and fragment stage, ready to compile."""
        head = f"#version {version}\n{defines}"
        return head + _VERTEX[version] + self.vertex, head + _FRAGMENT[version] + self.fragment
