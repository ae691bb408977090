"""Keeps the frames and the sound of an offline run, and writes them as a GIF and a WAV."""

import zlib
from pathlib import Path

import numpy as np
import pygame
import soundfile
from numpy.typing import NDArray
from PIL import Image

FPS = 25
"""A GIF counts time in hundredths of a second, so its rate has to divide 100."""
_SIZE = (640, 360)
_COLORS = 255  # one more is the transparent one, which marks the pixels that did not change
_SAMPLED = 16  # frames that the palette is chosen from


class Film:
    def __init__(self) -> None:
        self._frames: list[bytes] = []

    def add(self, surface: pygame.Surface) -> None:
        small = pygame.transform.smoothscale(surface, _SIZE)
        self._frames.append(zlib.compress(pygame.image.tobytes(small, "RGB"), 1))

    def save(self, path: Path) -> None:
        # With one palette and no dither, what stands still neither flickers nor costs any bytes.
        sampled = self._frames[:: max(len(self._frames) // _SAMPLED, 1)]
        sheet = np.concatenate([np.asarray(_image(frame))[::3, ::3] for frame in sampled])
        palette = Image.fromarray(sheet).quantize(_COLORS, Image.Quantize.MAXCOVERAGE, kmeans=8)
        first, *rest = (
            _image(frame).quantize(palette=palette, dither=Image.Dither.NONE)
            for frame in self._frames
        )
        first.save(path, save_all=True, append_images=rest, duration=1000 // FPS, loop=0)


def _image(frame: bytes) -> Image.Image:
    return Image.frombytes("RGB", _SIZE, zlib.decompress(frame))


def save_sound(path: Path, samples: NDArray[np.float32], sample_rate: int) -> None:
    with path.open("wb") as file:  # so that a failure is an OSError that says why
        soundfile.write(file, samples, sample_rate, "PCM_16", format="WAV")
