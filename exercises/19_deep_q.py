"""Lesson 19: deep Q-learning."""

from collections import Counter

import numpy as np

from coursekit import grading
from coursekit.algorithms import PROBES, Memory, Network, dqn
from coursekit.grading import Criterion, Exercise, Mistake, Wrong, ladder, matches, prediction
from coursekit.grading.machines import OVER_BUDGET, Machine


def numbers(rng, *shape):
    return np.array([rng.randint(-9, 9) for _ in range(np.prod(shape))], float).reshape(shape)


def luck(rng):
    return np.random.default_rng(rng.getrandbits(32))


WRONG_AXIS = Mistake(
    "works along the wrong axis", "Each row is one game. To compare within a row, use `axis=1`."
)
ONE_COIN = Mistake(
    "makes one random choice for all the games",
    "Each game needs its own. Ask `rng` for a whole array of numbers.",
)
NEVER_EXPLORES = Mistake("never explores", "With the chance `epsilon`, a game takes any action.")
INVERTED = Mistake(
    "explores when it should not", "`epsilon` is the chance of exploring, and not of being greedy."
)
FEW_ACTIONS = Mistake(
    "explores among the wrong number of actions",
    "Any column may be chosen. Their number is `values.shape[1]`.",
)
NOT_ACTIONS = Mistake(
    "gives values, not actions", "`argmax` gives the place of the highest value, and `max` the value."
)
GAMES = 2000


def actions_from(answer, values, epsilon, rng):
    said = answer(values, epsilon, luck(rng))
    if not isinstance(said, list | tuple) or len(said) != len(values):
        is_one_way = grading.is_number(said) or (isinstance(said, list) and len(said) == values.shape[1])
        raise grading.malformed(
            said, f"an array of {len(values)} actions", WRONG_AXIS if is_one_way else None
        )
    if not all(type(action) is int and 0 <= action < values.shape[1] for action in said):
        cause = grading.likely(
            [
                (values.max(axis=1)[0] in said, NOT_ACTIONS),
                (all(type(one) is int for one in said), FEW_ACTIONS),
            ]
        )
        raise grading.malformed(
            said[:12], f"an array of whole numbers from 0 to {values.shape[1] - 1}", cause
        )
    return list(said)


def exploits(answer, rng):
    for values in (np.array([[0.5, 2.5, 1.5], [-1.5, -2.5, -3.5]]), luck(rng).normal(size=(9, 4))):
        if (said := actions_from(answer, values, 0, rng)) != (best := values.argmax(axis=1).tolist()):
            is_inverted = actions_from(answer, values, 1, rng) == best
            finding = (
                f"With an epsilon of 0 and the values {grading.shown(values, 300)}, it chose {said} and not "
                f"{best}."
            )
            raise Wrong(finding, INVERTED if is_inverted else None)


def explores(answer, rng):
    values = np.tile([0.5, 1.5, 0.5, 0.5], (GAMES, 1))
    for epsilon in (1, 0.4):
        draws = [Counter(actions_from(answer, values, epsilon, rng)) for _ in range(4)]
        truth = [epsilon / 4 + (1 - epsilon) * (action == 1) for action in range(4)]
        for draw in draws:
            shares = [draw[action] / GAMES for action in range(4)]
            if not np.allclose(shares, truth, atol=0.06):
                clues = [
                    (all(one.keys() == {1} for one in draws) and epsilon == 1, NEVER_EXPLORES),
                    (len(draw) == 3, FEW_ACTIONS),
                    (len(draw) < 3 or np.allclose(shares, 0.25, atol=0.06), ONE_COIN),
                ]
                finding = (
                    f"In {GAMES:,} games with an epsilon of {epsilon}, the actions' shares were {shares}"
                )
                raise Wrong(
                    f"{finding}. Action 1 was best, so we expect about {np.round(truth, 2).tolist()}.",
                    grading.likely(clues),
                )
    grading.repeatable([(values[:50], 0.5, luck(rng))])(answer, rng)


explore = Exercise(
    "explore",
    "Exploring, in every game at once",
    [
        Criterion("Takes each game's best action", 1, exploits, basic=True),
        Criterion("Explores in each game by its own luck", 1, explores),
    ],
    hints={
        "how do I choose in each row?": "`values.argmax(axis=1)` gives the column of each row's highest "
        "value.",
        "how do I mix the two?": "`np.where(conditions, a, b)` takes from `a` where the condition is true, "
        "and "
        "from `b` elsewhere.",
    },
    library=dqn.explore,
)


