"""Which of a notebook's statements an answer needs.

Running only those keeps helpers, imports and tables, and leaves out demonstrations and broken
cells. Where it is unclear whether a statement changes something needed, it is kept.
"""

import ast
import builtins
import dis
import re
import warnings
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType

from coursekit.grading.cells import Statement

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
IMPORTS = (ast.Import, ast.ImportFrom)
PLACEHOLDER = re.compile(r"raise NotImplementedError|= *\.\.\. *(#.*)?$")
ONLY_LOOK = frozenset({"print", "display", "len", "check", "repr", "str", "sorted", "sum", "min", "max"})


@dataclass
class Effects:
    """What a piece of code does to global names."""

    reads: set[str] = field(default_factory=set)  # now, or later from inside a function
    binds: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)  # x[i] = ..., x.y = ..., x += ...
    lends: set[str] = field(default_factory=set)  # x.method(), function(x): either might alter x
    calls: set[str] = field(default_factory=set)


class Needs:
    def __init__(self, statements: Iterable[Statement]) -> None:
        self.statements = list(_without_stale_placeholders(statements))
        self.effects = {statement: _effects(statement.node) for statement in self.statements}
        self.bodies: dict[str, list[Effects]] = defaultdict(list)  # what calling a name may do
        self.aliases: dict[str, set[str]] = defaultdict(set)  # row = table[0]: row -> table
        self.not_data: set[str] = set()
        for statement, effects in self.effects.items():
            self._learn(statement.node, effects)
        self.not_data |= vars(builtins).keys() - set().union(*(e.binds for e in self.effects.values()))
        self.statements = list(self._in_working_order())
        self.effects = {statement: self.effects[statement] for statement in self.statements}

    def defines(self, name: str) -> bool:
        return any(name in effects.binds for effects in self.effects.values())

    def has_started(self, name: str) -> bool:
        """Whether the last definition of `name` is something other than a placeholder."""
        sources = [statement.source for statement, effects in self.effects.items() if name in effects.binds]
        return bool(sources) and not PLACEHOLDER.search(sources[-1])

    def checked_as(self, answer: str) -> tuple[int, str] | None:
        """Where the notebook checks the answer's last definition, and the expression that it passes."""
        found = None
        for i, (statement, effects) in enumerate(self.effects.items()):
            match statement.node:
                case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(name), value])) if name == answer:
                    found = i, ast.unparse(value)
                case _ if answer in effects.binds:
                    found = None
        return found

    def of(self, answer: str, lent: Collection[str] = ()) -> list[Statement]:
        """The statements that build `answer`, in order, apart from those that define `lent`."""
        changes = self._changes(answer)
        kept = {statement for statement in self.statements if _sets_the_scene(statement.node)}
        wanted = [(answer, len(self.statements))]
        wanted += [
            want
            for i, statement in enumerate(self.statements)
            if statement in kept
            for want in self._wants(i)
        ]
        traced: set[tuple[str, int]] = set()
        while wanted:
            name, before = wanted.pop()
            for place in reversed(range(0 if name in lent else bisect_left(changes[name], before))):
                i = changes[name][place]
                if (name, i) in traced:
                    break
                traced.add((name, i))
                statement = self.statements[i]
                if statement not in kept:
                    kept.add(statement)
                    wanted += self._wants(i)
                if _replaces(statement.node, name):
                    break
        return [statement for statement in self.statements if statement in kept]

    def _in_working_order(self) -> Iterator[Statement]:
        """Cells can be run in any order, so an import or a helper may stand below a line that needs it."""
        first = {name: s for s in reversed(self.statements) for name in self.effects[s].binds}
        places = {statement: i for i, statement in enumerate(self.statements)}
        moved: set[Statement] = set()
        for i, statement in enumerate(self.statements):
            needed = {first[name] for name in self._reads_now(statement) & first.keys()} - moved
            late = sorted(
                (s for s in needed if places[s] > i and _can_run_early(s.node)), key=places.__getitem__
            )
            moved.update(late)
            yield from late
            if statement not in moved:
                yield statement

    def _reads_now(self, statement: Statement) -> set[str]:
        if isinstance(statement.node, FUNCTIONS):
            return _heading_names(statement.node)
        effects = self.effects[statement]
        return effects.reads.union(*(body.reads for body in self._called(effects.calls)))

    def _wants(self, i: int) -> Iterator[tuple[str, int]]:
        """The names that statement i reads, each with the moment at which it reads them."""
        statement = self.statements[i]
        yield from ((name, i) for name in self._reads_now(statement))
        if any(isinstance(node, (*FUNCTIONS, ast.Lambda)) for node in ast.walk(statement.node)):
            yield from ((name, len(self.statements)) for name in self.effects[statement].reads)

    def _learn(self, node: ast.stmt, effects: Effects) -> None:
        if isinstance(node, (*FUNCTIONS, *IMPORTS)):
            self.not_data |= effects.binds
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            body = _mutations(part for child in node.body for part in ast.walk(child))
            declared = {
                name for part in ast.walk(node) if isinstance(part, ast.Global) for name in part.names
            }
            alters = body.alters & effects.reads | declared
            lends = set(body.lends)
            if not body.alters | body.lends <= effects.reads:  # a local name may stand for a global
                lends |= {name for _, sources in _aliases(ast.walk(node)) for name in sources}
            self.bodies[node.name].append(
                Effects(effects.reads, set(), alters, lends & effects.reads, body.calls)
            )
            for method in node.body if isinstance(node, ast.ClassDef) else ():
                if isinstance(method, FUNCTIONS):  # any x.name() might be this method
                    self.bodies[f".{method.name}"].append(self.bodies[node.name][-1])
        for names, sources in _aliases(_run_now(node)):
            for name in names:
                self.aliases[name] |= sources

    def _called(self, names: Iterable[str], but: str = "") -> Iterator[Effects]:
        """The bodies of these functions of the learner's, and of all that they call in turn."""
        waiting, seen = list(names), {but}
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for body in self.bodies.get(name, ()):
                    yield body
                    waiting += body.calls

    def _changes(self, answer: str) -> dict[str, list[int]]:
        """For each name, the statements that may change it. Trying out the answer is not one."""
        changes = defaultdict(list)
        for i, effects in enumerate(self.effects.values()):
            parts = [effects, *self._called(effects.calls, but=answer)]
            altered = set().union(*(part.alters | (part.lends - self.not_data) for part in parts))
            if answer in effects.calls:
                altered = set(effects.alters)
            waiting = list(altered)
            while waiting:
                sources = self.aliases.get(waiting.pop(), set()) - altered - self.not_data
                altered |= sources
                waiting += sources
            for name in altered | effects.binds:
                changes[name].append(i)
        return changes


