"""Lesson 17: Monte Carlo tree search."""

import math
from functools import partial
from random import Random

import coursekit
from coursekit import grading
from coursekit.algorithms import as_tree, mcts
from coursekit.algorithms.mcts import Node, side
from coursekit.core.chance import Chance
from coursekit.grading import Criterion, Exercise, Mistake, Wrong, ladder, matches, prediction, toys
from coursekit.grading.host import home_of, swapped
from coursekit.grading.toys import DRAWN, LOST, WON, blue, orange

GAME = "football"


def finishing(value, choose=lambda moves, rng: rng.choice(moves), most=99):
    """A rollout that gives `value(first position, last position)`."""

    def rollout(position, rng):
        end = position
        for _ in range(most):
            end = end.after(choose(end.moves, rng)) if end.moves else end
        return value(position, end)

    return rollout


def for_blue(start, end):
    return mcts.outcome(end)


ENDINGS = [
    WON,
    LOST,
    DRAWN,
    orange(WON),
    blue(orange(blue(LOST))),
    blue(WON, LOST),
    orange(blue(WON, WON, LOST), DRAWN),
]
ROLLOUTS = [(position, Random(0)) for position in ENDINGS]
rolls_fairly = matches(
    mcts.rollout,
    ROLLOUTS,
    same=grading.same_shares,
    describe=lambda position, rng: f"The game was: {position}.",
)
rollout = Exercise(
    "rollout",
    "A rollout",
    [
        Criterion(
            "Finishes the game at random", 2, grading.all_of(rolls_fairly, grading.repeatable(ROLLOUTS[-1:]))
        )
    ],
    hints={
        "I'd like an outline": "While `position.moves` is not empty, replace `position` with the one after "
        "`rng.choice(position.moves)`. Then turn `position.winner` into 1, −1 or 0."
    },
    mistakes=[
        Mistake(
            "returns the winner, not the value",
            "The winner is a player's number. Blue's win, which is 0, has the value 1.",
            finishing(lambda start, end: end.winner),
        ),
        Mistake(
            "counts a draw as a win or a loss",
            "A winner of `None` is worth 0. Note that `not winner` is true for both 0 and `None`.",
            finishing(lambda start, end: 1 if end.winner == 0 else -1),
            finishing(lambda start, end: -1 if end.winner else 1),
        ),
        Mistake(
            "does not give the value for blue",
            "Blue's win is 1 and orange's is −1, whoever is to move.",
            finishing(lambda start, end: side(start.player) * mcts.outcome(end)),
            finishing(lambda start, end: -mcts.outcome(end)),
        ),
        Mistake(
            "always takes the same move",
            "Choose each move with `rng.choice`.",
            finishing(for_blue, lambda moves, rng: moves[0]),
        ),
        Mistake("plays only one move", "Go on until there are no moves.", finishing(for_blue, most=1)),
    ],
    driver=grading.sampled(300),
    library=mcts.rollout,
)


def bounding(formula):
    return lambda mean, n, N, c: formula(mean, n, N, c) if n else math.inf


def bounds(rng):
    yield from ((0.5, 4, 100, 2), (0, 0, 5, 1.4), (0, 0, 0, 1.4), (-0.5, 1, 1, 1.4), (0.25, 9, 30, 0))
    for _ in range(5):
        yield rng.randint(-9, 9) / 10, rng.randint(2, 20), rng.randint(21, 900), rng.choice([0.5, 3])


