"""A small game that has one of each public thing, and a value for each parameter's name."""

import functools
import inspect
import types
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pygame

import oomph
from benchmarks.sweep.effects import SOUND
from oomph import Audio, Feel, Response, Space, handlers, net
from oomph.engines.pygame import attach

SCREEN, IMAGE = pygame.Surface((640, 400), 0, 32), pygame.Surface((32, 32), pygame.SRCALPHA)
AT, RED = (3.0, 4.0, 0.0), (1.0, 0.0, 0.0)


def nothing(*_: Any) -> None:
    pass


class Thing:
    x, y, image, rect = 3.0, 4.0, IMAGE, IMAGE.get_rect()


class Endless(oomph.Handler):
    def play(self, run):
        run.target.run = run
        while True:
            yield


class World:
    def __init__(self, folder: Path) -> None:
        self.folder, self.target = folder, Thing()

    @functools.cached_property
    def audio(self) -> Audio:
        audio = Audio.offline(space=Space.SCREEN, seed=1)
        audio.register("tone", SOUND)
        return audio

    @functools.cached_property
    def feel(self) -> Feel:
        return Feel(audio=self.audio, seed=1)

    @functools.cached_property
    def server(self) -> net.Server:
        server = net.Server(feel=self.feel)
        server.connect("player", nothing)
        return server

    @functools.cached_property
    def tween(self) -> oomph.Tween:
        return self.feel.tween(0.0, 1.0)

    def instance(self, kind: type) -> Any:
        make = _MAKERS.get(kind.__name__)
        if make:
            return make(self)
        in_order, keywords = self.arguments(kind.__name__, kind, 0)
        return kind(*in_order, **keywords)

    def arguments(self, label: str, function: Callable[..., Any], number: int) -> tuple[list, dict]:
        """The positional ones and the keywords, for the call of that number."""
        own, in_order, keywords = _OWN.get(label, {}), [], {}
        for name, each in _parameters(function).items():
            if name in own or (each.default is each.empty and "VAR" not in each.kind.name):
                value = own[name] if name in own else _USUAL[name]
                value = value(self, number) if isinstance(value, Made) else value
                if each.kind is each.POSITIONAL_ONLY:
                    in_order.append(value)
                else:
                    keywords[name] = value
        return in_order, own | keywords

    def file(self, number: int) -> Path:
        if not (path := self.folder / f"{number}.toml").exists():
            path.write_text(f'sounds.loaded{number}.synth.kind = "coin"')
        return path


@functools.lru_cache(maxsize=1)
def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


class Made(functools.partial):
    """A value that depends on the world, or on the number of the call."""


def _run(world: World) -> oomph.Run:
    world.feel.play(Endless(), target=world.target)
    return world.target.run


def _params(world: World) -> oomph.Params:
    world.feel.params["health"] = 0.5
    return world.feel.params


def _declared(world: World, number: int) -> str:
    world.feel.params.declare(name := f"name{number}", range=(0, 1))
    world.feel.params[name] = 0.5
    return name


def _graphics(world: World) -> oomph.Graphics:
    graphics = world.feel.graphics
    graphics.viewpoint = _MAKERS["Viewpoint"](world)
    world.feel.play("hit", target=world.target)
    world.feel.update(0.01)
    return graphics


@functools.cache
def _message() -> bytes:
    server, sent = net.Server(space=Space.SCREEN), []
    server.connect(1, sent.append)
    server.broadcast("tone")
    return sent[-1]


def _registered(world: World, number: int) -> str:
    world.audio.register(f"name{number}", SOUND[:100])
    return f"name{number}"


def _loaded(load: Callable[[World], Any]) -> Made:
    return Made(lambda world, number: (load(world).load(file := world.file(number)), file)[1])


@functools.cache
def _panda3d_hit() -> tuple[Any, Any]:
    """The root of a scene, and the entry of a collision in it."""
    from panda3d import core

    root, queue, traverser = (
        core.NodePath("root"),
        core.CollisionHandlerQueue(),
        core.CollisionTraverser(),
    )
    for x in 0, 1:
        path = root.attach_new_node(core.CollisionNode("ball"))
        path.node().add_solid(core.CollisionSphere(x, 0, 0, 1))
    traverser.add_collider(path, queue)
    traverser.traverse(root)
    return root, queue.get_entry(0)


