"""Each Bomberman agent alone on the default board, scaled to 1,000 ticks, with 95% intervals.

python run.py python benchmarks/bomberman.py
"""

from statistics import fmean, stdev

from coursekit.arena.match import play
from coursekit.games import bomberman

RUNS = [  # the agent, the seeds and the ticks
    ("champion", range(20), 1000),
    ("champion", range(20, 60), 1000),
    ("random", range(20), 1000),
    ("article", range(5), 100),
]
T_VALUES = {40: 2.02, 20: 2.09, 5: 2.78}  # Student's t at 95%, by the number of games


def interval(values: list[float], places: int = 1) -> str:
    margin = T_VALUES[len(values)] * stdev(values) / len(values) ** 0.5
    return f"{fmean(values):.{places}f} ± {margin:.{places}f}"


def main() -> None:
    bomberman.warm_up()
    print("| Agent | Games × ticks | Choppers | Deaths | CPU ms per decision |\n|---|--:|--:|--:|--:|")
    for name, seeds, ticks in RUNS:
        matches = [play(bomberman.new_game(), [bomberman.AGENTS[name]], seed=s, ticks=ticks) for s in seeds]
        choppers, deaths = (
            [m.state.tally()[kind] * 1000 / ticks for m in matches] for kind in ("chopper", "death")
        )
        cpu = fmean(match.cpu_ms_per_decision[0] for match in matches)
        figures = f"{interval(choppers)} | {interval(deaths, 2)} | {cpu:.2f}"
        print(f"| {name} | {len(seeds)} × {ticks:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
