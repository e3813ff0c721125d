"""Lesson 20: policy gradients."""

import numpy as np

from coursekit import grading
from coursekit.algorithms import Network, ppo
from coursekit.algorithms.worlds import Stepped
from coursekit.grading import Criterion, Exercise, Mistake, Wrong, ladder, matches, prediction
from coursekit.grading.machines import OVER_BUDGET, Machine


def numbers(rng, *shape):
    return np.array([rng.randint(-9, 9) / 10 for _ in range(np.prod(shape))]).reshape(shape)


def pulls(rng):
    yield np.array([[0.0]]), np.array([[1.0]]), np.array([3.0]), 0.5
    yield np.array([[0.0, 1.0], [2.0, 2.0]]), np.array([[1.0, 0.5], [3.0, 0.0]]), np.array([2.0, -1.0]), 2
    for rows, controls in ((3, 1), (4, 2), (2, 3)):
        yield (
            numbers(rng, rows, controls),
            numbers(rng, rows, controls),
            numbers(rng, rows),
            rng.choice([0.2, 0.5]),
        )


reinforce = Exercise(
    "reinforce",
    "REINFORCE",
    [Criterion("Pulls each mean towards its action", 2, matches(ppo.reinforce, pulls))],
    hints={
        "the shapes do not fit": "`weights[:, None]` turns the weights into a column, which multiplies "
        "each row.",
    },
    mistakes=[
        Mistake(
            "has the wrong sign",
            "`learn` goes down the slope. For a good action above the mean, the slope must be negative.",
            lambda *arguments: -ppo.reinforce(*arguments),
        ),
        Mistake(
            "does not divide by the spread squared",
            "The slope of the logarithm is the difference over σ².",
            *(lambda m, a, w, s, n=n: ppo.reinforce(m, a, w, s) * s**n for n in (1, 2)),
            lambda m, a, w, s: ppo.reinforce(m, a, w, s) / 2,
        ),
        Mistake(
            "gives the weights to the columns",
            "Each weight belongs to a row. Make them a column first, with `weights[:, None]`.",
            lambda means, actions, weights, spread: -weights * (actions - means) / spread**2,
        ),
    ],
    driver=grading.leaves_alone,
    library=ppo.reinforce,
)


def weight_lists(rng):
    return [
        np.array([101.0, 105.0]),
        np.array([-3.0, 0.0, 9.0]),
        50 * numbers(rng, 6) + np.arange(6),
        np.full(3, 4.0),
        np.full(3, 0.1),
    ]


def is_standard(said, weights):
    if np.ptp(weights) == 0 and np.isnan(said).all():
        raise Wrong(f"It returned {said}. NaN means *not a number*.", ZERO_BY_ZERO)
    return np.shape(said) == weights.shape and np.allclose(said, ppo.standardised(weights), atol=1e-3)


ZERO_BY_ZERO = Mistake("divides 0 by 0", "If all the weights are equal, their standard deviation is 0.")
standardised = Exercise(
    "standardised",
    "A baseline",
    [
        Criterion(
            "Gives a mean of 0 and a standard deviation of 1",
            1,
            matches(ppo.standardised, weight_lists, valid=is_standard),
        )
    ],
    hints={"what if they are all equal?": "Add a tiny number, such as `1e-8`, to what you divide by."},
    mistakes=[
        Mistake(
            "has no baseline",
            "Subtract the mean before you divide.",
            lambda w: w / (w.std() + 1e-8),
            lambda w: w - w.mean() / (w.std() + 1e-8),
        ),
        Mistake(
            "does not divide by the standard deviation",
            "After subtracting the mean, divide by `weights.std()`.",
            lambda w: w - w.mean(),
            lambda w: (w - w.mean()) / (w.var() + 1e-8),
        ),
    ],
    driver=grading.leaves_alone,
    library=ppo.standardised,
)


def estimating(fade=lambda discount, lam: discount * lam, stops=lambda ended, t: ended[t], ahead=lambda d: d):
    def advantages(rewards, values, next_values, ended, discount, lam):
        result = rewards + ahead(discount) * next_values - values
        for t in reversed(range(len(result) - 1)):
            result[t] += fade(discount, lam) * np.where(stops(ended, t), 0, result[t + 1])
        return result

    return advantages


def trips(rng):
    def column(*items):
        return np.array(items)[:, None]

    yield column(1.0), column(2.0), column(4.0), column(False), 0.5, 0.5
    yield column(0.0, 0.0, 8.0), *[np.zeros((3, 1))] * 2, column(False, False, False), 0.5, 0.5
    yield column(0.0, 4.0, 8.0), *[np.zeros((3, 1))] * 2, column(False, True, False), 0.5, 1
    for steps, games in ((3, 2), (6, 3)):
        ended = np.arange(steps * games).reshape(steps, games) % 5 == 2
        yield *(numbers(rng, steps, games) for _ in range(3)), ended, 0.9, rng.choice([0.5, 0.8])


