"""Any `Game` as a search problem, a game tree or a world to learn in, and agents that are built on those.

Whether a game suits an algorithm is found by playing it: first in a few random games, so that a refusal
comes at once, and then at every step that the algorithm takes.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from random import Random
from typing import Any, Self

from coursekit.algorithms import mcts
from coursekit.algorithms.deepening import iterative_deepening
from coursekit.algorithms.minimax import best_move
from coursekit.algorithms.rl import Table, epsilon_greedy
from coursekit.core.agent import Agent, Decision, PerGame, final_answer
from coursekit.core.arguments import finite_number, whole_number
from coursekit.core.budget import Budget, Meter
from coursekit.core.chance import DRAW_BITS, Chance, derive_seed
from coursekit.core.errors import InputError, brief
from coursekit.core.game import Action, Game, IllegalAction, Player, Ranges

TRIAL_GAMES, TRIAL_TICKS = 3, 100
USUAL_WORK, MAX_DEPTH = 5000, 100  # steps of the game for each decision, and turns ahead
USUAL_SIMULATIONS = 1000
WIN = 1e9  # above any evaluation


def lead(game: Game[Any], state: Any, seat: Player = 0) -> float:
    """A player's score, less that of the best rival."""
    scores = list(game.scores(state))
    own = scores.pop(seat)
    return own - max(scores, default=0)


class _Rules:
    """A game's rules, which refuse whatever the algorithm cannot handle."""

    def __init__(self, game: Game[Any], algorithm: str, players: int | None = None) -> None:
        if not isinstance(game, Game):
            raise InputError(f"This needs a Game, as `coursekit.make` gives, and not {game!r:.60}.")
        self.game, self.algorithm = game, algorithm
        if players and len(game.players) != players:
            raise self.refusal(f"the number of players is {len(game.players)}, and not {players}")
        self._no_chance = _NoChance(lambda: self.refusal("chance decides where a move leads"))

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.algorithm} does not suit {self.game.name}, because {reason}.")

    def mover(self, state: Any) -> Player:
        first, *others = self.game.to_move(state)
        if others:
            raise self.refusal("its players make simultaneous moves")
        return first

    def actions(self, state: Any, player: Player) -> Sequence[Action]:
        legal = self.game.legal_actions(state, player)
        if isinstance(legal, Ranges):
            raise self.refusal("its actions are continuous, so they cannot be listed")
        return legal

    def moves(self, state: Any) -> Sequence[Action]:
        return () if self.game.is_over(state) else self.actions(state, self.mover(state))

    def after(self, state: Any, move: Action) -> Any:
        return self.game.step(state, (move,), self._no_chance)

    def hides(self, state: Any) -> bool:
        views = (self.game.observe(state, player) for player in range(len(self.game.players)))
        return not all(view is state or (type(view) is type(state) and view == state) for view in views)

    def trial_states(self, start: Any) -> list[Any]:
        """The states of a few random games."""
        rng, states = Random(0), []
        for state in repeat(start, TRIAL_GAMES):
            for _ in range(TRIAL_TICKS):
                if not (moves := self.moves(state)):
                    break
                state = self.after(state, rng.choice(moves))
                states.append(state)
        return states

    def hashable(self, thing: Any, advice: str) -> Any:
        try:
            hash(thing)
        except TypeError:
            raise self.refusal(f"a {type(thing).__name__} cannot be a key of a table. {advice}") from None
        return thing


class _NoChance(Chance):
    """Rules may look at the coming draws, but to use one is an error.

    The draws vary, because rules may look on and on until they find one that suits them.
    """

    def __init__(self, error: Callable[[], InputError]) -> None:
        super().__init__(map(Random(0).getrandbits, repeat(DRAW_BITS)))
        self._error = error

    def take(self, count: int) -> list[int]:
        if count:
            raise self._error()
        return []


@dataclass(frozen=True)
class GameProblem:
    """What `as_problem` gives. Every step costs 1."""

    _rules: _Rules
    start: Any
    is_goal: Callable[[Any], bool]
    _actions: Callable[[Any], Iterable[Action]]

    def successors(self, state: Any) -> list[tuple[Action, Any, float]]:
        actions = () if self._rules.game.is_over(state) else self._actions(state)
        return [(action, self._rules.after(state, action), 1) for action in actions]


