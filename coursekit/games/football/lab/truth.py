"""A network's values beside the truth, on a pitch that is small enough to solve."""

from collections.abc import Callable, Mapping
from functools import cache
from random import Random

from coursekit.games.football.agents.solver import solve
from coursekit.games.football.state import Pitch, Refereed, State
from coursekit.views import charts

TINY, LONGEST, WALKS, EACH = Pitch(4, 4), 24, 1000, 40
STAGES = {"Up to 9 lines": range(10), "10 to 15 lines": range(10, 16), "16 or more": range(16, LONGEST + 1)}


def tiny_position(rng: Random) -> State:
    """An unfinished position on the 4x4 pitch, after any number of random moves."""
    position = Refereed.of(TINY.kickoff())
    for _ in range(rng.randint(0, LONGEST)):
        position = rng.choice(
            [then for then in map(position.after, position.moves) if then.moves] or [position]
        )
    return position


@cache
def solved_positions() -> dict[str, dict[State, bool]]:
    """For each stage, positions and whether the mover wins them. As many are won as lost."""
    rng, known, stages = Random(0), dict[State, int](), {}
    positions = dict.fromkeys(tiny_position(rng) for _ in range(WALKS))
    for name, lines in STAGES.items():
        wins = {at: solve(at, known) == at.player for at in positions if len(at.history) in lines}
        won, lost = ([at for at in wins if wins[at] == kind][:EACH] for kind in (True, False))
        stages[name] = {at: wins[at] for pair in zip(won, lost, strict=False) for at in pair}
    return stages


def against_the_truth(judges: Mapping[str, Callable[[State], float]]) -> charts.Chart:
    """How often each judge's value for the mover has the right sign. Guessing gets half."""
    return charts.compare(
        {
            f"Correct, with {stage.lower()}": {
                name: [(value(at) > 0) == wins for at, wins in truth.items()]
                for name, value in judges.items()
            }
            for stage, truth in solved_positions().items()
        }
    )
