"""What lesson 18 says about its demonstrations."""

from statistics import fmean

import pytest

import coursekit
from coursekit.games.football import minimax_agent
from coursekit.games.football.lab.truth import solved_positions
from tests.exercises.answers_18 import LAZY
from tests.support import from_lesson, mark_source


@pytest.mark.full
def test_on_the_tiny_pitch_its_values_know_the_truth_of_late_positions():
    tiny, (*_, late) = from_lesson("18", "tiny"), solved_positions().values()
    assert fmean(late.values()) == 0.5
    assert fmean((tiny.evaluate(at)[1] > 0) == wins for at, wins in late.items()) > 0.6


@pytest.mark.slow
def test_self_play_beats_a_two_turn_minimax_which_the_untrained_search_does_not():
    agents = {
        str(games): coursekit.train("football", "alphazero", games=games, watch=id) for games in (0, 600)
    }
    found = coursekit.compare(
        "football", agents, {"it": minimax_agent(depth=2)}, map="4x6 opening=2", games=80
    )
    assert fmean(found.samples["Won against it"]["0"]) < 0.5 < fmean(found.samples["Won against it"]["600"])


@pytest.mark.full
def test_a_lazy_answer_to_the_challenge_earns_nothing():
    assert mark_source("crash_course", *LAZY["crash_course"]).score == 0
