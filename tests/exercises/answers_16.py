"""Other right answers, and the wrong ones that the exercises do not hold as implementations."""

from tests.support import edited

RIGHT = {
    "action_value": [
        """
        import numpy as np
        def action_value(mdp, values, state, action):
            chances, rewards, states = zip(*mdp.outcomes(state, action))
            return np.dot(chances, rewards) + mdp.discount * np.dot(chances, [values[s] for s in states])
        """
    ],
    "sweeps_to_hear": ["sweeps_to_hear = 2"],
    "bellman_backup": [
        """
        def bellman_backup(mdp, values):
            new = dict.fromkeys(mdp.states, 0)
            for state in filter(mdp.actions, mdp.states):
                new[state] = sorted(action_value(mdp, values, state, a) for a in mdp.actions(state))[-1]
            return new
        """
    ],
    "value_iteration": [
        """
        def value_iteration(mdp, tolerance=1e-4):
            values, moving = dict.fromkeys(mdp.states, 0.0), True
            while moving:
                new = bellman_backup(mdp, values)
                moving = any(abs(new[s] - values[s]) >= tolerance for s in new)
                values.update(new)
            return values
        """
    ],
    "greedy_policy": [
        """
        def greedy_policy(mdp, values):
            policy = {}
            for s in filter(mdp.actions, mdp.states):
                policy[s] = max((action_value(mdp, values, s, a), a) for a in mdp.actions(s))[1]
            return policy
        """
    ],
    "skater": [
        """
        solved = {}
        def skater(view):
            rink, cell = view
            if rink not in solved:
                solved[rink] = value_iteration(rink, 1e-3)
            return max(rink.actions(cell), key=lambda a: action_value(rink, solved[rink], cell, a))
        """
    ],
    "settings_for": [
        """
        def settings_for(wish):
            if wish == "snack": return [0.2, 2, 0.9]
            if wish == "dash": return [0, 0.5, 0.99]
            if wish == "detour": return [0.2, 0.1, 0.95]
            return [0.1, -0.5, 0.99]
        """
    ],
    "policy_iteration": [
        """
        def policy_iteration(mdp, policy):
            better = greedy_policy(mdp, evaluate_policy(mdp, policy))
            return [policy] if better == policy else [policy, *policy_iteration(mdp, better)]
        """
    ],
    "sarsa_update": [
        """
        def sarsa_update(Q, step, rate, discount):
            target = step[2] + discount * Q.setdefault(step[3:], 0)
            Q[step[:2]] = (1 - rate) * Q.get(step[:2], 0) + rate * target
        """
    ],
    "better_on_the_cliff": ['better_on_the_cliff = "Q_learning"'],
    "before_the_thaw": [
        """
        from functools import cache
        def before_the_thaw(mdp, steps):
            def q(s, a, left):
                return sum(p * (r + mdp.discount * v(t, left - 1)) for p, r, t in mdp.outcomes(s, a))
            @cache
            def v(s, left):
                return max((q(s, a, left) for a in mdp.actions(s)), default=0) if left else 0
            return {
                (s, left): max(mdp.actions(s), key=lambda a: q(s, a, left))
                for s in mdp.states if mdp.actions(s) for left in range(1, steps + 1)
            }
        """
    ],
}

TIMELESS = """
def before_the_thaw(mdp, steps):
    policy = greedy_policy(mdp, value_iteration(mdp.but(discount={}), 0.01))
    return {{(cell, left): action for cell, action in policy.items() for left in range(1, steps + 1)}}
"""

WRONG = {
    "bellman_backup": [("fails in a terminal state", edited("bellman_backup", ", default=0", ""))],
    "skater": [
        ("returns the whole policy", edited("skater", "[view.cell]", "")),
        ("solves the rink at every move", edited("skater", "@cache\n", "")),
        (
            "plans as if it could not slip",
            edited("skater", "plan(view.rink)", "plan(view.rink.but(noise=0))"),
        ),
        (
            "is greedy for values of 0",
            edited("skater", "value_iteration(rink)", "dict.fromkeys(rink.states, 0)"),
        ),
    ],
    "settings_for": [
        ("is too patient for the snack", edited("settings_for", "0.1, 0.4", "0.1, 0.9")),
        ("does not make the dash worth it", edited("settings_for", "(0, 0.1, 0.95)", "(0.3, 0.1, 0.95)")),
        ("does not make the detour worth it", edited("settings_for", "(0.3, 0.05", "(0, 0.05")),
        ("makes ending the game worth more", edited("settings_for", "(0, -1", "(0, 1")),
    ],
    "sarsa_update": [
        (
            "expects every pair to be in the table",
            edited("sarsa_update", "Q.get((state, action), 0)", "Q[state, action]"),
        )
    ],
    "before_the_thaw": [
        ("leaves out some entries", edited("before_the_thaw", "range(1, steps + 1)", "range(steps)")),
        ("ignores the clock", TIMELESS.format(0.95)),
        (
            "counts one move too many",
            edited(
                "before_the_thaw",
                "dict.fromkeys(mdp.states, 0)",
                "bellman_backup(mdp, dict.fromkeys(mdp.states, 0))",
            ),
        ),
    ],
}
LAZY = {"before_the_thaw": [TIMELESS.format(discount) for discount in (0.5, 0.7, 0.95)]}
NEAR = {
    "before_the_thaw": [
        edited("before_the_thaw", "bellman_backup(mdp, values)", backup)
        for backup in (
            "bellman_backup(mdp, bellman_backup(mdp, values))",
            "bellman_backup(mdp.but(discount=0.9), values)",
            "bellman_backup(mdp, values) if moves_left < 3 else values",
        )
    ]
}
