"""The champion's fast parts, each against a plain version."""

from random import Random

import numpy as np
import pytest

from coursekit.algorithms.neural import Perceptron
from coursekit.core.budget import Budget
from coursekit.games.football import Pitch, ValueNetwork
from coursekit.games.football.agents import inputs
from coursekit.games.football.agents.best_first import BestFirstSearch
from coursekit.games.football.agents.selfplay import trained
from coursekit.games.football.agents.solver import solve
from coursekit.games.football.cases import wander
from coursekit.games.football.rules import POSITION
from coursekit.games.football.state import step

TINY = Pitch(4, 4)


def turns_away(state):
    away, starts = {state.ball: 0}, [state.ball]
    for turn in range(6):
        frontier, starts = starts, []
        for here in frontier:
            for there in (step(here, move) for move in state.free(here)):
                if there not in away and 0 <= there[1] <= state.pitch.height:
                    (starts if len(state.free(there)) == 8 else frontier).append(there)
                away.setdefault(there, turn)
    return away


def plain_inputs(state):
    """Stored networks depend on this layout."""
    state = state.as_blue()
    table, away = np.zeros((len(state.pitch.points), 19), np.float32), turns_away(state)
    for row, point in zip(table, state.pitch.points, strict=True):
        drawn = set(state.pitch.kickoff().free(point)) - set(state.free(point))
        row[:6] = [away.get(point) == turn for turn in range(6)]
        row[6:14] = [bool(drawn) and len(state.free(point)) == left for left in range(8)]
        row[14:] = [*(move in drawn for move in range(4)), point == state.ball]
    return table.ravel()


def rows_of(pitch, states):
    return inputs.as_rows(pitch, np.frombuffer(b"".join(state.data for state in states), POSITION))


def is_shut_in(state):
    return all(len(state.free(point)) < 8 for point in state.reach())


@pytest.mark.parametrize(
    ("size", "hidden"),
    [((8, 10), (128, 32)), ((8, 10), (64, 32)), ((4, 4), ()), ((6, 20), (99, 5, 7)), ((20, 20), (32,))],
)
def test_the_search_values_each_move_as_the_plain_network_does(size, hidden):
    rng, pitch = Random(0), Pitch(*size)
    network = Perceptron.random((inputs.input_count(pitch), *hidden, 1), np.random.default_rng(0))
    network.parameters += np.random.default_rng(1).normal(0, 0.02, len(network.parameters))
    searcher, compared = BestFirstSearch(pitch, network), 0
    for state in (wander(rng, pitch, rng.randrange(size[0] * size[1])) for _ in range(12)):
        searcher.forget()
        for option in searcher.search(state, Budget(work=1)):
            then = state.after(option.move)
            value = option.value if then.player == state.player else -option.value
            if then.sure_winner is not None:
                assert option.is_certain and (value > 0) == (then.sure_winner == then.player)
            elif is_shut_in(then):
                assert value < -1
            elif not option.visits:
                assert value == pytest.approx(network(plain_inputs(then))[0], abs=1e-4)
                compared += 1
    assert compared > 10


def test_training_sees_the_plain_inputs_and_their_mirror_images():
    rng, pitch = Random(0), Pitch(6, 8)
    states = [wander(rng, pitch, segments) for segments in range(0, 60, 3)]
    rows, images = rows_of(pitch, states), [state.mirrored() for state in states]
    assert (inputs.mirrored(pitch, rows) == rows_of(pitch, images)).all()
    identity = np.eye(inputs.input_count(pitch), dtype=np.float32)
    assert (inputs.encode(pitch, rows) @ identity == [plain_inputs(state) for state in states]).all()


def test_a_kept_tree_proves_what_the_solver_does_whoever_kicked_off():
    rng, searcher, known = Random(1), BestFirstSearch(TINY, ValueNetwork.untrained(TINY).network), {}
    for _ in range(10):
        history = wander(rng, TINY, 10).history
        for state in (TINY.kickoff(starter).play(history) for starter in (0, 1)):
            while state.moves:
                best = searcher.search(state, Budget(work=100_000))[0]
                assert best.is_certain and (best.value > 0) == (solve(state, known) == state.player)
                state = state.after(rng.choice(state.moves))


def test_what_was_searched_for_one_segment_serves_for_the_next():
    searcher, state = BestFirstSearch(Pitch(), trained().network), Pitch().kickoff()
    best = searcher.search(state, Budget(work=500))[0]
    replies = searcher.search(state.after(best.move), Budget(work=1))
    assert sum(reply.visits for reply in replies) >= best.visits - 1 > 20


def test_a_full_tree_starts_again():
    rng, searcher, sizes = Random(0), BestFirstSearch(Pitch(), trained().network), []
    for _ in range(1000):
        searcher.search(wander(rng, Pitch(), 5), Budget(work=20))
        sizes.append(searcher.tree.work["size"])
    assert sizes != sorted(sizes) and max(sizes) <= len(searcher.tree.nodes)
