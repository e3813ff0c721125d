"""The instructor's own export from Canvas or Moodle: a roster to match, and a column to fill."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.grading.classroom.sheets import Sheet, number

ASSIGNMENT = re.compile(r"(.*\S) *\((\d+)\)")  # Canvas: a title and its id
PARTICIPANT = re.compile(r"[^\d,;\t|]+?(\d+)")  # Moodle: "Participant 123", in the site's language
MOODLE_GRADE = (
    "Grade",
    "Bewertung",
    "Calificación",
    "Cijfer",
    "Nota",
    "Note",
    "Ocena",
    "Valutazione",
    "Оценка",
)
CANVAS_LOGINS = ("SIS User ID", "SIS Login ID")


@dataclass(frozen=True)
class Enrolled:
    row: int
    name: str
    id: str
    late: bool
    locked: bool  # excused, or otherwise not ours to change


class Gradebook:
    def __init__(
        self, path: Path, column: str | None, lesson_titles: Sequence[str], max_score: float
    ) -> None:
        expected = "a Canvas gradebook (with Student and ID) or a Moodle grading worksheet (with Identifier)"
        self.sheet, self.max_score = Sheet.read(path, _is_header, expected), max_score
        self.roster: list[Enrolled] = []
        self._known_as: dict[str, set[Enrolled]] = defaultdict(set)
        self._out_of: dict[int, str] = {}  # by row
        if self.sheet.column("Student") is not None and self.sheet.column("ID") is not None:
            self._read_canvas(column, lesson_titles)
        else:
            self._read_moodle(column)
        if not self.roster:
            raise InputError(f"{path}, line {self.sheet.header + 2}: no students are listed.")
        self._by_id = {person.id.removesuffix(".0"): person for person in self.roster}

    @property
    def title(self) -> str:
        return self.sheet.titles[self.column]

    def find(self, student: str, platform_id: str) -> Enrolled | None:
        """By id where there is one. Otherwise by name, login or email, if that fits just one person."""
        if platform_id:
            return self._by_id.get(platform_id.removesuffix(".0"))  # as a spreadsheet may write it
        people = set().union(*(self._known_as.get(key, ()) for key in _keys(student)))
        return people.pop() if len(people) == 1 else None

    def save(self, path: Path, scores: Mapping[Enrolled, float]) -> None:
        """Fill in these scores, scaled to the column's own maximum, and leave every other cell alone."""
        for person, score in scores.items():
            if person.locked:
                continue
            out_of = self._out_of[person.row]
            text = f"{round(score * (number(out_of) or self.max_score) / self.max_score, 2):g}"
            self.sheet.put(person.row, self.column, text.replace(".", ",") if "," in out_of else text)
        self.sheet.save_as(path)

    def _enrol(self, person: Enrolled, out_of: str, aliases: Sequence[str]) -> None:
        first = next(iter(self._out_of.values()), out_of)
        if (first or out_of) and ((most := number(out_of)) is None or most < 0 or not first):
            raise InputError(
                f"{self.sheet.path}: the maximum for {self.title!r} must be a number, "
                f"not {out_of if first else first!r:.40}."
            )
        self.roster.append(person)
        self._out_of[person.row] = out_of
        for alias in filter(
            None, (person.name, person.id, *aliases, *(a.partition("@")[0] for a in aliases))
        ):
            for key in _keys(alias):
                self._known_as[key].add(person)

    def _read_canvas(self, column: str | None, lesson_titles: Sequence[str]) -> None:
        sheet = self.sheet
        name, id_ = sheet.column("Student"), sheet.column("ID")
        people = [row for row in sheet.body() if sheet.cell(row, id_)]
        points = next(
            (row for row in sheet.body() if sheet.cell(row, name).casefold() == "points possible"), None
        )
        self.column = self._canvas_column(column, lesson_titles, people)
        if self.column == len(sheet.titles):  # a new title, from which Canvas makes an assignment
            for row in sheet.body():
                sheet.put(row, self.column, f"{self.max_score:g}" if row == points else "")
            sheet.put(sheet.header, self.column, column or lesson_titles[0])
        out_of = "" if points is None else sheet.cell(points, self.column)
        for row in people:
            logins = [sheet.cell(row, sheet.column(title)) for title in CANVAS_LOGINS]
            excused = sheet.cell(row, self.column).casefold() in ("ex", "excused")
            self._enrol(
                Enrolled(row, sheet.cell(row, name), sheet.cell(row, id_), False, excused), out_of, logins
            )

    def _canvas_column(self, column: str | None, lesson_titles: Sequence[str], people: list[int]) -> int:
        sheet = self.sheet
        wanted = {title.casefold() for title in ([column] if column else lesson_titles)}
        assignments = {
            i: match for i, title in enumerate(sheet.titles) if (match := ASSIGNMENT.fullmatch(title))
        }
        names = (
            {title, *(assignments[i].groups() if i in assignments else ())}
            for i, title in enumerate(sheet.titles)
        )
        named = [i for i, options in enumerate(names) if wanted & set(map(str.casefold, options))]
        if len(named) == 1:
            return named[0]
        if not named and (column or not assignments):
            return len(sheet.titles)
        if len(assignments) == 1 and not any(sheet.cell(row, *assignments) for row in people):
            return next(iter(assignments))
        titles = ", ".join(repr(sheet.titles[i]) for i in assignments)
        raise InputError(
            f"{sheet.path}, line {sheet.header + 1}: it is not clear which column is this lesson's. "
            f"Give --column one of {titles}, or a new title."
        )

    def _read_moodle(self, column: str | None) -> None:
        sheet = self.sheet
        found = sheet.column(*([column] if column else MOODLE_GRADE))
        if found is None:
            raise InputError(
                f"{sheet.path}, line {sheet.header + 1}: give --column the title of the grade column, "
                f"one of {', '.join(map(repr, sheet.titles))}."
            )
        if sheet.column("Scale") is not None:
            raise InputError(
                f"{sheet.path}, line {sheet.header + 1}: this assignment is graded on a scale, not in points."
            )
        self.column, identifier = found, sheet.column("Identifier") or 0
        full_name = sheet.column("Full name")
        for row in sheet.body():
            if participant := PARTICIPANT.fullmatch(sheet.cell(row, identifier)):
                emails = [
                    cell.strip() for cell in sheet.rows[row] if re.fullmatch(r"[^\s@]+@\S+", cell.strip())
                ]
                late = bool(re.search(r"\blate\b", sheet.cell(row, sheet.column("Status")), re.IGNORECASE))
                name = sheet.cell(row, identifier + 1 if full_name is None else full_name)
                locked = sheet.cell(row, sheet.column("Grade can be changed")).casefold() == "no"
                maximum = sheet.column("Maximum grade")
                # In other languages, the maximum is known only by its place after the grade.
                beside = "" if sheet.column("Identifier") is not None else sheet.cell(row, found + 1)
                self._enrol(
                    Enrolled(row, name, participant[1], late, locked),
                    sheet.cell(row, maximum) or beside * (number(beside) is not None),
                    emails,
                )


def _is_header(row: list[str], following: list[str]) -> bool:
    if {"student", "id"} <= set(row) or "identifier" in row:
        return True
    full_width = len(row) > 2 and all(row[:3]) and len(following) > 2
    return full_width and not PARTICIPANT.fullmatch(row[0]) and bool(PARTICIPANT.fullmatch(following[0]))


def _keys(name: str) -> set[str]:
    """So that "Núñez, Ana", "ana_nunez" and "nunezana" all have a key in common."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name).casefold() if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", plain)
    return {"".join(words), " ".join(sorted(words))} - {""}
