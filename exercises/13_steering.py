"""Lesson 13: sensors, steering behaviours, a finite-state machine, and a driver made of them."""

import math
import sys
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, permutations, product, takewhile
from operator import le, lt
from random import Random

from coursekit import Budget, PerGame, grading
from coursekit.core.agent import final_answer
from coursekit.core.palette import MIST, ORANGE, SKY, YELLOW
from coursekit.core.scene import Circle, Legend, Line, Scene, Stamp, Text, arrow
from coursekit.games.racing import Memory, Racing, State, art, warm_up
from coursekit.games.racing.agents import behaviours, champion, expert, state_machine
from coursekit.games.racing.agents.state_machine import STATES, Facts
from coursekit.games.racing.game import CONTROLS
from coursekit.games.racing.rules import TICK
from coursekit.games.racing.track import speed_profile
from coursekit.grading import Criterion, Exercise, Mistake, Wrong, ladder, matches, prediction


def in_two_stages(judge, usual, special, **options):
    """The special cases come last, so that they cannot hide a mistake in the usual ones."""
    return grading.all_of(judge(usual), judge(lambda rng: [*usual(rng), *special], **options))


def sketch(shapes, labels):
    names = [Text(x, y - 1.2, name, 1.1, fill=MIST) for name, (x, y) in labels.items()]
    alt = "A sketch of " + ", ".join(f"{name} at {place}" for name, place in labels.items()) + "."
    return Scene(56, 24, [*shapes, *names], "y points down.", camera=(-28, -12), alt=alt)


def spot(rng):
    return rng.choice([-1, 1]) * rng.randint(1, 9), rng.choice([-1, 1]) * rng.randint(1, 9)


WRONG_WAY = Mistake(
    "swaps left and right", "With y pointing down, someone who faces along x has +y on the right."
)
NO_SIDE = Mistake("loses the side", "Left must come out negative. The sign of the cross product tells you.")


def wrong_sides(right):
    return [WRONG_WAY.like(lambda *given: -right(*given)), NO_SIDE.like(lambda *given: abs(right(*given)))]


def cross(a, b, car):
    return (b[0] - a[0]) * (car[1] - a[1]) - (b[1] - a[1]) * (car[0] - a[0])


def bearing(u):
    return math.atan2(u[1], u[0])


turn = behaviours.signed_angle
LONG_WAY = Mistake(
    "turns the long way round",
    "The difference of two bearings can be nearly a whole turn. One `atan2`, of the two products, cannot.",
    lambda u, v: bearing(v) - bearing(u),
    lambda u, v: turn(u, v) if bearing(v) > bearing(u) else bearing(v) - bearing(u),
    lambda u, v: turn(u, v) if bearing(v) < bearing(u) else bearing(v) - bearing(u),
)
WHOLE_TURN = Mistake(
    "gives an angle from 0 to 2π", "A turn to the left is negative.", lambda u, v: turn(u, v) % math.tau
)
ONE_BEARING = Mistake(
    "measures from the x axis",
    "The angle is measured from `u`. Both `u` and `v` are directions, and not points.",
    lambda u, v: bearing(v),
    lambda u, v: bearing((v[0] - u[0], v[1] - u[1])),
)
NO_ANGLE = Mistake(
    "returns a product and not an angle",
    "The products hold the sine and the cosine. Give both to `atan2`.",
    lambda u, v: math.sin(turn(u, v)),
    lambda u, v: math.sin(turn(u, v)) * math.hypot(*u) * math.hypot(*v),
    lambda u, v: math.cos(turn(u, v)),
)
STRAIGHT_BACK = Mistake(
    "gives 0 for opposite directions",
    "The cross product is 0 for these too, but the turn is π.",
    lambda u, v: turn(u, v) if cross((0, 0), u, v) else 0,
)
DEGREES = Mistake("gives degrees", "Angles are in radians throughout.", lambda u, v: math.degrees(turn(u, v)))
SWAPPED = Mistake(
    "swaps the arguments of `atan2`",
    "The sine comes first, and then the cosine.",
    lambda u, v: math.atan2(u[0] * v[0] + u[1] * v[1], u[0] * v[1] - u[1] * v[0]),
)
SMALL_ONLY = Mistake(
    "cannot turn more than a right angle",
    "`atan` and `asin` cannot tell ahead from behind. `atan2` can.",
    lambda u, v: math.atan(math.tan(turn(u, v))),
    lambda u, v: math.asin(math.sin(turn(u, v))),
)
SINE_AGAIN = Mistake(
    "takes the sine and cosine of the products",
    "The products hold the sine and the cosine already. Give them to `atan2` as they are.",
    lambda u, v: math.atan2(math.sin(cross((0, 0), u, v)), math.cos(u[0] * v[0] + u[1] * v[1])),
)
HALF_SCALED = Mistake(
    "divides only one product by the lengths",
    "`atan2` uses the ratio of its arguments, so neither needs dividing.",
    *(
        lambda u, v, n=n: math.atan2(
            math.sin(turn(u, v)) * (math.hypot(*u) * math.hypot(*v)) ** n, math.cos(turn(u, v))
        )
        for n in (1, -1)
    ),
)


def directions(rng):
    """None is straight back, which is both π and -π. None is square, where `atan` would only divide by 0."""
    pairs = [((8, 0), v) for v in ((8, 3), (8, -3), (-8, 3), (4, 0))] + [((-8, 1), (-8, -2))]
    pairs += [((-8, -2), (-8, 1))]
    pairs += [(spot(rng), spot(rng)) for _ in range(30)]
    return [(u, v) for u, v in pairs if abs(turn(u, v)) not in (math.pi, math.pi / 2)]


