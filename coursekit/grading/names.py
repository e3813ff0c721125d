"""The global names that a piece of code binds and reads, as the compiler sees them."""

import ast
import dis
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

REFLECTIVE = frozenset({"eval", "exec", "get_ipython", "globals", "locals", "vars"})


@dataclass(frozen=True)
class Names:
    binds: frozenset[str]
    reads: frozenset[str]  # now, or later from inside a function


def names_in(node: ast.stmt) -> Names:
    with warnings.catch_warnings(action="ignore"):
        code = compile(ast.Module([node], []), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    return names_of(code)


def names_of(code: CodeType) -> Names:
    binds, reads = set[str](), set[str]()
    for part in parts_of(code):
        for step in dis.get_instructions(part) if part.co_names else ():
            if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                reads.add(step.argval)
            elif step.opname == "STORE_GLOBAL" or (step.opname == "STORE_NAME" and part is code):
                binds.add(step.argval)
    if reads & REFLECTIVE:  # any word in a string may be a name
        texts = (text for part in parts_of(code) for text in part.co_consts if isinstance(text, str))
        reads.update(word for text in texts for word in re.findall(r"\w+", text))
    return Names(frozenset(binds), frozenset(reads))


def parts_of(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from parts_of(constant)
