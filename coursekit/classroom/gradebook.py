"""The instructor's own export from Canvas or Moodle: a roster, and a column to fill."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.classroom.deadlines import moodle_time
from coursekit.classroom.names import folded
from coursekit.classroom.sheets import Sheet, number
from coursekit.core.errors import InputError

ASSIGNMENT = re.compile(r"(.*\S) *\((\d+)\)")  # Canvas: a title and its id
PARTICIPANT = re.compile(r"([^\d,;\t|]+)(\d+)")  # Moodle: "Participant 123", in the site's language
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
MOODLE_STATUS = ("status", "statut", "stato", "estado", "статус")
MOODLE_TITLES = (*MOODLE_STATUS, "marker", "grade can be changed", "last modified", "feedback", "online text")
MOODLE_COMMENTS = ("Feedback comments", "Feedback als Kommentar", "Comentarios de retroalimentación")
OUR_COMMENT = re.compile(r'<div class="coursekit">.*?</div>', re.DOTALL)
MOODLE_NO = {"no", "nein", "nee", "não", "non", "nie", "нет"}
CANVAS_NAMES = (("student",), ("lastname", "firstname"))
CANVAS_LOGINS = ("SIS User ID", "SIS Login ID")


@dataclass(frozen=True)
class Enrolled:
    row: int
    name: str
    id: str
    late: bool = False
    locked: bool = False  # excused, or otherwise not ours to change
    out_of: str = ""  # the column's maximum, as it is written
    logins: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()  # the cells that may name their Moodle team
    pseudonym: str = ""  # what Moodle calls everyone when marking is anonymous
    excused: bool = False
    submitted: str = ""  # when, in ISO 8601
    extension: str = ""  # until when


class Gradebook:
    def __init__(
        self,
        path: Path,
        column: str | None,
        titles: Sequence[str],
        max_score: float,
        is_for_term: bool = False,
    ) -> None:
        """With no `column`, it is the one that has one of the `titles`."""
        expected = "a Canvas gradebook (with Student and ID) or a Moodle grading worksheet (with Identifier)"
        is_header = _is_term_header if is_for_term else _is_header
        self.sheet, self.max_score = Sheet.read(path, is_header, expected), max_score
        self.is_canvas = bool(names := _canvas_names(folded_titles := list(map(folded, self.sheet.titles))))
        if names:
            if is_for_term and not column:  # never in the only assignment, which may be a lab's
                column = next((title for title in titles if _columns_called(self.sheet, [title])), titles[0])
            self.column, self.roster = _read_canvas(self.sheet, names, column, titles, max_score)
        elif is_for_term and _is_moodle_export(folded_titles):
            self.column, self.roster = _read_moodle_export(self.sheet, column or titles[0])
        else:
            self.column, self.roster = _read_moodle(self.sheet, column)
        if not self.roster:
            raise InputError(f"{path}, line {self.sheet.header + 2}: no students are listed.")
        self._require_maxima()

    @property
    def title(self) -> str:
        return self.sheet.titles[self.column]

    @property
    def out_of(self) -> float | None:
        """The column's maximum. Without one, marks cannot be scaled."""
        return number(self.roster[0].out_of) or None

    def give(self, person: Enrolled, score: float) -> None:
        """Scaled to the column's own maximum."""
        if not person.locked:
            text = f"{round(score * (number(person.out_of) or self.max_score) / self.max_score, 2):g}"
            self.sheet.put(person.row, self.column, text.replace(".", ",") if "," in person.out_of else text)

    def excuse(self, person: Enrolled) -> None:
        """Moodle's files have no way to say it."""
        if self.is_canvas and not person.locked:
            self.sheet.put(person.row, self.column, "EX")

    def comment(self, person: Enrolled, markup: str) -> None:
        """Moodle replaces a comment with its cell, as HTML. So what a person wrote there stays above ours."""
        if (column := self.sheet.column(*MOODLE_COMMENTS)) is not None and not person.locked:
            theirs = OUR_COMMENT.sub("", self.sheet.cell(person.row, column))
            self.sheet.put(person.row, column, f'{theirs}<div class="coursekit">{markup}</div>')

    def save(self, path: Path) -> None:
        """Every cell that was not filled in is as it was."""
        self.sheet.save_as(path)

    def _require_maxima(self) -> None:
        if not any(person.out_of for person in self.roster):
            return
        for person in self.roster:
            if (most := number(person.out_of)) is None or most < 0 or bool(most) != bool(self.out_of):
                raise InputError(
                    f"{self.sheet.path}: the maximum for {self.title!r} must be a number, "
                    f"not {person.out_of!r:.40}."
                )