@grading.mistake(
    "adds the next error, not the next advantage", "The next advantage holds all the later errors too."
)
def one_ahead(rewards, values, next_values, ended, discount, lam):
    errors = rewards + discount * next_values - values
    return errors + discount * lam * np.where(ended, 0, np.vstack([errors[1:], 0 * errors[:1]]))


advantages = Exercise(
    "advantages",
    "Advantages",
    [Criterion("Adds up the fading errors of each episode", 3, matches(ppo.advantages, trips))],
    hints={
        "where do I start?": "All the TD errors take one line, with no loop.",
        "how do I use `ended`?": "`np.where(ended[t], 0, later)` works on every game at once.",
        "I'd like an outline": "Keep `later`, which begins as 0. Go through "
        "`reversed(range(len(rewards)))`. Each "
        "row of the result is that row's errors plus the faded `later`, and then becomes `later`.",
    },
    mistakes=[
        one_ahead,
        Mistake(
            "goes forwards in time",
            "An action is judged by what comes *after* it. Work from the last row to the first.",
            lambda *arguments: ppo.advantages(*(array[::-1] for array in arguments[:4]), *arguments[4:])[
                ::-1
            ],
            lambda r, v, ahead, ended, discount, lam: r + discount * ahead - v,
        ),
        Mistake(
            "runs on into the next episode",
            "Where `ended[t]` is true, the next row is another game, and this action had no part in it.",
            estimating(stops=lambda ended, t: False),
        ),
        Mistake(
            "stops one step early",
            "`ended[t]` says that step `t` was the last. Use that, and not `ended[t + 1]`.",
            estimating(stops=lambda ended, t: ended[t + 1]),
        ),
        Mistake(
            "fades by the wrong number",
            "The later advantage is multiplied by both `discount` and `lam`.",
            *map(estimating, (lambda d, lam: d, lambda d, lam: lam)),
        ),
        Mistake(
            "forgets the discount",
            "In the TD error, the next value is discounted.",
            estimating(ahead=lambda d: 1),
        ),
        Mistake(
            "cuts off the value at a time limit",
            "`next_values` is already 0 where it should be. `ended` only stops the later *advantages*.",
            lambda r, v, ahead, ended, *rest: ppo.advantages(r, v, ahead * ~ended, ended, *rest),
        ),
        Mistake(
            "gives the steps in reverse",
            "If you collect the rows backwards, turn them round at the end.",
            lambda *arguments: ppo.advantages(*arguments)[::-1],
        ),
    ],
    symptoms={
        "truth value of an array": Mistake(
            "uses `if` on many games", "Use `np.where`, which decides for each."
        )
    },
    driver=grading.leaves_alone,
    library=ppo.advantages,
)


def shifts(rng):
    yield np.array([[1.0]]), np.array([[0.0]]), np.array([[1.0]]), 2
    for rows, controls in ((1, 2), (3, 2), (2, 3)):
        yield *(numbers(rng, rows, controls) for _ in range(3)), rng.choice([0.7, 1.5])


def log_ratios(means, old_means, actions, spread):
    return ((actions - old_means) ** 2 - (actions - means) ** 2) / (2 * spread**2)


chance_ratios = Exercise(
    "chance_ratios",
    "The ratio",
    [Criterion("Divides the new chance by the old", 2, matches(ppo.chance_ratios, shifts, tolerance=1e-6))],
    hints={
        "I'd like an outline": "Work out the logarithm twice, once with each array of means. Each needs "
        "`.sum(axis=1)`. Subtract, and use `np.exp`."
    },
    mistakes=[
        Mistake(
            "gives the ratio upside down",
            "An action that is nearer to the new mean has a ratio above 1. Check the minus sign, and "
            "the order.",
            lambda *arguments: 1 / ppo.chance_ratios(*arguments),
        ),
        Mistake(
            "does not add up the controls",
            "An action is all of its controls together. Sum the logarithms along `axis=1`, before `np.exp`.",
            lambda *arguments: np.exp(log_ratios(*arguments)),
            lambda *arguments: np.exp(log_ratios(*arguments)).sum(axis=1),
            lambda *arguments: np.exp(log_ratios(*arguments).sum()),
            lambda *arguments: np.exp(log_ratios(*arguments).mean(axis=1)),
        ),
        Mistake(
            "does not divide by 2σ²",
            "Put brackets round all of `2 * spread**2`.",
            *(
                lambda m, old, a, s, f=f: ppo.chance_ratios(m, old, a, s) ** f(s)
                for f in (lambda s: 2, lambda s: s**4)
            ),
        ),
        Mistake(
            "gives the logarithm",
            "Finish with `np.exp`.",
            lambda *arguments: log_ratios(*arguments).sum(axis=1),
        ),
    ],
    driver=grading.leaves_alone,
    library=ppo.chance_ratios,
)


