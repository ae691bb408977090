"""Particle styles and their images."""

import numpy as np
from common import cap, edge, error
from PIL import Image

from oomph import Feel, ParticleStyle, Space, handlers


def shows(feel, name, **options):
    feel.register_style(name, ParticleStyle(**options))
    before = feel.particles.count
    feel.play(handlers.Particles(style=name, count=1), at=(0, 0))
    return feel.particles.count == before + 1


def white(width, height):
    return np.full((height, width, 4), 255, np.uint8)


@edge("Side of a style's image")
def image_side(most):
    cap(mebibytes=600)
    feel = Feel(space=Space.SCREEN)
    assert shows(feel, "wide", image=white(most, 2))
    with error(f"from 1 to {most}"):
        shows(feel, "over", image=white(most + 1, 2))
    Image.new("1", (most + 1, 60_000)).save("huge.png")  # decoded, it would pass the cap
    cap(mebibytes=400)
    with error(f"from 1 to {most}"):
        shows(feel, "huge", image="huge.png")


@edge("Frames in a style's image")
def frames(most):
    feel = Feel(space=Space.SCREEN)
    assert shows(feel, "long", image=white(most // 2, 2), frames=(most // 2, 2))
    with error(most):
        shows(feel, "over", image=white(most + 1, 1), frames=(most + 1, 1))
    with error(f"{most} or fewer in all"):
        shows(feel, "over", image=white(most // 2 + 1, 2), frames=(most // 2 + 1, 2))


@edge("Colours in `shades` or `color_over_life`")
def stops(most):
    feel = Feel(space=Space.SCREEN)
    for option in "shades", "color_over_life":
        assert shows(feel, option, **{option: ["red"] * most})
        with error(f"{most} colours or fewer"):
            shows(feel, "over", **{option: ["red"] * (most + 1)})


@edge("Side of the texture that holds all images in use")
def atlas(side):
    cap(mebibytes=900)
    feel = Feel(space=Space.SCREEN)
    shown = [shows(feel, f"big{n}", image=white(side // 2, side // 2 - n)) for n in range(4)]
    assert shown[0]
    assert feel.particles.dropped == shown.count(False) > 0
    assert feel.graphics.atlas.shape == (side, side, 4)
