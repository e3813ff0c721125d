"""Lesson 18: self-play and AlphaZero."""

import math
from dataclasses import replace
from random import Random

import numpy as np

import coursekit
from coursekit import grading
from coursekit.algorithms import Board, Brain, alphazero, mcts
from coursekit.algorithms.mcts import Node, side
from coursekit.core.chance import Chance
from coursekit.games.football import BOARD, Pitch, Refereed
from coursekit.games.football.agents.baselines import careful_move
from coursekit.grading import Beside, Criterion, Exercise, Mistake, Wrong, ladder, matches, prediction, toys
from coursekit.grading.toys import DRAWN, LOST, WON, blue, orange

GAME = "football"


def preferring(appeal):
    """A `puct_move` by `appeal(sign, mean, c times the prior, N, n)`."""

    def choose(node, c):
        def of(move):
            child = node.children.get(move) or Node(None)
            return appeal(
                side(node.position.player), child.mean, c * node.priors[move], node.visits, child.visits
            )

        return max(node.priors, key=of)

    return choose


def choices(rng):
    for player in (blue, orange):
        yield toys.searched(player(WON, WON), None, None, priors=(0.3, 0.7)), 1.5
        yield toys.searched(player(WON, WON, WON), (9, 4), (9, -4), None, priors=(0.5, 0.45, 0.05)), 1.5
    for _ in range(150):
        counts = [(n, round(rng.uniform(-n, n) * 0.6, 2)) if n else None for n in rng.sample(range(9), 3)]
        low, high = sorted(rng.sample(range(1, 100), 2))
        priors = low / 100, (high - low) / 100, (100 - high) / 100
        yield (
            toys.searched(rng.choice([blue, orange])(WON, WON, WON), *counts, priors=priors),
            rng.choice([0.7, 3]),
        )


def is_most_appealing(move, node, c):
    """Either of two equal moves will do."""
    rivals = {one: node.priors[one] for one in (move, alphazero.puct_move(node, c))}
    return alphazero.puct_move(replace(node, priors=rivals), c) == move


puct_move = Exercise(
    "puct_move",
    "PUCT",
    [
        Criterion(
            "Weighs results against priors",
            2,
            matches(
                alphazero.puct_move,
                choices,
                valid=is_most_appealing,
                describe=lambda node, c: f"{toys.in_words(node)} c is {c}.",
            ),
        )
    ],
    hints={
        "some moves have no child": "`node.children.get(move)` gives `None` for those. Use 0 for both "
        "numbers.",
        "I'd like an outline": "Write a small function `appeal(move)`, and return "
        "`max(node.priors, key=appeal)`.",
    },
    mistakes=[
        Mistake(
            "chooses for blue on orange's turn",
            "Multiply the mean by `side(node.position.player)`.",
            preferring(lambda sign, mean, p, N, n: mean + p * math.sqrt(N) / (1 + n)),
        ),
        Mistake(
            "makes orange avoid its priors",
            "Only the mean changes its sign. The priors are already for the player who chooses.",
            preferring(lambda sign, mean, p, N, n: sign * (mean + p * math.sqrt(N) / (1 + n))),
        ),
        Mistake(
            "puts the wrong things under the root",
            "Only N is under the root, and there is no logarithm.",
            preferring(lambda sign, mean, p, N, n: sign * mean + p * math.sqrt(N / (1 + n))),
            preferring(lambda sign, mean, p, N, n: sign * mean + p * math.sqrt(math.log(N)) / (1 + n)),
        ),
        Mistake(
            "tries every move first",
            "That was UCB. Here an untried move has a mean of 0, and its bonus is finite.",
            preferring(
                lambda sign, mean, p, N, n: sign * mean + p * math.sqrt(N) / (1 + n) if n else math.inf
            ),
        ),
        Mistake(
            "never tries a new move",
            "Choose among all of `node.priors`, and not only among the children.",
            lambda node, c: alphazero.puct_move(
                replace(node, priors={m: node.priors[m] for m in node.children}), c
            ),
        ),
    ],
    symptoms={
        "KeyError: '[a-c]'": Mistake("expects every move to have a child", "Use `node.children.get(move)`.")
    },
    library=alphazero.puct_move,
)


