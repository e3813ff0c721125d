"""Written questions, which a person marks with a rubric: their file, their cells, and a student's answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coursekit.core.errors import InputError
from coursekit.core.files import read_json, read_text, read_toml
from coursekit.core.output import shortened
from coursekit.grading.cells import MAX_MEGABYTES
from coursekit.grading.exercise import Criterion, Exercise
from coursekit.grading.scheme import are_points

HEADING = "### Written answer: {}"
PLACEHOLDER = "*Click this cell and press Enter. Then write your answer in place of these words.*"
NOTICE = "*A person marks this answer. Write it in the cell below.*"
OUR_ID = re.compile(r"(\d\d|question|answer)(-\d+)+")
PICTURES, MAX_PICTURES = ("image/png", "image/jpeg", "image/gif"), 5_000_000  # characters of base 64, in all
MAX_ANSWER, MAX_RESULTS, MAX_RUBRIC = 20_000, 4000, 9  # a rubric's lines are ticked with the keys 1 to 9

Json = dict[str, Any]  # a notebook's cell


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    text: str
    rubric: dict[str, float]
    model: str = ""  # what a good answer says, for the marker
    before: str = ""  # the heading above which it stands, or else it follows the last exercise

    @property
    def exercise(self) -> Exercise:
        criteria = [Criterion(line, points, _by_hand) for line, points in self.rubric.items()]
        return Exercise(self.name, self.title, criteria)

    @property
    def end(self) -> str:
        """The line of the lesson that follows the answer."""
        return f"## {self.before}" if self.before else "check.progress()"

    @property
    def cell(self) -> str:
        return f"{HEADING.format(self.title)}\n\n{self.text.strip()}\n\n{NOTICE}"


@dataclass(frozen=True)
class Reply:
    text: str
    results: str  # what the student's cells printed, in the section that it ends
    pictures: list[str]  # that they pasted in, as data URLs


def _by_hand(*_: object) -> None:
    raise TypeError("A rubric is for a person to apply.")


def read_questions(file: Path) -> list[Question]:
    entries = read_toml(file).get("question")
    if not isinstance(entries, list) or not all(map(_is_question, entries)):
        raise InputError(
            f"{file}: each [[question]] has a `name` such as why_astar, a `title`, a `text`, and a `rubric` "
            f"of 1 to {MAX_RUBRIC} lines with their points. It may have `model` and `before`, and no more."
        )
    questions = [Question(**entry) for entry in entries]
    if any(len({getattr(q, key) for q in questions}) < len(questions) for key in ("name", "title")):
        raise InputError(f"{file}: two questions have the same name or title.")
    return questions


def _is_question(entry: object) -> bool:
    match entry:
        case {"name": str(name), "title": str(title), "text": str(), "rubric": dict(rubric), **others}:
            is_known = all(key in ("model", "before") and isinstance(v, str) for key, v in others.items())
            is_rubric = 0 < len(rubric) <= MAX_RUBRIC and all(map(are_points, rubric.values()))
            return is_known and is_rubric and name.isidentifier() and len(title.strip().splitlines()) == 1
    return False


def with_questions(cells: Sequence[Json], questions: Sequence[Question], solved: bool = False) -> list[Json]:
    """A notebook's cells, with each question and a cell for its answer."""
    cells = list(cells)
    for question in questions:
        openings = ["".join(_lines(cell)[:1]) for cell in cells]
        if question.before and question.end not in openings:
            raise InputError(
                f"The question {question.name} goes before {question.end!r}, but no cell begins so."
            )
        place = max((i for i, opening in enumerate(openings) if opening == question.end), default=len(cells))
        cells[place:place] = (
            {"cell_type": "markdown", "id": f"{kind}-{place}-{len(cells)}", "metadata": {}, "source": text}
            for kind, text in (
                ("question", question.cell),
                ("answer", question.model if solved else PLACEHOLDER),
            )
        )
    return cells


def replies_in(file: Path, questions: Sequence[Question]) -> dict[str, Reply]:
    """All between a question and what follows it in the lesson, in cells of any kind. Some may be absent."""
    cells = list(_cells_of(file)) if questions else []
    lines = [(i, line) for i, cell in enumerate(cells) for line in (*_lines(cell), "")]
    bare = [line.strip() for _, line in lines]
    headings = {HEADING.format(question.title).strip(): question for question in questions}
    found: dict[str, Reply] = {}
    for start, question in ((at, headings[line]) for at, line in enumerate(bare) if line in headings):
        ends = {question.end, "## Further reading", *headings}
        end = next((at for at in range(start + 1, len(bare)) if bare[at] in ends), len(bare))
        ours = {line.strip() for line in question.cell.split("\n")} - {""}
        theirs = "\n".join(line for _, line in lines[start:end] if line.strip() not in ours)
        text = shortened(
            theirs.replace(PLACEHOLDER, "").strip() or _strays(cells, len(questions)), MAX_ANSWER
        )
        if text or question.name not in found:  # a copy of the question may be left blank
            place, so_far = lines[start][0], cells[: lines[end - 1][0] + 1]
            found[question.name] = Reply(text, _results(so_far, place), list(_pictures(so_far[place:])))
    return found


def _strays(cells: Sequence[Json], questions: int) -> str:
    """Prose in cells that the student added, where an answer may be. Some editors change every cell's id."""
    prose = [cell for cell in cells if cell.get("cell_type") != "code" or _is_all_comments(cell)]
    added = [cell for cell in prose if not OUR_ID.fullmatch(str(cell.get("id")))]
    is_telling = questions == 1 and 2 * len(added) < len(prose)
    return "\n\n".join(_text(cell.get("source")) for cell in added).strip() if is_telling else ""


def _is_all_comments(cell: Json) -> bool:
    return {line.lstrip()[:1] for line in _lines(cell)} - {""} == {"#"}


def _pictures(cells: Sequence[Json]) -> Iterator[str]:
    room = MAX_PICTURES
    for bundle in (bundle for cell in cells for bundle in _table(cell.get("attachments")).values()):
        for kind, data in _table(bundle).items():
            if kind in PICTURES and (room := room - len(_text(data))) >= 0:
                yield f"data:{kind};base64,{re.sub(r'[^A-Za-z0-9+/=]', '', _text(data))}"


def _table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _cells_of(file: Path) -> Iterator[Json]:
    """A script holds its Markdown as comments."""
    if file.suffix.lower() == ".py":
        yield {"source": re.sub(r"(?m)^# ?(%%.*|In\[.*)?", "", read_text(file, MAX_MEGABYTES))}
    else:
        yield from read_json(file, MAX_MEGABYTES)["cells"]


def _lines(cell: Json) -> list[str]:
    return _text(cell.get("source")).splitlines()


def _text(value: object) -> str:
    return "".join(map(str, value)) if isinstance(value, list | str) else ""


def _results(cells: Sequence[Json], place: int) -> str:
    """From the start of the last section above the question that printed anything."""
    shown = [text for cell in cells[place:] for text in _printed(cell)]
    above: list[str] = []
    for cell in reversed(cells[:place]):
        above[:0] = _printed(cell)
        if (
            above
            and cell.get("cell_type") == "markdown"
            and any(line.startswith("## ") for line in _lines(cell))
        ):
            break
    return "\n".join([*above, *shown])[-MAX_RESULTS:]


def _printed(cell: Json) -> Iterator[str]:
    for output in outputs if isinstance(outputs := cell.get("outputs"), list) else ():
        match output:
            case {"name": "stdout", "text": text} | {"data": {"text/plain": text}}:
                yield _text(text).rstrip()
