"""The headless server. It prints its address, and runs until the last player has left."""

import json
import time

import rules

import oomph
from oomph.net.websocket import Joined, Left, Text, WebSocketServer

feel = oomph.Feel(space=oomph.Space.SCREEN)
rules.register(feel)
server = oomph.net.Server(feel=feel)
health = dict.fromkeys(rules.CRATES, rules.HITS_TO_BREAK)
scores = {}


def strike(player, text):
    """A player sends "CRATE KEY". The server decides what comes of it."""
    crate, _, key = text.partition(" ")
    if crate not in health or not key.startswith(f"{player}:") or len(key) > 32:
        return
    feel.play("hit", target=crate, at=rules.CRATES[crate], key=key)
    health[crate] -= 1
    if health[crate] == 0:
        health[crate] = rules.HITS_TO_BREAK
        scores[player] += 1
        feel.play("explosion", at=rules.CRATES[crate])
        server.play_for(player, "chime", speed=1.5)


with WebSocketServer(server) as host:
    print(host.url, flush=True)
    while server.players or not scores:
        for event in host.update():
            match event:
                case Joined(player):
                    scores[player] = 0
                    server.broadcast("chime")
                case Text(player, text):
                    strike(player, text)
                case Left(player):
                    print(f"Player {player} left with {scores[player]}", flush=True)
            for player in server.players:
                host.send(player, json.dumps({"you": player, "health": health, "scores": scores}))
        feel.update(1 / 60)
        time.sleep(1 / 60)
