"""Drives the motors of Panda3D's game pads."""

from typing import Any

from panda3d.core import InputDevice


class Rumble:
    def __init__(self, devices: Any) -> None:
        self._devices = devices
        self.pads: dict[int, Any] = {}
        self.running: dict[int, Any] = {}

    def update(self, wanted: dict[int, tuple[float, float]]) -> None:
        for player in self.running.keys() - wanted.keys():
            self.running.pop(player).set_vibration(0, 0)
        for player, motors in wanted.items():
            pad = self.running.get(player) or self.pads.get(player) or self._connected(player)
            if pad is not None:
                pad.set_vibration(*motors)
                self.running[player] = pad

    def _connected(self, player: int) -> Any:
        pads = self._devices.get_devices(InputDevice.DeviceClass.gamepad)
        return pads[player] if player < len(pads) else None
