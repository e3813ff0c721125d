"""A file with one Game subclass works everywhere that our own games do."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import gymnasium
import nbformat
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import coursekit
from coursekit import games
from coursekit.arena.gym import AECEnv
from coursekit.classroom.grade import grade_class
from coursekit.classroom.gradescope.pack import write_autograder
from coursekit.core import own_games
from coursekit.course import authored
from coursekit.course.folder import Course
from coursekit.course.handout import write_handout
from coursekit.grading.bundles import bundled
from tests.support import coursekit as run_command
from tests.support import coursekit_json

NO_SANDBOX = shutil.which("bwrap") is None
NIM = """
import coursekit

class Nim(coursekit.Game):
    def start(self, chance): return int(self.map or 10), 0
    def to_move(self, state): return (state[1],)
    def legal_actions(self, state, player): return [n for n in (1, 2, 3) if n <= state[0]]
    def step(self, state, actions, chance): return state[0] - actions[0], 1 - state[1]
    def is_over(self, state): return state[0] == 0
    def scores(self, state): return (state[1], 1 - state[1]) if state[0] == 0 else (0, 0)
"""
ENCODE = "    def encode(self, state): return [state[0]]\n"
LEFTMOST = "def c4_agent(state): return state.moves[0]"


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(own_games, "LOADED", {})
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("own-game"), tmp_path / "course"))
    Path("nim.py").write_text(NIM)
    yield Path.cwd()
    for name in ("connect4", "nim", "heaps"):
        sys.modules.pop(name, None)


def perfect(state):
    return state[0] % 4 or 1


def name_in_manifest(file):
    with Path("course.toml").open("a") as manifest:
        manifest.write(f'\n[[game]]\nfile = "{file}"\n')


def test_six_methods_are_enough_to_play_replay_and_compare(tmp_path):
    match = coursekit.play("nim.py", perfect, "random", map="9", seed=3)
    assert match.winner == 0 and match.states[-1] == (0, 1) and match.game.name == "nim"
    match.replay().save(tmp_path / "nim.html")
    assert "coursekit-replay" in (tmp_path / "nim.html").read_text()
    assert (
        coursekit.compare("nim", [perfect], "random", seat=0).table["perfect"]["Won against random"].mean == 1
    )


def test_a_person_plays_by_buttons():
    panel = coursekit.play("nim.py", "me", perfect, map="5")
    assert [button.description for button in panel.choices.children] == ["1", "2", "3"]
    panel.choices.children[1].click()  # which leaves 3, and the opponent takes them all
    assert panel.stage.replay.poster.caption == "Orange wins." and not panel.choices.children
    panel.restart()
    assert panel.match.state == (5, 0)


def test_the_command_line_plays_a_file(tmp_path):
    Path("bot.py").write_text("from connect4 import greedy as best")
    options = "--agent", "bot.py:best", "--opponent", "random", "--games", 3, "--record", "r.json"
    rows = coursekit_json("play", "connect4.py", *options, "--replay", "r.html")["games"]
    assert [row["won"] for row in rows] == [
        coursekit.play("connect4.py", "champion", seed=n).winner == 0 for n in range(3)
    ]
    assert Path("r.html").exists() and json.loads(Path("r.json").read_text())["game"] == "connect4"


def test_an_edited_file_is_loaded_again():
    assert coursekit.play("nim.py", ticks=1).states[0] == (10, 0)
    Path("nim.py").write_text(NIM.replace("or 10", "or 21"))
    assert coursekit.play("nim.py", ticks=1).states[0] == (21, 0)


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("heaps.py", "x = 1", "must define one subclass of coursekit.Game, but has 0"),
        ("heaps.py", NIM + "class Other(coursekit.Game): pass", "but has 2. To choose one"),
        ("heaps.py", NIM.replace("def scores", "def score"), "Nim still needs: scores"),
        ("heaps.py", NIM + "1 / 0", "heaps.py, line 11: ZeroDivisionError"),
        ("heaps.py", "def (", "line 1: invalid syntax"),
        ("heaps.py", NIM + "    name = 'gems'", "Give the class another `name`"),
        ("random.py", NIM, "already has a module called random"),
    ],
)
def test_a_faulty_file_gets_one_message(name, source, message):
    Path(name).write_text(source)
    with pytest.raises(coursekit.InputError, match=message):
        coursekit.make(name)


def test_it_is_an_environment_once_it_gives_an_encoding():
    with pytest.raises(coursekit.InputError, match="needs a method `encode"):
        gymnasium.make("coursekit/Game-v0", game="nim.py")
    Path("nim.py").write_text(NIM + ENCODE)
    env = gymnasium.make("coursekit/Game-v0", game="nim.py", map="4", opponent=perfect)
    check_env(env.unwrapped, skip_render_check=True)
    env.reset(seed=0)
    assert env.step(0)[1:3] == (-1, True)  # 4 is lost against perfect play
    api_test(AECEnv("nim.py"), num_cycles=20)


def test_a_game_in_the_manifest_is_known_by_name_and_goes_into_handouts(course, tmp_path, monkeypatch):
    Path("rules").mkdir()
    Path("rules/heaps.py").write_text(NIM)
    name_in_manifest("rules/heaps.py")
    Path("notebooks").mkdir()
    nbformat.write(authored.notebook(Course(course).lesson("51"), solved=False), "notebooks/51_connect4.ipynb")
    write_handout(tmp_path / "handout", course=Course(course))
    monkeypatch.chdir(tmp_path / "handout" / "notebooks")
    assert coursekit.make("nim").name == "nim"
    assert list(coursekit.lesson("51").lesson.exercises) == ["c4_agent"] and "connect4" in games.names()


@pytest.mark.parametrize(
    "line", ['games = ["nim.py"]', '[[game]]\nfile = "../nim.py"', '[[game]]\nname = "nim"']
)
def test_a_wrong_entry_in_the_manifest_says_what_to_write(course, line):
    Path("course.toml").write_text(f"{Path('course.toml').read_text()}\n{line}")
    with pytest.raises(coursekit.InputError, match=r"list each game as \[\[game\]\]"):
        Course(course)


def test_marking_takes_along_the_game_and_nothing_else(course):
    names = [name for name, _ in bundled(course / "exercises" / "51_connect4.py")]
    assert names == ["course.toml", "connect4.py", "exercises/51_connect4.py"]
    write_autograder("auto.zip", "51", Course(course))
    assert {f"course/{name}" for name in names} < set(zipfile.ZipFile("auto.zip").namelist())


def test_a_class_is_graded_and_a_change_to_the_game_grades_it_again(course):
    Path("subs/bob.py").write_text("def c4_agent(state): raise NotImplementedError")

    def grade():
        return grade_class("subs", "51", "out", course=Course(course), seed=1, trust=NO_SANDBOX, jobs=1)

    assert {row.student: row.score for row in grade().grades} == {"ann": 2, "bob": 0}
    Path("connect4.py").write_text(Path("connect4.py").read_text() + "\n# revised")
    assert grade().marked == 2


@pytest.mark.parametrize("game", ["connect4", pytest.param("connect4.py", marks=pytest.mark.full)])
def test_a_tournament(game):
    Path("subs/bob.py").write_text(LEFTMOST)
    options = "--game", game, "--out", "out", "--seed", 1, "--games", 2, *["--trust"] * NO_SANDBOX
    report = coursekit_json("tournament", "subs", *options, "--jobs", 2 if game.endswith(".py") else 1)
    assert {row["name"] for row in report["standings"]} == {"ann", "bob", "★ random", "★ champion"}
    assert not any(row["forfeits"] for row in report["standings"])
    assert "data-film" in Path("out/tournament.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("players = 2", "Nim.players must be a tuple of names"),
        ("def to_move(self, state): return 0", "Nim.to_move must be a tuple of seats"),
        ("def scores(self, state): return 1", "Nim.scores must be a number for each seat"),
        ("def legal_actions(self, state, player): return {1}", "Nim.legal_actions must be a list"),
        ("def legal_actions(self, state, player): return []", "Nim.legal_actions must be a list"),
        ("def step(self, state, actions, chance): pass", "Nim.step must be a new state"),
        (
            "start = lambda s, c: [5, 0]; step = lambda s, state, a, c: state.reverse() or state",
            "leaves the old one",
        ),
        ("def observe(self, state, player): return 3", 'Give the game a "random" of its own'),
    ],
)
def test_a_slip_in_the_rules_is_named(change, message):
    Path("nim.py").write_text(f"{NIM}    {change}")
    with pytest.raises(coursekit.InputError, match=message):
        coursekit.play("nim.py")


def test_a_variant_has_its_own_name_and_a_game_answers_to_its_files_too():
    Path("heaps.py").write_text("from nim import Nim\nclass Misere(Nim): pass")
    assert coursekit.make("heaps.py").name == "misere" and games.spec("heaps") is games.spec("misere")

    class Tiny(type(coursekit.make("boxes"))):
        pass

    assert coursekit.play(Tiny("1x1"), "grabber").record.game == "tiny"


def test_a_lone_player_wins_by_finishing_with_a_score():
    alone = "players = ('you',); to_move = lambda s, state: (0,); scores = lambda s, state: (state[0] == 0,)"
    Path("nim.py").write_text(f"{NIM}    {alone}")
    assert (coursekit.play("nim.py").winner, coursekit.play("nim.py", ticks=1).winner) == (0, None)


def test_a_crashing_bot_shows_only_its_own_lines():
    Path("bot.py").write_text("def crash(state): return 1 / 0")
    result = run_command("play", "nim.py", "--agent", "bot.py:crash")
    assert (
        result.returncode == 1 and result.stderr.count("File ") == 1 and "ZeroDivisionError" in result.stderr
    )