@grading.untraced
def opinion(salt, position):
    """An `evaluate` with made-up priors and values."""
    rng = Random(f"{salt} {position!r}")
    weights = {move: rng.uniform(0.2, 1) for move in position.moves}
    priors = {move: weight / sum(weights.values()) for move, weight in weights.items()}
    return priors, round(rng.uniform(-0.9, 0.9), 2)


def searching(guess=lambda at, value: side(at.player) * value, end=mcts.outcome, extra=0, fault=""):
    def search(position, evaluate, simulations):
        root = Node(position)
        for _ in range(simulations + extra):
            path = [root]
            while (node := path[-1]).priors:
                move = alphazero.puct_move(node)
                path.append(node.children.setdefault(move, Node(node.position.after(move))))
            at = position if fault == "root's advice" else node.position
            priors, value = evaluate(at) if node.position.moves else ({}, None)
            node.priors = {} if fault == "no priors" else priors
            mover = position if fault == "root's side" else node.position
            mcts.back_up(path, end(node.position) if value is None else guess(mover, value))
        return root

    return search


FORK = orange(blue(WON, orange(LOST, DRAWN)), orange(blue(DRAWN, WON), LOST), blue(blue(LOST, WON)))


def searches(rng):
    sizes = (
        (blue(WON, LOST), 1),
        (orange(WON, LOST), 1),
        (blue(WON), 3),
        (orange(LOST), 2),
        (FORK, 4),
        (FORK, 30),
    )
    return [(position, Beside(opinion, rng.getrandbits(32)), simulations) for position, simulations in sizes]


def told(position, evaluate, simulations):
    priors, value = evaluate(position)
    advice = f"the priors {grading.shown(priors)} and the value {value}"
    return f"{simulations} simulations of: {position}. For the root, `evaluate` gives {advice}."


SEARCH_PIECES = {"puct_move": alphazero.puct_move, "back_up": mcts.back_up}
guided_search = Exercise(
    "guided_search",
    "The guided search",
    [Criterion("Grows the right tree", 4, matches(alphazero.guided_search, searches, describe=told))],
    hints={
        "where do the priors go?": "`node.priors, value = evaluate(node.position)`. From then on, the loop "
        "in "
        "step 1 goes through that node.",
        "whose value is it?": "`evaluate` speaks for the mover, so multiply by `side(node.position.player)`. "
        "`outcome` is for blue already.",
        "I'd like an outline": "As in `uct`: keep a `path`, and append each node that you go to. The inner "
        "loop "
        "is `while node.priors`. After it comes an `if` for the two kinds of value.",
    },
    mistakes=[
        Mistake(
            "backs up the mover's value as blue's",
            "`evaluate` speaks for the player to move *in that node*. Multiply by that player's `side`.",
            searching(guess=lambda at, value: value),
        ),
        Mistake(
            "does not keep the priors",
            "Store them in `node.priors`, or no simulation ever leaves the root.",
            searching(fault="no priors"),
        ),
        Mistake(
            "uses the root's position at the leaf",
            "`position` is the root's. Where the simulation has got to, it is `node.position`.",
            *(searching(fault=fault) for fault in ("root's advice", "root's side")),
        ),
        Mistake(
            "turns the outcome round",
            "`outcome` is for blue already, so it needs no `side`.",
            searching(end=lambda position: side(position.player) * mcts.outcome(position)),
        ),
        Mistake(
            "gives a finished game no value",
            "Where the game is over, back up `outcome(position)`.",
            searching(end=lambda position: 0),
        ),
        Mistake(
            "runs one simulation too many",
            "Evaluating the root is the first simulation, and is not done before the loop.",
            searching(extra=1),
        ),
    ],
    driver=lambda search: lambda *arguments: toys.written_out(search(*arguments)),
    library=alphazero.guided_search,
    uses=SEARCH_PIECES,
)


