"""Drives the motors of game pads."""

from typing import Any

import pygame

_HOLD_MS = 150  # renewed in every frame, so a game that stalls cannot leave a pad running


class Rumble:
    def __init__(self) -> None:
        self.chosen: dict[int, Any] = {}
        self.running: dict[int, Any] = {}

    def update(self, wanted: dict[int, tuple[float, float]]) -> None:
        for player in {*wanted, *self.running}:
            try:
                if player not in wanted:
                    self.running.pop(player).stop_rumble()
                elif pad := self._pad(player):
                    self.running[player] = pad
                    pad.rumble(*wanted[player], _HOLD_MS)
            except pygame.error:  # it was unplugged, or pygame has quit
                self.running.pop(player, None)

    def _pad(self, player: int) -> Any:
        if pad := self.chosen.get(player) or self.running.get(player):
            return pad
        if pygame.joystick.get_init() and player < pygame.joystick.get_count():
            return pygame.joystick.Joystick(player)
        return None
