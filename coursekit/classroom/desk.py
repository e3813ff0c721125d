"""What waits for a marker in one results folder, question by question, and what they decide."""

import builtins
import hashlib
import html
import keyword
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.classroom.decisions import WHOLE, Decision, withdraw
from coursekit.classroom.grades import HOW_LATE
from coursekit.classroom.intake import Item
from coursekit.classroom.lines import Line
from coursekit.classroom.marker import Graded
from coursekit.classroom.results import Results, basis
from coursekit.classroom.seed import load_seed
from coursekit.core.errors import InputError
from coursekit.grading.paper import HIDDEN

SHORTEST_NAME, SHORTEST_ID = 3, 5  # shorter ones are ordinary words, and the numbers in an answer
MAX_COMMENT = 2000
PYTHON_WORDS = {*keyword.kwlist, *vars(builtins)}  # to blank every `max` would show that the code is Max's


@dataclass(frozen=True)
class Case:
    """One student's answer to one question."""

    key: str  # stands for the student, and tells nothing of them
    line: Line
    exercise: str
    basis: str
    doubts: list[str]

    @property
    def student(self) -> str:
        return self.line.submission.student

    @property
    def place(self) -> tuple[str, str]:
        """Of its decision."""
        return self.line.submission.key, self.exercise

    @property
    def asks_how_late(self) -> bool:
        return HOW_LATE in self.doubts

    def masked(self, text: str) -> str:
        """Without the student's name and id, as far as they are written as the class list has them."""
        line, person = self.line, self.line.person
        whole = {line.student, self.student, line.submission.id}
        whole.update((person.name, *person.logins) if person else ())
        words = {part for name in whole for part in (name, *re.findall(r"[^\W_]+", name.partition("@")[0]))}
        names = [word for word in words if len(word) >= (SHORTEST_ID if word.isdigit() else SHORTEST_NAME)]
        if not names:
            return text
        either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        pattern = re.compile(rf"(?<![^\W_])({either})(?![^\W_])", re.IGNORECASE)
        return pattern.sub(lambda name: name[0] if name[0] in PYTHON_WORDS else "▮▮▮", text)

    def masked_markup(self, markup: str) -> str:
        """Only between the tags, whose pictures must stay whole."""
        return re.sub(r"(?<=>)[^<]+", lambda text: html.escape(self.masked(html.unescape(text[0]))), markup)


class Desk:
    def __init__(self, out: Path) -> None:
        self.out, self.results = out, Results(out)
        self.intake, self.decisions = self.results.intake, self.results.decisions
        written_first = sorted(self.intake.items, key=lambda name: not self.item(name).question)
        self.queues: dict[str, dict[str, Case]] = {name: {} for name in (*written_first, WHOLE)}
        self.seed = load_seed(out / "private" / "seed.json")["seed"]
        every = (case for line in self.results.lines for case in self._cases(line))
        for case in sorted(every, key=lambda case: case.key):
            self.queues[case.exercise].setdefault(case.key, case)  # a team's work is marked once
        self.queues = {name: cases for name, cases in self.queues.items() if cases}

    def _cases(self, line: Line) -> Iterator[Case]:
        """Those that are decided are here too, so that a marker can look again."""
        grade, outcome = self.results.grade(line, is_decided=False)
        student = line.submission.key
        doubts = {name: [why] for name, why in grade.waiting.items()} | {WHOLE: grade.questions}
        for name in self.queues if not grade.excused else ():
            about = basis(line.submission, outcome, name, self.intake)
            decision = self.decisions.get((student, name))
            if doubts.get(name) or (decision and decision.basis == about):
                key = hashlib.sha256(ascii((self.seed, student, name)).encode()).hexdigest()[:16]
                yield Case(key, line, name, about, doubts.get(name, []))

    def item(self, exercise: str) -> Item:
        return self.intake.items.get(exercise) or Item("Whole submissions", self.intake.max_score)

    def answer(self, case: Case) -> Graded | None:
        has_work = case.exercise != WHOLE and case.line.submission.uploads
        return self.results.outcome(case.student).exercises.get(case.exercise) if has_work else None

    def code(self, case: Case) -> dict[str, str]:
        """The student's answers by their titles, since a written one may be about them."""
        answers, items = self.results.outcome(case.student).exercises, self.intake.items
        coded = (name for name in answers if not items[name].question and not name.endswith(HIDDEN))
        return {items[name].title: answers[name].text for name in coded if answers[name].text}

    def decision(self, case: Case) -> Decision | None:
        found = self.decisions.get(case.place)
        is_about_it = found and found.basis == case.basis
        return (
            found
            if found and is_about_it and (found.score is not None or {*case.doubts} <= {*found.doubts})
            else None
        )

    def waiting(self, exercise: str) -> list[Case]:
        return [case for case in self.queues[exercise].values() if not self.decision(case)]

    def after(self, case: Case) -> Case | None:
        """The next that waits in this question."""
        waiting = self.waiting(case.exercise)
        return next((other for other in waiting if other.key > case.key), next(iter(waiting), None))

    def comments(self, exercise: str) -> list[str]:
        """Those that have been made on this question, the commonest first."""
        made = Counter(text for d in self.decisions.values() if d.exercise == exercise for text in d.comments)
        return sorted(made, key=lambda text: (-made[text], text))

    def decide(
        self,
        case: Case,
        score: float | None,
        ticks: Sequence[str] = (),
        comments: Sequence[str] = (),
        ids: Sequence[str] = (),
        days_late: float | None = None,
    ) -> None:
        """A written answer earns the lines that are ticked, unless it is given a score."""
        item = self.item(case.exercise)
        rubric = item.question.rubric if item.question else {}
        ticks = [line for line in rubric if line in ticks]
        score = round(sum(map(rubric.__getitem__, ticks)), 2) if score is None and rubric else score
        if score is None and (case.exercise != WHOLE or not self._has_marks(case)) and not ids:
            raise InputError("Give a score.")
        if score is not None and not 0 <= score <= item.points:
            raise InputError(f"The score must be from 0 to {item.points:g}.")
        if case.asks_how_late and score is None and days_late is None:
            raise InputError("Give the number of days late, or 0.")
        if any(len(text) > MAX_COMMENT for text in comments):
            raise InputError(f"A comment may have {MAX_COMMENT:,} characters.")
        enrolled = {person.id for person in self.results.book.roster} if self.results.book else set()
        if strangers := set(ids) - enrolled:
            raise InputError(f"Nobody in the gradebook has the id {min(strangers):.40}.")
        said = list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in comments))))
        decision = Decision(*case.place, case.basis, score, ticks, said, list(ids), days_late, case.doubts)
        decision.save(self.out)
        self.decisions[case.place] = decision

    def withdraw(self, case: Case) -> None:
        withdraw(self.out, *case.place)
        self.decisions.pop(case.place, None)

    def _has_marks(self, case: Case) -> bool:
        return not case.line.submission.uploads or bool(self.results.outcome(case.student).exercises)
