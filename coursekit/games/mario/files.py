"""Levels as text: ours, the Mario AI Framework's and VGLC's, which share one alphabet."""

import math
import re
from dataclasses import dataclass
from importlib.resources import files

from coursekit.core.errors import InputError
from coursekit.games.mario.layout import CELL, MAX_CHANGEABLE, MAX_COLUMNS, MAX_HOMES, ROWS, SECONDS

SYMBOLS = frozenset("-|xX#tTbDB%SCQU?oMFgGkKrRyY")
CREATURES, CHANGEABLE, FOOTING = "gGrRkKyY", "SCQU?o", "X#tTbDB%SCQU?"
# The 2009 game has no extra lives or invisible blocks.
OTHER_SPELLINGS = str.maketrans("L@!<>[]E12", "C?Qttttg--")
MAX_ROWS, MAX_SECONDS = 16, 2000
FIELD = re.compile(r"(\w+) ?= ?([^\s,;]+)")


@dataclass(frozen=True)
class Blueprint:
    rows: tuple[str, ...]  # 15 of them, in our own symbols
    start: tuple[float, float]
    exit_x: float
    seconds: int = SECONDS
    mode: int = 2
    world: str = "normal"  # or "paused", or "absent" for no spawn points
    name: str = ""

    def __str__(self) -> str:
        fields = (
            f"start_x={self.start[0]:g} start_y={self.start[1]:g} exit_x={self.exit_x:g} time={self.seconds}"
        )
        return "\n".join(
            [f"; name={self.name or 'level'} {fields} mode={self.mode} world={self.world}", *self.rows]
        )


def benchmark_names() -> list[str]:
    """The 70 levels of Barreto and Henríquez's thesis, by difficulty."""
    return sorted(path.name.removesuffix(".txt") for path in files(__package__).joinpath("levels").iterdir())


def read_level(text: str) -> Blueprint:
    """A drawn level, a shipped one's name, or settings for the generator, with any `key=value` fields."""
    numbered = enumerate(text.removeprefix("\ufeff").splitlines(), start=1)
    lines = [(number, line.strip()) for number, line in numbered if line.strip(" \t,;")]
    fields = {key.lower(): value.lower() for _, line in lines[:3] for key, value in FIELD.findall(line)}
    words = (
        FIELD.sub("", " ".join(line for _, line in lines[:3]))
        .lower()
        .replace(";", " ")
        .replace(",", " ")
        .split()
    )
    if len(lines) <= 3 and len(words) == 1 and words[0] in benchmark_names():
        shipped = files(__package__).joinpath("levels", f"{words[0]}.txt").read_text(encoding="utf-8")
        heading, *rows = shipped.splitlines()
        return _blueprint(rows, dict(FIELD.findall(heading)) | fields)
    if fields and not words and len(lines) <= 3:
        return _generated(fields)
    return _blueprint(_rows([(n, line) for n, line in lines if line[0] != ";" and "=" not in line]), fields)


def _number(fields: dict[str, str], key: str, default: float, low: float, high: float) -> float:
    try:
        value = float(fields.get(key, default))
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise InputError(f"line 1: {key} must be a number from {low:g} to {high:g}.")
    return value


def _generated(fields: dict[str, str]) -> Blueprint:
    from coursekit.games.mario.generator import TYPES, generate

    known = ("seed", "difficulty", "length", "type", "mode", "world", "time")
    if fields.keys() - known or fields.get("type", TYPES[0]) not in TYPES:
        raise InputError(f"line 1: the settings are {', '.join(known)}, and the types {', '.join(TYPES)}.")
    seed, difficulty, length = (
        int(_number(fields, *limits))
        for limits in (("seed", 0, 0, 1e15), ("difficulty", 0, 0, 30), ("length", 320, 100, 1500))
    )
    rows = generate(seed, difficulty, length, fields.get("type", TYPES[0]))
    return _blueprint(rows, {"name": f"seed-{seed}", "start_x": "32", "start_y": "0"} | fields)


def _rows(lines: list[tuple[int, str]]) -> list[str]:
    """Rows of one length, 15 high. Shorter levels get more sky, and the Framework's top row is left out."""
    while (
        len(lines) > 1
        and (" " in lines[0][1] or lines[0][1].isalpha())
        and len(lines[0][1]) != len(lines[1][1])
    ):
        lines = lines[1:]  # a title
    if not 2 <= len(lines) <= MAX_ROWS:
        raise InputError(
            f"line 1: a level has 2 to {MAX_ROWS} rows, or is a name such as s3143-d05-0, or settings."
        )
    width = len(lines[0][1])
    for number, line in lines:
        if len(line) != width or width > MAX_COLUMNS:
            raise InputError(
                f"line {number}: this row has {len(line)} cells and the first {width}. The limit is "
                f"{MAX_COLUMNS:,}."
            )
    rows = ["-" * width] * ROWS + [line.translate(OTHER_SPELLINGS) for _, line in lines]
    columns = (
        re.sub(r"\*+", lambda run: "B".ljust(len(run[0]), "b"), "".join(column))
        for column in zip(*rows[-ROWS:], strict=True)
    )
    cleaned = (
        "".join(symbol if symbol in SYMBOLS else "-" for symbol in row) for row in zip(*columns, strict=True)
    )
    return list(cleaned)


def _blueprint(rows: list[str], fields: dict[str, str]) -> Blueprint:
    everything, width = "".join(rows), len(rows[0])
    for kind, symbols, limit in (
        ("coins and blocks", CHANGEABLE, MAX_CHANGEABLE),
        ("creatures", CREATURES + "T", MAX_HOMES),
    ):
        if sum(map(everything.count, symbols)) > limit:
            raise InputError(f"line 1: the level has over {limit:,} {kind}, which is the limit.")
    if fields.get("world", "normal") not in ("normal", "paused", "absent"):
        raise InputError("line 1: world must be normal, paused or absent.")
    row, column = divmod(everything.index("M"), width) if "M" in everything else _first_footing(rows)
    last = everything.index("F") % width if "F" in everything else width - 1
    return Blueprint(
        rows=tuple(rows),
        start=(
            _number(fields, "start_x", CELL * column + 8, 0, CELL * width),
            _number(fields, "start_y", CELL * row + 15, 0, CELL * ROWS),
        ),
        exit_x=_number(fields, "exit_x", CELL * last, 0, CELL * width),
        seconds=int(_number(fields, "time", SECONDS, 1, MAX_SECONDS)),
        mode=int(_number(fields, "mode", 2, 0, 2)),
        world=fields.get("world", "normal"),
        name=fields.get("name", "level"),
    )


def _first_footing(rows: list[str]) -> tuple[int, int]:
    """The lowest place to stand, in the first column that has one."""
    for column in range(len(rows[0])):
        for row in range(ROWS - 2, 0, -1):
            if rows[row + 1][column] in FOOTING and not {rows[row][column], rows[row - 1][column]} & set(
                FOOTING
            ):
                return row, column
    raise InputError("line 1: the level has no M, and no ground to start on.")
