"""Runs the `oomph` command in a real window, presses its keys and looks at its pixels."""

import contextlib
import os
import subprocess
import sys

import numpy as np
from PIL import ImageGrab

from support.needs import program
from support.pulse import wait_until


class Window:
    def __init__(self, process, env):
        self.process, self._env = process, env

    def pixels(self, left, top, right, bottom):
        """Whole numbers from 0 to 255, of shape (rows, columns, 3)."""
        assert self.process.poll() is None, self.process.stderr.read()
        image = ImageGrab.grab((left, top, right, bottom), xdisplay=self._env["DISPLAY"])
        return np.asarray(image.convert("RGB"), int)

    def wait_for(self, color, at, what):
        x, y = at
        wait_until(lambda: abs(self.pixels(x, y, x + 1, y + 1) - color).max() < 12, what, 40)

    def do(self, *words):
        """Runs xdotool."""
        subprocess.run([program("xdotool"), *map(str, words)], env=self._env, check=True)

    def quit(self):
        """Presses Escape, and gives what the command printed as errors."""
        self.do("key", "Escape")
        errors = self.process.communicate(timeout=30)[1]
        assert self.process.returncode == 0, errors
        return errors


@contextlib.contextmanager
def oomph_window(display, *arguments, **variables):
    """Its top left corner is the screen's."""
    env = os.environ | display | {"SDL_VIDEO_WINDOW_POS": "0,0"} | variables
    command = [sys.executable, "-m", "oomph", *map(str, arguments)]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            window = Window(process, env)
            wait_until(lambda: window.pixels(0, 0, 300, 300).any(), "the window", 60)
            window.do("mousemove", 700, 300)  # with no window manager, keys go where the mouse is
            yield window
        finally:
            process.kill()
