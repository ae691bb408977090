"""Drives the motors of Panda3D's game pads."""

import contextlib
from typing import Any

from panda3d.core import InputDevice


class Rumble:
    """Owns the choice of each player's pad, and knows which are running."""

    def __init__(self, devices: Any) -> None:
        self._devices = devices
        self.pads: dict[int, Any] = {}
        self.running: dict[int, Any] = {}

    def update(self, wanted: dict[int, tuple[float, float]]) -> None:
        for player in self.running.keys() - wanted.keys():
            _drive(self.running.pop(player), 0, 0)
        for player, motors in wanted.items():
            pad = self.running.pop(player, None) or self.pads.get(player) or self._numbered(player)
            if pad is not None and _drive(pad, *motors):
                self.running[player] = pad

    def _numbered(self, player: int) -> Any:
        pads = self._devices.get_devices(InputDevice.DeviceClass.gamepad)
        return pads[player] if player < len(pads) else None


def _drive(pad: Any, strong: float, weak: float) -> bool:
    """False if the pad is unplugged."""
    # On Windows Panda3D asserts that it is connected, and another thread may have just seen it go.
    with contextlib.suppress(AssertionError):
        if pad.connected:
            pad.set_vibration(strong, weak)
            return True
    return False
