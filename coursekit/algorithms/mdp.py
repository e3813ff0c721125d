"""Planning in a Markov decision process whose rules are known: value iteration and policy iteration.

They are from Bellman, "Dynamic Programming", and Howard, "Dynamic Programming and Markov Processes".
"""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from coursekit.core.errors import InputError

State = Any
Action = Any
Values = dict[State, float]
Policy = dict[State, Action]  # for each state that has actions

TOLERANCE = 1e-6
TIE = 1e-9  # actions whose values are this near are equally good
MAX_SWEEPS = 100_000


class Outcome(NamedTuple):
    chance: float
    reward: float
    state: State


class MDP(Protocol):
    """A state with no actions is terminal, and is worth 0."""

    @property
    def states(self) -> Sequence[State]: ...

    @property
    def discount(self) -> float: ...

    def actions(self, state: State) -> Sequence[Action]: ...

    def outcomes(self, state: State, action: Action) -> Sequence[Outcome]:
        """Their chances add up to 1."""


def action_value(mdp: MDP, values: Mapping[State, float], state: State, action: Action) -> float:
    """The mean of the reward plus the discounted value of the next state."""
    return sum(p * (reward + mdp.discount * values[then]) for p, reward, then in mdp.outcomes(state, action))


def bellman_backup(mdp: MDP, values: Mapping[State, float]) -> Values:
    """One sweep: each state's new value is that of its best action, by the old values."""
    return {
        state: max((action_value(mdp, values, state, action) for action in mdp.actions(state)), default=0.0)
        for state in mdp.states
    }


def value_iteration(mdp: MDP, tolerance: float = TOLERANCE) -> Values:
    """Sweep from zeros until no value changes by as much as `tolerance`."""
    values = dict.fromkeys(mdp.states, 0.0)
    for _ in range(MAX_SWEEPS):
        old, values = values, bellman_backup(mdp, values)
        if max(abs(values[state] - old[state]) for state in values) < tolerance:
            return values
    raise InputError(f"The values still change after {MAX_SWEEPS:,} sweeps. Use a discount below 1.")


def greedy_policy(mdp: MDP, values: Mapping[State, float]) -> Policy:
    """In each state, the first of the actions that are best by these values."""
    return {state: _best_action(mdp, values, state) for state in mdp.states if mdp.actions(state)}


def _best_action(mdp: MDP, values: Mapping[State, float], state: State) -> Action:
    worth = {action: action_value(mdp, values, state, action) for action in mdp.actions(state)}
    return next(action for action in worth if worth[action] > max(worth.values()) - TIE)


def evaluate_policy(mdp: MDP, policy: Mapping[State, Action]) -> Values:
    """The exact value of following a policy. With no `max` left, Bellman's equations are linear."""
    import numpy as np  # which the rest of this module does without
    from scipy.sparse import lil_array
    from scipy.sparse.linalg import splu

    place = {state: i for i, state in enumerate(mdp.states)}
    equations, rewards = lil_array((len(place), len(place))), np.zeros(len(place))
    equations.setdiag(1)
    for state, action in policy.items():
        for p, reward, then in mdp.outcomes(state, action):
            rewards[place[state]] += p * reward
            equations[place[state], place[then]] -= p * mdp.discount
    try:
        return dict(zip(place, splu(equations.tocsc()).solve(rewards).tolist(), strict=True))
    except RuntimeError:
        raise InputError("This policy may never end, so it needs a discount below 1.") from None


def policy_iteration(mdp: MDP, policy: Mapping[State, Action]) -> list[Policy]:
    """Evaluate and improve, until that changes nothing. Gives every policy on the way, the best last."""
    policies = [dict(policy)]
    while (better := greedy_policy(mdp, evaluate_policy(mdp, policies[-1]))) not in policies:
        policies.append(better)
    return policies


def backward_induction(mdp: MDP, steps: int) -> dict[tuple[State, int], Action]:
    """The best action for each state and number of steps left, when the game stops after `steps`."""
    values, plan = dict.fromkeys(mdp.states, 0.0), dict[tuple[State, int], Action]()
    for left in range(1, steps + 1):
        plan |= {(state, left): action for state, action in greedy_policy(mdp, values).items()}
        values = bellman_backup(mdp, values)
    return plan


def sample(mdp: MDP, state: State, action: Action, rng: Random) -> tuple[float, State]:
    """One reward and next state, which is all that a learner gets to see."""
    outcomes = mdp.outcomes(state, action)
    _, reward, then = rng.choices(outcomes, [p for p, _, _ in outcomes])[0]
    return reward, then
