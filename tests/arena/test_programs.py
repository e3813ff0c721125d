"""Outside programs as agents: the protocols, forfeits, and that no process is left behind."""

import gc
import json
import os
import shlex
import shutil
import sys
from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent

import numpy as np
import psutil
import pytest

import coursekit
from coursekit import Budget, InputError, Program, games
from coursekit.arena.match import Runner
from coursekit.core import conversation
from coursekit.grading.tournament.rehearsal import rehearse
from tests import support

POSIX = pytest.mark.skipif(os.name != "posix", reason="no process groups, and a launcher holds the pipes")
PRELUDE = """\
import json, os, subprocess, sys, time
def note(name, text):
    with open(name, "a") as file:
        print(text, file=file)
note("pids", os.getpid())
def ready():
    note("heard", input())
    print("ready")
def child(**how):
    note("pids", subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(99)"], **how).pid)
"""
ALWAYS = "ready()\nfor line in sys.stdin:\n    note('heard', line.strip())\n    print({!r})".format
# It knows the rules only as CodinGame states them, and draws the first free line until its turn ends.
PAPER_SOCCER = """
STEPS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
ball, lines, touched = (4, 5), set(), {(4, 5)}
def end(d): return ball[0] + STEPS[d][0], ball[1] + STEPS[d][1]
def is_free(d):
    x, y = ball[0] + STEPS[d][0] / 2, ball[1] + STEPS[d][1] / 2
    inside = (0 < x < 8 and 0 < y < 10) or (3 < x < 5 and -1 < y < 11)
    return inside and frozenset([ball, end(d)]) not in lines
def draw(d):
    global ball
    lines.add(frozenset([ball, end(d)]))
    ball = x, y = end(d)
    bounces = ball in touched or x in (0, 8) or (y in (0, 10) and x != 4)
    touched.add(ball)
    return bounces and 0 <= y <= 10 and any(map(is_free, range(8)))
order = [4, 3, 5, 2, 6, 1, 7, 0] if int(input()) else [0, 7, 1, 6, 2, 5, 3, 4]
while length := sys.stdin.readline():
    note("heard", news := input())
    assert len(news) == int(length)
    for digit in news.strip("-"):
        draw(int(digit))
    turn = ""
    while not turn or draw(int(turn[-1])):
        turn += str(next(filter(is_free, order)))
    print(turn)
"""


@pytest.fixture
def bot(tmp_path):
    """Makes a program from Python source. Afterwards, none of its processes may be running."""

    def bot(source, **options):
        (tmp_path / "bot.py").write_text(PRELUDE + dedent(source), encoding="utf-8")
        return Program([sys.executable, "-S", "-u", "bot.py"], folder=tmp_path, **options)

    def survivors():
        pids = map(int, (tmp_path / "pids").read_text().split() if (tmp_path / "pids").exists() else ())
        return [pid for pid in pids if is_running(pid)]

    bot.heard, bot.survivors = lambda: (tmp_path / "heard").read_text().splitlines(), survivors
    yield bot
    assert not survivors()


def is_running(pid):
    try:
        for _ in range(50):  # a kill takes a moment to land
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return False
            psutil.wait_procs([psutil.Process(pid)], timeout=0.01)
    except psutil.NoSuchProcess:
        return False
    return True


@pytest.mark.parametrize(
    ("game", "seat", "written", "action", "fields"),
    [
        ("gems", 1, "left", "left", {"me", "rival", "gems", "floor"}),
        ("bomberman", 0, '"ACT,UP"', "ACT,UP", None),
        ("pacman", 0, "3", 3, {"pacman", "ghosts", "pills", "power_pills", "score", "lives"}),
        ("pacman", 1, "[0, 1, 2, 3]", (0, 1, 2, 3), {"pacman", "ghosts"}),
        ("mario", 0, "10", 10, {"x", "y", "tiles", "enemies", "may_jump"}),
        ("racing", 0, "[0.25, 20]", (0.25, 20), {"speed", "road", "rivals", "offset"}),
    ],
)
def test_a_program_plays_the_same_game_as_a_function(bot, game, seat, written, action, fields):
    program, function = (
        coursekit.play(game, *["random"] * seat, agent, ticks=30, seed=3)
        for agent in (bot(ALWAYS(written)), lambda seen: action)
    )
    assert program.record == function.record and program.forfeit is None
    start, *seen = map(json.loads, bot.heard())
    told = {"protocol": 1, "game": game, "player": seat, "milliseconds": None, "work": None}
    assert start == told | {"seed": start["seed"]} and start["seed"] != 3
    assert len(seen) == program.ticks
    assert set(seen[-1]) >= fields if fields else seen[-1] == program.states[-2].board(seat)


