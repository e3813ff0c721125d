"""Putting everyday Python into the plainer kind that numba takes.

`sum(x for x in row)` becomes `sum([x for x in row])`, `min(row, key=f)` becomes
`least([(f(x), x) for x in row])`, and a global dictionary is written out in place.
"""

import ast
import builtins
import itertools
import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from inspect import CO_GENERATOR, getattr_static
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from coursekit.kernels import family, stand_ins
from coursekit.kernels.family import CONTAINERS, MAX_ITEMS, MAX_NESTING, Definition
from coursekit.kernels.refusals import REWRITTEN, HasTry, Refused, Sites
from coursekit.kernels.stand_ins import BY_KEY, GROUPS, OR_DEFAULT, STAND_INS

UNKNOWN = object()
ITERATORS = (map, filter, reversed, itertools.product, itertools.pairwise, *(name for name, _ in GROUPS))
REDUCTIONS = (np.sum, np.mean, np.median, np.min, np.max, np.std, np.var, np.argmin, np.argmax, np.sort)
CHANGING = {"append", "extend", "insert", "add", "update", "setdefault", "sort", "reverse"}
CHANGING |= {"pop", "popitem", "popleft", "remove", "discard", "clear"}
CHANGES = "it changes {code}. Compiled code can only read what is outside the function."
NAMING = (ast.FunctionDef, ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)
LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, Definition)


def rewritten(function: FunctionType, sites: Sites, ready: Callable[[Any], Any]) -> FunctionType:
    """A copy for numba. `ready` gives the compiled version of a helper, and any other value as it is."""
    values = family.outside_values(function)
    scope = {"__builtins__": builtins, "__name__": function.__module__}
    scope |= {name: ready(value) for name, value in values.items()}
    if not (definition := family.definition(function)):
        return family.with_values(function, scope)
    tree = sites.numbered(definition, function)
    _Rewriter(tree, values, scope, ready).generic_visit(_bare(tree))
    made = tree if isinstance(tree, ast.FunctionDef) else ast.Assign([_store("_lambda")], tree)
    out: dict[str, Any] = {}
    exec(compile(ast.fix_missing_locations(ast.Module([made], [])), REWRITTEN, "exec"), scope, out)
    [copy] = out.values()
    copy.__code__ = _without_handlers(copy.__code__)
    named = ((function.__kwdefaults__ or {}).get(parameter.arg) for parameter in definition.args.kwonlyargs)
    copy.__defaults__ = (*(function.__defaults__ or ()), *named)
    return copy  # type: ignore[no-any-return]


def _without_handlers(code: CodeType) -> CodeType:
    """From Python 3.12 on, a comprehension has a handler, which numba may mistake for a `try`."""
    parts = tuple(_without_handlers(part) if isinstance(part, CodeType) else part for part in code.co_consts)
    return code if code.co_flags & CO_GENERATOR else code.replace(co_consts=parts, co_exceptiontable=b"")


def _bare(tree: Definition) -> Definition:
    """Without all that is worked out when a `def` runs. numba has no keyword-only parameters either."""
    takes = tree.args
    takes.args += takes.kwonlyargs
    takes.kwonlyargs, takes.kw_defaults, takes.defaults = [], [], []
    if isinstance(tree, ast.FunctionDef):
        tree.decorator_list = []
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return tree


def _load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _store(name: str) -> ast.Name:
    return ast.Name(name, ast.Store())


def _each(element: ast.expr, name: str, items: ast.expr, *conditions: ast.expr) -> ast.expr:
    return ast.ListComp(element, [ast.comprehension(_store(name), items, list(conditions), 0)])


def _applied(function: ast.expr) -> tuple[ast.expr, str]:
    """What a function gives for one item, and that item's name."""
    match function:
        case ast.Lambda(ast.arguments(args=[ast.arg(name)]), body):
            return body, name
        case ast.Constant(None):
            return _load("_item"), "_item"
    return ast.Call(function, [_load("_item")], []), "_item"


