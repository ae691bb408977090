"""Holds the whole screen to three flashes in any second.

WCAG 2.3.1 calls two opposing changes of 10% in relative luminance a flash, and also a change to and
from saturated red. oomph cannot see the game's picture, so it works out what the frame would do to
a few flat colours and counts the changes of each. A frame that would be one too many keeps the
light of the frame before it. This is a flash limit, and no promise of medical safety.
"""

from collections import deque
from typing import NamedTuple

from oomph.stage.frame import BLACK, WHITE, Color, Frame, mix

_PROBES: tuple[Color, ...] = (
    *((grey,) * 3 for grey in (0.0, 0.3, 0.55, 0.8, 1.0)),
    (1.0, 0.0, 0.0),
)
# Both are under WCAG's 0.1 and 20/320, to cover the colours between the probes.
_LUMINANCE_CHANGE, _RED_CHANGE = 0.08, 0.055
_VIGNETTE_SHARE = 0.7  # of its strength at the corners, over the outer quarter of the screen
_MOST_CHANGES = 6


class _Light(NamedTuple):
    """The fields of a frame that change how bright or how red the picture is."""

    bloom: float = 0.0
    bloom_threshold: float = 0.6
    saturation: float = 0.0
    contrast: float = 0.0
    brightness: float = 0.0
    tint: Color = WHITE
    vignette: float = 0.0
    vignette_color: Color = BLACK
    fade: float = 0.0
    fade_color: Color = BLACK


_PLAIN = _Light()


class _Meter:
    """Counts the opposing changes of one measure of one probe."""

    def __init__(self, rest: float, threshold: float) -> None:
        self._rest = self._level = self._low = self._high = rest
        self._threshold = threshold
        self._heading = 0
        self._changes: deque[float] = deque()

    def allows(self, level: float, now: float) -> bool:
        while self._changes and self._changes[0] < now - 1.0:
            self._changes.popleft()
        room = _MOST_CHANGES - len(self._changes)
        if abs(level - self._rest) > abs(self._level - self._rest) + 1e-9:
            # Leave rest only with room to come back, or the screen would stick at a flash's peak.
            turn = 1 if level > self._level else -1
            return room >= (1 if turn == self._heading else 2)
        return room >= 1 or not self._turn(level)

    def show(self, level: float, now: float) -> None:
        if turn := self._turn(level):
            self._heading = turn
            self._low = self._high = level
            self._changes.append(now)
        self._level, self._low, self._high = level, min(self._low, level), max(self._high, level)

    def _turn(self, level: float) -> int:
        if self._heading <= 0 and level - self._low >= self._threshold:
            return 1
        if self._heading >= 0 and self._high - level >= self._threshold:
            return -1
        return 0


class FlashLimit:
    def __init__(self) -> None:
        thresholds = (_LUMINANCE_CHANGE, _RED_CHANGE) * len(_PROBES)
        self._meters = list(map(_Meter, _levels(_PLAIN), thresholds))
        self._shown = _PLAIN
        self.held = 0
        """How many frames it has changed."""

    def apply(self, frame: Frame, now: float, enabled: bool) -> None:
        wanted = _Light(*[getattr(frame, name) for name in _Light._fields])
        if wanted == self._shown:
            return
        readings = list(zip(self._meters, _levels(wanted), strict=True))
        allowed = [meter.allows(level, now) for meter, level in readings]
        if all(allowed) or not enabled:
            self._shown = wanted
            for meter, level in readings:
                meter.show(level, now)
        else:
            self.held += 1
            for name, value in zip(_Light._fields, self._shown, strict=True):
                setattr(frame, name, value)


def _levels(light: _Light) -> list[float]:
    """The relative luminance and the redness of each probe in turn."""
    levels = []
    for probe in _PROBES:
        red, green, blue = map(_linear, _lit(probe, light))
        levels += [0.2126 * red + 0.7152 * green + 0.0722 * blue, max(red - green - blue, 0.0)]
    return levels


def _lit(color: Color, light: _Light) -> Color:
    bloom, threshold, saturation, contrast, brightness, tint = light[:6]
    grey = 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2]
    graded = []
    for part, filtered in zip(color, tint, strict=True):
        part += bloom * max(part - threshold, 0.0) / max(1.0 - threshold, 0.05)
        part += (part - grey) * saturation
        part += (part - 0.5) * contrast + brightness
        graded.append(min(max(part * filtered, 0.0), 1.0))
    edge = light.vignette * _VIGNETTE_SHARE
    color = mix((graded[0], graded[1], graded[2]), light.vignette_color, edge)
    return mix(color, light.fade_color, light.fade)


def _linear(part: float) -> float:
    """From sRGB."""
    return part / 12.92 if part <= 0.04045 else float(((part + 0.055) / 1.055) ** 2.4)
