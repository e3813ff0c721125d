"""A page that gives the results away one round at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from coursekit.classroom.tournament import ratings
from coursekit.classroom.tournament.entries import Entrant
from coursekit.classroom.tournament.page import PODIUM, places_among_students
from coursekit.classroom.tournament.ratings import Results, Standing
from coursekit.core.pages import render
from coursekit.core.spec import Contest

Rounds = Sequence[Sequence[tuple[int, ...]]]  # the fixtures of each


@dataclass(frozen=True)
class Slide:
    title: str
    measure: str
    leaders: list[Standing]
    yardsticks: list[Standing]
    figures: Mapping[int, str]
    places: Mapping[int, int]
    rises: Mapping[int, int]  # since the slide before


def reveal_page(
    contest: Contest,
    entrants: Sequence[Entrant],
    standings: Sequence[Standing],
    results: Results,
    rounds: Rounds,
) -> str:
    slides, before = [], dict[int, int]()
    final = "The final ratings", "Rating", {row.who: row.rating for row in standings}
    for title, measure, scores in (*_so_far(contest, len(entrants), results, rounds), final):
        # Ties go by name, since the final order would spoil the end.
        rows = sorted(standings, key=lambda row: (-scores[row.who], entrants[row.who].name))
        places = places_among_students(entrants, scores)
        leaders, ours = ([row for row in rows if (row.who in places) == side] for side in (True, False))
        figures = {who: f"{score:.0f}" for who, score in scores.items()}
        rises = {who: before[who] - place for who, place in places.items() if before}
        slides.append(Slide(title, measure, leaders[:PODIUM], ours, figures, places, rises))
        before = places
    return render(
        "classroom/templates/reveal.html",
        title=contest.title,
        entrants=entrants,
        slides=slides,
        students=len(before),
    )


def _so_far(
    contest: Contest, count: int, results: Results, rounds: Rounds
) -> Iterator[tuple[str, str, dict[int, float]]]:
    if contest.points:
        table = ratings.level_scores(count, results).tolist()
        for done in range(1, (levels := len(table[0])) + 1):
            yield (
                f"After level {done} of {levels}",
                "Mean",
                {who: fmean(row[:done]) for who, row in enumerate(table)},
            )
        return
    for done in range(1, len(rounds) + 1):
        played = {fixture: results[fixture] for fixtures in rounds[:done] for fixture in fixtures}
        shares = ratings.shares(count, ratings.all_bouts(contest, played))
        yield (
            f"After round {done} of {len(rounds)}",
            "Won, %",
            {who: 100 * won for who, won in enumerate(shares)},
        )
