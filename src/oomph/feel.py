"""`Feel`, the class that a game plays responses on. It owns the parts, and forwards to them."""

import math
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self, Unpack

from oomph import handlers
from oomph.audio.audio import Audio
from oomph.core import checks
from oomph.core.errors import OomphError
from oomph.core.listener import Listener
from oomph.core.space import Position, Space
from oomph.core.weak import weakly
from oomph.data.by import Value
from oomph.motion.motion import Motion
from oomph.presets.built_ins import Presets
from oomph.presets.pulse import pulse_response
from oomph.responses.context import Context, ContextKeywords, resolved
from oomph.responses.controls import FeelControls
from oomph.responses.definitions import FeelDefinitions
from oomph.responses.library import Library, Playable
from oomph.responses.runtime import frames
from oomph.responses.runtime.explain import Explanation, FeelSnapshot, explain, snapshot
from oomph.responses.runtime.observer import ON_NEW_FEEL
from oomph.responses.runtime.plan import request, request_many
from oomph.responses.runtime.runtime import Runtime
from oomph.responses.runtime.session import Key, Session
from oomph.settings.bindings import Bindings, comfort_setters
from oomph.stage.frame import Frame
from oomph.stage.graphics import Graphics
from oomph.stage.look import Look
from oomph.stage.particles import Particles
from oomph.stage.theme import Theme


