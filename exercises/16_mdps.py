"""Lesson 16: Markov decision processes."""

from dataclasses import dataclass
from functools import partial
from itertools import count
from statistics import fmean

from coursekit import grading
from coursekit.algorithms import mdp as ours
from coursekit.algorithms import rl
from coursekit.games.ice import Rink, View, draw, read_rink
from coursekit.games.ice.agents import champion
from coursekit.grading import Criterion, Exercise, Mistake, Wrong, ladder, matches, prediction

STRIP, CORNER, DITCH = (
    read_rink(f"cost=0.5 discount=0.9\n{rows}") for rows in ("S.4", "S.\nX4", "X.X\n.S.\nX.X")
)


@dataclass(frozen=True)
class Rooms:
    """An MDP that is no rink: `table[state][action]` lists the outcomes."""

    table: dict
    discount: float

    @property
    def states(self):
        return list(self.table)

    def actions(self, state):
        return list(self.table[state])

    def outcomes(self, state, action):
        return self.table[state][action]


def random_rooms(rng, size):
    names = "ABCDEFGH"[:size]

    def outcomes():
        p = rng.choice([0.1, 0.25, 0.4])
        return [(chance, round(rng.uniform(-5, 5), 2), rng.choice([*names, "end"])) for chance in (p, 1 - p)]

    table = {name: {action: outcomes() for action in rng.sample("xyz", rng.randint(2, 3))} for name in names}
    return Rooms(table | {"end": {}}, rng.choice([0.8, 0.9]))


def some_values(mdp, rng):
    return {state: rng.randint(-9, 9) if mdp.actions(state) else 0 for state in mdp.states}


def with_values(rng):
    yield STRIP, dict.fromkeys(STRIP.states, 0)
    yield DITCH, {cell: -9 * bool(DITCH.actions(cell)) for cell in DITCH.states}
    for mdp in (STRIP, CORNER, CORNER, read_rink("pond"), *(random_rooms(rng, size) for size in (2, 3, 5))):
        yield mdp, some_values(mdp, rng)


def in_words(mdp, *others):
    """With the settings or the table, which the picture does not show."""
    rules = f"this rink, with {mdp.settings}" if isinstance(mdp, Rink) else f"the outcomes {mdp.table}"
    discount = "" if isinstance(mdp, Rink) else f" and a discount of {mdp.discount}"
    rest = ", ".join(f"`{grading.shown(other, 300)}`" for other in others)
    return f"`mdp` had {rules}{discount}. The other arguments were {rest}."


def picture(mdp, values=None, *others):
    numbers = values if isinstance(values, dict) and all(map(grading.is_number, values.values())) else {}
    return draw.chart(mdp, numbers, {}) if isinstance(mdp, Rink) else None


agrees = partial(matches, describe=in_words, scene=picture)


def summing(term, join=sum):
    """An `action_value` whose outcomes each give `term(chance, reward, discount, next value, own value)`."""
    return lambda mdp, values, state, action: join(
        [term(p, r, mdp.discount, values[then], values[state]) for p, r, then in mdp.outcomes(state, action)]
    )


def action_cases(rng):
    for mdp, values in list(with_values(rng))[2:]:
        for state in [state for state in mdp.states if mdp.actions(state)][:3]:
            yield from ((mdp, values, state, action) for action in mdp.actions(state)[:2])


@grading.mistake(
    "counts a next state only once", "Two outcomes may end in the same state. Both chances count."
)
def merges(mdp, values, state, action):
    last = {then: (p, r) for p, r, then in mdp.outcomes(state, action)}
    return sum(p * (r + mdp.discount * values[then]) for then, (p, r) in last.items())


