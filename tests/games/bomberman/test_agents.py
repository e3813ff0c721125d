import pytest

import coursekit
from coursekit.arena.match import play
from coursekit.core.budget import Budget, Meter
from coursekit.games import bomberman
from coursekit.games.bomberman import Memory, classic, still
from coursekit.games.bomberman.agents.astar import Weights, plan
from coursekit.games.bomberman.maps import puzzle
from tests.support import coursekit_json


def test_the_article_bombs_a_chopper_that_stands_still_and_makes_do_on_a_small_budget():
    for seed in range(4):
        _, last = plan(still(puzzle(seed)), Weights(), Meter(Budget()))[-1]
        assert last.alive and last.bombed
    assert plan(still(classic(9, choppers=[(7, 1)])), Weights(), Meter(Budget(work=1)))[0][0] == "RIGHT"


def test_memory_sees_what_the_board_hides():
    memory = Memory()
    memory.see(str(classic(7, (5, 5), choppers=[(1, 1)], bombs={(2, 1): 3})))
    assert memory.see(str(classic(7, (5, 5), choppers=[(2, 1)]))).bombs == {(2, 1): 2}
    assert memory.headings == {(2, 1): (1, 0)}


def test_the_champion_digs_itself_out_or_dies_to_get_out():
    for crates, deaths in (([(4, 1), (3, 3), (1, 2)], 0), ([(2, 1), (1, 2)], 1)):
        text = "crates=0\n" + str(classic(9, choppers=[(7, 7)], crates=crates))
        tally = play(bomberman.new_game(text), [bomberman.champion], ticks=28).state.tally()
        assert tally["wall"] >= 1 and tally["death"] == deaths


def test_a_comparison_gives_choppers_and_deaths_per_100_ticks():
    tally = coursekit.play("bomberman", "champion", map="small", ticks=50).state.tally()
    samples = coursekit.compare("bomberman", ["champion", "random"], map="small", games=1, ticks=50).samples
    assert samples["Choppers per 100 ticks"]["champion"] == [2 * tally["chopper"]] != [0]
    assert samples["Deaths per 100 ticks"]["champion"] < samples["Deaths per 100 ticks"]["random"]


@pytest.mark.full
def test_the_champion_from_the_command_line():
    [alone] = coursekit_json("play", "bomberman", "--ticks", "300")["games"]
    assert alone["choppers"] >= 9 and alone["deaths"] <= 1 and alone["won"]
    assert coursekit_json("play", "bomberman", "--ticks", "200", "--opponent", "champion")["games"][0][
        "choppers"
    ]


@pytest.mark.slow
def test_the_champions_strength():
    games = coursekit_json("play", "bomberman", "--games", "20")["games"]
    assert sum(game["choppers"] for game in games) >= 57.1 * 20
    assert sum(game["deaths"] for game in games) <= 0.3 * 20
