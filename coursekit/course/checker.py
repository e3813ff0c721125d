"""`check`, as a learner meets it in a notebook."""

import contextvars
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, display

from coursekit.core.errors import InputError, unknown
from coursekit.course.folder import Course, Lesson
from coursekit.course.progress import Progress
from coursekit.grading import feedback
from coursekit.grading.cells import numbered, statements
from coursekit.grading.exercise import Exercise
from coursekit.grading.guard import is_learners
from coursekit.grading.host import swapped
from coursekit.grading.judge import Mark, mark_here
from coursekit.grading.needs import Needs, source_of

SLOW_SECONDS = 1.5


class ShownMark(Mark):
    def _ipython_display_(self) -> None:
        """It is on the screen already."""


class Checker:
    def __init__(self, number: str | int) -> None:
        self.course = Course.around(Path.cwd())
        self.lesson = self.course.lesson(number)
        self._passed: dict[str, Callable[[], Any]] = {}  # for when no source could be kept

    def __repr__(self) -> str:
        return f"<checks for lesson {self.lesson.number}: {', '.join(self.lesson.exercises)}>"

    def __call__(self, name: str, answer: Any) -> Mark:
        """Mark an answer, show the feedback, and remember how it went."""
        caller = sys._getframe(1).f_globals
        exercise = self._exercise(name)
        with _notice_if_slow(f"Checking {name}… The stop button interrupts this."):
            mark = mark_here(exercise, answer, _home(answer) or caller)
        _show(feedback.as_text(mark), feedback.as_html(mark))
        if mark.results:
            named = caller.get(name) is answer
            if not named and get_ipython():
                _aside(f"A saved notebook is marked by name, so call this answer `{name}`.")
            self._remember(mark, answer, named)
        return ShownMark(mark.exercise, mark.results, mark.lent)

    def hint(self, name: str) -> None:
        """Show an exercise's hints, folded."""
        exercise = self._exercise(name)
        text = "\n".join(f"{symptom}\n    {hint}" for symptom, hint in exercise.hints)
        _show(text, feedback.card(exercise.title, "hints", feedback.hints_html(exercise)))

    def solution(self, name: str) -> None:
        """Show our answer, and why it works."""
        from coursekit.course.authored import explained

        exercise = self._exercise(name)
        if not self.course.gives_solutions:
            _aside("This copy of the course comes without solutions. Try the hints, or ask your instructor.")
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

    def _exercise(self, name: str) -> Exercise:
        if not isinstance(name, str) or name not in self.lesson.exercises:
            raise unknown(f"exercise in lesson {self.lesson.number}", name, self.lesson.exercises)
        return self.lesson.exercises[name]

    def _remember(self, mark: Mark, answer: Any, named: bool) -> None:
        exercise, source = mark.exercise, None
        if mark.status == "passed" and not exercise.is_prediction:
            self._passed[exercise.name] = lambda: self._equipped(answer, exercise) if mark.lent else answer
            source = _source_in_history(exercise, mark.lent) if named else None
        try:
            self.progress().note(self.lesson, exercise.name, mark.score, source)
        except InputError as error:
            _aside(f"This mark could not be added to your progress. {error}")

    def _find(self, name: str) -> tuple[Any, bool]:
        so_far = self.course.up_to(self.lesson)
        lesson = next((lesson for lesson in reversed(so_far) if name in lesson.exercises), None)
        if lesson is None:
            raise unknown("exercise", name, (name for lesson in so_far for name in lesson.exercises))
        answer = self._restored(lesson, lesson.exercises[name]) or self._passed.get(name, lambda: None)()
        return (answer, True) if answer else (lesson.exercises[name].library, False)

    def _restored(self, lesson: Lesson, exercise: Exercise) -> Any:
        entry = self.progress().entry(lesson, exercise.name)
        if not (entry and entry.source):
            return None
        module = ModuleType(f"your_{exercise.name}")
        sys.modules[module.__name__] = module  # dataclasses look their module up
        vars(module).update(self._pieces(exercise))
        try:
            exec(compile(entry.source, f"<your {exercise.name}>", "exec"), vars(module))
            return getattr(module, exercise.name)
        except Exception as error:
            _aside(
                f"Your saved `{exercise.name}` no longer loads ({error}). Check it again to save it afresh."
            )
            return None

    def _pieces(self, exercise: Exercise) -> dict[str, Any]:
        """The earlier pieces that an answer builds on: the learner's where they pass, else ours."""
        known = {name for lesson in self.course.up_to(self.lesson) for name in lesson.exercises}
        return {name: self._find(name)[0] if name in known else ours for name, ours in exercise.uses.items()}

    def _equipped(self, answer: Callable[..., Any], exercise: Exercise) -> Any:
        """The answer, made independent of earlier pieces that do not work yet."""
        home = _home(answer)
        if not exercise.uses or home is None:
            return answer
        pieces = self._pieces(exercise)

        @wraps(answer)
        def equipped(*arguments: Any, **options: Any) -> Any:
            with swapped(home, pieces):
                return answer(*arguments, **options)

        return equipped


def _home(answer: Any) -> dict[str, Any] | None:
    """The globals of a function that the learner wrote."""
    function = inspect.unwrap(answer) if callable(answer) else None
    if inspect.isfunction(function) and is_learners(function.__code__.co_filename):
        return function.__globals__
    return None


def _source_in_history(exercise: Exercise, lent: bool) -> str | None:
    shell = get_ipython()
    if shell is None or shell.history_manager is None:
        return None
    needs = Needs(statements(numbered(shell.history_manager.input_hist_raw)))
    return (
        source_of(needs.of(exercise.name, exercise.uses if lent else ()))
        if needs.defines(exercise.name)
        else None
    )


@contextmanager
def _notice_if_slow(text: str) -> Iterator[None]:
    notice = DisplayHandle()
    shown = threading.Event()

    def show() -> None:
        notice.display({"text/plain": text}, raw=True)
        shown.set()

    timer = threading.Timer(
        SLOW_SECONDS, contextvars.copy_context().run, [show]
    )  # the context names the cell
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
        print(text)


def _aside(text: str) -> None:
    _show(text, f'<div style="opacity:0.75;font-size:90%">{feedback.inline(text)}</div>')