@functools.cache
def _pymunk_hit() -> tuple[Any, Any]:
    """A space, and what the arbiter of a collision in it held, since that does not outlive it."""
    import pymunk

    space, held = pymunk.Space(), types.SimpleNamespace()
    for x in 0, 1:
        body = pymunk.Body(1, 1)
        body.position = x, 0
        space.add(body, pymunk.Circle(body, 1))
    space.step(0.01)
    for name in "shapes", "contact_point_set", "total_impulse":
        body.each_arbiter(lambda arbiter, name=name: setattr(held, name, getattr(arbiter, name)))
    return space, held


_MAKERS: dict[str, Callable[[World], Any]] = {
    "Animation": lambda _: handlers.Flash(),
    "Audio": lambda world: world.audio,
    "BusState": lambda world: world.audio.snapshot().buses[0],
    "Camera": lambda world: _run(world).camera,
    "Channels": lambda world: world.feel.channels,
    "Client": lambda world: net.Client(feel=world.feel),
    "Duck": lambda world: world.audio.duck("music", 0.5),
    "Emitter": lambda world: world.feel.particles.emitter("spark"),
    "Feel": lambda world: world.feel,
    "Follow": lambda world: world.feel.follow(world.target),
    "Graphics": _graphics,
    "Handle": lambda world: world.audio.play("tone"),
    "Layers": lambda world: world.audio.play_layers({"tone": "tone"}),
    "Line": lambda world: world.audio.speak("tone"),
    "Listener": lambda world: world.audio.listener,
    "Music": lambda _: oomph.Music(tracks=["tone"]),
    "Panda3DOcclusion": lambda _: oomph.Panda3DOcclusion(_panda3d_hit()[0]),
    "Params": _params,
    "Particles": lambda world: world.feel.particles,
    "Preload": lambda world: world.audio.preload(),
    "PygameFeel": lambda world: attach(SCREEN, audio=world.audio, quality=1.0, seed=1),
    "PymunkOcclusion": lambda _: oomph.PymunkOcclusion(_pymunk_hit()[0]),
    "Recording": lambda world: oomph.testing.record(
        world.feel, 0.05, targets=[world.target], motions=[world.tween]
    ),
    "Response": lambda world: world.feel.response("hit"),
    "Run": _run,
    "Server": lambda world: world.server,
    "Session": lambda world: world.feel.play("hit", target=world.target),
    "Settings": lambda world: oomph.Settings(path=world.folder / "settings.toml"),
    "Soundscape": lambda world: world.audio.soundscape(bed="tone"),
    "Space": lambda _: Space.SCREEN,
    "Spring": lambda world: world.feel.spring(0.0),
    "Tween": lambda world: world.tween,
    "Typewriter": lambda world: world.feel.typewriter("Some words"),
    "Viewpoint": lambda _: oomph.Viewpoint(AT, (1, 0, 0), (0, -1, 0), (0, 0, 1), 720, (1280, 720)),
    "Zone": lambda world: world.audio.reverb_zone(oomph.Sphere(AT, 1), "cave"),
}


def _each(names: str, value: Any) -> dict[str, Any]:
    return dict.fromkeys(names.split(), value)


_NEW_NAME = Made(lambda _, number: f"name{number}")
_NEW_CALLBACK = Made(lambda *_: functools.partial(nothing))
_TARGET = Made(lambda world, _: world.target)