def test_the_observation_is_enough_to_find_legal_moves(bot):
    boxes = """
    ready()
    for seen in map(json.loads, sys.stdin):
        dots = [(x, y) for x in range(seen["width"] + 1) for y in range(seen["height"] + 1)]
        edges = [[x, y, "across"] for x, y in dots if x < seen["width"]]
        edges += [[x, y, "down"] for x, y in dots if y < seen["height"]]
        print(json.dumps(next(edge for edge in edges if edge not in seen["drawn"])))
    """
    football = "ready()\nfor line in sys.stdin: print(json.loads(line)['moves'][0])"
    for game, source in [("boxes", boxes), ("football", football)]:
        match = coursekit.play(game, bot(source), bot(source))
        assert match.finished and match.forfeit is None


def test_a_maze_is_sent_once_and_its_nodes_agree_with_the_moves(bot):
    coursekit.play("pacman", bot(ALWAYS("left")), map="yard", ticks=3, budget=Budget(work=7))
    start, first, second, _ = map(json.loads, bot.heard())
    assert start["work"] == 7 and "map" not in second
    assert second["pacman"] == {"node": first["map"]["neighbours"][first["map"]["start"]][3], "heading": 3}


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("sys.exit(3)", "ended without an answer, with exit code 3"),
        ("ready(); input(); 1 / 0", "standard error was 'ZeroDivisionError: division by zero'"),
        ("input(); print('hello')", "must answer the first line with 'ready', but wrote 'hello'"),
        ("time.sleep(99)", "gave no answer in 1.5 s"),
        ("ready(); child(); time.sleep(99)", "gave no answer in 1 s"),
        ("ready(); input(); print('up', end=''); time.sleep(99)", "end each answer with a newline"),
        ("ready(); child(start_new_session=True); os._exit(0)", "with exit code 0"),
        pytest.param("ready(); child(env={}); os._exit(0)", "with exit code 0", marks=POSIX),
        pytest.param("ready(); input(); os.close(1); time.sleep(99)", "closed its input or", marks=POSIX),
        ("ready(); input(); os.write(1, b'thinking\\nup\\n')", "two lines for one answer, 'thinking' and"),
        ("ready(); input()\nwhile True: os.write(1, b'x' * 9999)", "more than 65,536 bytes"),
        ("ready(); input(); os.write(1, b'\\xff\\x00\\n'); input()", "which is not legal"),
        (ALWAYS("sideways"), "chose 'sideways', which is not legal. It must be 'up'"),
        (ALWAYS("[" * 20_000), "which is not legal"),
        (ALWAYS('{"move": "up"}'), "which is not legal"),
    ],
)
def test_a_program_that_fails_forfeits(bot, source, reason, monkeypatch):
    monkeypatch.setattr(conversation, "START_SECONDS", 1.5 if "no answer in 1.5" in reason else 30)
    match = coursekit.play("gems", "random", bot(source, seconds=1 if "time.sleep" in source else 30))
    assert (match.forfeit.player, match.winner, match.finished) == (1, 0, False)
    assert reason in match.forfeit.reason
    assert f"Orange forfeits. {match.forfeit.reason}" in repr(match)
    assert not bot.survivors()


@pytest.mark.parametrize(
    ("game", "answer"),
    [
        (game, answer)
        for game in games.GAMES
        for answer in ("null", "[NaN, 1e999]", "[[], {}]", "-77", '"\\ud800"')
    ],
)
def test_nonsense_is_a_forfeit_in_every_game(bot, game, answer):
    match = coursekit.play(game, bot(ALWAYS(answer)), ticks=5)
    assert match.forfeit.player == 0 and match.winner != 0 and repr(match).encode()


def test_windows_line_ends_and_chatter_on_standard_error_do_no_harm(bot, capsys):
    source = """
    input()
    os.write(1, b"\\xef\\xbb\\xbfready\\r\\n")
    for line in sys.stdin:
        os.write(2, b"hmm " * 50_000 + b"decided\\n")
        os.write(1, b"\\r\\n up \\r\\n")
    """
    match = coursekit.play("gems", bot(source), ticks=3)
    assert [actions[0] for actions in match.record.actions] == ["up"] * 3
    assert "decided" in capsys.readouterr().err


@pytest.mark.full
def test_processes_end_however_the_game_does(bot):
    stubborn = bot("child(start_new_session=True)\n" + ALWAYS("up") + "\ntime.sleep(99)")

    def impatient(seen):
        raise KeyboardInterrupt

    coursekit.play("gems", stubborn, ticks=2)
    assert not bot.survivors()
    with pytest.raises(KeyboardInterrupt) as kept:  # its traceback keeps the game from being collected
        coursekit.play("gems", stubborn, impatient)
    assert kept and not bot.survivors()
    with pytest.raises(InputError, match=r"Cannot start no-such-program") as kept:
        coursekit.play("gems", stubborn, "program:no-such-program")
    assert kept and not bot.survivors()
    runner = Runner(coursekit.make("gems"), [stubborn, stubborn], 0, Budget(), film=False)
    runner.tick()
    assert len(bot.survivors()) == 4
    del runner
    gc.collect()


def test_a_programs_own_cpu_time_is_reported(bot):
    busy = """
    ready()
    for line in sys.stdin:
        until = time.process_time() + 0.05
        while time.process_time() < until: pass
        print("up")
    """
    assert coursekit.play("gems", bot(busy), ticks=4).cpu_ms_per_decision[0] > 40