class _Rewriter(ast.NodeTransformer):
    """A new node takes the line of the one that it replaces, so that numba's errors still lead to that."""

    def __init__(
        self, tree: Definition, values: dict[str, Any], scope: dict[str, Any], ready: Callable[[Any], Any]
    ) -> None:
        self.scope, self.ready, self.nodes = scope, ready, list(ast.walk(tree))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        local = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        local |= {str(node.name) for node in self.nodes[1:] if isinstance(node, NAMING)}
        local |= {n.id for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        self.local = local
        self.declared = {name for node in self.nodes if isinstance(node, ast.Global) for name in node.names}
        self.values = {name: value for name, value in (vars(builtins) | values).items() if name not in local}

    def visit(self, node: ast.AST) -> Any:
        self._check(node)
        if (plainer := self._plainer(node)) is None:
            return self.generic_visit(node)
        for part in ast.walk(plainer):
            if not hasattr(part, "lineno"):
                ast.copy_location(part, node)
        return self.generic_visit(plainer)

    def _plainer(self, node: ast.AST) -> Any:
        match node:
            case ast.Name() | ast.Attribute() | ast.Subscript() if self._known(node) is not UNKNOWN:
                return self._value(self._known(node), node)
            case ast.Subscript(items, ast.Slice() as part, ast.Load()) if any(
                isinstance(inner, ast.Name) for inner in ast.walk(part)
            ):
                return ast.Subscript(self._call(stand_ins.sliceable, items), part, ast.Load())
            case ast.Subscript(table, ast.Tuple([row, ast.Name() | ast.ListComp() as columns]), ast.Load()):
                index = ast.Tuple([row, self._call(stand_ins.as_array, columns)], ast.Load())
                return ast.Subscript(table, index, ast.Load())
            case ast.GeneratorExp(element, loops):
                return ast.ListComp(element, loops)
            case ast.NamedExpr(target, value):  # numba loses the value, unless it comes out of a branch
                return ast.NamedExpr(target, ast.IfExp(self._name(True), value, deepcopy(value)))
            case ast.SetComp(element, loops):
                return self._call(set, ast.ListComp(element, loops))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "sort"), [], options)) if options:
                in_order = self._plainer_call(sorted, [_load(name)], {o.arg: o.value for o in options})
                return in_order and ast.Assign(
                    [ast.Subscript(_load(name), ast.Slice(), ast.Store())], in_order
                )
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "setdefault"), [ast.Name() as key, value])):
                setting = ast.Assign([ast.Subscript(_load(name), _load(key.id), ast.Store())], value)
                return ast.If(ast.Compare(key, [ast.NotIn()], [_load(name)]), [setting], [])
            case ast.Call(ast.Attribute(table, "get"), [key, default], []):
                return self._call(stand_ins.get, table, key, default)
            case ast.Call(ast.Attribute(queue, "popleft"), [], []):
                return ast.Call(ast.Attribute(queue, "pop", ast.Load()), [ast.Constant(0)], [])
            case ast.Call(function, given, options) if callable(known := self._known(function)):
                return self._plainer_call(known, given, {option.arg: option.value for option in options})
            case ast.Call(ast.Subscript(kind), [], []) if self._known(kind) is dict:
                return ast.Dict([], [])
            case ast.Raise():  # the plain function will raise it again, with its message
                return ast.Raise(self._name(ArithmeticError))
            case ast.Assert(test):
                return ast.Assert(test)
            case ast.Import() | ast.ImportFrom():
                return self._imported(node)
        return None

    def _plainer_call(self, function: Any, given: list[ast.expr], options: dict[Any, ast.expr]) -> Any:
        if function in (zip, sum, sorted) or (function in (min, max) and len(given) == 1):
            given[:] = map(self._loopable, given)
        if function in (min, max, sorted) and options.keys() & {"key", "default"} and given:
            return self._choice(function, given, options)
        match given:
            case [items, ast.Constant(int(size))] if (function, size) in list(GROUPS):
                return self._call(GROUPS[function, size], items)
            case [apply, items] if function is map:
                return _each(*_applied(apply), items)
            case [keep, items] if function is filter:
                test, name = _applied(keep)
                return _each(_load(name), name, items, test)
            case [ast.GeneratorExp() as items, *default] if function is next:
                return self._call(
                    OR_DEFAULT[stand_ins.first] if default else stand_ins.first, items, *default
                )
            case [ast.GeneratorExp() as items] if function is tuple:
                return self._call(list, items)
            case [these, those] if function is zip and isinstance(
                strict := options.get("strict"), ast.Constant
            ):
                return self._call(stand_ins.strict_zip if strict.value else zip, these, those)
            case [items] if function is enumerate and "start" in options:
                return self._call(enumerate, items, options["start"])
            case [items] if function in REDUCTIONS and not options:
                return self._call(function, self._call(stand_ins.as_array, items))
            case [ast.Constant("inf" | "-inf" as text)] if function is float:
                return ast.Constant(math.inf if text == "inf" else -math.inf)
            case [] if function is deque and not options:
                return ast.List([], ast.Load())
        return None

    def _loopable(self, items: ast.expr) -> ast.expr:
        is_plain = isinstance(items, ast.Starred | ast.GeneratorExp | ast.ListComp)
        return items if is_plain else self._call(stand_ins.loopable, items)

    def _choice(self, function: Any, given: list[ast.expr], options: dict[Any, ast.expr]) -> ast.expr:
        """`min`, `max` or `sorted`, with a `key` or a `default`."""
        items = given[0] if len(given) == 1 else ast.List(given, ast.Load())
        if "key" in options:
            key, name = _applied(options.pop("key"))
            function, items = BY_KEY[function], _each(ast.Tuple([key, _load(name)], ast.Load()), name, items)
        if "default" in options:
            function = OR_DEFAULT.get(function, function)
        return self._call(function, items, *options.values())

    def _imported(self, node: ast.stmt) -> ast.stmt:
        """An import is carried out once, here."""
        imported: dict[str, Any] = {}
        try:
            exec(ast.unparse(node), {}, imported)
        except ImportError as error:
            raise Refused(node, f"{error}.") from None
        self.values |= imported
        self.scope |= imported
        return ast.Pass()

    def _known(self, node: ast.AST) -> Any:
        """The value of `LIMIT`, `math.pi`, `settings.far` or `WEIGHTS["far"]`, which come from outside."""
        match node:
            case ast.Name(name, ast.Load()):
                return self.values.get(name, UNKNOWN)
            case ast.Attribute(ast.Name() as owner, name, ast.Load()):
                if isinstance(value := self._known(owner), ModuleType):
                    return getattr(value, name, UNKNOWN)
                setting = getattr_static(value, name, None) if family.has_settings(value) else None
                if isinstance(setting, (int, float, tuple, np.ndarray, *CONTAINERS)):
                    return setting
            case ast.Subscript(owner, ast.Constant(key), ast.Load()):
                if type(value := self._known(owner)) in (dict, list) and len(value) <= MAX_ITEMS:
                    with suppress(LookupError, TypeError):
                        return value[key]
        return UNKNOWN

    def _value(self, value: Any, node: ast.AST, nesting: int = 0) -> ast.expr:
        """Code for a value from outside. numba reads no list or dictionary there, so they are written out."""
        if type(value) not in CONTAINERS:
            stand_in = next((ours for theirs, ours in STAND_INS.items() if theirs is value), None)
            return self._name(stand_in or self.ready(value))
        if len(value) > MAX_ITEMS or nesting > MAX_NESTING:
            raise Refused(node, "{code} is too large to copy into compiled code. Make it a numpy array.")
        items = [self._value(item, node, nesting + 1) for item in value]
        if isinstance(value, dict):
            return ast.Dict([*items], [self._value(item, node, nesting + 1) for item in value.values()])
        return ast.List(items, ast.Load()) if isinstance(value, list) else ast.Set(items)

    def _name(self, value: Any) -> ast.expr:
        self.scope[name := f"_value_{len(self.scope)}"] = value
        return _load(name)

    def _call(self, function: Any, *given: ast.expr) -> ast.expr:
        return ast.Call(self._name(function), list(given), [])

    def _check(self, node: ast.AST) -> None:
        """Refuse what would compile once it was rewritten, and then mean something else."""
        match node:
            case ast.Subscript(owner, ctx=ast.Store()) | ast.Attribute(owner, ctx=ast.Store()):
                self._check_is_local(owner)
            case ast.Attribute(owner, method) if method in CHANGING:
                if isinstance(self._known(owner), (deque, *CONTAINERS)):
                    self._check_is_local(owner)
            case ast.Name(name, ast.Store()) if name in self.declared:
                raise Refused(node, CHANGES)
            case ast.Name() if isinstance(helper := self._known(node), FunctionType):
                if family.own(helper) and self.ready(helper) is helper:  # it is still being compiled
                    raise Refused(
                        node, "{code} leads back to itself. Compiled code needs a loop in its place."
                    )
            case ast.Name(name, ast.Load()) if name not in {*self.values, *self.local, *self.scope, "_item"}:
                raise Refused(node, "{code} is not defined.")
            case ast.Try():
                raise HasTry(node, "it has a `try`")
            case ast.With():
                raise Refused(node, "compiled code cannot do `with`.")
            case ast.Call(function) if any(self._known(function) is kind for kind, _ in GROUPS):
                if self._plainer(node) is None:
                    raise Refused(node, "compiled code cannot do {code}. It can make pairs, with a plain 2.")
            case ast.Assign([ast.Name(name)], value) if self._is_iterator(value):
                reads = [n for n in self.nodes if isinstance(n, ast.Name) and n.id == name]
                if len(reads) > 2 or any(self._loop(read) is not self._loop(node) for read in reads):
                    why = f"`{name}` can be gone through only once, and may be used again. Make it a list."
                    raise Refused(node, why)

    def _check_is_local(self, owner: ast.expr) -> None:
        if self._known(owner) is not UNKNOWN:
            raise Refused(owner, CHANGES)

    def _is_iterator(self, node: ast.expr) -> bool:
        is_call = isinstance(node, ast.Call) and any(self._known(node.func) is kind for kind in ITERATORS)
        return is_call or isinstance(node, ast.GeneratorExp)

    def _loop(self, node: ast.AST) -> ast.AST:
        """The innermost loop or function that may run this node many times."""
        path = [node]
        while parent := self.parents.get(path[-1]):
            first_loop = getattr(parent, "generators", [parent])[0]
            if isinstance(parent, LOOPS) and getattr(first_loop, "iter", None) not in path:
                return parent
            path.append(parent)
        return path[-1]
