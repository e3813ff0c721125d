"""The textbook algorithms in plain Python, blind to any game.

`minimax` and `anytime` are modules, so the functions are `minimax.minimax` and `anytime.anytime`.
`alphabeta` is for players who take turns, and `simultaneous.alphabeta` for those who move at once.
"""

from importlib import import_module
from typing import Any

# Each module loads on first use. A sandbox starts for every student, and most never need numpy.
_NAMES = {
    "algorithms.search": (
        "astar best_first breadth_first depth_first greedy path_cost steps_along uniform_cost weighted_astar"
    ),
    "algorithms.heuristics": "inconsistencies overestimates true_costs",
    "algorithms.trace": "Trace Watched",
    "algorithms.lazy": "lazy_search",
    "algorithms.minimax": "alphabeta best_move",
    "algorithms.simultaneous": "expectimax maximin",
    "algorithms.deepening": "iterative_deepening",
    "algorithms.rl": (
        "discounted_returns epsilon_greedy experience_replay lambda_returns linear_episode linear_update "
        "linear_value q_update run_episode sarsa_update"
    ),
    "algorithms.mdp": (
        "action_value backward_induction bellman_backup evaluate_policy greedy_policy policy_iteration "
        "sample value_iteration"
    ),
    "algorithms.mcts": "Node flat_monte_carlo most_visited outcome rollout side uct upper_bound",
    "algorithms.alphazero": "alphazero_round guided_search self_play",
    "algorithms.brain": "Board Brain",
    "algorithms.network": "Network",
    "algorithms.worlds": "PROBES",
    "algorithms.dqn": "Memory dqn_round probed",
    "algorithms.ppo": "collect ppo_round shuffled_batches",
    "algorithms.filtering": "bayes draw elapse exact_filter particle_step shares total_variation",
    "algorithms.neural": "Adam Perceptron backward forward",
    "algorithms.evolution": "first_generation mutant mutate next_generation",
    "algorithms.imitation": "dagger_examples",
    "algorithms.ratings": "bradley_terry expected_score paired_difference",
    "algorithms.adapters": "alphabeta_agent as_problem as_tree as_world greedy_agent mcts_agent",
    "core.budget": "Meter OutOfBudget",
}
_HOMES = {name: f"coursekit.{module}" for module, names in _NAMES.items() for name in names.split()}
_MODULES = ("anytime", "minimax", "simultaneous")

__all__ = [*_HOMES, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"{__name__} has no {name!r}.")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