action_value = Exercise(
    "action_value",
    "The value of an action",
    [Criterion("Takes the mean over the outcomes", 2, agrees(ours.action_value, action_cases))],
    hints={
        "I'd like an outline": "Start a total at 0. For each `chance, reward, next_state` in "
        "`mdp.outcomes(state, action)`, add that outcome's part of the formula."
    },
    mistakes=[
        Mistake(
            "ignores the chances",
            "A slip is less likely than the intended move. Multiply each outcome by its own chance.",
            *(summing(lambda p, r, d, v, own: r + d * v, join) for join in (sum, fmean)),
        ),
        Mistake(
            "leaves the reward outside the mean",
            "The chance multiplies the reward too. Check your brackets.",
            summing(lambda p, r, d, v, own: r + p * d * v),
            summing(lambda p, r, d, v, own: p * r + d * v),
        ),
        Mistake(
            "forgets the discount",
            "The next state's value comes one move later, so multiply it by `mdp.discount`.",
            summing(lambda p, r, d, v, own: p * (r + v)),
        ),
        Mistake(
            "discounts the reward",
            "The reward comes now. Only the next state's value is discounted.",
            summing(lambda p, r, d, v, own: p * d * (r + v)),
        ),
        Mistake(
            "uses the value of the present state",
            "The future starts from the outcome's `next_state`.",
            summing(lambda p, r, d, v, own: p * (r + d * own)),
        ),
        Mistake(
            "uses only one outcome",
            "Add up all of them, and return after the loop.",
            *(summing(lambda p, r, d, v, own: p * (r + d * v), join) for join in (lambda t: t[0], list.pop)),
        ),
        merges,
    ],
    driver=grading.leaves_alone,
    library=ours.action_value,
)


def options(mdp, values, state):
    return [ours.action_value(mdp, values, state, action) for action in mdp.actions(state)]


def sweeping(choose):
    return lambda mdp, values: {s: choose(options(mdp, values, s) or [0]) for s in mdp.states}


@grading.mistake(
    "uses values from the same sweep",
    "Read from the old `values`, and write to another dictionary. Each sweep looks just one move further.",
)
def too_fresh(mdp, values):
    new = dict(values)
    for state in mdp.states:
        new[state] = max(options(mdp, new, state), default=0)
    return new


TERMINAL = Mistake(
    "fails in a terminal state", "A terminal state has no actions, so deal with it separately."
)
EMPTY_MAX = {"max.* empty": TERMINAL}
bellman_backup = Exercise(
    "bellman_backup",
    "The Bellman backup",
    [Criterion("Gives each state the value of its best action", 3, agrees(ours.bellman_backup, with_values))],
    hints={
        "some states have no actions": "`max(numbers, default=0)` gives 0 for an empty list.",
        "I'd like an outline": "For each state, list the `action_value` of each action, and put the "
        "highest in a new dictionary.",
    },
    mistakes=[
        too_fresh,
        Mistake(
            "never lets a value be negative",
            "If every action is bad, the best of them is below 0. Do not start the search for it at 0.",
            sweeping(lambda worth: max(0, *worth)),
        ),
        Mistake(
            "does not take the best action",
            "The ice chooses the outcome, but you choose the action. Take the `max`.",
            *map(sweeping, (fmean, sum, min)),
        ),
        Mistake(
            "leaves out the terminal states",
            "The next sweep will look them up. Give each the value 0.",
            lambda mdp, values: {s: v for s, v in ours.bellman_backup(mdp, values).items() if mdp.actions(s)},
        ),
    ],
    symptoms=EMPTY_MAX,
    driver=grading.leaves_alone,
    library=ours.bellman_backup,
    uses={"action_value": ours.action_value},
)


def iterating(is_settled, gives_old=False):
    """A `value_iteration` that stops when `is_settled(changes, tolerance)`."""

    def solve(mdp, tolerance):
        old = dict.fromkeys(mdp.states, 0)
        while True:
            new = ours.bellman_backup(mdp, old)
            if is_settled([new[state] - old[state] for state in old], tolerance):
                return old if gives_old else new
            old = new

    return solve


def largest(changes):
    return max(map(abs, changes))


