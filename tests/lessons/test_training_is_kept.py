"""Every kind of training in lessons 06, 07 and 12 survives a stop, carries on, and can be kept in a file."""

import json
import signal
import sys
from contextlib import contextmanager
from itertools import count

import numpy as np
import pytest
from jupyter_client.manager import run_kernel

import coursekit
from coursekit import InputError
from coursekit.algorithms import evolution, rl
from coursekit.arena import checkpoints, training
from coursekit.games.football import Pitch, QTable
from coursekit.games.football.agents import qlearning
from coursekit.games.football.lab import learning
from coursekit.games.mario import Weights
from coursekit.games.mario.lab import breeding, runs
from coursekit.grading.cells import numbered
from coursekit.labs import football, mario
from coursekit.views import charts
from tests.support import ROOT, mark_cells

WISH, SMALL = Weights(kills=25, speed=20), Pitch(4, 4)
PACKAGE = str(ROOT / "coursekit")
STOPS = 12  # moments in each kind of run


@pytest.fixture(autouse=True)
def notebook(monkeypatch, tmp_path):
    """As in a course's notebook, with short runs, and charts that are only their data. Gives those shown."""
    shown = []
    (tmp_path / "course.toml").touch()
    monkeypatch.chdir(tmp_path)
    for module in training, breeding:
        monkeypatch.setattr(module, "in_notebook", lambda: True)
    monkeypatch.setattr(charts, "curves", lambda _, xs, panels, **limits: json.dumps([list(xs), panels]))
    for method in "display", "update":
        monkeypatch.setattr(f"IPython.display.DisplayHandle.{method}", lambda _, chart: shown.append(chart))
    for module, name, value in (
        (learning, "TEST_GAMES", 2),
        (runs, "FINAL_LEVELS", 1),
        (breeding, "GENERATIONS", 2),
    ):
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(evolution, "POPULATION", 5)
    monkeypatch.setattr(runs, "UNSEEN", runs.UNSEEN[:2])
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    yield shown
    signal.signal(signal.SIGINT, usual)


@contextmanager
def stop_at(moment):
    """Press the stop button at this call, counted from the start of the run. Gives the functions called."""
    calls = []

    def watch(frame, event, argument):
        code = frame.f_code
        if code is training._Run.end.__code__ and event == "return":
            sys.setprofile(None)
        elif (
            event == "call"
            and (calls or code is training._Run.resume.__code__)
            and code.co_filename.startswith(PACKAGE)
        ):
            calls.append(code)
            if len(calls) == moment:
                sys.setprofile(None)
                signal.raise_signal(signal.SIGINT)

    sys.setprofile(watch)
    try:
        yield calls
    finally:
        sys.setprofile(None)


def table(**options):
    return coursekit.train("football", QTable("local"), games=500, **options).stored()


def race(run_episode=rl.run_episode, **options):
    pupils = {
        "table": football.TablePupil("noisy", lambda state: state.ball, run_episode=run_episode, pitch=SMALL),
        "linear": football.LinearPupil("random", pitch=SMALL),
    }
    football.race(pupils, rounds=3, games=4, **options)
    return [(pupil.games, pupil.knowledge) for pupil in pupils.values()]


def marathon(**options):
    tables = football.marathon(["sequence", "local"], ["noisy"], games=500, seeds=2, **options)
    return [one.stored() for one in tables.values()]


def self_play(**options):
    junior = football.self_play(SMALL, rounds=2, games=2, **options)
    return coursekit.play("football", junior, "simple", map="4x4").record


def breed(**options):
    return mario.Breeder().breed(WISH, generations=2, **options).parameters.tolist()


def overfit(**options):
    return mario.Breeder().overfit(WISH, generations=2, **options)


def evolve(**options):
    run = mario.Breeder().evolve(lambda net: net(np.ones(1))[0], (1, 2, 1), generations=6, **options)
    return run.first.parameters.tolist(), run.best.parameters.tolist()


SLOW = [pytest.param(cell, marks=pytest.mark.full) for cell in (self_play, breed, overfit)]
each_cell = pytest.mark.parametrize("cell", [table, race, marathon, evolve, *SLOW])


