"""What lesson 21 says about its demonstrations."""

from functools import reduce
from random import Random

import pytest

from coursekit.algorithms import bayes, draw, elapse, exact_filter
from coursekit.core.cells import steps_apart
from coursekit.games.pacman.hunt import night_of
from tests.exercises.answers_21 import LAZY
from tests.support import from_lesson, mark_source


def test_one_place_leaves_a_ring_and_two_more_settle_it():
    night, rng, peaks = night_of("yard"), Random(0), []
    belief = night.anywhere()
    for place, times in [(night.start, 200), ((4, 10), 10), ((1, 4), 10)]:
        for _ in range(times):
            belief = bayes(belief, night.likelihood(draw(night.sounds((5, 7), place), rng), place))
        peaks.append(belief[5, 7])
    assert peaks[0] < 0.15 and peaks[-1] > 0.9 and len(night.cells) == 96


def test_unheard_a_ghost_ends_up_far_from_her():
    night = night_of("yard")
    belief = reduce(elapse, [night.moves(night.start)] * 200, {(9, 7): 1})
    assert sum(p for cell, p in belief.items() if steps_apart(cell, night.start) > 12) > 0.7


def test_the_belief_in_the_loaded_die_is_late_at_both_ends():
    throws, swaps = from_lesson("21", "throws", "swaps")
    steps = [(swaps, {"fair": 1 / 6, "loaded": 0.5 if throw == "6" else 0.1}) for throw in throws]
    suspicion = [belief["loaded"] for belief in exact_filter({"fair": 1}, steps)]
    assert suspicion[10] < 0.5 < suspicion[20] and max(suspicion[:10]) < 0.5 < min(suspicion[14:20])


@pytest.mark.full
def test_the_challenge_needs_the_heading_and_then_the_later_sounds():
    assert [mark_source("retrace", source).score for source in LAZY["retrace"]] == [0, 2]