def two_arrows(u, v):
    return sketch([*arrow((0, 0), u, SKY, 0.2), *arrow((0, 0), v, ORANGE, 0.2)], {"u": u, "v": v})


angles = partial(matches, turn, scene=two_arrows)
turns = grading.all_of(
    in_two_stages(angles, directions, [((8, 0), (0, 5))]),
    angles(lambda rng: [*directions(rng), ((8, 0), (-4, 0))], tidy=abs),  # either sign will do
)
signed_angle = Exercise(
    "signed_angle",
    "Left or right?",
    [Criterion("Gives the turn, with its side", 2, turns)],
    mistakes=[
        *wrong_sides(turn),
        *(LONG_WAY, WHOLE_TURN, ONE_BEARING, NO_ANGLE, STRAIGHT_BACK),
        *(DEGREES, SWAPPED, SMALL_ONLY, SINE_AGAIN, HALF_SCALED),
    ],
    hints={
        "what do I give `atan2`?": "The product that holds the sine, and then the one that holds the cosine."
    },
    library=turn,
)


def from_node(choose, a, b, car):
    return math.copysign(choose(math.dist(a, car), math.dist(b, car)), cross(a, b, car))


def from_share(change, a, b, car):
    """The signed distance to the point whose share is `change(the true share, the length)`."""
    start, d, here = complex(*a), complex(*b) - complex(*a), complex(*car)
    share = change(((here - start) / d).real, abs(d))
    return math.copysign(abs(here - start - share * d), cross(a, b, car))


def clamped(share):
    return sorted([0, share, 1])[1]


def share_along(a, b, car):
    return clamped(((complex(*car) - complex(*a)) / (complex(*b) - complex(*a))).real)


def unbracketed(a, b, car):
    dx, dy = b[0] - a[0], b[1] - a[1]
    share = ((car[0] - a[0]) * dx + (car[1] - a[1]) * dy) / dx * dx + dy * dy
    return from_share(lambda *_: clamped(share), a, b, car)


def sided(side):
    return lambda a, b, car: abs(behaviours.offset(a, b, car)) * (1 if side(a, b, car) >= 0 else -1)


ENDLESS_LINE = Mistake(
    "measures to an endless line",
    "Beyond either end, the nearest point is that end. Keep the share between 0 and 1.",
    partial(from_share, lambda share, _: share),
    partial(from_share, lambda share, _: max(0, share)),
    partial(from_share, lambda share, _: min(1, share)),
)
UNSCALED = Mistake(
    "returns the cross product itself", "That grows with the segment's length. Use only its sign."
)
TO_A_NODE = Mistake(
    "measures to a fixed point of the segment",
    "The nearest point depends on the car. A share that is between 0 and 1 must stay as it is.",
    partial(from_node, min),
    *(partial(from_share, lambda *_, share=share: share) for share in (0, 0.5, 1)),
)
SHARE = Mistake(
    "divides the share by the wrong thing",
    "Divide p · d by d · d, which is the *square* of the length. Put each of the two sums in brackets.",
    unbracketed,
    partial(from_share, lambda share, length: clamped(share * length)),
    partial(from_share, lambda share, length: clamped(share * length**2)),
)
SQUARED = Mistake(
    "forgets the square root",
    "Pythagoras gives the square of the distance.",
    lambda *given: behaviours.offset(*given) * abs(behaviours.offset(*given)),
)
SCREEN_SIDE = Mistake(
    "finds the side without the cross product",
    "Left and right depend on the direction from `a` to `b`. Use the sign of the cross product of d with p.",
    sided(lambda a, b, car: car[1] - a[1]),
    sided(lambda a, b, car: (b[1] - a[1]) * (car[1] - a[1]) + (b[0] - a[0]) * (car[0] - a[0])),
    sided(lambda a, b, car: car[1] - a[1] - (b[1] - a[1]) * share_along(a, b, car)),
)
FROM_ORIGIN = Mistake(
    "leaves `a` out of one step",
    "The segment need not start at (0, 0). p is `car - a`, and the nearest point is `a + share * d`.",
    lambda a, b, car: behaviours.offset((0, 0), (b[0] - a[0], b[1] - a[1]), car),
    lambda a, b, car: math.copysign(
        abs(complex(*car) - share_along(a, b, car) * (complex(*b) - complex(*a))), cross(a, b, car)
    ),
)
IN_LINE = Mistake("gives 0 beyond the end", "A cross product of 0 means in line with the segment, not on it.")
TUPLES = Mistake(
    "does arithmetic on whole tuples", "Python cannot subtract one tuple from another. Take x and y in turn."
)


def besides(rng):
    cases = [((0, 0), (10, 0), car) for car in ((4, 3), (4, -3), (14, 3), (-3, -4))]
    return cases + [case for _ in range(40) if cross(*(case := (spot(rng), spot(rng), spot(rng))))]


def segment(a, b, car):
    return sketch([*arrow(a, b, MIST, 0.2), Circle(*car, 0.5, fill=SKY)], {"a": a, "b": b, "car": car})