def transitions(rng):
    yield np.array([1.0, -1.0]), np.array([[2.0, 4.0, 0.0], [6.0, 8.0, 3.0]]), np.array([False, True]), 0.5
    for count, actions in ((1, 2), (3, 3), (6, 4)):
        terminal = np.array([row % 3 == 1 for row in range(count)])
        yield (
            numbers(rng, count),
            numbers(rng, count, actions) - 9.5 * (count == 1),
            terminal,
            rng.choice([0.5, 0.9]),
        )


td_targets = Exercise(
    "td_targets",
    "The targets",
    [Criterion("Adds the best future, where there is one", 2, matches(dqn.td_targets, transitions))],
    hints={
        "how do I find each row's best?": "`next_values.max(axis=1)`.",
        "how do I use `terminal`?": "`np.where(terminal, 0, future)`, or multiply by `~terminal`.",
    },
    mistakes=[
        Mistake(
            "looks past the end of the game",
            "The network gives values even for a terminal state. Replace its future with 0.",
            lambda r, values, terminal, d: r + d * values.max(axis=1),
        ),
        Mistake(
            "keeps the future only at the end",
            "`terminal` is true where there is *no* future.",
            lambda r, values, terminal, d: r + d * values.max(axis=1) * terminal,
        ),
        Mistake(
            "drops the last reward",
            "A terminal step still has its reward. Only the future is cut off.",
            lambda r, values, terminal, d: (r + d * values.max(axis=1)) * ~terminal,
        ),
        Mistake(
            "uses the best action in place of its value",
            "The target needs `max`, and not `argmax`.",
            lambda r, values, terminal, d: r + d * values.argmax(axis=1) * ~terminal,
        ),
        WRONG_AXIS.like(
            lambda r, values, terminal, d: r + d * values.max() * ~terminal,
            lambda r, values, terminal, d: r + d * values.max(axis=0) * ~terminal,
        ),
    ],
    driver=grading.leaves_alone,
    library=dqn.td_targets,
)


def batches(rng):
    yield np.array([[1.0, 5.0, 2.0], [4.0, 0.0, 3.0]]), np.array([1, 2]), np.array([3.5, 4.0])
    for count, actions in ((1, 2), (3, 3), (5, 2)):
        taken = np.array([rng.randrange(actions) for _ in range(count)])
        yield numbers(rng, count, actions), taken, numbers(rng, count) + 0.5


@grading.mistake(
    "takes whole columns",
    "`values[:, actions]` has every row for each action. Pair them: `values[rows, actions]`.",
)
def whole_columns(values, actions, targets):
    slopes = np.zeros(values.shape)
    slopes[:, actions] = values[:, actions] - targets
    return slopes


td_slopes = Exercise(
    "td_slopes",
    "The slopes of the TD loss",
    [Criterion("Gives the error to the action that was taken", 3, matches(dqn.td_slopes, batches))],
    hints={
        "how do I take one entry from each row?": "With `rows = np.arange(len(values))`, those entries are "
        "`values[rows, actions]`. You can assign to such an expression too.",
        "I'd like an outline": "Make an array of zeros, with `np.zeros(values.shape)`. Fill in one entry "
        "in each row.",
    },
    mistakes=[
        whole_columns,
        Mistake(
            "has the wrong sign",
            "`learn` goes *down* the slope. If the value is too high, its slope is positive.",
            lambda *arguments: -dqn.td_slopes(*arguments),
        ),
        Mistake(
            "teaches every action",
            "The target is only about the action that was taken. The other columns must be 0.",
            lambda values, actions, targets: values - targets[:, None],
        ),
        Mistake(
            "leaves values in the other columns",
            "Start from zeros, and not from a copy of `values`.",
            lambda values, actions, targets: np.where(
                np.eye(values.shape[1])[actions], values - targets[:, None], values
            ),
        ),
        Mistake(
            "teaches the best action",
            "When she explores, the action that was taken is not the best. Use `actions`.",
            lambda values, actions, targets: dqn.td_slopes(values, values.argmax(axis=1), targets),
        ),
        Mistake(
            "gives the loss, not its slope",
            "The slope of half the square is just the difference.",
            *(lambda *arguments, half=half: half * dqn.td_slopes(*arguments) ** 2 for half in (0.5, 1)),
        ),
        Mistake(
            "gives one number for each step",
            "`learn` needs a slope for every output, so put each error in its action's column.",
            lambda *arguments: dqn.td_slopes(*arguments).sum(axis=1),
        ),
    ],
    driver=grading.leaves_alone,
    library=dqn.td_slopes,
)


