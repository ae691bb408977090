"""Settles, once, everything about a response that does not depend on the play."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

import msgspec

from oomph.core import curves
from oomph.core.space import Space
from oomph.data.definition import bys_in, followed, needs_of
from oomph.responses.handler import Animation, Handler, Lifetime, Need, lifetime_of
from oomph.responses.library import Library, Playable
from oomph.responses.response import Response
from oomph.stage.clock import INSTANT
from oomph.stage.particles import Particles

NOT_PRIMARY = "only the primary may stop time"
_MOST_UNNAMED = 256
_CURVE_SAMPLES = 20


class CompiledHandler(msgspec.Struct, eq=False, kw_only=True):
    """One handler of one response."""

    handler: Handler
    """As it was written, so it may hold a `By`."""
    index: int
    lifetime: Lifetime
    needs: list[Need]
    chains: bool
    """Whether it plays another response."""
    precomputed: Any
    certain: bool
    """Whether it always plays at its own intensity, in a primary play that has a target."""
    at_once: bool
    """Whether it starts inside the call of `play`, just as it was planned."""
    on_game_clock: bool
    animation_length: float
    """For an `Animation` whose runs can all be drawn together, its seconds. Otherwise 0."""
    keeps_state: bool
    """Whether it is an `Animation` with a `start` method."""


class UsualPlan(NamedTuple):
    """The columns of a play's steps, when nothing but its role can leave a handler out."""

    handlers: list[Handler]
    shares: list[float]
    delays: list[float]
    reasons: list[str | None]
    size: int


class CompiledResponse:
    """A response, bound to one `Feel`. It is out of date once a name in it means something else."""

    __slots__ = (
        *("duck_owner", "follows_intensity", "group", "handlers", "has_tags", "lifetime", "name"),
        *("needs", "outlives_target", "params", "registered", "response", "uses_distance"),
        *("aimed", "sounds", "usual_plans", "weakest", "written"),
    )

    def __init__(self, written: Response, name: str | None, compiler: "Compiler") -> None:
        library = compiler.library
        self.written, self.name = written, name
        self.response = response = library.as_response(written)
        """With what it extends filled in, if that was still to do."""
        self.registered = name is not None and name in library
        found = dict(compiler.reach(needs_of(response)))
        self.needs: list[tuple[Callable[[Any], object], Any, object]] = [
            (library.finder(need.kind), need.name, thing) for need, thing in found.items()
        ]
        """For each name, down to the end of its chains: how to find it, and what it named."""
        if base := written.extends:
            self.needs.append((library.response, base, library.response(base)))
        self.sounds = [need.name for need in found if need.kind == "sound"]
        lasting = _lasting(found)
        self.handlers = [
            compiler.handler(handler, index, lasting)
            for index, handler in enumerate(response.handlers)
        ]
        active = [each for each in self.handlers if each.handler.enabled]
        enabled = [each.handler for each in active]
        self.lifetime = max((each.lifetime for each in active), default=Lifetime.FINITE)
        self.params = {by.param for part in (response, *enabled) for by in bys_in(part)}
        self.follows_intensity = "intensity" in followed(response)
        self.group = response.choreography.group.casefold() if response.choreography else None
        self.outlives_target = any(handler.outlives_target for handler in enabled)
        self.aimed = any(map(is_aimed, enabled))
        self.has_tags = any(handler.target_tags or handler.source_tags for handler in enabled)
        self.uses_distance = bool(response.radius or response.offscreen_radius) or any(
            handler.max_distance is not None for handler in enabled
        )
        self.usual_plans = _usual_plan(response, leads=False), _usual_plan(response, leads=True)
        """For a play that does not lead, and for one that does."""
        certain = all(each.certain for each in self.handlers)
        self.weakest = min((one.intensity for one in enabled), default=1.0) if certain else 0.0
        """The lowest share of a handler, or 0 if some may not take part."""
        sounds = (str(need.name) for each in active for need in each.needs if need.kind == "sound")
        self.duck_owner = f"response {name or ' '.join(sounds)}"
        """Shared by all of its plays, so that they do not turn each other down."""

    @property
    def lasts(self) -> bool:
        """Whether a play of it never ends until it is released."""
        return self.lifetime >= Lifetime.ON_RELEASE