in_line = [((0, 0), (10, 0), car) for car in ((5, 0), (14, 0))]  # where either sign will do
measures = partial(matches, behaviours.offset, scene=segment)
offsets = in_two_stages(measures, besides, in_line, tidy=abs)
offset = Exercise(
    "offset",
    "Off centre",
    [Criterion("Gives the distance, with its side", 2, offsets)],
    mistakes=[
        *wrong_sides(behaviours.offset),
        *(ENDLESS_LINE, UNSCALED.like(cross), TO_A_NODE, SHARE, SQUARED, SCREEN_SIDE, FROM_ORIGIN),
        IN_LINE.like(lambda a, b, car: behaviours.offset(a, b, car) if cross(a, b, car) else 0),
        TUPLES.like(lambda a, b, car: b - a),
    ],
    hints={
        "where is the nearest point?": "At `a + share * d`, once `share` is limited to 0 to 1.",
        "which side is it?": "The right, if the cross product of `d` with `p` is positive.",
    },
    library=behaviours.offset,
    uses={"signed_angle": turn},
    symptoms={"'tuple' and 'tuple'": TUPLES},
)

on_the_straight = prediction(
    "on_the_straight",
    "Your prediction: on the straight",
    "it weaves",
    "It reaches the centre pointing across the road, and carries on to the other side.",
    choices=("it settles", "it weaves", "it circles"),
)

curve = behaviours.pursue
RADIUS = Mistake("gives the radius", "We want one over it, which needs no dividing by `aside`.")
BY_ASIDE = Mistake(
    "divides by `aside`",
    "It is 0 for a point straight ahead, where the curvature is 0. Find 1/R on paper, and not in the code.",
)
HALF = Mistake("loses or misplaces the 2", "Expanding (R − aside)² gives a middle term of 2 × R × aside.")
BEARING = Mistake(
    "gives the angle to the point", "A near point needs a tighter circle than a far one at that angle."
)
SHORT = Mistake(
    "divides by the wrong thing",
    "Below the line is ahead² + aside², all in one pair of brackets, with no square root.",
    lambda ahead, aside: 2 * aside / ahead**2,
    lambda ahead, aside: 2 * aside / ahead**2 + aside**2,
    lambda ahead, aside: 2 * aside / (ahead**2 - aside**2),
    lambda ahead, aside: 2 * aside / (ahead + aside) ** 2,
    lambda ahead, aside: 2 * aside / (ahead + aside),
    lambda ahead, aside: 2 * aside / math.hypot(ahead, aside),
)
CROSSED = Mistake(
    "swaps `ahead` and `aside`",
    "A point straight ahead needs no turn, so `aside` belongs above the line.",
    lambda ahead, aside: curve(aside, ahead),
)
DOUBLED = Mistake(
    "doubles where it should square",
    "The square of `ahead` is `ahead ** 2`, with two stars.",
    lambda ahead, aside: 2 * aside / (ahead * 2 + aside * 2),
)
BY_AHEAD = Mistake(
    "divides by `ahead`",
    "It is 0 for a point beside the car. The formula needs no angle.",
    lambda ahead, aside: curve(ahead, aside) + 0 / ahead,
)


def aims(rng):
    points = ((rng.randint(1, 20), spot(rng)[1]) for _ in range(20))
    return [(12, 5), (12, -5), *((ahead, aside) for ahead, aside in points if ahead != abs(aside))]


def arc(curvature, colour, label, dashed=False):
    curvature = max(-9, min(9, curvature)) or 1e-6
    turns = [curvature * metres for metres in range(22)]
    points = ((math.sin(t) / curvature, (1 - math.cos(t)) / curvature) for t in turns)
    line = Line(tuple(points), dashed, stroke=colour, thickness=0.2)
    return [line, Legend(label, "dashes" if dashed else "line", stroke=colour)]


def both_circles(said, truth, ahead, aside):
    circles = [*arc(said, ORANGE, "your circle"), *arc(truth, SKY, "the right one", dashed=True)]
    shapes = [*circles, Stamp(art.kart(0), 0, 0, scale=0.5), Circle(ahead, aside, 0.4, fill=YELLOW)]
    picture = sketch(shapes, {"car": (0, 0), "aim": (ahead, aside)}).plus(caption="")
    return Wrong(f"It returned {said:.6g}, but the answer is {truth:.6g}.", scene=picture)


circles = partial(matches, curve, explain=both_circles)
finds_it = in_two_stages(circles, aims, [(10, 0), (0, 8)])
pursue = Exercise(
    "pursue",
    "Pure pursuit",
    [Criterion("Finds the circle through the point", 2, finds_it)],
    mistakes=[
        WRONG_WAY.like(lambda ahead, aside: -curve(ahead, aside)),
        Mistake(
            NO_SIDE.name,
            "Left must come out negative, and `aside` has that sign already.",
            lambda ahead, aside: abs(curve(ahead, aside)),
        ),
        RADIUS.like(lambda ahead, aside: 1 / curve(ahead, aside)),
        BY_ASIDE.like(
            lambda ahead, aside: curve(ahead, aside) + 0 / aside,
            lambda ahead, aside: curve(ahead, aside) + 0.0 / aside,
            lambda ahead, aside: curve(ahead, aside) or math.inf,
        ),
        HALF.like(*(lambda ahead, aside, n=n: curve(ahead, aside) / n for n in (2, 4))),
        BEARING.like(lambda ahead, aside: math.atan2(aside, ahead)),
        *(SHORT, CROSSED, DOUBLED, BY_AHEAD),
    ],
    hints={"I am stuck in the algebra": "It comes to ahead² + aside² = 2 × R × aside. Now get 1/R alone."},
    library=curve,
)


def heeding(choose):
    """The right formula, for the wrong bends."""
    return lambda bends, cornering, braking: behaviours.corner_speed(choose(bends), cornering, braking)


