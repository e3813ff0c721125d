"""Who is better, and how sure we can be, as lesson 15 builds it."""

from collections.abc import Sequence

from coursekit.core.stats import mean_and_margin

ROUNDS, STEP = 300, 300


def expected_share(rating: float, other: float) -> float:
    """Elo's scale: each 400 points multiply the odds by ten."""
    share: float = 1 / (1 + 10 ** ((other - rating) / 400))
    return share


def fit_ratings(players: int, games: Sequence[tuple[int, int]]) -> list[float]:
    """Ratings that expect of each player the wins that it had. A game is (winner, loser)."""
    ratings = [1500.0] * players
    played = [sum(player in game for game in games) for player in range(players)]
    for _ in range(ROUNDS):
        surprise = [0.0] * players
        for winner, loser in games:
            unexpected = 1 - expected_share(ratings[winner], ratings[loser])
            surprise[winner] += unexpected
            surprise[loser] -= unexpected
        ratings = [r + STEP * s / max(1, n) for r, s, n in zip(ratings, surprise, played, strict=True)]
    return ratings


def improvement(new: Sequence[float], old: Sequence[float]) -> tuple[float, float]:
    """The mean gain and its 95% margin, from scores on the same levels in the same order."""
    return mean_and_margin([after - before for after, before in zip(new, old, strict=True)])
