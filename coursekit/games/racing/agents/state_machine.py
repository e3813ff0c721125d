"""A state machine that decides who drives: a follower of the track, or the behaviours for trouble."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from coursekit.core.agent import Decision, PerGame, as_decision
from coursekit.core.arguments import limit
from coursekit.core.errors import InputError, unknown
from coursekit.core.scene import Shape
from coursekit.games.racing import draw
from coursekit.games.racing.agents import behaviours
from coursekit.games.racing.observation import Observation, Rival
from coursekit.games.racing.rules import TICK, TOP_SPEED
from coursekit.games.racing.state import Controls

Follower = Callable[[Observation], Controls | Decision]

STATES = ("follow", "overtake", "avoid", "rejoin", "reverse", "reset")
FOLLOW, OVERTAKE, AVOID, REJOIN, REVERSE, RESET = STATES
REVERSE_SECONDS, RESET_SECONDS, MAX_REVERSALS = 1.5, 2.5, 2
STUCK_SPEED, STUCK_SECONDS, CALM_SECONDS, LOST_ANGLE = 1.0, 0.8, 6.0, 1.1
LANE_SPEED, REJOIN_SPEED, PASSING_SPEED, SPURT = 3.0, 7.0, 2.5, 1.15


class Facts(NamedTuple):
    seconds: float  # in the present state
    stuck: bool  # it has hardly moved forward for most of a second
    reversals: int  # since it last got going properly
    lost: bool  # it is off the road, or facing across it
    held_up: bool  # by a slower car
    crowded: bool  # by any car that is in the way, even one that is alongside or has stopped


def next_state(state: str, facts: Facts) -> str:
    """A manoeuvre runs its course. Otherwise the worst trouble comes first."""
    if state in (REVERSE, RESET):
        if facts.seconds < (REVERSE_SECONDS if state == REVERSE else RESET_SECONDS):
            return state
    elif facts.stuck:
        return REVERSE if facts.reversals < MAX_REVERSALS else RESET
    if facts.lost:
        return REJOIN
    if facts.held_up:
        return OVERTAKE
    return AVOID if facts.crowded else FOLLOW


class Memory:
    """What one car's state machine keeps from tick to tick. Call `facts` and then `enter`, once a tick."""

    def __init__(self) -> None:
        self.state, self.reversals = FOLLOW, 0
        self.lane = 0.0  # the offset to steer for
        self.seconds = self.stalled = self.moving = 0.0

    def facts(self, seen: Observation, lost: bool, speed: float | None = None) -> Facts:
        """Let one tick pass. Who is in the way depends on the `speed` that the car would like."""
        if speed is None:
            speed = behaviours.safe_speed(seen) if seen.rivals else TOP_SPEED
        self.seen, self.rivals = seen, [r for r in seen.rivals if behaviours.is_in_the_way(r, speed)]
        self.seconds += TICK
        slow = seen.speed < STUCK_SPEED
        self.stalled, self.moving = (self.stalled + TICK, 0.0) if slow else (0.0, self.moving + TICK)
        self.reversals = self.reversals if self.moving < CALM_SECONDS else 0
        held_up = any(rival.gap > 0 and rival.speed > STUCK_SPEED for rival in self.rivals)
        stuck = self.stalled > STUCK_SECONDS
        return Facts(self.seconds, stuck, self.reversals, lost, held_up, bool(self.rivals))

    def enter(self, state: str) -> None:
        """Be in this state, which may be the same as before, and choose the lane for it."""
        if state not in STATES:
            raise unknown("state", state, STATES)
        if not hasattr(self, "seen"):
            raise InputError("Call `memory.facts` before `memory.enter`.")
        if state != self.state:
            if self.state in (REVERSE, RESET):
                self.stalled = -1.0  # it takes a moment to get going again
            if self.state not in (OVERTAKE, AVOID):
                self.lane = self.seen.offset
            self.reversals = 0 if state == RESET else self.reversals + (state == REVERSE)
            self.state, self.seconds = state, 0.0
        self.lane = self._next_lane() if state in (OVERTAKE, AVOID, REJOIN) else 0.0

    def _next_lane(self) -> float:
        """At speed it moves over gently, since a swerve would take the grip that the bend needs."""
        wanted = behaviours.free_lane(self.seen, self.rivals, 0.0 if self.state == REJOIN else self.lane)
        most = TICK * LANE_SPEED * (1 if self.seen.speed > REJOIN_SPEED else 10)
        return self.lane + max(-most, min(most, wanted - self.lane))

    def labelled(self, drive: Callable[[Observation], Controls]) -> Follower:
        """The same driver, with its state written above the car in replays."""
        return lambda seen: Decision(drive(seen), partial(draw.label, seen, self.state))


