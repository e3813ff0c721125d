"""What to run of a saved notebook, and in which order.

Reading Python cannot tell which statements matter to an answer, so all that the learner wrote is run.
Only the lesson's own statements are ever left out, while the learner's code names nothing that they make.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from coursekit.grading.cells import CHECK_CALL, Cell, Statement, numbered, statements, syntax_error
from coursekit.grading.migration import Migration
from coursekit.grading.shipped import fingerprint

Block = tuple[Statement, ...]  # an error in one statement ends its block


@dataclass(frozen=True)
class Program:
    blocks: tuple[Block, ...]
    seconds: float  # for each statement


class Notebook:
    def __init__(self, cells: Sequence[Cell], answers: Collection[str], shipped: Collection[str]) -> None:
        self.cells, self.answers = _up_to_date(cells), answers
        if self.cells != list(cells):
            shipped = {*shipped, *_as_migrated(cells, shipped)}
        self.statements = list(_without_stale_placeholders(list(statements(self.cells))))
        self.own = [s for s in self.statements if _always_runs(s) or not _is_ours(s, shipped)]

    @cached_property
    def unreadable(self) -> list[Cell]:
        return [cell for cell in self.cells if syntax_error(cell)]

    def code_of(self, answer: str) -> list[Statement]:
        """What the learner wrote for one answer, with its helpers. This is for people to read."""
        given = (
            other for cell in self.cells for name, other in CHECK_CALL.findall(cell.source) if name == answer
        )
        others, own = set(self.answers) - {answer}, set(self.own)
        found = {s for name in (answer, *given) for s in behind(name, self.statements, others)}
        return [statement for statement in self.statements if statement in found and statement in own]

    def as_written(self, seconds: float, thorough: bool) -> Program:
        """From top to bottom, where an error costs only its own statement."""
        return Program(tuple((statement,) for statement in self._chosen(thorough)), seconds)

    def as_run(self, seconds: float) -> Program:
        """As in the kernel: only the cells that were run, in their turn, each up to its first error."""
        chosen = self._chosen(thorough=True)
        if any(cell.turn for cell in self.cells):
            chosen = sorted((s for s in chosen if s.cell.turn), key=lambda s: s.cell.turn or 0)
        return Program(tuple(tuple(block) for _, block in groupby(chosen, lambda s: s.cell)), seconds)

    def _chosen(self, thorough: bool) -> list[Statement]:
        """The learner's own, and those of the lesson that make, or if `thorough` touch, what they read."""
        touching = defaultdict(list)
        changeable = {name for s in self.statements if _makes_data(s) for name in s.names.binds} - {"check"}
        for statement in self.statements:
            touched = statement.names.reads & changeable if thorough else set()
            for name in statement.names.binds | touched:
                touching[name].append(statement)
        chosen = set(self.own)
        waiting = [*self.answers, *(name for statement in chosen for name in statement.names.reads)]
        while waiting:
            for statement in set(touching.pop(waiting.pop(), ())) - chosen:
                chosen.add(statement)
                waiting += statement.names.reads | (statement.names.binds if thorough else set())
        return [statement for statement in self.statements if statement in chosen]


def _up_to_date(cells: Sequence[Cell]) -> list[Cell]:
    migration = Migration([cell.source for cell in cells])
    return [replace(cell, source=migration(cell.source)) for cell in cells]


def _as_migrated(cells: Sequence[Cell], shipped: Collection[str]) -> Iterator[str]:
    """What the fingerprints of the lesson's own statements become."""
    migration = Migration([cell.source for cell in cells])
    texts = [migration(s.source) for s in statements(cells) if fingerprint(s) in shipped]
    return map(fingerprint, statements(numbered(texts)))


def behind(name: str, everything: Sequence[Statement], lent: Collection[str] = ()) -> list[Statement]:
    """The last statement to bind `name`, and so on for what that reads. It is too rough for marking."""
    last = {bound: statement for statement in everything for bound in statement.names.binds}
    found, waiting = set(), [name]
    while waiting:
        if (name := waiting.pop()) not in lent and (statement := last.pop(name, None)):
            found.add(statement)
            waiting += statement.names.reads
    return [statement for statement in everything if statement in found]


def is_check(statement: Statement) -> bool:
    match statement.node:
        case ast.Expr(ast.Call(ast.Name("check"))):
            return True
    return False


def _is_ours(statement: Statement, shipped: Collection[str]) -> bool:
    """A rehearsal counts too, or a tournament would play it again before each of an entry's pairings."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Name("rehearse"))) | ast.Assign(
            [ast.Name()], ast.Call(ast.Name("rehearse"))
        ):
            return True
    return fingerprint(statement) in shipped


def _always_runs(statement: Statement) -> bool:
    return is_check(statement) or statement.source.startswith("from __future__") or binds_unseen(statement)


def binds_unseen(statement: Statement) -> bool:
    """Whether it may define names that are not in its text."""
    return re.search(r"import \*$|^exec\(|run_line_magic\('run'", statement.source) is not None


def _makes_data(statement: Statement) -> bool:
    is_fixed = isinstance(statement.node, ast.Assign) and _cannot_change(statement.node.value)
    return not is_fixed and not statement.is_definition


def _cannot_change(value: ast.expr) -> bool:
    match value:
        case ast.Constant() | ast.Call(ast.Attribute(ast.Name("check"), "mine")):
            return True
    return isinstance(value, ast.Tuple) and all(map(_cannot_change, value.elts))


def _without_stale_placeholders(everything: Sequence[Statement]) -> Iterator[Statement]:
    """An untouched stub below the real answer does not take its place."""
    defined: set[str] = set()
    for statement in everything:
        if not (statement.is_placeholder and statement.names.binds <= defined):
            defined |= statement.names.binds
            yield statement
