"""Maps of thin ice: "." is ice, "#" rock, "S" the start, "X" a hole, and a digit a bucket of so many fish."""

from coursekit.core.errors import InputError
from coursekit.core.fields import Fields, numbered_lines
from coursekit.games.ice.rules import ICE, LIMITS, PRIZES, ROCK, START, Rink

MAX_SIDE = 40
TILES = {ICE, ROCK, START, *PRIZES}
MAPS = {
    "lake": """\
..............
.##...#....#..
......#.X.....
S.....XXXXX..9
..............
......XXXXXXX.""",
    "pond": "...5\n.#.X\nS...",
    "shore": ".........\n.#.#####.\n2.S.....9\n##XXXXXX#",
    "cliff": "noise=0 cost=0.2 discount=0.99\n........\n........\n........\nSXXXXXX9",
}


def read_rink(text: str) -> Rink:
    """From rows or a map's name, and any settings such as `noise=0.1`. A title may stand above them."""
    lines = [(number, line.strip(' \t,;"')) for number, line in numbered_lines(text)]
    if lines and (name := lines[0][1].partition(" ")[0].lower()) in MAPS and not any(map(_is_row, lines)):
        lines = [*((1, line) for line in MAPS[name].splitlines()), *((n, s) for n, s in lines if "=" in s)]
    fields = Fields((line for line in lines if "=" in line[1]), LIMITS)
    lines = [line for line in lines if "=" not in line[1]]
    rows = _rows(lines[1:] if lines[1:] and _is_title(lines[0], lines[1]) else lines)
    usual = Rink(rows)
    return usual.but(**{name: fields.number(name, getattr(usual, name), *LIMITS[name]) for name in LIMITS})


def _is_row(line: tuple[int, str]) -> bool:
    return set(line[1].upper()) <= TILES


def _is_title(line: tuple[int, str], following: tuple[int, str]) -> bool:
    """One as long as the row below may be a row with a slip in it."""
    return not _is_row(line) and len(line[1]) != len(following[1])


def _rows(lines: list[tuple[int, str]]) -> tuple[str, ...]:
    for y, (number, row) in enumerate(lines):
        if strange := set(row.upper()) - TILES:
            raise InputError(f"line {number}: a map holds only . # S X and 1 to 9, not {min(strange)!r}.")
        if len(row) != len(lines[0][1]):
            raise InputError(
                f"line {number}: the row has {len(row)} cells, but the first has {len(lines[0][1])}."
            )
        if len(row) > MAX_SIDE or y >= MAX_SIDE:
            raise InputError(f"line {number}: a map has at most {MAX_SIDE} cells on each side.")
    rows = tuple(row.upper() for _, row in lines)
    if (starts := "".join(rows).count(START)) != 1:
        raise InputError(f"line 1: a map needs one S, and this has {starts}.")
    return rows
