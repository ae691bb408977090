"""However a player joins, leaves and comes back, they have what one who never left has."""

import gc
import random

import numpy as np
import pytest
import soundfile
from support.feel import Thing, run

from oomph import By, Feel, Music, Response, Signal, Space, SpawnRequest, net, testing
from oomph import handlers as fx

RESPONSES = {
    "storm": [fx.Blur(amount=By("rain", [(0, 1), (1, 8)]), duration=None), fx.Spawn("bolt")],
    "charge": [
        fx.Vignette(amount=By("age", [(0, 0), (100, 1)]), duration=None),
        fx.Emit("fire", when="release"),
    ],
    "burn": [fx.Outline(duration=None), fx.Sound("fire", placed=False), fx.Chain("glow")],
    "glow": [fx.Bloom(duration=None)],
    "engine": [fx.Sound("engine", placed=False)],
    "ray": [fx.Beam(duration=None)],
    "hit": [fx.Flash(), fx.Sound("tick"), fx.Spawn("coin")],
    "ambush": [fx.Music("battle")],
    "siege": [fx.Bloom(duration=None), fx.Music("calm", delay=0.35, quantize="beat")],
    "alarm": [fx.Chain("ambush", delay=0.25), fx.Music("calm", queue=True)],
}
LOOPS = {"fire": 0.001, "engine": 0.002, "rain": 0.004}
MUSIC, PASS = {"calm": 0.05, "battle": 0.1}, 1.93
LEVEL = """
[sounds]
river = { file = "river.wav", loop = true, crowd = false }
theme = { file = "theme.wav", bpm = 133 }

[responses.fog]
replication = "server"
handlers = [{ type = "blur", amount = 9, duration = "none" }]
"""


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    folder = tmp_path_factory.mktemp("level")
    for name, value in {"river": 0.008, "theme": 0.2}.items():
        samples = np.full((round(PASS * 48_000), 2), value)
        soundfile.write(folder / f"{name}.wav", samples, 48_000, "FLOAT")
    (folder / "level.toml").write_text(LEVEL)
    (folder / "rules.toml").write_text(LEVEL[LEVEL.index("[responses") :])
    return folder / "level.toml"


def register(feel):
    for name, effects in RESPONSES.items():
        feel.register(name, Response(effects, replication="server"))


class Player:
    def __init__(self, *, loaded=True, level=None):
        self.feel, self.things, self.wire = testing.offline(space=Space.SCREEN), {}, []
        self.level, self.has_level = level, False
        self.new_client()
        self.feel.params.declare("rain", range=(0, 1))
        self.events = []
        for kind in Signal, SpawnRequest:
            self.feel.on(kind, self.events.append)
        if loaded:
            self.load()

    def new_client(self):
        self.client = net.Client(feel=self.feel, resolve=self.things.get)

    def unload(self):
        if self.has_level:
            self.feel.unload(self.level)
            self.has_level = False

    def load(self):
        audio = self.feel.audio
        if self.level and not self.has_level:
            self.feel.load(self.level)
            self.has_level = True
        if "tick" not in audio:
            audio.register("tick", np.zeros(48))
            for name, level in LOOPS.items():
                audio.register(name, np.full((4800, 2), level), loop=True, crowd=False)
            for name, level in MUSIC.items():
                audio.register(name, np.full((round(PASS * 48_000), 2), level), bpm=133)
            audio.add_bus("radio")
            register(self.feel)
        self.things.update({number: Thing(x=number * 10) for number in range(100)})

    def deliver(self, chance=None):
        """With `chance`, only some arrive, in any order."""
        if chance:
            chance.shuffle(self.wire)
        for _ in range(chance.randint(0, len(self.wire)) if chance else len(self.wire)):
            self.client.receive(self.wire.pop(0))

    def state(self):
        seen = run(self.feel, 0.2, 10)
        frame, audio = seen.frames[-1], self.feel.audio
        outlines = [self.feel.look(thing).outline for thing in self.things.values()]
        beams = np.ravel(sorted(strip.points[-1] for strip in frame.strips))
        numbers = frame.blur, frame.bloom, *outlines, *beams, seen.samples[-1, 0]
        voices = sorted(voice.sound for voice in audio.snapshot().voices)
        exact = dict(self.feel.params), audio.music and audio.music.name, voices
        return exact, numbers, frame.vignette * 100, audio.music.time if audio.music else 0


class Game:
    def __init__(self):
        self.host = Feel(space=Space.SCREEN, seed=1)
        register(self.host)
        self.server = net.Server(feel=self.host, id_of=lambda thing: thing.number)
        self.players = {}

    def join(self, name, player=None, *, direct=True):
        self.players[name] = player = player or Player()
        self.server.connect(name, player.client.receive if direct else player.wire.append)
        return player

    def run(self, seconds):
        for _ in range(round(seconds * 10)):  # together, or the players would be catching up
            for player in self.players.values():
                player.feel.update(0.1)
                player.feel.audio.render(4800)
            self.host.update(0.1)


