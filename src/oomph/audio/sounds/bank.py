"""Sounds by name, from calls and from data files."""

import os
import weakref
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from oomph.audio.mixing.buses import Buses
from oomph.audio.sounds.clip import Clip
from oomph.audio.sounds.engine_sounds import clip_of, is_pygame_sound
from oomph.audio.sounds.sound import Sound, SoundEntry, SoundOptions
from oomph.base import checks
from oomph.base.convert import convert, dotted, located
from oomph.base.datafile import find_file, read_table
from oomph.base.errors import OomphError, hint, unknown

_FILE_SUFFIXES = (".wav", ".ogg", ".oga", ".opus", ".flac", ".mp3", ".aif", ".aiff")


class _BankFile(msgspec.Struct):
    sounds: dict[str, SoundEntry] = {}
    # These belong to `Feel`, which reads the same file.
    responses: dict[str, Any] = {}
    profiles: dict[str, Any] = {}


class Bank:
    """Owns the registered sounds, and the clips that they share."""

    def __init__(self, buses: Buses, unit: float, sample_rate: int) -> None:
        self._buses, self._unit, self._sample_rate = buses, unit, sample_rate
        self.sounds: dict[str, Sound] = {}
        # Sounds that name one file share its samples, across a reload too.
        self._clips: weakref.WeakValueDictionary[object, Clip] = weakref.WeakValueDictionary()
        self._pygame_sounds: weakref.WeakKeyDictionary[Any, Sound] = weakref.WeakKeyDictionary()

    def get(self, name: Any) -> Sound:
        if isinstance(name, str) and name in self.sounds:
            return self.sounds[name]
        if is_pygame_sound(name):
            return self._pygame_sound(name)
        if _looks_like_a_path(name):
            path = os.fspath(name)
            advice = hint(path, filter(_looks_like_a_path, self.sounds))
            raise OomphError(f"unknown sound {path!r}{advice or '; register the file first'}")
        raise unknown("sound", checks.instance("a sound's name", name, str), self.sounds)

    def named_or_file(self, name: Any) -> Sound:
        """A registered sound, or else a nameless one if `name` looks like a path."""
        if _looks_like_a_path(name) and name not in self.sounds:
            return self.sound(os.fspath(name), [self._file(Path(), name)], SoundOptions())
        return self.get(name)

    def register(
        self, name: str, source: Any, sample_rate: int | None, options: Mapping[str, Any]
    ) -> None:
        if not isinstance(name, str) or not name:
            raise checks.wrong("a sound's name", "some text", name)
        with located(f"sound {name!r}"):
            if is_pygame_sound(source):
                options = {"volume": source.get_volume(), **options}
            checked = convert(dict(options), SoundOptions)
            if isinstance(source, Iterator) and not _is_file(source):  # such as a glob
                source = list(source)
            sources = list(source) if _is_pool(source) else [source]
            if sample_rate is not None:
                sample_rate = checks.whole("sample_rate", sample_rate, 1_000, 768_000)
                if all(map(_is_file, sources)):
                    raise OomphError("sample_rate is for arrays; a file has its own")
            clips = [self._clip(each, sample_rate or self._sample_rate) for each in sources]
            self.sounds[name] = self.sound(name, clips, checked)

    def load(self, path: str | os.PathLike[str]) -> None:
        entries = convert(read_table(path), _BankFile, file=path).sounds
        self.prepare(entries, Path(path))()

    def prepare(self, entries: Mapping[str, SoundEntry], file: Path) -> Callable[[], None]:
        """Checks every entry and changes nothing. Calling the result registers them all."""
        sounds = {}
        for name, entry in entries.items():
            key = f"{file}: {dotted('sounds', name)}"
            with located(f"{key}.file"):
                written = [entry.file] if isinstance(entry.file, str) else entry.file
                clips = [self._file(file.parent, each) for each in written]
            with located(key):
                sounds[name] = self.sound(name, clips, entry)
        return lambda: self.sounds.update(sounds)

    def assets(self) -> list[Path]:
        clips = (variation.clip for sound in self.sounds.values() for variation in sound.variations)
        return list(dict.fromkeys(clip.path for clip in clips if clip.path))

    def sound(self, name: str, clips: list[Clip], options: SoundOptions) -> Sound:
        """One that is not registered."""
        return Sound(name, clips, options, self._buses, self._unit)

    def _pygame_sound(self, source: Any) -> Sound:
        """A nameless sound, at the volume that the game has set on it."""
        sound, volume = self._pygame_sounds.get(source), source.get_volume()
        if sound is None or sound.options.volume != volume:
            clip = sound.variations[0].clip if sound else clip_of(source)
            sound = self.sound("pygame Sound", [clip], SoundOptions(volume=volume, stream=False))
            self._pygame_sounds[source] = sound
        return sound

    def _clip(self, source: Any, sample_rate: int) -> Clip:
        if is_pygame_sound(source):
            return clip_of(source)
        if isinstance(source, str | os.PathLike):
            return self._file(Path(), source)
        if not _is_file(source):
            return Clip.of_array(source, sample_rate, "the array")
        try:
            data = bytes(source.read() if hasattr(source, "read") else source)
        except (OSError, ValueError, TypeError) as error:
            raise OomphError(f"the file must be open for reading bytes ({error})") from error
        return Clip.of_file(data, "the file")

    def _file(self, folder: Path, written: str | os.PathLike[str]) -> Clip:
        # Absolute, so that it is still found after the game changes its working folder.
        path = find_file(folder, os.fspath(written)).absolute()
        status = path.stat()
        version = path, status.st_mtime_ns, status.st_size
        clip = self._clips.get(version) or Clip.of_file(path, repr(os.fspath(written)))
        self._clips[version] = clip
        return clip


def _looks_like_a_path(name: Any) -> bool:
    if isinstance(name, str):
        return name.lower().endswith(_FILE_SUFFIXES)
    return isinstance(name, os.PathLike)


def _is_file(source: Any) -> bool:
    kinds = (str, os.PathLike, bytes, bytearray, memoryview)
    return isinstance(source, kinds) or hasattr(source, "read")


def _is_pool(source: Any) -> bool:
    """A list of numbers, or of pairs of them, is samples. Any other is a pool to pick from."""
    if not isinstance(source, list | tuple):
        return False
    if not source:
        raise OomphError("the list is empty")
    return not isinstance(source[0], int | float | np.number | list | tuple)
