"""Checks one sound at a time: its options, its files, its cues and the seam of its loop."""

import functools
import importlib
import importlib.util
import itertools
import math
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from oomph.audio.engine import AudioEngine
from oomph.audio.sounds import decode
from oomph.audio.sounds.clip import Clip
from oomph.audio.sounds.decode.files import described
from oomph.audio.sounds.decode.samples import check_size
from oomph.audio.sounds.sound import SoundEntry, SoundOptions
from oomph.audio.sounds.variation import Variation
from oomph.core.errors import OomphError
from oomph.core.filenames import (
    Listing,
    as_written,
    find_versions,
    spelled_as_on_disk,
    with_words,
    words_in,
)
from oomph.data.by import By, word_for
from oomph.data.convert import convert
from oomph.data.definition import bys_in, plain_forms
from oomph.data.keys import dotted
from oomph.data.params import Parameter, check_name
from oomph.tools.check.report import Report
from oomph.tools.check.stems import Length, song_of

_AROUND_A_SEAM = 2048  # frames on either side: a whole period of the lowest note
_FAINTEST_CLICK = 0.02  # −34 dB
_STANDS_OUT = 3.0
_MOST_MISSING = 100  # that are listed for one path
_FOR_PYGAME = (".mod", ".xm", ".s3m", ".it", ".mid", ".midi", ".wv")
_SOURCES = ("file", "synth")
_OF_THE_FILE = ("stream", "loop_start", "loop_end")


class _Scan(NamedTuple):
    frames: int
    click: float
    """The size of the jump where the loop wraps, or 0 if it is no more than the sound's own."""


class Sounds:
    def __init__(self, report: Report, engine: AudioEngine, stems: set[str]) -> None:
        self._report, self._bank, self._stems = report, engine.bank, stems
        self._listing = functools.cache(Listing)
        self._silence = Clip.of_array([0.0], 48_000, "the sound")
        self._scans: dict[object, _Scan] = {}
        self._worded: list[tuple[Path, str, str, list[dict[str, str]]]] = []
        self.bys: list[tuple[Path, str, By]] = []
        self.lengths: dict[str, Length | None] = {}
        """For every sound seen, the length of its loop, if it has one file and that decodes."""

    def check(self, file: Path, name: str, table: Any) -> None:
        report, key = self._report, dotted("sounds", name)
        self.lengths[name] = None
        if not isinstance(table, dict):
            report.error(
                file, key, "invalid", f'{key} must be a table, such as {{ file = "a.ogg" }}'
            )
            return
        sources = {word: value for word, value in table.items() if word.casefold() in _SOURCES}
        others = {word: value for word, value in table.items() if word not in sources}
        # With a file in place, so that a slip for "file" gets the right hint.
        valid, entry = report.valid_part(file, key, {"file": ""} | others, SoundEntry)
        self.bys += [(file, key, by) for by in bys_in(entry)]
        options = next(plain_forms(entry))
        with report.noting(file, key, "invalid"):
            # What depends on its files is checked with each of them, below.
            apart = {k: v for k, v in valid.items() if k.casefold() not in _OF_THE_FILE}
            rest = entry if apart == valid else convert(apart, SoundEntry)
            self._bank.sound(name, [self._silence], rest)
        files: list[str] = []
        with report.noting(file, key, "invalid"):
            source = convert(sources, SoundEntry, key=key)
            files = source.files
            if source.synth is not None:
                sound = self._bank.prepare(name, entry.replace(file=None, synth=source.synth), file)
                self._check_cues(file, key, sound.variations[0].clip, options)
        for each in files:
            if words_in(file.parent, each):
                self._check_versions(file, name, each, options)
                continue
            if _import_engine_for(each):  # only the game's own loader knows how to ask it
                with report.noting(file, key, "unplayable"):
                    self._bank.prepare(name, convert(valid | {"file": each}, SoundEntry), file)
                continue
            path = None
            with report.noting(file, f"{key}.file", "missing_file"):
                path = self._find(file, key, each)
            if path is not None:
                with report.noting(file, key, "unplayable"):
                    seconds = self._decode(file, name, path, repr(each), options)
                    self.lengths[name] = Length(file, seconds) if len(files) == 1 else None

    def check_words(self, declared: Mapping[str, Parameter]) -> None:
        """Every path needs a file for each declared word or, with none, for each that any has."""
        seen: dict[str, dict[str, None]] = {}
        for *_, versions in self._worded:
            for param, word in (pair for words in versions for pair in words.items()):
                seen.setdefault(param, {})[word] = None
        for param, parameter in declared.items():
            if parameter.values:
                seen[param] = dict.fromkeys(map(word_for, parameter.values))
        for file, key, written, versions in self._worded:
            params, found = list(versions[0]), {tuple(words.values()) for words in versions}
            wanted = itertools.product(*(seen[param] for param in params))
            missing = (words for words in wanted if words not in found)
            for words in itertools.islice(missing, _MOST_MISSING):
                path = with_words(written, dict(zip(params, words, strict=True)))
                self._report.error(file, f"{key}.file", "missing_file", f"there is no {path!r}")

    def _check_versions(self, file: Path, name: str, written: str, options: SoundOptions) -> None:
        key, versions = dotted("sounds", name), find_versions(file.parent, written)
        if versions:
            self._worded.append((file, key, written, [words for _, words in versions]))
        else:
            self._report.error(file, f"{key}.file", "missing_file", f"no file fits {written!r}")
        with self._report.noting(file, key, "invalid"):
            for param in words_in(file.parent, written):
                check_name(param)
        for path, words in versions:
            with self._report.noting(file, key, "unplayable"):
                label = repr(with_words(written, words))
                self._decode(file, name, path, label, options)

    def _find(self, file: Path, key: str, written: str) -> Path:
        path = spelled_as_on_disk(file.parent, written, self._listing)
        typed = file.parent / as_written(written)
        if unicodedata.normalize("NFC", str(typed)) != unicodedata.normalize("NFC", str(path)):
            self._report.warning(
                file,
                f"{key}.file",
                "letter_case",
                f"{written!r} differs in letter case from {path}; oomph finds it, but on Linux "
                "other programs will not",
            )
        return path

    def _decode(
        self, file: Path, name: str, path: Path, label: str, options: SoundOptions
    ) -> float:
        """Decodes one file of a sound, and returns the seconds in one pass of its loop."""
        with described(path, label) as (reader, info):
            clip, first, last = Clip(label, info, path), options.loop_start, options.loop_end
            variation = Variation(clip, stream=options.stream, loop_start=first, loop_end=last)
            if (part := (path, variation.loop())) not in self._scans:
                self._scans[part] = _scan(reader, label, *variation.loop())
        report, key, rate = self._report, dotted("sounds", name), clip.sample_rate
        clip.frames, click = self._scans[part]
        if not variation.streams:
            check_size(clip.frames, clip.channels, clip.label)
        self._check_cues(file, key, clip, options)
        start, end = variation.loop()
        is_music = (options.bus or "").casefold() == "music" or name in self._stems
        if click and (options.loop or is_music or song_of(name) is not None):
            report.warning(
                file,
                key,
                "loop_click",
                f"{clip.label} clicks as it loops from {end / rate:.3f} s to {start / rate:.3f} s "
                f"(a jump of {click:.2f}); move a loop point, or crossfade the ends",
            )
        return (end - start) / rate

    def _check_cues(self, file: Path, key: str, clip: Clip, options: SoundOptions) -> None:
        report, frames, rate = self._report, clip.frames or 0, clip.sample_rate
        the_end = f"the end of {clip.label} ({frames / rate:.3f} s)"
        for cue, time in options.cues.items():
            if round(time * rate) > frames:
                place = dotted(f"{key}.cues", cue)
                report.error(file, place, "cue_past_end", f"{time:g} s is past {the_end}")
        if options.loop_end and options.loop_end > frames / rate + 0.001:
            message = f"{options.loop_end:g} s is past {the_end}"
            report.warning(file, f"{key}.loop_end", "loop_past_end", message)


