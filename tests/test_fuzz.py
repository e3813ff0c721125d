"""Every reader, on damaged and mistyped files. Each gives a result, or an InputError that names the file."""

import json
import re
import unicodedata
from functools import partial
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit import load, make
from coursekit.arena.maps import load_game
from coursekit.classroom.gradebook import Gradebook
from coursekit.classroom.overrides import read_overrides
from coursekit.core.errors import InputError
from coursekit.core.record import Record
from coursekit.course.folder import Course
from coursekit.games.football import maps as football_files
from coursekit.games.football import stored as football_stored
from coursekit.games.gems.maps import GARDEN
from coursekit.games.routes import files as routes_files
from coursekit.games.routes.grid import Grid
from coursekit.grading.cells import lesson_named, numbered, read_cells, statements
from coursekit.grading.program import Notebook
from tests.classroom.test_results import CANVAS, MOODLE
from tests.games.bomberman.test_files import ROWS
from tests.games.football.test_files import LOG
from tests.games.mario.test_files import OURS
from tests.games.pacman.test_files import GRAPH, LAY
from tests.games.racing.test_files import CLEAN
from tests.games.routes.test_files import MAP, SCENARIOS
from tests.support import ROOT

SCRIPT = '''\
check = coursekit.lesson("01")
TABLE = {"é": 1}
for i in range(3): TABLE[i] = i; k = 2
%time j = 2
@cache
def double(n: int, k=k):
    """Twice n."""
    return TABLE[n] * k
check("double", double)
'''
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": SCRIPT.splitlines(True)}]}, indent=1)
OVERRIDES = 'student,exercise,score,id,note\nAna Núñez,double,1.5,12,"Late, but ill"\nBo Li,,7.25,,\n'
MANIFEST = 'version = 1\nsolutions = false\n\n[[lesson]]\nname = "50_sums"\ntitle = "Café sums"\n'
RECORD = (
    '{"format": "coursekit record", "version": 1, "game": "boxes", "map": "1x1", "seed": 3, '
    '"actions": [[[0, 0, "across"]], [[0, 0, "down"]]]}'
)


def shipped(name):
    return files("coursekit.games").joinpath(name).read_text(encoding="utf-8")


def game_map(name, path):
    game = load_game(name, path)
    assert make(name, game.map).map == game.map  # or its records could not be replayed
    return [maze.graph for maze in game.world.mazes] if name == "pacman" else game.map


def replayed(path):
    record = Record.load(path)
    try:
        return list(record.states(make("boxes", "1x1")))
    except InputError as error:  # a record does not know its file
        raise InputError(f"{path}: {error}") from error


def filled_in(path):
    book = Gradebook(path, None, ["Sums"], 10)
    for person in book.roster:
        book.give(person, 7.5)
    book.save(path.with_name("filled.csv"))
    return [(p.name, p.id, p.late, p.locked, book.sheet.cell(p.row, book.column)) for p in book.roster]


def overrides(path):
    return read_overrides(path, ["Ana Núñez", "Bo Li"], {"double": 2, "triple": 6})


def manifest(path):
    course = Course(path.parent)
    return course.gives_solutions, [(lesson.name, lesson.title) for lesson in course.lessons]


def answer(path):
    program = Notebook(cells := read_cells(path), ["double"], ()).as_run(1)
    return lesson_named(cells), [statement.source for block in program.blocks for statement in block]


