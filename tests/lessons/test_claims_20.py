"""What lesson 20 says about its demonstrations."""

import numpy as np
import pytest

import coursekit
from coursekit.algorithms.ppo import standardised
from tests.exercises.answers_20 import LAZY
from tests.support import from_lesson, mark_source


def test_a_kind_judge_ruins_the_throwers_unless_they_have_a_baseline():
    throwers = from_lesson("20", "three_throwers")
    plain, kind, fair = (
        np.abs(np.array(list(throwers(weigh).values()))[:, 40:] - 2).mean()
        for weigh in (lambda r: r, lambda r: r + 100, lambda r: standardised(r + 100))
    )
    assert max(plain, fair) < 0.2 and kind > 2


@pytest.mark.full
def test_a_few_seconds_teach_a_car_to_drive():
    match = coursekit.play("racing", from_lesson("20", "novice"), map="paddock", ticks=600)
    assert match.state.cars[0].distance > 100


@pytest.mark.slow
def test_the_trained_car_beats_the_imitator():
    assert coursekit.play("racing", from_lesson("20", "mine"), "neural", map="paddock laps=1").winner == 0


@pytest.mark.full
def test_the_cars_settings_earn_nothing_in_the_challenge():
    assert mark_source("four_levers", *LAZY["four_levers"]).score == 0
