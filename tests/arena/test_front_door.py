"""`make`, `play`, `compare`, `train` and `load`, as a user calls them."""

import subprocess
import sys
import traceback

import numpy as np
import pytest
from scipy import stats

import coursekit
from coursekit import games
from coursekit.algorithms import alphabeta_agent
from coursekit.arena import match as matches
from coursekit.arena.learners.tabular import fingerprint
from coursekit.games import pacman


def stay(view):
    return "stay"


def test_importing_loads_nothing_heavy():
    code = "import sys, coursekit; print([*{'numpy', 'IPython'} & set(sys.modules)], dir(coursekit))"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.startswith("[]") and all(f"'{name}'" in printed for name in coursekit.__all__)


@pytest.mark.parametrize("name", games.GAMES)
def test_every_game_is_made_played_shown_saved_and_loaded_alike(name, tmp_path):
    game = coursekit.make(name)
    assert game._repr_html_().startswith('<img src="data:image/png')
    match = coursekit.play(game, "random", ticks=7, seed=2)
    assert set(match._repr_mimebundle_()[0]) == {"text/html"}
    match.record.save(tmp_path / "record.json")
    assert coursekit.load(tmp_path / "record.json").states == match.states
    assert list(coursekit.compare(name, "random", games=2, ticks=5).table) == ["random"]
    assert "run this cell" in repr(coursekit.play(name, "me"))


@pytest.mark.parametrize("name", games.GAMES)
def test_every_named_map_opens(name):
    maps = list(games.spec(name).maps)[:8]
    assert len({coursekit.make(name, map=map).map for map in maps}) == len(maps)


def test_a_map_is_a_name_a_text_or_a_file(tmp_path):
    (file := tmp_path / "small.txt").write_text("3x1")
    assert {coursekit.make("boxes", map).map for map in ("3x1", file, str(file))} == {"3x1"}


def test_the_agents_decide_the_number_of_players():
    assert len(coursekit.play("bomberman", *["random"] * 3, map="size=9", ticks=1).scores) == 3
    assert len(coursekit.play("racing", *["random"] * 2, map="oval", ticks=1).scores) == 2


MISUSES = {
    "no game called 'pacmn'. Did you mean pacman": lambda: coursekit.make("pacmn"),
    "no pacman map called 'yrd'. Did you mean yard": lambda: coursekit.make("pacman", map="yrd"),
    "gone.lay: there is no such map file": lambda: coursekit.make("pacman", map="gone.lay"),
    "A map is a name": lambda: coursekit.make("boxes", map=3),
    "A game is a name": lambda: coursekit.play(stay),
    "Did you mean beeline": lambda: coursekit.play("gems", "beelin"),
    "'legacy' plays the ghost team, but is in the seat of Pac-Man": lambda: coursekit.play(
        "pacman", "legacy"
    ),
    "'champion' plays Pac-Man, but": lambda: coursekit.play("pacman", "random", pacman.AGENTS["champion"]),
    "That is a move for the ghost team": lambda: coursekit.play("pacman", lambda state: (0, 0, 0, 0)),
    "Does it end with a `return`": lambda: coursekit.play("gems", print),
    "has one seat": lambda: coursekit.play("mario", "random", "random"),
    "an argument of its own": lambda: coursekit.play("gems", [stay, stay]),
    "must take one argument, the observation": lambda: coursekit.play("gems", lambda: "up"),
    "`@coursekit.PerGame`": lambda: coursekit.play("gems", lambda rng, budget: stay),
    "made for another map": lambda: coursekit.play("boxes", alphabeta_agent(coursekit.make("boxes", "2x1"))),
    "made for boxes, not gems": lambda: coursekit.play("gems", coursekit.train("boxes", games=0).agent),
    "`PerGame` is for a maker": lambda: coursekit.play("gems", coursekit.PerGame(stay)),
    "must return the agent": lambda: coursekit.play("gems", coursekit.PerGame(lambda rng, budget: None)),
    "Give `measures` as in": lambda: coursekit.compare("gems", stay, measures={"Ticks": len}.keys()),
    "must give a number": lambda: coursekit.compare(
        "gems", stay, ticks=1, measures={"W": lambda m, s: m.scores}
    ),
    "The call is play(game, *agents": lambda: coursekit.play("gems", stay, against="champion"),
    "give it as `out`": lambda: coursekit.train("boxes", "q.json"),
    "give `seat=1`": lambda: coursekit.compare("pacman", ["legacy"]),
    "Say which function": lambda: coursekit.play("gems", "bot.py"),
    "ticks must be a whole number": lambda: coursekit.play("gems", ticks=0),
    "seed must be a whole number": lambda: coursekit.play("gems", seed="one"),
    "coursekit.Budget": lambda: coursekit.play("gems", budget=100),
    "no setting called 'tick'. Did you mean ticks": lambda: coursekit.play("gems", tick=5),
    "takes the first seat": lambda: coursekit.play("bomberman", "random", "me"),
    "can play only": lambda: coursekit.compare("gems", "me"),
    "nobody to play against": lambda: coursekit.compare("mario", "random", against="random"),
    "no agents to compare": lambda: coursekit.compare("gems", []),
    "seat must be a whole number from 0 to 1": lambda: coursekit.compare("gems", stay, seat=2),
    "compare: missing a required argument: 'agents'": lambda: coursekit.compare("gems"),
}


