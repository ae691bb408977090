"""What the whole screen should show in this frame.

Adapters apply it in the order of the fields: camera, shockwaves, chromatic, blur, bloom, colour
grade, vignette, fade. Colours are red, green and blue from 0 to 1, as displayed (not linear).
"""

from typing import NamedTuple, TypeAlias

from oomph.base.space import Point

Color: TypeAlias = tuple[float, float, float]
BLACK: Color = (0.0, 0.0, 0.0)
WHITE: Color = (1.0, 1.0, 1.0)


class Ring(NamedTuple):
    """A shockwave that bends the picture. Its lengths are in heights of the screen."""

    at: Point | None
    """Its centre in the world, or None for the centre of the screen."""
    radius: float
    width: float
    """From the middle of the ring to either edge."""
    strength: float
    """How far the middle of the ring pushes the picture outward."""


class Label(NamedTuple):
    """Floating text, centred on a point in the world."""

    text: str
    at: Point
    size: float
    """Line height in pixels of a 720-line picture."""
    color: Color
    opacity: float


class Frame:
    """The sum of every effect on the camera and the screen. Read it after `Feel.update`."""

    def __init__(self, dimensions: int) -> None:
        self.offset: tuple[float, ...] = (0.0,) * dimensions
        """How far the camera moves, relative to its own orientation, in the game's units."""
        self.roll = 0.0
        """Degrees that the picture turns, clockwise as seen on screen."""
        self.zoom = 1.0
        """Magnification about the centre of the screen."""
        self.rings: list[Ring] = []
        self.chromatic = 0.0
        """How far red moves out and blue in, at the corners, in pixels of a 720-line picture."""
        self.blur = 0.0
        """Blur width in pixels of a 720-line picture: a Gaussian whose sigma is a third of this."""
        self.focus: float | None = None
        """In 3D, the distance from the camera that the blur leaves sharp. None blurs all."""
        self.bloom = 0.0
        """How much of a wide blur of the bright parts is added to the picture."""
        self.bloom_threshold = 0.6
        """The brightness, 0 to 1, above which a part blooms."""
        self.saturation = 0.0
        """Change in colourfulness: −1 is grey and +1 is double."""
        self.contrast = 0.0
        """Change in distance from mid grey: −1 is flat and +1 is double."""
        self.brightness = 0.0
        """Added to each of red, green and blue, from −1 to 1."""
        self.tint: Color = WHITE
        """Multiplies red, green and blue."""
        self.vignette = 0.0
        """Blend toward `vignette_color` at the corners, 0 to 1. The centre stays clear."""
        self.vignette_color: Color = BLACK
        self.fade = 0.0
        """Blend of the whole picture toward `fade_color`, 0 to 1."""
        self.fade_color: Color = BLACK
        self.labels: list[Label] = []
        self.rumble: dict[int, tuple[float, float]] = {}
        """For each player whose pad should rumble, its low and high motor, 0 to 1."""