UNTRIED = Mistake("fails on an arm that was never tried", "Test for that first, and return `math.inf`.")
upper_bound = Exercise(
    "upper_bound",
    "The upper confidence bound",
    [Criterion("Adds the right bonus", 1, matches(mcts.upper_bound, bounds))],
    hints={
        "which logarithm?": "The natural one, `math.log`. It and the division are both under `math.sqrt`."
    },
    mistakes=[
        Mistake(
            "swaps the two counts",
            "The logarithm is of `total`, and it is divided by this arm's `tries`.",
            bounding(lambda mean, n, N, c: mean + c * math.sqrt(math.log(n) / N)),
        ),
        Mistake(
            "puts the wrong things under the root",
            "Check your brackets. The root is of ln(N) / n, and `c` multiplies the root.",
            bounding(lambda mean, n, N, c: mean + c * math.sqrt(math.log(N)) / n),
            bounding(lambda mean, n, N, c: mean + c * math.sqrt(math.log(N / n))),
            bounding(lambda mean, n, N, c: mean + math.sqrt(c * math.log(N) / n)),
        ),
        Mistake(
            "uses another logarithm",
            "ln is the natural logarithm, `math.log`.",
            *(bounding(lambda m, n, N, c, b=b: m + c * math.sqrt(math.log(N, b) / n)) for b in (2, 10)),
        ),
        UNTRIED.like(lambda mean, n, N, c: mcts.upper_bound(mean, n, N, c) if n else 0),
    ],
    symptoms={"ZeroDivisionError|math domain error|expected a positive input": UNTRIED},
    library=mcts.upper_bound,
)


def scripted(play_bandit):
    """Each arm pays what its list says, in order. It gives the result, and the arms that were pulled."""

    def ask(payouts, rounds, c):
        pulled = []

        def pull(arm):
            if arm not in range(len(payouts)):
                raise Wrong(f"It pulled {arm!r:.30}, which is not the number of an arm.")
            pulled.append(arm)
            return payouts[arm][(pulled.count(arm) - 1) % len(payouts[arm])]

        return play_bandit(pull, len(payouts), rounds, c), pulled

    return ask


def bandits(rng):
    """The first is long enough to tell the mistakes apart."""
    yield [[0.9, 0.1, 0.3], [0.2, 0.7], [0.5, -0.4, 0.6]], 60, 0.7
    for arms, rounds, c in ((2, 12, 0), (3, 30, 0.5), (4, 60, 1.4)):
        yield [[round(rng.uniform(-1, 1), 3) for _ in range(7)] for _ in range(arms)], rounds, c


SUMS = Mistake(
    "uses the sum of the rewards as the mean", "Divide an arm's winnings by its own number of tries."
)
LATEST = Mistake("remembers only the latest reward", "An arm's mean is over all of its pulls.")
ALL_ROUNDS = Mistake(
    "counts pulls that it has not made", "`total` is the number of pulls so far. In the first round it is 0."
)
GREEDY = Mistake("never explores", "Choose by `upper_bound`, with the `c` that you are given.")
PULLS = Mistake(
    "makes the wrong number of pulls", "Call `pull` once in each round. Every call is a new pull."
)
NOT_COUNTS = Mistake("does not return the counts", "Return a list with the number of pulls of each arm.")


def first_slip(pulled, payouts, c, mean=lambda won: sum(won) / len(won), total=lambda done: done):
    """The first round in which an arm was pulled that did not have the highest bound, and those bounds."""
    for done, arm in enumerate(pulled):
        won = [(pays * done)[: pulled[:done].count(a)] for a, pays in enumerate(payouts)]
        hopes = [mcts.upper_bound(mean(w) if w else 0, len(w), total(done), c) for w in won]
        if hopes[arm] < max(hopes) - 1e-9:
            return done, hopes
    return None


def is_optimistic(result, payouts, rounds, c):
    said, pulled = result
    if len(pulled) != rounds:
        raise Wrong(f"It made {len(pulled)} pulls in {rounds} rounds.", PULLS if pulled else None)
    if slip := first_slip(pulled, payouts, c):
        fits = [
            (not first_slip(pulled, payouts, c, mean=sum), SUMS),
            (not first_slip(pulled, payouts, c, mean=lambda won: won[-1]), LATEST),
            (not first_slip(pulled, payouts, c, total=lambda done: rounds), ALL_ROUNDS),
            (not first_slip(pulled, payouts, c, total=lambda done: done + 1), ALL_ROUNDS),
            (not first_slip(pulled, payouts, 0), GREEDY),
        ]
        done, hopes = slip
        finding = f"After the arms {pulled[:done]}, the bounds were {[round(h, 5) for h in hopes]}"
        raise Wrong(f"{finding}, but it pulled arm {pulled[done]}.", grading.likely(fits))
    if grading.difference(said, counts := [pulled.count(arm) for arm in range(len(payouts))]):
        cause = grading.NO_RETURN if said is None else NOT_COUNTS
        raise Wrong(f"It returned {grading.shown(said)}, but its pulls were {counts}.", cause)
    return True