def allowing(speed, cap=50, choose=min):
    """The right bends, but `speed(the cornering term, the braking term)` for each."""

    def corner_speed(bends, cornering, braking):
        speeds = [speed(cornering / k, 2 * braking * d) for d, k in bends if k]
        return min(cap, choose(speeds, default=50))

    return corner_speed


def root(turning, slowing):
    return math.sqrt(abs(turning) + slowing)


NO_ROOT = Mistake(
    "forgets the square root",
    "The formula gives v², and we want v.",
    *(allowing(lambda a, b: abs(a) + b, cap) for cap in (50, math.inf)),
)
ROOT_TOO_SOON = Mistake(
    "takes the root too soon",
    "The two terms are added as parts of v². Take one root, of their sum.",
    allowing(lambda a, b: abs(a) ** 0.5 + b**0.5),
    allowing(lambda a, b: abs(a) ** 0.5 + b),
)
NO_CAP = Mistake("goes over the top speed", "The answer is never more than 50.", allowing(root, math.inf))
CAPS_SQUARE = Mistake(
    "compares v² with 50", "50 is a speed, so compare it with v.", allowing(root, math.sqrt(50))
)
FASTEST = Mistake(
    "takes the highest limit",
    "Every bend must allow the speed, so the lowest limit decides.",
    allowing(root, choose=max),
)
ONE_BEND = Mistake(
    "looks at only one bend",
    "The one that decides may be neither the nearest, the last nor the tightest. Keep the lowest limit so "
    "far, and return it only after the loop.",
    heeding(lambda bends: bends[:1]),
    heeding(lambda bends: bends[-1:]),
    heeding(lambda bends: [max(bends, key=lambda bend: abs(bend[1]))]),
)
NO_DISTANCE = Mistake(
    "gets the braking term wrong",
    "Every metre of road *adds* 2 × braking to the v² that is allowed.",
    *(allowing(lambda a, b, share=share: root(a, share * b)) for share in (0, 0.5, -1)),
    allowing(lambda a, b: root(0, max(0, abs(a) - b))),
)
TIMES_CURVATURE = Mistake(
    "multiplies by the curvature",
    "A bend gives its curvature, and not its radius. A larger one must allow less speed.",
    heeding(lambda bends: [(d, 1 / k) for d, k in bends if k]),
)
GRIPS_SWAPPED = Mistake(
    "swaps `cornering` and `braking`",
    "`cornering` goes with the curvature, and `braking` with the distance.",
    lambda bends, cornering, braking: behaviours.corner_speed(bends, braking, cornering),
)
RIGHT_ONLY = Mistake(
    "mishandles left-hand bends",
    "Their curvature is negative, but they need the same grip.",
    heeding(lambda bends: [(d, k) for d, k in bends if k > 0]),
    allowing(lambda a, b: math.sqrt(a + b)),
    allowing(lambda a, b: (a + b) ** 0.5),
)
GENTLE = Mistake(
    "ignores gentle bends",
    "At 50 m/s even a slight curve takes all the grip. Skip only a true 0.",
    *(heeding(lambda bends, low=low: [b for b in bends if abs(b[1]) > low]) for low in (0.005, 0.01, 0.02)),
)
STRAIGHT = Mistake(
    "divides by a curvature of 0",
    "A straight sets no limit, so skip it.",
    heeding(lambda bends: [(d, k + 0 / k) for d, k in bends]),
)
STOPS = Mistake(
    "stops looking at a straight",
    "There may be a bend after it. Skip the straight, and go on with the loop.",
    heeding(lambda bends: list(takewhile(lambda bend: bend[1], bends))),
    heeding(lambda bends: bends if all(k for _, k in bends) else []),
)
ALL_STRAIGHT = Mistake(
    "has no answer for a straight road",
    "With no bend in sight, the answer is 50.",
    lambda bends, *grip: min([behaviours.corner_speed([bend], *grip) for bend in bends if bend[1]]),
)


def roads(rng):
    simple = [[(0, 0.5)], [(2, 0.5)], [(30, -0.08)], [(5, -0.08)], [(5, 0.001)], [(0, 0.008)], [(0, 0.0035)]]
    simple += [[(10, 0.011), (30, 0.05), (100, 0.1)]]
    yield from ((bends, 8, 5) for bends in simple)
    for _ in range(15):
        bends = [(20 * i, (2 * rng.randint(-60, 60) + 1) / 2000) for i in range(8)]
        yield bends, rng.randint(4, 9), rng.randint(3, 9)


def fewer_bends(bends, *grip):
    return [(fewer, *grip) for fewer in grading.without_one(bends) if len(fewer) >= 3]


straights = [[(0, 0.0), (5, 0.0)], [(0, 0.0), (5, 0.1)], [(0, 0.02), (5, 0.0), (10, -0.1), (15, 0.0)]]
brakes = in_two_stages(
    partial(matches, behaviours.corner_speed, smaller=fewer_bends), roads, [(b, 8, 5) for b in straights]
)
corner_speed = Exercise(
    "corner_speed",
    "Braking for bends",
    [Criterion("Slows down for every bend, and no more", 3, brakes)],
    mistakes=[
        *(NO_ROOT, ROOT_TOO_SOON, NO_CAP, CAPS_SQUARE, FASTEST, ONE_BEND, NO_DISTANCE, TIMES_CURVATURE),
        *(GRIPS_SWAPPED, RIGHT_ONLY, GENTLE, STRAIGHT, STOPS, ALL_STRAIGHT),
    ],
    hints={
        "I'd like an outline": "Start from 50. For each bend that is not straight, lower it to what that "
        "allows."
    },
    library=behaviours.corner_speed,
)

