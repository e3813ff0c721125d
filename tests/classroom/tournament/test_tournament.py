import json
import shutil
from dataclasses import replace
from textwrap import dedent

import psutil
import pytest

from coursekit import games as registry
from coursekit.classroom.tournament import fixtures
from coursekit.classroom.tournament.season import hold_tournament
from coursekit.core.errors import InputError
from coursekit.games import football
from coursekit.grading.tournament.rehearsal import rehearse
from tests.classroom.work import put, table, zipped
from tests.support import coursekit, coursekit_json, lacking, run_source

HAS_SANDBOX = shutil.which("bwrap") is not None
FORWARD = "def mario_agent(seen): return 2 | 24 * (seen.may_jump or not seen.on_ground)"
SHOOTER = """
def football_agent(state):
    if state.can_score:
        return int(state.shot()[0])
    way = 2 * state.player - 1
    return max(state.moves, key=lambda m: (bool(state.after(m).moves), way * state.after(m).ball[1]))
"""


@pytest.fixture
def hold(tmp_path, monkeypatch):
    """Holds a small tournament, with only the weakest yardstick."""

    def hold(game, files, out="out", yardsticks=1, **options):
        contest = registry.spec(game).terms
        small = replace(
            contest, yardsticks=contest.yardsticks[:yardsticks], games=2, ticks=contest.ticks and 60
        )
        monkeypatch.setitem(vars(registry.spec(game)), "terms", small)
        put(
            tmp_path / "inbox",
            {name: dedent(code) if isinstance(code, str) else code for name, code in files.items()},
        )
        options = {"seed": 1, "jobs": 1, "trust": not HAS_SANDBOX} | options
        hold.report = report = hold_tournament(tmp_path / "inbox", game, tmp_path / out, **options)
        hold.problems = table(tmp_path / out / "problems.csv")[1:]
        return {report.entrants[row.who].name: row for row in report.standings}

    return hold


@pytest.mark.full
def test_a_lessons_own_agent_is_an_entry_as_it_stands(hold):
    lesson = "import coursekit\ncheck = coursekit.lesson('{}')\n".format
    blank = "def football_agent(state):\n    raise NotImplementedError"
    files = {
        "ada/05_minimax.py": lesson("05") + SHOOTER.replace("football_agent", "football_searcher"),
        "ada/15_match_day.py": lesson("15") + blank,
        "ben/07_generalising.py": lesson("07") + "def football_learner(state): return 99",
        "ben/15_match_day.py": lesson("15") + SHOOTER,
    }
    standings = hold("football", files)
    assert standings["ada"].games and standings["ben"].games and hold.problems == []


@pytest.mark.full
def test_a_football_tournament_resumes_and_keeps_names_as_text(hold, tmp_path):
    rude = "=1+1 &amp; <i>"
    files = {
        "Ada.py": SHOOTER,
        "all.zip": zipped({"entry.py": "def football_agent(state): return 9"}),
        "Cy.py": "x = 1",
    }
    (tmp_path / "class.zip").write_bytes(zipped({f"{rude}.py": "def football_agent(state): 1 / 0", **files}))
    shutil.unpack_archive(tmp_path / "class.zip", tmp_path / "inbox")
    rows = hold("football", {})
    assert (hold.report.fixtures, hold.report.played) == (6, 6) and next(iter(rows)) == "Ada"
    assert rows["Ada"].forfeits == 0 and rows["Ada"].games == 6 and rows[rude].forfeits >= 4
    assert {(name.lstrip("'"), kind) for name, kind, *_ in hold.problems} == {
        ("Cy", "not entered"),
        ("all", "illegal move"),
        (rude, "crash"),
    }
    page = (tmp_path / "out" / "tournament.html").read_text(encoding="utf-8")
    assert "=1+1 &amp;amp; &lt;i&gt;" in page and "data-film2=" in page and "://" not in page
    assert f"'{rude}" in [row[1] for row in table(tmp_path / "out" / "standings.csv")]

    stored = sorted((tmp_path / "out" / "private" / "games").iterdir())
    stored[0].unlink()
    stored[1].write_text("{")
    assert hold("football", {}) == rows and hold.report.played == 2
    assert (tmp_path / "out" / "tournament.html").read_text(encoding="utf-8") == page


@pytest.mark.full
def test_a_failure_costs_that_game_only(hold):
    once = """
        from coursekit.core.agent import PerGame
        calls = []
        @PerGame
        def mario_agent(rng, budget):
            assert not calls, "it remembers an earlier game"
            calls.append(unlucky := rng.random() < 0.5)
            def agent(seen):
                if unlucky:
                    %s
                return 2
            return agent
    """
    failures = {
        "crash": "1 / 0",
        "exit": "import os; os._exit(1)",
        "loop": "while True: pass",
        "illegal": "return 99",
    }
    rows = hold("mario", {f"{name}.py": once % code for name, code in failures.items()}, games=4, seed=2)
    (count,) = {rows[name].forfeits for name in failures}
    assert 0 < count < 4 and all(rows[name].rating > 0 for name in failures)
    assert {row[0]: row[1] for row in hold.problems} == {
        "crash": "crash",
        "exit": "crash",
        "loop": "overrun",
        "illegal": "illegal move",
    }
    assert not any("remembers" in row[3] for row in hold.problems)


