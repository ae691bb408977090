"""Drives the motors of pyglet's controllers."""

import contextlib
from typing import Any

import pyglet

_HOLD = 0.15  # seconds, renewed in every frame, so a game that stalls cannot leave a pad running


class Rumble:
    def __init__(self) -> None:
        self.pads: dict[int, Any] = {}
        self.running: dict[int, Any] = {}

    def update(self, wanted: dict[int, tuple[float, float]]) -> None:
        for player in {*wanted, *self.running}:
            pad = self.running.pop(player, None) or self.pads.get(player)
            with contextlib.suppress(OSError):  # it was unplugged
                if pad is None or not pad.device.is_open:
                    continue
                if player in wanted:
                    pad.rumble_play_strong(wanted[player][0], _HOLD)
                    pad.rumble_play_weak(wanted[player][1], _HOLD)
                    self.running[player] = pad
                else:
                    pad.rumble_stop_strong()
                    pad.rumble_stop_weak()


def any_connected() -> bool:
    try:
        return bool(pyglet.input.get_controllers())
    except OSError:  # a Linux with no /dev/input
        return False
