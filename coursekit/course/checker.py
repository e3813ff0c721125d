"""`check`, as a learner meets it in a notebook."""

import contextvars
import inspect
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, display

from coursekit.core.errors import InputError, unknown
from coursekit.core.manifest import bundled_root, enclosing_course, load_games, load_modules
from coursekit.core.output import bounded_output
from coursekit.core.pages import render
from coursekit.course import keeping, kept, room
from coursekit.course.folder import Course, Lesson
from coursekit.course.progress import Progress
from coursekit.grading import feedback
from coursekit.grading.editions import both_editions
from coursekit.grading.exercise import Exercise
from coursekit.grading.host import equipped, home_of
from coursekit.grading.judge import Mark, mark_here
from coursekit.grading.names import names_of
from coursekit.grading.snapshots import Snapshot, snapshot

SLOW_SECONDS = 1.5

_failed_cells: set[str] = set()


class ShownMark(Mark):
    def _ipython_display_(self) -> None:
        """It is on the screen already."""


class Checker:
    """What `coursekit.lesson` gives, and a notebook calls `check`."""

    def __init__(self, number: str | int) -> None:
        self.course = Course.around(Path.cwd())
        self.lesson = self.course.lesson(number)
        load_games(self.course.root)
        load_modules(self.lesson.file("exercises"))
        if shell := get_ipython():
            shell.events.register("post_run_cell", _note_failure)
        self._unkept: dict[str, tuple[Any, dict[str, Any], bool]] = {}  # the answer, its globals, and `lent`

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name("coursekit:lesson"), (self.lesson.number,)  # which the grader replaces

    def __repr__(self) -> str:
        return f"<checks for lesson {self.lesson.number}: {', '.join(self.lesson.exercises)}>"

    def __call__(self, name: str, answer: Any) -> Mark:
        """Mark an answer, show the feedback, and remember how it went."""
        caller = sys._getframe(1).f_globals
        exercise, home = self._exercise(name), home_of(answer) or caller
        if not exercise.criteria:
            _aside(feedback.MARKED_LATER)
            return ShownMark(exercise)
        before = snapshot(answer, home, exercise.uses)
        with _notice_if_slow(f"Checking {name}… The stop button interrupts this."), bounded_output():
            mark = mark_here(exercise, answer, home)
        _show(feedback.as_text(mark), feedback.as_html(mark))
        if name in self.lesson.scheme.drop:
            _aside("This exercise does not count in your course.")
        if mark.results:
            if caller.get(name) is not answer and get_ipython():
                _aside(
                    f"It is safest to call this answer `{name}`, since it then counts even without this cell."
                )
            self._remember(mark, answer, home, before if mark.lent else None)
            room.report(self.lesson.number, mark)
        return ShownMark(mark.exercise, mark.results, mark.lent)

    def hint(self, name: str) -> None:
        """Show an exercise's hints, folded."""
        exercise = self._exercise(name)
        text = "\n".join(f"{symptom}\n    {hint}" for symptom, hint in dict(exercise.hints).items())
        _show(text, feedback.hints_card(exercise))

    def solution(self, name: str) -> None:
        """Show our answer, and why it works."""
        from coursekit.course.authored import explained
        from coursekit.course.stamp import holds_handout

        exercise = self._exercise(name)
        if not self.course.gives_solutions or holds_handout(Path.cwd(), self.lesson):
            _aside("This copy of the course comes without solutions. Try the hints, or ask your instructor.")
            return
        if name not in self.lesson.pieces:
            _aside("This exercise has been replaced. Run `coursekit start` to get the new one.")
            return
        astray = self.course.root == bundled_root().resolve() and not enclosing_course(Path.cwd())
        if astray and get_ipython():  # this notebook may have been taken out of a handout
            _aside("Solutions are shown only inside a course folder. Move this notebook back into yours.")
            return
        code, explanation = explained(self.lesson, name)
        text = f"```python\n{code}\n```\n\n{explanation}"
        display(
            {"text/plain": text, "text/markdown": f"**{exercise.title}: one solution**\n\n{text}"}, raw=True
        )

    def progress(self) -> Progress:
        """The best marks so far, in every lesson."""
        return Progress(self.course, self.lesson)

    def mine(self, name: str) -> Any:
        """The learner's last passing `name`, from this lesson or an earlier one, or else ours."""
        answer, is_theirs = self._find(name)
        _aside(
            f"Running your `{name}`." if is_theirs else f"Running the library's `{name}` until yours passes."
        )
        return answer

    def join(self, address: str) -> None:
        """Send this lesson's marks and the names of your mistakes to a lab's board, but no name or code."""
        progress = self.progress()
        room.join(address, self.course.state_folder, self.lesson.number, progress.scores(self.lesson))
        _aside("Your marks now go to the board, without your name or your code. `check.leave()` stops that.")

    def leave(self) -> None:
        """Send nothing more to the board."""
        room.leave()
        _aside("Nothing more goes to the board.")

    def _exercise(self, name: str) -> Exercise:
        if not isinstance(name, str) or name not in (known := both_editions(self.lesson.pieces)):
            raise unknown(f"exercise in lesson {self.lesson.number}", name, self.lesson.exercises)
        return known[name]

    def _remember(self, mark: Mark, answer: Any, home: dict[str, Any], marked: Snapshot | None) -> None:
        exercise, source = mark.exercise, None
        if mark.status == "passed" and not exercise.is_prediction:
            self._unkept.pop(exercise.name, None)
            if (source := self._proven_source(mark, answer, home, marked)) is None:
                self._unkept[exercise.name] = answer, _globals_behind(answer), mark.lent
        try:
            self.progress().note(self.lesson, exercise.name, mark.score, source)
        except InputError as error:
            _aside(f"This mark could not be added to your progress. {error}")
            if source:
                self._unkept[exercise.name] = answer, _globals_behind(answer), mark.lent

    def _proven_source(
        self, mark: Mark, answer: Any, home: dict[str, Any], marked: Snapshot | None
    ) -> str | None:
        """Source for the answer, if it passes when it is loaded back."""
        exercise, shell = mark.exercise, get_ipython()
        cells = shell.history_manager.input_hist_raw if shell and shell.history_manager else []
        history = sorted(cells, key=lambda cell: cell.strip() not in _failed_cells)  # failed ones first
        earlier = self.progress().entry(self.lesson, exercise.name)
        with suppress(Exception), _notice_if_slow(f"Keeping {exercise.name}…"), bounded_output():
            source = keeping.source_of(
                exercise.name, answer, home, history, exercise.uses if mark.lent else ()
            )
            if (earlier and earlier.source == source) or _passes(exercise, source, marked):
                return source
        _aside(
            f"This `{exercise.name}` depends on more than could be kept, so only this kernel will have it."
        )
        return None

    def _find(self, name: str) -> tuple[Any, bool]:
        so_far = self.course.up_to(self.lesson)
        lesson = next((lesson for lesson in reversed(so_far) if name in both_editions(lesson.pieces)), None)
        if lesson is None:
            raise unknown("exercise", name, (name for lesson in so_far for name in lesson.exercises))
        exercise = both_editions(lesson.pieces)[name]
        if name in self._unkept:
            answer, then, lent = self._unkept[name]
            return equipped(answer, then | (self._pieces(exercise) if lent else {})), True
        answer = self._restored(lesson, exercise)
        return (exercise.library, False) if answer is None else (answer, True)

    def _restored(self, lesson: Lesson, exercise: Exercise) -> Any:
        entry = self.progress().entry(lesson, exercise.name)
        if not (entry and entry.source):
            return None
        try:
            # A source without the header was not tried when it was kept, and may lack part of a table.
            if entry.source.startswith(kept.HEADER) or "error" not in _marked(exercise, entry.source).faults:
                return kept.load(exercise.name, entry.source, self._pieces(exercise))[exercise.name]
            problem = "it raises an exception"
        except Exception as error:
            problem = f"{error!s:.200}"
        _aside(f"Your saved `{exercise.name}` no longer loads ({problem}). Check it again to save it afresh.")
        return None

    def _pieces(self, exercise: Exercise) -> dict[str, Any]:
        """The earlier pieces that an answer builds on: the learner's where they pass, else ours."""
        known = {name for lesson in self.course.up_to(self.lesson) for name in lesson.pieces}
        return {name: self._find(name)[0] if name in known else ours for name, ours in exercise.uses.items()}