def right_value(root, result):
    return side(root.position.player) * (result + root.mean) / 2


def teaching(value=right_value, total=lambda root: root.visits - 1):
    return lambda roots, result: [
        (
            root.position,
            {m: one.visits / total(root) for m, one in root.children.items()},
            value(root, result),
        )
        for root in roots
    ]


def games(rng):
    first = toys.searched(blue(orange(WON, LOST), DRAWN), (3, 2), (1, 0))
    yield [first], 1
    yield [first, toys.searched(orange(WON, LOST), (1, 1), (8, -8))], -1
    for result in (1, 0, -1):
        positions = (player(WON, LOST, DRAWN) for player in (orange, orange, blue))
        yield (
            [toys.searched(at, (rng.randint(2, 9), 2), None, (rng.randint(2, 9), -1)) for at in positions],
            result,
        )


def without_untried(examples):
    return [[position, grading.without_zeros(shares), value] for position, shares, value in examples]


def in_text(maker):
    """Positions come back as text, which is easier to read in feedback."""

    def ask(*arguments):
        examples = maker(*arguments)
        is_whole = isinstance(examples, list) and all(
            isinstance(one, tuple | list) and one for one in examples
        )
        return [(repr(first), *rest) for first, *rest in examples] if is_whole else examples

    return ask


def game_in_words(roots, result):
    return f"The result was {result}. " + " Then: ".join(
        f"{toys.in_words(r)} Its mean is {r.mean:.3f}." for r in roots
    )


training_targets = Exercise(
    "training_targets",
    "Training targets",
    [
        Criterion(
            "Gives shares of visits, and the mover's value",
            3,
            matches(alphazero.training_targets, games, tidy=without_untried, describe=game_in_words),
        )
    ],
    hints={
        "my shares add up to less than 1": "The root counts its own evaluation as a visit. Divide by the sum "
        "of the children's visits.",
        "I'd like an outline": "For each root: add up the visits, make the dictionary, and work out the "
        "value. "
        "Both `result` and `root.mean` are for blue, so one `side` turns their average.",
    },
    mistakes=[
        Mistake(
            "divides by the root's visits",
            "The root has one visit more than its children, so these shares do not add up to 1.",
            teaching(total=lambda root: root.visits),
        ),
        Mistake("gives visits, not shares", "Divide each by their sum.", teaching(total=lambda root: 1)),
        Mistake(
            "leaves a value as blue's",
            "The network speaks for the mover. Both `result` and `root.mean` must be turned by `side`.",
            teaching(lambda root, result: (result + root.mean) / 2),
            teaching(lambda root, result: (side(root.position.player) * result + root.mean) / 2),
        ),
        Mistake(
            "does not average the result and the search",
            "Add `result` and `root.mean`, and halve the sum.",
            teaching(lambda root, result: side(root.position.player) * result),
            teaching(lambda root, result: 2 * right_value(root, result)),
            teaching(lambda root, result: side(root.position.player) * (result + root.mean / 2)),
        ),
    ],
    driver=in_text,
    library=alphazero.training_targets,
)

ALWAYS_BEST = Mistake(
    "always plays the most visited move", "Then every game is the same. Draw with `rng.choices`."
)
UNIFORM = Mistake(
    "ignores the visits when it moves", "Give `rng.choices` the children's visits as its weights."
)
NOT_TARGETS = Mistake(
    "does not return the training targets", "Give the roots and the outcome to `training_targets`."
)
WRONG_RESULT = Mistake("gives the wrong result", "It is the `outcome` of the position where the game ended.")
SIMULATIONS, PLAYS = 12, 200
DUEL = blue(orange(WON), orange(LOST, blue(LOST)), orange(blue(DRAWN)))


def continuations(position, evaluate, roots=()):
    """Every game that can follow, as its roots and its result."""
    if not position.moves:
        yield list(roots), mcts.outcome(position)
        return
    root = alphazero.guided_search(position, evaluate, SIMULATIONS)
    for child in root.children.values():
        yield from continuations(child.position, evaluate, (*roots, root))