class Feel(FeelControls, FeelDefinitions, Motion):
    """Plays responses, and tells the game what to draw and how much time has passed.

    With an `audio` it shares that one's listener and space, and updates it. With none, it plays
    everything but the sounds, in `space` (`Space.Y_UP` by default). The same `seed` and the same
    calls give the same frames.
    """

    def __init__(
        self,
        *,
        audio: Audio | None = None,
        space: Space | None = None,
        theme: Theme | str | None = None,
        seed: int | None = None,
        quality: float = 1.0,
        post_quality: float = 1.0,
        max_handlers: int = 20_000,
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        if audio is not None and not isinstance(audio, Audio):
            raise checks.wrong("audio", "an Audio", audio)
        listener = Listener(space or Space.Y_UP) if audio is None else audio.listener
        if space is not None and space != listener.space:
            raise OomphError("space differs from the audio's; give it to the Audio alone")
        built_in = (getattr(handlers, name) for name in handlers.__all__)
        library = Library(audio, Presets(listener.space, audio), built_in)
        seed = None if seed is None else checks.whole("seed", seed)
        self._runtime = runtime = Runtime(listener, audio, library, seed)
        FeelControls.__init__(self, runtime)
        FeelDefinitions.__init__(self, runtime)
        Motion.__init__(self, runtime)
        self.quality, self.post_quality, self.max_handlers = quality, post_quality, max_handlers
        self.on_error = on_error
        if theme is not None:
            self.theme = theme
        self._stage, self._bindings = runtime.stage, Bindings()
        runtime.owner, self._token = weakref.ref(self), object()
        self._time_scales = [weakly(self._time_scale_now)]
        runtime.params.note_update(*self._time_scales)
        for notify in ON_NEW_FEEL:
            notify(self)

    # Playing

    def play(
        self,
        response: Playable,
        context: Context | None = None,
        *,
        params: Mapping[str, Value] | None = None,
        seed: int | None = None,
        key: Key | None = None,
        **fields: Unpack[ContextKeywords],
    ) -> Session:
        """Plays a response or the one of that name, a handler or its type, or a list of those two.

        The keywords are those of a `Context`, and `params` are the session's own parameters.
        With the same `seed`, any `Feel` plays the same variation. In a networked game, `key` names
        a predicted play, so that the server's copy of it is not played again.
        """
        runtime = self._runtime
        session = request(runtime, response, context, fields, params, seed, key)
        if runtime.observers:
            runtime.check(session)
        return runtime.play(session)

    def play_many(
        self,
        response: Playable,
        targets: Iterable[Any],
        *,
        params: Mapping[str, Value] | None = None,
        **fields: Unpack[ContextKeywords],
    ) -> list[Session]:
        """Plays a response on a crowd, the greatest magnitude first and then the nearest.

        Each of `targets` is a target or a `Context`. The sessions come back in the same order.
        """
        runtime, ears = self._runtime, self._runtime.pose.position
        sessions = request_many(runtime, response, targets, fields, params)

        def rank(session: Session) -> tuple[float, float]:
            at = session._context.at
            return -session._context.magnitude, math.inf if at is None else math.dist(ears, at)

        for session in sessions if runtime.observers else ():
            runtime.check(session)
        with runtime.together:
            for session in sorted(sessions, key=rank):
                if session._given_seed is not None:
                    session._given_seed = runtime.next_seed
                runtime.play(session)
        return sessions

    def hold(
        self,
        name: str,
        on: object = True,
        *,
        params: Mapping[str, Value] | None = None,
        seed: int | None = None,
        key: Key | None = None,
        **fields: Unpack[ContextKeywords],
    ) -> Session | None:
        """Keeps a response playing while `on` is true, and releases it when it is not.

        Call it in every frame, or only at a change. There is one session for each name and
        `target`, and it picks up from where it is if it is held again during its release. Later
        calls pass on their keywords. Returns that session, or None if it has none.
        """
        return self._runtime.lasting.hold(name, on, params, seed, key, fields)

    def pulse(
        self,
        at: Position | None = None,
        *,
        intensity: float = 1.0,
        radius: float | None = None,
        direction: Position | None = None,
        duration: float = 0.5,
        shake: float = 1.2,
        duck: float = 0.4,
        duck_bus: str | Sequence[str] = "sfx",
        blur: float = 12.0,
        saturation: float = -0.3,
        release: float = 0.15,
        sound: str | Sequence[str] | None = None,
    ) -> Session:
        """Kicks the camera, ducks a bus, and blurs and drains the picture, all scaled by distance.

        It falls to nothing at `radius` (80 base units; 0 for no falloff). The duck, the blur and
        the saturation hold for `duration` seconds and ease out over `release`.
        """
        space = self.listener.space
        facts = {"at": at, "intensity": intensity, "direction": direction}
        context = resolved(None, facts, self.listener)
        response = pulse_response(
            space,
            aimed=context.direction is not None,
            radius=80 * space.unit if radius is None else radius,
            duration=duration,
            shake=shake,
            duck=duck,
            duck_bus=duck_bus,
            blur=blur,
            saturation=saturation,
            release=release,
            sound=sound,
        )
        session = request(self._runtime, response, context, {})
        session.name, session._all_or_nothing = "pulse", True
        return self._runtime.play(session)

    def stop(self, target: Any) -> None:
        """Stops every session on a target."""
        if known := self._runtime.targets.find(target):
            self._runtime.stop_on(known)
        elif isinstance(target, Session):
            raise OomphError("Feel.stop takes a target; for one session, call session.stop()")
        for observer in self._runtime.observers if target is not None else ():
            observer.stopped_on(target)

    def stop_all(self) -> None:
        """Stops every session and puts the stage at rest at once, as for a change of scene."""
        self._runtime.stop_all()

    # Each frame

    def update(self, dt: float) -> float:
        """Moves on by `dt` real seconds, and returns the game's own: 0 during a hit stop.

        It builds `frame` and the looks, updates the audio and delivers events.
        """
        if type(dt) is not float or not 0.0 <= dt <= 1e9:
            dt = checks.number("dt", dt, 0.0, 1e9)
        runtime = self._runtime
        audio, observers = runtime.audio, runtime.observers
        for observer in observers:
            observer.before_update()
        if self._bindings.polled or self._files.watched:
            self._poll(dt)
        if runtime.params.time_scales != self._time_scales:
            runtime.params.note_update(*self._time_scales)
        if audio is None:  # an audio moves the parameters on by itself
            runtime.params.advance(dt)
        game_dt = frames.update(runtime, dt)
        if runtime.each_update:
            frames.call_each_update(runtime)
        for observer in observers:
            observer.after_update()
        try:
            if audio is not None and not runtime.closed:
                audio._engine.update(dt, self._token)
        finally:
            if runtime.events.waiting or runtime.errors:
                frames.report(runtime)
        return game_dt

    def steps(self, rate: float | None = None) -> int:
        """How many times to run the game's tick in this frame, for a game that has no `dt`.

        With no `rate` it is 1 at full speed, 0 in a hit stop, and 1 in some frames of slow motion.
        With one, it counts ticks of `1 / rate` seconds of game time, and drops what a frame holds
        beyond 0.1 real seconds. The answer stays the same until the next `update`.
        """
        return self._runtime.ticks(None if rate is None else checks.number("rate", rate, 0.01, 1e4))

    @property
    def frame(self) -> Frame:
        """What the camera and the screen should show, as of the last `update` or `play`."""
        runtime = self._runtime
        runtime.catch_up()
        runtime.frame_lent = True
        return runtime.stage.frame

    def look(self, target: Any) -> Look:
        """How to draw a target, as of the last `update` or `play`. Any object may be asked."""
        self._runtime.catch_up()
        looks = self._stage.looks
        return (looks and looks.get(self._runtime.targets.find(target))) or self._stage.plain_look()

    def looks(self) -> Iterator[tuple[Any, Look]]:
        """Each target that an effect is drawing on, with its look."""
        self._runtime.catch_up()
        for known, look in self._stage.looks.items():
            if known is not None and (target := known.get()) is not None:
                yield target, look

    @property
    def at_rest(self) -> bool:
        """Whether there is nothing to draw: no camera or screen effect, look or particle."""
        self._runtime.catch_up()
        stage = self._stage
        still = self._runtime.idle or (stage.frame.at_rest and not stage.looks)
        return still and not stage.particles.count

    @property
    def particles(self) -> Particles:
        """The particles that are in the air, for drawing, and for the game to emit its own."""
        return self._stage.particles

    @property
    def graphics(self) -> Graphics:
        """Particles, ribbons and beams as textured triangles, for an engine with no adapter."""
        return self._stage.graphics

    # The rest

    def bind_settings(
        self, store: object, *, keys: Mapping[str, str] | None = None
    ) -> Callable[[], None]:
        """Like `Audio.bind_settings`, for comfort as well as its audio's volumes and mono."""
        return self._bindings.bind(store, keys, comfort_setters(weakref.proxy(self)), self.audio)

    def explain(
        self,
        response: Playable,
        context: Context | None = None,
        *,
        params: Mapping[str, Value] | None = None,
        seed: int | None = None,
        **fields: Unpack[ContextKeywords],
    ) -> Explanation:
        """What the same call to `play` would do now, and why. It plays nothing."""
        runtime = self._runtime
        return explain(runtime, request(runtime, response, context, fields, params, seed))

    def snapshot(self) -> FeelSnapshot:
        """Live sessions, drama, the last refusals and the audio's state, for an overlay."""
        return snapshot(self._runtime)

    def close(self) -> None:
        """Stops everything, and releases every duck and hold. An `Audio` that it was given stays
        open. Later plays are refused. A `Feel` that the game has dropped closes by itself."""
        self._bindings.close()
        self._files.close()
        self._runtime.close()
        if (audio := self._runtime.audio) is not None:
            audio._engine.forget_caller(self._token)

    # A default, because at exit this module's names may be gone already.
    def __del__(self, at_exit: Callable[[], bool] = sys.is_finalizing) -> None:
        if at_exit() or "_token" not in vars(self):
            return
        runtime = self._runtime
        if (audio := runtime.audio) is not None and audio._engine.mixer.is_in_a_call():
            audio._engine.call_soon(self.__del__)  # the garbage collector has broken into one
            return
        self.close()
        runtime.let_go_of_audio()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _time_scale_now(self) -> float | None:
        return None if self._runtime.closed else self._runtime.scale_now

    def _poll(self, dt: float) -> None:
        """Reads the settings and the watched files. Neither may cost the game its frame."""
        runtime = self._runtime
        for poll in self._bindings.update, lambda: self._files.follow(runtime.elapsed + dt):
            try:
                poll()
            except BaseException as error:
                runtime.errors.append(error)
