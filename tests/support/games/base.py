"""What the four games have in common, and ways to read their pictures."""

import numpy as np

from oomph import Audio, Response

WIDTH, HEIGHT = 320, 180
HERO_SIZE, HUD_SIZE, SQUARE = 32, 12, 20
HERO, HUD, CLEAR = (240, 120, 40), (0, 255, 0), (255, 0, 255)
DARK, LIGHT = (20, 40, 80), (60, 110, 160)
STEP = 1 / 60


def backdrop():
    rows, columns = np.indices((HEIGHT, WIDTH)) // SQUARE
    return np.where(((rows + columns) % 2)[..., None], LIGHT, DARK).astype(np.uint8)


def where(picture, color, tolerance=12):
    """A mask of the pixels that have about this colour."""
    return np.abs(picture - np.array(color)).max(axis=2) <= tolerance


def box(mask):
    """The centre, from the middle of the picture with y up, and the size of what is marked."""
    rows, columns = np.nonzero(mask)
    x = (columns.min() + columns.max() + 1 - mask.shape[1]) / 2
    y = (mask.shape[0] - rows.min() - rows.max() - 1) / 2
    return x, y, np.ptp(columns) + 1, np.ptp(rows) + 1


class BaseGame:
    """Lengths given to a game are in pixels at the hero's distance, with y up."""

    pixel = 1.0
    """The game's units in one such pixel."""

    def start(self, attach, space, **options):
        self.audio = Audio.offline(space=space, seed=1)
        self.feel = attach(audio=self.audio, seed=1, quality=1.0, **options)
        self.step()
        self.rest = self.picture()

    def play(self, *handlers, **context):
        self.feel.register("test", Response(list(handlers)))
        return self.feel.play("test", **{"target": self.hero} | context)

    def after(self, seconds):
        """The picture a while later."""
        self.step(seconds)
        return self.picture()

    def assert_returns_to_rest(self):
        self.step(3.0)
        self.step(3.0)
        changed = np.argwhere((self.picture() != self.rest).any(axis=2))
        assert not len(changed), f"{len(changed)} pixels differ, from {changed[0]} to {changed[-1]}"
