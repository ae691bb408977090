"""Takes a `pygame.mixer.Sound`, or the stand-in's, without importing pygame."""

from typing import Any, Protocol

import numpy as np

from oomph.audio.sounds.clip import Clip
from oomph.base.errors import OomphError

_LABEL = "the pygame Sound"


class PygameSound(Protocol):
    def get_raw(self) -> bytes: ...
    def get_length(self) -> float: ...
    def get_volume(self) -> float: ...


def is_pygame_sound(thing: object) -> bool:
    return hasattr(thing, "get_raw") and hasattr(thing, "get_length")


def clip_of(sound: Any) -> Clip:
    if isinstance(clip := getattr(sound, "_oomph_clip", None), Clip):
        return clip
    try:
        seconds = sound.get_length()
    except RuntimeError as error:  # pygame.error
        raise OomphError(f"{_LABEL} cannot be read: {error}") from error
    if not seconds:
        raise OomphError(f"{_LABEL} has no samples")
    samples = np.asarray(sound)
    # On a surround device pygame pads every sound with more channels.
    front = samples.reshape(len(samples), -1)[:, :2]
    return Clip.of_array(front, round(len(samples) / seconds), _LABEL)
