"""A client process for test_websocket.py. It obeys texts, and reports what it heard."""

import json
import sys
import time

import numpy as np

from oomph import Audio, Feel, Response, handlers
from oomph.net import Client
from oomph.net.websocket import WebSocketClient

audio = Audio.offline()
audio.register("boom", np.full(480, 0.25), crowd=False)
audio.listener.position = (float(sys.argv[2]), 0, 0)
feel = Feel(audio=audio)
feel.register("shot", Response([handlers.Sound("boom")], replication="predicted"))

with WebSocketClient(Client(feel=feel), sys.argv[1], timeout=30) as link:
    while link.connected:
        for order in link.update():
            if order == "shoot":
                feel.play("shot", key="shot-1")
            elif order == "try to be heard":
                audio.play("boom")
                feel.play("shot", key="shot-2")
            feel.update(0.1)
            link.send(json.dumps((audio.render(4800).sum(axis=0) / 120).tolist()))
        time.sleep(0.002)