def plays_whole_games(answer, rng):
    evaluate = Beside(opinion, rng.getrandbits(32))
    possible = list(continuations(DUEL, evaluate))
    targets = in_text(alphazero.training_targets)
    with grading.showing(lambda: (f"The game was: {DUEL}.", None)):
        for said in answer(20, DUEL, evaluate, SIMULATIONS, Random(rng.random())):
            if all(grading.difference(said, targets(*game)) for game in possible):
                is_close = any(
                    not grading.difference(said, targets(g, r)) for g, _ in possible for r in (1, 0, -1)
                )
                is_listed = isinstance(said, list) and said and isinstance(said[0], list | tuple)
                cause = (
                    WRONG_RESULT
                    if is_close
                    else grading.NO_RETURN
                    if said is None
                    else None
                    if is_listed
                    else NOT_TARGETS
                )
                raise Wrong(f"It returned {grading.shown(said, 400)}, which no game from here gives.", cause)


def varies_its_moves(answer, rng):
    evaluate = Beside(opinion, 1)
    root = alphazero.guided_search(DUEL, evaluate, SIMULATIONS)
    best = max(root.children.values(), key=lambda child: child.visits)
    played = answer(PLAYS, DUEL, evaluate, SIMULATIONS, Random(0), lines=5_000_000)
    share, truth = (
        sum(game[1][0] == repr(best.position) for game in played) / PLAYS,
        best.visits / (SIMULATIONS - 1),
    )
    if abs(share - truth) > 0.13:
        cause = grading.likely(
            [(share == 1, ALWAYS_BEST), (abs(share - 1 / len(root.children)) < 0.13, UNIFORM)]
        )
        raise Wrong(
            f"It played the move that has {truth:.0%} of the visits in {share:.0%} of its games.", cause
        )
    grading.repeatable([(10, DUEL, evaluate, SIMULATIONS, Random(0))])(answer, rng)


GAME_PIECES = SEARCH_PIECES | {
    "guided_search": alphazero.guided_search,
    "training_targets": alphazero.training_targets,
}
self_play = Exercise(
    "self_play",
    "A game against itself",
    [
        Criterion("Returns the targets of a whole game", 2, plays_whole_games, basic=True),
        Criterion("Draws its moves by their visits", 1, varies_its_moves),
    ],
    hints={
        "how do I draw a move?": "Make a list of the root's children, and a list of their visits. The child "
        "that you draw has the next `position`.",
        "I'd like an outline": "While there are moves: search, append the root to a list, and move on. Then "
        "call `training_targets` with that list and `outcome(position)`.",
    },
    symptoms={
        "for \\+: 'NoneType' and 'float'": WRONG_RESULT,
        "number of weights does not match": Mistake(
            "draws among moves that have no visits",
            "Some moves have no child. Draw among `root.children` only.",
        ),
    },
    driver=lambda play: lambda times, *arguments: [in_text(play)(*arguments) for _ in range(times)],
    library=alphazero.self_play,
    uses=GAME_PIECES,
)


def keeping(part):
    def remember(buffer, examples, capacity):
        buffer[:] = part(buffer, examples, capacity)

    return remember


BUFFERS = [
    ([], ["a", "b"], 3),
    (["a", "b"], ["c"], 3),
    (["a", "b"], ["c", "d", "e"], 3),
    (["a"], [*"bcde"], 2),
]
remember = Exercise(
    "remember",
    "The replay buffer",
    [Criterion("Keeps the newest examples", 1, matches(alphazero.remember, [*BUFFERS, (["a"], [], 4)]))],
    hints={
        "how do I remove from a list?": "`del buffer[:n]` removes its first `n` items, and `pop(0)` "
        "removes one."
    },
    mistakes=[
        Mistake(
            "shortens only a copy",
            "`buffer = buffer[…]` makes a new list, which the caller never sees. Use `del`, or "
            "`buffer[:] =`.",
            keeping(lambda old, new, capacity: old + new),
        ),
        Mistake(
            "forgets the newest",
            "The oldest examples are at the start of the list.",
            keeping(lambda old, new, capacity: (old + new)[:capacity]),
        ),
        Mistake(
            "adds the examples as one item",
            "`append` adds the whole list as one item. Use `extend`.",
            keeping(lambda old, new, capacity: [*old, new][-capacity:]),
        ),
        Mistake(
            "removes examples before it is full",
            "While there is room, `len(buffer) - capacity` is negative, and a negative index counts "
            "from the end.",
            keeping(lambda old, new, capacity: (old + new)[len(old + new) - capacity :]),
        ),
        Mistake(
            "removes only one",
            "Many examples come at once, so several may have to go.",
            keeping(lambda old, new, capacity: (old + new)[len(old + new) > capacity :]),
        ),
    ],
    driver=grading.in_place,
    library=alphazero.remember,
)