def to_solve(rng):
    yield from ((STRIP, 0.3), (read_rink("cost=1 discount=0.5\nS."), 0.1), (read_rink("pond"), 0.03))
    yield from ((random_rooms(rng, size), tolerance) for size, tolerance in ((2, 0.2), (4, 0.01), (5, 1e-4)))


value_iteration = Exercise(
    "value_iteration",
    "Value iteration",
    [Criterion("Sweeps until the values settle", 3, agrees(ours.value_iteration, to_solve, lines=200_000))],
    hints={
        "how do I measure the change?": "Keep the old dictionary. Take the `max` over the states of "
        "`abs(new[state] - old[state])`.",
        "I'd like an outline": "In a `while True` loop: sweep, measure the change, return the new values if "
        "it is small, and otherwise make them the old ones.",
    },
    mistakes=[
        Mistake(
            "overlooks values that fall",
            "A change downwards is a change too. Use `abs`.",
            iterating(lambda changes, tolerance: max(changes) < tolerance),
        ),
        Mistake(
            "stops when one value has settled",
            "A terminal state never changes. It is the *largest* change that must be small.",
            iterating(lambda changes, tolerance: True),
        ),
        Mistake(
            "adds up the changes",
            "Compare only the largest change with `tolerance`.",
            iterating(lambda changes, tolerance: sum(map(abs, changes)) < tolerance),
        ),
        Mistake(
            "returns the values from before the last sweep",
            "The newest values are the best that you have.",
            iterating(lambda changes, tolerance: largest(changes) < tolerance, gives_old=True),
        ),
        Mistake(
            "does not use the tolerance that it is given",
            "Compare the largest change with `tolerance`, and not with a number of your own.",
            lambda mdp, tolerance: ours.value_iteration(mdp, 1e-4),
        ),
    ],
    library=ours.value_iteration,
    uses={"action_value": ours.action_value, "bellman_backup": ours.bellman_backup},
)


def is_greedy(policy, mdp, values):
    for state in mdp.states:
        if state in policy and not mdp.actions(state):
            raise Wrong(f"It gives {policy[state]!r:.30} for {state}, but that state is terminal.")
        if worth := dict(zip(mdp.actions(state), options(mdp, values, state), strict=True)):
            if policy.get(state) not in worth:
                raise Wrong(f"For {state} it gives {policy.get(state)!r:.30}, which is not an action there.")
            if worth[policy[state]] < max(worth.values()) - 1e-6:
                figures = ", ".join(f"{action} {value:.2f}" for action, value in worth.items())
                raise Wrong(f"At {state} it takes {policy[state]!r}, but the actions' values are: {figures}.")
    return isinstance(policy, dict)


def preferring(worth):
    return lambda mdp, values: {
        s: max(mdp.actions(s), key=partial(worth, mdp, values, s)) for s in mdp.states if mdp.actions(s)
    }


greedy_policy = Exercise(
    "greedy_policy",
    "The greedy policy",
    [
        Criterion(
            "Takes a best action in every state", 2, agrees(ours.greedy_policy, with_values, valid=is_greedy)
        )
    ],
    hints={
        "I have the best value, but not its action": "`max(actions, key=f)` gives the action for which "
        "`f(action)` is highest.",
        "I'd like an outline": "For each state that has actions, choose the one with the highest "
        "`action_value`.",
    },
    mistakes=[
        Mistake(
            "heads for the best neighbour",
            "That leaves out the rewards and the slips. Compare the actions by `action_value`.",
            preferring(lambda mdp, values, s, a: values[mdp.outcomes(s, a)[0][2]]),
        ),
        Mistake(
            "takes the worst action",
            "The best action has the highest value.",
            preferring(lambda *arguments: -ours.action_value(*arguments)),
        ),
        Mistake(
            "gives values, not actions",
            "A policy holds the action that has the highest value, and not that value.",
            lambda mdp, values: {s: max(options(mdp, values, s)) for s in mdp.states if mdp.actions(s)},
        ),
        Mistake(
            "includes the terminal states",
            "There is nothing to choose where the game has ended. Leave those states out.",
            lambda mdp, values: dict.fromkeys(mdp.states) | ours.greedy_policy(mdp, values),
        ),
    ],
    symptoms=EMPTY_MAX,
    driver=grading.leaves_alone,
    library=ours.greedy_policy,
    uses={"action_value": ours.action_value},
)