def _import_engine_for(written: str) -> bool:
    """Whether it is one of arcade's resources or a file that pygame decodes, and that is here."""
    if written.startswith(":"):
        engine = "arcade"
    elif written.casefold().endswith(_FOR_PYGAME):
        engine = "pygame"
    else:
        return False
    return bool(importlib.util.find_spec(engine) and importlib.import_module(engine))


def _scan(reader: decode.Reader, label: str, start: int, end: float) -> _Scan:
    """Reads a file of any length, and keeps only the frames on either side of its seam."""
    head = tail = np.empty((0, reader.channels), np.float32)
    while len(block := reader.read(2**16)):
        first = reader.position - len(block)
        stop = None if end == math.inf else max(int(end) - first, 0)
        looped = block[max(start - first, 0) : stop]
        head = np.concatenate([head, looped[: _AROUND_A_SEAM - len(head)]])
        tail = np.concatenate([tail, looped[-_AROUND_A_SEAM:]])[-_AROUND_A_SEAM:]
    if not reader.position:
        raise OomphError(f"{label} holds no sound")
    return _Scan(reader.position, _click(tail, head))


def _click(tail: decode.Samples, head: decode.Samples) -> float:
    """A click is a kink far sharper than any near it: the second difference measures that."""
    if len(head) < 3:
        return 0.0
    seam = np.abs(np.diff(np.concatenate([tail[-2:], head[:2]]), 2, axis=0)).max(axis=0)
    usual = np.maximum(*(np.abs(np.diff(side, 2, axis=0)).max(axis=0) for side in (tail, head)))
    return float(np.where(seam > np.maximum(_STANDS_OUT * usual, _FAINTEST_CLICK), seam, 0).max())
