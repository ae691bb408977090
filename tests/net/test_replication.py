import numpy as np
import pytest

from oomph import Feel, Response, Signal, handlers
from oomph.net import Client, Server


class Enemy:
    def __init__(self, number):
        self.number, self.x, self.y, self.z = number, 3.0, 0.0, -4.0


class Machine:
    """A feel that knows one response in each mode, and keeps what it has played."""

    def __init__(self, seed):
        self.feel, self.enemy, self.played = Feel(seed=seed), Enemy(7), []
        effects = [
            handlers.Kick(jitter=0.5),
            handlers.Shake(),
            handlers.Flash(),
            handlers.Emit("x"),
        ]
        for mode in ("local", "server", "predicted"):
            self.feel.register(mode, Response(effects, replication=mode))
        self.feel.on(Signal, lambda signal: self.played.append(signal.context))

    def plays(self):
        self.feel.update(0.02)
        return len(self.played)


@pytest.fixture
def game():
    host, *players = (Machine(seed) for seed in range(3))
    host.server = Server(feel=host.feel, id_of=lambda enemy: enemy.number)
    for number, player in enumerate(players):
        player.client = Client(feel=player.feel, resolve={7: player.enemy}.get)
        host.server.connect(number, player.client.receive)
    return host, *players


def plays(game):
    return [machine.plays() for machine in game]


def test_a_local_response_and_an_unreplicated_play_stay_on_the_server(game):
    game[0].feel.play("local")
    game[0].feel.play("server", replicate=False)
    assert plays(game) == [2, 0, 0]


def test_a_server_response_shows_the_same_variation_on_each_player_s_own_target(game):
    host = game[0]
    host.feel.play(
        "server", target=host.enemy, magnitude=12, intensity=1.5, normal=(0, 2, 0), tag="t"
    )
    assert plays(game) == [1, 1, 1]
    for machine in game:
        (context,) = machine.played
        assert context.target is machine.enemy
        assert (context.magnitude, context.tag, context.normal) == (12, "t", (0, 1, 0))
        assert context.at == (3, 0, -4)
        assert machine.feel.look(machine.enemy).flash > 0
        assert any(machine.feel.frame.offset)
        np.testing.assert_allclose(machine.feel.frame.offset, host.feel.frame.offset)


def test_each_player_keeps_their_own_comfort(game):
    host, calm, other = game
    calm.feel.comfort.motion = 0
    host.feel.play("server")
    plays(game)
    assert not any(calm.feel.frame.offset)
    assert any(other.feel.frame.offset)


def test_a_target_that_the_player_does_not_know_leaves_the_rest_in_place(game):
    host, player, _ = game
    host.feel.play("server", target=Enemy(99))
    assert player.plays() == 1
    assert (player.played[0].target, player.played[0].at) == (None, (3, 0, -4))


def test_a_predicted_response_plays_once_and_looks_the_same_to_all(game):
    host, shooter, other = game
    shooter.feel.play("predicted", key="p1-shot-4")
    host.feel.play("predicted", key="p1-shot-4")
    assert plays(game) == [1, 1, 1]
    assert shooter.client.stats.predicted == 1
    assert shooter.feel.frame.offset == other.feel.frame.offset != (0, 0, 0)


def test_one_key_covers_as_many_copies_as_were_predicted(game):
    host, shooter, _ = game
    for _ in range(2):
        shooter.feel.play("predicted", key=1)
    for _ in range(3):
        host.feel.play("predicted", key=1)
    assert plays(game) == [3, 3, 3]


def test_a_prediction_that_was_never_confirmed_is_forgotten(game):
    host, shooter, _ = game
    shooter.feel.play("predicted", key=1)
    shooter.feel.update(11.0)
    host.feel.play("predicted", key=1)
    assert plays(game) == [1, 2, 1]


def test_a_player_s_own_plays_reach_nobody_else(game):
    for mode in ("local", "server", "predicted"):
        game[1].feel.play(mode, key=1)
    assert plays(game) == [0, 3, 0]


def test_a_closed_server_replicates_nothing(game):
    game[0].server.close()
    game[0].feel.play("server")
    assert plays(game) == [1, 0, 0]


def test_a_host_that_is_its_own_client_plays_a_prediction_once():
    feel = Feel()
    feel.register("jab", Response([handlers.Flash()], replication="predicted"))
    server, client = Server(feel=feel), Client(feel=feel)
    server.connect("host", client.receive)
    feel.play("jab", target="ogre", key=1)
    assert (client.stats.predicted, len(feel.snapshot().sessions)) == (1, 1)