class Notebook:
    """A brain that only writes down what it is asked to do. A row is a number."""

    def __init__(self):
        self.games, self.batches, self.rows, self.asked = 0, [], 1000, 0

    def evaluate(self, position):
        self.asked += 1
        return opinion(0, position)

    def encode(self, examples):
        if not all(isinstance(example, tuple) for example in examples):
            raise Wrong("It gave `encode` something other than a list of examples.")
        self.rows += len(examples)
        return list(range(self.rows - len(examples), self.rows))

    def study(self, rows):
        self.batches.append((self.rows, [row if isinstance(row, int) else None for row in rows]))


def observing(alphazero_round):
    def ask(old, starts, capacity, studies):
        brain, buffer, corridor = Notebook(), list(range(old)), blue(orange(blue(WON)))
        alphazero_round(brain, buffer, [corridor] * starts, Random(0), 2, capacity, studies)
        return [row if isinstance(row, int) else None for row in buffer], brain.batches, brain.asked

    return ask


UNENCODED = Mistake(
    "remembers examples that are not encoded", "Pass each game's examples through `brain.encode`."
)
FEW_GAMES = Mistake(
    "does not remember one game from each start", "Play and remember inside a loop over `starts`."
)
OWN_NUMBERS = Mistake("does not use the numbers that it is given", "Pass on `simulations` and `capacity`.")
STUDIES = Mistake(
    "studies the wrong number of times", "Study after all the games, and `studies` times in all."
)
SAME_BATCH = Mistake("studies one batch again and again", "Draw a new batch inside the loop.")
NO_REPLAY = Mistake(
    "does not draw from the whole buffer", "Each batch is 64 random rows of `buffer`, old and new."
)


def plays_and_remembers(answer, rng):
    buffer, _, asked = answer(40, 4, 50, 1)
    truth = [*range(2, 40), *range(1000, 1012)]
    if buffer != truth:
        cause = grading.likely([(None in buffer, UNENCODED), (buffer[-12:] == truth[-12:], OWN_NUMBERS)])
        cause = cause or (FEW_GAMES if 1000 in buffer else None)
        news = (
            f"{len(buffer)} items, of which {sum(row is not None and row >= 1000 for row in buffer)} are "
            "new rows"
        )
        raise Wrong(f"A buffer of 40, with room for 50, and 4 games of 3 moves. It ended with {news}.", cause)
    if asked != 4 * 5:
        raise Wrong(f"With 2 simulations, 4 games need 20 evaluations, but it made {asked}.", OWN_NUMBERS)


def studies_the_buffer(answer, rng):
    buffer, batches, _ = answer(40, 4, 100, 7)
    if len(batches) != 7 or any(known < 1012 for known, _ in batches):
        raise Wrong(f"We asked for 7 studies after the games. It made {len(batches)}, in all.", STUDIES)
    rows = [batch for _, batch in batches]
    if any(len(batch) != 64 for batch in rows) or len({row for batch in rows for row in batch}) < 30:
        sizes = sorted({len(batch) for batch in rows})
        raise Wrong(
            f"Its batches had {sizes} rows, and held {len(set().union(*rows))} of the {len(buffer)}.",
            NO_REPLAY,
        )
    if rows[0] == rows[1]:
        raise Wrong("Its first two batches were the same.", SAME_BATCH)


