"""Other right answers, and the wrong ones that the exercises do not hold as implementations."""

from tests.support import edited

RIGHT = {
    "bayes": [
        """
        def bayes(belief, likelihood):
            both = [state for state in likelihood if belief.get(state) and likelihood[state]]
            total = sum(belief[state] * likelihood[state] for state in both)
            return {state: likelihood[state] * belief[state] / total for state in both} or belief
        """
    ],
    "after_200_sounds": ['after_200_sounds = "yes"'],
    "elapse": [
        """
        def elapse(belief, moves):
            return {b: sum(p * moves[a].get(b, 0) for a, p in belief.items()) for b in moves}
        """
    ],
    "listen": [
        """
        def listen(beliefs, view):
            night, me, sounds = view
            old = dict.fromkeys(range(len(sounds)), night.anywhere()) | beliefs
            later = {g: elapse(old[g], night.moves(me)) for g in old if sounds[g] != None}
            return {g: bayes(later[g], night.likelihood(sounds[g], me)) for g in later}
        """
    ],
    "hunter": [
        """
        import coursekit
        @coursekit.PerGame
        def hunter(rng, budget):
            history = [{}]
            def agent(view):
                history.append(listen(history[-1], view))
                first = history[-1][min(history[-1])]
                return view.night.towards(view.me, max(first, key=first.get))
            return agent
        """
    ],
    "resample": [
        """
        from bisect import bisect
        from itertools import accumulate
        def resample(particles, weights, rng):
            bounds, shift, n = list(accumulate(weights)), rng.random(), len(particles)
            marks = [(i + shift) / n * bounds[-1] for i in range(n)]
            return [particles[bisect(bounds, mark)] for mark in marks] if bounds[-1] else particles
        """
    ],
    "particle_step": [
        """
        def particle_step(particles, move, weigh, rng):
            pairs = [(then := move(particle, rng), weigh(then)) for particle in reversed(particles)]
            return resample(*map(list, zip(*pairs)), rng)
        """
    ],
    "retrace": [
        """
        import numpy as np
        def retrace(night, recording):
            states = [(a, b) for a in night.cells for b in night.exits(a).values()]
            last, here = (np.array([night.cells.index(s[i]) for s in states]) for i in (0, 1))
            step = (here[:, None] == last) & (last[:, None] != here)
            step = step / step.sum(axis=1, keepdims=True)
            fits = [np.array(list(night.likelihood(s, her).values()))[here] for her, s in recording]
            forward, backward = [fits[0]], [np.ones(len(states))]
            for ahead, behind in zip(fits[1:], fits[::-1]):
                forward.append(forward[-1] @ step * ahead)
                backward.append(step @ (backward[-1] * behind))
            near = np.eye(len(night.cells))
            near[last, here] = 1
            return [night.cells[((f * b) @ near[here]).argmax()] for f, b in zip(forward, backward[::-1])]
        """
    ],
}

FILTER_ONLY = edited("retrace", "bayes(belief, future)", "belief")
WRONG = {
    "bayes": [
        ("divides by a total of 0", edited("bayes", "total == 0", "False")),
        ("expects every state in both tables", edited("bayes", ".get(state, 0)", "[state]")),
    ],
    "elapse": [("keeps only one way into a state", edited("elapse", "later.get(next_state, 0) + ", ""))],
    "hunter": [
        ("does not find the ghosts", edited("hunter", "listen(beliefs, view)", "listen({}, view)")),
        ("does not find the ghosts", edited("hunter", "max(belief, key=belief.get)", "max(belief)")),
    ],
    "resample": [
        ("draws only one particle", edited("resample", ", k=len(particles)", "")),
        ("fails when every weight is 0", edited("resample", "not any(weights)", "False")),
    ],
    "retrace": [
        ("takes moves for cells", edited("retrace", ".values())", ")")),
        ("returns nothing", edited("retrace", "return guesses[::-1]", "return guesses.reverse()")),
    ],
}
LAZY = {
    "retrace": [
        """
        def retrace(night, recording):
            moves = {c: dict.fromkeys(e, 1 / len(e)) for c in night.cells if (e := night.exits(c).values())}
            belief, guesses = night.anywhere(), []
            for her, sound in recording:
                belief = bayes(elapse(belief, moves), night.likelihood(sound, her))
                guesses.append(max(belief, key=belief.get))
            return guesses
        """,
        FILTER_ONLY,
    ]
}
NEAR = {"retrace": [FILTER_ONLY, edited("retrace", "[cell, *around[cell]]", "[cell]")]}