_USUAL: dict[str, Any] = {
    **_each("amount angle base base_units change cycles degrees distance", 0.5),
    **_each("duck duration end factor fatigue frequency given high intensity", 0.5),
    **_each("level loudness low magnification offset opacity pan pitch pixels", 0.5),
    **_each("progress pull radius range roll scale send size speed spread", 0.5),
    **_each("start strength to trauma value velocity volume weight width", 0.5),
    **_each("x y yaw", 0.5),
    **_each("at center direction listener point position source travel", AT),
    **_each("dt seconds time", 0.02),
    **_each("count seed tile_size", 8),
    **_each("channel group sound text name", "tone"),
    **_each("find_route is_blocked", nothing),
    **_each("callback undo", _NEW_CALLBACK),
    **_each("paused target_only", False),
    **_each("target thing", Made(lambda *_: Thing())),
    "arbiter": Made(lambda *_: _pymunk_hit()[1]),
    "bus": "sfx",
    "color": RED,
    "curtain": oomph.Curtain("iris", 0.5),
    "cutoff": 800.0,
    "data": Made(lambda *_: _message()),
    "dest": (10, 10),
    "dimensions": 2,
    "effect": "blur",
    "effects": [oomph.dsp.Echo()],
    "entry": Made(lambda *_: _panda3d_hit()[1]),
    "event": oomph.Signal("name", {}, oomph.Context(), 1.0),
    "event_type": oomph.Signal,
    "feel": Made(lambda world, _: world.feel),
    "frame": oomph.Frame(2),
    "frames": 256,
    "handler": Endless,
    "image": IMAGE,
    "key": _NEW_NAME,
    "kind": "coin",
    "layer": "front",
    "layers": {"tone": "tone"},
    "motion": Made(lambda world, _: world.tween),
    "music": oomph.Music(tracks=["tone"]),
    "npcs": [Thing()] * 10,
    "particles": Made(lambda world, _: world.feel.particles),
    "path": Made(World.file),
    "player": "player",
    "points": np.arange(30.0).reshape(10, 3),
    "pool": [1, 2, 3],
    "region": oomph.Sphere(AT, 1),
    "response": Response([handlers.Flash()]),
    "reverb": "cave",
    "snapshot": Made(lambda world, _: world.feel.snapshot()),
    "space": Space.SCREEN,
    "sprites": [Thing()],
    "store": Made(lambda *_: {"volume.music": 0.5}),
    "strips": [],
    "style": oomph.ParticleStyle(),
    "surface": SCREEN,
    "targets": [Thing()],
    "tiles": ["..#.", "....", ".#.."],
    "values": {"health": 0.5},
    "view": Made(lambda world, _: world.feel.graphics.view),
    "weights": {"tone": 0.5},
}

_OWN: dict[str, dict[str, Any]] = {
    "Animation.with_looks": {"runs": Made(lambda world, _: [_run(world)])},
    "Audio.add_bus": {"name": _NEW_NAME},
    "Audio.register": {"name": _NEW_NAME, "source": SOUND},
    "Audio.register_music": {"name": _NEW_NAME},
    "Audio.soundscape": {"bed": "tone"},
    "Audio.unload": {"path": _loaded(lambda world: world.audio)},
    "Audio.unregister": {"name": Made(_registered)},
    "Box": {"low": (0, 0), "high": (9, 9)},
    "Emitter.with_colors": {"colors": (RED,)},
    "Feel.hold": {"name": "low_health"},
    "Feel.register": {"name": _NEW_NAME},
    "Feel.register_style": {"name": _NEW_NAME},
    "Feel.response": {"name": "hit"},
    "Feel.unload": {"path": _loaded(lambda world: world.feel)},
    "Frame.add_offset": {"offset": AT[:2]},
    "Look.add_ghost": {"offset": AT[:2]},
    "Params.current": {"name": "health"},
    "Params.get": {"key": "health"},
    "Params.pop": {"key": Made(_declared)},
    "Params.own": {"name": "health"},
    "Params.declare": {"name": _NEW_NAME},
    "Recording.looks": {"target": _TARGET},
    "Reverb.preset": {"name": "cave"},
    "Run.chain": {"name": "shoot"},
    "Run.measured": {"measure": nothing},
    "Server.connect": {"player": _NEW_NAME, "send": nothing},
    "Settings.get": {"key": "mono"},
    "Viewpoint.from_matrix": {"world_to_clip": np.eye(4), "size": (1280, 720)},
    "oomph.engines.pygame.attach": {"screen": SCREEN, "audio": False, "quality": 1.0},
    "oomph.testing.passes_flash_limit": {"name": "hit"},
}
