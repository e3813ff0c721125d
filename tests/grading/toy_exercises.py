"""Exercises for testing the machinery: a function, and an agent for each small game."""

from coursekit.algorithms.search import path_to
from coursekit.arena.match import IllegalAction, play
from coursekit.games import boxes, gems
from coursekit.games.boxes.rules import State
from coursekit.games.gems.files import MEADOW
from coursekit.games.gems.rules import View
from coursekit.grading.exercise import Criterion, Exercise, Wrong


def doubles(n):
    def judge(answer, rng):
        if (result := answer(n, lines=100_000)) != 2 * n:
            raise Wrong(f"It returned {result!r}.")

    return judge


def beats_random(package, game):
    def judge(answer, rng):
        try:
            matches = [
                play(game, [answer, package.AGENTS["random"]], seed=rng.getrandbits(64)) for _ in range(7)
            ]
        except IllegalAction as error:
            raise Wrong(str(error)) from None
        if sum(match.winner == 0 for match in matches) < 5:
            raise Wrong("It won too few games.")

    return [Criterion("Beats a random player", 1, judge)]


def observing(kind):
    return lambda agent: lambda fields: agent(kind(*fields))


EXERCISES = [
    Exercise(
        "double",
        "Double",
        [Criterion("Positive", 1, doubles(1)), Criterion("Negative", 1, doubles(-4))],
        library=path_to,
    ),
    Exercise("robot", "Robot", beats_random(gems, gems.new_game(MEADOW)), driver=observing(View)),
    Exercise("player", "Player", beats_random(boxes, boxes.new_game("3x2")), driver=observing(State)),
]
