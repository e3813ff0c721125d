"""What lesson 12 says about its own experiments."""

from statistics import fmean

import numpy as np
import pytest

import coursekit
from coursekit.core.stats import estimate
from coursekit.games.mario import AGENTS, SELECTORS, always, nearest_first
from coursekit.games.mario.agents.evolution import BREEDS, fitness
from coursekit.games.mario.lab.runs import Overfitting
from coursekit.games.mario.strategies import NAMES
from coursekit.labs import mario
from tests.support import from_lesson


def test_each_strategy_wins_one_panel():
    found = coursekit.compare(
        "mario", from_lesson("12", "fixed"), map=mario.UNSEEN, games=10, measures=mario.TALLIES
    )
    coins, kills, in_time = (
        {name: fmean(of) for name, of in panel.items()} for panel in found.samples.values()
    )
    assert [max(panel, key=panel.get) for panel in (in_time, coins, kills)] == list(NAMES)
    assert in_time["speed"] == 1 and in_time["enemy"] <= 0.6


def test_the_hunter_is_in_time_on_a_level_with_the_stated_clock():
    end = coursekit.play("mario", AGENTS["hunter"], map=mario.SHOWGROUND).state
    assert end.won and end.kills >= 5 and (end.level.exit_x, end.level.blueprint.seconds) == (3060, 24)


def test_huge_inputs_saturate_the_network_and_scaled_ones_do_not():
    network, moments, scaled = from_lesson("12", "network", "moments", "scaled", before="def fitness")
    assert len(network.parameters) == 223
    assert len({tuple(network(np.minimum(inputs, 1e9))) for inputs in moments}) == 1
    assert len({tuple(network(scaled(inputs)).round(2)) for inputs in moments}) == 3


@pytest.mark.slow
def test_the_lessons_own_run_beats_every_fixed_rule():
    leads = from_lesson("12", "leads")
    assert len(leads) == 4 and all(estimate(lead.tolist()).low > 0 for lead in leads.values())


@pytest.mark.full
@pytest.mark.parametrize("breed", BREEDS)
def test_a_shipped_selector_beats_every_fixed_rule(breed):
    def scores(selector):
        return np.array([fitness(game, BREEDS[breed]) for game in mario.outcomes(selector)])

    evolved = scores(coursekit.load(SELECTORS / f"{breed}.json").champion)
    for rule in (*map(always, NAMES), nearest_first):
        assert estimate((evolved - scores(rule)).tolist()).low > 0


@pytest.mark.slow
def test_one_level_gains_there_and_nowhere_else():
    runs = [Overfitting.lasting(12, mario.Breeder(), from_lesson("12", "prices"), seed) for seed in range(10)]
    for run in runs:
        coursekit.train("mario", run, generations=run.planned, jobs=1)
    gains = [fmean(run.tests[-1][place] - run.tests[0][place] for run in runs) for place in ("home", "away")]
    assert gains == pytest.approx([75, -11], abs=1)
