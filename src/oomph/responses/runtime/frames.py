"""Moves a runtime on by one frame: its clocks, its runs and its stage, and then tells the game."""

from oomph.core.events import raise_first
from oomph.responses.runtime.runtime import Runtime
from oomph.responses.runtime.targets import Target


def update(runtime: Runtime, dt: float) -> float:
    """Builds the next frame, and returns how much game time it holds."""
    runtime.elapsed += dt
    # In a pause handlers still draw, so that a change of comfort shows behind the menu.
    real_dt = 0.0 if runtime.paused else dt
    if not runtime.idle or runtime.stage.particles.count:  # the game may emit its own particles
        runtime.scheduler.fresh = None
        try:
            return _build_frame(runtime, dt, real_dt)
        finally:
            runtime.scheduler.fresh = []
    game_dt = real_dt * runtime.time_scale * runtime.backend.time_scale
    runtime.real.now += real_dt
    runtime.game.now += game_dt
    runtime.latest = dt, game_dt
    if runtime.frame_lent:
        runtime.frame_lent = False
        runtime.stage.new_frame()
    return game_dt


def call_each_update(runtime: Runtime) -> None:
    due, runtime.each_update = runtime.each_update, {}
    for call in due:
        try:
            if not runtime.closed and call():
                runtime.each_update[call] = None
        except BaseException as error:
            runtime.errors.append(error)


def report(runtime: Runtime) -> None:
    """Delivers the events that wait, and then the errors. One that raises holds none back."""
    raised: list[BaseException] = []
    try:
        runtime.events.deliver()
    except BaseException as error:
        raised.append(error)
    errors, runtime.errors, unhandled = runtime.errors, [], []
    runtime.stats.errors += len(errors)
    for each in errors:
        if runtime.on_error is None or not isinstance(each, Exception):
            unhandled.append(each)
            continue
        try:
            runtime.on_error(each)
        except BaseException as error:
            raised.append(error)
    raise_first(unhandled + raised, "in the same frame, another handler raised")


def _build_frame(runtime: Runtime, dt: float, real_dt: float) -> float:
    stage, scheduler, targets = runtime.stage, runtime.scheduler, runtime.targets
    real, game, menu = runtime.real, runtime.game, runtime.menu
    runtime.chained = 0
    if targets.by_engine_key:
        targets.forget_destroyed()
    while targets.gone:
        _lose(runtime, targets.gone.pop())
    with runtime.together:
        if runtime.lasting.sessions:  # before time moves on, as if the game had played them anew
            runtime.lasting.update()
        generators, scheduler.generators = scheduler.generators, []
        runtime.counted, menu.now = real.now, runtime.elapsed - dt
        real.advance(real_dt)
        menu.advance(dt)
        stage.begin(real_dt, dt)
        if runtime.params.stale or runtime.params.polled:
            try:
                runtime.params.refresh()
            except BaseException as error:  # the game's own locator, for a distance
                runtime.errors.append(error)
        # First, so that a hit stop whose delay ended within this frame counts from then.
        if real.sleepers:
            scheduler.wake(real)
        game_dt = real_dt * stage.mean_time_scale(real.before, real.now) * runtime.time_scale
        game_dt *= runtime.backend.time_scale
        runtime.counted, runtime.latest = real.now, (dt, game_dt)
        game.advance(game_dt)
        if game.sleepers:
            scheduler.wake(game)
        in_menu = [run for run in generators if run._clock is menu] if runtime.paused else ()
        scheduler.resume([r for r in generators if r._clock is not menu] if in_menu else generators)
        if real.animations:
            scheduler.animate(real)
        if game.animations:
            scheduler.animate(game)
        if runtime.paused:  # only a menu may rumble
            stage.silence_rumble()
            scheduler.resume(in_menu)
        if menu.sleepers:
            scheduler.wake(menu)
        if menu.animations:
            scheduler.animate(menu)
    stage.finish(runtime.elapsed, real_dt, game_dt, dt, runtime.post)
    runtime.tidy()
    return game_dt


def _lose(runtime: Runtime, target: Target) -> None:
    """Ends what needs a target that is gone. A death's sound and sparks play on without it."""
    for session in list(target.holding.values()):
        if session.reason:
            session.stop()
    for session in list(target.sessions):
        runtime.lasting.end_with_target(session)
        for run in list(session._runs):
            goes_on = run.handler.outlives_target and target.snapshot is not None
            if run.handler.needs_target and not goes_on:
                runtime.scheduler.stop(run)
    for session in dict.fromkeys((*target.sessions, *target.holding.values())):
        session._tell("lose")
