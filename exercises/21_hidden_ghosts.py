"""Lesson 21: filtering."""

from collections import Counter
from random import Random

import coursekit
from coursekit import grading
from coursekit.algorithms import filtering
from coursekit.games.pacman.hunt import View, agents, draw, night_of
from coursekit.grading import Beside, Criterion, Exercise, Mistake, Wrong, ladder, matches, prediction

GAME = "hunt"


def some_chances(rng, states):
    cuts = [0, *sorted(rng.sample(range(1, 20), len(states) - 1)), 20]
    return {state: (high - low) / 20 for state, low, high in zip(states, cuts, cuts[1:], strict=False)}


def evidence(rng):
    yield {"a": 0.8, "b": 0.2}, {"a": 0.1, "b": 0.6}
    yield {"a": 0.5, "b": 0.25, "c": 0.25}, {"a": 0.2, "c": 0.4, "d": 0.9}
    yield {"a": 0.75, "b": 0.25}, {"a": 0, "b": 0}
    for size in (3, 5):
        yield some_chances(rng, "abcde"[:size]), {state: rng.randint(0, 9) / 10 for state in "abcde"}
    yield {"a": 0.5, "b": 0.5}, {"a": 1e-12, "b": 3e-12}


def weighing(weight, total=lambda weights, belief, likelihood: sum(weights.values())):
    def bayes(belief, likelihood):
        weights = {state: weight(p, likelihood.get(state, 0)) for state, p in belief.items()}
        if not any(p * likelihood.get(state, 0) for state, p in belief.items()):
            return belief
        return {state: one / total(weights, belief, likelihood) for state, one in weights.items()}

    return bayes


bayes = Exercise(
    "bayes",
    "Bayes' rule",
    [
        Criterion(
            "Multiplies and normalises", 2, matches(filtering.bayes, evidence, tidy=grading.without_zeros)
        )
    ],
    hints={
        "I'd like an outline": "Make a dictionary of each state's prior times `likelihood.get(state, 0)`. "
        "Add up "
        "its values. Unless that is 0, divide each by it."
    },
    mistakes=[
        Mistake(
            "does not normalise",
            "Divide each product by the sum of all the products, so that the chances add up to 1.",
            weighing(lambda p, fit: p * fit, lambda *_: 1),
            weighing(lambda p, fit: p * fit, lambda weights, belief, likelihood: sum(likelihood.values())),
        ),
        Mistake(
            "ignores the prior",
            "What she believed before still counts. Multiply by it.",
            weighing(lambda p, fit: fit),
        ),
        Mistake(
            "adds the chances",
            "The ghost must be there *and* make the sound, so multiply.",
            weighing(lambda p, fit: p + fit),
        ),
        Mistake(
            "loses the belief after an impossible sound",
            "If the total is 0, return the belief as it was.",
            lambda belief, fits: filtering.bayes(belief, fits) if any(fits.get(s) for s in belief) else {},
        ),
    ],
    symptoms={
        "ZeroDivisionError": Mistake(
            "divides by a total of 0", "Test the total first, and return the belief as it was."
        ),
        "KeyError: '[a-e]'": Mistake(
            "expects every state in both tables", "Go through `belief`, and use `likelihood.get(state, 0)`."
        ),
    },
    driver=grading.leaves_alone,
    library=filtering.bayes,
)


def wanderings(rng):
    yield {"a": 0.5, "b": 0.5}, {"a": {"a": 0.2, "b": 0.8}, "b": {"b": 1}}
    yield {"a": 1}, {"a": {"b": 0.75, "c": 0.25}, "b": {"c": 1}, "c": {"a": 1}}
    for size in (2, 4):
        yield (
            some_chances(rng, "abcd"[:size]),
            {state: some_chances(rng, rng.sample("abcd", 3)) for state in "abcd"},
        )


def flows(belief, moves):
    return [(then, p, chance) for state, p in belief.items() for then, chance in moves[state].items()]