LENGTHS = {"reverse": 1.5, "reset": 2.5}


def machine(state, facts, order=range(4), tries=2, lasts=lt, then="", lengths=LENGTHS):
    """The lesson's table. Any setting but the default is a mistake."""
    if state in lengths and lasts(facts.seconds, lengths[state]):
        return state
    if state in LENGTHS and then:
        return then
    rows = [
        ("reverse" if facts.reversals < tries else "reset", facts.stuck and state not in LENGTHS),
        *zip(("rejoin", "overtake", "avoid"), (facts.lost, facts.held_up, facts.crowded), strict=True),
    ]
    return next((rows[i][0] for i in order if rows[i][1]), "follow")


TWITCH = Mistake(
    "drops a manoeuvre half-way",
    "Look at `state` and `facts.seconds` first. Until its time has passed, nothing else matters.",
)
FOR_EVER = Mistake(
    "never gives the car a chance",
    "When a manoeuvre ends, the car still counts as stuck. Skip the first two rows, and go on to the third.",
)
OVERTIME = Mistake(
    "ends a manoeuvre at the wrong time",
    "Reversing ends as soon as `facts.seconds` reaches 1.5, and a reset at 2.5.",
)
RASH = Mistake(
    "always follows after a manoeuvre", "It may still be lost, or in traffic. Go through the last four rows."
)
NO_LAST_RESORT = Mistake(
    "resets at the wrong time", "It reverses with 0 or 1 reversals behind it, and resets with 2."
)
PRIORITIES = Mistake(
    "takes the rows in the wrong order", "Several facts may hold at once. The highest row wins."
)
STAYS = Mistake(
    "keeps the old state when no row is wanted",
    'The last row says that the state is then "follow".',
    lambda state, facts: state if (new := machine(state, facts)) == "follow" else new,
)
ALWAYS = Mistake(
    "treats every state as a manoeuvre",
    'Test `state in ("reverse", "reset")`. In Python, `state == "reverse" or "reset"` is always true.',
    lambda state, facts: machine(state, facts._replace(stuck=False), lengths={state: 1.5} | LENGTHS),
    lambda state, facts: machine(state, facts._replace(stuck=False), lengths={state: 2.5} | LENGTHS),
)


def stuck_first(state, facts):
    return machine("follow" if facts.stuck else state, facts)


def switches(states):
    def moments(rng):
        flags, times = (False, True), (rng.randint(1, 14) / 10, 1.5, 2.0, 2.5, 3.0)
        options = product(times, flags, range(3), flags, ((False, False), (False, True), (True, True)))
        every = [Facts(*first, *traffic) for *first, traffic in options]
        return [(state, facts) for facts in sorted(every, key=lambda f: sum(f[1:])) for state in states]

    return matches(state_machine.next_state, moments)


next_state = Exercise(
    "next_state",
    "The transition function",
    [
        Criterion("Deals with the worst trouble first", 2, switches(STATES[:4])),
        Criterion("Finishes a manoeuvre, and then moves on", 2, switches(STATES[4:])),
    ],
    mistakes=[
        TWITCH.like(
            partial(machine, lasts=lambda *_: False),
            lambda state, facts: machine("follow", facts),
            lambda state, facts: machine(state if facts.stuck else "follow", facts),
            stuck_first,
        ),
        FOR_EVER.like(
            lambda state, facts: machine(state if facts.seconds < LENGTHS.get(state, 0) else "follow", facts)
        ),
        OVERTIME.like(
            partial(machine, lasts=le),
            partial(machine, lasts=lambda *_: True),
            *(
                partial(machine, lengths={"reverse": reverse, "reset": reset})
                for reverse, reset in ((2.5, 1.5), (1.5, 1.5), (2.5, 2.5))
            ),
        ),
        STAYS,
        ALWAYS,
        RASH.like(partial(machine, then="follow")),
        NO_LAST_RESORT.like(*(partial(machine, tries=tries) for tries in (0, 1, 3))),
        PRIORITIES.like(*(partial(machine, order=order) for order in list(permutations(range(4)))[1:])),
    ],
    hints={
        "I'd like an outline": "If the state is one of the two manoeuvres, return it while its time lasts. "
        "*Otherwise*, if the car is stuck, start one. After both of those come the last four rows, as plain "
        "`if`s."
    },
    library=state_machine.next_state,
)

PIECES = {
    **{name: getattr(behaviours, name) for name in ("signed_angle", "offset", "pursue", "corner_speed")},
    "next_state": state_machine.next_state,
}
LAP_SECONDS, SLOW = 40, 8


@dataclass(frozen=True)
class Trial(grading.Case):
    """A short drive. `test(states, controls)` raises `Wrong` if it went badly."""

    words: str
    start: State
    seconds: float
    test: object
    is_trapped: bool = False

    @property
    def arguments(self):
        return (self,)

    def describe(self):
        return self.words

    def scene(self):
        return self.start.scene()

    def states(self, drive):
        states = [self.start]
        while len(states) <= self.seconds / TICK and 0 in states[-1].racing:
            controls = drive(observe(states[-1]))
            states.append(self.start if self.is_trapped else following(states[-1], controls))
        return states


observe = grading.untraced(State.observe)


@grading.untraced
def following(state, controls):
    """Any other car keeps to the centre, at a steady speed."""
    others = [(behaviours.seek(state.observe(i)), SLOW) for i in state.racing[1:]]
    return state.after(controls, *others)


