"""Marks, put into words: as text, and as HTML that suits light and dark pages."""

import html
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache

from markdown_it import MarkdownIt

from coursekit.core import palette
from coursekit.core.scene import Scene
from coursekit.grading.exercise import Exercise, Frame, Wrong
from coursekit.grading.judge import Mark, Result

COLOURS = {
    "passed": palette.GREEN,
    "partial": palette.ORANGE,
    "failed": palette.PINK,
    "not_started": palette.MIST,
    "needs_review": palette.MIST,
}
TINT = "rgba(128,140,160,0.13)"
CODE_BLOCK = (
    f"margin:6px 0;padding:8px 10px;border-radius:6px;background:{TINT};overflow-x:auto;white-space:pre"
)


def as_text(mark: Mark) -> str:
    lines = [f"{mark.exercise.title} ({mark.exercise.name}): {_headline(mark)}"]
    lines += [f"  This mark needs review. {mark.doubt}"] * bool(mark.doubt)
    shown = _first_wrong(mark)
    for result in mark.results:
        lines.append(f"  {_symbol(result)} {result.criterion.title} ({_points(result)})")
        lines += [textwrap.indent(line, "      ") for line in _details_text(result, shown)]
    return printable("\n".join(lines))


def as_html(mark: Mark, in_notebook: bool = True) -> str:
    exercise, shown = mark.exercise, _first_wrong(mark)
    if not mark.results:
        advice = _how_to_start(exercise) if in_notebook else _not_found(exercise)
        body = f'<div style="margin-top:4px">{inline(advice)}</div>'
    elif exercise.is_prediction:
        body = _details_html(mark.results[0], shown)
    else:
        body = "".join(_result_html(result, shown) for result in mark.results)
    if in_notebook and mark.status in ("partial", "failed") and exercise.hints:
        body += f'<div style="margin-top:10px">{hints_html(exercise)}</div>'
    return printable(card(exercise.title, _headline(mark), body, COLOURS[mark.status]))


def card(title: str, badge: str, body: str, colour: str = palette.SKY) -> str:
    """A box with a heading. `body` is HTML; the rest is text."""
    pill = f"padding:2px 10px;margin-left:10px;border-radius:12px;background:{colour};color:{palette.NIGHT}"
    return (
        # The classes keep MathJax from reading dollar signs in the learner's text as mathematics.
        f'<div class="coursekit-card tex2jax_ignore mathjax_ignore" style="max-width:820px;margin:4px 0;'
        f"padding:10px 16px;border-left:5px solid {colour};border-radius:8px;background:{TINT};"
        'line-height:1.5">'
        f'<b>{html.escape(title)}</b> <b style="{pill};'
        f'white-space:nowrap">{html.escape(badge)}</b>{body}</div>'
    )


def markdown(text: str) -> str:
    return str(MarkdownIt("commonmark", {"html": False}).render(text))


def hints_html(exercise: Exercise) -> str:
    return "\n".join(
        f"<details><summary>Hint {number}: {inline(symptom)}</summary>{markdown(hint)}</details>"
        for number, (symptom, hint) in enumerate(exercise.hints, start=1)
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
        return "✓" if result.score == result.criterion.points else "◐"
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


def _result_html(result: Result, shown: Wrong | None) -> str:
    tried = result.credit or result.wrong
    heading = (
        f"{_symbol(result)} {inline(result.criterion.title)} <span "
        f'style="opacity:0.7">({_points(result)})</span>'
    )
    details = f'<div style="margin-left:18px">{_details_html(result, shown)}</div>'
    if result.wrong and result.wrong is not shown:
        return f'<details style="margin-top:4px"><summary>{heading}</summary>{details}</details>'
    return f'<div style="margin-top:4px;opacity:{1 if tried else 0.6}">{heading}{details}</div>'


def _details_html(result: Result, shown: Wrong | None) -> str:
    parts: list[str] = []
    if wrong := result.wrong:
        parts += [inline(wrong.case), _picture(wrong.scene), f"<b>{inline(wrong.finding)}</b>"]
        parts += [_code(_frame_text(frame)) for frame in wrong.frames]
    elif result.credit:
        parts += [inline(result.credit.note), _picture(result.credit.scene)]
    if (outcome := result.wrong or result.credit) and outcome.mistake:
        parts.append(f"<b>Likely cause: {inline(outcome.mistake.name)}.</b> {inline(outcome.mistake.advice)}")
    if wrong and wrong.printed:
        parts.append(
            f"<details><summary>What your code printed on this case</summary>{_code(wrong.printed)}</details>"
        )
    return _stack(parts)


def _stack(parts: Sequence[str]) -> str:
    return "".join(f'<div style="margin:6px 0">{part}</div>' for part in parts if part)


def _frame_text(frame: Frame) -> str:
    lines = (f"{'→' if number == frame.line else ' '} {number:3}  {text}" for number, text in frame.excerpt)
    return "\n".join([f"In {frame.function}, line {frame.line}:", *lines])


def _picture(scene: Scene | None) -> str:
    return _drawn(scene.plus()) if scene else ""


@lru_cache(maxsize=64)  # a class makes the same mistakes on the same cases
def _drawn(scene: Scene) -> str:
    from coursekit.core import poster

    return poster.img(scene)


def _code(text: str) -> str:
    return f'<pre style="{CODE_BLOCK}">{html.escape(text)}</pre>'


def inline(text: str) -> str:
    """Text that may quote the learner, so `code` is its only markup."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def printable(text: str) -> str:
    """Without control characters and broken Unicode, which the learner's code may have printed."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)
