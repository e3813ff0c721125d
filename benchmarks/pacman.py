"""Pac-Man on the competition's mazes: the engine's speed, the depth of search, and the players' scores.

python benchmarks/pacman.py [engine] [depth] [ghosts] [scores] [budgets]
"""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import numba
import numpy as np
import psutil
from joblib import Parallel, delayed

from coursekit.arena.maps import load_game
from coursekit.arena.match import Runner, play
from coursekit.core.agent import PerGame, final_answer
from coursekit.core.budget import Budget
from coursekit.core.stats import mean_and_margin
from coursekit.games import pacman
from coursekit.games.pacman import Restrictions, Settings, greentea, rules, searching
from coursekit.games.pacman.agents.searcher import NO_RESTRICTIONS
from coursekit.games.pacman.rules import STATE
from coursekit.games.pacman.state import TEAM_CODES

MAZES = Path(os.environ.get("COURSEKIT_REFERENCE", "../shared/reference")) / "pacman" / "mazes"


@numba.njit(_nrt=False)
def copy_and_tick(mazes, levels, states, fresh, requests, ticks):
    for i in range(ticks):
        states[i + 1 & 1] = fresh[0] if states[i & 1].over else states[i & 1]
        hers, theirs, chance = requests[i % len(requests)]
        level = states[i + 1 & 1].position.level
        rules.tick(mazes[levels[level]], mazes[levels[level + 1]], states[i + 1 & 1], hers, theirs, chance)


def engine():
    game, rng = load_game("pacman", MAZES), Random(0)
    draws = [
        (rng.randrange(5), TEAM_CODES[tuple(rng.choices(range(5), k=4))], rng.getrandbits(40))
        for _ in range(99_991)
    ]
    fresh = np.frombuffer(game.start(None).data, STATE).copy()
    for ticks in (1, 30_000_000):
        began = time.process_time()
        copy_and_tick(game.world.records, game.world.levels, fresh.repeat(2), fresh, np.array(draws), ticks)
    print(
        f"copy and tick, random requests: {ticks / (time.process_time() - began) / 1e6:.1f} million a second"
    )
    runner = Runner(game, [pacman.AGENTS["champion"], pacman.OPPONENTS["starter"]], 0, Budget(), film=False)
    while not runner.is_done():
        runner.tick()
        if len(runner.history) % 10_000 == 1000 or runner.is_done():
            print(f"tick {len(runner.history):,}: {psutil.Process().memory_info().rss / 1e6:.0f} MB")


def stretches(game, with_power):
    """Runs of consecutive states from sample games, with four ghosts out and none edible."""
    for seed in range(10_000):
        match = play(game, [pacman.AGENTS["starter"], pacman.OPPONENTS["random"]], seed=seed, ticks=9000)
        states = list(match.record.states(game))
        for start in Random(seed).sample(range(len(states) - 8), 300):
            run = states[start : start + 8]
            calm = not any(g.lair or g.edible for state in run for g in state.position.ghosts)
            if calm and bool(run[0].position.power_pills) == with_power:
                yield run
                break


def depth():
    game, source = load_game("pacman", MAZES), Restrictions()
    teams = {
        "champion": pacman.OPPONENTS["champion"],
        "champion Pac-Man": pacman.AGENTS["champion"],
        "searching": searching(False),
        "searching, GreenTea's three restrictions": searching(False, restrictions=source),
        "searching, no restrictions": searching(False, restrictions=NO_RESTRICTIONS),
        "greentea": greentea(False),
        "greentea, far ghosts free": greentea(False, Settings(replace(source, far=np.inf))),
        "greentea, she turns anywhere": greentea(False, Settings(replace(source, junctions_only=False))),
        "greentea, she enters any corridor": greentea(False, Settings(replace(source, avoid_oncoming=False))),
        "greentea, no restrictions": greentea(False, Settings(NO_RESTRICTIONS)),
        "greentea, with pruning": greentea(False, Settings(prunes=True)),
    }
    sets = [
        [run for run, _ in zip(stretches(game, power), range(20), strict=False)] for power in (True, False)
    ]
    for name, team in teams.items():
        cells = []
        for runs in sets:
            depths = []
            for run in runs:
                agent = team.make(Random(0), Budget(milliseconds=40))
                notes = [final_answer(agent(state)).notes for state in run]
                depths += [note["depth"] for note in notes if note][-1:]
            cells.append("{:.0f} ± {:.0f}".format(*mean_and_margin(depths)) + f" ({len(depths)})")
        print(name, *cells, sep=" | ")


def one_game(her, team, seed):
    pacman.warm_up()
    match = play(load_game("pacman", MAZES), [pacman.AGENTS[her], pacman.OPPONENTS[team]], seed=seed)
    return match.scores[0], match.winner == 0, *match.cpu_ms_per_decision


def series(her, team, games):
    results = Parallel(-1)(delayed(one_game)(her, team, seed) for seed in range(games))
    scores, survived, her_ms, their_ms = zip(*results, strict=True)
    score = "{:,.0f} ± {:,.0f}".format(*mean_and_margin(scores))
    print(
        her,
        team,
        games,
        score,
        sum(survived),
        f"{np.mean(her_ms):.2f}",
        f"{np.mean(their_ms):.2f}",
        sep=" | ",
    )


def ghosts():
    for team, games in (("champion", 100), ("greentea", 30), ("flood", 100)):
        series("starter", team, games)


def scores():
    for team in ("starter", "legacy2"):
        series("champion", team, 10)
    series("greentea", "starter", 4)
    series("champion", "champion", 4)


def short_game(her_work, their_work, seed):
    pacman.warm_up()
    players = [
        PerGame(lambda rng, _, player=player, work=work: player.make(rng, Budget(work=work)))
        for player, work in (
            (pacman.AGENTS["champion"], her_work),
            (pacman.OPPONENTS["champion"], their_work),
        )
    ]
    return play(load_game("pacman", MAZES), players, seed=seed, ticks=3000).scores[0]


def budgets():
    """The champions against each other, as one side's work grows."""
    for works in ((3000, 3000), (20_000, 3000), (120_000, 3000), (20_000, 20_000), (20_000, 120_000)):
        scores = Parallel(-1)(delayed(short_game)(*works, seed) for seed in range(20))
        print(*works, "{:,.0f} ± {:,.0f}".format(*mean_and_margin(scores)), sep=" | ")


if __name__ == "__main__":
    pacman.warm_up()
    for part in (engine, depth, ghosts, scores, budgets):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
