"""Plays a step of the tutorial, unchanged, with a scripted mouse and a steady clock."""

import contextlib
import functools
import random
from types import SimpleNamespace
from unittest import mock

import pygame

import oomph
import oomph.engines.pygame

FPS, RATE = 60, 48_000


class Player:
    """Owns the game's globals, the mouse, and the sound of each frame so far."""

    def __init__(self):
        self.game, self.sound = SimpleNamespace(), []
        self.mouse, self.pressed = (620, 400), False

    def play(self, program, script):
        """Runs the game until `script`, a generator that yields once for each frame, is over."""
        audio = oomph.Audio.offline(space=oomph.Space.SCREEN, sample_rate=RATE, seed=1)
        attach = functools.partial(oomph.engines.pygame.attach, audio=audio, seed=1, quality=1)

        def flip():
            self.sound.append(audio.render(RATE // FPS))
            if next(script, self) is self:
                pygame.event.post(pygame.event.Event(pygame.QUIT))

        stand_ins = {
            "oomph.engines.pygame.attach": attach,
            "pygame.display.flip": flip,
            "pygame.time.Clock": lambda: SimpleNamespace(tick=lambda fps: 1000 / FPS),
            "pygame.mouse.get_pos": lambda: self.mouse,
            "pygame.mouse.get_pressed": lambda: (self.pressed, False, False),
        }
        with audio, contextlib.ExitStack() as stack:
            stack.callback(pygame.quit)
            for name, stand_in in stand_ins.items():
                stack.enter_context(mock.patch(name, stand_in))
            random.seed(5)
            self.game.__file__ = str(program)
            exec(compile(program.read_bytes(), program, "exec"), vars(self.game))

    def wait(self, seconds):
        yield from range(round(seconds * FPS))

    def move(self, to, seconds=0.2):
        start, frames = pygame.Vector2(self.mouse), round(seconds * FPS)
        for frame in range(frames):
            self.mouse = tuple(start.smoothstep(to, (frame + 1) / frames))
            yield

    def click(self, slime):
        """Ends in the frame that shows the click."""
        yield from self.move(slime.rect.move(0, 14).center)
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=self.mouse, button=1))
        self.pressed = True
        yield from range(1)
        self.pressed = False

    def kill(self, slime):
        for _ in range(slime.lives):
            yield from self.wait(0.15)
            yield from self.click(slime)

    def escape(self):
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE))
        yield

    def drag(self, bar, share):
        yield from self.move(bar.midright, 0.3)
        self.pressed = True
        yield from self.move((bar.x + share * bar.width, bar.centery), 0.5)
        yield
        self.pressed = False

    def slimes(self):
        """From the nearest to the wall."""
        return sorted(self.game.slimes, key=lambda slime: slime.x)