def enemy(number):
    thing = Thing(x=number * 10)
    thing.number = number
    return thing


@pytest.mark.parametrize("seed", [*range(16), 124, 125, 130, 287])
def test_after_anything_each_client_equals_one_that_was_always_connected(seed, level):
    chance, game, numbers = random.Random(seed), Game(), iter(range(100))
    host, server, enemies, sessions = game.host, game.server, [], []
    enemies += [enemy(next(numbers)) for _ in range(2)]
    host.load(rules := level.with_name("rules.toml"))
    steady = game.join("steady", Player(level=level))
    game.join("shaky", Player(loaded=False, level=level), direct=False)
    replaced, loaded = [], [True]

    def hold():
        name = chance.choice(
            ["storm", "charge", "burn", "engine", "ray", "siege", *["fog"] * loaded[0]]
        )
        keywords = {"at": (chance.randrange(99), 0), "source": enemies[0]} if name == "ray" else {}
        keywords |= chance.choice([{}, {"intensity": 0.5}, {"params": {"rain": chance.random()}}])
        host.hold(name, chance.random() < 0.7, target=chance.choice([None, *enemies]), **keywords)

    def play():
        name = chance.choice(["burn", "engine", "hit", "hit", "ambush", "siege", "alarm"])
        sessions.append(host.play(name, target=chance.choice(enemies)))

    def steer():
        if sessions:
            session = chance.choice(sessions)
            change = lambda: setattr(session, "intensity", chance.random())  # noqa: E731
            chance.choice([session.release, session.stop, change])()

    def stop():
        host.stop(chance.choice(enemies)) if chance.random() < 0.8 else host.stop_all()

    def kill():
        enemies[1] = enemy(next(numbers))
        gc.collect(0)

    def sound():
        name = chance.choice(["rain", "river", "tick"])
        own = lambda: [server.play_for(player, name) for player in game.players]  # noqa: E731
        bus = chance.choice([None, "radio"])
        chance.choice([lambda: server.broadcast(name, bus=bus), lambda: server.stop(name), own])()

    def music():
        name = chance.choice(["calm", "battle", "theme"])
        on_beat = lambda name: server.play_music(name, quantize="beat")  # noqa: E731
        change = chance.choice([server.play_music, on_beat, server.queue_music, None])
        change(name) if change else server.stop_music(fade=0.1)

    def params():
        values = {chance.choice(["rain", "wind"]): chance.choice([None, 0.2, 0.9])}
        for player in chance.choice([[None], game.players]):
            server.set_params(values, player=player)

    def cut():
        server.disconnect("shaky")
        if chance.random() < 0.5:
            game.players["shaky"].wire.clear()

    def reconnect():
        game.join("shaky", game.players["shaky"], direct=False)

    def restart():
        game.join("shaky", Player(loaded=chance.random() < 0.5, level=level), direct=False)

    def change_scene():
        game.players["shaky"].feel.stop_all()
        game.players["shaky"].load()

    def replace_client():
        shaky = game.players["shaky"]
        cut()
        chance.choice([shaky.client.close, lambda: replaced.append(shaky.client), lambda: None])()
        shaky.wire.clear()
        shaky.new_client()

    def unload():
        game.players["shaky"].unload()
        if chance.random() < 0.5:
            game.players["shaky"].load()

    def reload_server():
        host.unload(rules) if loaded[0] else host.load(rules)
        loaded[0] = not loaded[0]

    moves = [hold] * 4 + [play, play, steer, stop, kill, sound, music, params, reload_server]
    moves += [cut, reconnect, reconnect, restart, change_scene, replace_client, unload]
    for _ in range(60):
        chance.choice(moves)()
        if chance.random() < 0.7:
            game.players["shaky"].deliver(chance)
        game.run(chance.choice([0, 0.1]))
    shaky = game.players["shaky"]
    if "shaky" not in server.players:
        reconnect()
    game.run(0.1)
    shaky.deliver()
    shaky.load()
    for _ in range(12):  # only now are messages on time
        game.run(0.1)
        shaky.deliver()
    game.run(1.5)
    late = game.join("late", Player(level=level))
    game.run(0.5)
    exact, numbers, age, place = steady.state()
    their_exact, their_numbers, their_age, their_place = shaky.state()
    assert their_exact == exact
    assert their_numbers == pytest.approx(numbers, abs=5e-4)
    assert their_age == pytest.approx(age, abs=0.35)  # a slight delay is left as it is
    assert apart(their_place, place) < 0.6  # and may have missed a beat
    (_, music, _), _, their_age, their_place = late.state()  # it has nothing of its own
    assert (music, their_age) == (exact[1], pytest.approx(age, abs=0.01))
    assert apart(their_place, place) < 0.05