def test_compare_shows_forfeits(bot, capsys):
    table = coursekit.compare("gems", {"broken": bot("sys.exit()"), "sound": "random"}, games=2).table
    assert [row["Ended by a forfeit"].mean for row in table.values()] == [1, 0]
    assert capsys.readouterr().err.count("broken forfeits on seed 0. The program ended") == 1


def test_a_program_as_an_environments_opponent(bot):
    from coursekit.arena.envs.setting import Seating
    from coursekit.arena.envs.table import Solo

    solo = Solo(Seating("gems", None, bot(ALWAYS("up")), 0, 2, "default"))
    for seed in range(2):
        solo.reset(seed)
        assert [solo.step(0)[3] for _ in range(2)] == [False, True]
        assert not bot.survivors()


def test_the_command_line(bot, tmp_path):
    command = f"program:{shlex.join(bot(ALWAYS('jump')).command)}"
    (game,) = support.coursekit_json("play", "gems", "--opponent", command, cwd=tmp_path)["games"]
    assert game["won"] and game["forfeit"]["player"] == 1
    assert "The agent forfeits." in support.coursekit("play", "gems", "--agent", command, cwd=tmp_path).stdout


@pytest.mark.parametrize("command", ["", [], 7, ["bot", 7], "'unclosed"])
def test_a_bad_command(command):
    with pytest.raises(InputError, match="command"):
        Program(command)


def test_a_protocol_belongs_to_its_game(bot):
    with pytest.raises(InputError, match="no gems protocol called 'codingame'"):
        coursekit.play("gems", bot("", protocol="codingame"))
    with pytest.raises(InputError, match="for the 8x10 pitch"):
        coursekit.play("football", bot("input()", protocol="codingame"), map="6x8")


def test_an_exercise_refuses_a_program():
    mark = support.mark_source("football_agent", "import coursekit\nfootball_agent = coursekit.Program('x')")
    assert mark.score == 0 and "a Python agent is needed" in mark.results[0].wrong.finding


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("map", ["8x10", "8x10 kickoff=orange", "8x10 opening=3"])
def test_codingame_keeps_an_independent_bot_in_step(bot, seat, map):
    def forward(state):
        return next(
            move for move in [(d + 4 * seat) % 8 for d in (0, 7, 1, 6, 2, 5, 3, 4)] if move in state.moves
        )

    program, function = (
        coursekit.play("football", *["careful"] * seat, agent, *["careful"] * (1 - seat), map=map, seed=2)
        for agent in (bot(PAPER_SOCCER, protocol="codingame"), forward)
    )
    assert program.finished and program.record == function.record
    turns = [player for player, _ in groupby(state.player for state in program.states[:-1])]
    assert len(bot.heard()) == turns.count(seat)
    assert (bot.heard()[0] == "-") == ("opening" not in map and program.state.starter == seat)


@pytest.mark.parametrize(
    ("turn", "fault"),
    [
        ("north", "is not a row of the digits"),
        ("5", "stops where the ball must bounce"),
        ("6", "is blocked at digit 1"),
        ("000", "goes on after its turn has ended with '0'"),
    ],
)
def test_codingame_takes_exactly_one_whole_turn(bot, turn, fault):
    program = bot(f"input(); input(); input(); print({turn!r}); input()", protocol="codingame")
    assert fault in coursekit.play("football", program, map="8x10\n0 2").forfeit.reason


def test_a_rehearsal_tells_a_program_its_seat_and_ends_it(bot, capsys):
    stubborn = bot(PAPER_SOCCER + "time.sleep(99)", protocol="codingame")
    assert not rehearse("football", stubborn, against=["random"], games=2).forfeited
    assert not bot.survivors()
    rehearse("football", bot("ready(); input(); 1 / 0"), against=["random"], games=2)
    assert "The first crash: The program ended without an answer" in capsys.readouterr().out


def test_the_example_in_javascript():
    if not shutil.which("node"):
        support.lacking("Node.js is not installed")
    example = Program(["node", os.fspath(support.ROOT / "examples" / "bot.js")])
    assert coursekit.play("gems", example, "random").winner == 0


def test_a_game_of_your_own_is_sent_field_by_field(bot):
    @dataclass(frozen=True)
    class Seen:
        heaps: tuple
        taken: frozenset
        owners: dict

    class Heaps(coursekit.Game):
        def start(self, chance):
            return Seen((np.int64(3), 1.5), frozenset({"b", "a"}), {(0, 1): None})

        def to_move(self, state):
            return (0,)

        def legal_actions(self, state, player):
            return [("take", (1, 2))]

        def step(self, state, actions, chance):
            return state

        def is_over(self, state):
            return False

        def scores(self, state):
            return 0, 0

    match = coursekit.play(Heaps(), bot(ALWAYS('["take", [1, 2]]')), ticks=1)
    assert match.record.actions == ((("take", (1, 2)),),)
    assert json.loads(bot.heard()[1]) == {"heaps": [3, 1.5], "taken": ["a", "b"], "owners": [[[0, 1], None]]}