@brief
def as_problem(
    game: Game[Any],
    state: Any = None,
    *,
    goal: Callable[[Any], bool] | None = None,
    actions: Callable[[Any], Iterable[Action]] | None = None,
    seed: int = 0,
) -> GameProblem:
    """A game of one player and no chance, for `astar` and the other searches.

    Args:
        game: As `coursekit.make` gives it.
        state: Where the search starts. The default is the first state.
        goal: The goal test. The default is to win, or to finish a game that has no `winner` of its own.
        actions: Those worth trying in a state. The default is all the legal ones.
        seed: For a game whose first state is random.
    """
    rules = _Rules(game, "A search for a path", players=1)
    start = game.start(Chance.seeded(seed)) if state is None else state
    rules.hashable(start, "Make the state of tuples and frozensets")
    if any(map(rules.hides, rules.trial_states(start))):
        # What the player cannot see still follows from the map, unless it was dealt at random.
        game.start(_NoChance(lambda: rules.refusal("its random start is hidden information")))

    def is_won(state: Any) -> bool:
        return game.is_over(state) and (type(game).winner is Game.winner or game.winner(state) == 0)

    return GameProblem(rules, start, goal or is_won, actions or rules.moves)


class GameTree:
    """What `as_tree` gives: a `state` of the game, with the `player` to move and the legal `moves`."""

    def __init__(self, rules: _Rules, state: Any, meter: Meter) -> None:
        self._rules, self.state, self._meter = rules, state, meter
        self.moves = rules.moves(state)
        self.player = rules.mover(state) if self.moves else 0

    def after(self, move: Action) -> Self:
        self._meter.spend()
        return self.at(self._rules.after(self.state, move))

    def at(self, state: Any) -> Self:
        """Another state of the same game."""
        return type(self)(self._rules, state, self._meter)

    @property
    def winner(self) -> Player | None:
        """None in a draw, and while the game goes on."""
        return None if self.moves else self._rules.game.winner(self.state)

    @property
    def lead(self) -> float:
        """The first player's score, less the second's."""
        return lead(self._rules.game, self.state)


@brief
def as_tree(game: Game[Any], state: Any = None, *, seed: int = 0) -> GameTree:
    """A game of two players who take turns, with no chance and nothing hidden, for minimax and MCTS.

    Args:
        game: As `coursekit.make` gives it.
        state: The root of the tree. The default is the first state.
        seed: For a game whose first state is random.
    """
    rules = _Rules(game, "A search of the game tree", players=2)
    root = game.start(Chance.seeded(seed)) if state is None else state
    if any(map(rules.hides, rules.trial_states(root))):
        raise rules.refusal("it has hidden information: what a player observes is not the whole state")
    return GameTree(rules, root, Meter(Budget()))


@brief
def alphabeta_agent(
    game: Game[Any], evaluate: Callable[[Any], float] | None = None, depth: int = MAX_DEPTH
) -> PerGame:
    """An agent for either seat of any game that suits `as_tree`. It deepens until its budget is spent.

    Args:
        game: As `coursekit.make` gives it.
        evaluate: What an unfinished state is worth to the first player. The default is that player's lead.
        depth: The most turns to look ahead. Several moves in a row by one player are one turn.
    """
    rules, depth = as_tree(game)._rules, whole_number("depth", depth, 1, MAX_DEPTH)
    guess = evaluate or (lambda state: lead(game, state))

    def alphabeta(rng: Random, budget: Budget) -> Agent:
        def agent(state: Any) -> Decision:
            root = GameTree(rules, state, Meter(budget.or_work(USUAL_WORK)))
            root.moves = rng.sample(root.moves, len(root.moves))  # so that ties fall at random
            return _deepest_choice(game, root, guess, depth)

        return agent

    return PerGame(alphabeta, game)


def _deepest_choice(game: Game[Any], root: GameTree, guess: Callable[[Any], float], limit: int) -> Decision:
    """Iterative deepening. It ends early if a search has met only finished games, or has found a win."""
    guesses = 0

    def value(leaf: GameTree) -> float:
        nonlocal guesses
        if leaf.moves:
            guesses += 1
            return guess(leaf.state)
        return {0: WIN, 1: -WIN, None: 0}[game.winner(leaf.state)] + leaf.lead

    def search(depth: int) -> bool:
        """Put the best move first, where it prunes most, and say whether it is final."""
        nonlocal guesses
        guesses = 0
        move, worth = best_move(root, depth, value)
        root.moves = [move, *(other for other in root.moves if other != move)]
        return not guesses or (worth if root.player == 0 else -worth) > WIN / 2

    finished = list(iterative_deepening(search, range(1, limit + 1), is_final=bool))
    return Decision(root.moves[0], notes={"depth": len(finished)})


@brief
def mcts_agent(game: Game[Any], c: float = mcts.CURIOSITY) -> PerGame:
    """UCT, for either seat of any game that suits `as_tree`. A budget's work is counted in simulations.

    Args:
        game: As `coursekit.make` gives it.
        c: How much the search explores. Results are 1 for a win and -1 for a loss.
    """
    tree, c = as_tree(game), finite_number("c", c, 0)

    def uct(rng: Random, budget: Budget) -> Agent:
        grow = partial(mcts.simulate, rng=rng, c=c)
        return lambda state: mcts.think(mcts.Node(tree.at(state)), grow, budget.or_work(USUAL_SIMULATIONS))

    return PerGame(uct, game)