class Compiler:
    """Owns the compiled version of each response, and of recent plays that have no name."""

    def __init__(self, library: Library, space: Space, particles: Particles) -> None:
        self.library, self._space, self._particles = library, space, particles
        self._named: dict[str, CompiledResponse] = {}
        self._unnamed: dict[Hashable, CompiledResponse] = {}

    def compiled(self, playable: Playable, *, endless: bool = False) -> CompiledResponse:
        """The current version. It raises if a sound, bus, style or chain in it does not exist."""
        library = self.library
        if isinstance(playable, str) and (response := library.find(playable)) is not None:
            known = self._named.get(playable)
            if known is None or known.written is not response or _outdated(known):
                known = self._named[playable] = self._compile(response, playable)
            return known
        name = playable if isinstance(playable, str) else None
        key = _key(playable) if name is None else (library.handler_types.get(name.casefold()), name)
        if (known := self._unnamed.get((key, endless))) is None or _outdated(known):
            if len(self._unnamed) >= _MOST_UNNAMED:
                self._unnamed.clear()
            if not isinstance(playable, Response):
                playable = library.as_response(playable, endless=endless)
            known = self._compile(playable, name)
            self._unnamed[key, endless] = known
        return known

    def current(self, compiled: CompiledResponse) -> CompiledResponse:
        """The version that a play of the same thing would have now."""
        if compiled.registered:
            assert compiled.name is not None
            self.library.response(compiled.name)  # or a handler's type could pass for it
            return self.compiled(compiled.name)
        return self._compile(compiled.written, compiled.name) if _outdated(compiled) else compiled

    def reach(self, needs: list[Need]) -> Iterator[tuple[Need, Any]]:
        """Each need with what it names, and so on through the responses among them."""
        waiting, seen = needs[::-1], set()
        while waiting:
            if (need := waiting.pop()) not in seen:
                seen.add(need)
                yield need, (found := self.library.finder(need.kind)(need.name))
                waiting += needs_of(found) if need.kind == "response" else ()

    def handler(self, handler: Handler, index: int, lasting: set[Need]) -> CompiledHandler:
        needs, lifetime, fixed = needs_of(handler), lifetime_of(handler), not followed(handler)
        if lifetime is not Lifetime.ON_RELEASE and not lasting.isdisjoint(needs):
            lifetime = Lifetime.ENDLESS
        plays, waits = fixed and handler.enabled, lifetime is Lifetime.ON_RELEASE
        conditions = (
            handler.chance < 1 or handler.jitter or handler.min_quality,
            handler.max_distance is not None or handler.target_tags or handler.source_tags,
            self.library.audio is None and needs_audio(handler),
        )
        length = 0.0
        if fixed and isinstance(handler, Animation) and type(handler).play is Animation.play:
            length = 0.0 if handler.curve else handler.total_duration or 0.0
        return CompiledHandler(
            handler=handler,
            index=index,
            lifetime=lifetime,
            needs=needs,
            chains=any(need.kind == "response" for need in needs),
            precomputed=self.precompute(handler) if plays else None,
            certain=plays and not any(conditions),
            at_once=fixed and not (handler.delay or handler.quantize or handler.every or waits),
            on_game_clock=handler.clock == "game",
            animation_length=length if length > INSTANT else 0.0,
            keeps_state=getattr(type(handler), "start", None) is not Animation.start,
        )

    def precompute(self, handler: Handler) -> Any:
        return handler.precompute(self._space, self._particles)

    def _compile(self, response: Response, name: str | None) -> CompiledResponse:
        compiled = CompiledResponse(response, name, self)
        self.library.params.used.update(compiled.params)
        return compiled


def is_aimed(handler: Handler) -> bool:
    """Whether it does nothing in a play that has no target."""
    return handler.needs_target or (
        handler.kind == "time" and getattr(handler, "target_only", False)
    )


def needs_audio(handler: Handler) -> bool:
    """Whether it plays sound, or repeats on the music's beat."""
    return handler.kind == "audio" or isinstance(handler.every, str)


def curve_and_peak(written: curves.Curve) -> tuple[curves.Function, float]:
    curve = curves.as_function(written)
    return curve, max(curve(at / _CURVE_SAMPLES) for at in range(_CURVE_SAMPLES + 1))


def _usual_plan(response: Response, *, leads: bool) -> UsualPlan:
    handlers = list(response.handlers)
    reasons = [None if leads or one.kind != "time" else NOT_PRIMARY for one in handlers]
    shares = [0.0 if why else one.intensity for one, why in zip(handlers, reasons, strict=True)]
    delays = [0.0 if why else one.delay for one, why in zip(handlers, reasons, strict=True)]
    return UsualPlan(handlers, shares, delays, reasons, reasons.count(None))


def _outdated(compiled: CompiledResponse) -> bool:
    for find, name, found in compiled.needs:  # noqa: SIM110 - quicker than any(), in every play
        if find(name) is not found:
            return True
    return False


def _lasting(found: dict[Need, Any]) -> set[Need]:
    """The sounds that loop, and the responses that never end by themselves."""
    lasting = {
        need for need, one in found.items() if need.kind == "sound" and one and one.info.loop
    }
    parents: dict[Need, list[Need]] = {}
    for need, response in found.items():
        if need.kind == "response":
            active = (handler for handler in response.handlers if handler.enabled)
            if any(lifetime_of(handler) >= Lifetime.ON_RELEASE for handler in active):
                lasting.add(need)
            for child in needs_of(response):
                parents.setdefault(child, []).append(need)
    waiting = list(lasting)
    while waiting:
        new = set(parents.pop(waiting.pop(), ())) - lasting
        lasting |= new
        waiting += new
    return lasting


def _key(playable: Any) -> Hashable:
    """Equal handlers share a key, since a game builds one anew for each play. A response has its
    own, since it has its own cooldown. What is compiled keeps it alive, so its id is not reused."""
    if isinstance(playable, Response):
        return id(playable)
    parts = tuple(playable) if isinstance(playable, list | tuple) else playable
    try:
        hash(parts)
    except TypeError:  # an option holds a dict
        return tuple(map(id, parts)) if type(parts) is tuple else id(parts)
    return parts