PIECES = {
    name: getattr(ours, name)
    for name in ("action_value", "bellman_backup", "value_iteration", "greedy_policy")
}
REPLANS = Mistake("solves the rink at every move", "Ask `plan` for the policy, and keep its `@cache` line.")
ONE_RINK = Mistake(
    "keeps one policy for every rink", "Solve `view.rink`, and not a rink that you have named."
)
NO_SLIPS = Mistake("plans as if it could not slip", "Solve `view.rink` just as it is, with its own noise.")
WHOLE_TABLE = Mistake("returns the whole policy", "An agent gives one action: the one for `view.cell`.")
UNSOLVED = Mistake("is greedy for values of 0", "Find the values by `value_iteration` first.")


def questioning(skater):
    """It gives the action in each of some cells."""
    return lambda rink, cells: [skater(View(rink, cell)) for cell in cells]


def small_rinks(rng):
    for rows in ("pond", "S..\n.X.\n2.7", "4.S\nX..\n9X."):
        yield read_rink(f"{rows}\nnoise={rng.uniform(0.2, 0.4):.3f} cost=0.1 discount=0.85")


def is_best(rink, cell, action):
    worth = dict(zip(rink.actions(cell), options(rink, ours.value_iteration(rink), cell), strict=True))
    return action in rink.actions(cell) and worth[action] > max(worth.values()) - 0.01


def skates_well(answer, rng):
    for number, rink in enumerate(small_rinks(rng)):
        cells = [cell for cell in rink.states if rink.actions(cell)]
        said = dict(zip(cells, answer(rink, cells), strict=True))
        if (first := said[cells[0]]) not in rink.actions(cells[0]):
            raise grading.malformed(first, "an action", WHOLE_TABLE if isinstance(first, dict) else None)
        for cell in (cell for cell in cells if not is_best(rink, cell, said[cell])):
            is_legal = all(action in rink.actions(cell) for action in said.values())
            firm, zeros = rink.but(noise=0), dict.fromkeys(rink.states, 0)
            clues = [
                (said == ours.greedy_policy(rink, zeros), UNSOLVED),
                (all(is_best(firm, *pair) for pair in said.items()), NO_SLIPS),
                (number, ONE_RINK),
            ]
            values = ours.value_iteration(rink)
            policy = ours.greedy_policy(rink, values)
            finding = (
                f"At {cell}, with {rink.settings}, it gives {said[cell]!r:.40}. The best is {policy[cell]!r}."
            )
            raise Wrong(
                finding, grading.likely(clues) if is_legal else None, draw.chart(rink, values, policy)
            )


def plans_once(answer, rng):
    rink = next(small_rinks(rng))
    answer(rink, [rink.start])
    try:
        answer(rink, [rink.start] * 5, work=100)
    except Wrong as wrong:
        if wrong.fault == "budget":
            raise Wrong(
                "On a rink that it had just solved, it went through the outcomes again.", REPLANS
            ) from None
        raise


def our_skater(view):
    return champion(view).action


skater = Exercise(
    "skater",
    "A whole agent",
    [
        Criterion("Takes the best action on any rink", 2, skates_well, basic=True),
        Criterion("Solves each rink only once", 1, plans_once),
    ],
    hints={
        "I'd like an outline": "`plan` joins two of your functions: first the values, and then the policy. "
        "`skater` looks up `view.cell` in the plan for `view.rink`."
    },
    driver=questioning,
    counted=[Rink.outcomes],
    library=our_skater,
    uses=PIECES,
)

