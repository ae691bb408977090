"""`oomph preview`: a window that plays a file's responses on a dummy, again at every save.

`workbench` holds what is chosen and plays it, and `panels` draws the lists and the timeline.
"""

from pathlib import Path
from typing import Annotated

import pygame
from typer import Argument

import oomph
from oomph.engines.pygame import attach
from oomph.tools import window
from oomph.tools.preview.panels import SCENE, SIZE, Panels
from oomph.tools.preview.workbench import Workbench
from oomph.tools.tuning import BusOption, buses_with


def command(
    file: Annotated[Path, Argument(help="A TOML file of sounds and responses.")],
    response: Annotated[str | None, Argument(help="The one to start with.")] = None,
    bus: BusOption = None,
) -> None:
    """Try a file's responses on a dummy. It replays whenever the file is saved."""
    stage = pygame.Surface(SCENE.size)
    with (
        oomph.Audio(space=oomph.Space.SCREEN, buses=buses_with(bus)) as audio,
        attach(stage, audio=audio, quality=1.0, gameplay=False) as feel,
    ):
        bench = Workbench(feel, audio, SCENE.size, file, response)
        if not window.has_display():
            raise oomph.OomphError("there is no display; oomph render works without one")
        screen = window.open_window("oomph preview", SIZE)
        panels, clock = Panels(bench), pygame.time.Clock()
        bench.fire()
        while True:
            for event in pygame.event.get():
                key = event.key if event.type == pygame.KEYDOWN else None
                if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                    return
                if key:
                    panels.press(key, back=bool(event.mod & pygame.KMOD_SHIFT))
                elif event.type == pygame.MOUSEBUTTONDOWN and event.button in (1, 3):
                    panels.click(event.pos, back=event.button == 3)
            bench.update(min(clock.tick(60) / 1000, 0.1))
            bench.scene.draw(stage)
            screen.blit(stage, SCENE)
            panels.draw(screen)
            pygame.display.flip()
