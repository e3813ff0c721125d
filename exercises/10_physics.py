"""Lesson 10: planning with physics."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from random import Random
from typing import Any

from coursekit.core.scene import Scene
from coursekit.games.mario import physics, plain, scene
from coursekit.games.mario.layout import JUMP, RIGHT, RUN
from coursekit.games.mario.maps import COURSES, course
from coursekit.games.mario.physics import COAST, FRICTION, RUN_PUSH, TOP_SPEED
from coursekit.games.mario.state import State
from coursekit.grading.exercise import (
    LINES,
    Answer,
    Case,
    Credit,
    Criterion,
    Exercise,
    Mistake,
    Wrong,
    compare,
    each,
    is_number,
    ladder,
    likely,
    malformed,
    prediction,
    require_number,
)
from coursekit.grading.guard import untraced
from coursekit.grading.searches import SEARCHES

SPRINT = RIGHT | RUN


def warm_up() -> None:
    course("flat")


@untraced
def played(level: str, buttons: list[int]) -> State:
    return reduce(State.after, buttons, course(level))


@dataclass(frozen=True)
class Moment(Case):
    level: str
    buttons: list[int]
    level_before: str = ""  # if the previous state is to come from another, to stage a power-up

    @property
    def state(self) -> State:
        return played(self.level, self.buttons)

    def describe(self) -> str:
        return (
            f"{self.state}, in mode {self.state.mode}, with `may_jump` {self.state.may_jump} and "
            f"`jump` {self.state.jump}."
        )

    def scene(self) -> Scene:
        return self.state.scene()


# --------------------------------------------------------------------------------- useful_buttons

SHORT_HOPS = Mistake(
    "cannot hold a jump", "A jump goes higher for as long as it is held, which is while `state.jump > 0`."
)
FLAPS = Mistake(
    "jumps when it would do nothing", "While he falls, jump does nothing, and would double the search."
)
GROUNDED = Mistake("never jumps", "Add each of the three moves again with `| JUMP` when `state.may_jump`.")
WALKS = Mistake(
    "lets go of run", "All three moves include `RUN`, which is 16. Left is 1, right 2 and jump 8."
)
MUST_JUMP = Mistake("drops the moves without jump", "Being able to jump does not mean having to.")


def moments(rng: Random) -> Iterator[Moment]:
    yield from (Moment("flat", [SPRINT | JUMP] * ticks) for ticks in (0, 2, 10))
    for _ in range(15):
        yield Moment(
            "pipe",
            [rng.choice([SPRINT, SPRINT | JUMP])] * rng.randrange(6) + [SPRINT | JUMP] * rng.randrange(9),
        )


def offers_the_moves(answer: Answer, case: Moment) -> None:
    said, truth = answer(case.level, case.buttons), set(plain.useful_buttons(case.state))
    if not isinstance(said, list | tuple | set) or not all(type(buttons) is int for buttons in said):
        raise malformed(said, "a list of buttons")
    if sorted(said) != sorted(truth):
        jumps = any(buttons & JUMP for buttons in said)
        clues = [
            (not all(buttons & RUN for buttons in said), WALKS),
            (jumps and len(truth) == 3, FLAPS),
            (not jumps and len(truth) == 6, GROUNDED if case.state.may_jump else SHORT_HOPS),
            (jumps and all(buttons & JUMP for buttons in said), MUST_JUMP),
        ]
        raise Wrong(
            f"It returned {sorted(said)}, but the useful buttons are {sorted(truth)}.",
            likely(clues),
        )


useful_buttons = Exercise(
    "useful_buttons",
    "Six out of thirty-two",
    [Criterion("Offers a jump only where it does something", 2, each(moments, offers_the_moves))],
    hints=[("how do I combine buttons?", "`RIGHT | RUN` holds both, and `move | JUMP` adds a third.")],
    driver=lambda function: lambda level, buttons: function(played(level, buttons)),
    library=plain.useful_buttons,
    warm_up=warm_up,
)

# ----------------------------------------------------------------------------- flat_out, lateness

FRICTION_FIRST = Mistake(
    "applies friction before moving",
    "That is the thesis's slip. The engine pushes, *moves*, and then slows him.",
)
IGNORES_SPEED = Mistake("ignores the speed", "Speed that he has now is distance that he will get for free.")
FIRST_STEP = Mistake(
    "leaves the push out of the first step", "He is pushed before he moves, so it is `vx + PUSH`."
)
LOOPS = Mistake("loops over the ticks", "A search calls this for every node. Use the formula for the sum.")
WRONG_SIGN = Mistake(
    "has a sign the wrong way round", "Being further on, or faster, must make the result *lower*."
)
NO_X = Mistake(
    "leaves out x", "That is the thesis's other slip. Without x, being further on counts for nothing."
)
IN_PIXELS = Mistake("is not in ticks", "The cost is in ticks, so divide the pixels by the top speed.")


@dataclass(frozen=True)
class Call(Case):
    name: str
    arguments: tuple[float, ...]

    def describe(self) -> str:
        return f"We called `{self.name}{self.arguments}`."


def sprints(rng: Random) -> Iterator[Call]:
    yield from (Call("flat_out", pair) for pair in ((0, 1), (0, 2), (5, 1), (3, 0)))
    yield from (Call("flat_out", (rng.randint(-9, 9), rng.randint(2, 60))) for _ in range(12))


def sums_the_steps(answer: Answer, case: Call) -> None:
    vx, ticks = case.arguments
    truth = physics.flat_out(vx, ticks)
    slips = [
        (FRICTION * truth, FRICTION_FIRST),
        (physics.flat_out(0, ticks), IGNORES_SPEED),
        (physics.flat_out(vx - RUN_PUSH, ticks), FIRST_STEP),
        (physics.flat_out(FRICTION * (vx + RUN_PUSH) - RUN_PUSH, ticks), FRICTION_FIRST),
    ]
    compare(answer(vx, ticks), truth, slips, "he goes {} pixels", tolerance=1e-3)


def marathons(rng: Random) -> Iterator[Call]:
    """So many ticks that a loop over them is a runaway, however it is written."""
    yield Call("flat_out", (2, 5 * LINES))


flat_out = Exercise(
    "flat_out",
    "Flat out",
    [
        Criterion("Agrees with the engine", 2, each(sprints, sums_the_steps), basic=True),
        Criterion("Takes no longer for more ticks", 1, each(marathons, sums_the_steps)),
    ],
    hints=[
        ("I don't know where to begin", "Write the loop first, for two of the points: push, move, friction."),
        (
            "I cannot find the formula",
            "The first step is `vx + PUSH`, so the first gap is `vx + PUSH - TOP_SPEED`. The total is "
            "`ticks * TOP_SPEED`, plus that gap times the geometric sum.",
        ),
    ],
    library=physics.flat_out,
    symptoms={"still going|RecursionError": LOOPS},
)


def judge_differences(answer: Answer, rng: Random) -> None:
    base = require_number(answer(0, 0))
    for x, vx in [(100, 0), (0, 5), *((rng.randint(0, 900), rng.randint(-9, 9)) for _ in range(10))]:
        said, truth = require_number(answer(x, vx)) - base, plain.lateness(x, vx)
        if not math.isclose(said, truth, rel_tol=2e-3, abs_tol=1e-3):
            suspects = [
                (0, IGNORES_SPEED if vx else NO_X),
                (-truth, WRONG_SIGN),
                (truth * TOP_SPEED, IN_PIXELS),
                (-(x + FRICTION * COAST * vx) / TOP_SPEED, FRICTION_FIRST),
            ]
            raise Wrong(
                f"`lateness({x}, {vx}) - lateness(0, 0)` is {said:.4g}, but should be {truth:.4g} ticks.",
                likely((math.isclose(said, value, rel_tol=2e-3, abs_tol=1e-3), m) for value, m in suspects),
            )


lateness = Exercise(
    "lateness",
    "Speed is distance in the bank",
    [Criterion("Tells how many ticks one state is behind another", 3, judge_differences)],
    hints=[
        (
            "I don't know where to begin",
            "After 1,000 ticks he is at `x + flat_out(vx, 1000)`, and at top speed. How long "
            "does the rest of "
            "the way to x = 100,000 take?",
        )
    ],
    library=plain.lateness,
    uses={"flat_out": physics.flat_out},
)

# ---------------------------------------------------------------------------------------- penalty

AFTER_THE_HIT = Mistake(
    "prices the hit by the new mode", "The price depends on the mode that he had *before*."
)
FREE_DEATH = Mistake(
    "lets him die for nothing", "A small Mario who is hit, or any who falls, keeps his mode. Look at `dead`."
)
KEEPS_PAYING = Mistake("charges when nothing happened", "Only a *change* for the worse costs anything.")

PIT = "-M------F\nXXX----XX"


def steps(rng: Random) -> Iterator[Moment]:
    yield Moment(COURSES["flat"], [RIGHT], level_before=f"mode=1\n{COURSES['flat']}")
    for level in (*(f"mode={mode}\n{COURSES['spiky']}" for mode in (2, 1, 0)), PIT):
        states = list(accumulate([RIGHT] * 60, State.after, initial=course(level)))
        harm = next(i for i, state in enumerate(states) if state.hits or state.dead)
        yield from (Moment(level, [RIGHT] * ticks) for ticks in (rng.randint(1, 5), harm))
        yield from [Moment(level, [RIGHT] * (harm + 1))] * (not states[harm].dead)


def prices_the_harm(answer: Answer, case: Moment) -> None:
    before, after = played(earlier := case.level_before or case.level, case.buttons[:-1]), case.state
    said, truth = require_number(answer(earlier, case.level, case.buttons)), plain.penalty(before, after)
    if said != truth:
        mistake = KEEPS_PAYING if not truth else FREE_DEATH if after.dead else AFTER_THE_HIT
        raise Wrong(
            f"He was in mode {before.mode}. It returned {said:g}, but the penalty is {truth:g}.", mistake
        )


penalty = Exercise(
    "penalty",
    "The price of a bruise",
    [Criterion("Prices hits and deaths", 2, each(steps, prices_the_harm))],
    hints=[("I'd like an outline", "First `after.dead`. Then `after.mode < before.mode`. Otherwise 0.")],
    driver=lambda penalty: (
        lambda earlier, level, buttons: penalty(played(earlier, buttons[:-1]), played(level, buttons))
    ),
    library=plain.penalty,
    warm_up=warm_up,
)

# --------------------------------------------------------------------------------------- speedrun

LEVELS, RUNGS, MARGIN = 6, (2, 4, 6), 2
STEPS = 15_000  # on each course
DROWNS = Mistake(
    "runs out of steps",
    "When a wall forces him to slow down, A* tries every faster way first. Use a bias a little below 1, "
    "and treat states that are nearly the same as one.",
)
BAD_RUN = Mistake(
    "does not reach the exit unhurt", "Return the buttons of a whole path that ends in `won`, with no `hits`."
)
DAWDLES = Mistake("is too slow", "A very low bias finds a way quickly, but not a quick way.")


def obstacle_course(rng: Random) -> str:
    """Columns are written from top to bottom. It opens with a wall too near to be taken flat out."""
    flat, pieces = "-----X", [["---ttX"] * 2, ["--###X"], ["------"] * 3, [f"----{rng.choice('gky')}X"]]
    columns = [flat, "----MX", flat, "-####X"]
    for piece in rng.sample(pieces, len(pieces)):
        columns += [flat] * rng.randint(3, 6) + piece
    return "\n".join(map("".join, zip(*columns, flat, flat, "----FX", flat, strict=True)))


def try_course(answer: Answer, level: str) -> tuple[Mistake | None, Scene]:
    start = course(level)
    try:
        buttons = answer(level, work=STEPS)
    except Wrong as wrong:
        if wrong.fault not in ("budget", "runaway"):
            raise
        return wrong.mistake or DROWNS, start.scene()
    if not isinstance(buttons, list | tuple) or not all(is_number(b) and b in range(32) for b in buttons):
        return BAD_RUN, start.scene()
    states = list(accumulate(buttons[:500], State.after, initial=start))
    picture = scene.draw(start, 0, 16 * start.level.width).plus(
        scene.search_overlay([], [(s.x, s.y) for s in states])
    )
    if not states[-1].won or states[-1].hits:
        return BAD_RUN, picture
    par = (start.level.exit_x - start.x) / TOP_SPEED + COAST - RUN_PUSH
    return DAWDLES if len(states[-1].buttons) - len(start.buttons) > 1.3 * par else None, picture


def judge_runs(answer: Answer, rng: Random) -> Credit:
    misses = [miss for miss in (try_course(answer, obstacle_course(rng)) for _ in range(LEVELS)) if miss[0]]
    score = LEVELS - len(misses)
    summary = f"It made par on {score} of the {LEVELS} courses."
    credit = ladder(score, RUNGS, summary, misses[0][0] if misses else None, MARGIN)
    if not score:
        raise Wrong(credit.note, *misses[0])
    return credit


def course_driver(speedrun: Callable[..., Any]) -> Callable[..., Any]:
    return lambda level: speedrun(played(level, []))


speedrun = Exercise(
    "speedrun",
    "Challenge: par for the course",
    [Criterion("Finishes courses quickly and unhurt (more is better)", len(RUNGS), judge_runs)],
    hints=[
        (
            "I don't know where to begin",
            "Write best-first search with `heapq`. An entry is `(f, a counter, state, buttons so "
            "far)`, and f is "
            "`bias * ticks + lateness(x, vx)`. Skip states that are `dead` or have `hits`.",
        ),
        (
            "it runs out of steps",
            "Keep a set of coarse keys, such as `(x // 4, y // 4, vx // 2, jump, may_jump)`, and "
            "expand only the "
            "first state with each.",
        ),
    ],
    driver=course_driver,
    library=plain.speedrun,
    uses={"useful_buttons": plain.useful_buttons, "lateness": plain.lateness, "penalty": plain.penalty}
    | SEARCHES,
    counted=[State.after],
    warm_up=warm_up,
)

EXERCISES = [
    useful_buttons,
    prediction(
        "ahead",
        "Your prediction: who is ahead?",
        "B",
        "A has to stop, turn round and get up to speed again, which costs far more than 50 pixels.",
        choices=("A", "B"),
    ),
    flat_out,
    lateness,
    penalty,
    speedrun,
]
