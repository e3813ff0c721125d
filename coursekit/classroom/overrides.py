"""The instructor's own decisions. The grader makes this file once, and after that only reads it."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from coursekit.classroom.deadlines import read_days, read_moment
from coursekit.classroom.names import folded
from coursekit.classroom.sheets import Sheet, number, write_table
from coursekit.core.errors import InputError, unknown

EXCUSED = ("excused", "ex")
MISSPELT = 0.8  # the likeness from which a new name may be a slip for a known one


class Row(NamedTuple):
    student: str
    exercise: str
    score: str
    id: str
    note: str
    add: str
    extension: str
    days_late: str
    partner: str


COLUMNS = Row._fields


@dataclass
class Override:
    """In each table by exercise, "" stands for the total."""

    scores: dict[str, float] = field(default_factory=dict)
    ids: list[str] = field(default_factory=list)  # who this is in the gradebook; several, for a team
    notes: list[tuple[str, str]] = field(default_factory=list)  # each with the exercise that it is about
    reasons: dict[str, str] = field(default_factory=dict)  # for each score, the notes on its lines
    added: dict[str, float] = field(default_factory=dict)
    excused: set[str] = field(default_factory=set)
    extension: str = ""
    days_late: float | None = None
    partners: list[str] = field(default_factory=list)


def merged(overrides: Iterable[Override]) -> Override:
    """All but their scores, as one. A later one has the last word."""
    whole = Override()
    for override in overrides:
        whole.ids, whole.extension = override.ids or whole.ids, override.extension or whole.extension
        whole.days_late = whole.days_late if override.days_late is None else override.days_late
        whole.added |= {name: whole.added.get(name, 0) + more for name, more in override.added.items()}
        whole.notes += override.notes
        whole.excused |= override.excused
        whole.partners += override.partners
    return whole


def read_overrides(
    path: Path, students: Collection[str], points: Mapping[str, float], is_open: bool = False
) -> dict[str, Override]:
    """If the class `is_open`, it has no roster, so a partner or an excused student may be new to it."""
    sheet = _sheet(path)
    rows = {i: Row(*(sheet.under(i, title) for title in COLUMNS)) for i in sheet.body()}
    absent = (name for row in rows.values() for name in (row.partner, row.student * _is_excusal(row)) if name)
    known = {folded(name): name for name in students}
    new = {folded(name): name for name in absent if is_open}

    def student(name: str) -> str:
        name = name if name in students else name.removeprefix("'")
        if folded(name) in known:
            return name if name in students else known[folded(name)]
        if folded(name) not in new:
            raise unknown("student", name[:100], students)
        for meant in get_close_matches(folded(name)[:100], known, n=1, cutoff=MISSPELT):
            raise InputError(
                f"{name!r:.100} handed in nothing. Did you mean {known[meant]!r}? If it is someone else, "
                "give them an empty folder among the submissions, or give the class list as --gradebook."
            )
        return new[folded(name)]

    overrides: dict[str, Override] = {}
    for i, row in rows.items():
        try:
            _require_its_shape(sheet, i, row)
            override = overrides.setdefault(student(row.student), Override())
            _take_marks(override, row, points)
            _take_terms(override, row)
            override.partners += [student(row.partner)] if row.partner else []
        except InputError as error:
            raise InputError(f"{path}, line {i + 1}: {error}") from error
    return overrides


def _sheet(path: Path) -> Sheet:
    if not path.exists():
        write_table(path, [COLUMNS])
    sheet = Sheet.read(path, _is_header, f"the columns {', '.join(COLUMNS)}")
    for stranger in (title for title in sheet.titles if title and folded(title) not in COLUMNS):
        meant = get_close_matches(
            folded(stranger), [c for c in COLUMNS if sheet.column(c) is None], cutoff=0.75
        )
        if meant or sheet.column("exercise") is None:  # a misspelt title would make every score a total
            expected = next(iter(meant), "exercise")
            raise InputError(
                f"{path}, line {sheet.header + 1}: expected `{expected}`, but found {stranger!r}."
            )
    return sheet


def _is_header(row: list[str], following: list[str]) -> bool:
    return "student" in row and not {"score", "add", "extension", "days_late", "partner"}.isdisjoint(row)


def _is_excusal(row: Row) -> bool:
    return folded(row.score) in EXCUSED


def _require_its_shape(sheet: Sheet, i: int, row: Row) -> None:
    if any(sheet.rows[i][len(sheet.titles) :]):
        raise InputError("The row has more cells than the header. Put text with a comma in quotes.")
    ragged = sheet.delimiter == "," and len(sheet.rows[i]) not in (
        len(sheet.titles),
        COLUMNS.index("note") + 1,
    )
    if ragged and re.fullmatch(r"\d+,\d\d?", f"{row.score},{row.id}"):
        raise InputError(
            f"Write {row.score}.{row.id} for a score, or give all the columns if {row.id} is an id."
        )


def _take_marks(override: Override, row: Row, points: Mapping[str, float]) -> None:
    exercise = {name.casefold(): name for name in points}.get(row.exercise.casefold(), row.exercise)
    if exercise and exercise not in points and (row.score or row.add):
        raise unknown("exercise", exercise, points)
    most = points.get(exercise, round(sum(points.values()), 6))
    if _is_excusal(row):
        override.excused.add(exercise)
    elif row.score:
        _set_score(override, exercise, row, most)
    if row.add:
        if (more := number(row.add.removeprefix("'"))) is None or abs(more) > most:
            raise InputError(f"`add` must be a number from -{most:g} to {most:g}, not {row.add!r:.40}.")
        override.added[exercise] = override.added.get(exercise, 0) + more
    override.notes += [(exercise, row.note)] * bool(row.note)


def _set_score(override: Override, exercise: str, row: Row, most: float) -> None:
    if row.score.startswith("+"):  # a spreadsheet would drop the sign, and with it the meaning
        raise InputError(
            f"To add to a mark, put {row.score[1:20]} in a column called `add`, and leave `score` empty."
        )
    if (score := number(row.score)) is None or not 0 <= score <= most:
        raise InputError(
            f"The score must be a number from 0 to {most:g}, not {row.score!r}. It may also be `excused`."
        )
    if override.scores.setdefault(exercise, score) != score:
        raise InputError("An earlier line gives a different score for the same thing.")
    override.reasons[exercise] = override.reasons.get(exercise, "") + row.note


def _take_terms(override: Override, row: Row) -> None:
    ids, days = ids_in(row.id), read_days(row.days_late)
    if ids and override.ids and set(override.ids) != set(ids):
        raise InputError("An earlier line gives a different id. Put a team's ids in one cell, as in 11 12.")
    if row.days_late and (days is None or override.days_late not in (None, days)):
        raise InputError(f"Give `days_late` once, as a number from 0 up, not {row.days_late!r:.40}.")
    if row.extension and read_days(row.extension) is None:
        try:
            read_moment(row.extension)
        except InputError as error:
            raise InputError(f"An extension is a number of days, or a date. {error}") from error
    if row.extension and override.extension not in ("", row.extension):
        raise InputError("An earlier line gives a different extension.")
    override.ids, override.extension = ids or override.ids, row.extension or override.extension
    override.days_late = override.days_late if days is None else days


def ids_in(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)
