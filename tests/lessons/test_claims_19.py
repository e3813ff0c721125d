"""What lesson 19 says about its demonstrations."""

import pytest

import coursekit
from coursekit.algorithms import PROBES
from tests.exercises.answers_19 import LAZY
from tests.support import from_lesson, mark_source

pytestmark = pytest.mark.full


def test_each_planted_bug_first_fails_another_probe():
    error, *loops = from_lesson("19", "error", "my_round", "frozen_target", "ends_at_the_limit")
    firsts = [next((probe.name for probe in PROBES if error(probe, loop) > 0.3), None) for loop in loops]
    assert firsts == [None, "late reward", "time limit"]


def test_a_few_seconds_are_enough_to_outscore_starter():
    players = {"network": from_lesson("19", "quick"), "starter": "starter"}
    table = coursekit.compare("pacman", players, "starter", map="yard", ticks=1500, games=12).table
    assert table["network"]["Her score"].mean > table["starter"]["Her score"].high


@pytest.mark.parametrize("source", LAZY["quick_study"], ids=["no extra replay", "no hidden layer"])
def test_a_lazy_answer_to_the_challenge_earns_nothing(source):
    assert mark_source("quick_study", source).score == 0