@grading.mistake("adds to the old belief", "The ghost has left where it was. Start the new belief empty.")
def adds_to_the_old(belief, moves):
    return dict(Counter(belief) + Counter(filtering.elapse(belief, moves)))


elapse = Exercise(
    "elapse",
    "One tick later",
    [
        Criterion(
            "Spreads each chance over the next states",
            3,
            matches(filtering.elapse, wanderings, tidy=grading.without_zeros),
        )
    ],
    hints={
        "I'd like an outline": "Start with an empty dictionary. For each state of the belief, and each of "
        "its next "
        "states, *add* the product of the two chances to that next state's entry."
    },
    mistakes=[
        adds_to_the_old,
        Mistake(
            "keeps only one way into a state",
            "A ghost can come to a cell from several others. Add to its entry, and do not replace it.",
            lambda belief, moves: {then: p * chance for then, p, chance in flows(belief, moves)},
        ),
        Mistake(
            "follows the moves backwards",
            "`moves[a][b]` is the chance of going from `a` to `b`, so it adds to `b`.",
            lambda belief, moves: {a: sum(p * belief.get(b, 0) for b, p in moves[a].items()) for a in moves},
            lambda belief, moves: {a: sum(p * belief.get(b, 0) for b, p in moves[a].items()) for a in belief},
        ),
        Mistake(
            "never reaches a new state",
            "The next states come from `moves`, and may not be in `belief`.",
            lambda belief, moves: {s: p for s, p in filtering.elapse(belief, moves).items() if s in belief},
        ),
        Mistake(
            "ignores how likely each start is",
            "Multiply the chance of the move by the chance that the ghost is there to make it.",
            lambda belief, moves: filtering.elapse(dict.fromkeys(belief, 1), moves),
        ),
    ],
    driver=grading.leaves_alone,
    library=filtering.elapse,
)


def hearings(rng):
    ring = night_of("ring")
    yield {0: {(1, 2): 1}}, View(ring, (3, 1), (4,))
    yield {}, View(ring, (4, 1), (5, 2))
    yield {0: {(3, 3): 1}, 1: {(5, 3): 0.5, (1, 1): 0.5}}, View(ring, (2, 1), (None, 0))
    for _ in range(3):
        beliefs = {ghost: some_chances(rng, rng.sample(ring.cells[:6], 3)) for ghost in range(2)}
        yield beliefs, View(ring, rng.choice(ring.cells[7:]), (rng.randint(2, 4), rng.randint(3, 5)))


def listening(step, prior=lambda beliefs, ghost: beliefs.get(ghost), is_free=lambda sound: sound is not None):
    def listen(beliefs, view):
        night, moves = view.night, view.night.moves(view.me)
        return {
            ghost: step(prior(beliefs, ghost) or night.anywhere(), moves, night.likelihood(sound, view.me))
            for ghost, sound in enumerate(view.sounds)
            if is_free(sound)
        }

    return listen


def in_order(belief, moves, likelihood):
    return filtering.bayes(filtering.elapse(belief, moves), likelihood)