@grading.untraced
def as_controls(reply):
    controls = CONTROLS.clipped(tuple(reply) if isinstance(reply, list) else reply)
    if controls not in CONTROLS:
        raise Wrong(f"It returned {reply!r:.90}, which is not two numbers: the steering and the speed.")
    return controls


def first_decision(agent, seen):
    """Its reply, and the names of the functions that it called."""
    called, outer = set(), sys.getprofile()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        reply = agent(seen)
    finally:
        sys.setprofile(outer)
    if state_machine.StateMachine.__call__.__code__ in called:
        raise Wrong("It leaves the driving to the library's state machine. Join your own pieces.")
    return reply, [code.co_name for code in called]


def at_the_wheel(entry):
    """The driver of the exercise. It gives the controls of every tick, from which the judge drives again."""

    def ask(trial):
        agent = entry.make(Random(0), Budget()) if isinstance(entry, PerGame) else entry
        log = {"controls": [], "called": []}

        def drive(seen):
            reply, called = (agent(seen), []) if log["controls"] else first_decision(agent, seen)
            log["called"] += called
            log["controls"].append(as_controls(final_answer(reply).action))
            return log["controls"][-1]

        trial.states(drive)
        return log

    return ask


def drove_well(log, trial):
    controls = map(tuple, log["controls"])
    trial.test(trial.states(lambda seen: next(controls, (0, 0))), log["controls"])
    return True


def drove_alike(one, other):
    ticks = zip(one["controls"], other["controls"], strict=True)
    return all(abs(a[0] - b[0]) < 0.02 and abs(a[1] - b[1]) < 0.2 for a, b in ticks)


def require(holds, finding, state):
    if not holds:
        raise Wrong(f"{finding} The picture shows that moment.", scene=state.scene())


def gets_on(metres, states, controls):
    gained = states[-1].cars[0].distance - states[0].cars[0].distance
    finding = f"After {states[-1].seconds:.0f} s it had gone {gained:.0f} m along the track."
    require(gained >= metres, f"{finding} It should go at least {metres:.0f} m.", states[-1])


def keeps_to_the_road(metres, states, controls):
    if off := next((state for state in states if state.cars[0].on_verge), None):
        require(False, f"It left the road after {off.seconds:.1f} s, at {off.cars[0].speed:.0f} m/s.", off)
    gets_on(metres, states, controls)


def goes_slowly(states, controls):
    if not 0 < (speed := controls[0][1]) <= SLOW:
        raise Wrong(f"It asked for {speed:.0f} m/s. A car that is lost should rejoin, at about 7 m/s.")


def reverses_and_resets(states, controls):
    spells = [
        (way, len(list(ticks)) * TICK) for way, ticks in groupby((v > 0) - (v < 0) for _, v in controls)
    ]
    words = {1: "forward", -1: "backward", 0: "a speed of 0"}
    manoeuvres = [(way, round(seconds * 2) / 2) for way, seconds in spells if way < 1]
    if manoeuvres[:3] != [(-1, 1.5), (-1, 1.5), (0, 2.5)]:
        asked = ", then ".join(f"{words[way]} for {seconds:.2f} s" for way, seconds in spells[:7])
        raise Wrong(f"It asked for {asked}. It should reverse twice for 1.5 s, and then ask for 0 for 2.5 s.")


def passes(states, controls):
    if hit := next((state for state in states if state.cars[0].touching), None):
        require(False, f"It hit something after {hit.seconds:.1f} s.", hit)
    overtakes(states, controls)


def overtakes(states, controls):
    require(states[-1].order[0] == 0, f"After {states[-1].seconds:.0f} s it was still behind.", states[-1])


def on_paddock(*place):
    return State.alone(Racing("paddock laps=1").circuit, *place)


def open_road(rng):
    start, lap = on_paddock(0, rng.uniform(1, 2), 0, 15), Racing("paddock").track.length
    words = "We started it on `paddock` at 15 m/s, a little right of the centre."
    return [
        Trial(words, start, 3, partial(keeps_to_the_road, 35)),
        Trial(f"{words} It had one lap to drive.", start, LAP_SECONDS, partial(keeps_to_the_road, lap)),
    ]


def troubles(rng):
    along, sides = rng.uniform(15, 25), (("right", 1), ("left", -1))
    for side, way in sides:
        yield Trial(
            f"We put it on the grass, on the {side}.", on_paddock(along, 8 * way, 0, 9), 0.2, goes_slowly
        )
        yield Trial(f"We turned it 80° to the {side}.", on_paddock(along, 0, 1.4 * way, 5), 0.2, goes_slowly)
    words = "We held it against a barrier, so that it could not move."
    yield Trial(words, on_paddock(along, 7, 1.6), 12, reverses_and_resets, is_trapped=True)
    for side, way in sides:
        words = f"We sent it into the barrier on the {side}."
        yield Trial(words, on_paddock(along, 3 * way, 1.6 * way, 12), 9, partial(gets_on, 20))


def traffic(rng):
    grid = State.on_the_grid(Racing("serpent cars=2").circuit, [0, 0])
    for gap in (rng.randint(11, 12), rng.randint(20, 25)):
        start = grid.placed(0, -150, speed=15).placed(1, gap - 150, speed=SLOW)
        yield Trial(f"We put it at 15 m/s, {gap} m behind a car that does {SLOW} m/s.", start, 8, passes)
    start = grid.placed(0, -150, 7, 1.6).placed(1, -145, speed=SLOW)
    yield Trial("We left it facing the barrier, while a slow car went by.", start, 14, overtakes)


