"""Steps one play to its end, and keeps its pictures, its sound and its values."""

import math
from dataclasses import dataclass

import numpy as np
import pygame
from numpy.typing import NDArray

import oomph
from oomph.tools.dummy import DummyScene
from oomph.tools.film import FPS, Film

LONGEST = 10  # seconds, for a response that goes on until it is stopped
STEPS_A_SECOND = 8 * FPS
_TAIL = 0.2  # seconds of rest at the end


@dataclass
class Moment:
    frame: oomph.Frame
    look: oomph.Look
    time_scale: float
    ducks: dict[str, float]


@dataclass
class Take:
    session: oomph.Session
    space: oomph.Space
    moments: list[Moment]
    """One for each step, from 0 s on."""
    samples: NDArray[np.float32]
    film: Film
    cut_short: bool


def shoot(
    feel: oomph.Feel,
    audio: oomph.Audio,
    scene: DummyScene,
    stage: pygame.Surface,
    session: oomph.Session,
) -> Take:
    space = feel.listener.space
    moments, blocks, film, busy_at = [], [], Film(), 0
    for step in range(LONGEST * STEPS_A_SECOND):
        scene.update(feel.update(1 / STEPS_A_SECOND if step else 0.0))
        state = audio.snapshot()
        ducks = {bus.name: bus.duck for bus in state.buses}
        moments.append(
            Moment(feel.frame, feel.look(scene.target), feel.effective_time_scale, ducks)
        )
        blocks.append(audio.render(audio.sample_rate // STEPS_A_SECOND))
        if step % (STEPS_A_SECOND // FPS) == 0:
            scene.draw(stage)
            film.add(stage)
        moving = feel.particles.count or math.hypot(*feel.frame.offset) >= space.unit / 20
        if moving or state.active_count or state.ducks or not session.done:
            busy_at = step
        elif step - busy_at >= _TAIL * STEPS_A_SECOND:
            break
    return Take(session, space, moments, np.concatenate(blocks), film, cut_short=not session.done)
