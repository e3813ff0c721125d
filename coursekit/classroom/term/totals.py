"""Adding a term up. See docs/grading.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from coursekit.classroom.gradebook import Gradebook
from coursekit.classroom.names import folded
from coursekit.classroom.sheets import Sheet, number, write_table
from coursekit.classroom.term.people import Person, gather, lookalikes
from coursekit.classroom.term.sources import EXCUSED, MISSING, SETTLED, UNSETTLED, Entry, Source, read_source
from coursekit.core.errors import InputError, unknown

TITLES = ("Term", "Term total", "coursekit")
OWN_COLUMNS = ("student", "total", "status", "id", "notes")


@dataclass
class Total:
    student: str
    id: str
    marks: dict[str, Entry]  # by source
    total: float | None = None
    status: str = UNSETTLED
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    totals: list[Total]
    gradebook: Path | None
    unplaced: list[str]  # students for whom the gradebook has no line


def add_up(
    results: Sequence[str | Path],
    out: str | Path,
    *,
    weights: Mapping[str, float] | None = None,
    drop: int = 0,
    last_place: float = 50,
    overrides: str | Path | None = None,
    gradebook: str | Path | None = None,
    column: str | None = None,
) -> Report:
    """Write each student's total, in per cent, to the CSV file `out`. A gradebook is filled in beside it."""
    out, paths = Path(out), [Path(path) for path in results]
    filled = out.with_name(f"{out.stem}-gradebook.csv")
    _require_room([out, filled], [*paths, *(Path(path) for path in (overrides, gradebook) if path)])
    sources = _named([read_source(path, last_place) for path in paths], paths)
    worth = _weights(sources, weights or {}, drop)
    book = Gradebook(Path(gradebook), column, TITLES, 100, is_for_term=True) if gradebook else None
    roster = {Entry(p.name, p.id, next(filter(None, p.logins), "")): p for p in (book.roster if book else ())}
    same, given = _read_overrides(Path(overrides), sources, list(roster)) if overrides else ({}, {})
    people = gather([*(source.entries for source in sources), list(roster)], same)
    typed = [place for place, source in enumerate(sources) if paths[place].is_file() and not source.is_lesson]
    twins = lookalikes(people, len(sources) + bool(book), typed)
    totals, unplaced = [], []
    for person in sorted(people, key=lambda person: person.name.casefold()):
        totals.append(total := _total(person, sources, given, worth, drop, twins.get(person)))
        if book and len(sources) not in person.entries:
            unplaced.append(total.student)
        elif book and total.total is not None:
            book.give(roster[person.entries[len(sources)]], total.total)
    if book:
        book.save(filled)
    _write(out, sources, totals)
    return Report(totals, filled if book else None, unplaced)


