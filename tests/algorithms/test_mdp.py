"""Planning in MDPs, against linear algebra, linear programming and real games."""

from random import Random
from statistics import fmean

import numpy as np
import pytest
from scipy.optimize import linprog

import coursekit
from coursekit import InputError
from coursekit.algorithms import mdp, sarsa_update
from coursekit.games.ice import Rink, read_rink


def random_rink(seed):
    rng, tiles = Random(seed), [*"S37XX##", *"." * 13]
    rng.shuffle(tiles)
    rows = tuple("".join(tiles[start : start + 5]) for start in range(0, 20, 5))
    return Rink(rows, rng.uniform(0, 0.6), rng.uniform(-0.2, 1), rng.uniform(0.5, 0.95))


def equation(rink, state, action):
    """Bellman's, for one action: coefficients that make the values add up to the mean reward."""
    row = np.eye(len(rink.states))[rink.states.index(state)]
    for p, _, then in rink.outcomes(state, action) if action else ():
        row[rink.states.index(then)] -= rink.discount * p
    return row, sum(p * reward for p, reward, _ in rink.outcomes(state, action)) if action else 0


@pytest.mark.parametrize("rink", [read_rink("lake"), *map(random_rink, range(8))], ids=range(9))
def test_both_iterations_agree_with_a_linear_solve_and_a_linear_program(rink):
    values = mdp.value_iteration(rink, 1e-10)
    policy = mdp.greedy_policy(rink, values)
    rows, rewards = zip(*(equation(rink, s, policy.get(s)) for s in rink.states), strict=True)
    assert list(values.values()) == pytest.approx(np.linalg.solve(rows, rewards), abs=1e-6)

    every = (equation(rink, s, a) for s in rink.states for a in rink.actions(s) or [None])
    rows, rewards = map(np.array, zip(*every, strict=True))
    best = linprog(np.ones(len(values)), -rows, -rewards, bounds=(None, None)).x
    steps = [
        mdp.evaluate_policy(rink, one) for one in mdp.policy_iteration(rink, dict.fromkeys(policy, "up"))
    ]
    assert list(steps[-1].values()) == pytest.approx(best, abs=1e-5) == list(values.values())
    assert (np.diff([list(step.values()) for step in steps], axis=0) > -1e-7).all()


def test_the_game_pays_what_the_mdp_promises():
    rink = read_rink("pond discount=0.999")
    scores = coursekit.compare("ice", "champion", map=str(rink), games=1500).table["champion"]["Score"]
    assert scores.mean == pytest.approx(mdp.value_iteration(rink)[rink.start], abs=0.1)


def test_backward_induction_earns_the_value_of_so_many_sweeps():
    rink, rng, values = (
        read_rink("shore discount=0.999"),
        Random(0),
        dict.fromkeys(read_rink("shore").states, 0),
    )
    plan = mdp.backward_induction(rink, 7)

    def earned(cell, left):
        if not (left and rink.actions(cell)):
            return 0
        reward, then = mdp.sample(rink, cell, plan[cell, left], rng)
        return reward + rink.discount * earned(then, left - 1)

    for _ in range(7):
        values = mdp.bellman_backup(rink, values)
    assert fmean(earned(rink.start, 7) for _ in range(4000)) == pytest.approx(values[rink.start], abs=0.2)


def test_an_endless_game_with_no_discount_is_refused(monkeypatch):
    class Treadmill:
        states, discount = [0], 1
        actions, outcomes = staticmethod(lambda state: ["run"]), staticmethod(lambda *_: [(1, 1, 0)])

    monkeypatch.setattr(mdp, "MAX_SWEEPS", 50)
    for solve in (mdp.value_iteration, lambda one: mdp.evaluate_policy(one, {0: "run"})):
        with pytest.raises(InputError, match="discount below 1"):
            solve(Treadmill())


def test_sarsa_uses_the_action_taken_even_if_it_is_0():
    Q = {("B", 0): 2, ("B", 1): 8}
    sarsa_update(Q, ("A", 0, 1, "B", 0), 0.5, 0.5)
    sarsa_update(Q, ("A", 1, 1, "B", None), 0.5, 0.5)
    assert (Q["A", 0], Q["A", 1]) == (1, 0.5)


def test_a_table_learns_the_pond_by_either_rule():
    tables = [coursekit.train("ice", map="pond", games=600, rule=rule, watch=id) for rule in ("q", "sarsa")]
    assert tables[0].Q != tables[1].Q
    for table in tables:
        assert fmean(coursekit.play("ice", table, map="pond", seed=n).scores[0] for n in range(40)) > 1
