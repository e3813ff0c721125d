"""What lesson 09 says about its experiments, its agents and its challenge."""

import pytest

import coursekit
from coursekit.games.pacman import lab, plain
from coursekit.grading.feedback import as_text
from coursekit.grading.tournament.rehearsal import rehearse
from tests.exercises.answers_09 import LAZY
from tests.support import answer_source, exercise_named, from_lesson, mark_source, run_source

pytestmark = pytest.mark.full


def agent(name):
    return run_source(answer_source(name), **exercise_named(name)[1].uses)[name]


def test_elbow_room_helps_only_the_ghosts_and_breathing_space_helps_her():
    evaluations = from_lesson("09", "all_three")
    hers = {name: sum(lab.survivals(evaluation, she=True)) for name, evaluation in evaluations.items()}
    theirs = {name: sum(lab.survivals(evaluations[name], she=False)) for name in ("elbow_room", "return 0")}
    assert theirs["elbow_room"] < theirs["return 0"] - 5
    assert hers["elbow_room"] <= hers["return 0"] < hers["breathing_space"] / 2


def test_pruning_and_then_ordering_save_leaves():
    counts = [leaves[-1] for leaves in from_lesson("09", "work").values()]
    assert counts[0] > counts[1] > counts[2]


@pytest.mark.parametrize(("seat", "field"), [(0, "players"), (1, "rivals")])
@pytest.mark.slow
def test_each_agent_beats_starter_and_her_champion_is_first(seat, field):
    agents, trial = from_lesson("09", field, "trial")
    table = coursekit.compare("pacman", agents, seat=seat, **trial).table
    ranking = sorted(table, key=lambda name: table[name]["Her score"].mean, reverse=not seat)
    assert ranking.index("yours") < ranking.index("starter")
    assert seat == 1 or ranking[:2] == ["champion", "yours"]


@pytest.mark.parametrize("name", ["pacman_agent", "ghosts_agent"])
def test_the_stand_in_plays_as_the_solution_does(name):
    def game(player):
        seats = (player, "starter") if name == "pacman_agent" else ("starter", player)
        return coursekit.play("pacman", *seats, map="yard", ticks=150).state

    assert game(agent(name)) == game(getattr(plain, name))


@pytest.mark.slow
def test_the_agents_enter_a_tournament_as_they_stand():
    assert not rehearse("pacman", agent("pacman_agent"), agent("ghosts_agent"), against="starter").forfeited


@pytest.mark.parametrize("source", LAZY["breathing_space"], ids=range(len(LAZY["breathing_space"])))
def test_a_lazy_evaluation_earns_at_most_a_point_and_is_told_no_cause(source):
    mark = mark_source("breathing_space", source)
    assert mark.results[0].credit and mark.score <= 1 and not mark.mistakes


def test_an_endless_evaluation_is_stopped():
    source = "def breathing_space(maze, position):\n    while True:\n        position.pacman"
    assert mark_source("breathing_space", source).mistakes == ["endless loop"]


def test_an_evaluation_that_needs_the_usual_table_is_still_marked():
    source = """
        import numpy as np
        def breathing_space(maze, position):
            return np.sqrt(maze.distance[position.pacman, [ghost.node for ghost in position.ghosts]]).min()
    """
    assert mark_source("breathing_space", source).results[0].credit


@pytest.mark.parametrize(("moves", "is_told"), [("moves", False), ("moves[::-1]", True)])
def test_a_tie_loses_no_points_but_is_mentioned(moves, is_told):
    source = f"""
        from coursekit.algorithms import OutOfBudget
        def deepen(moves, value):
            try:
                for depth in range(1, 99):
                    yield max({moves}, key=lambda move: value(move, depth))
            except OutOfBudget:
                return
    """
    mark = mark_source("deepen", source)
    assert (mark.score, "In a tie" in as_text(mark)) == (3, is_told)
