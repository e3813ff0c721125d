"""The speed profile and the car, against the reference's lap times on TUMFTM's tracks."""

import csv
import math

import numpy as np
import pytest

from coursekit.arena.match import play
from coursekit.games.racing import AGENTS, Racing, behaviours, rules
from coursekit.games.racing.layout import CAR
from coursekit.games.racing.track import lap_seconds, speed_profile
from tests.support import reference_files

each_track = pytest.mark.parametrize("file", reference_files("racing/tracks/*.csv"))


def listed(file, line):
    with (file.parents[1] / "lap_times.csv").open() as table:
        return next(
            float(r["lap_s"]) for r in csv.DictReader(table) if (r["track"], r["line"]) == (file.stem, line)
        )


@each_track
def test_lap_times(file):
    assert Racing(file.read_text()).track.centre_line_seconds() == pytest.approx(
        listed(file, "centre"), abs=0.006
    )
    race_line = np.loadtxt(file.parents[1] / "racelines" / file.name, delimiter=",")
    assert lap_seconds(race_line) == pytest.approx(listed(file, "race"), abs=0.006)


@each_track
def test_the_car_can_drive_the_profile_by_the_references_pure_pursuit(file):
    game = Racing(file.read_text())
    track, profile = game.track, speed_profile(game.track.line())
    cars, steps = np.zeros(1, CAR), 0
    car, along = cars[0], track.nodes["along"]
    rules.place(track.nodes, car, 0.0, 0.0, 0.0)
    car["speed"] = profile[0]
    loop = np.append(along, along + track.length), *(np.tile(c, 2) for c in (*track.line().T, profile))
    while car["distance"] < track.length:
        x, y, heading, speed, _, distance = car.tolist()[:6]
        dx, dy = (np.interp(distance + 3 + 0.2 * speed, loop[0], loop[i]) - v for i, v in ((1, x), (2, y)))
        aim = complex(dx, dy) / complex(math.cos(heading), math.sin(heading))
        wanted = np.interp(distance + 0.1 * speed, loop[0], loop[3])
        rules.advance(car, math.atan(2.7 * behaviours.pursue(aim.real, aim.imag)), (wanted - speed) / 0.1)
        rules._follow(track.nodes, car, 0.0, 1)
        steps += 1
    assert 0.02 * steps == pytest.approx(listed(file, "centre"), abs=0.2) and car["off_track"] == 0


@each_track
def test_the_champion_beats_the_centre_line_and_the_hybrid_finishes(file):
    game = Racing(file.read_text())
    car = play(game, [AGENTS["champion"]]).state.cars[0]
    assert car.off_track == 0 and car.best_lap < listed(file, "centre")
    assert play(game, [AGENTS["hybrid"]]).finished