SHORE = read_rink("shore")
RANGES = (0, 0.9), (-1, 3), (0.1, 0.99)
ROUTES = {
    "snack": "goes to the +2 bucket",
    "dash": "goes to the +9 bucket along the holes",
    "detour": "goes to the +9 bucket along the top",
    "dawdle": "never ends the game",
    "dive": "jumps into a hole",
}
NUDGES = {
    "snack": Mistake("is too patient for the snack", "What makes a reward that comes later count for less?"),
    "dash": Mistake("does not make the dash worth it", "It must want the 9 fish, and have little to fear."),
    "detour": Mistake(
        "does not make the detour worth it", "It must fear the holes, and not mind a long way."
    ),
    "dawdle": Mistake(
        "makes ending the game worth more", "What if each move were paid for, and not charged?"
    ),
}


def character(rink, policy):
    way = rink.route(policy)
    end = rink.tiles[way[-1]]
    return {"2": "snack", "9": "detour" if (5, 0) in way else "dash", "X": "dive"}.get(end, "dawdle")


def grants(wish, answer, rng):
    said = answer(wish)
    if not (isinstance(said, list | tuple) and len(said) == 3 and all(map(grading.is_number, said))):
        raise grading.malformed(said, "three numbers, (noise, cost, discount)")
    if not all(low <= number <= high for number, (low, high) in zip(said, RANGES, strict=True)):
        raise Wrong(
            f"{tuple(said)} is not within the ranges of noise, cost and discount, which are {RANGES}."
        )
    rink = Rink(SHORE.rows, *said)
    policy = ours.greedy_policy(rink, values := ours.value_iteration(rink, 1e-4))
    if (found := character(rink, policy)) != wish:
        finding = f"With {rink.settings}, the best policy {ROUTES[found]}."
        raise Wrong(finding, NUDGES[wish], draw.chart(rink, values, policy))


settings_for = Exercise(
    "settings_for",
    "Four penguins",
    [Criterion(f'"{wish}" {ROUTES[wish]}', 1, partial(grants, wish)) for wish in NUDGES],
    hints={
        "what does each slider do?": "Noise makes the holes dangerous. The cost makes long ways expensive. "
        "A low discount makes distant fish look small.",
        "how do I return four answers?": 'Test the wish: `if wish == "snack": return (0.2, 0.1, 0.95)`, '
        "with your own numbers, and so on.",
    },
)


def improving(values_of, keep=lambda policies: policies):
    def iterate(mdp, policy):
        policies = [policy]
        while (better := ours.greedy_policy(mdp, values_of(mdp, policies))) not in policies:
            policies.append(better)
        return keep(policies)

    return iterate


def of_the_last(mdp, policies):
    return ours.evaluate_policy(mdp, policies[-1])


def with_policies(rng):
    """Each needs several rounds, so that stopping early or jumping to the end can be seen."""
    for size in (3, 4, 6):
        for _ in count():
            mdp = random_rooms(rng, size)
            policy = {state: mdp.actions(state)[0] for state in mdp.states[:-1]}
            if len(ours.policy_iteration(mdp, policy)) > 2:
                yield mdp, policy
                break
    yield mdp, ours.policy_iteration(mdp, policy)[-1]


policy_iteration = Exercise(
    "policy_iteration",
    "Policy iteration",
    [
        Criterion(
            "Evaluates and improves until nothing changes", 3, agrees(ours.policy_iteration, with_policies)
        )
    ],
    hints={
        "how do I improve a policy?": "Give its values, from `evaluate_policy`, to `greedy_policy`.",
        "I'd like an outline": "Begin with an empty list. While the policy is `not in` the list: add it, and "
        "replace it with the improved one.",
    },
    mistakes=[
        Mistake(
            "improves only once",
            "The better policy has new values, which may show better actions still. Evaluate the newest.",
            improving(lambda mdp, policies: ours.evaluate_policy(mdp, policies[0])),
        ),
        Mistake(
            "jumps to the best policy",
            "Use the values of the *present* policy, from `evaluate_policy`, and not those of value "
            "iteration.",
            improving(lambda mdp, policies: ours.value_iteration(mdp)),
        ),
        Mistake(
            "leaves out the first policy",
            "The list begins with the policy that you are given.",
            improving(of_the_last, lambda policies: policies[1:]),
        ),
        Mistake(
            "lists the last policy twice",
            "Test whether the improved policy is in the list before you add it.",
            improving(of_the_last, lambda policies: [*policies, policies[-1]]),
        ),
        Mistake(
            "returns only the best policy",
            "Return the list of all the policies on the way.",
            improving(of_the_last, list.pop),
        ),
    ],
    driver=grading.leaves_alone,
    library=ours.policy_iteration,
    uses=PIECES | {"evaluate_policy": grading.untraced(ours.evaluate_policy)},
)


