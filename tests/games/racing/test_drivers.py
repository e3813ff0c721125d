import json
from itertools import groupby
from statistics import fmean

import numpy as np
import pytest
from scipy.optimize import minimize

from coursekit.arena.match import play
from coursekit.core.chance import Chance
from coursekit.core.errors import InputError
from coursekit.games.racing import (
    AGENTS,
    Racing,
    champion,
    coach,
    neural,
    piloting,
    shipped,
    stored,
    training,
)
from coursekit.games.racing.machine import Pilot
from coursekit.labs import racing as lab
from coursekit.labs import racing_school as school
from tests.support import coursekit, coursekit_json


@pytest.mark.parametrize(
    ("name", "multiple"),
    {"steering": 1.1, "states": 1.05, "neural": 1.6, "hybrid": 1.6, "champion": 0.97}.items(),
)
def test_a_driver_laps_cleanly(name, multiple):
    game = Racing("needle")
    match = play(game, [AGENTS[name]])
    report = game.report(match.state, 0)
    assert report["off_track"] == 0 and report["lap_seconds"] < multiple * game.track.centre_line_seconds()
    assert match.notes[0].get("following", 1) == 1  # alone, the state machine leaves the network to it


@pytest.mark.parametrize("name", ["states", "hybrid", "champion"])
@pytest.mark.parametrize("angle", [-1.6, 2.2, 3.1])
def test_a_car_against_a_barrier_or_facing_backward_rejoins(name, angle):
    end = lab.drive(name, lab.placed("paddock", 20, 3 * np.sign(angle), angle, 12), seconds=25)[0].state
    assert end.cars[0].distance > 120 and not end.cars[0].on_verge


def test_it_is_reset_when_reversing_does_not_help():
    pilot, wedged = Pilot(shipped("neural").driver), lab.placed("paddock", 20, 7, 1.6).observe()
    states = [state for state, _ in groupby(pilot(wedged) and pilot.state for _ in range(220))]
    assert states == ["rejoin", "reverse", "rejoin", "reverse", "rejoin", "reset"]
    assert pilot(wedged).action == (0, 0)


def test_the_fastest_car_starts_last_and_wins():
    network = shipped("neural").driver
    match = play(Racing("paddock cars=6"), [piloting(network, speed) for speed in (50, 15, 14, 13, 14, 12)])
    assert match.finished and match.winner == 0
    assert sum(car.crashes + car.off_track for car in match.state.cars) == 0


def test_it_goes_round_a_car_that_has_stopped():
    state = Racing("serpent cars=2").start(Chance.seeded(0)).placed(1, 120)
    end = lab.drive(["hybrid", lambda seen: (0, 1e-6)], state, seconds=14)[0].state.cars[0]
    assert end.distance > 150 and end.crashes == 0


def test_the_coach_finds_the_least_bending_that_a_general_optimiser_does():
    rng = np.random.default_rng(0)
    bending, room = rng.normal(0, 0.5, (2, 40)), rng.uniform(1, 4, (2, 40))

    def cost(offsets, row):
        effect = np.append(np.sqrt(2) * offsets[0], np.diff(np.append(0, offsets), 2))
        strays = offsets - offsets.clip(-room[row], room[row])
        return sum((bending[row] + effect) ** 2 + coach.SPRING * offsets**2 + coach.WALL * strays**2)

    for row, offsets in enumerate(coach._least_bending(bending, -room, room)):
        assert cost(offsets, row) == pytest.approx(minimize(cost, np.zeros(40), row).fun, abs=1e-4)


def test_the_champion_drives_a_mirrored_track_in_mirror_image():
    rows = Racing("seed=3 length=800").track.plan.tolist()
    texts = (
        "\n".join(f"{x},{way * y},{room[::way][0]},{room[::way][1]}" for x, y, *room in rows)
        for way in (1, -1)
    )
    a, b = (
        lab.placed(text, 300, way * 1.5, way * 0.1, 20).observe()
        for text, way in zip(texts, (1, -1), strict=True)
    )
    assert champion.inputs([a]) == pytest.approx(champion.inputs([b])[::-1], abs=1e-5)
    assert coach.advice([a]) == pytest.approx(coach.advice([b]) * [-1, 1])


def test_training_is_the_same_on_two_cores_and_after_a_stop(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "TRACKS", 2)
    monkeypatch.setattr(training, "TASK", 1)
    whole, file = training.untrained("champion"), tmp_path / "driver.json"
    rounds = list(training.train(whole, None, 2, jobs=1))
    next(training.train(training.resume(file), file, 2, jobs=2))
    assert list(training.train(training.resume(file), file, 2, jobs=2)) == rounds[1:]
    assert np.array_equal(stored.load(file).network.parameters, whole.network.parameters)


def test_the_network_takes_on_the_style_of_recorded_laps(tmp_path):
    def style(driver):
        cars = [state.cars[0] for state in lab.drive(driver, "paddock")[1]]
        return fmean(car.offset for car in cars), cars[-1].best_lap

    (tmp_path / "laps").mkdir()
    lab.drive(school.stand_in())[0].record.save(tmp_path / "laps" / "one.json")
    train = ["train", "racing", "--out", "me.json", "--laps", "laps"]
    assert coursekit_json(*train, "--rounds", 23, cwd=tmp_path)["learner"] == "neural"
    assert [row["rounds"] for row in coursekit_json(*train, cwd=tmp_path)["rounds"]] == list(range(24, 41))
    player, before, after = map(
        style, (school.stand_in(), "neural", stored.load(tmp_path / "me.json").driver)
    )
    assert abs(after[1] - player[1]) < abs(before[1] - player[1]) / 3
    assert after[0] > before[0] + 0.5
    (game,) = coursekit_json("play", "racing", "--agent", "me.json", "--record", "r.json", cwd=tmp_path)[
        "games"
    ]
    assert game["off_track"] == 0 and game["lap_seconds"] == pytest.approx(after[1], abs=0.5)
    assert len(neural.from_files([tmp_path / "r.json"])[0]) > 1000
    refused = coursekit(*train, "--learner", "champion", cwd=tmp_path)
    assert refused.returncode == 2 and "holds a neural learner" in refused.stderr


@pytest.mark.parametrize(
    "damage", [{"sizes": []}, {"sizes": [4, 9, 2]}, {"learner": "champion"}, {"learner": "x"}, {"rounds": -1}]
)
def test_a_damaged_driver_is_refused(damage, tmp_path):
    stored.save(shipped("neural"), file := tmp_path / "driver.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | damage))
    with pytest.raises(InputError, match="damaged"):
        stored.load(file)
