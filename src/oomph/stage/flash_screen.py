"""Counts the flashes that effects on the whole screen make.

WCAG 2.3.1 calls two opposing changes of 10% in relative luminance a flash, and also a change to and
from saturated red. oomph cannot see the game's picture, so it works out what the frame would do to
a few flat colours and counts the changes of each.
"""

import operator
from collections import deque
from typing import NamedTuple

from oomph.stage.flash_area import EVERYWHERE, FlashArea
from oomph.stage.frame import BLACK, WHITE, Color, Curtain, Frame, mix

_PROBES: tuple[Color, ...] = (
    *((grey,) * 3 for grey in (0.0, 0.25, 0.4, 0.52, 0.63, 0.73, 0.82, 0.91, 1.0)),
    (1.0, 0.0, 0.0),
)
# Both are under WCAG's 0.1 and 20/320, to cover the colours between the probes.
LUMINANCE_CHANGE, _RED_CHANGE = 0.08, 0.055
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
    curtain: Curtain | None = None


_PLAIN = _Light()
_light_of = operator.attrgetter(*_Light._fields)


class _Meter:
    """Counts the opposing changes of one measure of one probe."""

    def __init__(self, rest: float, threshold: float) -> None:
        self._rest = self._level = self._low = self._high = rest
        self._threshold = threshold
        self._heading = 0
        self.leaving = False
        """Whether its last change took it away from rest."""
        self._changes: deque[float] = deque()

    def allows(self, level: float, now: float) -> bool:
        while self._changes and self._changes[0] < now - 1.0:
            self._changes.popleft()
        room = _MOST_CHANGES - len(self._changes)
        if abs(level - self._rest) > abs(self._level - self._rest) + 1e-9:
            # Leave rest only with room to come back, or the screen would stick at a flash's peak.
            turn = 1 if level > self._level else -1
            return room >= (1 if turn == self._heading else 2)
        return room >= 1 or not self.turn(level)

    def leaves(self, level: float) -> bool:
        return self.turn(level) * (level - self._rest) > self._threshold / 2

    def show(self, level: float, now: float) -> None:
        if turn := self.turn(level):
            self.leaving = self.leaves(level)
            self._heading = turn
            self._low = self._high = level
            self._changes.append(now)
        self._level, self._low, self._high = level, min(self._low, level), max(self._high, level)

    def turn(self, level: float) -> int:
        """1 or −1 if this level would start a rise or a fall, or else 0."""
        if self._heading <= 0 and level - self._low >= self._threshold:
            return 1
        if self._heading >= 0 and self._high - level >= self._threshold:
            return -1
        return 0


class ScreenLight:
    """Owns the light that the screen was last shown in, and a meter for each probe."""

    def __init__(self) -> None:
        thresholds = (LUMINANCE_CHANGE, _RED_CHANGE) * len(_PROBES)
        self._meters = list(map(_Meter, _levels(_PLAIN), thresholds))
        self._shown: tuple[object, ...] = _PLAIN

    def admit(self, frame: Frame, now: float, area: FlashArea, enabled: bool) -> bool:
        """False if the frame was one flash too many, and has been given the last one's light."""
        if (wanted := _light_of(frame)) == self._shown:
            return True
        readings = list(zip(self._meters, _levels(_Light(*wanted)), strict=True))
        allowed = [meter.allows(level, now) for meter, level in readings]
        # The probes pass their thresholds one by one, and that is a single flash.
        begins = any(meter.leaves(level) for meter, level in readings) and not any(
            meter.leaving and not meter.turn(level) for meter, level in readings
        )
        if enabled and (not all(allowed) or (begins and area.refused(EVERYWHERE))):
            for name, value in zip(_Light._fields, self._shown, strict=True):
                setattr(frame, name, value)
            return False
        self._shown = wanted
        for meter, level in readings:
            meter.show(level, now)
        area.add(EVERYWHERE if begins else 0)
        return True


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
    color, curtain = mix(color, light.fade_color, light.fade), light.curtain
    return mix(color, curtain.color, curtain.closed * curtain.opacity) if curtain else color


def _linear(part: float) -> float:
    """From sRGB."""
    return part / 12.92 if part <= 0.04045 else float(((part + 0.055) / 1.055) ** 2.4)
