"""A busy pygame game with no window or device. Everything in it comes round within 30 s."""

import math
import random
import weakref
from collections import Counter
from pathlib import Path

import numpy as np
import pygame

import oomph
from benchmarks.soak import assets
from benchmarks.soak.assets import RATE
from benchmarks.soak.jukebox import Jukebox
from benchmarks.soak.online import Online
from benchmarks.soak.score import Score
from benchmarks.soak.spectator import Spectator
from benchmarks.soak.world import (
    AURA,
    GRID,
    HEIGHT,
    THEMES,
    WIDTH,
    Enemy,
    Faulty,
    PlannedError,
    Wobble,
    fill_caches,
)
from oomph import Alert, Audio, Box, Feel, Polyline, Response, Space, Sphere, dsp, handlers
from oomph.engines.pygame import attach

ROUND = 30  # seconds
ENEMIES = 12
PRESETS = Feel().names
EVENTS = [
    *(oomph.Beat, oomph.Cue, oomph.Subtitle, oomph.SubtitleEnded, oomph.SoundEnded, oomph.Noise),
    *(oomph.ImpulseRequest, oomph.AttractRequest, oomph.SpawnRequest, oomph.ActiveRequest),
    *(oomph.Signal, oomph.SessionEnded, oomph.Reloaded, oomph.ReloadFailed, oomph.Caption),
]
FEATURES = [
    *(f"{name} events" for name in (event.__name__ for event in EVENTS)),
    *(f"{getattr(handlers, name).type_name()} handlers" for name in handlers.__all__),
    *(f"{name} sessions" for name in (*PRESETS, "pulse")),
    *(f"{role} roles" for role in oomph.Role),
    *("wobble handlers", "planned errors", "frames drawn", "frames paused", "frames frozen"),
    *("frames at low quality", "frames in a zone", "walls in the way", "enemies that heard"),
    *("music changes", "voices evicted", "plays refused", "sessions refused", "virtual voices"),
    *("frames followed", "tweens done", "coins captioned", "rivers captioned"),
    *("tracks skipped", "tracks resumed", "scenes silenced"),
    *("smooth frames drawn", "late joins to music", "late joins to a hold"),
    *("messages played", "messages dropped", "predictions confirmed", "noises on the server"),
]


