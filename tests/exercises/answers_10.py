"""Other right answers, and typical wrong ones with the mistake that must be named."""

from tests.support import edited

LOOP = """
def flat_out(vx, ticks):
    x = 0
    for _ in range(ticks):
        vx += 1.2
        x += vx
        vx *= 0.89
    return x
"""

RIGHT = {
    "useful_buttons": [
        """
        def useful_buttons(state):
            jumps = (0, 8 * bool(state.may_jump or state.jump))
            return {16 + way + jump for way in (0, 1, 2) for jump in jumps}
        """
    ],
    "ahead": ["ahead = 'a'"],
    "flat_out": [
        """
        def flat_out(vx, ticks):
            coast = (1 - 0.89**ticks) / 0.11
            return vx * coast + 1.2 * (ticks - 0.89 * coast) / 0.11
        """
    ],
    "lateness": ["def lateness(x, vx): return 1000 + (100_000 - x - flat_out(vx, 1000)) / 10.909"],
    "penalty": [
        """
        def penalty(before, after):
            return max(1000 * after.dead, (after.hits - before.hits) * (1000, 500, 150)[before.mode])
        """
    ],
    "speedrun": [
        """
        import bisect
        def speedrun(start):
            waiting, seen = [(0, start, ())], set()
            while waiting:
                _, state, path = waiting.pop()
                for buttons in useful_buttons(state):
                    then, longer = state.after(buttons), (*path, buttons)
                    key = round(then.x / 3), round(then.y / 5), round(then.vx / 2), then.jump, then.may_jump
                    if then.won and not then.hits:
                        return longer
                    if not (then.dead or then.hits or key in seen):
                        seen.add(key)
                        merit = -len(longer) - 1.25 * lateness(then.x, then.vx)
                        bisect.insort(waiting, (merit, then, longer), key=lambda entry: entry[0])
        """
    ],
}

WRONG = {
    "useful_buttons": [
        ("cannot hold a jump", edited("useful_buttons", " or state.jump > 0", "")),
        ("jumps when it would do nothing", edited("useful_buttons", "state.jump > 0", "True")),
        ("lets go of run", edited("useful_buttons", "RUN, RUN,", "RUN, 0,")),
        ("never jumps", edited("useful_buttons", "moves += ", "_ = ")),
        ("drops the moves without jump", edited("useful_buttons", "moves += ", "moves = ")),
    ],
    "flat_out": [
        ("loops over the ticks", LOOP),
        (
            "loops over the ticks",
            "def flat_out(v, n): return n and v + 1.2 + flat_out(0.89 * (v + 1.2), n - 1)",
        ),
        ("applies friction before moving", LOOP.replace("x += vx\n", "x += 0.89 * vx\n")),
        ("leaves the push out of the first step", edited("flat_out", "vx + PUSH", "vx")),
        ("ignores the speed", edited("flat_out", "vx + PUSH", "PUSH")),
    ],
    "lateness": [
        ("leaves out x", edited("lateness", "(x + vx", "(vx")),
        ("ignores the speed", edited("lateness", "x + vx /", "x + 0 /")),
        ("has a sign the wrong way round", edited("lateness", "return -", "return ")),
        ("is not in ticks", edited("lateness", ") / TOP_SPEED", ")")),
        ("applies friction before moving", "def lateness(x, vx): return -(x + 8.0909 * vx) / 10.909"),
    ],
    "penalty": [
        ("prices the hit by the new mode", edited("penalty", "before.mode == 2", "after.mode == 2")),
        ("lets him die for nothing", edited("penalty", "if after.dead", "if False")),
        ("charges when nothing happened", edited("penalty", "< before.mode", "!= before.mode")),
        ("charges when nothing happened", edited("penalty", "< before.mode", "< 2")),
    ],
    "speedrun": [
        ("runs out of steps", edited("speedrun", "0.8 * len", "len", "if key in closed", "if False")),
        ("runs out of steps", edited("speedrun", " + lateness(child.x, child.vx)", "")),
        ("does not reach the exit unhurt", "def speedrun(start): return [18] * 99"),
    ],
}

NEAR = {
    "speedrun": [
        edited("speedrun", "// 4", "// 16"),
        edited("speedrun", "0.8 *", "0 *"),
        edited("speedrun", "0.8 *", "0.1 *"),
        edited("speedrun", "// 4", "// 10"),
        edited("speedrun", "0.8 *", "1 *"),
        edited("speedrun", "0.8 *", "0.9 *", "if key in closed", "if False"),
    ]
}
