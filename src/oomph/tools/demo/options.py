"""The options screen. It only writes to `oomph.Settings`: whatever is bound to that follows."""

import pygame

import oomph
from oomph.tools.drawing import DIM, GOLD, INK, PANEL, RAISED, WHITE, Pen, plate

_ROWS = {
    "volume.master": "Volume",
    "volume.music": "Music",
    "volume.sfx": "Sound effects",
    "volume.ambient": "Ambience",
    "volume.voice": "Voice",
    "mono": "Mono",
    "comfort.motion": "Camera motion",
    "comfort.flash": "Flashes",
    "comfort.post": "Screen effects",
    "comfort.hit_stop": "Hit stop",
    "comfort.rumble": "Rumble",
}
_PANEL = pygame.Rect(252, 48, 520, 480)


class Options:
    def __init__(self, settings: oomph.Settings) -> None:
        self._settings, self._row, self._pen = settings, 0, Pen()

    def press(self, key: int) -> None:
        self._row = (self._row + (key == pygame.K_DOWN) - (key == pygame.K_UP)) % len(_ROWS)
        if step := (key == pygame.K_RIGHT) - (key == pygame.K_LEFT):
            name = list(_ROWS)[self._row]
            self._set(name, self._settings[name] + step * (1 if name == "mono" else 0.1))

    def drag(self, mouse: tuple[int, int]) -> None:
        for row, name in enumerate(_ROWS):
            if (slider := _slider(row)).inflate(24, 22).collidepoint(mouse):
                self._row = row
                self._set(name, (mouse[0] - slider.x) / slider.width)

    def draw(self, screen: pygame.Surface) -> None:
        write = self._pen.write
        screen.fill((110, 110, 120), special_flags=pygame.BLEND_RGB_MULT)
        plate(screen, _PANEL, PANEL, 16)
        write(screen, "Options", 40, center=(_PANEL.centerx, _PANEL.y + 34))
        for row, (name, label) in enumerate(_ROWS.items()):
            slider, value = _slider(row), self._settings[name]
            color = GOLD if row == self._row else WHITE
            write(screen, label, 26, color, midleft=(_PANEL.x + 36, slider.centery))
            plate(screen, slider, RAISED)
            filled = pygame.Rect(slider.topleft, (slider.width * min(value, 1), slider.height))
            plate(screen, filled, GOLD if row == self._row else DIM)
            plate(screen, pygame.Rect(filled.right - 7, slider.y - 5, 14, 20), color, 5)
            shown = ("on" if value else "off") if name == "mono" else f"{value:.0%}"
            write(screen, shown, 24, color, midright=(_PANEL.right - 30, slider.centery))
        keys = "Arrows or the mouse change     O saves and goes back"
        write(screen, keys, 21, DIM, on=INK, center=(_PANEL.centerx, _PANEL.bottom - 28))

    def _set(self, name: str, value: float) -> None:
        self._settings[name] = value > 0.5 if name == "mono" else round(min(max(value, 0), 1), 2)


def _slider(row: int) -> pygame.Rect:
    return pygame.Rect(_PANEL.x + 210, _PANEL.y + 76 + 32 * row + 12 * (row > 5), 210, 10)