class Game:
    def __init__(self, folder: Path, seed: int) -> None:
        self._folder, self._chance = folder, random.Random(seed)
        self.tally: Counter[str] = Counter()
        self._surface = pygame.Surface((480, 270), 0, 32)
        fill_caches(self._surface)
        self.audio = audio = Audio.offline(buses=assets.BUSES, space=Space.SCREEN, seed=seed)
        self.feel = feel = attach(
            self._surface, audio=audio, seed=seed, quality=1.1, target_fps=60, on_error=self._error
        )
        feel.register_handler(Wobble)
        feel.register("aura", AURA)
        feel.register("faulty", Response([Faulty(), handlers.Flash()]))
        assets.write_files(folder)
        feel.load(data_file := assets.write_data_file(folder, 0), watch=True)
        feel.on(oomph.Event, self._note)
        self._settings = oomph.Settings(path=folder / "settings.toml", buses=assets.BUSES)
        feel.bind_settings(self._settings)
        audio.occlusion, self._routes = self._walls, GRID.routes()
        audio.reverb_zone(Box((0, 0), (WIDTH / 3, HEIGHT)), "cave")
        feel.particles.solids = [GRID, HEIGHT]

        self._enemies: dict[int, Enemy] = {}
        self.uncollected: weakref.WeakSet[Enemy] = weakref.WeakSet()
        self._sprites = feel.bodies = pygame.sprite.Group()
        self._spawned = self._saves = self._frames = 0
        self._zone = self._soundscape = self._jam = self._radio = self._charging = self._camera = (
            None
        )
        self._menus: list[Feel] = []
        self.owners: weakref.WeakSet[Feel | Audio] = weakref.WeakSet([feel, audio])
        """Each that is still alive. None of them is ever closed by the game."""
        self._slide, self._meter = feel.tween(0.0, 1.0, duration=1), feel.spring(0.0)
        self._glow = feel.tween("#00000000", "gold", times=None, ping_pong=True)
        self.score = Score(audio, folder, seed, self.tally)
        self._jukebox = Jukebox(folder, seed, self.tally)
        self._spectator = spectator = Spectator(folder, seed, self.tally)
        self.owners.update([self._jukebox.audio, spectator.audio, spectator.feel, spectator.host])
        self._river = None
        self.online = Online(feel, data_file, self._enemies.get, seed, self.tally)
        for _ in range(ENEMIES):
            self._spawn()
        self._periods = {
            self._spawn: 0.9,
            self._step: 0.12,
            self._strike: 0.35,
            self._preset: 0.8,
            self._shoot: 0.5,
            self._announce: 0.7,
            self._taunt: 2.1,
            self._charge: 1.7,
            self._blast: 3.1,
            self._crowd: 5.3,
            self._fail: 4.3,
            self._speak: 3.7,
            self._tune_radio: 1.9,
            self._change_options: 2.9,
            self._change_scene: 11,
            self._save: 6.1,
            self._open_menu: 4.7,
            self._collect: 0.6,
            self._move_river: 5.9,
            self._jukebox.visit: 3.3,
            spectator.visit: 3.9,
            self.online.churn: 7,
            self.score.vary: 4.1,
            self.score.change_track: 13,
        }
        self._due = dict(self._periods)

    @property
    def seconds(self) -> float:
        return self.score.frames / RATE

    def play_frame(self) -> None:
        feel, now, tally = self.feel, self.seconds, self.tally
        feel.paused = 20 < now % ROUND < 21.5
        feel.view_origin = 270 + 300 * math.sin(now / 3), 150 + 150 * math.cos(now / 5)
        for action, due in self._due.items():
            if due <= now:
                self._due[action] += self._periods[action] * self._chance.uniform(0.8, 1.2)
                action()
        struggling = 10 < now % ROUND < 15  # the governor turns quality down, and up again later
        self.advance(self._chance.randint(*(1800, 2200) if struggling else (760, 840)))
        tally["frames paused"] += feel.paused
        tally["frames frozen"] += feel.frozen and not feel.paused
        tally["frames at low quality"] += feel.quality < 1
        tally["frames in a zone"] += self.audio.current_reverb is not None
        tally["frames followed"] += bool(self._camera and self._camera.position)
        tally["looks read"] += len(list(feel.looks()))  # some targets have no sprite to draw
        self._frames += 1
        if self._frames % 8 == 0:
            self._surface.fill((40, 38, 72))
            feel.draw(self._sprites, self._surface)
            feel.apply(self._surface)
            feel.finish(self._surface)
            tally["frames drawn"] += 1

    def advance(self, frames: int, *, checked: bool = True) -> np.ndarray:
        block = self.audio.render(frames)
        if not np.abs(block).max() <= 1:
            raise AssertionError(f"the output is out of range at {self.seconds:.1f} s")
        if checked:
            self.score.hear(block)
        self.online.update(frames / RATE)
        for menu in self._menus:
            menu.update(frames / RATE)
        self._sprites.update(self.feel.update(frames / RATE))
        return block

    def let_go(self) -> None:
        """Ends only what the game itself holds. `stop_all` would hide whatever is stuck."""
        self.feel.paused = False
        while self._enemies:  # one that is switched off is in no group, and would come back
            self._enemies.popitem()[1].kill()
        self._sprites.empty()
        held = self._soundscape, self._jam, self._radio, self._charging, self._river
        for playing in filter(None, held):
            playing.stop()
        self._charging = self._camera = self._glow = None
        self._menus.clear()
        self.online.leave()
        self._settings.reset()
        stats = self.audio.stats
        self.tally["voices evicted"], self.tally["plays refused"] = stats.evicted, stats.rejected
        self.tally["sessions refused"] = self.feel.stats.refused

    def _enemy(self) -> Enemy:
        return self._chance.choice(list(self._enemies.values()))

    def _spawn(self) -> None:
        """The oldest enemy is dropped with its loop and its effects still playing."""
        number = self._spawned = self._spawned + 1
        enemy = Enemy(number, (self._chance.uniform(0, WIDTH), self._chance.uniform(0, HEIGHT)))
        self._enemies[number] = enemy
        self._sprites.add(enemy)
        self.uncollected.add(enemy)
        self.audio.play("engine", follow=enemy, occlusion=self._routes if number % 6 == 0 else True)
        if number % 5 == 0:
            self.feel.play("aura", target=enemy)
        if oldest := self._enemies.pop(number - ENEMIES, None):
            oldest.kill()
            if number % 3 == 0:
                self.audio.forget(oldest)

    def _step(self) -> None:
        enemy = self._enemy()
        self.audio.play("step", at=enemy, occlusion=True, alert=Alert(range=200, source=enemy))

    def _collect(self) -> None:
        self.audio.play("coin")

    def _move_river(self) -> None:
        if self._river:
            self._river.stop(fade=0.5)
        bends = [(x, self._chance.uniform(0, HEIGHT)) for x in range(0, WIDTH, 20)]
        lake = Sphere(self._enemy().rect.center, 150)
        place = self._chance.choice([Polyline(bends, width=40), lake, Box(bends[0], bends[9])])
        self._river = self.audio.play("river", at=place)

    def _strike(self) -> None:
        damage = self._chance.randint(1, 30) / 10
        self.feel.play("strike", target=self._enemy(), source=self._enemy(), magnitude=damage)

    def _preset(self) -> None:
        self.tally["presets"] += 1
        name = PRESETS[self.tally["presets"] % len(PRESETS)]
        # Every kind of target: one held weakly, a new id, and one that cannot be held weakly.
        target = self._chance.choice([self._enemy(), f"id {self._frames}", {"health": 3}])
        if name == "kill":  # which needs a picture
            target = self._enemy()
        session = self.feel.play(name, target=target, at=self._enemy(), normal=(0, -1))
        if self._chance.random() < 0.2:
            session.stop()
        session.release()  # some presets are held

    def _shoot(self) -> None:
        self.online.shoot(self._enemy())

    def _announce(self) -> None:
        self.online.announce(self._enemy())

    def _taunt(self) -> None:
        self.feel.play("taunt", target=self._enemy())
        self.feel.pulse(self._enemy(), sound="boom")

    def _charge(self) -> None:
        """Holds a response on one enemy, and lets go of the last, which may be gone by now."""
        feel, enemy, threat = self.feel, self._enemy(), self._chance.random()
        if self._charging:
            self._charging.release()
        self._charging = feel.play("charge", target=enemy, source=self._enemy())
        feel.params["threat"] = self._meter.target = threat
        self._slide = feel.tween(self._slide.value, 360 * self._meter.value, duration=1, wrap=360)
        self._glow.pause() if threat < 0.3 else self._glow.resume()
        self._slide.on_done(lambda: self.tally.update(["tweens done"]))
        self._line = feel.typewriter(f"Threat: {threat}", sound="oomph:blip")
        self._camera = feel.follow(enemy, look_ahead=0.2)
        feel.play(handlers.Music(self.score.track.name))  # it is playing, so it goes on
        feel.play(handlers.StopMusic(delay=60)).stop()  # called off, so the music must go on

    def _blast(self) -> None:
        self.online.blast(self._enemy())

    def _crowd(self) -> None:
        self.feel.play_many("strike", list(self._enemies.values()))
        with self.audio.together():
            for _ in range(40):
                self.audio.play("step", volume=0.1, priority=self._chance.randint(1, 4))
        self.tally["virtual voices"] += sum(one.virtual for one in self.audio.snapshot().voices)

    def _fail(self) -> None:
        self.feel.play("faulty", target=self._enemy())

    def _speak(self) -> None:
        audio, chance = self.audio, self._chance
        lines = [
            audio.speak("line", follow=self._enemy(), interrupt=chance.random() < 0.2),
            audio.speak("line", text=f"Line {self._frames}", duck={"sfx": 0.8}),
        ]
        if chance.random() < 0.3:
            chance.choice([lines[0].cancel, lines[1].cancel, audio.skip_line])()

    def _tune_radio(self) -> None:
        radio, chance = self._radio, self._chance
        if radio is None or not radio.active:
            self._radio = self.audio.play("radio", start=self.audio.next_beat(), fade_in=0.2)
        else:
            radio.resume() if radio.paused else radio.pause(fade=0.1)
            radio.seek(chance.uniform(0, 11))
            radio.set_speed(chance.uniform(0.8, 1.5), fade=0.5)

    def _change_options(self) -> None:
        feel, audio, chance = self.feel, self.audio, self._chance
        feel.profile = chance.choice(feel.profile_names) if chance.random() < 0.3 else "default"
        feel.theme = chance.choice(THEMES)
        (feel.channels.mute if chance.random() < 0.2 else feel.channels.unmute)("combat")
        feel.channels.set_intensity("combat.melee", chance.uniform(0.5, 1.5))
        feel.time_scale = chance.choice([1, 1, 0.5])
        self._settings[f"comfort.{chance.choice(feel.comfort.AMOUNTS)}"] = chance.choice(
            [0, 0.5, 1]
        )
        self._settings["volume.sfx"] = chance.uniform(0.5, 1)
        self._settings["mono"] = chance.random() < 0.2
        self._settings["captions"] = chance.random() < 0.5
        self._settings["night"] = chance.random() < 0.3
        feel.params["language"] = chance.choice(["en", "fr"])
        self._settings["headphones"] = audio.air = chance.random() < 0.5
        audio.max_voices = chance.choice([24, 32, 48])
        audio.set_bus_volume("ambient", chance.random())
        audio.set_bus_lowpass("sfx", chance.choice([None, 2000]))
        audio.set_bus_speed("ambient", chance.choice([1, 0.7]), fade=0.2)
        audio.add_bus(f"spare{chance.randrange(3)}", parent=chance.choice(["sfx", "voice"]))
        effects = [
            dsp.Filter(low=chance.uniform(50, 400)),
            dsp.Equalizer(gain=chance.uniform(0.5, 1)),
            dsp.Compressor(key="voice"),
            dsp.Echo(time=0.05, feedback=0.2),
            dsp.Drive(gain=1, bits=12),
        ]
        audio.set_bus_effects("sfx", chance.sample(effects, chance.randrange(4)))

    def _change_scene(self) -> None:
        audio, chance = self.audio, self._chance
        if self._zone is not None:
            self._zone.remove()
            self._soundscape.stop()
            self._jam.stop()
        room = chance.choice(["hangar", "forest", "underwater"])
        self._zone = audio.reverb_zone(Sphere(self._enemy().rect.center, 250), room, priority=2)
        self._soundscape = audio.soundscape(bed="wind", chirps=["bird", "step"], interval=(1, 3))
        self._jam = audio.play_layers({"a": "radio", "b": "engine"}, start="a", volume=0.3)
        self._jam.seek(chance.uniform(0, 30))
        audio.register("made", np.full(chance.randint(1, 20_000), 0.01))
        audio.play("made", pan=chance.uniform(-1, 1))
        audio.unregister("made")
        audio.preload(["boom", "line"]).wait()
        self._settings.save()

    def _open_menu(self) -> None:
        """Drops the last two menus as they play: one on the game's audio, and one on its own."""
        own = Audio.offline()
        own.register("siren", self._folder / "radio.mp3", loop=True)
        self._menus = [Feel(audio=self.audio), Feel(audio=own)]
        self.owners.update([*self._menus, own])
        for menu in self._menus:
            menu.play([handlers.Sound("siren"), handlers.Duck(bus="ambient", duration=None)])
        own.render(RATE // 10)

    def _save(self) -> None:
        self._saves += 1
        (self._folder / "boom.ogg").touch()  # so that it is decoded anew
        assets.write_data_file(self._folder, self._saves, broken=self._saves % 3 == 0)

    def _walls(self, listener: tuple[float, ...], source: tuple[float, ...]) -> float:
        amount = GRID(listener, source)
        self.tally["walls in the way"] += amount > 0
        return amount

    def _note(self, event: oomph.Event) -> None:
        tally = self.tally
        tally[f"{type(event).__name__} events"] += 1
        if isinstance(event, oomph.Noise):
            tally["enemies that heard"] += len(
                event.heard_by(self._sprites, walls=GRID, position=centre)
            )
        elif isinstance(event, oomph.Caption) and event.sound in ("coin", "river"):
            tally[f"{event.sound}s captioned"] += 1
        elif isinstance(event, oomph.SessionEnded):
            session = event.session
            ran = (step.handler for step in session.timeline if step.reason is None)
            tally.update(f"{handler.type_name()} handlers" for handler in ran)
            tally.update([f"{session.name} sessions", f"{session.role} roles"])

    def _error(self, error: Exception) -> None:
        if not isinstance(error, PlannedError):
            raise error
        self.tally["planned errors"] += 1


def centre(enemy: Enemy) -> tuple[float, float]:
    return enemy.rect.center
