"""The part of `Audio` that knows sounds by name."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oomph.audio.engine import AudioEngine
from oomph.audio.sounds.preload import Preload
from oomph.audio.sounds.sound import SoundInfo

if TYPE_CHECKING:
    from oomph.data.loader import Loader


class SoundControls:
    _engine: AudioEngine

    def register(
        self, name: str, source: Any, *, sample_rate: int | None = None, **options: Any
    ) -> None:
        """Names a sound, replacing any of that name. Sounds that are playing go on.

        `source` is a path, a file's bytes, an open file, an array of samples at `sample_rate`
        (by default the mixer's), a `Synth`, an engine's own sound or asset, or a list of those to
        pick from. A file is checked now, and decoded by `preload` or by its first play. A `{word}`
        in a path stands for the parameter of that name.

        The options, with times in seconds and distances in the game's units:

        - `bus` ("sfx"), `priority` (2, of 1 to 4), `max_instances`, `cooldown` (0), `crowd` (True)
        - `volume` (1) and `speed` (1): a number, or a range to draw from for each play
        - `loudness`: "auto", "off" or a target in LUFS (its bus's)
        - `loop` (False), `loop_start` and `loop_end` (the file's own loop, or all of it)
        - `near` and `far` (10 and 100 base units), `rolloff` ("inverse_tapered"), `doppler` (0)
        - `cues` (name to time), `bpm`, `beats_per_bar` (4), `caption`, `subtitle`
        - `duck` (bus to scale, while it plays)
        - `stream` (for files over 10 s), `resample` ("cubic", or "sinc" for music)
        """
        self._engine.bank.register(name, source, sample_rate, options)

    def unregister(self, name: str) -> None:
        """Forgets a sound. Its memory is freed once it has stopped playing."""
        self._engine.bank.unregister(name)

    def load(self, path: str | os.PathLike[str]) -> None:
        """Registers all that a TOML file says about the audio or, if any is wrong, none of it."""
        self._loader.load(path)

    def unload(self, path: str | os.PathLike[str]) -> None:
        """Forgets what a file defined. Whatever it had replaced comes back."""
        self._loader.unload(path)

    @functools.cached_property
    def _loader(self) -> "Loader":
        from oomph.audio import sections  # only a game with files needs it

        return sections.loader(self._engine)

    def preload(self, names: Iterable[str] | None = None) -> Preload:
        """Reads some sounds, or all, on a worker thread. After that no play opens a file."""
        wanted = self.names if names is None else [names] if isinstance(names, str) else names
        return Preload([self._engine.bank.get(name) for name in wanted])

    def assets(self) -> list[Path]:
        """Every file that a registered sound uses."""
        return self._engine.bank.assets()

    @property
    def names(self) -> list[str]:
        """The registered sounds. `name in audio` asks about one."""
        return list(self._engine.bank.sounds)

    def __contains__(self, name: object) -> bool:
        return name in self._engine.bank

    def info(self, name: Any) -> SoundInfo:
        """What a play of a sound would be like. It raises if `play` would not know the sound."""
        return self._engine.bank.get(name).info

    def duration(self, name: str) -> float:
        """A sound's length in seconds at speed 1, or its longest. It may read the whole file."""
        sound = self._engine.bank.get(name)
        sound.refresh()
        return max(variation.clip.duration(exact=True) for variation in sound.variations)
