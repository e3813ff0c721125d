"""What each step of a finished game turned out to be worth: the targets that a learner moves toward."""

from collections.abc import Sequence


def returns(rewards: Sequence[float], discount: float) -> list[float]:
    """For each step, its reward plus the discounted return of the next."""
    later, result = 0.0, []
    for reward in reversed(rewards):
        later = reward + discount * later
        result.append(later)
    return result[::-1]


def hindsight(guesses: Sequence[float], movers: Sequence[int], winner: int, trust: float) -> list[float]:
    """For each position, a blend of the mover's guess and what came after, for that mover.

    With a `trust` of 0 the guesses stand, and with 1 only the result counts. It is the λ of Sutton's
    "Learning to Predict by the Methods of Temporal Differences".
    """
    later, later_mover, targets = 1.0, winner, []
    for guess, mover in zip(reversed(guesses), reversed(movers), strict=True):
        outcome = later if mover == later_mover else -later
        later, later_mover = (1 - trust) * guess + trust * outcome, mover
        targets.append(later)
    return targets[::-1]
