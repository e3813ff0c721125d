"""Lesson 11: planning in real time on partial sight."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

from coursekit.algorithms import lazy
from coursekit.arena.match import play
from coursekit.core.budget import Budget
from coursekit.core.errors import InputError
from coursekit.games import mario
from coursekit.games.mario import plain
from coursekit.games.mario.generator import TYPES
from coursekit.games.mario.observation import Thing
from coursekit.games.mario.planner import LUIGI, planning
from coursekit.grading.exercise import (
    NO_RETURN,
    Answer,
    Case,
    Credit,
    Criterion,
    Exercise,
    Mistake,
    Wrong,
    each,
    in_place,
    ladder,
    likely,
    malformed,
    prediction,
)

# ------------------------------------------------------------------------------------------ paste

TRANSPOSED = Mistake(
    "swaps rows and columns", "The grid is `grid[row][column]`, but the map's key is `(column, row)`."
)
OFF_THE_EDGE = Mistake(
    "records cells outside the level",
    "The grid reads 0 there, which would look like air under the floor. Skip columns below 0, and rows "
    "outside 0 to 14.",
)
ROUNDS_DOWN = Mistake(
    "rounds a negative y down", "The game rounds towards zero. Use `int(y / 16)`, not `y // 16`."
)
STALE = Mistake(
    "keeps old news", "A brick can be smashed. What he sees now replaces what he saw before, even if it is 0."
)
OFF_CENTRE = Mistake("puts the grid in the wrong place", "His own cell is `grid[11][11]`.")


@dataclass(frozen=True)
class Glimpse(Case):
    x: float
    y: float
    seed: int
    known: dict[tuple[int, int], int]

    @property
    def grid(self) -> list[list[int]]:
        rng = Random(self.seed)
        return [[rng.choice([0, -10, 16, 20]) for _ in range(22)] for _ in range(22)]

    def describe(self) -> str:
        return (
            f"He is at ({self.x}, {self.y}), the grid is random, and the map "
            f"{'is full' if self.known else 'is empty'}."
        )


def glimpses(rng: Random) -> Iterator[Glimpse]:
    full = {(column, row): 21 for column in range(60) for row in range(15)}
    for x, y, known in ((400, 120, {}), (40.5, 207, {}), (415.9, 100, full), (300, -20.5, {})):
        yield Glimpse(x, y, rng.getrandbits(32), known)


def pastes_in_place(answer: Answer, case: Glimpse) -> None:
    def pasted(grid: Any, y: float) -> dict[Any, int]:
        plain.paste(known := dict(case.known), case.x, y, grid)
        return known

    said, truth = answer(dict(case.known), case.x, case.y, case.grid), pasted(case.grid, case.y)
    if said != truth:
        cell = next(cell for cell in [*truth, *said] if said.get(cell) != truth.get(cell))
        flipped = {key[::-1] if isinstance(key, tuple) else key: code for key, code in said.items()}
        clues = [
            (truth.items() < said.items(), OFF_THE_EDGE),
            (
                truth.items() <= flipped.items()
                or said == pasted(list(zip(*case.grid, strict=True)), case.y),
                TRANSPOSED,
            ),
            (said == pasted(case.grid, case.y // 16 * 16), ROUNDS_DOWN),
            (
                bool(case.known)
                and all(said.get(k) == case.known.get(k) for k in truth if said.get(k) != truth[k]),
                STALE,
            ),
            (bool(said), OFF_CENTRE),
        ]
        raise Wrong(
            f"The map has {said.get(cell, 'nothing')} at {cell}, but should have "
            f"{truth.get(cell, 'nothing')}.",
            likely(clues),
        )


paste = Exercise(
    "paste",
    "Drawing the map",
    [Criterion("Puts each cell of the grid in its place", 2, each(glimpses, pastes_in_place))],
    hints=[
        (
            "where does `grid[i][j]` go?",
            "Its column is his own column + j − 11, and its row is his own row + i − 11.",
        )
    ],
    driver=in_place,
    library=plain.paste,
)

# ------------------------------------------------------------------------------------------ match

ONE_PASS = Mistake(
    "lets a rough match steal an exact one",
    "Finish a pass over *all* the seen enemies before loosening the tolerance.",
)
TWICE = Mistake("matches one expected enemy twice", "Once it is taken, leave it out.")
ANY_KIND = Mistake("matches different kinds", "A goomba never turns into a bullet.")
TOO_FAR = Mistake(
    "matches an enemy that is too far off", "Beyond 32 pixels it is a newcomer, and has no entry."
)
NOT_NEAREST = Mistake(
    "does not take the nearest", "Within a pass, take the nearest free one, and not the first."
)
BACKWARDS = Mistake("gives the pairs backwards", "The keys are indices in `seen`.")


@dataclass(frozen=True)
class Lineup(Case):
    expected: list[tuple[int, int, int]]
    seen: list[tuple[int, int, int]]

    def describe(self) -> str:
        return f"As (kind, x, y), we expected {self.expected} and saw {self.seen}."


def lineups(rng: Random) -> Iterator[Lineup]:
    yield Lineup([(2, 500, 9), (2, 100, 50)], [(2, 100, 50)])
    yield from (
        Lineup([(2, 100, 50)], [seen]) for seen in ((2, 103, 50), (8, 100, 50), (2, 100, 90), (2, 132, 50))
    )
    yield Lineup([(2, 100, 50)], [(2, 100, 50), (2, 101, 50)])
    yield Lineup([(2, 100, 50)], [(2, 110, 50), (2, 100, 50)])
    yield Lineup([(2, 100, 50)], [(2, 110, 50), (2, 103, 50)])
    yield Lineup([(2, 80, 50), (2, 110, 50)], [(2, 100, 50)])
    for _ in range(15):
        expected = [(rng.choice([2, 8]), 200 * i + rng.randrange(30), rng.randrange(200)) for i in range(4)]
        seen = [(kind, x + rng.choice([0, 0, 3, -20, 60]), y) for kind, x, y in rng.choices(expected, k=5)]
        yield Lineup(expected, list(dict.fromkeys(seen)))


def tells_who_is_who(answer: Answer, case: Lineup) -> None:
    said, truth = answer(case.expected, case.seen), plain.match(case.expected, case.seen)
    if not isinstance(said, dict) or not all(type(j) is int for j in [*said, *said.values()]):
        raise malformed(said, "a dict of indices")
    if said != truth:
        pairs = [
            (case.seen[i], case.expected[j])
            for i, j in said.items()
            if 0 <= i < len(case.seen) and 0 <= j < len(case.expected)
        ]
        clues = [
            ({j: i for i, j in said.items()} == truth, BACKWARDS),
            (len(set(said.values())) < len(said), TWICE),
            (any(a[0] != b[0] for a, b in pairs), ANY_KIND),
            (any(abs(a[1] - b[1]) + abs(a[2] - b[2]) > 32 for a, b in pairs), TOO_FAR),
            (said.keys() == truth.keys(), NOT_NEAREST),
            (len(said) == len(truth), ONE_PASS),
        ]
        raise Wrong(f"It returned {said}, but the pairs are {truth}.", likely(clues))


match = Exercise(
    "match",
    "Who is who?",
    [Criterion("Pairs the enemies, the surest first", 3, each(lineups, tells_who_is_who))],
    hints=[
        (
            "I'd like an outline",
            "The outer loop is over the three tolerances, and the inner over `enumerate(seen)`. For an "
            "enemy with no "
            "pair yet, list `(distance, index)` for each free expected one of its kind, and "
            "look at the `min`.",
        )
    ],
    driver=lambda match: (
        lambda expected, seen: match([Thing(*t) for t in expected], [Thing(*t) for t in seen])
    ),
    library=plain.match,
)

# -------------------------------------------------------------------------------------- is_closed

NO_ABS = Mistake(
    "forgets `abs`", "A node far to the *left* has a very negative difference, which is less than any delta."
)
TIMELESS = Mistake(
    "ignores time", "The same place much later is a new situation, since the enemies have moved."
)
EITHER = Mistake(
    "needs only one of the three to be near", "All three differences must be small, for the *same* node."
)
ON_THE_LINE = Mistake("counts a difference equal to the delta", "It must be strictly less.")
FIRST_ONLY = Mistake("looks at only one closed node", "Say no only after trying them all.")


@dataclass(frozen=True)
class Neighbours(Case):
    closed: list[tuple[float, float, int]]
    likely: Mistake | None

    def describe(self) -> str:
        return f"We called `is_closed((50, 80, 10), {self.closed}, 2, 5)`."


def neighbourhoods(rng: Random) -> Iterator[Neighbours]:
    yield from (Neighbours([(50.5, 81.5, 13)], None), Neighbours([], None))
    yield from (Neighbours([node], EITHER) for node in ((20, 80, 10), (50, 20, 10)))
    yield from (
        Neighbours([(50, 80, 2)], TIMELESS),
        Neighbours([(90, 80, 10), (50, 99, 10), (50, 80, 30)], NO_ABS),
    )
    yield from (Neighbours([node], ON_THE_LINE) for node in ((52, 80, 10), (50, 78, 10), (50, 80, 5)))
    yield Neighbours([(0, 0, 0), (49, 80, 9), (0, 0, 1)], FIRST_ONLY)
    for _ in range(30):
        yield Neighbours(
            [(rng.uniform(47, 53), rng.uniform(77, 83), rng.randint(4, 16)) for _ in range(2)], None
        )


def knows_a_twin(answer: Answer, case: Neighbours) -> None:
    said, truth = answer((50, 80, 10), case.closed, 2, 5), plain.is_closed((50, 80, 10), case.closed, 2, 5)
    if said is not truth:
        raise Wrong(
            f"It returned {said!r:.40}, but the answer is {truth}.",
            NO_RETURN if said is None else case.likely,
        )


is_closed = Exercise(
    "is_closed",
    "Close enough",
    [Criterion("Recognises a node that is nearly the same", 2, each(neighbourhoods, knows_a_twin))],
    hints=[("I'd like an outline", "It is one `any`, over `closed`, of three comparisons joined by `and`.")],
    library=plain.is_closed,
)

# ------------------------------------------------------------------------------------ lazy_search

GULLIBLE = Mistake(
    "takes the guess on trust",
    "After simulating, the child may be worse than promised. Put it back on the fringe with its true f.",
)
EAGER = Mistake(
    "simulates too soon",
    "Put the parent and the action on the fringe. Call `simulate` only when that entry comes out.",
)
FALSY_ACTION = Mistake(
    "treats the action 0 as none",
    "An action can be any value, and Mario's 0 means no buttons. Python counts it as false, so ask whether "
    "the action `is None`.",
)
TIES = Mistake(
    "compares entries beyond their f",
    "Put `next(order)` second in each entry, so that ties never go further.",
)


@dataclass(frozen=True)
class Promises(Case):
    """A tree. A state is the string of actions that leads to it, and the goals are at the bottom."""

    f: dict[str, tuple[int, int]]  # the guess and the truth
    depth: int
    actions: Sequence[Any] = "abc"

    def describe(self) -> str:
        return (
            f"The actions are {list(self.actions)}, and the goals are {self.depth} actions deep. For each "
            f"path, the guess and the true f: {self.f!r:.420}"
        )


def promises(rng: Random) -> Iterator[Promises]:
    yield Promises({"a": (1, 9), "b": (2, 2), "c": (5, 5)}, 1)
    yield Promises({"a": (1, 1), "b": (1, 1)}, 2)
    for _ in range(8):
        f, level = {"": (0, 0)}, [""]
        for _ in range(4):
            level = [path + action for path in level for action in "abc"]
            for path in level:
                guess = f[path[:-1]][1] + rng.randrange(300)
                f[path] = guess, guess + rng.choice([0, 0, rng.randrange(900)])
        yield Promises(f, 4)


def numbered_promises(rng: Random) -> Iterator[Promises]:
    yield Promises({"0": (1, 1), "1": (5, 5)}, 1, (0, 1))


def search_lazily(search: Callable[..., Any], case: Promises) -> tuple[Any, int]:
    simulated: list[str] = []
    expansions = count()

    def guesses(state: Any) -> list[tuple[Any, int]]:
        if next(expansions) > 1000:
            raise Wrong(f"It keeps on asking for `guesses({state!r:.20})`.")
        return [(a, case.f[f"{state}{a}"][0]) for a in case.actions if f"{state}{a}" in case.f]

    def simulate(state: Any, action: Any) -> tuple[str, int]:
        if (path := f"{state}{action}") not in case.f or len(simulated) > 1000:
            raise Wrong(
                f"It called `simulate({state!r:.20}, {action!r:.20})`, which is not on offer, or too often."
            )
        simulated.append(path)
        return path, case.f[path][1]

    return search("", guesses, simulate, lambda state: len(str(state)) == case.depth), len(simulated)


def finds_the_best(answer: Answer, case: Promises) -> None:
    (said, _), (truth, _) = search_lazily(answer, case), search_lazily(lazy.lazy_search, case)
    is_goal = isinstance(said, str) and len(said) == case.depth and said in case.f
    if (said is not None) if truth is None else not (is_goal and case.f[said][1] == case.f[truth][1]):
        raise Wrong(
            f"It returned {said!r:.40}, but the best goal is {truth!r}.", GULLIBLE if is_goal else None
        )


def takes_any_action(answer: Answer, case: Promises) -> None:
    try:
        finds_the_best(answer, case)
    except Wrong as wrong:
        wrong.mistake = FALSY_ACTION  # it has just passed with letters
        raise


def simulates_little(answer: Answer, rng: Random) -> None:
    cases = list(promises(rng))
    theirs, ours = (
        sum(search_lazily(search, case)[1] for case in cases) for search in (answer, lazy.lazy_search)
    )
    if theirs > 1.1 * ours:
        raise Wrong(f"It ran {theirs} simulations, where {ours} are enough.", EAGER)


lazy_search = Exercise(
    "lazy_search",
    "Never do today",
    [
        Criterion("Finds the goal with the least f", 1, each(promises, finds_the_best), basic=True),
        Criterion("Copes with any action, even 0", 1, each(numbered_promises, takes_any_action)),
        Criterion("Simulates only what it must", 2, simulates_little),
    ],
    hints=[
        (
            "what goes on the fringe?",
            "`(f, next(order), state, action)`. If `action` is None, `state` is real. Otherwise it "
            "is the parent, "
            "and the entry is only a promise.",
        ),
        (
            "I'd like an outline",
            "Pop an entry. If it is a promise, simulate it and push the result. If it is real and a "
            "goal, return it. "
            "Otherwise push a promise for each of its guesses.",
        ),
    ],
    library=lazy.lazy_search,
    symptoms={"not supported between": TIES},
)

# ------------------------------------------------------------------------------------- shoestring

WORK, LEVELS, TICKS, RUNGS, MARGIN = 25, 30, 300, (45, 55, 65), 10
NOT_SETTINGS = Mistake(
    "does not return settings", 'Return a dict such as `{"bias": 0.8}`, with names from `Settings`.'
)
WASTEFUL = Mistake(
    "wastes its few simulations",
    "With so little work, optimal is out of reach. Give it fewer moves to try, and a goal that is "
    "nearer, but still far enough to see a whole jump.",
)


def judge_settings(answer: Answer, rng: Random) -> Credit:
    changes = answer()
    try:
        agent = planning(dataclasses.replace(LUIGI, **changes))
    except (TypeError, InputError) as error:
        raise Wrong(f"It returned {changes!r:.80}. {error!s:.120}", NOT_SETTINGS) from None
    covered = 0.0
    for n in range(LEVELS):
        game = mario.new_game(f"seed={rng.getrandbits(32)} difficulty=10 length=330 type={TYPES[n % 3]}")
        end = play(game, [agent], ticks=TICKS, budget=Budget(work=WORK)).state
        covered += end.x / LEVELS
    score = round(100 * covered / (TICKS * 10.909))
    return ladder(score, RUNGS, f"He covered {score}% of a flat-out run.", WASTEFUL, MARGIN)


shoestring = Exercise(
    "shoestring",
    "Challenge: Luigi on a shoestring",
    [Criterion("Goes far on very little work (a higher share is better)", len(RUNGS), judge_settings)],
    hints=[
        (
            "I don't know where to begin",
            "Change one setting at a time with `mario.compare`. Begin with the `moves`: at this budget "
            "he cannot afford to think about going left.",
        ),
        (
            "he is still slow",
            "A nearer goal costs less to find, and the savings go in the bank for the hard moments. Too "
            "near, and he no longer sees where a jump ends.",
        ),
    ],
    library=dict,
    warm_up=mario.warm_up,
)

EXERCISES = [
    paste,
    match,
    is_closed,
    prediction(
        "three_pixels",
        "Your prediction: three pixels",
        "he gets stuck",
        "From rest, his first step is 1.2 pixels. That is within the delta of where he already is, so it "
        "is thrown away.",
        choices=("he is faster", "no change", "he gets stuck"),
    ),
    lazy_search,
    shoestring,
]
