"""CSV files, as spreadsheets and learning platforms save them."""

import codecs
import csv
import io
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from coursekit.classroom.names import folded
from coursekit.core.errors import InputError
from coursekit.core.files import MEGABYTE, read_text, write_text

MAX_MEGABYTES = 50
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass
class Sheet:
    path: Path
    rows: list[list[str]]  # all of them, titles and empty ones included
    header: int  # which row that is
    delimiter: str

    @classmethod
    def read(cls, path: Path, is_header: Callable[[list[str], list[str]], bool], expected: str) -> "Sheet":
        """`is_header` is given a row and the next one that holds anything, both `folded`."""
        text = read_text(path, MAX_MEGABYTES)
        csv.field_size_limit(MAX_MEGABYTES * MEGABYTE)  # a cell can hold an essay, with its pictures
        for delimiter in ",;\t|":
            try:
                # The blank line comes back as an empty row, unless a quote that was left open swallows it.
                *rows, unfinished = csv.reader([*io.StringIO(text), "\n"], delimiter=delimiter)
            except csv.Error as error:
                raise InputError(f"{path}: this is not a CSV file ({error}).") from error
            filled = [(i, list(map(folded, row))) for i, row in enumerate(rows) if any(row)]
            for (i, row), (_, following) in zip(filled, [*filled[1:], (0, [])], strict=False):
                if is_header(row, following):
                    if unfinished:
                        raise InputError(f"{path}, line {len(rows) + 1}: a quotation mark is never closed.")
                    return cls(path, rows, i, delimiter)
        raise InputError(f"{path}, line 1: expected {expected}.")

    @property
    def titles(self) -> list[str]:
        return [title.strip() for title in self.rows[self.header]]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {folded(title): i for i, title in reversed(list(enumerate(self.titles)))}

    def column(self, *titles: str) -> int | None:
        """The first that had one of these titles in the file."""
        return min((self._places[t] for t in map(folded, titles) if t in self._places), default=None)

    def body(self) -> list[int]:
        return [i for i in range(self.header + 1, len(self.rows)) if any(map(str.strip, self.rows[i]))]

    def cell(self, row: int, column: int | None) -> str:
        return self.rows[row][column].strip() if column is not None and column < len(self.rows[row]) else ""

    def under(self, row: int, title: str) -> str:
        return self.cell(row, self.column(title))

    def text(self, row: int, title: str) -> str:
        """Without the apostrophe that `write_table` puts before a formula."""
        cell = self.under(row, title)
        return cell[1:] if cell[:1] == "'" and cell[1:].lstrip(" ").startswith(FORMULA_STARTS) else cell

    def put(self, row: int, column: int, text: str) -> None:
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = text

    def save_as(self, path: Path) -> None:
        """With the separator, line endings and byte order mark that it came with."""
        original = self.path.read_bytes()
        text = _as_csv(self.rows, self.delimiter, "\r\n" if b"\r\n" in original else "\n")
        write_text(path, "\ufeff" * original.startswith(codecs.BOM_UTF8) + text)


def write_table(path: Path, rows: Iterable[Sequence[str | float | None]]) -> None:
    """Write our own table. Text that a spreadsheet would run as a formula gets an apostrophe."""

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return "'" * value.lstrip(" ").startswith(FORMULA_STARTS) + value
        return "" if value is None else f"{value:g}"

    write_text(path, _as_csv(([cell(value) for value in row] for row in rows), ",", "\r\n"))


def number(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _as_csv(rows: Iterable[Sequence[str]], delimiter: str, line_end: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows(rows)
    return text.getvalue()