def joined(**slips):
    """A driver made of our pieces. Each keyword replaces one of these joints with a wrong one."""
    joints = {
        "memory": lambda memory: memory,
        "state": lambda memory: memory.state,
        "enter": Memory.enter,
        "car": lambda seen: (0, 0),
        "lost": lambda off_road, angle: off_road or abs(angle) > 1.1,
        "lane": lambda memory: memory.lane,
        "wheel": behaviours.steering_for,
        "speed": lambda seen: behaviours.corner_speed(seen.bends, 7, 5),
        "clear": behaviours.keep_clear,
        "rejoin": lambda wheel, speed, clear: (wheel, clear(7)),
        "reverse": lambda wheel, speed, clear: (-wheel, -4),
        "reset": lambda wheel, speed, clear: (0, 0),
        "forward": lambda wheel, speed, clear: (wheel, clear(speed)),
    } | slips

    @grading.untraced
    def drive(memory, seen):
        memory, road, (left, right) = joints["memory"](memory), (seen.point(0), seen.point(5)), seen.edges()
        aside = behaviours.offset(*road, joints["car"](seen))
        lost = joints["lost"](
            not left < aside < right, turn([b - a for a, b in zip(*road, strict=True)], (1, 0))
        )
        state = state_machine.next_state(joints["state"](memory), memory.facts(seen, lost))
        joints["enter"](memory, state)
        wheel = joints["wheel"](curve(*seen.point(4 + 0.4 * seen.speed, joints["lane"](memory))))
        return joints.get(state, joints["forward"])(
            wheel, joints["speed"](seen), partial(joints["clear"], seen)
        )

    return PerGame(lambda rng, budget: (memory := Memory()).labelled(partial(drive, memory)))


def as_if_following(wheel, speed, clear):
    return wheel, clear(speed)


JOINING = [
    Mistake(
        "steers by the curvature itself",
        "`pursue` gives a curvature. `steering_for` turns that into a position of the wheel.",
        joined(wheel=lambda curvature: curvature),
    ),
    Mistake(
        "gives the speed first",
        "The steering comes first, and the speed second.",
        joined(forward=lambda wheel, speed, clear: (clear(speed), wheel)),
    ),
    Mistake(
        "is lost when it is on the road",
        "`seen.point` is relative to the car, so the car itself is at (0, 0), and faces along (1, 0). It "
        "is on the road when its offset is between the two edges.",
        joined(car=lambda seen: seen.pose[:2]),
        joined(lost=lambda off_road, angle: not off_road or abs(angle) > 1.1),
    ),
    Mistake(
        "does not remember its state",
        "Use the one `memory` for the whole race. Give `memory.state` to `next_state`, and give the result "
        "to `memory.enter`, in every tick.",
        joined(memory=lambda memory: Memory()),
        joined(enter=lambda memory, state: None),
        joined(enter=lambda memory, state: setattr(memory, "state", state)),
        joined(state=lambda memory: "follow"),
    ),
    Mistake(
        "asks for the facts twice in a tick",
        "Each call of `memory.facts` moves the clocks on by one tick. Call it once, and keep the result.",
        joined(enter=lambda memory, state: (memory.facts(memory.seen, False), memory.enter(state))),
    ),
    Mistake(
        "misses one way of being lost",
        "It is lost if it is off the road, *or* if the angle is large. The angle may be negative.",
        joined(lost=lambda off_road, angle: off_road),
        joined(lost=lambda off_road, angle: abs(angle) > 1.1),
        joined(lost=lambda off_road, angle: off_road and abs(angle) > 1.1),
        *(joined(lost=lambda off_road, angle, way=way: off_road or way * angle > 1.1) for way in (1, -1)),
    ),
    Mistake(
        "drives on as usual in one of the states",
        '"rejoin", "reverse" and "reset" each have a speed of their own.',
        *(joined(**{state: as_if_following}) for state in ("rejoin", "reverse", "reset")),
    ),
    Mistake(
        "steers the wrong way in reverse",
        "When a car goes backward, the same wheel turns it the other way. Change the sign.",
        joined(reverse=lambda wheel, speed, clear: (wheel, -4)),
    ),
    Mistake(
        "uses `keep_clear` in a manoeuvre",
        "It always gives a forward speed, so the car can neither reverse nor stand still.",
        joined(reverse=lambda wheel, _, clear: (-wheel, clear(-4)), reset=lambda _, __, clear: (0, clear(0))),
        joined(reset=lambda wheel, speed, clear: (0, clear(0))),
    ),
    Mistake(
        "never changes lane",
        "Give `memory.lane` to `seen.point`, as its second argument.",
        joined(lane=lambda memory: 0),
    ),
    Mistake(
        "does not brake for other cars",
        "Pass the speed through `keep_clear`, and return what that gives.",
        joined(clear=lambda seen, speed: speed),
    ),
]


def calls_the_pieces(answer, rng):
    called = answer(open_road(rng)[0])["called"]
    if unused := [f"`{name}`" for name in PIECES if name not in called]:
        raise Wrong(f"On the open road, its first decision made no call of {' or '.join(unused)}.")


