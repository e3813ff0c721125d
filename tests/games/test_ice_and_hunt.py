"""The two games whose rules are also models: what happens in play is what the model says."""

from collections import Counter

import pytest

import coursekit
from coursekit import InputError
from coursekit.algorithms import total_variation
from coursekit.core.chance import Chance
from coursekit.games.ice import State, read_rink
from coursekit.games.pacman.hunt.agents import filtered
from coursekit.labs import ice


def test_the_penguin_slips_to_each_side_as_often_as_the_noise_says():
    game, chance = coursekit.make("ice", "noise=0.4 cost=1\n.7.\nXS#"), Chance.seeded(0)
    ends = Counter(game.step(State((1, 1)), ["up"], chance) for _ in range(4000))
    truth = {State((1, 0), 6): 0.6, State((0, 1), -11): 0.2, State((1, 1), -1): 0.2}
    assert total_variation({end: n / 4000 for end, n in ends.items()}, truth) < 0.03


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffnoise=0.1\r\nS.9\r\n.X.\r\n",
        "My own rink\n\ns.9\n.x.\nNOISE = 0.1",
        '"S.9",\n".X.",\n,\nnoise=0.1,',
    ],
)
def test_a_rink_as_people_save_it(text):
    assert read_rink(text) == read_rink("noise=0.1\nS.9\n.X.") == read_rink(str(read_rink(text)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S.?\n...", r"line 1.*'\?'"),
        ("S..\n..", "line 2.*2 cells"),
        ("...", "one S"),
        ("", "one S"),
        ("S" + "." * 40, "at most 40"),
        ("pond noise=2", "from 0 to 1"),
        ("pond nose=0", "noise"),
        ("pond discount=1", "0.999"),
    ],
)
def test_a_bad_rink_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_rink(text)


def test_the_painter_paints_erases_and_keeps_one_start():
    painter = ice.Painter(read_rink("S..\n..9"))
    for kind, x in (
        ("down", 1.5),
        ("move", 2.5),
        ("move", 7),
        ("up", 7),
        ("down", 2.5),
        ("up", 2.5),
        ("down", 0.5),
    ):
        painter.point(kind, (x, 0.5))
    painter.brush.value, painter.sliders["noise"].value = "the start", 0.5
    painter.point("down", (0.5, 1.5))
    assert (painter.rink.rows, painter.rink.noise) == ((".X.", "S.9"), 0.5)
    painter.restore()
    assert painter.rink.rows == ("S..", "..9")


def test_beliefs_are_calibrated_in_real_hunts():
    """If the models are the game's, the true cell's mean chance is the sum of the squared chances."""
    on_the_truth, squares = [], []
    for seed in range(60):
        match, beliefs = coursekit.play("hunt", "random", map="theta", seed=seed, ticks=15), {}
        for state in match.states:
            beliefs = filtered(beliefs, match.game.observe(state, 0))
            on_the_truth += [belief[state.ghosts[ghost]] for ghost, belief in beliefs.items()]
            squares += [sum(p * p for p in belief.values()) for belief in beliefs.values()]
    assert sum(on_the_truth) == pytest.approx(sum(squares), rel=0.06)


@pytest.mark.parametrize(("map", "ghosts"), [("ring ghosts=1", 1), ("Ghosts = 2\ntheta", 2), ("harbour", 3)])
def test_the_champion_catches_every_ghost_without_seeing_one(map, ghosts):
    match = coursekit.play("hunt", "champion", map=map)
    assert (match.winner, match.scores) == (0, (100 * ghosts - match.ticks,))
    start, night = match.states[0], match.game.night
    elsewhere = start._replace(ghosts=night.cells[:ghosts])
    assert match.game.observe(start, 0) == match.game.observe(elsewhere, 0)
    assert match.game.scene(start) == match.game.scene(elsewhere)
    assert all(
        cell in night.exits(there).values() for cell in night.cells for there in night.exits(cell).values()
    )


@pytest.mark.parametrize("map", ["yard ghosts=0", "yard ghosts=5", "%%%%%\n%P%.%\n%%%%%"])
def test_a_hunt_that_cannot_be_played_is_refused(map):
    with pytest.raises(InputError, match="line 1"):
        coursekit.make("hunt", map)