WORDS = "The arms paid {}, each going round its own list, for {} rounds with c = {}."
play_bandit = Exercise(
    "play_bandit",
    "Playing a bandit",
    [
        Criterion(
            "Always pulls an arm with the highest bound",
            3,
            matches(mcts.play_bandit, bandits, valid=is_optimistic, describe=WORDS.format),
        )
    ],
    hints={
        "what do I need to remember?": "Two lists: each arm's number of tries, and the sum of its rewards.",
        "I'd like an outline": "In each round: work out every arm's bound, find the highest, pull that arm "
        "once, and update its two numbers. An arm with no tries has no mean, so give `upper_bound` a 0.",
    },
    symptoms={"ZeroDivisionError": Mistake("divides by no tries", "Use 0 as the mean of an untried arm.")},
    driver=scripted,
    library=mcts.play_bandit,
    uses={"upper_bound": mcts.upper_bound},
)


def by_its_move(select_child):
    def ask(node, c):
        child = select_child(node, c)
        return next((f"the child after {move}" for move, one in node.children.items() if one is child), child)

    return ask


def selecting(appeal):
    return lambda node, c: max(node.children.values(), key=lambda child: appeal(node, child, c))


def hope(sign, node, child, c):
    return mcts.upper_bound(sign * child.mean, child.visits, node.visits, c)


def choices(rng):
    yield toys.searched(blue(orange(WON), orange(WON)), (10, 2), (10, 6)), 1
    yield toys.searched(orange(blue(WON), blue(WON)), (10, 2), (10, 6)), 1
    for player in (blue, orange):
        yield toys.searched(player(blue(WON), orange(WON), blue(WON)), (40, 12), (2, 0), (40, -16)), 1
    for _ in range(40):
        position = rng.choice([blue, orange])(*(rng.choice([blue, orange])(WON) for _ in range(3)))
        counts = [(n, round(rng.uniform(-n, n) * 0.6, 2)) for n in rng.sample(range(1, 30), 3)]
        yield toys.searched(position, *counts), rng.choice([0.3, 1, 3])


select_child = Exercise(
    "select_child",
    "Select",
    [
        Criterion(
            "Finds the chooser's highest bound",
            2,
            matches(mcts.select_child, choices, describe=lambda node, c: f"{toys.in_words(node)} c is {c}."),
        )
    ],
    hints={
        "what does orange do?": "Orange wants the highest bound of *its own* value, which is `-child.mean`.",
        "I'd like an outline": "Find a sign from `node.position.player`. Take the `max` of "
        "`node.children.values()`, with `upper_bound` in its `key`.",
    },
    mistakes=[
        Mistake(
            "chooses for blue on orange's turn",
            "Then orange would be helping blue. When orange chooses, change the sign of each mean.",
            selecting(partial(hope, 1)),
        ),
        Mistake(
            "makes orange a pessimist",
            "Only the mean changes its sign. The bonus for few visits is added for both players.",
            selecting(lambda node, child, c: side(node.position.player) * hope(1, node, child, c)),
        ),
        Mistake(
            "takes the sign from the child",
            "It is the player at `node` who chooses. After a bounce, the same player moves in the child too.",
            *(
                selecting(lambda n, one, c, s=s: hope(s * side(one.position.player), n, one, c))
                for s in (1, -1)
            ),
        ),
        Mistake(
            "uses the total in place of the mean",
            "The first argument of `upper_bound` is `child.mean`, with its sign.",
            selecting(
                lambda n, one, c: mcts.upper_bound(
                    side(n.position.player) * one.total, one.visits, n.visits, c
                )
            ),
        ),
        GREEDY.like(lambda node, c: mcts.select_child(node, 0)),
        Mistake(
            "returns the move, not the node",
            "Looping over a dictionary gives its keys. The nodes are `node.children.values()`.",
            lambda node, c: next(m for m, one in node.children.items() if one is mcts.select_child(node, c)),
        ),
    ],
    driver=by_its_move,
    library=mcts.select_child,
    uses={"upper_bound": mcts.upper_bound},
)