PIECES = {"bayes": filtering.bayes, "elapse": filtering.elapse}
listen = Exercise(
    "listen",
    "Listening",
    [
        Criterion(
            "Filters each free ghost's belief",
            3,
            matches(
                agents.filtered,
                hearings,
                tidy=lambda beliefs: {ghost: grading.without_zeros(one) for ghost, one in beliefs.items()},
                describe=lambda beliefs, view: (
                    f"She believed {beliefs}, and at {view.me} she heard {view.sounds}."
                ),
                scene=lambda beliefs, view: draw.alone(view.night, view.me).overlaid(
                    draw.belief_overlay(beliefs)
                ),
            ),
        )
    ],
    hints={
        "where are the two models?": "`night.moves(view.me)` and `night.likelihood(sound, view.me)`.",
        "I'd like an outline": "Loop over `enumerate(view.sounds)`. Unless the sound `is None`: get the old "
        "belief, call `elapse` and then `bayes`, and put the result in `new`.",
    },
    mistakes=[
        Mistake(
            "listens before the ghost has moved",
            "The sound comes from the ghost's *new* cell. So `elapse` is first.",
            listening(lambda belief, moves, fit: filtering.elapse(filtering.bayes(belief, fit), moves)),
        ),
        Mistake(
            "lets no time pass",
            "Give `bayes` the result of `elapse`.",
            listening(lambda belief, moves, fit: filtering.bayes(belief, fit)),
        ),
        Mistake(
            "lets no time pass for a new ghost",
            "`night.anywhere()` is the belief from before the first tick, so it needs `elapse` too.",
            lambda beliefs, view: {
                ghost: belief
                if ghost in beliefs
                else filtering.bayes(
                    view.night.anywhere(), view.night.likelihood(view.sounds[ghost], view.me)
                )
                for ghost, belief in agents.filtered(beliefs, view).items()
            },
        ),
        Mistake(
            "forgets what she believed",
            "Start from `night.anywhere()` only for a ghost that has no belief yet.",
            listening(in_order, prior=lambda beliefs, ghost: None),
        ),
        Mistake(
            "takes a sound of 0 for a capture",
            "A near ghost may sound 0 away, and `if sound` treats that as false. Test `is None`.",
            listening(in_order, is_free=bool),
        ),
        Mistake(
            "keeps a ghost that is caught",
            "Leave out each ghost whose sound is `None`.",
            listening(in_order, is_free=lambda sound: True),
            lambda beliefs, view: beliefs | agents.filtered(beliefs, view),
        ),
    ],
    library=agents.filtered,
    uses=PIECES,
)

HUNTS, TICKS = 8, 150
WANDERS = Mistake(
    "does not find the ghosts",
    "Watch her with `hunt.watch(hunter)`. She must keep what `listen` gives, find each belief's most "
    "likely cell, choose the nearest, and step from `view.me` towards it.",
)


def catches_them(answer, rng):
    """A sound hunter needs about 50 ticks."""
    lost = []
    for seed in (rng.getrandbits(32) for _ in range(HUNTS)):
        match = coursekit.play("hunt", answer, seed=seed, ticks=TICKS)
        lost += [] if match.finished else [match]
        if len(lost) > 2:
            finding = (
                f"In {len(lost)} hunts in the yard, she had not caught all three ghosts after {TICKS} ticks."
            )
            end = match.game.scene(match.state).plus(draw.revealed(match.state.ghosts))
            raise Wrong(f"{finding} This is how the last one ended.", WANDERS, end)


hunter = Exercise(
    "hunter",
    "A whole hunter",
    [Criterion(f"Catches three ghosts within {TICKS} ticks, in most games", 3, catches_them)],
    hints={
        "how do I find the most likely cell?": "`max(belief, key=belief.get)`.",
        "I'd like an outline": "Replace `beliefs`. List the peak of each of `beliefs.values()`. Take the "
        "`min` of "
        "those by distance from `view.me`, and return `night.towards(view.me, goal)`.",
    },
    library=agents.champion,
    uses=PIECES | {"listen": grading.untraced(agents.filtered)},
    slow=True,
    seconds=90,
)

DRAWS = 3000
TOO_FEW = Mistake("draws only one particle", "Tell `rng.choices` how many you want, with `k=`.")