def _is_header(row: list[str], following: list[str]) -> bool:
    if _canvas_names(row) or "identifier" in row:
        return True
    full_width = len(row) > 2 and all(row[:3]) and len(following) > 2
    return full_width and not PARTICIPANT.fullmatch(row[0]) and bool(PARTICIPANT.fullmatch(following[0]))


def _is_term_header(row: list[str], following: list[str]) -> bool:
    return _is_header(row, following) or _is_moodle_export(row)


def _is_moodle_export(titles: list[str]) -> bool:
    return {"first name", "email address"} <= set(titles) and "identifier" not in titles


def _read_moodle_export(sheet: Sheet, title: str) -> tuple[int, list[Enrolled]]:
    """A whole course's grades. Moodle's import finds a student by email, and can make a new item."""
    column = sheet.column(title, f"{title} (Real)")
    if column is None:
        column = len(sheet.titles)
        for row in sheet.body():
            sheet.put(row, column, "-")  # Moodle's word for no grade
        sheet.put(sheet.header, column, title)
    people = []
    for row in sheet.body():
        name = " ".join(
            filter(None, (sheet.under(row, part) for part in ("First name", "Last name", "Surname")))
        )
        people.append(Enrolled(row, name, "", logins=(sheet.under(row, "Email address"),)))
    return column, people


def _canvas_names(titles: list[str]) -> tuple[str, ...]:
    """The columns that hold a student's name, if these are the titles of a Canvas export."""
    return next((names for names in CANVAS_NAMES if {*names, "id"} <= set(titles)), ())


def _read_canvas(
    sheet: Sheet, names: Sequence[str], title: str | None, lesson_titles: Sequence[str], max_score: float
) -> tuple[int, list[Enrolled]]:
    people = [row for row in sheet.body() if sheet.under(row, "ID")]
    points = _points_row(sheet, names[0], min(people, default=0))
    column = _canvas_column(sheet, title, lesson_titles, people)
    if column == len(sheet.titles):  # a new title, from which Canvas makes an assignment
        for row in sheet.body():
            sheet.put(row, column, f"{max_score:g}" if row == points else "")
        sheet.put(sheet.header, column, title or lesson_titles[0])
    marks = {row: folded(sheet.cell(row, column)) for row in people}
    # N/A is a student who was not set this work, or everyone while anonymous marks are not yet posted.
    locks = {"ex", "excused"} | ({"n/a"} if set(marks.values()) != {"n/a"} else set())
    return column, [
        Enrolled(
            row,
            ", ".join(filter(None, (sheet.under(row, part) for part in names))),
            sheet.under(row, "ID"),
            locked=marks[row] in locks,
            excused=marks[row] in locks,
            out_of="" if points is None else sheet.cell(points, column),
            logins=tuple(sheet.under(row, login) for login in CANVAS_LOGINS),
        )
        for row in people
    ]


def _points_row(sheet: Sheet, name: str, first_student: int) -> int | None:
    """The row of Points Possible. Under another label, it is the one above the students that is nobody's."""
    labels = {row: folded(sheet.under(row, name)) for row in sheet.body() if not sheet.under(row, "ID")}
    rows = [row for row, label in labels.items() if label == "points possible"] or [
        row
        for row in labels
        if row < first_student
        and not any(sheet.under(row, title) for title in (*CANVAS_LOGINS, "Section"))
        and any(number(cell) is not None for cell in sheet.rows[row])
    ]
    if len(rows) > 1:
        raise InputError(
            f"{sheet.path}, lines {rows[0] + 1} and {rows[1] + 1}: it is not clear which gives the "
            "Points Possible. Remove the other."
        )
    return rows[0] if rows else None