def _without_stale_placeholders(statements: Iterable[Statement]) -> Iterator[Statement]:
    """An untouched stub below the real answer does not take its place."""
    defined: set[str] = set()
    for statement in statements:
        node = statement.node
        if isinstance(node, ast.FunctionDef):
            is_stub = PLACEHOLDER.search(ast.unparse(node.body[-1]).partition("\n")[0]) and not any(
                isinstance(part, ast.Return | ast.Yield) for part in ast.walk(node)
            )
            if is_stub and node.name in defined:
                continue
            defined.add(node.name)
        yield statement


@lru_cache(maxsize=2048)  # one notebook is analysed several times over
def _effects(node: ast.stmt) -> Effects:
    effects = _mutations(_run_now(node))
    with warnings.catch_warnings(action="ignore"):
        code = compile(ast.Module([node], []), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    # The compiler has already worked out which names are global.
    for part in _code_objects(code):
        for instruction in dis.get_instructions(part):
            if instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                effects.reads.add(instruction.argval)
            elif part is code and instruction.opname in ("STORE_NAME", "STORE_GLOBAL"):
                effects.binds.add(instruction.argval)
    return effects


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _run_now(root: ast.AST) -> Iterator[ast.AST]:
    """Like ast.walk, but without the bodies of functions, which run only when called."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, FUNCTIONS):
            waiting += [node.args, *node.decorator_list]
        elif not isinstance(node, ast.Lambda):
            waiting += ast.iter_child_nodes(node)


def _mutations(nodes: Iterable[ast.AST]) -> Effects:
    effects = Effects()
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            effects.alters |= _root(node)
        elif isinstance(node, ast.AugAssign):
            effects.alters |= _root(node.target)
        elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            effects.calls = effects.calls.union(*map(_root, node.decorator_list))
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) not in ONLY_LOOK:
            effects.calls |= _root(node.func)
            arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
            effects.lends = effects.lends.union(*map(_root, arguments))
            if any(getattr(part, "attr", "") == "mine" for part in (node.func, *node.args)):
                # check.mine("astar") stands for astar, and so does map(check.mine, ["astar"]).
                effects.reads |= {str(c.value) for c in ast.walk(node) if isinstance(c, ast.Constant)}
            if isinstance(node.func, ast.Attribute):
                effects.calls.add(f".{node.func.attr}")
                (effects.alters if node.func.attr == "seed" else effects.lends).update(_root(node.func))
    return effects


def _aliases(nodes: Iterable[ast.AST]) -> Iterator[tuple[set[str], set[str]]]:
    """Pairs of (names, the names whose contents they may share)."""
    for node in nodes:
        if isinstance(node, ast.For | ast.comprehension):
            yield _names(node.target), _names(node.iter)
        elif isinstance(node, ast.Assign):
            yield _names(*node.targets), _root(node.value)


def _root(node: ast.AST) -> set[str]:
    """The name at the bottom of x, x.y[i] or x.y().z, if there is one."""
    while True:
        if isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
            node = node.value
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            node = node.func
        else:
            return {node.id} if isinstance(node, ast.Name) else set()


def _names(*roots: ast.AST | None) -> set[str]:
    return {node.id for root in roots if root for node in ast.walk(root) if isinstance(node, ast.Name)}


def _heading_names(node: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    return _names(node.args, *node.decorator_list, node.returns)


def _can_run_early(node: ast.stmt) -> bool:
    if isinstance(node, FUNCTIONS):
        return _heading_names(node) <= vars(builtins).keys()
    return isinstance(node, IMPORTS)


def _replaces(node: ast.stmt, name: str) -> bool:
    """Whether the statement is sure to give `name` a new value, so that earlier ones are moot."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return node.name == name
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        parts = (part for target in targets for part in ast.walk(target))
        return any(isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store) and p.id == name for p in parts)
    return False


def _sets_the_scene(node: ast.stmt) -> bool:
    """Whether any answer might depend on the statement without naming anything that it binds."""
    if isinstance(node, ast.ImportFrom):
        return node.module == "__future__" or node.names[0].name == "*"
    return isinstance(node, ast.Expr) and ast.unparse(node).startswith(
        ("sys.setrecursionlimit(", "sys.path.", "get_ipython().run_cell_magic('writefile'")
    )


def source_of(statements: Sequence[Statement]) -> str:
    ordered = sorted(statements, key=lambda s: getattr(s.node, "module", None) != "__future__")
    return "\n\n".join(statement.source for statement in ordered) + "\n"
