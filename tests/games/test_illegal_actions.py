"""Wherever an illegal action is refused, it is named, and so are the legal ones."""

import re

import pytest

import coursekit
from coursekit import InputError
from coursekit.algorithms import as_world
from coursekit.arena.gym.single import GameEnv
from coursekit.core.chance import Chance
from coursekit.core.errors import one_of
from coursekit.games import GAMES
from coursekit.grading.exercise import Criterion, Exercise
from coursekit.grading.feedback import as_text
from coursekit.grading.judge import mark_here
from coursekit.grading.tournament.rehearsal import rehearse
from coursekit.grading.winning import wins

WORDS = {
    "bomberman": "'ACT,UP'",
    "boxes": "(0, 0, 'across')",
    "football": "1 (north-east)",
    "gems": "'right'",
    "hunt": "'stay'",
    "ice": "'right'",
    "mario": "JUMP (8)",
    "pacman": "3 (left)",
    "racing": "(steering, speed)",
}
each_game = pytest.mark.parametrize("name", GAMES)


def refusal(call):
    with pytest.raises(InputError) as error:
        call()
    return str(error.value)


@each_game
def test_in_play_and_in_the_rules(name):
    game = coursekit.make(name)
    state = game.start(Chance.seeded(0))
    played = refusal(lambda: coursekit.play(game, *[lambda seen: 99] * len(game.players)))
    stepped = refusal(lambda: game.step(state, [99] * len(game.to_move(state)), Chance.seeded(0)))
    for message in played, stepped:
        assert "99" in message and WORDS[name] in message


@each_game
def test_in_an_environment(name):
    env = GameEnv(name)
    env.reset(seed=0)
    message = refusal(lambda: env.step(99))
    assert "99" in message and (WORDS | {"racing": "a number from -1 to 1"})[name] in message


def test_a_masked_move_is_explained():
    env = GameEnv("football", "6x6\n0 3")
    env.reset(seed=0)
    explanation = env.step(7)[-1]["illegal_action"]
    assert explanation.startswith("The action 7 (north-west) is not legal here. It must be 0 (north), 1")
    assert explanation.endswith("or 6 (west).")


def test_an_action_is_named_as_the_agent_spelled_it():
    message = refusal(lambda: coursekit.play("pacman", lambda state: "north", map="ring"))
    assert "chose 'north'" in message and "0 (up)" in message


def test_the_side_at_fault_is_named_with_its_own_moves():
    position = coursekit.make("pacman", "ring").start(Chance.seeded(0)).position
    assert re.match(
        r"\(0, 0\) is not a move for the ghosts.* four", refusal(lambda: position.after(0, (0, 0)))
    )
    assert "for each ghost" in refusal(
        lambda: coursekit.play("pacman", "random", lambda state: 0, map="ring")
    )


def test_in_a_check_a_rehearsal_and_a_world(capsys):
    exercise = Exercise("agent", "Agent", [Criterion("Wins", 1, wins("football", "random", 2, [2]))])
    checked = as_text(mark_here(exercise, lambda state: 99, {}))
    rehearse("football", lambda state: 99, against="random", games=2)
    world = as_world(coursekit.make("football"))
    world.reset()
    for message in checked, capsys.readouterr().out, refusal(lambda: world.step(99)):
        assert "chose 99" in message and WORDS["football"] in message


def test_a_long_list_is_cut_between_actions_and_counts_the_rest():
    assert [one_of("abc"[:n]) for n in (1, 2, 3)] == ["a", "a or b", "a, b or c"]
    assert one_of(map(str, range(16))).endswith("14 or 15")
    assert one_of(map(str, range(100))).endswith("13, 14 or one of 85 more")
