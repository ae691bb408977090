"""A `Feel` inside a real game: it has an output, suits the machine, and acts on gameplay events.

An adapter derives from it, and overrides the hooks at the end for its engine's own objects.
"""

from collections.abc import Callable
from typing import Any, TypedDict, Unpack

from oomph.audio.audio import Audio
from oomph.base import checks
from oomph.base.errors import OomphError, unknown, warn
from oomph.base.space import Position, Space
from oomph.engines.common.gameplay import Gameplay
from oomph.feel import Feel
from oomph.player.bench import device_quality, particle_budget, voice_budget
from oomph.player.governor import Governor

_NAMED_SPACES = ("SCREEN", "PLANE", "Y_UP", "Y_UP_LEFT", "Z_UP")


class AttachOptions(TypedDict, total=False):
    """The keywords that every adapter's `attach` takes."""

    audio: Audio | bool | None
    """True, the default, opens the default output. An `Audio` is used as it is, and left open.
    False or None plays no sound."""
    space: Space | None
    """The engine's axes with another unit, such as `Space.SCREEN.scaled(0.25)`."""
    seed: int | None
    quality: float | None
    """Measured on this machine if left out. One that is given stays fixed, unless `target_fps`
    is given too."""
    target_fps: float | None
    """Quality drops while the game misses this rate: 60, or a steady 30, if left out."""
    gameplay: bool
    """False leaves impulse, attract and set_active to the game's own callbacks."""
    post_quality: float
    max_handlers: int
    on_error: Callable[[Exception], object] | None


class EngineFeel(Feel):
    def __init__(
        self, engine: str, usual_space: Space, /, **options: Unpack[AttachOptions]
    ) -> None:
        """`engine` is its name in messages."""
        for name in options.keys() - AttachOptions.__optional_keys__:
            raise unknown("keyword", name, AttachOptions.__optional_keys__)
        given = options.pop("audio", True)
        if not isinstance(given, Audio | bool | None):
            raise checks.wrong("audio", "an Audio, True or False", given)
        audio = given if isinstance(given, Audio) else None
        space = _space_for(engine, usual_space, options.pop("space", None), audio)
        gameplay = checks.instance("gameplay", options.pop("gameplay", True), bool)
        self._target_fps, chosen = options.pop("target_fps", None), options.pop("quality", None)
        quality = device_quality() if chosen is None else chosen
        self._governor = self._governor_for(quality, chosen=chosen is not None)

        self._own_audio = None
        if given is True:
            voices, seed = voice_budget(quality), options.get("seed")
            audio = self._own_audio = Audio(space=space, max_voices=voices, seed=seed)
        try:
            rest: dict[str, Any] = dict(options)
            super().__init__(audio=audio, space=space, quality=quality, **rest)
        except BaseException:
            self._close_own_audio()
            raise
        self.particles.budget = particle_budget(quality)
        self._budgeted = self.quality
        self._engine = engine
        self._reported: set[str] = set()
        self._gameplay = Gameplay(self) if gameplay else None
        self.bodies: Any = ()
        """What an `attract` with no target pulls: a pymunk space, or a collection of objects."""

    def update(self, dt: float) -> float:
        game_dt = Feel.update(self, dt)
        director = self._director
        if director.quality != self._budgeted:  # the game has set it
            self._governor = self._governor_for(director.quality, chosen=True)
        elif self._governor is not None:
            director.quality = self._governor.update(dt)
        if director.quality != self._budgeted:
            self._rebudget()
        return game_dt

    def close(self) -> None:
        """Stops everything, and closes the `Audio` if `attach` opened it."""
        try:
            super().close()
        finally:
            self._close_own_audio()

    def _close_own_audio(self) -> None:
        if self._own_audio is not None:
            self._own_audio.close()
            self._own_audio = None

    def _governor_for(self, quality: float, *, chosen: bool) -> Governor | None:
        governor = Governor(quality, target_fps=self._target_fps)
        return None if chosen and self._target_fps is None else governor

    def _rebudget(self) -> None:
        """A budget that the game has set for itself is left alone."""
        before, now, audio = self._budgeted, self.quality, self._own_audio
        if self.particles.budget == particle_budget(before):
            self.particles.budget = particle_budget(now)
        if audio is not None and audio.max_voices == voice_budget(before):
            audio.max_voices = voice_budget(now)
        self._budgeted = now

    # For adapters

    def _cannot_show(self, effect: str, reason: str) -> None:
        """Warns, once for each effect."""
        if effect not in self._reported:
            self._reported.add(effect)
            warn(f"{effect} has no effect in {self._engine}: {reason}")

    def _body_of(self, thing: Any) -> Any:
        """What may be the pymunk body of one of the game's objects."""
        return getattr(thing, "body", None)

    def _push(self, thing: Any, change: tuple[float, ...], at: Position | None) -> bool:
        """Adds to the velocity of something that is not pymunk's. False if it has none.

        `at` is the point that an impulse strikes, if that is known.
        """
        return False

    def _switch(self, thing: Any, active: bool) -> bool:
        """Switches one of the engine's own objects on or off. False if it is not one."""
        return False


def _space_for(engine: str, usual: Space, given: Space | None, audio: Audio | None) -> Space:
    if given is None and audio is None:
        return usual
    space = audio.listener.space if audio and given is None else given
    space = checks.instance("space", space, Space)
    if _axes(space) != _axes(usual):
        name = next(name for name in _NAMED_SPACES if _axes(getattr(Space, name)) == _axes(usual))
        owner = "the Audio" if given is None else "attach"
        raise OomphError(f"{engine} has other axes; give {owner} space=Space.{name}")
    return space


def _axes(space: Space) -> object:
    return space.dimensions, space.right, space.up, space.forward
