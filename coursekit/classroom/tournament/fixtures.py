"""One piece of a tournament's work: a pair's games, or one entrant's levels. It can run on any machine."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from coursekit import games
from coursekit.classroom.tournament.entries import LESSON_NAME, Entrant
from coursekit.core import own_games
from coursekit.core.manifest import bundled_root
from coursekit.core.spec import Contest
from coursekit.grading.bundles import Bundle, bundled, laid_out, with_game
from coursekit.grading.cells import Cell
from coursekit.grading.doubts import explain
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.isolation import Isolation
from coursekit.grading.judge import Transport
from coursekit.grading.loader import Loader
from coursekit.grading.mirror import Files, write_folder
from coursekit.grading.program import Notebook
from coursekit.grading.saved import require_working
from coursekit.grading.shipped import shipped_with
from coursekit.grading.tournament.referee import AgentFactory, Played, Setup, ours, play_setups, theirs
from coursekit.grading.tournament.seats import seats_file

DECISION_SECONDS, STATEMENT_SECONDS = 10, 120


def play_fixture(
    terms: Mapping[str, Any],
    entrants: Sequence[Entrant],
    setups: Sequence[Setup],
    lessons: Bundle,
    isolation: Isolation,
) -> list[Played]:
    """Each entry has a sandbox of its own, and in it a new process for every game."""
    exercises = prepared(terms["game"], terms["roles"], lessons, isolation)
    contest = replace(games.spec(terms["game"]).terms, **terms)
    with ExitStack() as stack:
        factories = [
            stack.enter_context(_factory(contest, entrant, exercises, replace(isolation, lane=lane)))
            for lane, entrant in enumerate(entrants)
        ]
        return list(play_setups(contest, factories, setups))


@contextmanager
def _factory(
    contest: Contest, entrant: Entrant, exercises: Path, isolation: Isolation
) -> Iterator[AgentFactory]:
    if entrant.yardstick:
        yield ours(contest, entrant.yardstick)
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_folder(Path(folder), entrant.files)
        files = Files(Path(folder), entrant.home)
        with entered(contest, entrant.roles, entrant.cells, exercises, files, isolation) as factory:
            yield factory


@contextmanager
def entered(
    contest: Contest,
    roles: Sequence[str],
    cells: Sequence[Cell],
    exercises: Path,
    files: Files,
    isolation: Isolation,
) -> Iterator[AgentFactory]:
    """An entry's code is loaded once, and forked for each game."""
    program = Notebook(cells, roles, shipped_with(exercises)).as_written(STATEMENT_SECONDS, thorough=True)

    @contextmanager
    def connect(role: Exercise) -> Iterator[Transport]:
        with loader.connect(role, lend=False, patience=DECISION_SECONDS) as ask:
            yield lambda *question: explain(ask(*question), role.name, cells, loader.failures)

    with closing(Loader(program, exercises, files, isolation)) as loader:
        loader.finish()
        yield theirs(contest, roles, connect)


def lessons_for(game: str) -> Bundle:
    """Those whose pieces an entry may fetch, and the game itself if it is not one of ours."""
    lessons = bundled(bundled_root() / "exercises" / f"{LESSON_NAME}.py")
    return with_game(lessons, file) if (file := own_games.file_of(games.spec(game))) else lessons


@cache
def prepared(game: str, roles: tuple[str, ...], lessons: Bundle, isolation: Isolation) -> Path:
    """Once in each process: compile here, since a sandbox cannot add to the cache, and try a sandbox."""
    exercises = laid_out((*lessons, ("exercises/seats.py", seats_file(game, roles))))
    load_exercises(exercises)  # which loads a course's own game
    (games.spec(game).warm_up or list)()
    require_working(isolation, exercises)
    return exercises
