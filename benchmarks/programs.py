"""What it costs to play through an outside program.

    python benchmarks/programs.py

The program is a Python loop that gives a fixed answer, so that nearly all the time is ours.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import coursekit
from coursekit import games

TICKS, RUNS = 2000, 3
PARROT = "import sys\ninput()\nprint('ready')\nfor line in sys.stdin.buffer: print(sys.argv[1])"
GAMES = {  # a small and a large map, and an answer that never ends the game
    "bomberman": (("size=7", "size=33"), "STOP"),
    "pacman": (("yard", None), "4"),
    "mario": ((None,), "0"),
    "racing": ((None,), "[0, 0]"),
}


def best(job: Callable[[], Any]) -> tuple[float, Any]:
    """Seconds by the clock, and the result."""
    runs = []
    for _ in range(RUNS):
        began, result = time.perf_counter(), job()
        runs.append((time.perf_counter() - began, result))
    return min(runs, key=lambda run: run[0])


def measure(name: str, map: str | None, answer: str) -> None:
    game, program = coursekit.make(name, map), coursekit.Program([sys.executable, "-Suc", PARROT, answer])
    start, _ = best(lambda: coursekit.play(game, program, ticks=1))
    whole, match = best(lambda: coursekit.play(game, program, ticks=TICKS))
    assert not match.forfeit, match
    print(f"| {name} | {map or 'default'} | {1000 * start:.0f} | {match.ticks / (whole - start):,.0f} |")


if __name__ == "__main__":
    games.warm_up()
    print("| Game | Map | ms to start and end | Ticks a second |\n|---|---|--:|--:|")
    for name, (maps, answer) in GAMES.items():
        for map in maps:
            measure(name, map, answer)