def apart(one, other):
    return min((one - other) % PASS, (other - one) % PASS)


def test_a_late_player_gets_music_holds_and_loops_from_where_they_are_and_nothing_that_is_over():
    game, late = Game(), Player()
    late.feel.audio.register("theme", np.linspace(0, 0.5, 20 * 48_000), bus="music")
    game.server.play_music("theme")
    game.server.broadcast("rain")
    game.server.broadcast("tick")
    for name in "charge", "storm":
        game.host.hold(name)
    game.host.play("hit", target=enemy(1))
    game.run(8)
    game.join("late", late)
    game.run(0.5)
    audio = late.feel.audio
    assert (audio.music.time, late.feel.frame.vignette * 100) == pytest.approx((8.5, 8.5), abs=0.05)
    assert (sorted(voice.sound for voice in audio.snapshot().voices), late.events) == (
        ["rain", "theme"],
        [],
    )


@pytest.mark.parametrize(
    ("waited", "heard"), [(0.5, ("intro", 0.5)), (2, ("a", 1)), (4, ("b", 1)), (6, None)]
)
def test_a_late_player_joins_a_playlist_in_its_place_and_not_once_it_is_over(waited, heard):
    game, late = Game(), Player()
    audio = late.feel.audio
    for name, seconds in {"intro": 1, "a": 2, "b": 2}.items():
        audio.register(name, np.full(seconds * 48_000, 0.1))
    audio.register_music("suite", Music(intro="intro", tracks=["a", "b"], loop=False))
    game.server.play_music("suite")
    game.run(waited)
    game.join("late", late)
    game.run(0.1)
    playing = [voice.sound for voice in audio.snapshot().voices][:1]
    assert playing == ([heard[0]] if heard else [])
    assert not heard or audio.music.time == pytest.approx(heard[1] + 0.1, abs=0.02)


def test_a_late_player_gets_the_repeats_that_are_left_and_on_time():
    game = Game()
    volley = Response([fx.Emit("shot", every=1, times=5), fx.Emit("end", delay=4.5)])
    for feel in game.host, (late := Player()).feel:
        feel.register("volley", volley.replace(replication="server"))
    game.host.play("volley")
    game.run(2.5)
    game.join("late", late)
    counts = [(game.run(seconds), len(late.events))[1] for seconds in (0.4, 0.2, 1, 2)]
    assert counts == [0, 1, 2, 3]


@pytest.mark.parametrize("how", ["stop", "stop_all", "dead"])
@pytest.mark.parametrize("name", ["engine", "burn"])
def test_a_stop_or_a_dead_target_on_the_server_ends_the_copies(how, name):
    game, ogre = Game(), enemy(7)
    ana = game.join("ana")
    game.host.play(name, target=ogre)
    game.run(1)
    assert ana.feel.audio.active_count == 1
    if how == "dead":
        del ogre
    else:
        game.host.stop(ogre) if how == "stop" else game.host.stop_all()
    game.run(1)
    assert (ana.feel.audio.active_count, ana.feel.snapshot().sessions) == (0, [])


def test_a_loop_outlasts_any_number_of_one_shots_that_the_server_cannot_tell_from_it():
    game = Game()
    game.host.play("engine")
    for _ in range(600):
        game.host.play("hit")
    late = game.join("late")
    assert (late.feel.audio.active_count, late.events) == (1, [])


@pytest.mark.parametrize("how", ["lost", "closed", "released while away"])
def test_an_ending_that_the_player_did_not_see_fires_no_release(how):
    game = Game()
    ana = game.join("ana")
    game.host.hold("charge")
    game.run(0.5)
    if how == "released while away":
        game.server.disconnect("ana")
        game.host.hold("charge", False)
        game.join("ana", ana)
    else:
        ana.client.close() if how == "closed" else net.client.lose_server(ana.client)
    game.run(1)
    assert (ana.events, ana.feel.frame.vignette) == ([], 0)


def test_a_server_that_restarts_replaces_all_that_the_last_one_left():
    first, second = Game(), Game()
    ana = first.join("ana")
    first.server.play_music("calm")
    first.server.set_params({"rain": 1})
    first.host.hold("storm")
    second.host.hold("glow")
    second.join("ana", ana)
    second.run(3)
    frame = ana.feel.frame
    assert (ana.feel.audio.music, ana.feel.params["rain"], frame.blur, frame.bloom) == (
        *(None, 0, 0, 0.8),
    )


def test_a_client_with_no_feel_starts_a_loop_once_its_sound_is_registered():
    audio, server = testing.offline().audio, net.Server()
    server.connect("ana", net.Client(audio=audio).receive)
    server.broadcast("rain")
    audio.register("rain", np.full(480, 0.1), loop=True)
    audio.update(0.2)
    assert audio.render(9600)[-1].all()
