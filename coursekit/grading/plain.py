"""Plain data: all that may pass between a judge and an answer.

It is encoded the same way in process and through a pipe, so both give the same marks.
"""

from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

MAX_ITEMS, MAX_DEPTH, MAX_INTEGER_BITS = 500_000, 40, 1000
CONTAINERS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
SCALARS = frozenset({type(None), bool, float})


class NotPlain(Exception):
    pass


def encode(value: Any) -> Any:
    """JSON's types only. A container becomes a list that begins with its kind."""
    items_left = MAX_ITEMS

    def walk(value: Any, depth: int) -> Any:
        nonlocal items_left
        items_left -= 1 + len(value) // 8 if isinstance(value, str) else 1
        if items_left < 0 or depth > MAX_DEPTH:
            raise NotPlain("something too large, or nested too deeply, to be an answer")
        kind = type(value)
        if kind in SCALARS or kind is str or (kind is int and value.bit_length() <= MAX_INTEGER_BITS):
            return value
        if kind is not tuple and kind is not list:
            value = _simplest(value)
            if not isinstance(value, Iterable) or isinstance(value, str):
                return value
        if isinstance(value, Mapping):
            return ["dict", *(walk(part, depth + 1) for pair in value.items() for part in pair)]
        return [_container_name(value), *(walk(item, depth + 1) for item in value)]

    return walk(value, 0)


def decode(data: Any) -> Any:
    if not isinstance(data, list):
        return data
    items = [decode(item) for item in data[1:]]
    return (
        dict(zip(items[::2], items[1::2], strict=True)) if data[0] == "dict" else CONTAINERS[data[0]](items)
    )


def _simplest(value: Any) -> Any:
    """Python's own type for a numpy value, a Fraction and the like."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, bool | None):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Integral):
        if int(value).bit_length() > MAX_INTEGER_BITS:
            raise NotPlain("a number too large to be an answer")
        return int(value)
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Iterable):
        return value
    raise NotPlain(f"a `{type(value).__name__}` object, where numbers, text, lists or dicts belong")


def _container_name(value: Any) -> str:
    if isinstance(value, Set):
        return "frozenset" if isinstance(value, frozenset) else "set"
    return "tuple" if isinstance(value, tuple) else "list"