ROUND_PIECES = GAME_PIECES | {"self_play": alphazero.self_play, "remember": alphazero.remember}
alphazero_round = Exercise(
    "alphazero_round",
    "The AlphaZero loop",
    [
        Criterion("Plays a game from each start, and remembers it", 2, plays_and_remembers, basic=True),
        Criterion("Studies random batches of the buffer", 1, studies_the_buffer),
    ],
    hints={
        "what is `evaluate` here?": "`brain.evaluate`, with no brackets: you pass the method itself.",
        "I'd like an outline": "Two loops, one after the other. The first has `self_play`, `brain.encode` "
        "and "
        "`remember`. The second has `brain.study`.",
    },
    driver=observing,
    library=alphazero.alphazero_round,
    uses=ROUND_PIECES,
)


def our_zero_agent(evaluate, simulations):
    def agent(state):
        if state.can_score:
            return int(state.shot()[0])
        return mcts.most_visited(alphazero.guided_search(Refereed.of(state), evaluate, simulations))

    return agent


def deciding(choose, refereed=Refereed.of, shoot=lambda state: int(state.shot()[0])):
    def make(evaluate, simulations):
        def agent(state):
            if state.can_score:
                return shoot(state)
            return choose(alphazero.guided_search(refereed(state), evaluate, simulations))

        return agent

    return make


def matches_so_far(rng):
    yield Pitch(4, 6).kickoff().play("0 0 0"), Beside(opinion, 0), 30
    yield Pitch(4, 6).kickoff().play("4 4 4"), Beside(opinion, 0), 30
    for _ in range(14):
        state = Pitch(4, 6).kickoff()
        for _ in range(rng.randint(1, 9)):
            state = state.after(rng.choice(state.moves)) if state.moves else state
        if state.moves:
            yield state, Beside(opinion, rng.getrandbits(32)), 30


def is_most_visited(move, state, evaluate, simulations):
    if state.can_score:
        return move in state.moves and state.after(move).sure_winner == state.player
    root = alphazero.guided_search(Refereed.of(state), evaluate, simulations)
    return (
        root.children[move].visits == root.children[mcts.most_visited(root)].visits
        if move in root.children
        else False
    )


def by_visits(root):
    return max(root.children, key=lambda move: root.children[move].visits)


zero_agent = Exercise(
    "zero_agent",
    "A whole agent",
    [
        Criterion(
            "Shoots, or plays the most visited move",
            2,
            matches(
                our_zero_agent,
                matches_so_far,
                valid=is_most_visited,
                describe=lambda state, _, simulations: (
                    f"With made-up advice and {simulations} simulations: {state}."
                ),
            ),
        )
    ],
    hints={
        "I'd like an outline": "Two lines for the shot, one for the search, and a `max` over `root.children`."
    },
    mistakes=[
        Mistake(
            "gives the shot as text",
            "`state.shot()` is a string of digits. Return its first as an `int`.",
            deciding(by_visits, shoot=lambda state: state.shot()[0]),
        ),
        Mistake(
            "searches without the referee",
            "Search from `Refereed.of(state)`.",
            deciding(by_visits, refereed=lambda state: state),
        ),
        Mistake(
            "plays the highest prior",
            "The search knows more than the network alone. Choose by the children's visits.",
            deciding(lambda root: max(root.priors, key=root.priors.get)),
        ),
        Mistake(
            "plays the best mean for blue",
            "A mean may rest on one visit, and orange wants a low one. Choose by visits.",
            deciding(lambda root: max(root.children, key=lambda move: root.children[move].mean)),
        ),
    ],
    symptoms={
        "max.* empty": Mistake("searches a game that is won", "Test `state.can_score` before you search.")
    },
    driver=lambda make: lambda state, evaluate, simulations: make(evaluate, simulations)(state),
    library=our_zero_agent,
    uses=GAME_PIECES,
)