def on_counts(back_up):
    """Each node is given as (player, visits, total), and comes back as (visits, total)."""

    def ask(counts, value):
        path = [Node(toys.Toy(player, (WON,)), visits, total) for player, visits, total in counts]
        back_up(list(path), value)
        return [(node.visits, node.total) for node in path]

    return ask


def crediting(credit):
    def back_up(path, value):
        for place, node in enumerate(path):
            node.visits, node.total = node.visits + 1, node.total + credit(path, place, value)

    return back_up


PATHS = [
    ([(0, 0, 0)], 1),
    ([(0, 5, 2), (1, 3, -1), (1, 0, 0)], -1),
    ([(1, 9, 0), (0, 1, 1)], 1),
    ([(0, 2, 2)], 0),
]
back_up = Exercise(
    "back_up",
    "Back up",
    [
        Criterion(
            "Counts the result in every node",
            1,
            matches(
                mcts.back_up,
                PATHS,
                describe="The path's (player, visits, total) were {}, and the value {}. Here are the visits "
                "and totals that it left.".format,
            ),
        )
    ],
    hints={"I'd like an outline": "For each node, add 1 to `visits` and the value to `total`."},
    mistakes=[
        Mistake(
            "changes the sign on the way",
            "Every total is for blue, so every node gets the same value.",
            crediting(lambda path, place, value: value * (-1) ** place),
            crediting(lambda path, place, value: value * (-1) ** (len(path) - 1 - place)),
            crediting(lambda path, place, value: value * side(path[place].position.player)),
        ),
        Mistake(
            "replaces the total",
            "The total is the sum of all the results so far. Add to it.",
            crediting(lambda path, place, value: value - path[place].total),
        ),
        Mistake(
            "counts only wins",
            "A loss is −1, and must be added too.",
            crediting(lambda path, place, value: value > 0),
        ),
        Mistake(
            "leaves out a part of the path",
            "Every node counts it, from the root to the newest.",
            *(
                lambda path, value, part=part: mcts.back_up(path[part], value)
                for part in (slice(1, None), slice(-1))
            ),
        ),
    ],
    driver=on_counts,
    library=mcts.back_up,
)

PIECES = {name: getattr(mcts, name) for name in ("rollout", "upper_bound", "select_child", "back_up")}
NOT_THE_ROOT = Mistake("does not return the root", "Keep the root in a variable of its own, and return that.")
MISCOUNTS = Mistake(
    "loses simulations", "Each one is backed up through the root, even if it ends a finished game."
)
FORGETS_PATH = Mistake(
    "leaves a node out of the path", "Every node that you go through joins it, and the new one too."
)
MANY_AT_ONCE = Mistake("adds several nodes at once", "One simulation tries one new move.")
RETRIES = Mistake("replaces a child that it had", "Expand with a move that is *not* in `node.children` yet.")
TOO_SOON = Mistake("goes deeper too soon", "Select only while *all* of a node's moves have been tried.")
FLAT = Mistake(
    "never goes deeper", "Selection is a loop: go on down while the node's moves have all been tried."
)
WRONG_PLACE = Mistake(
    "gives a child the wrong position", "It is the position of *its parent*, after the move."
)
WRONG_START = Mistake("rolls out from the wrong node", "The rollout begins at the last node of the path.")
NO_SELECTION = Mistake(
    "does not follow the bounds", "Go down by `select_child`, with the `c` that you are given."
)
PAST_THE_END = Mistake("goes on in a finished game", "With no moves there is nothing to select or to expand.")