def _note_failure(result: Any) -> None:
    if result and result.info:
        (_failed_cells.discard if result.success else _failed_cells.add)(result.info.raw_cell.strip())


def _passes(exercise: Exercise, source: str, passed: Snapshot | None) -> bool:
    """A source that loads as an exact copy of what has just passed need not be marked."""
    home = kept.load(exercise.name, source, exercise.uses)
    is_a_copy = passed is not None and snapshot(home[exercise.name], home, exercise.uses) == passed
    return is_a_copy or mark_here(exercise, home[exercise.name], home).status == "passed"


def _marked(exercise: Exercise, source: str) -> Mark:
    namespace = kept.load(exercise.name, source, exercise.uses)
    return mark_here(exercise, namespace[exercise.name], namespace)


def _globals_behind(answer: Any) -> dict[str, Any]:
    """The values that a function and its helpers name, so that a later cell cannot replace them."""
    home, found, waiting = home_of(answer) or {}, dict[str, Any](), [answer]
    while waiting:
        if home_of(function := waiting.pop()) is home:
            reads = names_of(inspect.unwrap(function).__code__).reads
            fresh = {name: home[name] for name in reads if name in home and name not in found}
            found |= fresh
            waiting += fresh.values()
    return found


@contextmanager
def _notice_if_slow(text: str) -> Iterator[None]:
    notice = DisplayHandle()
    shown = threading.Event()

    def show() -> None:
        notice.display({"text/plain": text}, raw=True)
        shown.set()

    timer = threading.Timer(SLOW_SECONDS, contextvars.copy_context().run, [show])  # which names the cell
    if get_ipython():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if timer.is_alive():
            timer.join()
        if shown.is_set():
            notice.update({"text/plain": "", "text/html": ""}, raw=True)


def _show(text: str, markup: str) -> None:
    if get_ipython():
        display({"text/plain": text, "text/html": markup}, raw=True)
    else:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # redirected on Windows, it lacks ✓
        print(text.encode(encoding, "replace").decode(encoding))


def _aside(text: str) -> None:
    _show(text, render("course/templates/aside.html", text=text))
