"""Drives the motors of pyglet's controllers. pyglet has them only for XInput and evdev pads."""

import contextlib
import sys
from typing import Any

import pyglet

from oomph.engines.common import Notices

_HOLD = 0.15  # seconds, renewed in every frame, so a game that stalls cannot leave a pad running


class Rumble:
    """Owns the players' pads, and the memory of which are running."""

    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self.pads: dict[int, Any] = {}
        self.running: dict[int, Any] = {}

    def update(self, wanted: dict[int, tuple[float, float]]) -> None:
        """Runs each player's low and high motor at that strength, and stops the rest."""
        if wanted and not self.pads and _any_open():
            self._notices.cannot_show("rumble", "set feel.pads[0] to the player's open controller")
        for player in {*wanted, *self.running}:
            pad = self.running.pop(player, None) or self.pads.get(player)
            with contextlib.suppress(OSError):  # it was unplugged
                if pad is None or not pad.device.is_open:
                    continue
                if type(pad) is pyglet.input.Controller:  # whose rumble methods do nothing
                    reason = "pyglet rumbles only XInput pads on Windows and evdev pads on Linux"
                    self._notices.cannot_show("rumble on this pad", reason)
                elif player in wanted:
                    pad.rumble_play_strong(wanted[player][0], _HOLD)
                    pad.rumble_play_weak(wanted[player][1], _HOLD)
                    self.running[player] = pad
                else:
                    pad.rumble_stop_strong()
                    pad.rumble_stop_weak()


def _any_open() -> bool:
    """Whether the game has opened a pad that could rumble.

    It reads only what pyglet has in memory: `get_controllers` can take seconds on Windows.
    """
    if xinput := sys.modules.get("pyglet.input.win32.xinput"):
        return any(device.is_open for device in xinput.get_devices())
    if evdev := sys.modules.get("pyglet.input.linux.evdev"):
        watched = pyglet.app.platform_event_loop.select_devices  # type: ignore[attr-defined]
        return any(isinstance(device, evdev.EvdevDevice) for device in watched)
    return False
