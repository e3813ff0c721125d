"""The marks of one lesson, tournament or exam, in per cent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from coursekit.classroom.names import folded
from coursekit.classroom.results import bring_up_to_date
from coursekit.classroom.seed import load_seed
from coursekit.classroom.sheets import Sheet, number
from coursekit.core.errors import InputError

SETTLED, MISSING, EXCUSED, UNSETTLED = "settled", "missing", "excused", "needs_review"
STATES = {"graded": SETTLED, "overridden": SETTLED, MISSING: MISSING, EXCUSED: EXCUSED}


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    id: str = ""
    login: str = ""
    state: str = MISSING
    percent: float = 0
    enrolled_as: str = ""  # their name in the gradebook


@dataclass(frozen=True)
class Source:
    name: str
    entries: list[Entry]
    is_lesson: bool = False  # only these are dropped
    number: str = ""


def read_source(path: Path, last_place: float) -> Source:
    if (path / "standings.csv").is_file():
        return Source(path.resolve().name, list(_tournament(path, last_place)))
    if path.is_file() and path.name != "grades.csv":
        return Source(path.stem, _marks(path))
    folder = path.parent if path.is_file() else path
    if not (folder / "grades.csv").is_file():
        raise InputError(
            f"{path}: this is not a CSV file, or a folder that `grade` or `tournament` has written."
        )
    bring_up_to_date(folder)
    lesson = load_seed(seed)["lesson"] if (seed := folder / "private" / "seed.json").exists() else ""
    return Source(folder.resolve().name, _marks(folder / "grades.csv"), True, lesson)


def _marks(path: Path) -> list[Entry]:
    """While some work has no owner on the roster, it may be that of anyone who seems to have none."""
    if not (entries := list(_entries(path))):
        raise InputError(f"{path}: it lists no students.")
    is_unclaimed = any(entry.state == UNSETTLED and not entry.enrolled_as for entry in entries)
    in_doubt = {entry for entry in entries if is_unclaimed and entry.state == MISSING and entry.enrolled_as}
    return [replace(entry, state=UNSETTLED) if entry in in_doubt else entry for entry in entries]


def _entries(path: Path) -> Iterator[Entry]:
    wanted = "student", "score", "max_score"
    sheet = Sheet.read(path, lambda row, _: set(wanted) <= set(row), f"the columns {', '.join(wanted)}")
    first_lines = dict[tuple[str, ...], int]()
    for row in sheet.body():
        name, id_, login = who = tuple(sheet.text(row, title) for title in ("student", "id", "login"))
        if name and (first := first_lines.setdefault(who, row)) != row:
            raise InputError(
                f"{path}, line {row + 1}: {name!r:.100} is also on line {first + 1}. Delete one, or if they "
                "are two people, give each an `id`."
            )
        score, most = sheet.under(row, "score"), number(sheet.under(row, "max_score"))
        status = folded(sheet.under(row, "status") or ("graded" if number(score) is not None else score))
        state, earned = STATES.get(status, UNSETTLED), number(score)
        is_mark = earned is not None and most and 0 <= earned <= most
        if not name or (score and folded(score) not in STATES and not is_mark):
            raise InputError(
                f"{path}, line {row + 1}: expected a student, and a score from 0 to their max_score."
            )
        if state == SETTLED and not is_mark:
            state = UNSETTLED
        percent = 100 * (earned or 0) / (most or 1) * (state == SETTLED)
        yield Entry(name, id_, login, state, percent, sheet.text(row, "enrolled_as"))


def _tournament(folder: Path, last_place: float) -> Iterator[Entry]:
    """From 100 for the first student down to `last_place`, by how many are above each."""
    sheet = Sheet.read(folder / "standings.csv", lambda row, _: {"name", "rating"} <= set(row), "standings")
    rows = [row for row in sheet.body() if not sheet.under(row, "name").startswith("★")]
    ratings = {row: rating for row in rows if (rating := number(sheet.under(row, "rating"))) is not None}
    margin = median([number(sheet.under(row, "margin")) or 0 for row in ratings] or [0])
    for row in rows:
        above = (
            sum(_lead(other - ratings[row], margin) for other in ratings.values()) if row in ratings else 0
        )
        percent = 100 - (100 - last_place) * above / max(1, len(ratings) - 1)
        state = SETTLED if row in ratings else UNSETTLED
        yield Entry(sheet.text(row, "name"), sheet.text(row, "id"), "", state, percent)
    if (file := folder / "problems.csv").is_file():
        sheet = Sheet.read(file, lambda row, _: {"name", "problem"} <= set(row), "problems")
        refused = (row for row in sheet.body() if folded(sheet.under(row, "problem")) == "not entered")
        yield from (Entry(sheet.text(row, "name"), state=UNSETTLED) for row in refused)


def _lead(gap: float, margin: float) -> float:
    """How far one rating counts as above another. A gap within the margin may be luck, and counts less."""
    return 0 if gap <= 0 else gap / max(gap, margin)
