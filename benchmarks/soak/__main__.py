"""Plays a busy game offline, and exits with 1 if anything leaked, drifted or was left playing."""

import argparse
import os
import sys
import tempfile
import threading
import time
import warnings
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

from benchmarks.soak.checks import Verdict, finish, judge_memory, judge_owners, read_memory
from benchmarks.soak.game import ROUND, Game
from benchmarks.soak.sabotage import SABOTAGE
from oomph import OomphWarning

ROWS = 12
# What is playing moves each reading by several megabytes, which many readings average out.
FEWEST_TO_A_ROW, READ_EVERY = 5, 20  # seconds


def soak(game: Game, seconds: float) -> list[Verdict]:
    readings, to_a_row = [], max(round(seconds / READ_EVERY / ROWS), FEWEST_TO_A_ROW)
    print("| Minutes | Resident MB | Objects | Python allocations |\n|---|---|---|---|")
    for count in range(1, ROWS * to_a_row + 1):
        while game.seconds < seconds * count / (ROWS * to_a_row):
            game.play_frame()
        readings.append(reading := read_memory(game.seconds))
        if count % to_a_row == 0:
            minutes, megabytes = reading.seconds / 60, reading.resident / 1e6
            row = f"| {minutes:.1f} | {megabytes:.1f} | {reading.objects:,} | {reading.blocks:,} |"
            print(row, flush=True)
    warm_up = max(seconds / 4, ROUND)  # in which caches fill, and everything is first loaded
    return judge_memory([each for each in readings if each.seconds > warm_up]) + finish(game)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python run.py soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=120, help="simulated; 120 by default")
    parser.add_argument("--seed", type=int, default=1, help="1 by default")
    parser.add_argument(
        "--sabotage", nargs="+", choices=SABOTAGE, default=[], help="to see a check fail"
    )
    options = parser.parse_args()
    if not 1 <= options.minutes < float("inf") or options.seed < 0:
        parser.error("--minutes must be 1 or more, and --seed 0 or more")
    warnings.simplefilter("error", OomphWarning)
    began = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        threads, game = threading.active_count(), Game(Path(folder), options.seed)
        for name in options.sabotage:
            SABOTAGE[name](game)
        verdicts, owners = soak(game, options.minutes * 60), game.owners
        del game
        verdicts.append(judge_owners(owners, threads))
    print()
    for check, passed, detail in verdicts:
        print(f"{'pass' if passed else 'FAIL'}  {check}: {detail}")
    print(f"\nIt took {time.process_time() - began:.0f} s of CPU time.")
    return int(not all(verdict.passed for verdict in verdicts))


sys.exit(main())
