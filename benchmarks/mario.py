"""Mario: the planners on the thesis's 70 levels and on fresh ones, the thesis's experiments, and the engine.

python benchmarks/mario.py [seventy] [fresh] [experiments] [engine] [FOLDER ...]

The champion plays each `.txt` level in any folders that are named.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean

import numba
import numpy as np
from joblib import Parallel, delayed

from coursekit.arena.match import play
from coursekit.core.budget import Budget
from coursekit.core.stats import share_interval
from coursekit.games import mario
from coursekit.games.mario import rules
from coursekit.games.mario.agents.champion import CHAMPION
from coursekit.games.mario.generator import TYPES
from coursekit.games.mario.layout import STATE
from coursekit.games.mario.maps import benchmark_names
from coursekit.games.mario.planner import LUIGI, Planner, planning


def one_level(agent, level):
    mario.warm_up()
    match = play(mario.new_game(level), [agent])
    end, simulations = match.state, match.notes[0].get("simulations", 0)
    return end.won, end.x, end.time_left, end.hits, match.ticks, match.cpu_ms_per_decision[0], simulations


def row(title, agent):
    results = Parallel(-1)(delayed(one_level)(agent, level) for level in benchmark_names())
    won, x, time_left, hits, ticks, ms, simulations = zip(*results, strict=True)
    totals = f"{sum(won)} | {sum(x) / 100:.2f} | {sum(time_left)} | {sum(hits)}"
    print(f"{title} | {totals} | {fmean(ms, ticks):.2f} | {fmean(simulations, ticks):.0f}")


def seventy():
    print("agent | won | distance | time left | hits | ms a tick | simulations a tick")
    for name in ("champion", "luigi", "reflex", "forward"):
        row(name, mario.AGENTS[name])


def finishes(title, levels):
    """How the champion does on these levels, which are given by name."""
    results = Parallel(-1)(delayed(one_level)(mario.AGENTS["champion"], level) for level in levels.values())
    won, _, _, hits, *_ = zip(*results, strict=True)
    low, high = share_interval(sum(won), len(won))
    lost = ", ".join(name for name, has_won in zip(levels, won, strict=True) if not has_won)
    print(f"{title} | {sum(won)} of {len(won)} | {low:.1%} to {high:.1%} | {sum(hits)} hits | lost: {lost}")


def fresh():
    for first in (10_000, 730_000):
        levels = [f"seed={first + n} difficulty={n % 21} type={TYPES[n // 21 % 3]}" for n in range(300)]
        finishes(f"difficulty 0 to 20, from seed {first}", {level: level for level in levels})
    levels = [f"seed={20_000 + n} difficulty={21 + n % 10} type={TYPES[n % 3]}" for n in range(90)]
    finishes("difficulty 21 to 30", {level: level for level in levels})


def drawn(folder):
    if paths := sorted(folder.glob("*.txt")):
        finishes(folder, {path.stem: path.read_text(encoding="utf-8") for path in paths})


def experiments():
    for revisit in (0, 5):
        for bias in (0.7, 0.8, 0.9, 1.0):
            row(f"bias {bias}, revisit {revisit}", planning(replace(LUIGI, bias=bias, revisit=revisit)))
    for space, ticks in ((1, 1), (1, 3), (1, 7), (2, 5)):
        row(f"e{space}-t{ticks}", planning(replace(LUIGI, space=space, time=ticks)))
    row("no delayed simulation", planning(replace(LUIGI, delayed=False)))


@numba.njit(_nrt=False)
def copy_and_tick(level, nodes, worlds, spare):
    for node in nodes:
        rules.copy(worlds[node[0]], spare)
        rules.tick(level, spare, node[1])


def engine():
    """Every step that the champion's searches simulate, done again with nothing else on the clock."""
    seconds, steps, spare = 0, 0, np.zeros(1, STATE)[0]
    for name in Random(0).sample(benchmark_names(), 7):
        state, planner = mario.new_game(name).level.start(), Planner(CHAMPION, Budget())
        while not state.status:
            state = state.after(planner(state.observe()).action)
            nodes = planner.tree["nodes"][: planner.tree["node_count"]]
            done = nodes[nodes["world"] > 0]
            jobs = np.stack([nodes["world"][done["parent"]], done["buttons"]], axis=1).astype(np.int64)
            copy_and_tick(planner.belief["level"], jobs[:0], planner.tree["worlds"], spare)
            began = time.process_time()
            copy_and_tick(planner.belief["level"], jobs, planner.tree["worlds"], spare)
            seconds, steps = seconds + time.process_time() - began, steps + len(jobs)
    print(f"copy and tick, as the champion uses it: {steps / seconds / 1e6:.2f} million a second")


if __name__ == "__main__":
    mario.warm_up()
    for part in (seventy, fresh, experiments, engine):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
    for folder in filter(Path.is_dir, map(Path, sys.argv[1:])):
        drawn(folder)
