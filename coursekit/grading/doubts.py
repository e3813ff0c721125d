"""Why a saved answer is missing, or may have fallen short through no fault of its author's."""

import ast
import subprocess
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from coursekit.grading.cells import Cell, Statement, as_python, mentions_definition, syntax_error
from coursekit.grading.host import FILE, Reply, fault
from coursekit.grading.judge import Mark
from coursekit.grading.loader import Failure
from coursekit.grading.names import REFLECTIVE
from coursekit.grading.program import Notebook, behind, binds_unseen

ENDLESS = frozenset({"runaway", "timeout", "died"})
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
        if name in statement.names.binds:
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


def unfinished(notebook: Notebook, failures: Failures, endless: Collection[Mark]) -> list[Statement]:
    """The statements that were stopped, but for those that were waiting on an answer which never ends."""
    wrongs = (result.wrong for mark in endless for result in mark.results if result.wrong)
    looping = {wrong.frames[-1].function for wrong in wrongs if wrong.fault in ENDLESS and wrong.frames}
    answers = {mark.exercise.name for mark in endless}

    def was_waiting(statement: Statement) -> bool:
        if inside := failures[statement].inside:
            return any(name in inside for name in looping | answers)
        used = (s for name in statement.names.reads for s in behind(name, notebook.statements))
        return bool(answers) and any(answers & s.names.binds for s in used)

    return [s for s, failure in failures.items() if failure.stopped and not was_waiting(s)]


def doubts(mark: Mark, notebook: Notebook, failures: Failures, endless: Collection[Mark]) -> Iterator[str]:
    """Whatever happened here, and might not have happened in the learner's own kernel."""
    if not mark.results:  # only a script that did not finish could have held an answer
        failures = {statement: failure for statement, failure in failures.items() if binds_unseen(statement)}
    for statement, failure in failures.items():
        if (lack := failure.reply["lack"]) and _might_matter(statement, lack, mark, notebook):
            yield f"{lack}, at {_place(statement)}. {failure.reply['message']}"
    for statement in unfinished(notebook, failures, endless):
        yield f"The statement at {_place(statement)} was stopped. {failures[statement].reply['message']}"
    for cell in notebook.unreadable[:MAX_BROKEN_CELLS] if mark.results else ():
        if feature := _newer_syntax(cell.source):
            yield f"The syntax of {cell.label} is newer than this Python. {feature}"


def _might_matter(statement: Statement, lack: str, mark: Mark, notebook: Notebook) -> bool:
    names, everything = statement.names, notebook.statements
    if binds_unseen(statement):
        return True
    if mark.faults & ENDLESS and isinstance(statement.node, ast.Import | ast.ImportFrom):
        return any(names.binds & other.names.reads for other in everything)
    lacks_a_name = any("NameError" in result.wrong.finding for result in mark.results if result.wrong)
    if lack != FILE or names.binds or (lacks_a_name and names.reads & REFLECTIVE):
        return True
    made = (s.names.binds for s in everything if not isinstance(s.node, ast.Import | ast.ImportFrom))
    return any(names.reads & binds for binds in made)  # or else it could only have shown the file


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
