"""Reporting the symbols in a map that its reader does not know."""

import warnings
from collections.abc import Collection, Iterable

from coursekit.core.errors import InputWarning

MAX_LISTED = 8


def report_unknown(rows: Iterable[tuple[int, str]], known: Collection[str], read_as: str) -> None:
    """For formats in which any other symbol is empty space. The rows come with their line numbers."""
    places: dict[str, str] = {}  # of each one's first use
    for number, row in rows:
        for symbol in sorted(set(row).difference(known, places), key=row.index):
            places[symbol] = f"line {number}, column {row.index(symbol) + 1}"
    if places:
        (symbol, place), *others = places.items()
        listed = "".join(f" So is {other!r} ({where})." for other, where in others[:MAX_LISTED])
        more = f" So are {len(others) - MAX_LISTED} more." * (len(others) > MAX_LISTED)
        message = f"{place}: the unknown symbol {symbol!r} is read as {read_as}.{listed}{more}"
        warnings.warn(message, InputWarning, stacklevel=2)
