"""Why a saved answer is missing, or may have fallen short through no fault of its author's."""

import subprocess
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from coursekit.grading.cells import Cell, Statement, as_python, mentions_definition, syntax_error
from coursekit.grading.host import FILE, Reply, fault
from coursekit.grading.judge import Mark
from coursekit.grading.loader import Failure
from coursekit.grading.program import Notebook, behind, binds_unseen, makes_data

MAX_BROKEN_CELLS = 30  # that are looked at for newer syntax

Failures = Mapping[Statement, Failure]


def explain(reply: Reply, name: str, cells: Sequence[Cell], failures: Failures) -> Reply:
    """Add what loading the notebook showed to a reply about a missing answer, or a missing name."""
    if reply.get("fault") == "blank":
        return _failed_definition(name, failures) or _unreadable_definition(name, cells) or reply
    for statement, failure in failures.items():
        if any(f"NameError: name '{bound}'" in reply.get("message", "") for bound in statement.names.binds):
            because = f". A line that it depends on had failed: {failure.reply['message']}"
            return reply | {"message": reply["message"] + because}
    return reply


def _failed_definition(name: str, failures: Failures) -> Reply | None:
    for statement, failure in reversed(list(failures.items())):
        is_held_up = failure.stopped or failure.reply["lack"]
        if name in statement.names.binds or (binds_unseen(statement) and is_held_up):
            is_blank = failure.reply["fault"] == "blank"
            return None if is_blank else fault("error", failure.reply["message"], failure.reply["frames"])
    return None


def _unreadable_definition(name: str, cells: Sequence[Cell]) -> Reply | None:
    for cell in reversed(cells):
        if mentions_definition(cell, name) and (error := syntax_error(cell)):
            line = cell.first_line + (error.lineno or 1) - 1
            place = [name, line, [[line, (error.text or "").rstrip()[:200]]]]
            return fault("error", f"Python cannot read {cell.label}. SyntaxError: {error.msg}.", [place])
    return None


def unfinished(failures: Failures, endless: Collection[str]) -> list[Statement]:
    """The statements that were stopped, but for those that were waiting on an answer which never ends."""
    return [
        statement
        for statement, failure in failures.items()
        if failure.stopped
        and not any(name in failure.inside or name in statement.names.reads for name in endless)
    ]


def doubts(mark: Mark, notebook: Notebook, failures: Failures, endless: Collection[str]) -> Iterator[str]:
    """Whatever happened here, and might not have happened in the learner's own kernel."""
    if not mark.results:
        return
    code = (s for s in behind(mark.exercise.name, notebook.statements) if makes_data(s))
    data = {name for statement in code for name in statement.names.binds}
    for statement, failure in failures.items():
        lack, names = failure.reply["lack"], statement.names
        # The kernel may have lacked the file too, so there must be a sign that it matters.
        if lack and (lack != FILE or "error" in mark.faults or data & (names.binds | names.reads)):
            yield f"{lack}, at {_place(statement)}. {failure.reply['message']}"
    for statement in unfinished(failures, endless):
        yield f"The statement at {_place(statement)} was stopped. {failures[statement].reply['message']}"
    for cell in [cell for cell in notebook.cells if syntax_error(cell)][:MAX_BROKEN_CELLS]:
        if feature := _newer_syntax(cell.source):
            yield f"The syntax of {cell.label} is newer than this Python. {feature}"


def _place(statement: Statement) -> str:
    return f"line {statement.line} of {'the ' * (statement.cell.label == 'script')}{statement.cell.label}"


@lru_cache(maxsize=MAX_BROKEN_CELLS)
def _newer_syntax(source: str) -> str:
    """What this Python lacks, if that is all that is wrong. Ruff's parser knows every version."""
    try:
        source = as_python(source)
    except SyntaxError:
        return ""
    version = "py{}{}".format(*sys.version_info)
    options = ["--isolated", "--no-cache", "--quiet", "--select=E9", "--output-format=concise"]
    command = [sys.executable, "-P", "-m", "ruff", "check", *options, f"--target-version={version}", "-"]
    report = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", errors="replace")
    errors = [line.partition("invalid-syntax: ")[2] for line in report.stdout.splitlines()]
    return f"{errors[0]}." if errors and all("added in Python" in error for error in errors) else ""
