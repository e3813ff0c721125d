import json
from dataclasses import replace

import numpy as np
import pytest

from coursekit import load, train
from coursekit.arena.match import play
from coursekit.core.errors import InputError
from coursekit.games.racing import AGENTS, Racing, piloting, shipped
from coursekit.games.racing.agents import champion, dagger, expert, fleet, practice, traffic
from coursekit.games.racing.agents.state_machine import StateMachine
from coursekit.games.racing.geometry import LEFT, RIGHT
from coursekit.games.racing.observation import Rival
from coursekit.games.racing.rules import CAR_RADIUS, TOP_SPEED
from coursekit.labs import racing as lab


def among(*rivals, offset=0.0):
    return replace(lab.placed("oval", 0, offset, 0, 25).observe(), rivals=tuple(Rival(*r) for r in rivals))


def fenced(seen):
    road = np.array(seen.road)
    limit = traffic.fence_off(road, seen.speed, seen.offset, np.array(seen.rivals, float))
    return -road[:, LEFT], road[:, RIGHT], limit


def test_it_drives_a_mirrored_race_in_mirror_image():
    def moment(way):
        rows = Racing("seed=3 length=800").track.plan.tolist()
        text = "\n".join(f"{x},{way * y},{room[::way][0]},{room[::way][1]}" for x, y, *room in rows)
        seen = lab.placed(text, 300, way * 1.5, way * 0.1, 20).observe()
        return replace(seen, rivals=(Rival(-3, way * -1.5, 21), Rival(25, way * 0.5, 15)))

    a, b = moment(1), moment(-1)
    controls = shipped("champion").driver.controls
    assert controls(a) == pytest.approx(np.multiply(controls(b), [-1, 1]), abs=1e-5)
    advice = expert.advice(np.array([a.road, b.road]), np.array([a.speed, b.speed]))
    assert advice[0] == pytest.approx(advice[1] * [-1, 1])


def test_a_slower_car_is_fenced_off_where_it_will_be_passed():
    left, right, _ = fenced(among((20, -1, 15)))  # they draw level in 2 s, which is at the tenth point
    assert left[10] > -1 + 2 * CAR_RADIUS and right[10] > left[10]
    assert left[0] < -3 and left[-1] < -3


def test_it_passes_on_the_side_that_has_room():
    edge = among().edges(20)[1]
    _, right, _ = fenced(among((20, edge - 1, 15), offset=edge - 0.5))
    assert right[10] < edge - 1 - 2 * CAR_RADIUS


def test_it_holds_its_line_for_a_car_behind():
    left, right, limit = fenced(among((-15, -0.5, 35)))
    assert -1 < left.max() < 0 < right.min() and limit == TOP_SPEED


def test_it_slows_for_a_car_only_if_that_is_in_line():
    assert fenced(among((8, 0, 20)))[2] < 20 and fenced(among((8, 4, 20)))[2] > 25


def test_fences_leave_some_road_and_add_none():
    rng, whole = np.random.default_rng(0), among().road
    for rivals in rng.uniform([-30, -9, -4], [60, 9, 50], (50, 5, 3)):
        left, right, _ = fenced(among(*rivals))
        assert (left >= -whole[:, LEFT]).all() and (right <= whole[:, RIGHT]).all()
        assert (right - left).min() > traffic.NARROWEST - 1e-9


def test_the_network_does_the_overtaking():
    machine, driver = StateMachine(shipped("champion").driver), shipped("champion").driver
    match, _ = lab.drive([machine, piloting(driver, 15)], "oval", seconds=14)
    assert match.state.order == [0, 1] and not any(car.crashes or car.off_track for car in match.state.cars)
    assert machine(among((20, 0, 15))).notes["following"]


def test_it_gives_up_a_pass_that_it_has_not_the_speed_to_finish():
    driver, seen = shipped("champion").driver, among((3, 2.5, 24), offset=-2)
    assert StateMachine(driver, 25)(seen).action[1] < 24 < StateMachine(driver, 30)(seen).action[1]


@pytest.mark.full
def test_it_brakes_enough_for_a_narrow_kink_after_a_long_straight():
    assert play(Racing("seed=2011 length=2500 laps=1"), [AGENTS["champion"]]).state.cars[0].off_track == 0


def test_a_file_without_practice_leaves_overtaking_to_the_state_machine(tmp_path):
    fields = shipped("champion").content()
    del fields["practised"]
    (file := tmp_path / "driver.json").write_text(json.dumps(fields))
    machine, seen = StateMachine(load(file).driver), among((20, 0, 15))
    assert machine(seen) and machine.state == "overtake"
    assert machine.follow.controls(seen) == machine.follow.controls(among())


@pytest.mark.parametrize("practised", [-1, 10**6, "3", 1.5, []])
def test_impossible_practice_is_refused(practised, tmp_path):
    (file := tmp_path / "driver.json").write_text(
        json.dumps(shipped("champion").content() | {"practised": practised})
    )
    with pytest.raises(InputError, match="damaged"):
        load(file)


def test_the_slopes_are_those_of_driving_the_race_again(monkeypatch):
    monkeypatch.setattr(practice, "SHAKE", 0)
    monkeypatch.setattr(practice, "STEEPEST", np.inf)
    network, length = shipped("champion").network, 70

    def new_fleet():
        return fleet.Fleet([Racing("seed=3 length=2000").track], np.random.default_rng(0))

    def scores(when, change):
        cars, total = new_fleet(), 0
        for moment in range(length):
            view = cars.view(cars.cars[None])
            weight = practice.DISCOUNT ** (moment - when)
            total += weight * ((1 - practice.DISCOUNT) * cars.cars["distance"] - view.fines)
            answers = champion.answers(network, view.inputs) + change * (moment == when)
            fleet.drive(cars.cars, answers, view.limits)
        return total + weight * practice.DISCOUNT * cars.cars["distance"]

    cars, rng = new_fleet(), np.random.default_rng(0)
    slopes = practice.answer_slopes([practice.drive_on(network, cars, rng) for _ in range(length)])
    times, changes = range(0, 45, 4), 0.01 * np.eye(2)
    again = [
        [(scores(when, change) - scores(when, 0 * change)) / 0.01 for change in changes] for when in times
    ]
    found, again = slopes[times].ravel(), np.swapaxes(again, 1, 2).ravel()
    assert np.linalg.norm(found - again) < 0.4 * np.linalg.norm(again)  # nudges are not tiny, and fines curve


@pytest.mark.full
def test_practice_speeds_up_a_timid_driver():
    timid = dagger.DAgger.restored(shipped("champion").stored()).network
    list(timid.layers())[-1][1][1] -= 0.4  # the bias of the push
    tracks = [Racing("serpent").track]

    def error(*rates):
        return practice.practise(timid, tracks, rates, np.random.default_rng(0))

    before, _, after = error(0), error(*[3e-4] * 4), error(0)
    assert after < before - 0.003


def test_training_is_the_same_after_a_stop(tmp_path, monkeypatch):
    for name, value in {"TRACKS": 2, "MOMENTS": 20, "TAUGHT_ROUNDS": 2, "STEPS": 1}.items():
        monkeypatch.setattr(dagger, name, value)
    whole, file = train("racing", rounds=4), tmp_path / "driver.json"
    for rounds in (1, 3, 4):
        resumed = train("racing", out=file, rounds=rounds)
        assert resumed.driver.practised == (rounds > 2)
    assert resumed.curve == whole.curve
    assert np.array_equal(load(file).network.parameters, whole.network.parameters)
