"""The agent that switches strategies, and the selectors that tell it which: written rules, and networks."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from coursekit.algorithms.perceptron import Perceptron, parameter_count
from coursekit.core.agent import Decision, PerGame
from coursekit.core.budget import Budget
from coursekit.core.errors import InputError, unknown
from coursekit.core.scene import Shape
from coursekit.games.mario import scene
from coursekit.games.mario.observation import Observation
from coursekit.games.mario.strategies import MAX_STRATEGIES, NAMES, STRATEGIES, Node, Senses, Strategy

Selector = Callable[[Senses], str]  # it names a strategy

SIZES = (len(Senses._fields), 20, len(STRATEGIES))
WORK = 600  # simulations for each tick, by default. What is not used is saved


class Strategist:
    """It sees only the competition's observation, and asks its selector afresh in every tick."""

    def __init__(self, selector: Selector, strategies: Sequence[Strategy], budget: Budget) -> None:
        from coursekit.games.mario import pilot, search  # the compiler is slow to import

        self.kernels, self.search, self.selector, self.strategies = pilot, search, selector, strategies
        self.names = [strategy.name for strategy in strategies]
        self.work = WORK if np.isinf(budget.work) else budget.work
        self.pilot: Any = None
        self.tree = search.new_tree()

    def __call__(self, seen: Observation) -> Decision:
        if self.pilot is None:
            self.pilot = self.kernels.new_pilot(seen.x, seen.y, seen.mode, self.work)
        pilot, enemies = self.pilot, np.array(seen.enemies, np.float32).reshape(-1, 3)
        self.kernels.perceive(
            pilot, seen.x, seen.y, seen.mode, seen.on_ground, seen.may_jump, seen.tiles(detail=0), enemies
        )
        name = self.selector(Senses(*pilot["senses"].tolist()))
        if name not in self.names:
            raise unknown("strategy", str(name)[:40], self.names)
        choice, before = self.names.index(name), int(pilot["simulations"])
        if choice >= len(STRATEGIES):
            self.pursue(choice, seen)
        buttons = self.kernels.steer(pilot, self.tree, choice)
        in_force = self.names[pilot["plan"]["strategy"]]
        notes = {name: float(name == in_force) for name in self.names}
        return Decision(buttons, self.sketch, notes | {"simulations": int(pilot["simulations"]) - before})

    def pursue(self, choice: int, seen: Observation) -> None:
        """Plan for a strategy in plain Python, with the search uncompiled."""
        strategy, pilot, tree = self.strategies[choice], self.pilot, self.tree
        target = strategy.target(seen) if strategy.target else (seen.x, seen.y)
        if target is not None:
            self.kernels.offer(pilot, choice, *map(float, target))
        if self.kernels.begin_detour(pilot, tree, choice):
            self.search.search.py_func(  # type: ignore[attr-defined]
                pilot["mind"],
                tree,
                lambda node: bool(strategy.goal(_plain(node))),
                lambda before, after: float(strategy.cost(_plain(before), _plain(after))),
                lambda node: float(strategy.heuristic(_plain(node))),
            )
            self.kernels.end_detour(pilot, tree, choice)

    def sketch(self) -> list[Shape]:
        plan, mario = self.pilot["plan"], self.pilot["mind"]["state"]["core"]["mario"]
        strategy, target = self.strategies[plan["strategy"]], self.pilot["targets"][plan["strategy"]]
        ahead = plan["trail"][plan["step"] - 1 : plan["length"]].tolist()
        path = [(float(mario["x"]), float(mario["y"])), *ahead]
        ring = (float(target["x"]), float(target["y"])) if target["count"] else None
        return scene.strategy_overlay(strategy.name, strategy.colour, path, ring)


def _plain(node: Any) -> Node:
    return Node._make(node.item()[: len(Node._fields)])


def selecting(selector: Selector | Perceptron, extra: Sequence[Strategy] = ()) -> PerGame:
    """The agent for a rule or a network, which may choose among the `extra` strategies too."""
    strategies = (*STRATEGIES, *extra)
    names = [strategy.name for strategy in strategies]
    if len(set(names)) < len(names) or len(names) > MAX_STRATEGIES:
        raise InputError(f"There may be up to {MAX_STRATEGIES} strategies, each with a name of its own.")
    rule = as_selector(selector, names) if isinstance(selector, Perceptron) else selector
    return PerGame(lambda rng, budget: Strategist(rule, strategies, budget))


def as_selector(network: Perceptron, names: Sequence[str] = NAMES) -> Selector:
    """It rescales the senses, and names the strategy with the highest output."""
    from coursekit.games.mario import trial

    if (network.sizes[0], network.sizes[-1]) != (len(Senses._fields), len(names)):
        raise InputError(f"The network needs {len(Senses._fields)} inputs and {len(names)} outputs.")
    brain = trial.new_brain(network.sizes, network.parameters)
    return lambda senses: names[trial.choose(brain, np.array(senses, float))]


def always(name: str) -> Selector:
    return lambda senses: name


def constant(name: str) -> Perceptron:
    """The same as a network, for compiled games."""
    network = Perceptron(SIZES, np.zeros(parameter_count(SIZES), np.float32))
    _, (_, biases) = network.layers()
    biases[NAMES.index(name)] = 1
    return network


def nearest_first(senses: Senses) -> str:
    """The written rule that evolution has to beat: go for whichever is nearer, a coin or an enemy."""
    if senses.coins or senses.enemies:
        return "coin" if senses.coin_distance < senses.enemy_distance else "enemy"
    return "speed"