BUDGET, OVERDRAFT, TEST_GAMES, RUNGS, MARGIN = 24_000, 5000, 800, (45, 56, 65), 12
UNTRAINED = Mistake("has hardly learnt", "Return the brain that has studied, and use most of `game.left`.")
OVERSPENT = "It went on calling `after` long after `game.left` had reached 0."


def openings(count, rng):
    game = coursekit.make("football", "4x6 opening=4")
    return [Refereed.of(game.start(Chance.seeded(rng.getrandbits(32)))) for _ in range(count)]


class Disguised:
    """A position that shows only what a search needs, and counts its game's work."""

    def __init__(self, state, game):
        self._state, self._game = state, game
        self.moves, self.player, self.winner = state.moves, state.player, state.winner

    def after(self, move):
        if self._game.left <= -OVERDRAFT:
            raise Wrong(OVERSPENT)
        self._game.left -= 1
        return Disguised(self._state.after(move), self._game)


class SecretGame:
    def __init__(self, seed):
        rng, self.left = np.random.default_rng(seed), BUDGET
        order, signs = rng.permutation(BOARD.sizes[0]), rng.choice(np.float32([-1, 1]), BOARD.sizes[0])
        self.starts = [Disguised(state, self) for state in openings(100, Random(seed))]
        self.board = Board(
            lambda at: signs * BOARD.inputs(at._state)[order], lambda at: BOARD.slots(at._state), BOARD.sizes
        )


def training(crash_course):
    def ask(seed):
        if not isinstance(brain := crash_course(SecretGame(seed), Random(seed)), Brain):
            return repr(brain) if brain is not None else None
        return {"sizes": brain.network.sizes, "parameters": brain.network.parameters}

    return ask


def plays_by_instinct(answer, rng):
    said = answer(seed := rng.getrandbits(32), lines=50_000_000)
    if not isinstance(said, dict):
        raise grading.malformed(said, "a `Brain`")
    game = SecretGame(seed)
    brain = Brain(game.board, said["sizes"][1:-1])
    if tuple(said["sizes"]) != brain.network.sizes:
        raise Wrong(f"Its layers have the sizes {said['sizes']}. Make it with `Brain(game.board)`.")
    brain.network.parameters, won = said["parameters"], 0
    for number, state in enumerate(openings(TEST_GAMES, rng)):
        while state.moves:
            priors = brain.evaluate(Disguised(state, game))[0] if state.player == number % 2 else None
            state = state.after(max(priors, key=priors.get) if priors else careful_move(state, rng))
        won += state.winner == number % 2
    score = round(100 * won / TEST_GAMES)
    return ladder(
        score,
        RUNGS,
        f"With no search, it won {score}% of the games.",
        UNTRAINED if score < 20 else None,
        MARGIN,
    )


def our_course(game, rng):
    brain, buffer = Brain(game.board), []
    while game.left > 0:
        alphazero.alphazero_round(brain, buffer, [rng.choice(game.starts)], rng, studies=4)
    return brain


crash_course = Exercise(
    "crash_course",
    "Challenge: a short course",
    [Criterion("Trains priors that win with no search", 3, plays_by_instinct)],
    hints={
        "where do I start?": "Make a brain and an empty buffer. While `game.left` is above 0, run "
        "`alphazero_round` on one random start.",
        "how do I win more?": "Much study of a few games learns them by heart. Try few `studies` while the "
        "buffer is small, a lower `rate`, and some rounds at the end with no games at all.",
    },
    symptoms={OVERSPENT: Mistake("goes over the budget", "Test `game.left` before *each* game.")},
    driver=training,
    library=our_course,
    uses={
        name: grading.untraced(f)
        for name, f in (ROUND_PIECES | {"alphazero_round": alphazero.alphazero_round}).items()
    },
    seconds=60,
)

against_minimax = prediction(
    "against_minimax",
    "Prediction: against minimax",
    "most",
    "The value head sees dangers that are many turns away, and the search checks the near ones.",
    ["a few", "most"],
)

EXERCISES = [
    *(puct_move, guided_search, training_targets, self_play, remember, alphazero_round, zero_agent),
    *(against_minimax, crash_course),
]
