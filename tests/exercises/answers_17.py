"""Other right answers, and the wrong ones that the exercises do not hold as implementations."""

from tests.support import edited

RIGHT = {
    "rollout": [
        """
        def rollout(position, rng):
            if moves := position.moves:
                return rollout(position.after(moves[rng.randrange(len(moves))]), rng)
            return 0 if position.winner is None else 1 - 2 * position.winner
        """
    ],
    "upper_bound": [
        """
        import numpy as np
        def upper_bound(mean, tries, total, c):
            return mean + c * (np.log(total) / tries) ** 0.5 if tries else float("inf")
        """
    ],
    "play_bandit": [
        """
        def play_bandit(pull, arms, rounds, c):
            won = [[] for _ in range(arms)]
            for _ in range(rounds):
                total = sum(map(len, won))
                hopes = [(upper_bound(sum(w) / (len(w) or 1), len(w), total, c), a)
                         for a, w in enumerate(won)]
                won[max(hopes)[1]].append(pull(max(hopes)[1]))
            return tuple(map(len, won))
        """
    ],
    "best_curiosity": ["best_curiosity = 10"],
    "select_child": [
        """
        def select_child(node, c):
            children = list(node.children.values())
            if node.position.player == 1:
                return min(children, key=lambda n: n.mean - upper_bound(0, n.visits, node.visits, c))
            return sorted(children, key=lambda n: upper_bound(n.mean, n.visits, node.visits, c))[-1]
        """
    ],
    "back_up": [
        """
        def back_up(path, value):
            while path:
                node = path.pop()
                node.visits, node.total = node.visits + 1, node.total + value
        """
    ],
    "uct": [
        """
        from coursekit.algorithms import Node
        def uct(position, simulations, rng, c=1.4):
            def visit(node):
                moves = list(node.position.moves)
                rng.shuffle(moves)
                new = [move for move in moves if move not in node.children]
                if new:
                    child = node.children[new[0]] = Node(node.position.after(new[0]))
                    back_up([child], value := rollout(child.position, rng))
                else:
                    value = visit(select_child(node, c)) if moves else rollout(node.position, rng)
                back_up([node], value)
                return value
            root = Node(position)
            while root.visits < simulations:
                visit(root)
            return root
        """
    ],
    "tree_agent": [
        """
        from random import Random
        from coursekit.algorithms import as_tree
        def tree_agent(game, simulations):
            def agent(state):
                root = uct(as_tree(game, state), simulations, Random(7), 1)
                return sorted(root.children.items(), key=lambda pair: pair[1].visits)[-1][0]
            return agent
        """
    ],
    "wins_against_minimax": ["wins_against_minimax = 6"],
    "in_the_dark": [
        """
        from coursekit.algorithms import Node
        def in_the_dark(position, budget, rng):
            root = Node(position)
            while budget > 40 and root.visits < 500:
                path = [root]
                while path[-1].children and len(path[-1].children) == len(path[-1].position.moves):
                    path.append(select_child(path[-1], 1.2))
                end, is_new = path[-1].position, True
                while end.moves:
                    move = rng.choice([m for m in end.moves if not is_new or m not in path[-1].children])
                    end, budget = end.after(move), budget - 1
                    if is_new:
                        path.append(path[-1].children.setdefault(move, Node(end)))
                    is_new = False
                back_up(path, rollout(end, rng))
            return max(root.children, key=lambda move: root.children[move].visits)
        """
    ],
}

UPDATE = "means[arm] += (pull(arm) - means[arm]) / tries[arm]"
SELECTING = "while node.children and len(node.children) == len(node.position.moves):"
WRONG = {
    "upper_bound": [("fails on an arm that was never tried", edited("upper_bound", "tries == 0", "False"))],
    "play_bandit": [
        ("uses the sum of the rewards as the mean", edited("play_bandit", UPDATE, "means[arm] += pull(arm)")),
        ("remembers only the latest reward", edited("play_bandit", UPDATE, "means[arm] = pull(arm)")),
        ("counts pulls that it has not made", edited("play_bandit", "total, c)", "rounds, c)")),
        ("counts pulls that it has not made", edited("play_bandit", "total, c)", "total + 1, c)")),
        ("never explores", edited("play_bandit", "total, c)", "total, 0)")),
        ("makes the wrong number of pulls", edited("play_bandit", UPDATE, f"pull(arm); {UPDATE}")),
        ("does not return the counts", edited("play_bandit", "return tries", "return means")),
        ("divides by no tries", edited("play_bandit", "(means[a],", "(means[a] / tries[a],")),
    ],
    "uct": [
        ("does not return the root", edited("uct", "return root", "return path[-1]")),
        ("leaves a node out of the path", edited("uct", "path.append(node.children[move])", "pass")),
        ("leaves a node out of the path", edited("uct", "root, [root]", "root, []")),
        ("loses simulations", edited("uct", "        back_up(", "            back_up(")),
        ("goes deeper too soon", edited("uct", SELECTING, "while node.children and rng.random() < 0.9:")),
        ("goes on in a finished game", edited("uct", "node.children and ", "")),
        (
            "replaces a child that it had",
            edited("uct", "rng.choice(untried)", "rng.choice(node.position.moves)"),
        ),
        (
            "gives a child the wrong position",
            edited("uct", "Node(node.position.after(", "Node(position.after("),
        ),
        ("rolls out from the wrong node", edited("uct", "path[-1].position", "position")),
        ("does not follow the bounds", edited("uct", "select_child(node, c)", "select_child(node, 1.4)")),
        (
            "never goes deeper",
            edited(
                "uct", "while node.children", "if node.children", "if untried", "if untried and node is root"
            ),
        ),
    ],
    "tree_agent": [
        ("does not return a move", edited("tree_agent", "return max(", "return root.children.get(0), max(")),
        ("does not choose the most visited move", edited("tree_agent", "].visits", "].mean")),
        (
            "does not choose the most visited move",
            edited("tree_agent", "].visits", "].mean * (1 - 2 * root.position.player)"),
        ),
        ("searches the game's own state", edited("tree_agent", "as_tree(game, state)", "state")),
        ("searches the wrong position", edited("tree_agent", "game, state)", "game)")),
    ],
    "in_the_dark": [("goes over the budget", edited("in_the_dark", "budget // length - 1", "budget // 11"))],
}
LAZY = {
    "in_the_dark": [
        *(edited("in_the_dark", "budget // length - 1", f"budget // {n}") for n in (33, 100)),
        """
        from coursekit.algorithms import flat_monte_carlo
        def in_the_dark(position, budget, rng):
            return flat_monte_carlo(position, budget // 33, rng)
        """,
    ]
}
NEAR = {
    "in_the_dark": [
        *(edited("in_the_dark", "budget // length - 1", f"budget // {n} // length") for n in (2, 3)),
        *(edited("in_the_dark", "c=1.2", f"c={c}") for c in (0.4, 3)),
    ]
}