READERS = {
    "grid.map": (MAP, lambda path: routes_files.read_map(path).rows),
    "grid.scen": (SCENARIOS, partial(routes_files.read_scenarios, grid=Grid(["...#", ".###"]))),
    "gems.txt": (GARDEN, partial(game_map, "gems")),
    "boxes.txt": ("3x2\n", partial(game_map, "boxes")),
    "bomberman.txt": (f"heroes=2 bombs=2\n{ROWS}\n", partial(game_map, "bomberman")),
    "football.txt": ("6x8 kickoff=orange opening=2\n0 3 61\n", partial(game_map, "football")),
    "kurnik.txt": (LOG + LOG, football_files.load_logs),
    "maze.lay": (LAY, partial(game_map, "pacman")),
    "maze.txt": (GRAPH, partial(game_map, "pacman")),
    "level.txt": (f"; time=90 mode=1\n{OURS}", partial(game_map, "mario")),
    "generated.txt": ("seed=3 difficulty=2 length=100\n", partial(game_map, "mario")),
    "track.csv": (f"# cars=2 laps=3\n{CLEAN}", partial(game_map, "racing")),
    "record.json": (RECORD, replayed),
    "table.json": ((ROOT / "tests/games/football/table_v1.json").read_text(), football_stored.load),
    "network.json": (shipped("football/champion.json"), football_stored.load),
    "selector.json": (shipped("mario/selectors/hunter.json"), load),
    "driver.json": (shipped("racing/neural.json"), load),
    "course.toml": (MANIFEST, manifest),
    "canvas.csv": (CANVAS, filled_in),
    "moodle.csv": (MOODLE, filled_in),
    "overrides.csv": (OVERRIDES, overrides),
    "work.ipynb": (NOTEBOOK, answer),
    "work.py": (SCRIPT, answer),
}

# A whole field of base64 is one piece, so that damage lands as often on the fields around it.
PIECE = re.compile(r'"[\w+/=]{40,}"|[\w.]+|.', re.DOTALL)
ODDITIES = [
    *" \t\n\r\0,;\"'#%=-.()[]{}:\\²٣ß\x0c\x85\u2028\ufeff",
    *("", "0", "-1", "1.5", "1e999", "9" * 30, "9" * 5000, "NaN", "null", "true", "[]", "{}", '"\\ud800"'),
]


def damaged(text, edits):
    """Each edit puts an oddity, or another of the text's own pieces, before a piece or in its place."""
    pieces = PIECE.findall(text)
    for place, replaces, new in edits:
        old = "" if replaces else pieces[place % len(pieces)]
        pieces[place % len(pieces)] = (new if isinstance(new, str) else pieces[new % len(pieces)]) + old
    return "".join(pieces)


places = st.integers(0, 2000)
edits = st.lists(st.tuples(places, st.booleans(), st.sampled_from(ODDITIES) | places), min_size=1, max_size=3)


@pytest.mark.parametrize("name", READERS)
def test_the_sample_is_read(name, tmp_path):
    text, read = READERS[name]
    (tmp_path / name).write_bytes(text.encode())
    assert read(tmp_path / name)


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=25)
@given(edits=edits)
def test_damage_is_read_or_refused(name, tmp_path_factory, edits):
    (text, read), path = READERS[name], tmp_path_factory.mktemp("fuzz") / name
    path.write_bytes(damaged(text, edits).encode())
    try:
        read(path)
    except InputError as error:
        assert name in str(error)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("overrides.csv", 'ill"', "ill", "line 2: a quotation mark is never closed"),
        ("overrides.csv", "exercise", "excercise", "expected `exercise`"),
        ("overrides.csv", "7.25,,", "7,25", "Write 7.25"),
        ("moodle.csv", "late,,100.00", "late,,", "the maximum for 'Grade'"),
        ("moodle.csv", "submission,,100.00", "submission,,", "the maximum for 'Grade'"),
        ("canvas.csv", CANVAS.split("\n", 2)[2], "", "no students"),
        ("course.toml", 'é sums"\n', 'é sums"\nsolutions = false\n', "above the first"),
        ("course.toml", "solutions", "solution", "write `solutions = false`"),
        ("course.toml", "false", '"true"', "write `solutions = false`"),
        ("course.toml", "1", "1" * 5000, "digits"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_that_could_be_misread_is_refused(name, old, new, message, tmp_path):
    text, read = READERS[name]
    (tmp_path / name).write_bytes(text.replace(old, new).encode())
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


def test_an_override_finds_a_name_however_its_accents_are_stored(tmp_path):
    (tmp_path / "overrides.csv").write_bytes(unicodedata.normalize("NFD", OVERRIDES).encode())
    assert overrides(tmp_path / "overrides.csv")["Ana Núñez"].scores == {"double": 1.5}


def test_a_cell_of_endless_magics_is_left_out():
    assert not list(statements(numbered(["%pwd\n" * 51]))) and list(statements(numbered(["%pwd\n" * 50])))
