"""The settings and readings of a `Feel`. Each is checked here, and then kept by the director."""

from collections.abc import Callable, Iterable
from typing import Any

from oomph.audio.audio import Audio
from oomph.base import checks
from oomph.base.errors import unknown
from oomph.base.events import EventSource
from oomph.base.listener import Listener
from oomph.player.comfort import Comfort
from oomph.responses.channels import Channels
from oomph.responses.options import STRONGEST
from oomph.responses.profile import Profile, profile_key
from oomph.responses.runtime.director import Director, FeelStats

_HELD_BY_A_PAUSE = ("sfx", "ambient", "voice")


class _Number:
    """A number from 0 up, which the director keeps under the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, controls: "FeelControls | None", owner: type) -> float:
        return self if controls is None else getattr(controls._director, self._name)  # type: ignore[return-value]

    def __set__(self, controls: "FeelControls", value: float) -> None:
        setattr(controls._director, self._name, checks.number(self._name, value, 0.0, STRONGEST))


class FeelControls(EventSource):
    intensity = _Number()
    """Multiplies the intensity of every play from now on."""
    time_scale = _Number()
    """The game's own speed. oomph never writes it."""
    quality = _Number()
    """What the machine can afford: 1 is an ordinary laptop. It trims cosmetics only."""
    post_quality = _Number()
    """The quality that post effects need."""

    def __init__(self, director: Director) -> None:
        self._director, self._events = director, director.events
        self._profile_name: str | None = "default"
        self._on_error: Callable[[Exception], object] | None = None

    @property
    def audio(self) -> Audio | None:
        return self._director.audio

    @property
    def listener(self) -> Listener:
        return self._director.listener

    @property
    def channels(self) -> Channels:
        return self._director.channels

    @property
    def stats(self) -> FeelStats:
        return self._director.stats

    @property
    def elapsed(self) -> float:
        """The real clock: the sum of the `dt` passed to `update`."""
        return self._director.elapsed

    @property
    def effective_time_scale(self) -> float:
        """`time_scale` times the lowest hit stop or slow motion in force. 0 while paused."""
        return self._director.scale_now

    @property
    def frozen(self) -> bool:
        """Whether time stands still. A game with a fixed tick skips this step."""
        return self.effective_time_scale == 0

    @property
    def paused(self) -> bool:
        """Holds every session and the sfx, ambient and voice buses. Music and UI go on."""
        return self._director.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        director, audio = self._director, self.audio
        if checks.instance("paused", paused, bool) != director.paused and audio is not None:
            for bus in _HELD_BY_A_PAUSE:
                if bus in audio.buses:
                    (audio.pause_bus if paused else audio.resume_bus)(bus)
        director.paused = paused

    @property
    def comfort(self) -> Comfort:
        return self._director.stage.comfort

    @comfort.setter
    def comfort(self, comfort: Comfort) -> None:
        self._director.stage.comfort = checks.instance("comfort", comfort, Comfort)

    @property
    def profile(self) -> Profile:
        """Set it to a `Profile`, or to the name of one that is built in or loaded."""
        return self._director.profile

    @profile.setter
    def profile(self, profile: Profile | str) -> None:
        name, known = None, self._director.library.profiles
        if isinstance(profile, str):
            if (name := profile_key(profile)) not in known:
                raise unknown("profile", profile, known)
            profile = known[name]
        self._director.profile = checks.instance("profile", profile, Profile)
        self._profile_name = name

    @property
    def profile_names(self) -> tuple[str, ...]:
        """Of the profiles that are built in or loaded."""
        return tuple(self._director.library.profiles)

    @property
    def max_handlers(self) -> int:
        """A play is refused if it would bring the handlers of live sessions to more than this."""
        return self._director.max_handlers

    @max_handlers.setter
    def max_handlers(self, count: int) -> None:
        self._director.max_handlers = checks.whole("max_handlers", count, 0)

    @property
    def tags_of(self) -> Callable[[Any], Iterable[str] | None] | None:
        """Gives the tags of a target or source. If None, they are its `tags` attribute."""
        return self._director.tags_of

    @tags_of.setter
    def tags_of(self, function: Callable[[Any], Iterable[str] | None] | None) -> None:
        self._director.tags_of = _function_or_none("tags_of", function)

    @property
    def on_error(self) -> Callable[[Exception], object] | None:
        """Is given each error that a handler raises. If None, `update` raises it, at its end."""
        return self._on_error

    @on_error.setter
    def on_error(self, function: Callable[[Exception], object] | None) -> None:
        self._on_error = _function_or_none("on_error", function)

    def drama(self, target: Any) -> float:
        """How much recent plays have built up on a target, from 0 to 1."""
        director = self._director
        known = director.targets.find(target)
        half_life = director.profile.drama_half_life
        return known.drama(director.scheduler.real.now, half_life) if known else 0.0

    def reset_drama(self, target: Any) -> None:
        if known := self._director.targets.find(target):
            known.reset_drama()

    def _refresh_profile(self) -> None:
        """A profile that was chosen by name follows the file that defines it."""
        if self._profile_name in self._director.library.profiles:
            self.profile = self._profile_name

    def _report(self) -> None:
        """Delivers the events that wait, and then the handlers' errors."""
        scheduler = self._director.scheduler
        try:
            self._events.deliver()
        finally:
            errors, scheduler.errors = scheduler.errors, []
            self.stats.errors += len(errors)
            for error in errors:
                if self._on_error is None:
                    for other in errors[1:4]:
                        error.add_note(f"in the same frame, another handler raised {other!r}")
                    raise error
                self._on_error(error)


def _function_or_none(name: str, function: Any) -> Any:
    if function is None or callable(function):
        return function
    raise checks.wrong(name, "a function or None", function)
