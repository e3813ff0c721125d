"""Pairs of students whose work is alike in ways that the rest of the class's is not.

An answer is a set of k-grams of tokens, as in Schleimer, Wilkerson and Aiken's "Winnowing". The tokens of
code are the nodes of its syntax tree, so its names, comments and layout make no difference.
"""

import ast
import builtins
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coursekit.grading.cells import numbered, statements

CODE_GRAM, WORD_GRAM = 8, 4  # tokens
FEW, MANY, COMMON_SHARE = 4, 25, 0.2  # what a fifth of the class has is common, within these bounds
EXPECTED = 0.5  # the weight of a gram that the model answer has, since the hints lead everyone towards it
ANSWER_WEIGHT, ANSWER_SHARE = 35, 0.7  # what one answer must share, of its uncommon grams
WHOLE_WEIGHT, WHOLE_SHARE = 60, 0.85  # or else all of them together, if each is short
UNREAD = ("ctx", "annotation", "returns", "type_comment")
BUILT_IN = frozenset(vars(builtins))

Token = tuple[str, int]  # with its line
Grams = Mapping[str, Sequence[int]]  # by exercise


@dataclass(frozen=True)
class Pair:
    student: str
    other: str
    evidence: int  # the weight of the uncommon grams that they share, in these exercises
    share: float  # of all that the shorter of each two answers has
    exercises: list[str]


class Overlap(NamedTuple):
    """In one exercise."""

    sizes: Any  # for each student, the weight of their uncommon grams
    shared: Any  # a sparse matrix: for each two, the weight of those that both have


def grams_of(text: str, is_code: bool = True) -> dict[int, set[int]]:
    """The hash of each gram, with the lines that it covers."""
    tokens, size = (list(_code_tokens(text)), CODE_GRAM) if is_code else (list(_words(text)), WORD_GRAM)
    found = defaultdict[int, set[int]](set)
    for start in range(len(tokens) - size + 1):
        words, lines = zip(*tokens[start : start + size], strict=True)
        found[zlib.crc32(" ".join(words).encode(errors="replace"))].update(lines)
    return found


def _words(text: str) -> Iterator[Token]:
    for number, line in enumerate(text.casefold().split("\n"), start=1):
        yield from ((word, number) for word in re.findall(r"\w+", line))


def _code_tokens(code: str) -> Iterator[Token]:
    waiting = list[tuple[ast.AST, int]]((s.node, s.line) for s in statements(numbered([code])))[::-1]
    while waiting:
        node, line = waiting.pop()
        if not _is_padding(node):
            yield _token(node), (line := getattr(node, "lineno", line))
            values = (value for name, value in ast.iter_fields(node) if name not in UNREAD)
            parts = (part for value in values for part in (value if isinstance(value, list) else [value]))
            waiting += [(part, line) for part in parts if isinstance(part, ast.AST)][::-1]


def _is_padding(node: ast.AST) -> bool:
    match node:
        case (
            ast.Pass()
            | ast.Import()
            | ast.ImportFrom()
            | ast.Expr(ast.Constant() | ast.Call(ast.Name("print")))
        ):
            return True
    return False


def _token(node: ast.AST) -> str:
    """Only the names that a student cannot choose are kept."""
    match node:
        case ast.Name(name) if name in BUILT_IN:
            return name
        case ast.Constant(value) if not isinstance(value, str | bytes | int) or value in range(-9, 10):
            return repr(value)
        case ast.Attribute(attr=name) if not name.startswith("_"):
            return f".{name}"
        case ast.AnnAssign():
            return "Assign"
    return type(node).__name__


def similar_pairs(
    work: Mapping[str, Grams], given: Collection[int] = (), expected: Collection[int] = ()
) -> list[Pair]:
    """The strongest first. `given` are the handout's grams, and `expected` the solution's."""
    students, names = (
        list(work),
        dict.fromkeys(name for grams in work.values() for name in grams if grams[name]),
    )
    overlaps = {
        name: _overlap([grams.get(name, ()) for grams in work.values()], given, expected) for name in names
    }
    if not overlaps:
        return []
    whole = Overlap(sum(o.sizes for o in overlaps.values()), sum(o.shared for o in overlaps.values()))
    suspects = set(_alike(whole, WHOLE_WEIGHT, WHOLE_SHARE))
    suspects.update(*(_alike(overlap, ANSWER_WEIGHT, ANSWER_SHARE) for overlap in overlaps.values()))
    alike, pairs = {name: _alike(overlap, 0, ANSWER_SHARE) for name, overlap in overlaps.items()}, []
    for a, b in suspects:
        found = {name: weights[a, b] for name, weights in alike.items() if (a, b) in weights}
        shared, possible = (sum(weights[i] for weights in found.values()) for i in (0, 1))
        pairs += (
            [Pair(students[a], students[b], round(shared), round(shared / possible, 2), list(found))]
            if found
            else []
        )
    return sorted(pairs, key=lambda pair: (-pair.evidence, pair.student, pair.other))


def _overlap(answers: Sequence[Sequence[int]], given: Collection[int], expected: Collection[int]) -> Overlap:
    """One product counts what every two share. Common grams are left out, which keeps it sparse."""
    from scipy import sparse  # slow to import

    owners = np.repeat(np.arange(len(answers)), list(map(len, answers)))
    every = np.concatenate([np.array(answer, np.int64) for answer in answers])
    grams, places = np.unique(every, return_inverse=True)
    holders = np.bincount(places, _votes(answers, {*given, *expected})[owners]).round(6)
    is_telling = (holders <= _most_holders(sum(map(bool, answers)))) & ~np.isin(grams, list(given))
    weights, kept = np.where(np.isin(grams, list(expected)), EXPECTED, 1), is_telling[places]
    held = sparse.csr_array((weights[places[kept]], (owners[kept], places[kept])), (len(answers), len(grams)))
    return Overlap(held.sum(axis=1), sparse.triu(held @ held.sign().T, k=1))


def _votes(answers: Sequence[Sequence[int]], published: set[int]) -> Any:
    """Towards making a gram common. A few who all have one long answer, unlike ours, share a single vote."""
    own = [tuple(gram for gram in answer if gram not in published) for answer in answers]
    sizes, most = Counter(own), min(MANY, sum(map(bool, answers)) / 2)
    return np.array([1 / sizes[o] if len(o) >= ANSWER_WEIGHT and sizes[o] <= most else 1 for o in own])


def _alike(overlap: Overlap, weight: float, share: float) -> dict[tuple[int, int], tuple[float, float]]:
    """The pairs that reach both bounds, with the weight that they share, and that they could have."""
    shared = overlap.shared.tocoo()
    possible = np.minimum(overlap.sizes[shared.row], overlap.sizes[shared.col])
    found = np.stack([shared.row, shared.col, shared.data, possible], axis=1)
    rows = found[(shared.data >= weight) & (shared.data >= share * possible)].tolist()
    return {(int(a), int(b)): (both, most) for a, b, both, most in rows}


def _most_holders(count: int) -> float:
    """What everyone has is common even in a small class, unless that is only a pair."""
    return min(max(FEW, COMMON_SHARE * count), MANY, max(2, count - 1))