def _columns_called(sheet: Sheet, wanted: Sequence[str]) -> list[int]:
    """An assignment also goes by its title alone, or its id."""
    matches = ((title, ASSIGNMENT.fullmatch(title)) for title in map(folded, sheet.titles))
    names = ({title, *(match.groups() if match else ())} for title, match in matches)
    return [i for i, options in enumerate(names) if options.intersection(map(folded, wanted))]


def _canvas_column(sheet: Sheet, column: str | None, lesson_titles: Sequence[str], people: list[int]) -> int:
    named = _columns_called(sheet, [column] if column else lesson_titles)
    assignments = [i for i, title in enumerate(sheet.titles) if ASSIGNMENT.fullmatch(folded(title))]
    if len(named) == 1:
        return named[0]
    if not named and (column or not assignments):
        return len(sheet.titles)
    if len(assignments) == 1 and not any(sheet.cell(row, *assignments) for row in people):
        return assignments[0]
    raise InputError(
        f"{sheet.path}, line {sheet.header + 1}: it is not clear which column is this lesson's. "
        f"Give --column one of {', '.join(repr(sheet.titles[i]) for i in assignments)}, or a new title."
    )


def _read_moodle(sheet: Sheet, title: str | None) -> tuple[int, list[Enrolled]]:
    column = sheet.column(*([title] if title else MOODLE_GRADE))
    if column is None:
        raise InputError(
            f"{sheet.path}, line {sheet.header + 1}: give --column the title of the grade column, "
            f"one of {', '.join(map(repr, sheet.titles))}."
        )
    roster = [
        _participant(sheet, row, column, identifier)
        for row in sheet.body()
        if (identifier := PARTICIPANT.fullmatch(sheet.cell(row, sheet.column("Identifier") or 0)))
    ]
    # A scale's words stand where the maximum would, one to a line.
    if sheet.column("Scale") is not None or any("\n" in person.out_of for person in roster):
        raise InputError(
            f"{sheet.path}, line {sheet.header + 1}: this assignment is graded on a scale, not in points."
        )
    return column, roster


def _participant(sheet: Sheet, row: int, grade: int, identifier: re.Match[str]) -> Enrolled:
    """A column is found by its English title, or else by its place, as a site can translate any title.

    Moodle's order is: identifier, (name), (email), status, (team), grade, maximum, (workflow), changeable.
    """

    def cells(title: str, *places: int) -> list[str]:
        """A place that has another of the titles that we know is not this column's."""
        if sheet.column(title) is not None:
            return [sheet.under(row, title)]
        free = (p for p in places if not folded(sheet.cell(sheet.header, p)).startswith(MOODLE_TITLES))
        return [sheet.cell(row, place) for place in free]

    # After the grade comes what students typed, which may be a partner's address.
    emails = [cell for cell in cells("Email address", *range(grade)) if "@" in cell]
    return Enrolled(
        row,
        "".join(cells("Full name", *[1] * (grade > 2))) or identifier[0],
        identifier[2],
        late=bool(re.search(r"\blate\b", sheet.under(row, "Status"), re.IGNORECASE)),
        locked=not MOODLE_NO.isdisjoint(map(folded, cells("Grade can be changed", grade + 2, grade + 3))),
        out_of="".join(cells("Maximum grade", grade + 1)),
        logins=(*emails, *cells("Username")),
        teams=tuple(cells("Group", *range(2, grade))),
        pseudonym=identifier[1],
        submitted=moodle_time(sheet.under(row, "Last modified (submission)")),
        extension=moodle_time(sheet.under(row, "Status").partition("Extension granted until")[2]),
    )
