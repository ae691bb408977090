"""Decides what a play would do, and changes nothing.

`play` carries a plan out and `explain` prints it, so the two cannot disagree.
"""

import math
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from oomph.base import checks
from oomph.responses.channels import covered
from oomph.responses.choreography import Role
from oomph.responses.context import Context
from oomph.responses.handler import Handler
from oomph.responses.response import Response
from oomph.stage.noise import scramble, uniform

if TYPE_CHECKING:
    from oomph.responses.runtime.director import Director

DEEPEST_CHAIN = 8
FAINTEST = 0.01
"""An effect that distance has weakened to this is not worth starting."""
_STRONGEST = 1e6  # so that nothing downstream can overflow


def intensity_at(base: float, distance: float, radius: float) -> float:
    """`base` at the centre, a quarter of it halfway out, and 0 from `radius` on.

    With a radius of 0 or less there is no falloff.
    """
    base, distance = checks.number("base", base), checks.number("distance", distance)
    if checks.number("radius", radius) <= 0:
        return base
    return base * (1.0 - min(max(distance / radius, 0.0), 1.0)) ** 2


class Factors(NamedTuple):
    """Multiplied together, these are a session's intensity."""

    call: float
    response: float
    feel: float
    channel: float
    drama: float
    profile: float
    role: float


class Step(msgspec.Struct):
    """One handler's part in a play."""

    handler: Handler
    intensity: float = 0.0
    """What it starts with, before its curve and the player's comfort settings."""
    start: float = 0.0
    """Seconds into the session."""
    length: float | None = None
    """How many seconds it lasted, once it has ended."""
    reason: str | None = None
    """Why it is skipped, or None if it plays."""


class Request(msgspec.Struct):
    """A play that has been asked for, with every argument checked."""

    name: str | None
    response: Response
    context: Context
    chains: dict[str, Response]
    """What it chains to, as that is now, so that a reload leaves the session alone."""
    seed: int | None = None
    """Given when other machines must see and hear the same variation."""
    depth: int = 0
    drama: float | None = None
    """A chained play keeps its parent's factor, or it would count the drama that this one added."""
    supporting: bool = False
    """Whether it is chained from a play that was not the primary."""
    ignore_cooldown: bool = False
    all_or_nothing: bool = False
    """Whether to refuse all of it, sound too, when distance has left too little."""


class Plan(msgspec.Struct):
    name: str | None
    seed: int
    shared: bool
    chains: dict[str, Response]
    depth: int
    leads: bool
    role: Role
    factors: Factors
    intensity: float
    distance: float | None
    falloff: float
    reason: str | None = None
    steps: tuple[Step, ...] = ()
    size: int = 0
    """How many of its handlers play."""


def make_plan(director: "Director", request: Request) -> Plan:
    response, context, profile = request.response, request.context, director.profile
    target, now = director.targets.find(context.target), director.scheduler.real.now
    rules, role = response.choreography, Role.PRIMARY
    if rules is not None and (group := director.groups.get(rules.group.casefold())):
        role = group.role_for(rules, target, now)
    drama = target.drama(now, profile.drama_half_life) if target else 0.0
    factors = Factors(
        context.intensity,
        response.intensity,
        director.intensity,
        director.channels._lowest(response.channels),
        profile._drama_factor(drama) if request.drama is None else request.drama,
        profile.intensity,
        rules._scale(role) if rules else 1.0,
    )
    distance = None if context.at is None else director.listener.distance_to(context.at)
    plan = Plan(
        request.name,
        seed=director.next_seed if request.seed is None else request.seed,
        shared=request.seed is not None,
        chains=request.chains,
        depth=request.depth,
        leads=role is Role.PRIMARY and not request.supporting,
        role=role,
        factors=factors,
        intensity=min(math.prod(factors), _STRONGEST),
        distance=distance,
        falloff=intensity_at(1.0, distance, response.radius)
        if distance and response.radius
        else 1.0,
    )
    plan.reason = _refusal(director, request, plan)
    if plan.reason is None:
        steps = enumerate(response.handlers)
        plan.steps = tuple([_step(director, context, plan, *step) for step in steps])
        plan.size = sum([step.reason is None for step in plan.steps])
        if director.live_handlers + (plan.size or 1) > director.max_handlers:
            plan.reason, plan.steps = "budget", ()
    return plan


