"""Running flat out through empty air, in closed form.

In each tick the engine pushes, moves, and only then applies friction.
"""

WALK_PUSH, RUN_PUSH, FRICTION = 0.6, 1.2, 0.89
COAST = 1 / (1 - FRICTION)  # 9.0909: how far each unit of speed carries him, in the end
TOP_SPEED = RUN_PUSH * COAST  # 10.909 pixels a tick


def flat_out(vx: float, ticks: float) -> float:
    """How far he goes in this many ticks from this speed, holding right and run."""
    return float(TOP_SPEED * ticks + (vx + RUN_PUSH - TOP_SPEED) * COAST * (1 - FRICTION**ticks))