@pytest.mark.full
def test_a_sleeper_overruns(hold, monkeypatch):
    monkeypatch.setattr(fixtures, "DECISION_SECONDS", 0.5)
    rows = hold("mario", {"Rip.py": "import time\ndef mario_agent(seen): time.sleep(600)"})
    assert rows["Rip"].forfeits == 2 and hold.problems[0][1] == "overrun"


def test_an_entry_plays_as_it_would_in_process_and_may_read_its_own_files(hold):
    reader = "from pathlib import Path\nRUN = int(Path('keys.txt').read_text())\n" + FORWARD.replace(
        "24", "RUN"
    )
    fetcher = "\nimport coursekit\nRUN *= int(coursekit.lesson(15).mine('rescale')(1, 0, 1))"
    rows = hold("mario", {"Ada/entry.py": reader + fetcher, "Ada/keys.txt": "24"})
    assert rows["Ada"].rating == rows["★ forward"].rating > 0


def test_entries_see_neither_each_other_nor_the_seed(hold, tmp_path):
    if not HAS_SANDBOX:
        lacking("bubblewrap is not on PATH")
    looker = f"""
        import os, pathlib
        def bomberman_agent(board):
            assert not os.path.exists({str(tmp_path)!r})
            assert [path.name for path in pathlib.Path("/tmp").rglob("secret-*")] == ["secret-%s.txt"]
            assert len([name for name in os.listdir("/proc") if name.isdigit()]) == 3  # all its own
            return "STOP"
    """
    files = {
        f"{name}/{file}": looker % name
        for name in ("Ada", "Bo")
        for file in ("entry.py", f"secret-{name}.txt")
    }
    assert hold("bomberman", files, yardsticks=0)["Ada"].games == 2 and hold.problems == []


@pytest.mark.full
def test_pacman_takes_either_side_and_not_our_own_players(hold):
    files = {
        "Ada.py": "def ghosts_agent(state): return 'URDL'\ndef pacman_agent(state): return state.lives",
        "Bo.py": "from coursekit.games import pacman\npacman_agent = pacman.champion",
    }
    rows = hold("pacman", files)
    assert (rows["Ada"].forfeits, rows["Bo"].forfeits, rows["Bo"].won) == (0, 2, 0)
    assert "own players" in hold.problems[0][3]


@pytest.mark.full
def test_a_large_field_is_paired_sparsely(hold):
    rows = hold("football", {"Ada.py": SHOOTER, "Bo.py": SHOOTER}, yardsticks=2, rounds=1)
    assert hold.report.fixtures == 2 and {row.games for row in rows.values()} == {2}


def test_bad_requests_are_refused(hold, tmp_path):
    with pytest.raises(InputError, match="no entry for racing"):
        hold("racing", {"Ada.py": FORWARD})
    with pytest.raises(InputError, match="even number"):
        hold("football", {}, games=3)
    assert not (tmp_path / "out").exists()
    result = coursekit("tournament", tmp_path / "inbox", "--game", "mairo", "--out", tmp_path / "out")
    assert result.returncode == 2 and "Did you mean mario?" in result.stderr


@pytest.mark.full
def test_the_command_races_on_the_organisers_own_track(tmp_path):
    code = "from coursekit.games.racing.behaviours import *\ndef racing_agent(seen): return seek(seen), 12"
    put(
        tmp_path,
        {
            "inbox/Ada.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": code}]}),
            "t.csv": "oval laps=1",
        },
    )
    options = [
        "--map",
        "t.csv",
        "--games",
        2,
        "--work",
        10,
        "--lines",
        500,
        "--jobs",
        1,
        *["--trust"] * (not HAS_SANDBOX),
    ]
    report = coursekit_json("tournament", "inbox", "--game", "racing", "--out", "out", *options, cwd=tmp_path)
    assert [row["name"] for row in report["standings"]] == ["★ champion", "★ steering", "★ hybrid", "Ada"]
    assert report["standings"][3]["rating"] == pytest.approx(100 * 23.85 / (665 / 12 + 2), abs=1)


@pytest.mark.full
def test_the_organiser_sets_the_budget_in_calls(hold):
    files = {"Ada.py": SHOOTER, "Bo.py": "def football_agent(state): return state.moves[0]"}
    rows = hold("football", files, yardsticks=0, work=3)
    assert (rows["Ada"].forfeits, rows["Bo"].forfeits) == (2, 0)
    assert all(kind == "overrun" and "3 calls of `after`" in why for _, kind, _, why in hold.problems)