class GameWorld:
    """What `as_world` gives. `state` is the game's own state in the present episode."""

    def __init__(
        self,
        rules: _Rules,
        opponent: Agent | PerGame | None,
        seat: Player,
        describe: Callable[[Any], Hashable],
        seed: int,
        ticks: int,
    ) -> None:
        self._rules, self.game, self.opponent = rules, rules.game, opponent
        self.seat, self.describe, self.seed, self.ticks = seat, describe, seed, ticks
        self.episodes = 0

    def reset(self) -> tuple[Any, Sequence[Action]]:
        seed = derive_seed(self.seed, "episode", self.episodes)
        self.episodes, self._tick = self.episodes + 1, 0
        self._chance, self._rng = Chance.seeded(seed), Random(seed)
        self._rivals = [
            self.opponent.make(self._rng, Budget()) if isinstance(self.opponent, PerGame) else self.opponent
            for _ in self.game.players
        ]
        self.state = self.game.start(self._chance)
        return self._await_turn()

    def step(self, action: Action) -> tuple[float, Any, Sequence[Action]]:
        if self._is_done():
            raise InputError("This episode is over. `reset` begins the next.")
        before = lead(self.game, self.state, self.seat)
        self._play_tick(action)
        seen, actions = self._await_turn()
        return lead(self.game, self.state, self.seat) - before, seen, actions

    def _is_done(self) -> bool:
        return self.game.is_over(self.state) or self._tick >= self.ticks

    def _await_turn(self) -> tuple[Any, Sequence[Action]]:
        while not self._is_done() and self.seat not in self.game.to_move(self.state):
            self._play_tick(None)
        actions = () if self._is_done() else self._rules.actions(self.state, self.seat)
        seen = self.describe(self.game.observe(self.state, self.seat))
        return self._rules.hashable(seen, "Pass a `describe` that turns an observation into a tuple"), actions

    def _play_tick(self, own: Action) -> None:
        actions = [
            self._checked(player, own if player == self.seat else self._reply(player))
            for player in self.game.to_move(self.state)
        ]
        self.state, self._tick = self.game.step(self.state, actions, self._chance), self._tick + 1

    def _reply(self, player: Player) -> Action:
        if rival := self._rivals[player]:
            return final_answer(rival(self.game.observe(self.state, player))).action
        return self._rng.choice(self._rules.actions(self.state, player))

    def _checked(self, player: Player, chosen: Action) -> Action:
        action = self.game.read_action(tuple(chosen) if isinstance(chosen, list) else chosen)
        if action not in self.game.legal_actions(self.state, player):
            raise IllegalAction(self.game, self.state, player, chosen)
        return action


@brief
def as_world(
    game: Game[Any],
    opponent: Agent | PerGame | None = None,
    *,
    seat: Player = 0,
    describe: Callable[[Any], Hashable] = lambda observation: observation,
    seed: int = 0,
    ticks: int | None = None,
) -> GameWorld:
    """One seat of any game whose actions can be listed, for Q-learning. A reward is a change in its `lead`.

    Args:
        game: As `coursekit.make` gives it.
        opponent: A function or a `PerGame`, which plays every other seat. The default moves at random.
        seat: The learner's.
        describe: Turns an observation into the learner's state. The fewer states, the sooner it learns.
        seed: Fixes the luck of every episode.
        ticks: An episode ends after this many. The default is the game's time limit.
    """
    rules = _Rules(game, "Q-learning")
    if not (opponent is None or callable(opponent) or isinstance(opponent, PerGame)):
        raise InputError(f"The opponent here is a function or a PerGame, and not {opponent!r:.60}.")
    seat = whole_number("seat", seat, 0, len(game.players) - 1)
    ticks = game.time_limit if ticks is None else whole_number("ticks", ticks, 1, 10**9)
    GameWorld(rules, opponent, seat, describe, seed, ticks).reset()  # a trial
    return GameWorld(rules, opponent, seat, describe, seed, ticks)


def greedy_agent(world: GameWorld, Q: Table) -> PerGame:
    """The agent that takes the best action in a table that was learned in `world`.

    It finds the legal actions from what it observes, as the `random` agent does.
    """

    def greedy(rng: Random, budget: Budget) -> Agent:
        def agent(observation: Any) -> Action:
            state, actions = world.describe(observation), world._rules.actions(observation, world.seat)
            return epsilon_greedy({action: Q.get((state, action), 0.0) for action in actions}, 0, rng)

        return agent

    return PerGame(greedy, world.game)