def strayings(rng):
    yield np.array([0.5, 1.1, 1.5]), np.full(3, 2.0), 0.2
    yield np.array([0.5, 1.1, 1.5]), np.full(3, -2.0), 0.2
    yield np.array([0.7, 0.7, 1.3, 1.3]), np.array([1.0, -1.0, 1.0, -1.0]), 0.4
    yield 1.05 + numbers(rng, 12), numbers(rng, 12), 0.3


clipped_weights = Exercise(
    "clipped_weights",
    "The clipped objective",
    [Criterion("Stops pulling where the objective is flat", 2, matches(ppo.clipped_weights, strayings))],
    hints={
        "where is it flat?": "Look at the chart: for a positive gain above `1 + clip`, and for a negative "
        "gain "
        "below `1 - clip`.",
        "how do I write that?": "With arrays, `&` is *and* and `|` is *or*. Put each comparison in brackets.",
    },
    mistakes=[
        Mistake(
            "gives the objective, not its slope",
            "Where the objective is flat, nothing should pull. The weight there is 0, and not the "
            "clipped value.",
            lambda r, g, clip: np.minimum(r * g, np.clip(r, 1 - clip, 1 + clip) * g),
            lambda r, g, clip: np.clip(r, 1 - clip, 1 + clip) * g,
        ),
        Mistake(
            "clips on both sides",
            "An action that has moved the *wrong* way must still be pulled back. Look at the sign of "
            "its gain.",
            lambda r, g, clip: np.where(abs(r - 1) > clip, 0, r * g),
        ),
        Mistake(
            "clips bad actions like good ones",
            "A bad action is being made *less* likely, so its limit is `1 - clip`.",
            lambda r, g, clip: np.where(r > 1 + clip, 0, r * g),
        ),
        Mistake(
            "leaves out the ratio",
            "Where it is not flat, the weight is the ratio times the gain.",
            lambda r, g, clip: ppo.clipped_weights(r, g, clip) / r,
        ),
    ],
    symptoms={
        "truth value of an array": Mistake("uses `and` or `if` on arrays", "Use `&`, `|` and `np.where`.")
    },
    driver=grading.leaves_alone,
    library=ppo.clipped_weights,
)


class Straight:
    """A network with no hidden layer and no Adam, whose weights show all that it was taught."""

    def __init__(self, weights, rate):
        self.weights, self.rate = np.array(weights, float), rate

    def __call__(self, inputs):
        return np.asarray(inputs) @ self.weights

    def learn(self, inputs, slopes):
        if np.shape(slopes) != (wanted := self(inputs).shape):
            raise Wrong(
                f"`learn` needs slopes of the outputs' shape, {wanted}, but was given {np.shape(slopes)}."
            )
        self.weights = self.weights - self.rate * np.asarray(inputs).T @ slopes / len(slopes)


def on_a_straight_actor(update):
    def ask(seen, actions, gains, spread, batches):
        update(actor := Straight([[0.1, -0.2], [0.3, 0.0]], 0.1), seen, actions, gains, spread, batches)
        return actor.weights

    return ask


def drives(rng):
    for count, repeats in ((2, 1), (2, 6), (6, 6)):
        batches = [np.array(rng.sample(range(count), 2)) for _ in range(repeats)]
        gains = np.array([rng.choice([-1.5, 1.0, 2.0]) for _ in range(count)])
        yield numbers(rng, count, 2) + 1, numbers(rng, count, 2), gains, 0.5, batches


def updating(old=lambda first, now: first, now=lambda first, now: now, clip=ppo.CLIP, most=None, pulled=None):
    def update(actor, seen, actions, gains, spread, batches):
        first = actor(seen)
        for rows in batches[:most]:
            both = first[rows], actor(seen[rows])
            weights = ppo.clipped_weights(
                ppo.chance_ratios(now(*both), old(*both), actions[rows], spread), gains[rows], clip
            )
            actor.learn(seen[rows], ppo.reinforce((pulled or now)(*both), actions[rows], weights, spread))

    return update