SURE = blue(blue(WON), orange(blue(LOST)), blue(orange(DRAWN)))
TRAP = blue(orange(WON, WON, WON, orange(LOST)), orange(blue(LOST, DRAWN, LOST), DRAWN))
SEARCHES = [(SURE, 1), (SURE, 3), (blue(WON), 3), (SURE, 12), (TRAP, 5), (TRAP, 9), (TRAP, 400)]


def nodes_of(tree, position, line="the root"):
    if tree["position"] != repr(position):
        raise Wrong(f"At {line}, the position is: {tree['position']}.", WRONG_PLACE)
    yield tree, position, line
    for move, child in tree["children"].items():
        if move not in position.moves or not isinstance(child, dict):
            raise Wrong(f"At {line}, `children` has {move!r:.30}: {child!r:.40}. It maps moves to nodes.")
        yield from nodes_of(child, position.after(move), f"{line}, then {move}")


def require_sound(node, position, line):
    """A node's counts are those of its children, and of the one rollout that began there."""
    children, is_root = node["children"].values(), line == "the root"
    if any(child["children"] for child in children) and len(children) < len(position.moves):
        raise Wrong(f"At {line}, it went two moves deep while a move was still untried.", TOO_SOON)
    own = node["visits"] - sum(child["visits"] for child in children)
    if position.moves and own != (not is_root):
        cause = grading.likely([(not children, FLAT), (own < 1, FORGETS_PATH), (is_root or own > 1, RETRIES)])
        raise Wrong(
            f"At {line}, there are {node['visits']} visits, and its children have {node['visits'] - own}.",
            cause,
        )
    total = node["total"] - sum(child["total"] for child in children)
    if not any(math.isclose(total, own * value) for value in position.values()):
        raise Wrong(
            f"At {line}, its own rollouts add up to {total}, which cannot happen from there.", WRONG_START
        )


def grows_soundly(answer, rng):
    for position, simulations in SEARCHES:
        with grading.showing(lambda: (f"{simulations} simulations of: {position}.", None)):  # noqa: B023
            tree = answer(position, simulations, Random(rng.random()), 1.4)
            if not (isinstance(tree, dict) and "visits" in tree):
                raise grading.malformed(tree, "a `Node`", NOT_THE_ROOT)
            if tree["position"] != repr(position):
                raise Wrong(f"It returned the node of: {tree['position']}.", NOT_THE_ROOT)
            nodes = list(nodes_of(tree, position))
            if len(nodes) > simulations + 1:
                raise Wrong(f"The tree has {len(nodes) - 1} nodes under its root.", MANY_AT_ONCE)
            if not all(node["visits"] for node, _, _ in nodes):
                raise Wrong("The tree has a node with no visits.", FORGETS_PATH)
            if tree["visits"] != simulations:
                raise Wrong(f"The root has {tree['visits']} visits.", MISCOUNTS)
            for node in nodes:
                require_sound(*node)


def follows_the_bounds(answer, rng):
    for c, low, high in ((1.4, 0.7, 1), (100, 0.45, 0.55)):
        share = answer(TRAP, 600, Random(rng.random()), c)["children"]["b"]["visits"] / 600
        if not low <= share <= high:
            finding = (
                f"With c = {c}, move b got {share:.0%} of the visits, and not {low:.0%} to {high:.0%}, in: "
                f"{TRAP}."
            )
            raise Wrong(finding, NO_SELECTION)
    grading.repeatable([(TRAP, 12, Random(0), 1.4)])(answer, rng)


uct = Exercise(
    "uct",
    "The whole search",
    [
        Criterion("Adds one node and one result in each simulation", 3, grows_soundly, basic=True),
        Criterion("Spends its visits as the bounds say", 1, follows_the_bounds),
    ],
    hints={
        "have all the moves been tried?": "Compare `len(node.children)` with `len(node.position.moves)`. "
        "In a "
        "finished game both are 0, and you must stop there too.",
        "I'd like an outline": "In each simulation, start `path` with the root. Append each child that you "
        "select. List the untried moves, and if there are any, make a child for one and append it. Roll out "
        "from `path[-1].position`, and back up.",
    },
    symptoms={"max.* empty|empty sequence": PAST_THE_END},
    driver=lambda uct: lambda *arguments: toys.written_out(uct(*arguments)),
    library=mcts.uct,
    uses=PIECES,
)

