import random
from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from coursekit import games as registry
from coursekit.algorithms.ratings import bradley_terry, expected_score
from coursekit.classroom.tournament import pairing, ratings
from coursekit.grading.tournament.referee import Played


def bouts_between(pairs, truth, rng, games=4):
    return [
        (a, b, float(rng.random() < expected_score(truth[a], truth[b])))
        for a, b in pairs
        for _ in range(games)
    ]


def test_ratings_agree_with_the_lessons_plain_fit():
    fought = bouts_between(list(combinations(range(4), 2)), [1300, 1450, 1550, 1700], Random(0), games=60)
    plain = bradley_terry(4, [(a, b) if share else (b, a) for a, b, share in fought])
    assert ratings.bradley_terry(4, fought)[0] == pytest.approx(plain, abs=6)


@pytest.mark.parametrize("count", [61, pytest.param(300, marks=pytest.mark.slow)])
def test_swiss_rounds_rank_a_large_field_with_honest_margins(count):
    rng, met, fought = Random(1), set(), []
    truth = np.array([rng.gauss(1500, 300) for _ in range(count)])
    for _ in range(10):
        pairs = pairing.swiss_round(ratings.shares(count, fought), met, rng)
        assert not met & set(pairs) and max(Counter(who for pair in pairs for who in pair).values()) == 1
        met |= set(pairs)
        fought += bouts_between(pairs, truth, rng)
    assert min(Counter(who for pair in met for who in pair).values()) >= 7 and len(met) <= 5 * count
    found, margins = ratings.bradley_terry(count, fought)
    assert np.corrcoef(found, truth)[0, 1] > 0.9
    assert np.mean(abs(found - (truth - truth.mean() + 1500)) < margins) > 0.8


def game(seats, score, forfeit=None):
    return Played(seats, "", 0, [score, -score], [], forfeit)


@pytest.mark.parametrize(
    ("first", "second", "share"),
    [
        (game([0, 1], 900), game([1, 0], 500), 1),
        (game([0, 1], 500), game([1, 0], 900), 0),
        (game([0, 1], 500), game([1, 0], 500), 0.5),
        (game([0, 1], 900), game([1, 0], 0, forfeit=1), 0),
        (game([0, 1], 0, forfeit=0), game([1, 0], 0, forfeit=0), 0.5),
    ],
)
def test_a_pacman_game_counts_together_with_its_return(first, second, share):
    assert list(ratings.bouts(registry.spec("pacman").terms, (7, 9), [first, second])) == [(7, 9, share)]


def test_the_same_games_give_the_same_bits_and_the_global_generators_are_left_alone():
    rng, fits = Random(0), []
    fought = [
        *bouts_between(list(combinations(range(5), 2)), [1000, 1300, 1500, 1700, 2200], rng),
        (0, 1, 0.5),
    ]
    for seed in range(4):
        np.random.seed(seed)
        before = random.getstate()
        fits.append(ratings.bradley_terry(5, fought))
        assert (np.random.random(), random.getstate()) == (np.random.RandomState(seed).random(), before)
        fought = [(b, a, 1 - share) for a, b, share in rng.sample(fought, len(fought))]
    assert fits[1:] == fits[:-1]


def test_a_mean_does_not_depend_on_the_order_of_the_levels():
    table = np.random.default_rng(0).random((20, 7))
    assert ratings.mean_scores(table) == ratings.mean_scores(table[:, ::-1])


@pytest.mark.parametrize("count", range(2, 12))
def test_a_round_robin_has_every_pair_once_and_nobody_twice_in_a_round(count):
    rounds = pairing.round_robin(count)
    assert sorted(pair for pairs in rounds for pair in pairs) == list(combinations(range(count), 2))
    assert all(len({who for pair in pairs for who in pair}) == 2 * (count // 2) for pairs in rounds)
