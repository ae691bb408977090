"""The live editor: how soon a change arrives, what it costs a game, and a large file."""

import itertools
import json
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from websockets.sync.client import connect

import oomph
import oomph.editor
from benchmarks.measure import Row, Timing, compare

FRAME = 1 / 60
SESSIONS, RESPONSES = 200, 2000
HANDLERS = '[{ type = "flash", duration = 1 }, { type = "squash", duration = 1 }]'


def page(url: str, orders: Any) -> None:
    """Stands for the browser, in a process of its own. It times each order that it is given."""
    origin, ids = "/".join(url.split("/")[:3]), itertools.count(1)
    address = f"{url.replace('http', 'ws', 1)}live"
    with connect(address, origin=origin, proxy=None, max_size=None, max_queue=None) as socket:
        while "names" not in json.loads(socket.recv()):
            pass
        for order in iter(orders.recv, None):
            start, sent = time.perf_counter(), next(ids)
            socket.send(json.dumps(order | {"id": sent}))
            while (reply := json.loads(socket.recv()).get("reply", {})).get("id") != sent:
                pass
            orders.send((time.perf_counter() - start, reply.get("error")))


class Game:
    """Keeps 200 sessions alive, at 60 frames a second."""

    def __init__(self, file: Path) -> None:
        self.feel = oomph.Feel(audio=oomph.Audio.offline(), seed=1)
        self.feel.load(file)
        self._targets = itertools.cycle(range(SESSIONS))
        self._due = 0.0

    def step(self) -> None:
        self._due += SESSIONS * FRAME
        while self._due >= 1:
            self._due -= 1
            self.feel.play("r0", target=next(self._targets))
        self.feel.update(FRAME)

    def run(self, done: Callable[[], object]) -> None:
        while not done():
            start = time.perf_counter()
            self.step()
            time.sleep(max(FRAME - (time.perf_counter() - start), 0))

    def cost(self) -> Timing:
        """The CPU time of a frame, on every thread."""
        samples = []
        for _ in range(8):
            frames, start = itertools.count(), time.process_time()
            self.run(lambda frames=frames: next(frames) >= 30)
            samples.append((time.process_time() - start) / 30)
        return Timing.of(samples[2:])


def change(duration: float) -> dict[str, Any]:
    table = {"handlers": [{"type": "flash", "duration": duration}]}
    return {"do": "change", "section": "responses", "name": f"r{RESPONSES // 2}", "table": table}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"], sys.argv[0] = folder, f"{folder}/game.py"
        file = Path(folder, "feel.toml")
        entries = (f"[responses.r{n}]\nhandlers = {HANDLERS}\n" for n in range(RESPONSES))
        file.write_text("\n".join(entries))
        yield from edited(Game(file), Game(file))


def edited(game: Game, untouched: Game) -> Iterator[Row]:
    alone = game.cost()
    context = multiprocessing.get_context("spawn")
    orders, theirs = context.Pipe()

    def timed(order: dict[str, Any]) -> float:
        orders.send(order)
        game.run(orders.poll)
        seconds, error = orders.recv()
        if error:
            raise SystemExit(error)
        return float(seconds)

    with oomph.editor.serve(game.feel) as editor:
        context.Process(target=page, args=(editor.url, theirs), daemon=True).start()
        timed({"do": "watch", "mixer": True})
        attached = game.cost()
        changes = Timing.of([timed(change(0.1 + n / 100)) for n in range(30)])
        saves = Timing.of([(timed(change(n + 1.0)), timed({"do": "save"}))[1] for n in range(5)])
        orders.send(None)

    share = (attached.median - alone.median) / FRAME
    work = f"A frame with {SESSIONS} sessions and a page attached, on every thread"
    yield Row(
        work,
        attached,
        "with no editor",
        alone,
        f"{share:.1%} more of a frame",
        "under 3%",
        share < 0.03,
    )
    work = f"A change from the page to the game and back, among {RESPONSES:,} responses"
    yield Row(work, changes, "", "", "", "under 100 ms", changes.median < 0.1)
    yield Row(f"Saving one change among {RESPONSES:,} responses", saves, "", "", "")
    after, never = compare(game.step, untouched.step, calls=60)
    ratio = after.median / never.median
    yield Row("A frame once the editor has closed", after, "never edited", never, f"{ratio:.2f}×")