def _require_room(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    taken = {
        file.resolve() for path in inputs for file in (path, *path.glob("*.csv")) if _is_read(file, path)
    }
    for path in (path for path in outputs if path.resolve() in taken):
        raise InputError(f"{path}: the term's marks would overwrite this. Choose another --out.")


def _is_read(file: Path, source: Path) -> bool:
    return file == source or file.stem in (
        "grades",
        "overrides",
        "standings",
        "problems",
        "similar",
        "gradebook",
    )


def _named(sources: Sequence[Source], paths: Sequence[Path]) -> list[Source]:
    """By their whole paths, if their last parts do not tell them apart."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("One of the results is given twice. To count it double, use --weight.")
    names = [folded(source.name) for source in sources] + list(OWN_COLUMNS)
    return [
        replace(source, name=source.name if names.count(folded(source.name)) == 1 else f"./{path.as_posix()}")
        for source, path in zip(sources, paths, strict=True)
    ]


def _source_called(name: str, sources: Sequence[Source]) -> str:
    """By its folder or file, or else by its lesson's number."""
    spellings = {
        folded(each) for each in (name, f"./{Path(name).as_posix()}", Path(name).name, Path(name).stem)
    }
    found = [s for s in sources if folded(s.name) in spellings] or [
        s for s in sources if s.number == name.zfill(2)
    ]
    if len(found) != 1:
        raise unknown("set of results", name, (source.name for source in sources))
    return found[0].name


def _weights(sources: Sequence[Source], given: Mapping[str, float], drop: int) -> dict[str, float]:
    worth = dict.fromkeys((source.name for source in sources), 1.0)
    worth |= {_source_called(name, sources): weight for name, weight in given.items()}
    if not all(0 <= weight < 10**6 for weight in worth.values()) or not any(worth.values()):
        raise InputError("A weight is a number from 0 up, and at least one must be above 0.")
    lessons = sum(source.is_lesson and worth[source.name] > 0 for source in sources)
    if drop and not 0 < drop < lessons:
        raise InputError(f"Of {lessons} lessons, {drop} cannot be dropped.")
    return worth


def _read_overrides(
    path: Path, sources: Sequence[Source], roster: Sequence[Entry]
) -> tuple[dict[str, str], dict[tuple[str, str], Entry]]:
    """Which names are one student's, and the marks that are set by hand. Names are folded."""
    sheet = Sheet.read(path, _is_header, "the columns student, results and percent, or student and same_as")
    known = {
        folded(entry.name): entry.name
        for entries in (roster, *(s.entries for s in sources))
        for entry in entries
    }
    same, given = dict[str, str](), dict[tuple[str, str], Entry]()
    for row in sheet.body():
        student, other, mark = (folded(sheet.text(row, title)) for title in ("student", "same_as", "percent"))
        try:
            for name in (name for name in (student, other or student) if name not in known):
                raise unknown("student", name, known.values())
            same |= {student: other} if other else {}
            if mark:
                given[student, _source_called(sheet.under(row, "results"), sources)] = _given(student, mark)
        except InputError as error:
            raise InputError(f"{path}, line {row + 1}: {error}") from error
    return same, given


def _is_header(row: list[str], following: list[str]) -> bool:
    return "student" in row and ("same_as" in row or {"results", "percent"} <= set(row))


def _given(student: str, mark: str) -> Entry:
    if mark == EXCUSED:
        return Entry(student, state=EXCUSED)
    if (percent := number(mark.removesuffix("%"))) is None or not 0 <= percent <= 100:
        raise InputError(f"Give a number from 0 to 100, or `excused`, not {mark!r:.40}.")
    return Entry(student, state=SETTLED, percent=percent)


def _total(
    person: Person,
    sources: Sequence[Source],
    given: Mapping[tuple[str, str], Entry],
    worth: Mapping[str, float],
    drop: int,
    twin: Person | None,
) -> Total:
    spellings, marks, absent = {folded(entry.name) for entry in person.entries.values()}, {}, False
    for place, source in enumerate(sources):
        by_hand = next(
            (given[key] for name in sorted(spellings) if (key := (name, source.name)) in given), None
        )
        marks[source.name] = by_hand or person.entries.get(place) or Entry(person.name)
        absent |= not by_hand and place not in person.entries and worth[source.name] > 0
    total = Total(person.name, next((e.id for e in reversed(person.entries.values()) if e.id), ""), marks)
    counted = {name: mark for name, mark in marks.items() if worth[name] and mark.state != EXCUSED}
    if waiting := [name for name, mark in counted.items() if mark.state == UNSETTLED]:
        total.notes.append(f"Not settled: {', '.join(waiting)}.")
    if twin and absent:
        total.notes.append(
            f"This may be the same student as {twin.name}. Say so, or give the absent marks, in --overrides."
        )
    if total.notes:
        return total
    if all(mark.state == MISSING for mark in counted.values()):
        total.status = MISSING if counted else EXCUSED
        return total
    lessons = [source.name for source in sources if source.is_lesson and source.name in counted]
    dropped = sorted(lessons, key=lambda name: (counted[name].percent, -worth[name]))[
        : min(drop, len(lessons) - 1)
    ]
    kept = [name for name in counted if name not in dropped]
    total.total = round(
        sum(counted[name].percent * worth[name] for name in kept) / sum(map(worth.__getitem__, kept)), 2
    )
    missing = [name for name in kept if counted[name].state == MISSING]
    lists = (("Nothing handed in, so 0", missing), ("Dropped", dropped))
    total.status, total.notes = SETTLED, [f"{what}: {', '.join(names)}." for what, names in lists if names]
    return total


def _write(out: Path, sources: Sequence[Source], totals: Sequence[Total]) -> None:
    def cell(mark: Entry) -> float | str:
        return round(mark.percent, 2) if mark.state == SETTLED else mark.state

    header = [*OWN_COLUMNS[:3], *(source.name for source in sources), *OWN_COLUMNS[3:]]
    rows = (
        (t.student, t.total, t.status, *map(cell, t.marks.values()), t.id, " ".join(t.notes)) for t in totals
    )
    write_table(out, [header, *rows])
