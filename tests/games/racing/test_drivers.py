import json
from itertools import groupby
from statistics import fmean

import numpy as np
import pytest
from scipy.optimize import minimize

from coursekit import load, train
from coursekit.arena.match import play
from coursekit.core.chance import Chance
from coursekit.core.errors import InputError
from coursekit.games.racing import AGENTS, Racing, neural, piloting, shipped
from coursekit.games.racing.agents import expert
from coursekit.games.racing.agents.state_machine import StateMachine
from coursekit.labs import racing as lab
from tests.support import ROOT, coursekit, coursekit_json


@pytest.mark.parametrize(
    ("name", "multiple"),
    {"steering": 1.1, "states": 1.05, "neural": 1.6, "hybrid": 1.6, "champion": 0.94}.items(),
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
    machine, wedged = StateMachine(shipped("neural").driver), lab.placed("paddock", 20, 7, 1.6).observe()
    states = [state for state, _ in groupby(machine(wedged) and machine.state for _ in range(220))]
    assert states == ["rejoin", "reverse", "rejoin", "reverse", "rejoin", "reset"]
    assert machine(wedged).action == (0, 0)


@pytest.mark.full
@pytest.mark.parametrize("name", ["neural", "champion"])
def test_the_fastest_car_starts_last_and_wins(name):
    network = shipped(name).driver
    match = play(Racing("paddock cars=6"), [piloting(network, speed) for speed in (50, 15, 14, 13, 14, 12)])
    assert match.finished and match.winner == 0
    assert sum(car.crashes + car.off_track for car in match.state.cars) == 0


@pytest.mark.parametrize("name", ["hybrid", "champion"])
def test_it_overtakes_a_slower_car(name):
    end = lab.drive([name, piloting(AGENTS["steering"], 8)], "oval", seconds=12)[0].state
    assert end.order == [0, 1] and not any(car.crashes or car.off_track for car in end.cars)


@pytest.mark.parametrize("name", ["hybrid", "champion"])
def test_it_goes_round_a_car_that_has_stopped(name):
    state = Racing("serpent cars=2").start(Chance.seeded(0)).placed(1, 120)
    end = lab.drive([name, lambda seen: (0, 1e-6)], state, seconds=14)[0].state.cars[0]
    assert end.distance > 150 and end.crashes == 0


def test_the_expert_finds_the_least_bending_that_a_general_optimiser_does():
    rng = np.random.default_rng(0)
    bending, room = rng.normal(0, 0.5, (2, 40)), rng.uniform(1, 4, (2, 40))

    def cost(offsets, row):
        effect = np.append(np.sqrt(2) * offsets[0], np.diff(np.append(0, offsets), 2))
        strays = offsets - offsets.clip(-room[row], room[row])
        return sum((bending[row] + effect) ** 2 + expert.SPRING * offsets**2 + expert.WALL * strays**2)

    for row, offsets in enumerate(expert._least_bending(bending, -room, room)):
        assert cost(offsets, row) == pytest.approx(minimize(cost, np.zeros(40), row).fun, abs=1e-4)


def test_new_laps_get_a_stage_of_their_own(tmp_path, monkeypatch):
    monkeypatch.setattr(neural, "GENERATED", 200)
    for name in ("oval", "needle"):
        lab.drive("steering", name, seconds=12)[0].record.save(tmp_path / name)
    runs = [
        train("racing", out=tmp_path / "me.json", laps=tmp_path / name) for name in ("oval", "oval", "needle")
    ]
    assert [(run.name, run.rounds) for run in runs] == [("neural", 40), ("neural", 40), ("neural", 60)]
    with pytest.raises(InputError, match="only for the neural learner"):
        train("racing", "champion", laps=tmp_path / "oval")


@pytest.mark.parametrize("name", ["neural", "champion"])
def test_a_shipped_file_is_written_back_as_it_was(name, tmp_path):
    shipped(name).save(tmp_path / "copy.json")
    original = ROOT / "coursekit" / "games" / "racing" / f"{name}.json"
    copied, kept = (json.loads(file.read_text()) for file in (tmp_path / "copy.json", original))
    assert list(copied) == list(kept) and copied | {"parameters": ""} == kept | {"parameters": ""}
    assert np.array_equal(load(tmp_path / "copy.json").network.parameters, load(original).network.parameters)


@pytest.mark.full
def test_the_network_takes_on_the_style_of_recorded_laps(tmp_path):
    def style(driver):
        cars = [state.cars[0] for state in lab.drive(driver, "paddock")[1]]
        return fmean(car.offset for car in cars), cars[-1].best_lap

    (tmp_path / "laps").mkdir()
    lab.drive(lab.school.stand_in())[0].record.save(tmp_path / "laps" / "one.json")
    command = ["train", "racing", "--out", "me.json", "--laps", "laps"]
    assert coursekit_json(*command, "--rounds", 23, cwd=tmp_path)["learner"] == "neural"
    assert [row["rounds"] for row in coursekit_json(*command, cwd=tmp_path)["rounds"]] == list(range(24, 41))
    player, before, after = map(style, (lab.school.stand_in(), "neural", load(tmp_path / "me.json").driver))
    assert abs(after[1] - player[1]) < abs(before[1] - player[1]) / 3
    assert after[0] > before[0] + 0.5
    (game,) = coursekit_json("play", "racing", "--agent", "me.json", "--record", "r.json", cwd=tmp_path)[
        "games"
    ]
    assert game["off_track"] == 0 and game["lap_seconds"] == pytest.approx(after[1], abs=0.5)
    assert len(neural.from_files([tmp_path / "r.json"])[0]) > 1000
    refused = coursekit(*command, "--learner", "champion", cwd=tmp_path)
    assert refused.returncode == 2 and "holds a neural learner" in refused.stderr


@pytest.mark.parametrize(
    "damage", [{"sizes": []}, {"sizes": [4, 9, 2]}, {"learner": "champion"}, {"learner": "x"}, {"rounds": -1}]
)
def test_a_damaged_driver_is_refused(damage, tmp_path):
    shipped("neural").save(file := tmp_path / "driver.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | damage))
    with pytest.raises(InputError, match="damaged"):
        load(file)
