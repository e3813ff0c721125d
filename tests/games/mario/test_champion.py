"""The champion on small levels that running to the right does not finish."""

import numpy as np
import pytest

from coursekit.arena.match import play
from coursekit.core.budget import Budget
from coursekit.games import mario
from coursekit.games.mario.agents.champion import CHAMPION, Champion
from coursekit.games.mario.maps import benchmark_names
from coursekit.games.mario.planner import SLICE, planning

LEVELS = {
    "climb for a leap": """
        ----------------%%%%----------------------------
        ------------------------------------------------
        ------------------------XXX---------------------
        -----------%%%----------------------------------
        ------------------------------------------------
        ------------------------------------------------
        -M--------------------------------------------F-
        XXXXXXXXXXXXXX-----------------XXXXXXXXXXXXXXXXX""",
    "climb for a wall": """
        ----------------------XX------------
        ----------------------XX------------
        ------------------D---XX------------
        ----------------------XX------------
        ----------------------XX------------
        ----------------------XX------------
        -----------------DD---XX------------
        ----------------------XX------------
        ----------------------XX------------
        -M--------------------XX----------F-
        XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX""",
    "leave a long dead end": """
        ---------XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX-----
        ---------XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX-----
        ---%%%---XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX-----
        ----------------------------------------------X-----
        ----------------------------------------------X-----
        %%%-------------------------------------------X-----
        ----------------------------------------------X-----
        --------M-------------------------------------X---F-
        XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX""",
    "go back for a run-up": """
        ---------M------------F-
        XXXXXXXXXX----------XXXX""",
    "climb a shaft": """
        -----X---XXXXX-----
        -----X---XXXXX-----
        -----X---XXXXX-----
        -----X---XXXXX-----
        -----X---XXXXX-----
        -----X---XXXXX-----
        -----X---XXXXX-----
        ---------XXXXX-----
        ---------XXXXX-----
        -M-------XXXXX---F-
        XXXXXXXXXXXXXXXXXXX""",
    "slide under a wall": "\n".join(["----------XXX-----"] * 13 + ["--------M-------F-", "X" * 18]),
    "drop to a floor that is out of sight": "\n".join(
        ["-" * 30, "-M" + "-" * 28, "X" * 8 + "-" * 22, *["-" * 30] * 11, "-" * 10 + "X" * 20]
    ),
    "reach the end of the longest level": "start_x=32400 exit_x=32768\n" + "-" * 2048 + "\n" + "X" * 2048,
    "leap for an exit with no ground": """
        -M-----------------F----
        XXXXXXXXXXX-------------""",
}
HIGH_WALL = """
    %%%-----------------QQ-----S--------------------------------
    ---------XXXXX----------------------------------------------
    -r-------------------------------XX-------------------------
    SSSS------------------XX---------XX------------%%%----------
    ----------XXXXX-Q-----XXQQ-------XX-------------------------
    ----------XXXXX-------XX---------XX-------------------------
    ----------XXXXX-------XX---------XX------------k------------
    ----------XXXXX-----k-XX-----g---XX----------XXXXXXX--------
    ----------XXXXXXXXXXXXXXXXXXXXXXXXX-----------------XXXXXXXX"""
CHASM = "-M" + "-" * 50 + "\n" + "X" * 12 + "-" * 36 + "X" * 4


@pytest.mark.parametrize("name", LEVELS)
def test_he_finishes_unhurt(name):
    end = play(mario.new_game(LEVELS[name]), [mario.AGENTS["champion"]]).state
    assert end.won and end.hits == 0


def test_he_stops_at_a_chasm_into_which_his_race_alone_would_run():
    careful, racer = (
        play(mario.new_game(CHASM), [agent], ticks=100).state
        for agent in (mario.AGENTS["champion"], planning(CHAMPION))
    )
    assert racer.dead and not careful.dead


def test_he_does_not_rest_even_a_toe_on_a_floor_that_he_has_only_guessed():
    """From above the wall he cannot see the bottom rows, and so not where the ground ends."""
    assert play(mario.new_game(HIGH_WALL), [mario.AGENTS["champion"]]).state.won


def test_he_races_again_as_soon_as_he_sees_the_floor():
    """He leaps so high from one hill that he is stuck. The explorer's way on would take 50 ticks."""
    match = play(mario.new_game("seed=4021 difficulty=2 length=1000"), [mario.AGENTS["champion"]])
    assert match.state.won and 0 < match.notes[0]["missed_goals"] * match.ticks < 10


def test_the_route_in_reserve_ends_at_rest_under_the_real_rules():
    state = mario.course(LEVELS["climb for a leap"])
    champion, longest = Champion(CHAMPION, Budget()), 0
    while state.x < 600 and not state.status:
        buttons, end = champion(state.observe()).action, state
        route = champion.route["buttons"][1:].astype(int).tolist()
        for pressed in route:
            end = end.after(pressed)
        assert route[0] == buttons and (end.won or (end.on_ground and abs(end.vx) < 0.5))
        state, longest = state.after(buttons), max(longest, len(route))
    assert longest > 40


@pytest.mark.parametrize(
    ("budget", "most"), [(Budget(work=500), 550), (Budget(milliseconds=1e-9), 4 * SLICE)], ids=str
)
def test_he_keeps_to_a_budget_when_there_is_no_way_on(budget, most):
    state, champion, spent = mario.course(CHASM), Champion(CHAMPION, budget), []
    for _ in range(100):
        decision = champion(state.observe())
        state = state.after(decision.action)
        spent.append(decision.notes["simulations"])
    assert champion.failures and np.mean(spent) < most and not state.dead


@pytest.mark.slow
def test_the_seventy_levels():
    ends = [play(mario.new_game(name), [mario.AGENTS["champion"]]).state for name in benchmark_names()]
    assert all(end.won and end.hits == 0 for end in ends)
    assert sum(end.time_left for end in ends) >= 8800