def on_tiny_networks(follow):
    """Each network has two parameters. It gives the target's, and then the online one's."""

    def ask(slow, quick, share):
        target, online = Network([1, 1]), Network([1, 1])
        target.parameters, online.parameters = slow, quick
        follow(target, online, share)
        return {"target": target.parameters, "online": online.parameters}

    return ask


def setting(value):
    return lambda target, online, share: setattr(
        target, "parameters", value(target.parameters, online.parameters, share)
    )


follow = Exercise(
    "follow",
    "The target network",
    [
        Criterion(
            "Moves the target a share of the way",
            1,
            matches(
                dqn.follow,
                [([0, 8], [4, 0], 0.25), ([1, 2], [5, -2], 1), ([16, -4], [0, 4], 0.125)],
                describe="The target's parameters were {}, the online ones {}, and the "
                "share {}. Here is how it left both networks.".format,
            ),
        )
    ],
    hints={"I'd like an outline": "It is the update of lesson 16: add `share` times the difference."},
    mistakes=[
        Mistake("copies the whole network", "Go only `share` of the way.", setting(lambda t, o, share: o)),
        Mistake(
            "gives the share to the old weights",
            "`share` is the online network's part. The target keeps `1 - share`.",
            setting(lambda t, o, share: share * t + (1 - share) * o),
        ),
        Mistake(
            "adds the weights, not the difference",
            "Subtract the target's own parameters first.",
            setting(lambda t, o, share: t + share * o),
        ),
        Mistake(
            "does not change the target",
            "Assign to `target.parameters`. Nothing needs to be returned.",
            lambda *arguments: None,
        ),
        Mistake(
            "moves the online network",
            "It is the target that follows.",
            lambda target, online, share: dqn.follow(online, target, share),
        ),
    ],
    driver=on_tiny_networks,
    library=dqn.follow,
)


def numbered(labels):
    """Five arrays, whose rows each show a step's label."""
    column = np.array(labels)
    rows = np.column_stack([column, column]).astype(np.float32)
    return [rows, column + 100, column + 200.0, rows + 300, column % 2 == 1]


def labels_in(arrays):
    """The opposite of `numbered`, with None for a row whose parts do not belong together."""
    labels = np.asarray(arrays[0])[:, 0].astype(int)
    parts = zip(arrays, numbered(labels), strict=True)
    is_whole = np.all([(np.asarray(a) == b).reshape(len(labels), -1).all(axis=1) for a, b in parts], axis=0)
    return [label if whole else None for label, whole in zip(labels.tolist(), is_whole, strict=True)]


def on_labels(store):
    def ask(held, count, new):
        store(memory := Memory(numbered(held), count), tuple(numbered(new)))
        return {"rows": labels_in(memory.arrays), "count": memory.count}

    return ask


def writing(first=lambda memory: memory.count, count=lambda memory, added: memory.count + added, arrays=5):
    def store(memory, steps):
        places = (first(memory) + np.arange(len(steps[0]))) % memory.capacity
        for array, rows in list(zip(memory.arrays, steps, strict=True))[:arrays]:
            array[places] = rows
        memory.count = count(memory, len(places))

    return store


