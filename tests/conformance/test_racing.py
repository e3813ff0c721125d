"""The speed profile and the car, against the reference's lap times on TUMFTM's tracks."""

import csv
import math

import numpy as np
import pytest

from coursekit.arena.match import play
from coursekit.core.chance import Chance
from coursekit.games.racing import AGENTS, Racing, rules
from coursekit.games.racing.agents import behaviours
from coursekit.games.racing.geometry import locate
from coursekit.games.racing.rules import CAR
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
        where = locate(track.nodes, int(car["segment"]), car["x"], car["y"])
        rules._track_progress(track.nodes, car, where, 0.0, 1)
        steps += 1
    assert 0.02 * steps == pytest.approx(listed(file, "centre"), abs=0.2) and car["off_track"] == 0


@each_track
@pytest.mark.full
def test_the_champion_is_within_2_per_cent_of_the_race_line_and_the_hybrid_finishes(file):
    game = Racing(file.read_text())
    car = play(game, [AGENTS["champion"]]).state.cars[0]
    assert car.off_track == 0 and car.best_lap < 1.02 * listed(file, "race")
    assert play(game, [AGENTS["hybrid"]]).finished


# TUMFTM's tracks are not shipped, so these figures are our own engine's, from when it passed the tests above.
# They are numbers and not hashes, because the last digits of a sine differ between machines. For each track:
# the centre line's lap, and two cars' distance, offset and speed after 8 s of fixed controls.
RECORDED = {
    "paddock": (31.068, [129.989, 8.094, 19.38, 61.074, -8.435, 9.615]),
    "oval": (23.845, [106.093, 8.278, 0.0, 60.828, -9.356, 9.78]),
    "needle": (40.021, [132.575, 5.412, 30.0, 60.912, -8.517, 9.965]),
    "serpent": (57.016, [132.599, 5.211, 30.0, 60.965, -8.122, 9.99]),
    "seed=7 length=1500": (58.027, [81.996, -6.786, 0.0, 60.908, -8.721, 9.941]),
}


@pytest.mark.parametrize("name", RECORDED)
def test_our_own_tracks_give_the_recorded_figures(name):
    game, (lap, cars) = Racing(f"{name} cars=2"), RECORDED[name]
    state = game.start(Chance.seeded(0))
    for tick in range(200):
        state = state.after((0.05 * math.sin(tick / 20), 30), (-0.02, 10))
    figures = [figure for car in state.cars for figure in (car.distance, car.offset, car.speed)]
    assert [game.track.centre_line_seconds(), *figures] == pytest.approx([lap, *cars], abs=0.002)
