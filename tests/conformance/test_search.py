import csv
from hashlib import sha256
from random import Random

import pytest

from coursekit.games.routes import PathFinder, maps, romania
from tests.support import coursekit_json, reference_files

# In km, by the cities in alphabetical order. From the map in Russell and Norvig's aima-python repository.
TO_BUCHAREST = "418 0 239 359 269 211 90 183 319 504 434 406 429 101 198 278 536 85 227 493"


def test_the_recorded_drives_to_bucharest():
    lengths = [romania.route(city, "Bucharest")[1] for city in sorted(romania.CITIES)]
    assert lengths == [int(km) for km in TO_BUCHAREST.split()]


@pytest.mark.parametrize("method", ["astar", "jps"])
def test_the_recorded_walks_on_our_own_maps(method):
    """The Moving AI maps may not be shipped. This is a hash from searches that agreed with them."""
    rng, lengths = Random(0), []
    for make in (maps.ruins, maps.caves, maps.maze):
        grid = make(80, 60, seed=1)
        finder, cells = PathFinder(grid, method), grid.open_cells()
        lengths += [f"{finder.find(*rng.sample(cells, 2)).length:.4f}" for _ in range(100)]
    assert sha256(" ".join(lengths).encode()).hexdigest()[:16] == "b1e75e39e0aef0b5"


@pytest.mark.parametrize("file", reference_files("search/romania_cities.csv"))
def test_romania(file):
    for city, x, y, straight, road in list(csv.reader(file.read_text().splitlines()))[1:]:
        assert romania.CITIES[city] == (int(x), int(y), int(straight))
        assert romania.route(city, "Bucharest")[1] == int(road)
    roads = list(csv.reader(file.with_name("romania_roads.csv").read_text().splitlines()))[1:]
    assert sorted(romania.ROADS) == sorted((a, b, int(km)) for a, b, km in roads)


@pytest.mark.full
@pytest.mark.parametrize("method", [pytest.param("astar", marks=pytest.mark.slow), "jps"])
@pytest.mark.parametrize("file", reference_files("search/movingai/*.map.scen"))
def test_every_moving_ai_query(file, method):
    expected = [float(line.split()[-1]) for line in file.read_text().splitlines()[1:] if line.strip()]
    result = coursekit_json("route", "--map", file.with_suffix(""), "--scenarios", file, "--method", method)
    assert result["lengths"] == pytest.approx(expected, rel=1e-5)