PIECES = {
    name: getattr(ppo, name)
    for name in ("reinforce", "standardised", "advantages", "chance_ratios", "clipped_weights")
}
ppo_update = Exercise(
    "ppo_update",
    "The actor's update",
    [
        Criterion(
            "Climbs the clipped objective, batch by batch",
            3,
            matches(
                ppo.ppo_update,
                drives,
                describe=lambda seen, *rest: (
                    f"We gave it an actor with only four weights, {len(seen)} steps, and the "
                    f"batches {[rows.tolist() for rows in rest[-1]]}. Here are the actor's weights "
                    "afterwards."
                ),
            ),
        )
    ],
    hints={
        "how do I take a batch?": "`seen[rows]`, and the same for the actions, the gains and the old means.",
        "I'd like an outline": "One line before the loop. Inside it: `actor`, `chance_ratios`, "
        "`clipped_weights`, "
        "`reinforce` and `actor.learn`.",
    },
    mistakes=[
        Mistake(
            "acts as if every ratio were 1",
            "Either the old means are found inside the loop, or `reinforce` gets the gains in place of "
            "the clipped weights.",
            updating(old=lambda first, now: now),
        ),
        Mistake(
            "never looks at the actor again",
            "The actor changes with each batch. Ask it for its present means inside the loop.",
            updating(now=lambda first, now: first),
        ),
        Mistake(
            "pulls on the old means",
            "`reinforce` needs the present means.",
            updating(pulled=lambda first, now: first),
        ),
        Mistake(
            "does not clip",
            "Get the weights from `clipped_weights`, with a clip of 0.2.",
            updating(clip=np.inf),
        ),
        Mistake(
            "learns from one batch only",
            "Call `actor.learn` inside the loop, and do not return early.",
            updating(most=1),
        ),
    ],
    driver=on_a_straight_actor,
    library=ppo.ppo_update,
    uses=PIECES,
)


class Drift:
    """Three games on a line. One ends for good, and one at a time limit."""

    def __init__(self):
        self.seen, self.steps = np.array([[1.0, 0.5], [1.0, -0.5], [1.0, 0.0]]), 0

    def step(self, actions):
        reached, self.steps = self.seen + np.array([0, 0.3]) * actions, self.steps + 1
        terminal = np.array([self.steps == 2, False, False])
        ended = terminal | [False, self.steps == 3, False]
        self.seen = np.where(ended[:, None], [1.0, 0.0], reached)
        return Stepped(3 - reached[:, 1] ** 2, reached, terminal, ended)


def on_straight_networks(ppo_round):
    def ask(seed, steps):
        actor, critic = Straight([[0.1], [-0.2]], 0.1), Straight([[2.0], [1.0]], 0.1)
        ppo_round(actor, critic, Drift(), 0.5, np.random.default_rng(seed), steps)
        return {"actor": actor.weights, "critic": critic.weights}

    return ask


def rounding(fault):
    """A whole round, with one thing wrong."""

    def ppo_round(actor, critic, world, spread, rng, steps):
        trip = ppo.collect(actor, world, spread, steps, rng)
        values, ahead = critic(trip.seen)[..., 0], critic(trip.reached)[..., 0] * ~trip.terminal
        seen, actions = np.concatenate(trip.seen), np.concatenate(trip.actions)
        batches = ppo.shuffled_batches(len(seen), ppo.BATCH, ppo.EPOCHS, rng)
        stops, fades = trip.terminal if fault == "terminal" else trip.ended, (ppo.DISCOUNT, ppo.LAMBDA)
        gains = ppo.advantages(
            trip.rewards, values, ahead, stops, *fades[:: -1 if fault == "swapped" else 1]
        ).ravel()
        ppo.ppo_update(
            actor, seen, actions, gains if fault == "raw" else ppo.standardised(gains), spread, batches
        )
        targets = {"scaled": values.ravel() + ppo.standardised(gains), "bare": gains}.get(
            fault, values.ravel() + gains
        )
        for rows in batches if fault != "idle" else ():
            now = values.reshape(-1, 1)[rows] if fault == "stale" else critic(seen[rows])
            critic.learn(seen[rows], (now - targets[rows, None]) * (-1 if fault == "uphill" else 1))

    return ppo_round