def tallied(step):
    """It begins with DRAWS particles, and gives the number that come back and each state's share."""

    def ask(start, *others):
        particles = step([state for state in start for _ in range(DRAWS // len(start))], *others)
        if not isinstance(particles, list | tuple):
            raise grading.malformed(particles, "a list")
        return {
            "particles": len(particles),
            "shares": dict(sorted(filtering.shares(particles).items(), key=repr)),
        }

    return ask


def about_the_same(said, truth):
    return (
        said["particles"] == truth["particles"]
        and filtering.total_variation(said["shares"], truth["shares"]) < 0.07
    )


def in_words(said, truth, *arguments):
    theirs, ours = (", ".join(f"{p:.0%} in {s!r}" for s, p in one["shares"].items()) for one in (said, truth))
    count = f"{said['particles']:,} of {truth['particles']:,} particles"
    cause = TOO_FEW if said["particles"] == 1 else None
    return Wrong(f"It returned {count}, with {theirs}. We expect about {ours}.", cause)


def with_weights(resample):
    return tallied(lambda particles, weights, rng: resample(particles, [weights[p] for p in particles], rng))


def weighted(rng):
    pairs = ("ab", {"a": 3, "b": 1}), ("aaab", {"a": 0.1, "b": 0.3}), ("abc", {"a": 0, "b": 0.02, "c": 0.05})
    return [(start, weights, Random(rng.random())) for start, weights in (*pairs, ("aab", {"a": 0, "b": 0}))]


def equal_numbers(start):
    return f"{DRAWS:,} particles began in the proportions of {list(start)}"


resample = Exercise(
    "resample",
    "Resampling",
    [
        Criterion(
            "Draws as many again, by weight",
            2,
            grading.all_of(
                matches(
                    filtering.resample,
                    weighted,
                    same=about_the_same,
                    explain=in_words,
                    describe=lambda start, weights, rng: (
                        f"{equal_numbers(start)}, and a particle's weight in each state was: {weights}."
                    ),
                ),
                grading.repeatable([("abc", {"a": 1, "b": 2, "c": 3}, Random(0))]),
            ),
        )
    ],
    hints={"how do I draw by weight?": "`rng.choices(items, weights, k=n)` gives a list of `n` draws."},
    mistakes=[
        Mistake(
            "ignores the weights",
            "Pass them to `rng.choices`.",
            lambda ps, weights, rng: rng.choices(ps, k=len(ps)),
        ),
        Mistake(
            "keeps only the best",
            "Every particle with any weight has a chance. Otherwise one misleading sound loses the ghost.",
            lambda ps, weights, rng: [ps[weights.index(max(weights))]] * len(ps) if any(weights) else ps,
        ),
        Mistake(
            "counts each state once",
            "Two particles in one state are twice the belief. Draw from the list itself, and not from "
            "a dictionary.",
            lambda ps, weights, rng: (
                rng.choices(list(once := dict(zip(ps, weights, strict=True))), list(once.values()), k=len(ps))
                if any(weights)
                else ps
            ),
        ),
    ],
    symptoms={
        "'list' object has no attribute '(values|items|get)'": Mistake(
            "takes the weights for a dictionary", "They are a list, with one for each particle."
        ),
        "Total of weights must be": Mistake(
            "fails when every weight is 0", "Then return the particles as they are."
        ),
    },
    driver=with_weights,
    library=filtering.resample,
)

ROOMS = {"a": {"a": 0.2, "b": 0.8}, "b": {"a": 0.1, "b": 0.3, "c": 0.6}, "c": {"a": 0.5, "c": 0.5}}


@grading.untraced
def wander(state, rng):
    return filtering.draw(ROOMS[state], rng)


def fitting(likelihood, state):
    return likelihood[state]


def ticks(rng):
    pairs = (
        ("a", {"a": 0.8, "b": 0.2, "c": 0.1}),
        ("abc", {"a": 0.1, "b": 0.5, "c": 0.9}),
        ("bc", {"a": 1, "b": 0, "c": 0.3}),
    )
    return [(start, Beside(wander), Beside(fitting, fits), Random(rng.random())) for start, fits in pairs]


def redrawn(particles, judged, weigh, rng):
    return filtering.resample(particles, list(map(weigh, judged)), rng)


def moved(particles, move, rng):
    return [move(particle, rng) for particle in particles]


particle_step = Exercise(
    "particle_step",
    "The particle filter",
    [
        Criterion(
            "Moves, weighs and resamples",
            3,
            matches(
                filtering.particle_step,
                ticks,
                same=about_the_same,
                explain=in_words,
                describe=lambda start, move, weigh, rng: (
                    f"{equal_numbers(start)}. They moved by {ROOMS}, and the "
                    f"likelihoods were {weigh.args[0]}."
                ),
            ),
        )
    ],
    hints={
        "I'd like an outline": "A list of the moved particles, a list of *their* weights, and `resample`."
    },
    mistakes=[
        Mistake(
            "weighs the particles before they move",
            "The evidence is about the new state. Weigh the moved particles.",
            lambda ps, move, weigh, rng: redrawn(moved(ps, move, rng), ps, weigh, rng),
        ),
        Mistake(
            "resamples the old particles",
            "Give `resample` the moved ones.",
            lambda ps, move, weigh, rng: redrawn(ps, moved(ps, move, rng), weigh, rng),
        ),
    ],
    driver=tallied,
    library=filtering.particle_step,
    uses={"resample": filtering.resample},
    slow=True,
)

NIGHTS, LENGTH, RUNGS, MARGIN = 30, 30, (35, 48, 82), 12


def onward(night, rng):
    """A walk that never turns back."""
    way = [cell := rng.choice(night.cells), rng.choice(list(night.exits(cell).values()))]
    while len(way) <= LENGTH:
        way.append(rng.choice([cell for cell in night.exits(way[-1]).values() if cell != way[-2]]))
    return way[1:]


def retraces(answer, rng):
    night, good = night_of("yard"), 0
    for _ in range(NIGHTS):
        hers, truth = onward(night, rng), onward(night, rng)
        recording = [
            (her, filtering.draw(night.sounds(ghost, her), rng))
            for her, ghost in zip(hers, truth, strict=True)
        ]
        said = answer(night, recording, lines=10_000_000)
        cells = (
            [tuple(c) if isinstance(c, list) else c for c in said] if isinstance(said, list | tuple) else []
        )
        if len(cells) != LENGTH or not all(cell in night.cells for cell in cells):
            raise grading.malformed(said, f"a list of {LENGTH} cells")
        good += sum(night.distance(cell, ghost) <= 1 for cell, ghost in zip(cells, truth, strict=True))
    score = round(100 * good / (NIGHTS * LENGTH))
    summary = f"{score}% of its guesses were at most one step from the ghost."
    yardsticks = " A filter over cells gets about 20%, and one that also knows the last cell about 55%."
    return ladder(score, RUNGS, summary + yardsticks * (score < RUNGS[-1]), margin=MARGIN)


def our_guesses(night, recording):
    moves = {
        c: dict.fromkeys(exits, 1 / len(exits)) for c in night.cells if (exits := night.exits(c).values())
    }
    steps = [(moves, night.likelihood(sound, her)) for her, sound in recording]
    return [max(belief, key=belief.get) for belief in filtering.exact_filter(night.anywhere(), steps)]


retrace = Exercise(
    "retrace",
    "Challenge: the morning after",
    [Criterion("Finds where the ghost was", 3, retraces)],
    hints={
        "what is the state?": "Where it goes next depends on where it came from. Let a state be the pair "
        "`(last cell, cell)`, build `moves` for those, and use your own `elapse` and `bayes`.",
        "how can later sounds help?": "Go backwards, keeping for each state the likelihood of all the sounds "
        "*after* this tick. It is 1 at the last tick. Give it to `bayes`, with that tick's filtered belief.",
        "how do I take that one tick back?": "For each state, add up over its next states: the chance of "
        "the move, "
        "times the likelihood of that tick's sound there, times the number that you had for it.",
    },
    symptoms={
        "KeyError: .*'(up|down|left|right)'": Mistake(
            "takes moves for cells", "`night.exits(cell)` is a dictionary. The cells are its `values()`."
        ),
        r"KeyError: .*\(9, 10\)": Mistake(
            "leaves out her starting cell", "`night.anywhere()` lacks that one. Use `night.cells`."
        ),
    },
    library=our_guesses,
    uses={
        name: grading.untraced(piece) for name, piece in (PIECES | {"resample": filtering.resample}).items()
    },
)

after_200_sounds = prediction(
    "after_200_sounds",
    "Prediction: a sleeping ghost",
    "no",
    "She will know its distance exactly, but several cells are at that distance.",
    ["yes", "no"],
)

EXERCISES = [bayes, after_200_sounds, elapse, listen, hunter, resample, particle_step, retrace]