@each_cell
def test_after_a_stop_at_any_moment_the_cell_ends_as_an_unbroken_one(cell, notebook, tmp_path, capsys):
    cell(afresh=True)  # so that imports are not counted
    with stop_at(None) as calls:
        unbroken = cell(afresh=True)
    chart, resumed = notebook[-1], 0
    last_calls = sorted({code: number for number, code in enumerate(calls, 1)}.values())  # by function
    for moment in [1, *last_calls[:: len(last_calls) // STOPS + 1]]:
        for file in tmp_path.glob(".coursekit/training/*"):
            file.unlink()
        with stop_at(moment):
            cell()
        capsys.readouterr()
        assert cell() == unbroken, moment
        assert cell in (table, evolve) or notebook[-1] == chart  # a plain curve may miss the stopped round
        resumed += "An earlier run" in capsys.readouterr().out
    assert resumed


@each_cell
def test_a_named_file_loads_with_its_curve_and_is_carried_on(cell, notebook, monkeypatch):
    first = cell(out="kept.json")
    loaded = coursekit.load("kept.json")
    assert loaded.done and loaded.curve
    monkeypatch.setattr(training._Run, "_rounds", lambda run, total: [None] * (total - run.learner.done))
    assert cell(out="kept.json") == first and coursekit.load("kept.json").stored() == loaded.stored()


def damaged(good):
    """Copies of some JSON, each with junk in one place."""
    yield from (None, "x", -1, 1e400, [], {}, [[]])
    if isinstance(good, dict):
        yield from (good | {name: bad} for name, part in good.items() for bad in damaged(part))
    elif isinstance(good, list) and good:
        yield from ([bad, *good[1:]] for bad in damaged(good[0]))


@pytest.mark.full
@pytest.mark.parametrize("cell", [race, evolve, overfit])
def test_damage_to_a_file_is_harmless_or_gets_one_message(cell, tmp_path):
    cell(out=(file := tmp_path / "kept.json"))
    refused = 0
    for content in damaged(json.loads(file.read_text())):
        file.write_text(json.dumps(content))
        try:
            repr(coursekit.load(file))
        except InputError as error:
            refused += "kept.json" in str(error)
    assert refused > 50


def episode_with(rate):
    home = {"rl": rl}
    exec(f"def rate(): return {rate}\ndef run(w, Q, rng, *_): rl.run_episode(w, Q, rng, 0.1, rate())", home)
    return home["run"]


def test_changed_code_starts_again_and_the_old_run_is_still_there(capsys):
    old, new = race(episode_with(0.5)), race(episode_with(0.25))
    assert old != new and not capsys.readouterr().out
    assert race(episode_with(0.5)) == old and "left 3 rounds" in capsys.readouterr().out


def test_changed_code_is_refused_a_named_file_until_it_is_loaded_on_purpose(capsys):
    def pupil(rate):
        return football.TablePupil("noisy", run_episode=episode_with(rate), pitch=SMALL)

    coursekit.train("football", pupil(0.5), games=5, out="p.json")
    with pytest.raises(InputError, match="other code"):
        coursekit.train("football", pupil(0.25), games=9, out="p.json")
    assert coursekit.load("p.json").games == 5
    assert coursekit.train("football", pupil(0.25).load("p.json"), games=9, out="p.json").games == 9
    assert "trained with other code" in capsys.readouterr().out


def test_code_that_keeps_notes_of_its_own_is_really_run_each_time():
    for _ in range(2):
        notes = []
        race(lambda *arguments, notes=notes: notes.append(rl.run_episode(*arguments)))
        assert len(notes) == 12


def test_a_loaded_pupil_plays_with_our_functions_and_asks_for_the_users_own():
    for describe in qlearning.local_view, lambda state: (frozenset(state.moves), np.int64(state.ball[1])):
        pupil = coursekit.train(
            "football", football.TablePupil("noisy", describe), games=20, out=f"{id(describe)}"
        )
        loaded = coursekit.load(f"{id(describe)}")
        assert loaded.Q == pupil.Q != {}
        if describe is qlearning.local_view:
            assert coursekit.play("football", loaded).record == coursekit.play("football", pupil).record
            assert loaded.train(20) == pupil.train(20) and loaded.Q == pupil.Q
    with pytest.raises(InputError, match="your own `describe`"):
        coursekit.play("football", loaded)


def test_a_pupils_file_never_chooses_a_program(tmp_path):
    football.TablePupil("noisy").save(file := tmp_path / "p.json")
    file.write_text(file.read_text().replace('"noisy"', '"own.py:agent"'))
    with pytest.raises(InputError, match="damaged"):
        coursekit.load(file)


def test_a_checkpoint_that_is_damaged_or_cannot_be_written_costs_only_time(tmp_path, capsys):
    unbroken = race()
    (file,) = tmp_path.glob(".coursekit/training/*")
    file.write_text(file.read_text()[:-99])
    assert race() == unbroken
    file.unlink()
    file.parent.rmdir()
    file.parent.touch()
    assert race() == unbroken and not capsys.readouterr().out


def test_old_checkpoints_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "MAX_BYTES", 1)
    race()
    table()
    (file,) = tmp_path.glob(".coursekit/training/*")
    assert coursekit.load(file).games == 500


def test_a_coached_table_remembers_each_game():
    football.CoachedTable.kept_in("pupil.json").learn_from(game := Pitch().kickoff().play("000000"))
    assert football.CoachedTable.kept_in("pupil.json").values(game.pitch.kickoff())[0] > 0


@pytest.mark.full
def test_the_panel_carries_on_after_a_stop_and_keeps_its_tries():
    def shown(panel):
        return panel.stage.replay.poster

    def generation(population, scores, child_of):
        if "press" in vars(signal):  # which is no part of this function, as far as a checkpoint can tell
            signal.press()
        return evolution.next_generation(population, scores, child_of)

    breeder, presses = mario.Breeder(next_generation=generation), iter([int, lambda: signal.raise_signal(2)])
    panel = mario.EvolutionPanel(breeder)
    panel.sliders["kills"].value = 7
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(signal, "press", lambda: next(presses)(), raising=False)
        panel.button.click()
    assert "Stopped after 1 of 2" in shown(panel).caption and not panel.button.disabled
    panel = mario.EvolutionPanel(breeder)
    panel.button.click()
    assert len(panel.run.last_run.rounds) == 1 and len(shown(panel).table.rows) == 2
    later = mario.EvolutionPanel(breeder)
    assert shown(later).table == shown(panel).table and "kills 7" in later.stage.replay.title
    assert later.champion.parameters.tolist() == panel.champion.parameters.tolist()
    later.shows_curve.value = True
    assert "2 of 2 generations" in shown(later).alt


@pytest.mark.full
def test_the_panel_shows_an_error_in_the_users_pieces():
    panel = mario.EvolutionPanel(mario.Breeder(fitness=lambda outcome, weights: 1 / 0))
    panel.button.click()
    assert "ZeroDivisionError" in panel.stage.replay.poster.caption and not panel.button.disabled


# In a real kernel

SETUP = "import coursekit, os, time\nfrom coursekit.labs import football\nfrom coursekit.algorithms import rl"
TRAINING = """
def episode(world, Q, rng, epsilon, rate):
    while world.games == 12 and os.getenv("STUCK"):
        print("stuck", flush=True)
        time.sleep(0.2)
    rl.run_episode(world, Q, rng, epsilon, rate)

pupil = football.TablePupil("noisy", run_episode=episode)
football.race({"mine": pupil}, rounds=4, games=5)
"""


def run_all(kernel, cells, stop_on=None):
    """Queue the cells, and interrupt once `stop_on` is printed. Gives how each ended, and all the text."""
    requests, text = [kernel.execute(cell) for cell in cells], ""
    while True:
        message = kernel.get_iopub_msg(timeout=300)
        text += message["content"].get("text", "")
        if stop_on and stop_on in text:
            kernel.control_channel.send(kernel.session.msg("interrupt_request", {}))
            stop_on = None
        is_last = message["parent_header"].get("msg_id") == requests[-1]
        if is_last and message["content"].get("execution_state") == "idle":
            replies = (kernel.get_shell_msg(timeout=300) for _ in count())
            ours = (reply for reply in replies if reply["parent_header"]["msg_id"] in requests)
            return [next(ours)["content"]["status"] for _ in requests], text


@pytest.mark.full
def test_a_stop_ends_run_all_and_a_new_kernel_carries_on(tmp_path):
    with run_kernel(cwd=tmp_path) as kernel:
        cells = [SETUP + "\nos.environ['STUCK'] = 'yes'", TRAINING + "print('games', pupil.games)", TRAINING]
        endings, text = run_all(kernel, cells, stop_on="stuck")
        assert endings == ["ok", "error", "aborted"]
        assert "Stopped after 2 rounds, which are kept." in text and "games 10" in text
        loop = f"for _ in range(2):\n exec({TRAINING!r})\n print('a run has ended')"
        while run_all(kernel, ["pupil"])[0] == ["aborted"]:  # the kernel drops cells for a moment
            pass
        endings, text = run_all(kernel, [loop], stop_on="stuck")
        assert endings == ["error"] and text.count("a run has ended") == 1
    with run_kernel(cwd=tmp_path) as kernel:
        endings, text = run_all(kernel, [SETUP, TRAINING, "print(sum(pupil.Q.values()))"])
    assert endings == ["ok"] * 3 and "An earlier run of this left 2 rounds" in text
    kept = {file: file.read_bytes() for file in tmp_path.glob(".coursekit/training/*")}
    answer = f"{SETUP}\n{TRAINING}\ngames_needed = 3 if sum(pupil.Q.values()) == {text.split()[-1]} else 0"
    marks = mark_cells(numbered([answer]), ROOT / "exercises" / "06_qlearning.py", tmp_path)
    assert [mark.exercise.name for mark in marks if mark.status == "passed"] == ["games_needed"]
    assert kept == {file: file.read_bytes() for file in tmp_path.glob(".coursekit/training/*")}
