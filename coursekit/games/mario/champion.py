"""The fastest player: Luigi's search, with an eye for velocities and for walls that are just out of sight."""

from coursekit.games.mario.layout import DOWN, LEFT, RIGHT, RUN
from coursekit.games.mario.planner import Settings, planning, with_jumps

CHAMPION = Settings(
    bias=0.93,
    space=2,
    time=3,
    hits=(3000, 1000, 500),
    by_velocity=True,
    air=0.01,
    walls=(5, 4),
    leap=0.15,
    reach=250,
    moves=(*with_jumps(RIGHT | RUN, RIGHT, LEFT | RUN, RUN), DOWN | RUN),
)

champion = planning(CHAMPION)
