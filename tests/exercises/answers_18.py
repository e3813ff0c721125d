"""Other right answers, and the wrong ones that the exercises do not hold as implementations."""

from tests.support import edited

RIGHT = {
    "puct_move": [
        """
        def puct_move(node, c=1.5):
            scores = []
            for move, prior in node.priors.items():
                n = node.children[move].visits if move in node.children else 0
                q = node.children[move].total / n if n else 0
                q = -q if node.position.player else q
                scores.append((q + node.visits**0.5 / (n + 1) * prior * c, move))
            return max(scores)[1]
        """
    ],
    "guided_search": [
        """
        from coursekit.algorithms import Node, outcome
        def guided_search(position, evaluate, simulations):
            def visit(node):
                if not node.position.moves:
                    value = outcome(node.position)
                elif node.visits == 0:
                    node.priors, value = evaluate(node.position)
                    value = -value if node.position.player else value
                else:
                    move = puct_move(node)
                    value = visit(node.children.setdefault(move, Node(node.position.after(move))))
                node.visits, node.total = node.visits + 1, node.total + value
                return value
            root = Node(position)
            while root.visits < simulations:
                visit(root)
            return root
        """
    ],
    "training_targets": [
        """
        def training_targets(roots, result):
            def shares(root):
                counts = {m: getattr(root.children.get(m), "visits", 0) for m in root.position.moves}
                return {m: n / (root.visits - 1) for m, n in counts.items()}
            return [[r.position, shares(r), (0.5 - r.position.player) * (result + r.mean)] for r in roots]
        """
    ],
    "self_play": [
        """
        from coursekit.algorithms import outcome
        def self_play(position, evaluate, simulations, rng):
            roots = []
            while position.moves:
                root = guided_search(position, evaluate, simulations)
                roots += [root]
                tickets = [m for m, n in root.children.items() for _ in range(n.visits)]
                position = position.after(rng.choice(tickets))
            return training_targets(roots, outcome(position))
        """
    ],
    "remember": [
        """
        def remember(buffer, examples, capacity):
            for example in examples:
                buffer.append(example)
                if len(buffer) > capacity:
                    buffer.pop(0)
        """
    ],
    "alphazero_round": [
        """
        def alphazero_round(brain, buffer, starts, rng, simulations=24, capacity=3000, studies=20):
            examples = [one for start in starts for one in self_play(start, brain.evaluate, simulations, rng)]
            remember(buffer, brain.encode(examples), capacity)
            for batch in [[rng.choice(buffer) for _ in range(64)] for _ in range(studies)]:
                brain.study(batch)
        """
    ],
    "zero_agent": [
        """
        from coursekit.games.football import Refereed
        def zero_agent(evaluate, simulations):
            def agent(state):
                if shot := state.shot():
                    return int(shot[0])
                children = guided_search(Refereed.of(state), evaluate, simulations).children
                return max((child.visits, move) for move, child in children.items())[1]
            return agent
        """
    ],
    "against_minimax": ['against_minimax = "a few"'],
    "crash_course": [
        """
        from coursekit.algorithms import Brain
        def crash_course(game, rng):
            brain, rows = Brain(game.board, seed=3, rate=0.001), []
            for start in game.starts * 9:
                if game.left > 0:
                    rows += brain.encode(self_play(start, brain.evaluate, 32, rng))
                    for _ in range(12):
                        brain.study(rng.choices(rows, k=64))
            for step in range(400):
                brain.network.rate = 0.001 * (1 - step / 400)
                brain.study(rng.choices(rows, k=64))
            return brain
        """
    ],
}

DRAW = "rng.choices(children, [child.visits for child in children])[0]"
BATCH = "rng.choices(buffer, k=64)"
WRONG = {
    "puct_move": [
        ("expects every move to have a child", edited("puct_move", ".get(move) or Node(None)", "[move]"))
    ],
    "self_play": [
        (
            "always plays the most visited move",
            edited("self_play", DRAW, "max(children, key=lambda c: c.visits)"),
        ),
        ("ignores the visits when it moves", edited("self_play", DRAW, "rng.choice(children)")),
        (
            "does not return the training targets",
            edited("self_play", "return training_targets(", "return len(roots) or ("),
        ),
        ("gives the wrong result", edited("self_play", "outcome(position)", "position.winner")),
        ("gives the wrong result", edited("self_play", "outcome(position)", "-outcome(position)")),
    ],
    "alphazero_round": [
        (
            "remembers examples that are not encoded",
            edited("alphazero_round", "brain.encode(examples)", "examples"),
        ),
        (
            "does not remember one game from each start",
            edited("alphazero_round", "        remember(", "    remember("),
        ),
        (
            "does not use the numbers that it is given",
            edited("alphazero_round", "simulations, rng)", "24, rng)"),
        ),
        ("does not use the numbers that it is given", edited("alphazero_round", "), capacity)", "), 3000)")),
        (
            "studies the wrong number of times",
            edited("alphazero_round", "range(studies)", "range(studies * len(starts))"),
        ),
        ("does not draw from the whole buffer", edited("alphazero_round", BATCH, "buffer[-64:]")),
        (
            "studies one batch again and again",
            edited("alphazero_round", BATCH, "batch", "_ in range(studies)", f"batch in [{BATCH}] * studies"),
        ),
    ],
    "zero_agent": [("searches a game that is won", edited("zero_agent", "state.can_score", "False"))],
    "crash_course": [
        (
            "has hardly learnt",
            edited(
                "crash_course",
                "left > 0",
                "left > 23_999",
                "studies=200",
                "studies=0",
                "studies=10",
                "studies=0",
            ),
        ),
        (
            "goes over the budget",
            edited("crash_course", "left > 0", "left > -9999", "studies=10", "studies=0"),
        ),
    ],
}
LAZY = {
    "crash_course": [
        edited(
            "crash_course",
            "simulations=30",
            "simulations=2",
            "left > 0",
            "left > 20_000",
            "studies=10",
            "studies=1",
        )
    ]
}
NEAR = {
    "crash_course": [
        edited("crash_course", "left > 0", "left > 20_000"),
        edited("crash_course", "studies=200", "studies=0", "studies=10", "studies=1"),
    ]
}