NOT_A_MOVE = Mistake("does not return a move", "The moves are the keys of `root.children`.")
FROM_THE_START = Mistake("searches the wrong position", "Give `as_tree` the `state`, as well as the game.")
BADLY_CHOSEN = Mistake("does not choose the most visited move", "Take the `max` of the children's `visits`.")


def puzzles(rng):
    """For each side of each game, positions near the end, with the one move that does not lose."""
    for name, map, player in (
        ("boxes", "3x1", 0),
        ("boxes", "3x1", 1),
        ("football", "4x4", 0),
        ("football", "4x4", 1),
    ):
        game, found = coursekit.make(name, map), 0
        while found < 2:
            position = as_tree(game, game.start(Chance.seeded(0)))
            while position.moves and not (good := only_good_moves(position, player)):
                position = position.after(rng.choice(position.moves))
            if position.moves:
                found += 1
                yield name, map, position, good


def only_good_moves(position, player):
    """In boxes, few lines are left. In football, a move scores at once."""
    if position.player != player or len(position.moves) < 3:
        return []
    if hasattr(position.state, "ball"):
        good = [move for move in position.moves if position.state.after(move).sure_winner == player]
        has_goal = any(position.after(move).winner == player for move in good)
        is_sharp = all(position.state.after(m).sure_winner is not None for m in position.moves)
        return good if has_goal and is_sharp and len(good) < len(position.moves) else []
    if len(position.moves) > 4:
        return []
    good = [move for move in position.moves if side(player) * solved(position.after(move)) > 0]
    return good if len(good) == 1 else []


def solved(position):
    best = min if position.player else max
    return (
        best(solved(position.after(move)) for move in position.moves)
        if position.moves
        else mcts.outcome(position)
    )


def finds_the_wins(answer, rng):
    for name, map, position, good in puzzles(rng):
        game = coursekit.make(name, map)
        moment = (
            f"{game.players[position.player].capitalize()} was to move, in {name}.",
            game.scene(position.state),
        )
        with grading.showing(lambda: moment):  # noqa: B023
            move, _ = answer(name, map, position.state)
            move = tuple(move) if isinstance(move, list) else move
            if move not in position.moves:
                is_a_move = move in as_tree(game).moves
                raise grading.malformed(move, "a legal move", FROM_THE_START if is_a_move else NOT_A_MOVE)
            if move not in good:
                raise Wrong(f"It played {move}, which loses. It could have won by {good[0]}.", BADLY_CHOSEN)


def watching(maker):
    """It gives the move, and the visits in the last tree that the agent's `uct` grew."""

    def ask(name, map, state, simulations=300):
        home, roots = home_of(maker) or {}, []
        search = home.get("uct")

        def recorded(*arguments, **options):
            roots.append(search(*arguments, **options))
            return roots[-1]

        with swapped(home, {"uct": recorded} if search else {}):
            move = maker(coursekit.make(name, map), simulations)(state)
        return move, [(one, child.visits) for root in roots[-1:] for one, child in root.children.items()]

    return ask


def trusts_visits(answer, rng):
    """In small searches the best mean is often another move's."""
    game = coursekit.make("boxes", "3x1")
    for simulations in range(20, 50, 2):
        move, visits = answer("boxes", "3x1", game.start(Chance.seeded(0)), simulations)
        own, most = sum(n for one, n in visits if one == move), max((n for _, n in visits), default=0)
        if own < most:
            raise Wrong(f"It played a move with {own} visits, although another had {most}.", BADLY_CHOSEN)


def our_tree_agent(game, simulations):
    rng = Random(0)
    return lambda state: mcts.most_visited(mcts.uct(as_tree(game, state), simulations, rng))


