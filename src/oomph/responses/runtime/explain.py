"""Looks inside a `Feel`: why a play would be as it is, and what is going on now."""

from typing import TYPE_CHECKING, Any

import msgspec

from oomph.audio.diagnostics import AudioSnapshot, Refusal
from oomph.responses.choreography import Role
from oomph.responses.runtime.director import Director, FeelStats
from oomph.responses.runtime.plan import Factors, Request, Step, make_plan

if TYPE_CHECKING:
    from oomph.responses.runtime.session import Session


class Explanation(msgspec.Struct, frozen=True, kw_only=True):
    """What a play would do if it came now. Print it to read it."""

    name: str | None
    reason: str | None
    """Why it would be refused, or None."""
    intensity: float
    factors: Factors
    role: Role
    distance: float | None
    falloff: float
    """What the response's radius leaves of the handlers that it weakens."""
    steps: tuple[Step, ...]
    notes: tuple[str, ...]
    """What would then turn it down: the machine's quality and the player's comfort."""

    def __str__(self) -> str:
        product = " × ".join(
            f"{name} {value:.4g}" for name, value in self.factors._asdict().items()
        )
        verdict = f"is refused: {self.reason}" if self.reason else f"plays as the {self.role}"
        lines = [f"{self.name or 'The response'} {verdict}", f"  {self.intensity:.4g} = {product}"]
        if self.falloff < 1:
            lines.append(f"  at a distance of {self.distance:.4g}, {self.falloff:.4g} is left")
        for step in self.steps:
            when = f" after {step.start:g} s" if step.start else ""
            what = f"skipped: {step.reason}" if step.reason else f"{step.intensity:.4g}{when}"
            lines.append(f"  {step.handler.type_name():<13} {what}")
        return "\n".join([*lines, *(f"  {note}" for note in self.notes)])


def explain(director: Director, request: Request) -> Explanation:
    plan, comfort = make_plan(director, request), director.stage.comfort
    for step in plan.steps:
        step.reason = step.reason or _why_unheard(director, step, request.context.at)
    levels = {name: getattr(comfort, name) for name in comfort.AMOUNTS}
    notes = [f"comfort.{name} is {level:g}" for name, level in levels.items() if level < 1]
    if director.quality < director.post_quality:
        notes.append(
            f"post effects are off: quality {director.quality:.3g} is below "
            f"post_quality {director.post_quality:g}"
        )
    if director.paused:
        notes.append("the Feel is paused")
    return Explanation(
        name=plan.name,
        reason=plan.reason,
        intensity=plan.intensity,
        factors=plan.factors,
        role=plan.role,
        distance=plan.distance,
        falloff=plan.falloff,
        steps=plan.steps,
        notes=tuple(notes),
    )


def _why_unheard(director: Director, step: Step, at: Any) -> str | None:
    """The audio's reason, if it has one against every sound that the handler might pick."""
    if (audio := director.audio) is None:
        return None
    at = at if getattr(step.handler, "placed", True) else None
    sounds = [need.name for need in step.handler.needs() if need.kind == "sound"]
    reasons = [audio.refusal(name, at=at) for name in sounds]
    return reasons[0] if reasons and all(reasons) else None


class FeelSnapshot(msgspec.Struct, frozen=True, kw_only=True):
    """What a `Feel` is doing, for an overlay or a log."""

    sessions: "list[Session]"
    """Those that are playing, oldest first."""
    live_handlers: int
    max_handlers: int
    drama: list[tuple[Any, float]]
    """Each target that has some, highest first."""
    refusals: list[Refusal]
    """The last 16, oldest first, with their times on `feel.elapsed`."""
    stats: FeelStats
    particles: int
    flash_limited: int
    """How many frames the flash limit has changed."""
    quality: float
    audio: AudioSnapshot | None


def snapshot(director: Director) -> FeelSnapshot:
    now, half_life = director.scheduler.real.now, director.profile.drama_half_life
    drama = [
        (one.get(), one.drama(now, half_life)) for one in list(director.targets.known.values())
    ]
    return FeelSnapshot(
        sessions=list(director.sessions),
        live_handlers=director.live_handlers,
        max_handlers=director.max_handlers,
        drama=sorted((entry for entry in drama if entry[1]), key=lambda entry: -entry[1]),
        refusals=list(director.refusals),
        stats=msgspec.structs.replace(director.stats),
        particles=director.stage.particles.count,
        flash_limited=director.stage.flash_limit.held,
        quality=director.quality,
        audio=None if director.audio is None else director.audio.snapshot(),
    )