drives = partial(matches, joined(), valid=drove_well, same=drove_alike)
racing_agent = Exercise(
    "racing_agent",
    "A whole driver",
    [
        Criterion("Drives a lap", 2, drives(open_road), basic=True),
        Criterion("Recovers from trouble", 2, drives(troubles)),
        Criterion("Passes a slower car", 1, drives(traffic)),
        Criterion("Uses all five of your pieces", 1, calls_the_pieces),
    ],
    mistakes=JOINING,
    hints={
        "what do I give `offset` and `signed_angle`?": "Call the segment's ends `a` and `b`. The offset "
        "is that of `(0, 0)` from the segment. The road's direction is `(b[0] - a[0], b[1] - a[1])`, and the "
        "car's is `(1, 0)`.",
        "it never reverses": "Call `memory.facts` and then `memory.enter` once in every tick, even if the "
        "state stays the same. Do not make a new `Memory` inside `drive`.",
        "I'd like an outline": "Work out `lost`. Find the state, and enter it. Work out the steering, as in "
        "`learner` but with the lane. Then write one `if` with a `return` for each row of the table.",
    },
    driver=at_the_wheel,
    library=joined(),
    uses=PIECES,
    slow=True,
    is_added=True,
    warm_up=warm_up,
)

# Two points share the last rung, since tuning a driver of the centre line comes close to it.
TRACKS, PENALTY, GIVE_UP, RUNGS, MARGIN = 4, 3, 1.6, (1.1, 0.95, 0.95), 0.1
NOT_CONTROLS = Mistake("does not return controls", "Return two numbers: the steering, and the wanted speed.")
OVERDRIVING = Mistake(
    "leaves the road",
    "Without those penalties it would earn more. Use less of the grip, or keep farther from the edges.",
)
BORROWS = Mistake("uses the library's racing line", "The champion and its teacher are not allowed here.")


def decision(driver, state):
    try:
        return driver(state.observe())
    except Wrong as wrong:
        if wrong.fault == "budget":
            raise Wrong("It calls a driver of ours that knows the racing line.", BORROWS) from None
        raise


def time_trial(answer, game):
    """The lap's time as a multiple of the centre line's, and each state in which the car was off the road."""
    par, slips = game.track.centre_line_seconds(), []
    driver = grading.player(answer, work=0).make(Random(0), Budget())
    state = State.alone(game.circuit, 0, speed=0.8 * speed_profile(game.track.line())[0])
    while state.racing and state.seconds + PENALTY * len(slips) < GIVE_UP * par:
        controls = decision(driver, state)
        controls = CONTROLS.clipped(tuple(controls) if isinstance(controls, list) else controls)
        if controls not in CONTROLS:
            raise grading.malformed(controls, mistake=NOT_CONTROLS)
        state = state.after(controls)
        if state.cars[0].on_verge:
            slips.append(state)
            state = state.placed(0, state.cars[0].distance, speed=min(8, state.cars[0].speed))
    return (state.seconds + PENALTY * len(slips)) / par, slips


def judge_driver(answer, rng):
    games = [Racing(f"seed={rng.getrandbits(32)} length=900 laps=1") for _ in range(TRACKS)]
    ratios, slips = zip(*(time_trial(answer, game) for game in games), strict=True)
    score, count = round(sum(ratios) / TRACKS, 3), sum(map(len, slips))
    summary = f"Its laps took {score:.3f} times the centre line's. Times off the road: {count}."
    if min(ratios) >= GIVE_UP:
        raise Wrong(f"It finished no lap in time. Times off the road: {count}.")
    credit = ladder(score, RUNGS, summary, margin=MARGIN)
    penalties = (
        PENALTY * len(s) / game.track.centre_line_seconds() for s, game in zip(slips, games, strict=True)
    )
    if (
        count
        and max(ratios) < GIVE_UP
        and ladder(score - sum(penalties) / TRACKS, RUNGS, "").points > credit.points
    ):
        credit = replace(credit, mistake=OVERDRIVING)
    if count and not credit.points:
        first = next(state for states in slips for state in states)
        caption = f"It first left the road here, at {first.cars[0].speed:.0f} m/s."
        return replace(credit, scene=first.scene().plus(caption=caption))
    return credit


my_driver = Exercise(
    "my_driver",
    "Challenge: beat the centre line",
    [Criterion("Laps quickly (a lower multiple is better)", len(RUNGS), judge_driver)],
    hints={
        "I don't know where to begin": "Copy the two lines of `driver`, which is inside `learner`. Call "
        "`pursue` and `corner_speed` by those names, and adjust the numbers.",
        "it finishes no lap": "The steering comes first, and is `steering_for` a curvature. The speed comes "
        "second, and must suit the bends.",
        "I am stuck near 1.00": "Changing the numbers takes you no further. You need a line with gentler "
        "bends than `seen.bends`, and a speed that is worked out from *that* line. Aiming inside without "
        "changing the speed gains little.",
        "how do I make such a line?": "Give each point of the road a sideways shift. Measure the bend at a "
        "point by its distance from the middle of its two neighbours. Move each point so that its bend is "
        "nearer the mean of theirs, keep it 1.3 m inside the edges, and repeat. Begin the line at the car, "
        "and let all the other points move. Keep the shifts from tick to tick, or find them all at once with "
        "`np.linalg.solve`. Pursue the line, and give its curvatures to `corner_speed`.",
    },
    library=behaviours.steering,
    uses={"pursue": behaviours.pursue, "corner_speed": behaviours.corner_speed},
    counted=[champion.Champion.controls, expert.straightest_line],
    seconds=60,
    warm_up=warm_up,
)

EXERCISES = [signed_angle, offset, on_the_straight, pursue, corner_speed, next_state, racing_agent, my_driver]