tree_agent = Exercise(
    "tree_agent",
    "A whole agent, for any game",
    [
        Criterion(
            "Finds the winning move, for both sides of two games",
            2,
            grading.all_of(finds_the_wins, trusts_visits),
        )
    ],
    hints={
        "I'd like an outline": "Give `uct` the position, the simulations and `rng`. Then take the `max` of "
        "`root.children`, with a `key` that looks up each move's visits."
    },
    symptoms={
        "'State' object has no attribute 'moves'": Mistake(
            "searches the game's own state", "`uct` needs a position: `as_tree(game, state)`."
        )
    },
    driver=watching,
    library=our_tree_agent,
    uses=PIECES | {"uct": grading.untraced(mcts.uct)},
    slow=True,
)

PUZZLES, BUDGET, RUNGS, MARGIN = 100, 1800, (62, 74, 81), 12
LENGTHS = 8, 8, 10, 32
STAKES = 6, 6, 5, 4, 2  # what a wrong move costs at first. Later ones cost 1
OVERSPENDS = Mistake("goes over the budget", "A simulation calls `after` once for each move of its rollout.")


class Secret:
    """Each position has one move that keeps the lead as it is. The others hand some of it over."""

    def __init__(self, key, lead, player, played, length):
        self._parts, self.player = (key, lead, played, length), player
        self.moves = (0, 1, 2, 3) if played < length else ()
        self.winner = None if self.moves else int(lead < 0)

    def after(self, move):
        key, lead, played, length = self._parts
        following = (key * 6364136223846793005 + 1442695040888963407 * (self.moves.index(move) + 1)) % 2**64
        stake = (STAKES[played] if played < len(STAKES) else 1) * (3 if played and key >> 50 & 1 else 1)
        cost = (move != key >> 40 & 3) * stake * (1 + (following >> 30) % 100 / 100)
        return Secret(following, lead + (cost if self.player else -cost), 1 - self.player, played + 1, length)


def sees_in_the_dark(answer, rng):
    found = overruns = 0
    for number in range(PUZZLES):
        key, player = rng.getrandbits(64), number % 2
        position = Secret(key, 3 * side(player), player, 0, LENGTHS[number // 2 % len(LENGTHS)])
        try:
            move = answer(position, BUDGET, Random(rng.random()), work=BUDGET)
        except Wrong as wrong:
            if wrong.fault != "budget":
                raise
            overruns += 1
            continue
        if not grading.is_number(move) or move not in position.moves:
            raise grading.malformed(move, "one of the moves")
        found += move == key >> 40 & 3
    summary = (
        f"It found {found} of the {PUZZLES} winning moves, which is "
        f"{(score := round(100 * found / PUZZLES))}%."
    )
    summary += f" It went over the budget in {overruns} positions." * bool(overruns)
    return ladder(score, RUNGS, summary, OVERSPENDS if overruns else None, MARGIN)


def our_guess(position, budget, rng):
    return mcts.most_visited(mcts.uct(position, budget // 32, rng))


in_the_dark = Exercise(
    "in_the_dark",
    "Challenge: in the dark",
    [Criterion("Finds the winning moves of secret games", 3, sees_in_the_dark)],
    hints={
        "how many simulations can I afford?": "A simulation calls `after` once for its new node, and once "
        "for "
        "each move of its rollout. So it costs at most the length of the game.",
        "how long is this game?": "Play it once and count, or count every call as you go. Then try other "
        "values of `c`.",
    },
    counted=[Secret.after],
    library=our_guess,
    uses=PIECES | {"uct": mcts.uct},
)

best_curiosity = prediction(
    "best_curiosity",
    "Prediction: the price of curiosity",
    0.5,
    "With less it may stay with a poor arm for ever. With more it keeps trying arms that it knows are poor.",
)
wins_against_minimax = prediction(
    "wins_against_minimax",
    "Prediction: against minimax",
    1,
    "That is with our search. Yours has other luck, so it may win one more or less.",
)

EXERCISES = [
    *(rollout, upper_bound, play_bandit, best_curiosity, select_child, back_up, uct, tree_agent),
    *(wins_against_minimax, in_the_dark),
]