@pytest.mark.parametrize(
    ("game", "step", "action"),
    [
        ("football", "seen.reach()", "seen.moves[0]"),
        ("pacman", "seen.position.after(4, (4, 4, 4, 4))", "4"),
        ("bomberman", "still(seen).after('STOP')", "'STOP'"),
        ("mario", "course('flat').after(0)", "0"),
        ("racing", "START.after((0, 0))", "0, 0"),
    ],
)
def test_each_contest_counts_the_steps_of_its_game(game, step, action):
    source = f"""
        from coursekit.core.chance import Chance
        from coursekit.games.bomberman.state import still
        from coursekit.games.mario import course
        from coursekit.games.racing import Racing
        START = Racing("oval").start(Chance.seeded(0))
        def agent(seen):
            {step}, {step}, {step}
            return {action}
    """
    first = rehearse(game, run_source(source)["agent"], against="random", games=1, work=2)[0]
    assert first.kind == "overrun" and "used up its 2 calls" in first.reason


def test_a_runaway_is_stopped_sooner_but_does_not_forfeit_for_it():
    source = """
        passes = []
        def agent(state):
            passes.append(0)
            for _ in range(DELAY): pass
            yield state.moves[0]
            while True: passes[-1] += 1
    """
    quick, slow = (run_source(source.replace("DELAY", delay)) for delay in ("0", "500"))
    played = [
        rehearse("football", n["agent"], against="random", games=1, work=10, lines=5000)
        for n in (quick, slow)
    ]
    assert played[0] == played[1] and played[0][0].forfeit is None
    assert quick["passes"][0] > 4000 and 0 < max(quick["passes"][1:]) <= 100


@pytest.mark.parametrize("thinking", ["pass", "state.can_score"])
def test_a_rehearsal_keeps_the_last_answer_of_an_agent_that_is_stopped(thinking, capsys):
    names = run_source(
        SHOOTER + f"def endless(state):\n    yield football_agent(state)\n    while True: {thinking}"
    )
    plain, endless = (
        rehearse("football", names[name], against="random", work=100, lines=500)
        for name in ("football_agent", "endless")
    )
    assert plain == endless and "forfeited" not in capsys.readouterr().out
    assert all(game.forfeit is not None for game in rehearse("football", football.champion, against="random"))
    assert football.AGENTS["random"].make.__name__ != "_refuse"


FIRST_MOVE = """#!/bin/sh
read start; echo ready
while read seen; do seen=${seen#*'"moves": ['}; echo "${seen%%[],]*}"; done
"""


@pytest.mark.full
@pytest.mark.parametrize("trust", [False, True])
def test_outside_programs_enter_in_any_language(hold, trust):
    if not (shutil.which("node") and shutil.which("sh") and (trust or HAS_SANDBOX)):
        lacking("this needs Node.js, a shell and bubblewrap")
    entry = "import coursekit\nfootball_agent = coursekit.Program({})".format
    last_move = """
        require("readline").createInterface({ input: process.stdin })
          .on("line", (line) => console.log(JSON.parse(line).moves?.at(-1) ?? "ready"));
    """
    files = {
        "shell/entry.py": entry("'./bot'"),
        "shell/bot": FIRST_MOVE,
        "node.zip": zipped({"entry.py": entry("'node bot.js'"), "bot.js": last_move}),
        "crash.py": entry("['sh', '-c', 'echo oops >&2; exit 4']"),
        "stall.py": entry("['sh', '-c', 'read x; echo ready; exec sleep 98.76'], seconds=0.2"),
        "absent.py": entry("'./bot'"),
    }
    rows = hold("football", files, trust=trust, jobs=2)
    assert rows["shell"].forfeits == rows["node"].forfeits == 0 and rows["node"].games == 10
    reasons = {(name, kind): str(rest) for name, kind, *rest in hold.problems}
    assert set(reasons) == {("crash", "crash"), ("stall", "overrun"), ("absent", "crash")}
    assert "exit code 4" in reasons["crash", "crash"] and "oops" in reasons["crash", "crash"]
    assert "Cannot start ./bot" in reasons["absent", "crash"]
    assert not [one for one in psutil.process_iter(["cmdline"]) if one.info["cmdline"] == ["sleep", "98.76"]]


@pytest.mark.full
def test_aliases_keep_real_names_off_the_pages_until_they_are_turned_off(hold, tmp_path):
    def pages():
        return "".join(page.read_text(encoding="utf-8") for page in sorted((tmp_path / "out").glob("*.html")))

    files = dict.fromkeys(("lovelaceada_11_1_a.py", "okaforben_12_2_a.py", "nakamuracy_13_3_a.py"), SHOOTER)
    put(tmp_path, {"aliases.csv": 'Student;Alias\n"Lovelace, Ada";<Countess>\n12;★ champion'})
    hold("football", files, aliases=tmp_path / "aliases.csv")
    hold("football", {})
    assert hold.report.played == 0 and not any(name in pages() for name in ("lovelace", "okafor", "nakamura"))
    assert all(name in pages() for name in ("&lt;Countess&gt;", "* champion", "Entry ", "After round 3 of 3"))
    rows = {row[1]: row[-1] for row in table(tmp_path / "out" / "standings.csv")}
    assert rows["lovelaceada"] == "<Countess>"
    hold("football", {}, anonymous=False)
    assert "nakamuracy" in pages()
