import json

import pytest
from typer.testing import CliRunner

from coursekit.cli.main import app
from coursekit.core.errors import InputError
from coursekit.games.routes import maps
from coursekit.games.routes.files import Query, read_map, read_scenarios, write_map
from coursekit.games.routes.grid import Grid

MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS@\n.TOW\n"
SCENARIOS = "version 1\n0\tmaps/my map.map\t4\t2\t0\t1\t2\t0\t3.5\n"
GRID = Grid(["...#", ".###"])
SAVED_AS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "upper case": str.upper,
    "lower case": str.lower,
    "empty rows": lambda text: text.replace("\n", " \n\n"),
    "a title": lambda text: "My first level\n\n" + text,
    "spaces": lambda text: text.replace("\t", "  "),
    "commas": lambda text: text.replace("\t", ","),
    "semicolons": lambda text: text.replace("\t", ";").replace("3.5", "3,5"),
    "no last newline": str.rstrip,
}


def saved(folder, text):
    (folder / "file").write_bytes(text.encode(errors="replace"))
    return folder / "file"


@pytest.mark.parametrize("change", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them(tmp_path, change):
    assert read_map(saved(tmp_path, change(MAP))).rows == GRID.rows
    assert read_scenarios(saved(tmp_path, change(SCENARIOS)), GRID) == [Query((0, 1), (2, 0), 3.5)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (".TOW", ".TxW", "line 6: unknown terrain 'x' in column 3"),
        (".TOW", ".TO", "line 6: the row has 3 cells"),
        ("height 2", "height 3", "found 2 rows"),
        ("width 4", "width 99999", "line 3: the width must be from 1 to 4096"),
        ("width 4\n", "", "does not give the width"),
        ("octile", "hex", "line 1: the type"),
        ("map\n", "", "expected a header"),
    ],
)
def test_a_bad_map_is_explained(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read_map(saved(tmp_path, MAP.replace(old, new)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("\t3.5", "", "nine fields"), ("4\t2", "5\t2", "5 × 2 map"), ("3.5", "1e999", "nine fields")],
)
def test_a_bad_query_is_explained(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_scenarios(saved(tmp_path, SCENARIOS.replace(old, new)), GRID)


def test_a_written_map_reads_back(tmp_path):
    write_map(tmp_path / "caves.map", maps.caves())
    assert read_map(tmp_path / "caves.map").rows == maps.caves().rows


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("4 2 0 1 3 1", "(0, 1) is not an open cell"),
        ("4 2 0 0 4 0", "not (4, 0)"),
        ("4 2 0 -1 3 0", "not (0, -1)"),
        ("5 2 0 0 3 0", "for a 5 × 2 map"),
    ],
)
def test_an_impossible_query_is_reported_and_the_others_are_answered(tmp_path, query, why):
    water, scenarios = tmp_path / "water.map", tmp_path / "water.map.scen"
    water.write_text("type octile\nheight 2\nwidth 4\nmap\n....\nWWWW\n")
    scenarios.write_text(
        f"version 1.0\n0 m.map 4 2 0 0 3 0 3.00\n0 m.map {query} 3.00\n0 m.map 4 2 1 0 0 0 1\n"
    )
    command = ["route", "--map", str(water), "--scenarios", str(scenarios)]
    text, report = (
        CliRunner().invoke(app, command),
        json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout),
    )
    (problem,) = report["problems"]
    assert (report["lengths"], report["agreeing"], problem["index"], problem["line"]) == (
        [3, None, 1],
        2,
        1,
        3,
    )
    assert why in problem["message"] and f"{scenarios}, line 3: {problem['message']}" in text.stderr
    assert text.exit_code == 0 and "3.00000" in text.stdout and "impossible (line 3)" in text.stdout
