"""Lap times against the centre line and the race line, and six-car races. See docs/benchmarks.md."""

import argparse
import math
import os
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import numpy as np
from joblib import Parallel, delayed

from coursekit.arena.maps import load_games
from coursekit.arena.match import Runner, play
from coursekit.core.budget import Budget
from coursekit.games import racing
from coursekit.games.racing.track import lap_seconds

REFERENCE = Path(os.environ.get("COURSEKIT_REFERENCE", "../shared/reference")) / "racing" / "tracks"
DRIVERS = ("steering", "states", "neural", "hybrid", "champion")


def laps(text: str, name: str) -> tuple[float, int, float, float]:
    """The flying lap, the times off the track, the share of ticks that the follower drove, and ms a tick."""
    match = play(racing.new_game(text), [racing.AGENTS[name]])
    car = match.state.cars[0]
    return car.best_lap, car.off_track, match.notes[0].get("following", 1), match.cpu_ms_per_decision[0]


def real_tracks() -> None:
    for file, game in load_games("racing", REFERENCE):
        centre = game.track.centre_line_seconds()
        line = lap_seconds(np.loadtxt(REFERENCE.with_name("racelines") / Path(file).name, delimiter=","))
        print(f"{file}: centre line {centre:.2f} s, race line {line:.2f} s")
        for name in DRIVERS:
            seconds, off, following, ms = laps(game.map, name)
            multiples = f"{seconds / centre:.3f} {seconds / line:.3f}"
            print(f"  {name:9}{seconds:8.2f} s {multiples} off {off} own {following:.0%} {ms:.3f} ms")


def generated_tracks(count: int) -> None:
    maps = [f"seed={seed} length=2500" for seed in range(1000, 1000 + count)]
    centres = [racing.new_game(text).track.centre_line_seconds() for text in maps]
    for name in DRIVERS:
        results = Parallel(-1)(delayed(laps)(text, name) for text in maps)
        ratios = [result[0] / centre for result, centre in zip(results, centres, strict=True)]
        clean = sum(result[1] == 0 for result in results)
        mean = f"{fmean(ratios):.3f} ± {1.96 * stdev(ratios) / math.sqrt(count):.3f}"
        print(f"{name:9} mean {mean} worst {max(ratios):.3f} clean {clean} of {count}")


def race(seed: int, learner: str) -> tuple[bool, bool, bool, int, int]:
    """The fastest car starts last, and one of five slower ones starts nose first against a barrier."""
    rng, game = Random(seed), racing.new_game(f"seed={seed} length=1200 cars=6")
    pace = play(game.with_players(1), [racing.shipped(learner).driver]).scores[0]
    top_speeds = [50, *(pace * rng.uniform(0.6, 0.9) for _ in range(5))]
    drivers = [racing.piloting(racing.shipped(learner).driver, top) for top in top_speeds]
    runner, stranded, side = (
        Runner(game, drivers, seed, Budget(), False),
        rng.randrange(1, 6),
        rng.choice([-1, 1]),
    )
    runner.state = runner.state.placed(stranded, rng.uniform(10, 40), 0, side * rng.uniform(1, math.pi / 2))
    while not runner.state.cars[stranded].touching:
        runner.state = runner.state.after(*[(0, 4 if i == stranded else 1e-9) for i in range(6)])
    while not runner.is_done():
        runner.tick()
    cars = runner.state.cars
    counts = sum(car.crashes for car in cars) - 1, sum(car.off_track for car in cars) - 1
    return not runner.state.racing, runner.state.order[0] == 0, cars[stranded].finished, *counts


def races(count: int) -> None:
    for learner in ("neural", "champion"):
        totals = map(
            sum, zip(*Parallel(-1)(delayed(race)(seed, learner) for seed in range(count)), strict=True)
        )
        print(
            f"{learner}, {count} races:",
            "all finish {}, last to first {}, rejoins {}; {} contacts, {} times off".format(*totals),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, default=100)
    parser.add_argument("--races", type=int, default=50)
    options = parser.parse_args()
    if REFERENCE.is_dir():
        real_tracks()
    generated_tracks(options.tracks)
    races(options.races)
