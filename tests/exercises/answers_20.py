"""Other right answers, and the wrong ones that the exercises do not hold as implementations."""

from tests.support import edited

RIGHT = {
    "reinforce": [
        """
        def reinforce(means, actions, weights, spread):
            return ((means - actions).T * weights).T / spread / spread
        """
    ],
    "with_a_kind_judge": ['with_a_kind_judge = "the same"'],
    "standardised": [
        """
        import numpy as np
        def standardised(weights):
            return (weights - np.mean(weights)) / np.std(weights) if np.ptp(weights) else 0 * weights
        """
    ],
    "advantages": [
        """
        import numpy as np
        def advantages(rewards, values, next_values, ended, discount, lam):
            errors, result = rewards + discount * next_values - values, np.zeros(rewards.shape)
            for (t, game), _ in np.ndenumerate(result):
                for later in range(t, len(result)):
                    result[t, game] += (discount * lam) ** (later - t) * errors[later, game]
                    if ended[later, game]:
                        break
            return result
        """
    ],
    "chance_ratios": [
        """
        from scipy.stats import norm
        def chance_ratios(means, old_means, actions, spread):
            return (norm.pdf(actions, means, spread) / norm.pdf(actions, old_means, spread)).prod(axis=1)
        """
    ],
    "clipped_weights": [
        """
        import numpy as np
        def clipped_weights(ratios, gains, clip):
            return ratios * gains * (ratios * gains <= np.clip(ratios, 1 - clip, 1 + clip) * gains)
        """
    ],
    "ppo_update": [
        """
        def ppo_update(actor, seen, actions, gains, spread, batches):
            before = [actor(seen[rows]) for rows in batches]
            for rows, old in zip(batches, before):
                ratios = chance_ratios(actor(seen)[rows], old, actions[rows], spread)
                weights = clipped_weights(ratios, gains[rows], clip=0.2)
                actor.learn(seen[rows], reinforce(actor(seen)[rows], actions[rows], weights, spread))
        """
    ],
    "ppo_round": [
        edited(
            "ppo_round",
            "    ppo_update(actor, seen, actions, standardised(gains), spread, batches)\n",
            "",
            "targets[rows, None])",
            "targets.reshape(-1, 1)[rows])\n    ppo_update(actor, seen, actions, standardised(gains), "
            "spread, batches)",
        )
    ],
    "four_levers": [
        """
        from coursekit.algorithms import Network
        def four_levers(world, rng):
            actor, critic = Network([4, 24, 4], rng), Network([4, 48, 48, 1], rng, 0.01)
            for left in range(75, 0, -1):
                actor.rate = 0.02 * left / 75
                ppo_round(actor, critic, world, 0.5 if left > 35 else 0.25, rng, 8)
            return actor
        """
    ],
}

WRONG = {
    "standardised": [("divides 0 by 0", edited("standardised", " + 1e-8", ""))],
    "advantages": [
        (
            "uses `if` on many games",
            edited("advantages", "np.where(ended[t], 0, later)", "(0 if ended[t] else later)"),
        )
    ],
    "clipped_weights": [
        ("uses `and` or `if` on arrays", edited("clipped_weights", "gains > 0,", "gains > 0 and clip,"))
    ],
    "ppo_round": [("subtracts a row from a column", edited("ppo_round", "[rows, None]", "[rows]"))],
    "four_levers": [("goes over the budget", edited("four_levers", "steps=10", "steps=128"))],
}
LAZY = {"four_levers": [edited("four_levers", "0.01 * youth", "0.001", "steps=10", "steps=20")]}
NEAR = {
    "four_levers": [
        edited("four_levers", "0.01 * youth", rate) for rate in ("0.001", "0.002", "0.004", "0.02")
    ]
}