NO_RING = Mistake(
    "does not go round the end", "Work out a place for each new row, and take each of those `% capacity`."
)
STORES = [
    ([0, 0, 0, 0], 0, [1, 2]),
    ([1, 2, 0, 0], 2, [3]),
    ([1, 2, 3, 0], 3, [4, 5, 6]),
    ([9, 6, 7, 8], 9, [10, 11]),
]
store = Exercise(
    "store",
    "Storing steps",
    [
        Criterion(
            "Writes over the oldest rows",
            2,
            matches(
                dqn.store,
                STORES,
                describe="The memory's rows held the steps {}, where 0 is empty, and its count was {}. "
                "We stored the steps {}. Here is the memory afterwards.".format,
            ),
        )
    ],
    hints={
        "where do the rows go?": "Their numbers are `memory.count + np.arange(n)`. Take those `% "
        "memory.capacity`.",
        "I'd like an outline": "Find the places. For each `array, rows` in `zip(memory.arrays, steps)`, "
        "assign "
        "`array[places] = rows`. Then add to the count, once.",
    },
    mistakes=[
        Mistake(
            "does not add to the count",
            "Add the number of new rows.",
            writing(count=lambda m, added: m.count),
        ),
        Mistake(
            "counts arrays or calls, not steps",
            "Each game gives one step, so add `len(steps[0])`. `len(steps)` is always 5.",
            *(writing(count=lambda m, added, n=n: m.count + n) for n in (1, 5)),
        ),
        Mistake(
            "keeps the count within the capacity",
            "The count is of all the steps ever stored. Only the places go round.",
            writing(count=lambda m, added: (m.count + added) % m.capacity),
            writing(count=lambda m, added: min(m.count + added, m.capacity)),
        ),
        Mistake(
            "always writes at the start",
            "The first new row goes after the last old one.",
            writing(lambda m: 0),
        ),
    ],
    symptoms={
        r"indexing result of shape \(5,|index 2 is out of bounds for axis 0 with size 2": Mistake(
            "takes `len(steps)` for the number of steps", "That is always 5. The games are `len(steps[0])`."
        ),
        "could not broadcast input array|out of bounds for axis 0 with size 4": NO_RING,
    },
    driver=on_labels,
    library=dqn.store,
)

EMPTY_ROWS = Mistake(
    "recalls rows that are still empty", "Until the memory is full, only `count` rows hold steps."
)
MIXED_UP = Mistake(
    "mixes the parts of different steps", "Draw the places once, and use them for all five arrays."
)
NOT_RANDOM = Mistake("does not draw from all the steps", "Every stored row must have the same chance.")
PAST_THE_END = Mistake(
    "looks past the end of the arrays", "`count` may be more than the capacity. Use the smaller."
)


def giving_labels(recall):
    def ask(held, count, size, rng):
        batch = recall(Memory(numbered(held), count), size, rng)
        shapes = [np.shape(part) for part in batch] if isinstance(batch, list | tuple) else None
        return (
            labels_in(batch)
            if shapes == [part.shape for part in numbered([0] * size)]
            else {"shapes": shapes}
        )

    return ask


def recalls_fairly(answer, rng):
    for held, count in (([1, 2, 3, 4], 4), ([1, 2, 0, 0], 2), ([9, 6, 7, 8], 9)):
        moment = (
            f"The memory's rows held the steps {held}, where 0 is empty, and its count was {count}.",
            None,
        )
        with grading.showing(lambda: moment):  # noqa: B023
            if isinstance(said := answer(held, count, 600, luck(rng)), dict):
                raise Wrong(
                    f"We asked for five arrays of 600 rows. The shapes that it gave were {said['shapes']}."
                )
            if None in said:
                raise Wrong(
                    "In its batch, an observation came with another step's action or reward.", MIXED_UP
                )
            if 0 in said:
                raise Wrong(f"{said.count(0)} of its 600 steps were empty rows.", EMPTY_ROWS)
            if min(said.count(label) for label in held if label) < 300 / min(count, len(held)):
                raise Wrong(
                    f"In 600 steps, it recalled each so often: {dict(sorted(Counter(said).items()))}.",
                    NOT_RANDOM,
                )
    grading.repeatable([([1, 2, 3, 4], 4, 30, luck(rng))])(answer, rng)


recall = Exercise(
    "recall",
    "Recalling steps",
    [Criterion("Draws whole steps, evenly", 2, recalls_fairly)],
    hints={
        "which rows are in use?": "The first `min(memory.count, memory.capacity)`.",
        "I'd like an outline": "Draw an array of places with `rng.integers`. Index each array with it.",
    },
    symptoms={
        "out of bounds for axis 0 with size 4": PAST_THE_END,
        "larger sample than population": Mistake("will not take a step twice", "Leave out `replace=False`."),
    },
    driver=giving_labels,
    library=dqn.recall,
)

PIECES = {
    name: getattr(dqn, name) for name in ("explore", "td_targets", "td_slopes", "follow", "store", "recall")
}