A_COLUMN = Mistake(
    "subtracts a row from a column",
    "The critic's outputs are a column. Make the targets one: `targets[rows, None]`.",
)
ppo_round = Exercise(
    "ppo_round",
    "The whole driver",
    [
        Criterion(
            "Teaches the actor and the critic",
            3,
            matches(
                ppo.ppo_round,
                lambda rng: [(rng.getrandbits(32), steps) for steps in (4, 7)],
                describe=lambda seed, steps: (
                    f"We ran {steps} steps of 3 tiny games, with two networks of two weights "
                    "each. Here are their weights afterwards."
                ),
            ),
        )
    ],
    hints={
        "what shape do I need?": "`advantages` takes the arrays as they are, with `trip.rewards` and "
        "`trip.ended`. "
        "Everything after that takes `flat` ones.",
        "how does the critic learn?": "For each `rows`, its slopes are `critic(seen[rows]) - targets[rows, "
        "None]`.",
    },
    mistakes=[
        Mistake(
            "does not standardise the advantages", "The actor gets `standardised(gains)`.", rounding("raw")
        ),
        Mistake(
            "gives the critic standardised advantages",
            "The critic must predict real rewards, at their real size. Only the actor's are standardised.",
            rounding("scaled"),
        ),
        Mistake(
            "teaches the critic the advantage",
            "Its target is the old value *plus* the advantage.",
            rounding("bare"),
        ),
        Mistake("does not teach the critic", "Call `critic.learn` for each batch.", rounding("idle")),
        Mistake("sends the critic uphill", "The slope is the output minus the target.", rounding("uphill")),
        Mistake(
            "uses the critic's old outputs",
            "It changes with each batch, so call it again in the loop.",
            rounding("stale"),
        ),
        Mistake(
            "uses `terminal` for `ended`",
            "A time limit begins a new episode too. Pass `trip.ended`.",
            rounding("terminal"),
        ),
        Mistake("swaps the discount and λ", "The discount, 0.98, comes first.", rounding("swapped")),
    ],
    symptoms={r"shape, \((\d+), 1\), but was given \(\1, \1\)": A_COLUMN},
    driver=on_straight_networks,
    library=ppo.ppo_round,
    uses=PIECES | {"ppo_update": ppo.ppo_update},
)

RUNGS, MARGIN = (50, 70, 80), 30


class Hovercraft(Machine):
    size, length, budget, inputs, outputs = 32, 20, 600, 4, 4

    def __init__(self, seed, is_test=False):
        super().__init__(seed, is_test)
        self._jets = np.linalg.qr(self._secrets.normal(size=(4, 2)))[0]

    def _deal(self):
        return self._rng.uniform(-1, 1, (self._count, 4)) * [1, 1, 0.5, 0.5]

    def _move(self, actions):
        if actions.shape != (self._count, self.outputs):
            raise Wrong(
                f"`step` needs actions of the shape {self._count, self.outputs}, not {actions.shape}."
            )
        place, speed = self._state[:, :2], self._state[:, 2:]
        speed += 0.3 * np.clip(actions, -1, 1) @ self._jets
        place += 0.2 * speed
        return -0.1 * np.linalg.norm(place, axis=1)


def parks(answer, rng):
    actor = Hovercraft.received(answer(seed := rng.getrandbits(32), lines=20_000_000))
    idle, driven = (Hovercraft(seed, is_test=True).returns(one).mean() for one in (np.zeros_like, actor))
    score = round(100 * (1 - driven / idle))
    return ladder(score, RUNGS, f"It saves {score}% of what doing nothing costs.", margin=MARGIN)


def our_levers(world, rng):
    actor, critic = Network([4, 32, 32, 4], rng, 0.003), Network([4, 32, 32, 1], rng, 0.003)
    while world.left:
        ppo.ppo_round(actor, critic, world, 0.4, rng, 20)
    return actor


four_levers = Exercise(
    "four_levers",
    "Challenge: four unlabelled levers",
    [Criterion("Learns the machine from 600 steps", 3, parks)],
    hints={
        "where do I start?": "Make an actor and a critic. While `world.left`, call `ppo_round` with a "
        "number of "
        "`steps` that divides 600.",
        "it learns too slowly": "Count its updates. Shorter rounds and a higher `rate` give it more of a "
        "chance.",
        "it gets near, but not near enough": "Let the spread and `actor.rate` fall as `world.left` does.",
    },
    symptoms=OVER_BUDGET,
    driver=Hovercraft.driver,
    library=our_levers,
    uses=PIECES | {"ppo_update": ppo.ppo_update, "ppo_round": ppo.ppo_round},
    seconds=60,
)

with_a_kind_judge = prediction(
    "with_a_kind_judge",
    "Prediction: a kind judge",
    "worse",
    "The slope is the same on average, but each sample of it is far noisier.",
    ["faster", "the same", "worse"],
)

EXERCISES = [
    *(
        reinforce,
        with_a_kind_judge,
        standardised,
        advantages,
        chance_ratios,
        clipped_weights,
        ppo_update,
        ppo_round,
    ),
    four_levers,
]
