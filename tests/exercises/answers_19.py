"""Other right answers, and the wrong ones that the exercises do not hold as implementations."""

from tests.support import edited

RIGHT = {
    "explore": [
        """
        def explore(values, epsilon, rng):
            return [rng.choice(len(row)) if rng.uniform() < epsilon else row.argmax() for row in values]
        """
    ],
    "td_targets": [
        """
        import numpy as np
        def td_targets(rewards, next_values, terminal, discount):
            steps = zip(rewards, next_values, terminal)
            return np.array([r if t else r + discount * max(v) for r, v, t in steps])
        """
    ],
    "td_slopes": [
        """
        import numpy as np
        def td_slopes(values, actions, targets):
            return (values - targets[:, None]) * np.eye(values.shape[1])[actions]
        """
    ],
    "fate_of_w": ['fate_of_w = "stays"'],
    "follow": [
        """
        def follow(target, online, share):
            target.parameters = (1 - share) * target.parameters + share * online.parameters
        """
    ],
    "store": [
        """
        def store(memory, steps):
            for step in zip(*steps):
                for array, part in zip(memory.arrays, step):
                    array[memory.count % memory.capacity] = part
                memory.count += 1
        """
    ],
    "recall": [
        """
        def recall(memory, size, rng):
            used = [array[: memory.count] for array in memory.arrays]
            places = rng.choice(len(used[0]), size)
            return tuple(array.take(places, axis=0) for array in used)
        """
    ],
    "dqn_round": [
        """
        def dqn_round(online, target, memory, world, epsilon, rng, steps=500, discount=0.97):
            for _ in range(steps):
                if memory.count:
                    s, a, r, t, over = recall(memory, 128, rng)
                    follow(target, online, 0.02)
                    online.learn(s, td_slopes(online(s), a, r + discount * target(t).max(1) * ~over))
                before = world.seen.copy()
                chosen = explore(online(before), epsilon, rng)
                store(memory, [before, chosen, *world.step(chosen)[:3]])
        """
    ],
    "without_replay": ['without_replay = "far lower"'],
    "quick_study": [
        """
        from coursekit.algorithms import Memory, Network
        def quick_study(world, rng):
            online, memory = Network([5, 64, 64, 3], rng, rate=0.003), Memory.empty(2000, 5)
            target = online.copy()
            for update in range(3000):
                if world.left and update % 18 == 0:
                    seen = world.seen
                    actions = explore(online(seen), 0.4, rng)
                    store(memory, (seen, actions, *world.step(actions)[:3]))
                online.rate = 0.003 * min(1, 3 - update / 1000)
                s, a, r, t, over = recall(memory, 128, rng)
                online.learn(s, td_slopes(online(s), a, td_targets(r, target(t), over, 0.9)))
                follow(target, online, 0.05)
            return online
        """
    ],
}

PLACES = "min(memory.count, memory.capacity)"
WRONG = {
    "explore": [
        ("works along the wrong axis", "def explore(values, epsilon, rng): return values.argmax(axis=0)"),
        ("gives values, not actions", edited("explore", "argmax", "max")),
        ("explores when it should not", edited("explore", "< epsilon", "> epsilon")),
        ("explores among the wrong number of actions", edited("explore", "integers(actions,", "integers(5,")),
        ("never explores", edited("explore", "< epsilon", "< 0")),
        ("makes one random choice for all the games", edited("explore", "rng.random(games)", "rng.random()")),
        ("makes one random choice for all the games", edited("explore", ", size=games", "")),
        (
            "explores among the wrong number of actions",
            edited("explore", "integers(actions,", "integers(actions - 1,"),
        ),
    ],
    "store": [
        ("takes `len(steps)` for the number of steps", edited("store", "len(steps[0])", "len(steps)")),
        ("does not go round the end", edited("store", " % memory.capacity", "")),
    ],
    "recall": [
        ("recalls rows that are still empty", edited("recall", PLACES, "memory.capacity")),
        ("looks past the end of the arrays", edited("recall", PLACES, "memory.count")),
        ("does not draw from all the steps", edited("recall", PLACES, f"{PLACES} - 1")),
        (
            "mixes the parts of different steps",
            edited("recall", "array[places]", "array[rng.permutation(places)]"),
        ),
    ],
    "dqn_round": [
        ("acts by the target network", edited("dqn_round", "explore(online(", "explore(target(")),
        (
            "does not learn from its memory",
            edited(
                "dqn_round", "seen, actions, rewards, reached, terminal = recall(memory, 256, rng)", "pass"
            ),
        ),
        ("does not use the target network", edited("dqn_round", "target(reached)", "online(reached)")),
        (
            "treats the time limit as the end",
            edited("dqn_round", "terminal, _ = world", "_, terminal = world"),
        ),
    ],
    "quick_study": [("goes over the budget", edited("quick_study", "steps=6", "steps=500"))],
}
LAZY = {
    "quick_study": [
        edited("quick_study", "100 if world.left else 500", "0"),
        edited("quick_study", "[5, 64, 64, 3]", "[5, 3]"),
    ]
}
NEAR = {
    "quick_study": [
        edited("quick_study", "100 if world.left else 500", str(updates)) for updates in (2, 4, 10)
    ]
}
