"""The .map and .scen files of Sturtevant's "Benchmarks for Grid-Based Pathfinding" (Moving AI)."""

import re
from dataclasses import dataclass
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.core.files import read_text, write_text
from coursekit.games.routes.grid import MAX_SIDE, OPEN, WALL, Cell, Grid

MAX_MEGABYTES = 20
MAX_QUERY_LENGTH = 500

# Swamp can be walked on. Water cannot be entered from land, so to a walker it is a wall.
TERRAIN = dict.fromkeys(".GSgs", OPEN) | dict.fromkeys("@OTW#otw", WALL)
HEADER = re.compile(r"(type|height|width)[\s:=,;]+(\S+)", re.IGNORECASE)

SEPARATORS = ' \t\xa0,;|"'
GAP = f"[{SEPARATORS}]+"
SIX_NUMBERS = rf"{GAP}(-?\d{{1,9}})" * 6
QUERY = re.compile(rf"\d+{GAP}[^{SEPARATORS}].*?{SIX_NUMBERS}{GAP}(-?\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?)")


@dataclass(frozen=True)
class Query:
    start: Cell
    goal: Cell
    length: float  # the optimum, as the file states it


def read_map(path: str | Path) -> Grid:
    lines = _lines(Path(path))
    first_row = next((i + 1 for i, (_, line) in enumerate(lines) if line.lower() == "map"), None)
    if first_row is None:
        raise InputError(f"{path}, line 1: expected a header of 'type octile', 'height', 'width' and 'map'.")
    width, height = _read_header(path, lines[:first_row])
    rows = lines[first_row:]
    for number, row in rows:
        if strange := set(row) - TERRAIN.keys():
            column = min(map(row.index, strange))
            raise InputError(
                f"{path}, line {number}: unknown terrain {row[column]!r} in column {column + 1}."
            )
        if len(row) != width:
            raise InputError(
                f"{path}, line {number}: the row has {len(row)} cells, but the width is {width}."
            )
    if len(rows) != height:
        raise InputError(f"{path}, line {lines[-1][0]}: found {len(rows)} rows, but the height is {height}.")
    translation = str.maketrans(TERRAIN)
    return Grid(row.translate(translation) for _, row in rows)


def write_map(path: str | Path, grid: Grid) -> None:
    rows = "\n".join(grid.rows).replace(WALL, "@")
    write_text(Path(path), f"type octile\nheight {grid.height}\nwidth {grid.width}\nmap\n{rows}\n")


def read_scenarios(path: str | Path, grid: Grid) -> list[Query]:
    """The file's queries, each checked against the map that it will run on."""
    lines = _lines(Path(path))
    # A title may stand above the version line, but a query may not be lost there.
    first_query = next((i + 1 for i, (_, line) in enumerate(lines) if line.lower().startswith("version")), 0)
    if not lines:
        raise InputError(f"{path}, line 1: the file is empty.")
    if any(_fields(line) for _, line in lines[:first_query]):
        first_query = 0
    queries = []
    for number, line in lines[first_query:]:
        try:
            queries.append(_read_query(line, grid))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    return queries


def _lines(path: Path) -> list[tuple[int, str]]:
    """The lines that hold anything, with their numbers."""
    lines = (line.strip(SEPARATORS) for line in read_text(path, MAX_MEGABYTES).split("\n"))
    return [(number, line) for number, line in enumerate(lines, start=1) if line]


def _read_header(path: str | Path, lines: list[tuple[int, str]]) -> tuple[int, int]:
    sizes = {}
    for number, line in lines:
        if not (match := HEADER.fullmatch(line)):
            continue  # a title
        key, value = match[1].lower(), match[2][:40]
        if key == "type":
            if value.lower() != "octile":
                raise InputError(f"{path}, line {number}: the type must be 'octile', not {value!r}.")
        elif re.fullmatch("[0-9]{1,9}", value) and 0 < int(value) <= MAX_SIDE:
            sizes[key] = int(value)
        else:
            raise InputError(f"{path}, line {number}: the {key} must be from 1 to {MAX_SIDE}, not {value!r}.")
    for key in ("width", "height"):
        if key not in sizes:
            raise InputError(f"{path}, line {lines[-1][0]}: the header does not give the {key}.")
    return sizes["width"], sizes["height"]


def _fields(line: str) -> tuple[str, ...]:
    match = QUERY.fullmatch(line) if len(line) <= MAX_QUERY_LENGTH else None
    return match.groups() if match else ()


def _read_query(line: str, grid: Grid) -> Query:
    if not (fields := _fields(line)):
        raise InputError(
            "expected nine fields (bucket, map, width, height, start x, start y, goal x, goal y, length) "
            f"but found {line[:80]!r}."
        )
    width, height, start_x, start_y, goal_x, goal_y = map(int, fields[:-1])
    if (width, height) != (grid.width, grid.height):
        raise InputError(f"this query is for a {width} × {height} map, not {grid.width} × {grid.height}.")
    query = Query((start_x, start_y), (goal_x, goal_y), float(fields[-1].replace(",", ".")))
    grid.require_open(query.start, query.goal)
    return query
