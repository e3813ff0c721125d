import csv

import pytest

from coursekit.games.routes import romania
from tests.support import coursekit_json, reference_files


@pytest.mark.parametrize("file", reference_files("search/romania_cities.csv"))
def test_romania(file):
    for city, x, y, straight, road in list(csv.reader(file.read_text().splitlines()))[1:]:
        assert romania.CITIES[city] == (int(x), int(y), int(straight))
        assert romania.route(city, "Bucharest")[1] == int(road)
    roads = list(csv.reader(file.with_name("romania_roads.csv").read_text().splitlines()))[1:]
    assert sorted(romania.ROADS) == sorted((a, b, int(km)) for a, b, km in roads)


@pytest.mark.parametrize("method", ["astar", "jps"])
@pytest.mark.parametrize("file", reference_files("search/movingai/*.map.scen"))
def test_every_moving_ai_query(file, method):
    expected = [float(line.split()[-1]) for line in file.read_text().splitlines()[1:] if line.strip()]
    result = coursekit_json("route", "--map", file.with_suffix(""), "--scenarios", file, "--method", method)
    assert result["lengths"] == pytest.approx(expected, rel=1e-5)
