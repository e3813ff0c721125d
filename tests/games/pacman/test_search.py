from itertools import product
from random import Random

import pytest

import coursekit
from coursekit.algorithms.simultaneous import bounds, maximin
from coursekit.arena.match import play
from coursekit.core.budget import Budget, Meter
from coursekit.core.errors import InputError
from coursekit.games import pacman
from coursekit.games.pacman import Ghost, Position, Restrictions, Searcher, maze_of, plain
from coursekit.games.pacman.agents import flood
from coursekit.games.pacman.agents.greentea import FOR_GHOSTS
from coursekit.games.pacman.agents.searcher import NO_RESTRICTIONS
from coursekit.games.pacman.cases import random_chase
from coursekit.games.pacman.champion import HUNTING
from tests.support import coursekit_json

TURNS_ONLY = Restrictions(far=10_000, avoid_oncoming=False)


def endless():
    return Meter(Budget())


def chases(count, maze="yard", ghosts=3):
    rng = Random(0)
    return [random_chase(rng, maze, ghosts, by_junctions=n % 2 == 0) for n in range(count)]


def exhaustive(position, depth, free):
    """Both bounds in plain Python. She may turn anywhere for the first `free` ticks."""
    if position.caught:
        return (-1e6 - depth,) * 2
    if depth == 0:
        return (plain.breathing_space(position.maze, position),) * 2
    hers = position.maze.exits(position.pacman) if free > 0 else position.her_moves
    rows = [
        [exhaustive(position.after(h, t), depth - 1, free - 1) for t in position.their_moves] for h in hers
    ]
    return tuple(bounds([[cell[i] for cell in row] for row in rows])[i] for i in (0, 1))


def test_alpha_beta_with_a_learners_evaluation_has_the_values_of_plain_exhaustive_search():
    evaluation = coursekit.compile(plain.breathing_space)
    for (restrictions, depth, free), position in product(
        ((TURNS_ONLY, 14, 1), (NO_RESTRICTIONS, 4, 9)), chases(16)
    ):
        found = tuple(
            Searcher(she, evaluation, restrictions).search(position, depth, endless()).value for she in (1, 0)
        )
        assert found == exhaustive(position, depth, free) and found[0] <= found[1]


@pytest.mark.full
def test_the_order_of_committing_matters_only_when_both_choose_at_once():
    def parity(maze, position):
        return (position.heading + position.ghosts[0].heading) % 2

    yard, evaluation = maze_of("yard"), coursekit.compile(parity)
    for x, expected in ((14, (0, 1)), (13, (1, 1))):
        position = Position.of(yard, yard.at(4, 4), [Ghost(yard.at(x, 4), 3)])
        searchers = (Searcher(she, evaluation, TURNS_ONLY) for she in (True, False))
        assert tuple(searcher.search(position, 1, endless()).value for searcher in searchers) == expected


@pytest.mark.parametrize("she", [True, False])
@pytest.mark.parametrize("weights", [HUNTING, FOR_GHOSTS], ids=["territory", "distances"])
def test_pruning_and_a_table_save_work_and_change_no_value(she, weights):
    meters = Meter(Budget(work=10**9)), Meter(Budget(work=10**9))
    for position in chases(20, "harbour", 4):
        quick = Searcher(she, weights, Restrictions(), slots=256)
        for depth in (8, 20, 32):
            slow = Searcher(she, weights, Restrictions(), slots=1, prunes=False)
            assert (
                quick.search(position, depth, meters[0]).value
                == slow.search(position, depth, meters[1]).value
            )
    with_pruning, without = (10**9 - meter.work_left for meter in meters)
    assert with_pruning < without / 2


def test_the_compiled_waves_are_the_plain_ones():
    for position in chases(30):
        maze = position.maze
        times = plain.ghost_times(maze, position.ghosts[:3])
        assert set(flood.territory(position)) == plain.territory(maze, position.pacman, times)
        ghost = position.ghosts[0]
        own, table = (
            plain.ghost_times(maze, [ghost]),
            maze.record["ghost_to_landmark"][ghost.node, ghost.heading],
        )
        assert table[: maze.junction_count].tolist() == [own[junction] for junction in maze.junctions]


def test_her_plain_search_sees_a_capture_coming():
    doomed = [p for p in chases(60) if maximin(p, 10, lambda end: -end.caught) < 0]
    assert doomed and all(
        Searcher(True, HUNTING, TURNS_ONLY).search(p, 60, endless(), 1 << p.her_moves[0]).is_capture
        for p in doomed
    )


def test_the_champions_outplay_the_samples_in_a_short_game():
    small = {"map": "harbour", "ticks": 400, "budget": Budget(work=5000)}
    hunted = coursekit.play("pacman", "starter", "champion", **small | {"ticks": 900})
    hers, sample = (coursekit.play("pacman", her, "aggressive", **small) for her in ("champion", "starter"))
    assert hunted.state.lives < 3 and hers.state.lives == 3 and hers.scores[0] > sample.scores[0]


@pytest.mark.slow
def test_the_champions_outplay_the_samples():
    hunted, chased = (
        [coursekit.play("pacman", "starter", team, seed=n) for n in range(5)]
        for team in ("champion", "starter")
    )
    foraged = coursekit.play("pacman", "champion", "starter", ticks=3000)
    assert all(match.winner == 1 for match in hunted)
    assert sum(match.scores[0] for match in hunted) < sum(match.scores[0] for match in chased)
    assert foraged.scores[0] > 8000 and foraged.state.lives >= 2


def test_an_arrow_stands_until_another_is_pressed():
    presses = iter([[], ["left", "action"], [], ["left", "up"]])
    agent = pacman.SPEC.keys.agent(lambda: next(presses))
    assert [agent(None) for _ in range(4)] == [4, 3, 3, 0]


@pytest.mark.full
def test_the_command_reports_depth_and_plays_on_either_clock():
    command = ["play", "pacman", "--agent", "champion", "--opponent", "greentea", "--ticks", 400]
    assert coursekit_json(*command, "--work", 5000)["games"][0]["mean_depth"] >= 16
    assert coursekit_json(*command, "--milliseconds", 5)["games"][0]["ticks"] == 400


def test_an_evaluation_must_take_a_maze_and_a_position():
    with pytest.raises(InputError, match="must take 2 arguments"):
        Searcher(True, coursekit.compile(lambda position: 0), Restrictions())


@pytest.mark.slow
@pytest.mark.parametrize(("team", "target"), [("starter", 110_000), ("legacy2", 65_000)])
def test_the_champion_over_whole_games(team, target):
    games = [
        play(pacman.new_game(), [pacman.AGENTS["champion"], pacman.OPPONENTS[team]], seed=n) for n in range(4)
    ]
    assert sum(match.scores[0] for match in games) / 4 > target