def updating(value):
    """An update that stores `value(old, reward, future, rate, discount)`."""

    def update(Q, step, rate, discount):
        Q[step[:2]] = value(Q.get(step[:2], 0), step[2], Q.get(step[3:], 0), rate, discount)

    return update


def steps_to_learn(rng):
    yield {}, ("A", "up", 5, "end", None), 0.5, 0.9
    yield {("A", "up"): 2, ("B", "up"): 1, ("B", "left"): 8}, ("A", "up", -1, "B", "up"), 0.25, 0.5
    yield {("A", 1): 2, ("B", 0): 4}, ("A", 1, 1, "B", 0), 0.25, 0.5
    for _ in range(12):
        Q = {(s, a): rng.randint(-9, 9) for s in "AB" for a in ("up", "left") if rng.random() < 0.8}
        step = "A", rng.choice(["up", "left"]), rng.randint(-2, 2), "B", rng.choice(["up", "left", None])
        yield Q, step, rng.choice([0.1, 0.25]), rng.choice([0.5, 0.9])


sarsa_update = Exercise(
    "sarsa_update",
    "The SARSA update",
    [
        Criterion(
            "Learns from the action that is taken next",
            3,
            matches(
                rl.sarsa_update,
                steps_to_learn,
                tidy=grading.without_zeros,
                smaller=lambda Q, *rest: [(less, *rest) for less in grading.without_one(Q)],
            ),
        )
    ],
    hints={
        "a pair may be missing": "`Q.get((state, action), 0)` gives 0 for a pair that is not there.",
        "I'd like an outline": "Look up the old value, and the value of the next pair. Work out the target. "
        "Assign to `Q[state, action]`.",
    },
    mistakes=[
        Mistake(
            "takes the best next action",
            "That is Q-learning. SARSA uses `next_action`, even if another is better.",
            lambda Q, step, *rest: rl.q_update(
                Q, (*step[:4], [a for s, a in Q if s == step[3] and step[4] is not None]), *rest
            ),
            lambda Q, step, *rest: rl.q_update(Q, (*step[:4], [a for s, a in Q if s == step[3]]), *rest),
        ),
        Mistake(
            "jumps to the target",
            "One sample may be lucky. Move only the share `rate` of the way.",
            updating(lambda q, r, f, rate, d: r + d * f),
        ),
        Mistake(
            "adds the target, not the error",
            "Subtract the old value inside the bracket, or values grow for ever.",
            updating(lambda q, r, f, rate, d: q + rate * (r + d * f)),
        ),
        Mistake(
            "forgets the discount",
            "The next pair's value is multiplied by `discount`.",
            updating(lambda q, r, f, rate, d: q + rate * (r + f - q)),
        ),
        Mistake(
            "takes the action 0 for the end of the game",
            "An action may be the number 0, which `if` treats as false. Test `is None`.",
            lambda Q, step, *rest: rl.sarsa_update(Q, (*step[:4], step[4] or None), *rest),
        ),
        Mistake(
            "learns nothing from the last step",
            "The future is worth 0 there, but the reward must still be learnt.",
            lambda Q, step, *rest: step[4] is None or rl.sarsa_update(Q, step, *rest),
        ),
    ],
    symptoms={r"KeyError: \(": Mistake("expects every pair to be in the table", "Use `Q.get(pair, 0)`.")},
    driver=grading.in_place,
    library=rl.sarsa_update,
)