@dataclass
class StateMachine(Memory):
    """One car's driver, for one race."""

    follow: Follower
    top_speed: float = TOP_SPEED  # a lower one makes a slower car
    next_state: Callable[[str, Facts], str] = next_state
    label: Callable[[Observation], str] = lambda seen: FOLLOW  # for a follower with states of its own

    def __post_init__(self) -> None:
        super().__init__()

    def __call__(self, seen: Observation) -> Decision:
        advice = as_decision(self.follow(seen))
        steering, speed = advice.action[0], min(advice.action[1], self.top_speed)
        left, right = seen.edges()
        lost = abs(seen.angle) > LOST_ANGLE or not left < seen.offset < right
        is_racing = not lost and seen.speed > REJOIN_SPEED
        if is_racing and seen.rivals and getattr(self.follow, "practised", False):
            # This follower minds the traffic itself, but does not know how fast its car can go.
            speed, seen = self._dropping_back(seen.rivals, speed), replace(seen, rivals=())
        self.enter(self.next_state(self.state, self.facts(seen, lost, speed)))
        if self.state == FOLLOW:
            controls = steering, behaviours.keep_clear(seen, speed)
        elif self.state == REVERSE:
            controls = behaviours.back_out(seen)
        elif self.state == RESET:
            controls = 0.0, 0.0
        else:
            controls = self._go_round(seen, speed)
        sketch = partial(self._sketch, seen, self.state, self.lane, advice)
        return Decision(controls, sketch, {"following": self.state == FOLLOW})

    def _go_round(self, seen: Observation, speed: float) -> Controls:
        speed = {REJOIN: REJOIN_SPEED, OVERTAKE: SPURT * speed}.get(self.state, speed)
        speed = min(speed, self.top_speed, behaviours.safe_speed(seen, self.lane))
        speed = self._dropping_back(self.rivals, speed)
        return behaviours.seek(seen, self.lane), behaviours.keep_clear(seen, speed)

    def _dropping_back(self, rivals: Iterable[Rival], speed: float) -> float:
        """A pass that it has not the speed to finish would block the road."""
        for rival in rivals:
            if 0 < rival.gap < behaviours.LENGTH + 2 and rival.speed > self.top_speed - PASSING_SPEED:
                speed = min(speed, rival.speed - PASSING_SPEED)
        return speed

    def _sketch(self, seen: Observation, state: str, lane: float, advice: Decision) -> list[Shape]:
        if state == FOLLOW:
            return [*draw.label(seen, self.label(seen)), *advice.sketch()]
        aim = [] if state in (REVERSE, RESET) else draw.aim(seen, behaviours.aim(seen, lane))
        return [*draw.label(seen, state), *aim]


def piloting(follow: Follower, top_speed: float = TOP_SPEED, **parts: Any) -> PerGame:
    """A driver that follows the track with `follow`, and overtakes and recovers by steering behaviours."""
    limit("The top speed", top_speed)
    return PerGame(lambda rng, budget: StateMachine(follow, top_speed, **parts))