def learning(fault=""):
    """A whole round, with one thing wrong."""

    def loop(online, target, memory, world, epsilon, rng, steps, discount):
        first = world.seen
        for _ in range(steps):
            seen = first if fault == "stale" else world.seen
            actions = dqn.explore(online(seen), 0 if fault == "greedy" else epsilon, rng)
            rewards, reached, terminal, ended = world.step(actions)
            before, after = (
                world.seen if fault == "late" else seen,
                world.seen if fault == "restart" else reached,
            )
            dqn.store(memory, (before, actions, rewards, after, ended if fault == "ended" else terminal))
            seen, actions, rewards, reached, terminal = dqn.recall(memory, dqn.BATCH, rng)
            future = target(seen if fault == "present" else reached)
            targets = dqn.td_targets(
                rewards, future, terminal, dqn.DISCOUNT if fault == "discount" else discount
            )
            online.learn(
                seen, dqn.td_slopes((target if fault == "slopes" else online)(seen), actions, targets)
            )
            pair = (online, target) if fault == "swapped" else (target, online)
            dqn.follow(*pair, 0 if fault == "frozen" else dqn.SHARE)

    return grading.untraced(loop)


class Stubborn(Network):
    """A network that always says the same, and notes which observations it is taught."""

    def __init__(self, opinion):
        super().__init__([2, 2])
        self.opinion, self.taught = opinion, []

    def __call__(self, inputs):
        return np.zeros_like(super().__call__(inputs)) + self.opinion

    def learn(self, inputs, slopes):
        self.taught += np.column_stack([np.argmax(inputs, axis=1), np.sum(slopes, axis=1)]).tolist()


def on_probes(loop):
    def ask(number, seed):
        return watched(loop, seed) if number is None else dqn.probed(PROBES[number], loop, seed)

    return ask


def watched(loop, seed):
    """Two steps in room 0, with a memory of room 1. The networks disagree about the actions."""
    rng, memory = np.random.default_rng(seed), Memory.empty(100, 2)
    online, target, room = Stubborn([0, 1]), Stubborn([6, 0]), np.tile([0, 1], (40, 1))
    dqn.store(memory, (room, np.ones(40), np.zeros(40), room, np.zeros(40)))
    loop(online, target, memory, PROBES[0].world(rng), 0, rng, 2, 0.5)
    return {
        "actions": memory.arrays[1][40:56],
        "errors": sorted({error for at, error in online.taught if at}),
    }


def is_true(values, number, seed):
    probe = PROBES[number]
    for room, truth in probe.truth.items():
        if not np.allclose(values[room], truth, atol=0.2):
            said = [round(value, 2) for value in values[room]]
            raise Wrong(f"In room {room} it learnt the values {said}, but the true ones are {list(truth)}.")
    return True


WRONG_CHOOSER = Mistake("acts by the target network", "It is the online network that plays.")
NO_REPLAY = Mistake(
    "does not learn from its memory", "Learn from what `recall` gives, and not from the latest step."
)
NO_TARGET = Mistake("does not use the target network", "The values of the reached states come from `target`.")


def uses_each_part(answer, rng):
    said = answer(None, rng.getrandbits(32))
    if not all(said["actions"]):
        raise Wrong(
            "With an epsilon of 0, it took an action that only the target network prefers.", WRONG_CHOOSER
        )
    if not said["errors"]:
        raise Wrong(
            "We filled its memory with steps from another room, and it studied none of them.", NO_REPLAY
        )
    if said["errors"] != [-2]:
        finding = (
            "The online network said 1, the target network's best was 6, and the discount 0.5. The TD "
            "error is −2"
        )
        raise Wrong(
            f"{finding}, but it used {said['errors']}.", NO_TARGET if said["errors"] == [0.5] else None
        )