RINKS, RUNGS, MARGIN = 6, (90, 98, 99.9), 6
TIMELESS = Mistake(
    "ignores the clock",
    "Each cell has the same action however many moves are left. With few left, aim nearer.",
)
MISSING = Mistake(
    "leaves out some entries", "A key is `(cell, moves_left)`, and `moves_left` runs from 1 to `steps`."
)
ONE_AHEAD = Mistake(
    "counts one move too many", "With *k* moves left, this move is followed by only *k* − 1 more."
)


def thawing_rink(rng):
    tiles = [*"S11229XXXXX#####", *"." * 47]
    rng.shuffle(tiles)
    rows = tuple("".join(tiles[start : start + 9]) for start in range(0, 63, 9))
    return Rink(rows, noise=0.3, cost=0, discount=0.999), rng.choice([3, 4, 5])


def worth_of(rink, steps, plan):
    """The exact value of following the plan, added up over the cells where it might begin."""
    values = dict.fromkeys(rink.states, 0)
    for left in range(1, steps + 1):
        actions = {cell: plan.get((cell, left)) for cell in rink.states if rink.actions(cell)}
        for cell in (cell for cell, action in actions.items() if action not in rink.actions(cell)):
            if (cell, left) not in plan:
                raise Wrong(f"With {steps} steps, it has no entry for {cell, left}.", MISSING)
            raise Wrong(
                f"For {cell, left} it has {actions[cell]!r:.30}, which is not an action.", scene=rink.scene()
            )
        values = values | {cell: ours.action_value(rink, values, cell, a) for cell, a in actions.items()}
    return sum(values.values())


def beats_the_thaw(answer, rng):
    theirs, best, clues = 0, 0, {TIMELESS: True, ONE_AHEAD: True}
    for rink, steps in (thawing_rink(rng) for _ in range(RINKS)):
        if not isinstance(plan := answer(rink, steps, lines=3_000_000), dict):
            raise grading.malformed(plan, "a dictionary")
        longer, worth = ours.backward_induction(rink, steps + 1), worth_of(rink, steps, plan)
        theirs, best = theirs + worth, best + worth_of(rink, steps, longer)
        late = {(cell, left - 1): action for (cell, left), action in longer.items()}
        clues[TIMELESS] &= all(plan[cell, 1] == plan[cell, steps] for cell, _ in longer)
        clues[ONE_AHEAD] &= abs(worth - worth_of(rink, steps, late)) < 0.02 * abs(worth)
    score = round(100 * theirs / best, 1)
    cause = grading.likely((holds, mistake) for mistake, holds in clues.items())
    return ladder(score, RUNGS, f"Your plans earn {score:g}% of the best that is possible.", cause, MARGIN)


before_the_thaw = Exercise(
    "before_the_thaw",
    "Challenge: before the thaw",
    [Criterion("Makes the most of the time that is left", 3, beats_the_thaw)],
    hints={
        "where do I start?": "With one move left, only the reward of that move matters. Which values make "
        "`greedy_policy` think so?",
        "and with more moves left?": "Read again what the values mean after one sweep, and after two.",
    },
    library=ours.backward_induction,
    uses=PIECES,
)

sweeps_to_hear = prediction(
    "sweeps_to_hear",
    "Prediction: how news travels",
    5,
    "The bucket is five moves from the start, and each sweep looks one move further.",
)
better_on_the_cliff = prediction(
    "better_on_the_cliff",
    "Prediction: on the cliff",
    "sarsa",
    "Q-learning learns the best way, along the holes, and then its own exploring pushes it in.",
    ["q_learning", "sarsa"],
)

EXERCISES = [
    *(action_value, sweeps_to_hear, bellman_backup, value_iteration, greedy_policy, skater, settings_for),
    *(policy_iteration, sarsa_update, better_on_the_cliff, before_the_thaw),
]
