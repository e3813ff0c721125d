"""The results as one page for a projector: ratings, a cross table and replays. It needs no other file."""

from collections.abc import Mapping, Sequence

from coursekit.classroom.tournament.entries import Entrant
from coursekit.classroom.tournament.ratings import Standing
from coursekit.core import palette
from coursekit.core.pages import render
from coursekit.core.spec import Contest
from coursekit.views.replay import Replay

PODIUM = 14  # rows that are shown before the rest are unfolded


def results_page(
    contest: Contest,
    entrants: Sequence[Entrant],
    standings: Sequence[Standing],
    meetings: Mapping[tuple[int, int], Sequence[float]],
    replays: Sequence[Replay],
) -> str:
    return render(
        "classroom/templates/tournament.html",
        title=contest.title,
        contest=contest,
        entrants=entrants,
        standings=standings,
        leaders=featured(entrants, standings),
        places=places_among_students(entrants, {row.who: row.rating for row in standings}),
        games=sum(row.games for row in standings) // len(contest.roles),
        meetings=meetings,
        replays=replays,
        scale=_scale,
        shade=_shade,
    )


def featured(entrants: Sequence[Entrant], standings: Sequence[Standing]) -> list[Standing]:
    """The leading students, and then the yardsticks."""
    students = [row for row in standings if not entrants[row.who].yardstick]
    return students[:PODIUM] + [row for row in standings if entrants[row.who].yardstick]


def places_among_students(entrants: Sequence[Entrant], scores: Mapping[int, float]) -> dict[int, int]:
    """Equal scores share a place, and a yardstick takes none."""
    students = {who: score for who, score in scores.items() if not entrants[who].yardstick}
    ranked = sorted(students.values(), reverse=True)
    return {who: ranked.index(score) + 1 for who, score in students.items()}


def _scale(rows: Sequence[Standing]) -> tuple[float, float]:
    """The rating at the left edge, and how many points make one per cent of the width."""
    low = min(row.rating - row.margin for row in rows)
    return low, (max(row.rating + row.margin for row in rows) - low) / 100 or 1


def _shade(shares: Sequence[float]) -> str:
    if not shares:
        return palette.FLOOR
    lead = 2 * sum(shares) / len(shares) - 1
    return f"{palette.SKY if lead >= 0 else palette.ORANGE}{round(25 + 110 * abs(lead)):02x}"
