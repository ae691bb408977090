"""What has just been played or refused, kept so that it can be explained and played again."""

import itertools
import time
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from oomph.audio.playback.voice import Voice
from oomph.core.weak import weak
from oomph.responses.runtime.observer import Observer
from oomph.responses.runtime.runtime import Runtime
from oomph.responses.runtime.session import Session

EVENTS_KEPT = 4000
_NAMES_KEPT = 4000
_FACTS = ("tag", "magnitude", "at", "normal", "direction", "intensity")


class Event(NamedTuple):
    """One row of the timeline."""

    id: int
    time: float
    section: str
    name: str
    reason: str | None
    strength: float
    replayed: bool


class Played(NamedTuple):
    """A play of a response. It keeps none of the game's objects alive."""

    event: Event
    session: Session
    things: tuple[Callable[[], Any], ...]
    """The target, the source and the instigator."""
    facts: dict[str, Any]
    had_target: bool


class Sounded(NamedTuple):
    event: Event
    bus: str
    point: tuple[float, ...] | None
    volume: float
    speed: float
    pick: int
    draws: tuple[float, float]


class History(Observer):
    """Owns the latest events, the latest of each name, and the one that the page has chosen."""

    def __init__(self, runtime: Runtime) -> None:
        self._listener, self._audio = runtime.listener, runtime.audio
        self._ids = itertools.count(1)
        self._records: deque[Played | Sounded] = deque(maxlen=EVENTS_KEPT)
        self._chosen: Played | Sounded | None = None
        self.latest: dict[tuple[str, str], Played | Sounded] = {}
        self.names: set[tuple[str, str]] = set()
        """The section and name of all that the game itself has played."""
        self.replaying = False

    @property
    def last_id(self) -> int:
        return self._records[-1].event.id if self._records else 0

    def since(self, last_id: int) -> list[Event]:
        """Any thread may ask: each read of the queue here is one step for the interpreter."""
        if (count := self.last_id - last_id) <= 0:
            return []
        return [one.event for one in list(self._records)[-count - 16 :] if one.event.id > last_id]

    def find(self, event: int | None) -> Played | Sounded | None:
        if event is None or (self._chosen and self._chosen.event.id == event):
            return None if event is None else self._chosen
        return next((one for one in list(self._records)[::-1] if one.event.id == event), None)

    def plays(self) -> list[Played]:
        """The game's own, newest first."""
        records = list(self._records)[::-1]
        return [one for one in records if type(one) is Played and not one.event.replayed]

    def explain(self, event: int) -> dict[str, Any] | None:
        """It is then kept, however much else is played."""
        if (record := self.find(event)) is None:
            return None
        self._chosen = record
        if isinstance(record, Sounded):
            far = None if record.point is None else self._listener.distance_to(record.point)
            return {"bus": record.bus, "distance": far, "volume": record.volume}
        session, target = record.session, record.things[0]()
        return {
            "intensity": session._level,
            "factors": session._all_factors._asdict(),
            "role": str(session.role),
            "distance": session._distance,
            "falloff": session._falloff,
            "seed": str(session.seed),
            "target": None if target is None else _label(target),
            "magnitude": record.facts["magnitude"],
            "params": session._given_params or {},
            "steps": [
                [step.handler.type_name(), step.intensity, step.length, step.reason]
                for step in session.timeline
            ],
        }

    def before_update(self) -> None:
        """Music and soundscapes announce only their sounds. An audition's are not listed here."""
        if audio := self._audio:
            running = audio._engine.soundscapes.running
            self.names.update(("soundscapes", each._name) for each in running if each._name)
            if music := audio.music:
                self.names.add(("music", music.name))

    def played(self, session: Session) -> None:
        given = session._context
        types = (one.type_name() for one in session._response.handlers[:3])
        section = "responses" if session.name else "unnamed"
        name = session.name or "+".join(types) or "no handlers"
        event = self._event(section, name, session.reason, session._level)
        facts = {name: getattr(given, name) for name in _FACTS}
        things = weak(given.target), weak(given.source), weak(given.instigator)
        self._keep(Played(event, session, things, facts, given.target is not None))

    def voice_played(self, voice: Voice, reason: str | None) -> None:
        sound, loudness = voice.sound, voice.volume * max(voice.left, voice.right)
        clip = voice.variation.clip
        pick = next((n for n, one in enumerate(sound.variations) if one.clip is clip), 0)
        event = self._event("sounds", sound.name, reason, loudness)
        how = voice.bus.name, voice.point, voice.volume, voice.speed, pick, voice.draws
        self._keep(Sounded(event, *how))

    def _event(self, section: str, name: str, reason: str | None, strength: float) -> Event:
        now, name = time.perf_counter(), printable(name)
        return Event(next(self._ids), now, section, name, reason, strength, self.replaying)

    def _keep(self, record: Played | Sounded) -> None:
        self._records.append(record)
        if not self.replaying:
            if len(self.latest) >= _NAMES_KEPT:
                self.latest.clear()
            self.latest[key := (record.event.section, record.event.name)] = record
            self.names.add(key)


def printable(text: str) -> str:
    """A file's name may hold bytes that are not text."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _label(target: Any) -> str:
    """Not its `repr`, which is the game's code and may be slow."""
    return printable(str(target)[:80]) if type(target) in (str, int) else type(target).__name__
