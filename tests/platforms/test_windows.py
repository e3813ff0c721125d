"""The paths that Windows takes: no fork, no POSIX signals, and cp1252. This only imitates it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.classroom.tournament.test_tournament import SHOOTER
from tests.classroom.work import put, table
from tests.support import answer_source, write_notebook

pytestmark = pytest.mark.full

LIKE_WINDOWS = {
    "PYTHONPATH": os.pathsep.join(
        [str(Path(__file__).with_name("windows")), os.environ.get("PYTHONPATH", "")]
    ),
    "PYTHONIOENCODING": "cp1252",
    "PYTHONWARNDEFAULTENCODING": "1",
}
GUESS = "in_the_garden = 'wins'  # ✓ 北"


@pytest.fixture
def windows(tmp_path):
    def python(*arguments, status=0):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | LIKE_WINDOWS, capture_output=True)
        assert done.returncode == status, done.stderr.decode("cp1252")
        return (done.stdout + done.stderr).decode("cp1252")

    return python


def test_the_imitation_holds(windows):
    assert "has no fork" in windows("-c", "from coursekit.grading.warm import os; os.fork", status=1)
    unnamed = "exec('open(__import__(\"os\").devnull)', {'__name__': 'coursekit.x'})"
    assert "EncodingWarning" in windows("-c", unnamed, status=1)


def test_a_learner_checks_and_hands_in(windows, tmp_path):
    windows("-m", "coursekit", "handout", "Zoë 北", "--lesson", "00")
    endless = "def spin():\n    while True: pass"
    file = write_notebook(
        tmp_path / "Zoë 北" / "notebooks" / "00 mine.ipynb",
        answer_source("towards"),
        endless,
        "spin()",
        GUESS,
    )
    assert "Total: 3 / 3" in windows("-m", "coursekit", "submit", file)
    checking = "import coursekit\nassert coursekit.lesson(0)('towards', towards).score == 2"
    program = answer_source("towards") + checking
    put(tmp_path, {"mine.py": program})
    assert "2 / 2" in windows("mine.py")


def test_an_instructor_is_refused_a_sandbox_and_grades_on_trust(windows, tmp_path):
    work = {"Zoë 北": answer_source("towards"), "Bo": "import os\ndef towards(me, gem): os._exit(1)"}
    put(tmp_path / "inbox", {f"{student}.py": f"{code}\n{GUESS}" for student, code in work.items()})
    grade = "-m", "coursekit", "grade", "inbox", "--lesson", "00", "--out", "marks"
    assert "wsl --install" in windows(*grade, status=2)
    windows(*grade, "--trust", "--jobs", "2")
    windows("-m", "coursekit", "term", "marks", "--out", "term.csv")
    assert [row[:2] for row in table(tmp_path / "term.csv")[1:]] == [["Bo", "33.33"], ["Zoë 北", "100"]]


def test_playing_training_and_a_tournament(windows, tmp_path):
    windows("-m", "coursekit", "play", "football", "--games", "2", "--replay", "game.html")
    windows("-m", "coursekit", "train", "football", "--learner", "local", "--games", "20", "--out", "q.json")
    put(tmp_path / "inbox", {"Zoë 北.py": SHOOTER})
    options = "--game", "football", "--out", "cup", "--games", "2", "--rounds", "1", "--trust", "--jobs", "1"
    windows("-m", "coursekit", "tournament", "inbox", *options)
    report = json.loads(windows("-m", "coursekit", "play", "gems", "--json"))
    assert report and "Zoë 北" in (tmp_path / "cup" / "tournament.html").read_text(encoding="utf-8")
