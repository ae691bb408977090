"""How copies of one movement combine on a target, so that thirty hits look like one good one.

Flashes and outlines need none of this: in a `Look`, the strongest wins. Endless runs always add up.
"""

from oomph.responses.runtime.run import Run


def replace_older(run: Run) -> None:
    """For a jolt, which starts near its peak. It takes the place of the copies before it, except
    that the strongest goes on if it has more left than this one brings."""
    if run.age or run.handler.duration is None:  # its options have changed, or it is endless
        return
    kept: list[Run] = [run]
    older: list[Run] = []
    for each in run.swap_latest(run.handler.__class__, kept) or ():
        if not each.ended and each is not run:
            # One response may layer several on purpose.
            layered = each.session is run.session and each.handler != run.handler
            (kept if layered else older).append(each)
    if older:
        strongest = older[0] if len(older) == 1 else max(older, key=_strength_left)
        for each in older:
            if each is strongest and _strength_left(each) > _strength_left(run):
                kept.append(each)
            else:
                each.stop()


def is_too_soon(run: Run) -> bool:
    """For a slow movement, which would jump if it began again: whether an equal one is still in its
    first half. If so, this one should do nothing."""
    if run.age or (duration := run.handler.duration) is None:
        return False
    older = run.swap_latest(run.handler, run)
    if not older or older is run or older.ended or older.elapsed >= duration / 2:
        return False
    run.swap_latest(run.handler, older)
    return True


def _strength_left(run: Run) -> float:
    amount: float = getattr(run.handler, "amount", 1.0)
    return abs(amount) * run.intensity * (1.0 - run.progress) ** 2