dqn_round = Exercise(
    "dqn_round",
    "Deep Q-learning",
    [
        Criterion(
            "Learns the true values of five probe worlds",
            3,
            matches(
                dqn.dqn_round,
                lambda rng: [(number, rng.getrandbits(32)) for number in range(len(PROBES))],
                valid=is_true,
                describe=lambda number, seed: (
                    f'It trained in the probe world "{PROBES[number].name}". The table '
                    "below the check describes it."
                ),
            ),
            basic=True,
        ),
        Criterion("Uses the memory, and each network for its own job", 1, uses_each_part),
    ],
    hints={
        "what do I store?": "`(seen, actions, rewards, reached, terminal)`. Put `world.seen` in a variable "
        "*before* you step, because the step changes it.",
        "which network goes where?": "`online(seen)` chooses the actions, and gives the values for "
        "`td_slopes`. `target(reached)` gives the next values for `td_targets`.",
        "I'd like an outline": "One loop of about eight lines: `explore`, `world.step`, `store`, `recall`, "
        "`td_targets`, `online.learn` with `td_slopes`, and `follow`.",
    },
    mistakes=[
        NEVER_EXPLORES.like(learning("greedy")),
        Mistake(
            "makes the online network follow",
            "The target comes first: `follow(target, online, 0.02)`.",
            learning("swapped"),
        ),
        Mistake(
            "takes the slopes from the target network",
            "The values to correct are `online(seen)`.",
            learning("slopes"),
        ),
        Mistake("looks at the world only once", "Read `world.seen` again at every step.", learning("stale")),
        Mistake(
            "stores the observation from after the step",
            "`world.step` changes `world.seen`. Keep the old one in a variable first.",
            learning("late"),
        ),
        Mistake(
            "stores the next game's first observation",
            "When an episode ends, `world.seen` shows a new game. The step led to `reached`.",
            learning("restart"),
        ),
        Mistake(
            "treats the time limit as the end",
            "A state in which we merely stop watching still has a future. Store `terminal`, and not `ended`.",
            learning("ended"),
        ),
        Mistake(
            "looks for the future in the present state",
            "The next values are those of `reached`.",
            learning("present"),
        ),
        Mistake("does not use the discount that it is given", "Pass on `discount`.", learning("discount")),
        Mistake(
            "never moves the target network",
            "Call `follow(target, online, 0.02)` at every step.",
            learning("frozen"),
        ),
    ],
    driver=on_probes,
    library=dqn.dqn_round,
    uses=PIECES,
    slow=True,
)

RUNGS, MARGIN = (60, 74, 85), 15


class Catcher(Machine):
    size, length, budget, inputs, outputs = 16, 6, 120, 5, 3

    def _deal(self):
        hand, ball, wind = self._rng.uniform(-1, 1, (3, self._count))
        return np.column_stack(
            [0.4 * hand, 0.6 * ball, wind, np.ones(self._count), self._rng.choice([-1, 1], self._count)]
        )

    def _move(self, actions):
        if actions.shape != (self._count,) or not np.isin(actions, (0, 1, 2)).all():
            raise Wrong(
                f"`step` needs an action from 0 to 2 for each of {self._count} games, not {actions!r:.60}."
            )
        hand, ball, wind, height, switch = self._state.T
        hand += 0.3 * switch * (actions - 1)
        ball += 0.1 * wind
        height -= 2 / self.length
        return np.where(abs(hand - ball) < 0.25, 1, -1) * (self._age == 0)


def catches(answer, rng):
    network = Catcher.received(answer(seed := rng.getrandbits(32), lines=20_000_000))
    rewards = Catcher(seed, is_test=True).returns(lambda seen: network(seen).argmax(axis=1))
    score = round(100 * (rewards > 0).mean())
    return ladder(score, RUNGS, f"It won {score}% of the games.", margin=MARGIN)


def our_study(world, rng):
    online = Network([5, 32, 32, 3], rng, rate=0.003)
    dqn.dqn_round(online, online.copy(), Memory.empty(2000, 5), world, 0.5, rng, world.left)
    return online


quick_study = Exercise(
    "quick_study",
    "Challenge: an expensive machine",
    [Criterion("Learns a machine from 120 steps", 3, catches)],
    hints={
        "where do I start?": "Make the two networks and a memory, and run `dqn_round` for `world.left` "
        "steps.",
        "it hardly learns": "That was only 120 updates. Steps 3 to 5 of your loop do not need the world. "
        "What "
        "if you repeat them a few thousand times?",
    },
    symptoms=OVER_BUDGET,
    driver=Catcher.driver,
    library=our_study,
    uses=PIECES | {"dqn_round": dqn.dqn_round},
    seconds=60,
)

fate_of_w = prediction(
    "fate_of_w",
    "Prediction: one weight",
    "grows for ever",
    "The target is 1.8 times the value, and it rises whenever the value does.",
    ["falls to 0", "stays", "grows for ever"],
)
without_replay = prediction(
    "without_replay",
    "Prediction: with no memory",
    "about the same",
    "Many games at once already give a well-mixed batch.",
    ["about the same", "far lower"],
)

EXERCISES = [
    *(
        explore,
        td_targets,
        td_slopes,
        fate_of_w,
        follow,
        store,
        recall,
        dqn_round,
        without_replay,
        quick_study,
    )
]