def handler_seed(seed: int, index: int) -> int:
    """Each handler has chance of its own, so that skipping one cannot change another."""
    return scramble(scramble(seed) + index)


def _refusal(director: "Director", request: Request, plan: Plan) -> str | None:
    response, profile = request.response, director.profile
    if director.closed:
        return "closed"
    if covered(response.channels, director.channels._muted):
        return "muted"
    if covered(response.channels, profile.muted_channels):
        return "muted"
    kinds = (handler.kind for handler in response.handlers)
    if response.handlers and all(profile._suppresses(kind, director.quality) for kind in kinds):
        return "suppressed"
    if response.cooldown and not request.ignore_cooldown and director.cooling(request):
        return "cooldown"
    if request.all_or_nothing and request.context.intensity * plan.falloff <= FAINTEST + 1e-12:
        return "too weak"
    if request.depth and director.chained > director.max_handlers:
        return "budget"  # before its steps are made, because chains multiply
    return "too deep" if request.depth > DEEPEST_CHAIN else None


def _step(director: "Director", context: Context, plan: Plan, index: int, handler: Handler) -> Step:
    if reason := _why_not(director, context, plan, handler):
        return Step(handler, reason=reason)
    if handler.chance < 1 and uniform(handler_seed(plan.seed, index) - 1) >= handler.chance:
        return Step(handler, reason="left out by chance")
    own = handler.intensity
    if handler.jitter and own:
        swing = 2 * uniform(handler_seed(plan.seed, index) - 2) - 1
        own = max(own + handler.jitter * swing, 0.0)
    intensity, distance, farthest = plan.intensity * own, plan.distance, handler.max_distance
    if distance is not None and farthest is not None:
        if distance > farthest:
            return Step(handler, reason="beyond its max_distance")
        if handler.fade_distance is not None and distance > handler.fade_distance:
            intensity *= (farthest - distance) / (farthest - handler.fade_distance)
    if plan.falloff < 1 and handler.falls_off:
        intensity *= plan.falloff
        if intensity <= FAINTEST:
            return Step(handler, reason="too far for the response's radius")
    if intensity == 0 and handler.kind != "gameplay":
        return Step(handler, reason="its intensity is 0")
    return Step(handler, intensity, handler.delay)


def _why_not(director: "Director", context: Context, plan: Plan, handler: Handler) -> str | None:
    kind = handler.kind
    if not handler.enabled:
        return "not enabled"
    if director.profile._suppresses(kind, director.quality):
        return "suppressed by the profile"
    if director.quality < handler.min_quality:
        return "the quality is below its min_quality"
    if kind == "audio" and director.audio is None:
        return "this Feel has no audio"
    if kind == "time" and not plan.leads:
        return "only the primary may stop time"
    if handler.needs_target and context.target is None:
        return "the play has no target"
    if handler.target_tags and not _has_tags(director, context.target, handler.target_tags):
        return "the target lacks a tag"
    if handler.source_tags and not _has_tags(director, context.source, handler.source_tags):
        return "the source lacks a tag"
    return None


def _has_tags(director: "Director", thing: Any, wanted: Collection[str]) -> bool:
    if thing is None:
        return False
    tags = director.tags_of(thing) if director.tags_of else getattr(thing, "tags", None)
    held = {tags} if isinstance(tags, str) else set(tags or ())
    return {tag.casefold() for tag in wanted} <= {str(tag).casefold() for tag in held}