@pytest.mark.parametrize("message", MISUSES)
def test_a_misuse_gets_one_message_and_a_short_traceback(message):
    with pytest.raises(coursekit.InputError) as caught:
        MISUSES[message]()
    assert message in str(caught.value)
    assert len(traceback.extract_tb(caught.tb)) <= 3
    *places, last = caught.value._render_traceback_()
    assert message in last and "coursekit." in places[-1]


def test_an_error_inside_an_agent_keeps_its_traceback():
    with pytest.raises(TypeError) as caught:
        coursekit.play("gems", lambda view: len(3))
    assert caught.traceback[-1].name == "<lambda>"


def test_a_long_match_is_shown_whole_with_the_thinking_of_its_start(monkeypatch):
    monkeypatch.setattr(matches, "MAX_FILMED", 5)
    match = coursekit.play("gems", "champion", ticks=9)
    reel = match.replay().scenes
    assert [any(shape.layer for shape in scene.shapes) for scene in reel] == [True] * 5 + [False] * 5
    assert [reel[i].shapes[-1] for i in range(-10, 0)] == [scene.shapes[-1] for scene in match.scenes]
    monkeypatch.setattr(matches, "MAX_PICTURES", 4)
    assert [scene.stats for scene in match.replay().scenes] == [scene.stats for scene in match.scenes[::3]]
    assert match.replay().scenes[-1].caption.startswith("Time is up")
    assert match.states == list(match.record.states(match.game)) and len(match.scenes) == 10


def test_compare_swaps_like_seats_on_one_seed_and_agrees_with_scipy():
    measures = {
        "Won": lambda match, seat: match.winner == seat,
        "Boxes": lambda match, seat: match.scores[seat],
    }
    result = coursekit.compare("boxes", ["random"], "grabber", games=12, seed=5, measures=measures)
    pairs = [(["random", "grabber"][::step], seed) for seed in range(5, 11) for step in (1, -1)]
    played = [(coursekit.play("boxes", *order, seed=seed), order.index("random")) for order, seed in pairs]
    boxes, wins = [m.scores[seat] for m, seat in played], sum(m.winner == seat for m, seat in played)
    won, mean = result.table["random"].values()
    assert won[1:] == pytest.approx(stats.binomtest(wins, 12).proportion_ci(method="wilson"))
    assert mean[1:] == pytest.approx(stats.ttest_1samp(boxes, 0).confidence_interval())
    assert "Won against grabber" in repr(result) and "Won against grabber" in result._repr_html_()


def test_compare_names_its_agents_and_fills_in_seeds():
    seen = {"Length": lambda match, seat: match.game.track.length}
    result = coursekit.compare(
        "racing", ["random", "random"], map="seed={seed}", games=2, ticks=1, measures=seen
    )
    first, second = result.samples["Length"].values()
    assert list(result.table) == ["random", "random 2"] and first == second and first[0] != first[1]


def test_a_game_with_no_learner_of_its_own_learns_a_table_and_resumes_exactly(tmp_path):
    file, options = tmp_path / "table.json", {"map": "2x1", "seed": 1}
    coursekit.train("boxes", games=130, out=file, **options)
    resumed = coursekit.train("boxes", games=600, out=file, **options)
    assert (
        resumed.stored()
        == coursekit.train("boxes", games=600, **options).stored()
        == coursekit.load(file).stored()
    )
    lead = {"Lead": lambda match, seat: 2 * match.scores[seat] - 2}
    table = coursekit.compare("boxes", [file, "random"], "random", games=100, map="2x1", measures=lead).table
    assert table["table.json"]["Lead"].low > table["random"]["Lead"].high
    with pytest.raises(coursekit.InputError, match="plays boxes, not gems"):
        coursekit.play("gems", file)


def test_a_fingerprint_depends_only_on_the_value():
    assert (
        fingerprint(({8, 0}, np.arange(2))) == fingerprint(({0, 8}, (0, 1))) != fingerprint(({0, 8}, (1, 0)))
    )
    with pytest.raises(coursekit.InputError, match="cannot tell one object from another"):
        fingerprint(object())
