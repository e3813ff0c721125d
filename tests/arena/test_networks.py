"""DQN, PPO and AlphaZero through `coursekit.train`."""

import json

import numpy as np
import pytest

import coursekit
from coursekit import InputError
from coursekit.algorithms import alphazero_round, dqn_round, ppo_round
from coursekit.arena.learners.practice import Practice
from tests.support import coursekit_json


def short_dqn(*parts):
    dqn_round(*parts, steps=10)


def short_ppo(*parts):
    ppo_round(*parts, steps=4)


def short_alphazero(*parts):
    alphazero_round(*parts, simulations=3, studies=2)


RUNS = {
    "dqn": ("pacman", short_dqn, "steps", 640, "yard"),
    "ppo": ("racing", short_ppo, "steps", 1024, "oval"),
    "alphazero": ("football", short_alphazero, "games", 10, "4x6"),
    "alphazero on an encoding": ("boxes", short_alphazero, "games", 10, "2x2"),
}
each_run = pytest.mark.parametrize("run", RUNS)


def trained(run, rounds, **options):
    game, loop, unit, size, map = RUNS[run]
    options = {"loop": loop, "map": map, unit: rounds * size} | options
    return coursekit.train(game, options.pop("learner", run.split()[0]), watch=id, **options)


@each_run
def test_a_resumed_run_equals_an_unbroken_one_and_its_file_plays(run, tmp_path):
    trained(run, 1, out=(file := tmp_path / "learner.json"))
    resumed, (game, *_, map) = trained(run, 3, out=file), RUNS[run]
    assert resumed.content() == trained(run, 3).content() != trained(run, 3, seed=1).content()
    records = [coursekit.play(game, agent, map=map, ticks=6).record for agent in (resumed, file)]
    assert records[0] == records[1]


@each_run
def test_a_stopped_round_changes_nothing(run):
    def stopped(*parts):
        RUNS[run][1](*parts)
        raise KeyboardInterrupt

    before = (learner := trained(run, 1)).stored()
    assert trained(run, 2, learner=learner, loop=stopped).last_run.stopped
    assert learner.stored() == before


def test_a_file_is_not_carried_on_with_other_code_or_on_another_map(tmp_path):
    trained("dqn", 1, out=(file := tmp_path / "learner.json"))
    before = file.read_bytes()
    with pytest.raises(InputError, match="other code"):
        trained("dqn", 2, out=file, loop=lambda *parts: dqn_round(*parts, steps=5))
    with pytest.raises(InputError, match="another map"):
        trained("dqn", 2, out=file, map="theta")
    assert file.read_bytes() == before


@each_run
def test_a_damaged_file_is_refused(run, tmp_path):
    whole, file = json.loads(json.dumps(trained(run, 1).content())), tmp_path / "learner.json"
    damaged = [whole | {"parts": whole["parts"] | {name: -1}} for name in whole["parts"]]
    for content in (*damaged, whole | {"maps": []}, whole | {"maps": [str(file)]}, whole | {"learner": "x"}):
        file.write_text(json.dumps(content))
        with pytest.raises(InputError):
            coursekit.load(file)


@pytest.mark.parametrize(
    ("game", "learner", "options", "reason"),
    [
        ("racing", "dqn", {}, "Try ppo"),
        ("pacman", "ppo", {}, "Try dqn"),
        ("gems", "alphazero", {}, "simultaneous"),
        ("ice", "dqn", {"loop": 3}, "must be a function"),
        ("ice", "dqn", {"loop": lambda *parts: None}, "played nothing"),
        ("boxes", "alphazero", {"loop": lambda *parts: None}, "buffer empty"),
    ],
)
def test_what_cannot_work_is_refused(game, learner, options, reason):
    with pytest.raises(InputError, match=reason):
        coursekit.train(game, learner, watch=id, **options)


def test_a_held_action_earns_what_its_ticks_earn_until_she_is_caught():
    world, games, rng = (
        Practice("pacman", 16, 5, ["yard"]),
        coursekit.batch("pacman", 16, map="yard", seed=5),
        np.random.default_rng(0),
    )
    catches = 0
    for _ in range(120):
        actions, total, alive = rng.integers(4, size=16), np.zeros(16), np.ones(16, bool)
        for _ in range(2):
            lives, step = games.seen[:, 33], games.step(actions)
            caught = step.reached[:, 33] < lives
            total, alive = total + alive * (step.reward / 100 - caught), alive & ~caught
        stepped = world.step(actions)
        assert stepped.rewards == pytest.approx(total) and (stepped.terminal == ~alive).all()
        catches += stepped.terminal.sum()
    assert catches > 10


@pytest.mark.full
def test_the_command_trains_one(tmp_path):
    report = coursekit_json("train", "pacman", "--learner", "dqn", "--steps", 1, "--out", tmp_path / "q.json")
    assert (report["learner"], report["steps"]) == ("dqn", 32_000)
