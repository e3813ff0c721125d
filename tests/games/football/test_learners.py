import json
import subprocess
import sys
import time
from random import Random

import numpy as np
import pytest

from coursekit import load, play, train
from coursekit.algorithms.rl import run_episode
from coursekit.core.errors import InputError
from coursekit.games.football import AGENTS, Pitch, ValueNetwork, qtable, stored
from coursekit.games.football.agents import qlearning
from coursekit.games.football.cases import wander
from coursekit.games.football.lab import LinearPupil, TablePupil
from coursekit.games.football.qtable import VIEWS, QTable
from coursekit.kernels.rng import below, fraction
from tests.support import ROOT, coursekit, coursekit_json

SMALL = Pitch(4, 4)
DESCRIBE = {"sequence": qlearning.sequence, "local": qlearning.local_view}


class CompiledLuck(Random):
    def __init__(self, luck):
        self.luck = luck

    def random(self):
        return fraction(self.luck)

    def choice(self, options):
        return options[below(self.luck, len(options))]


@pytest.mark.parametrize("opponent", qtable.OPPONENTS)
@pytest.mark.parametrize("view", DESCRIBE)
def test_the_compiled_table_learns_exactly_what_the_plain_one_does(view, opponent):
    rng, Q, states = CompiledLuck(qtable._seeded_rng(0, "train")), {}, set()
    world = qlearning.Practice(AGENTS[opponent], DESCRIBE[view], rng=rng)
    for _ in range(99):
        run_episode(world, Q, rng, rate=VIEWS[view][1])
        states |= {(state.starter, state.history) for state in world.game.past() if state.player == 0}
    table, plain = QTable(view), qlearning.table_values(Q, DESCRIBE[view])
    table.train(opponent, 99)
    assert len(table) > 20
    for starter, history in states:
        state = Pitch().kickoff(starter).play(history)
        assert table.values(state) == pytest.approx(plain(state), abs=1e-6)


def test_the_mirror_table_has_one_opinion_of_both_wings():
    table = QTable("mirror")
    table.train("random", 5000)
    for state in (wander(Random(n), Pitch(), 7) for n in range(30)):
        if qlearning.local_view(state) != qlearning.local_view(state.mirrored()):
            assert table.values(state) == {-m % 8: v for m, v in table.values(state.mirrored()).items()}
    assert table.test("random") > 0.9


def test_a_table_beats_noisy_after_100_000_games():
    table = QTable("mirror")
    assert table.test("noisy") < 0.05
    table.train("noisy", 100_000)
    assert table.test("noisy") >= 0.9


def test_one_lost_game_teaches_the_whole_line_from_either_end():
    game, table = Pitch().kickoff().play("4 4 4 4 4 4"), QTable()
    table.learn_from(game)
    agent = table.agent.make(Random(0), None)
    assert [agent(state).action for state in game.past() if state.moves and state.player == 1] == [4, 4, 4]
    assert table.values(Pitch().kickoff())[4] == 0 > table.values(Pitch().kickoff().play("4 4 4 4"))[4]


@pytest.mark.parametrize(
    ("kind", "first", "total"),
    [("sequence", 198, 990), pytest.param("network", 500, 510, marks=pytest.mark.full)],
)
def test_resumed_training_ends_where_unbroken_training_does(kind, first, total, tmp_path):
    for path, stops, jobs in ((tmp_path / "a", [total], 1), (tmp_path / "b", [first, total], 2)):
        for games in stops:
            train("football", kind, out=path, map="4x4", games=games, opponent="noisy", jobs=jobs)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert stored.load(tmp_path / "a").games == total


def test_a_trained_learner_loads_and_plays_as_it_did(tmp_path):
    for kind, games in (("local", 990), ("network", 4)):
        learner = train(
            "football", kind, out=(path := tmp_path / f"{kind}.json"), map="4x4", games=games, jobs=1
        )
        records = {play("football", one, "noisy", map="4x4").record for one in (learner, load(path), path)}
        assert len(records) == 1 and load(path).games == games
        with pytest.raises(InputError, match="for the 4x4 pitch, not for 6x6"):
            train("football", out=path, map="6x6")


def test_the_lessons_pupils_train_through_the_front_door():
    for make in (
        lambda: TablePupil("noisy", qlearning.local_view),
        lambda: LinearPupil("noisy", pitch=SMALL),
    ):
        pupil, twin = train("football", make(), games=120), make()
        assert pupil.curve == [{"games": 99, "won": twin.train(99)}, {"games": 120, "won": twin.train(21)}]
        assert play("football", pupil, "random", map=str(pupil.pitch)).finished


@pytest.mark.full
def test_killed_training_keeps_its_last_interval(tmp_path):
    (tmp_path / "map").write_text("4x4")
    out = tmp_path / "net.json"
    command = ["train", "football", "--out", out, "--map", tmp_path / "map", "--jobs", "1"]
    with subprocess.Popen([sys.executable, "-m", "coursekit", *map(str, command)]) as process:
        while process.poll() is None and not (out.exists() and json.loads(out.read_text())["games"]):
            time.sleep(0.1)
        process.kill()
    kept = stored.load(out).games
    report = coursekit_json(*command, "--games", kept + 5)
    assert kept >= 500 and [done["games"] for done in report["rounds"]] == [kept + 5]


@pytest.mark.full
def test_training_from_the_command_line_then_playing(tmp_path):
    (tmp_path / "logs.txt").write_text("0 0 0 0 71\n")
    command = ["train", "football", "--out", "q.json", "--learner", "local", "--opponent", "noisy"]
    report = coursekit_json(*command, "--games", 9900, "--logs", "logs.txt", cwd=tmp_path)
    assert [done["games"] for done in report["rounds"]] == list(range(99, 9901, 99))
    match = ["play", "football", "--agent", "q.json", "--opponent", "noisy", "--games", 40]
    assert sum(game["won"] for game in coursekit_json(*match, cwd=tmp_path)["games"]) >= 28
    before = (tmp_path / "q.json").read_bytes()
    refused = coursekit("train", "football", "--out", "q.json", "--learner", "network", cwd=tmp_path)
    assert refused.returncode == 2 and "local learner" in refused.stderr
    assert (tmp_path / "q.json").read_bytes() == before


def flip(text):
    middle = text.index('"parameters"') + 500
    return text[:middle] + ("A" if text[middle] != "A" else "B") + text[middle + 1 :]


@pytest.mark.parametrize(
    "spoil",
    [
        flip,
        lambda text: text[:-500],
        lambda text: "",
        lambda text: "my diary",
        lambda text: '{"format": "coursekit record", "version": 1}',
        lambda text: text.replace('"version": 1', '"version": 2'),
        lambda text: text.replace("[4, 4]", "[4, 6]"),
        lambda text: text.replace('"network"', '"local"'),
        lambda text: text.replace('"games": 0', '"games": -1'),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_left_as_it_is(spoil, tmp_path):
    path = tmp_path / "net.json"
    stored.save(ValueNetwork.untrained(SMALL), path)
    path.write_text(text := spoil(path.read_text()))
    with pytest.raises(InputError, match=r"net\.json"):
        train("football", out=path, games=1)
    assert path.read_text() == text


def test_a_version_1_table_opens():
    table = stored.load(ROOT / "tests" / "games" / "football" / "table_v1.json")
    values = table.values(Pitch().kickoff())
    assert (table.games, max(values, key=values.get)) == (0, 0)
    assert np.isclose(values[0], 0.5**3 * 0.9**2 * 0.5 * 0.9)
