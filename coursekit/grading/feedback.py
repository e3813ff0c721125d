"""Marks, put into words: as text, and as HTML that suits light and dark pages."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache

from markdown_it import MarkdownIt

from coursekit.core import palette
from coursekit.core.pages import render
from coursekit.core.scene import Scene
from coursekit.grading.exercise import Exercise, Frame, Wrong
from coursekit.grading.judge import Mark, Result

MARKED_LATER = "This exercise is marked after you hand it in, so test it yourself."
COLOURS = {
    "passed": palette.GREEN,
    "partial": palette.ORANGE,
    "failed": palette.PINK,
    "not_started": palette.MIST,
    "needs_review": palette.MIST,
}


def as_text(mark: Mark) -> str:
    lines = [f"{mark.exercise.title} ({mark.exercise.name}): {_headline(mark)}"]
    lines += [f"  This mark needs review. {mark.doubt}"] * bool(mark.doubt)
    shown = _first_wrong(mark)
    for result in mark.results:
        lines.append(f"  {_symbol(result)} {result.criterion.title} ({_points(result)})")
        lines += [textwrap.indent(line, "      ") for line in _details_text(result, shown)]
    return printable("\n".join(lines))


def as_html(mark: Mark, in_notebook: bool = True) -> str:
    exercise = mark.exercise
    page = render(
        "grading/templates/mark.html",
        mark=mark,
        headline=_headline(mark),
        colour=COLOURS[mark.status],
        advice=_how_to_start(exercise) if in_notebook else _not_found(exercise),
        hints=exercise.hints if in_notebook and mark.status in ("partial", "failed") else (),
        shown=_first_wrong(mark),
        symbol=_symbol,
        points=_points,
        picture=_picture,
        frame_text=_frame_text,
        markdown=markdown,
    )
    return printable(page)


def markdown(text: str) -> str:
    return str(MarkdownIt("commonmark", {"html": False}).render(text))


def hints_html(exercise: Exercise) -> str:
    return render("grading/templates/hints.html", hints=exercise.hints, markdown=markdown).strip()


def hints_card(exercise: Exercise) -> str:
    return render(
        "grading/templates/hints_card.html", title=exercise.title, hints=exercise.hints, markdown=markdown
    )


def _headline(mark: Mark) -> str:
    return f"{mark.score:g} / {mark.max_score:g}" if mark.results else "not started"


def _not_found(exercise: Exercise) -> str:
    return f"`{exercise.name}` is missing, or is still the placeholder."


def _how_to_start(exercise: Exercise) -> str:
    if exercise.is_prediction:
        return "Put your guess in place of the three dots, and run the cell again. Any guess earns the point."
    return (
        "Write your code in place of `raise NotImplementedError`, run that cell, then run this one. "
        "The rest of the lesson works in the meantime."
    )


def _first_wrong(mark: Mark) -> Wrong | None:
    """One failure is shown in full. Later ones are often the same bug again."""
    return next((result.wrong for result in mark.results if result.wrong), None)


def _symbol(result: Result) -> str:
    if result.credit:
        return "✓" if result.score == result.criterion.points else "◐" if result.score else "✗"
    return "✗" if result.wrong else "·"


def _points(result: Result) -> str:
    return (
        f"{result.score:g} / {result.criterion.points:g}"
        if result.credit or result.wrong
        else "not tried yet"
    )


def _details_text(result: Result, shown: Wrong | None) -> Iterator[str]:
    if wrong := result.wrong:
        yield from filter(None, (wrong.case, wrong.finding))
        if wrong is shown:
            yield from map(_frame_text, wrong.frames)
    elif result.credit and result.credit.note:
        yield result.credit.note
    if (outcome := result.wrong or result.credit) and outcome.mistake:
        yield f"Likely cause: {outcome.mistake.name}. {outcome.mistake.advice}"


def _frame_text(frame: Frame) -> str:
    lines = (f"{'→' if number == frame.line else ' '} {number:3}  {text}" for number, text in frame.excerpt)
    return "\n".join([f"In {frame.function}, line {frame.line}:", *lines])


def _picture(scene: Scene) -> str:
    return _drawn(scene.plus())


@lru_cache(maxsize=64)  # a class makes the same mistakes on the same cases
def _drawn(scene: Scene) -> str:
    from coursekit.core import poster

    return poster.img(scene)


def printable(text: str) -> str:
    """Without control characters and broken Unicode, which the learner's code may have printed."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)
