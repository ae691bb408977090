"""The sections of a data file that belong to the audio. To add one, give it a line here."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from oomph.audio.parts import AudioParts
from oomph.audio.sounds.sound import SoundEntry
from oomph.audio.soundtrack.definition import Music
from oomph.audio.soundtrack.soundscape import SoundscapeOptions
from oomph.base import checks
from oomph.base.sections import PARAMS, Home, Reading, Section
from oomph.base.steps import finish

_OF_A_FEEL = ("particles", "profiles", "responses")


def _sounds(parts: AudioParts) -> Home:
    return Home(
        parts.bank.sounds,
        lambda name, entry, file: parts.bank.prepare({name: entry}, file),
        lambda _: None,  # the game may still play it by name
        parts.bank.offered,
    )


def _files_of(entry: SoundEntry) -> list[str]:
    return [entry.file] if isinstance(entry.file, str) else entry.file


def _registry(owner: Any) -> Home:
    return Home(owner.registered, lambda name, new, _: partial(owner.register, name, new))


AUDIO_SECTIONS = {
    "sounds": Section("sound", SoundEntry, _sounds, _files_of),
    "music": Section("music", Music, lambda parts: _registry(parts.music), also="sound"),
    "soundscapes": Section(
        "soundscape", SoundscapeOptions, lambda parts: _registry(parts.ambiences)
    ),
}


def load(parts: AudioParts, path: str | os.PathLike[str]) -> None:
    """Registers all that a file says about the audio or, if it has a mistake, nothing."""
    if not isinstance(path, str | os.PathLike):
        raise checks.wrong("path", "the path of a TOML file", path)
    reading = Reading({"params": PARAMS, **AUDIO_SECTIONS}, parts, Path(path), skipped=_OF_A_FEEL)
    finish(reading.read())
    reading.install()
