import math
import zlib
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from coursekit.arena.match import play
from coursekit.core.budget import Budget
from coursekit.core.errors import InputError
from coursekit.games import mario
from coursekit.games.mario import course, rules
from coursekit.games.mario.agents import astar, plain
from coursekit.games.mario.layout import JUMP, LEFT, MUSHROOM, RIGHT, RUN
from coursekit.games.mario.planner import LUIGI, SLICE, Planner, planning

HARD = "seed=3 difficulty=15 length=200"


def run(on=HARD, budget=None, ticks=400, **changes):
    return play(mario.new_game(on), [planning(replace(LUIGI, **changes))], ticks=ticks, budget=budget)


@pytest.mark.parametrize("agent", ["luigi", "champion"])
def test_the_planners_win(agent):
    assert play(mario.new_game("s3143-d20-0"), [mario.AGENTS[agent]]).state.won


CHECKSUMS = {
    "luigi": 2934365479,
    "champion": 3826197066,
    "speed": 1873608854,
    "nearest": 3558984188,
    "collector": 2994932298,
    "hunter": 1256082509,
}


@pytest.mark.parametrize("agent", CHECKSUMS)
def test_each_agent_presses_the_buttons_that_it_always_has(agent):
    """Users' stored selectors, and the figures in the lessons, rely on the search's exact choices."""
    end = play(mario.new_game("seed=9 difficulty=12 type=castle"), [mario.AGENTS[agent]], ticks=700).state
    assert zlib.crc32(end.buttons.encode()) == CHECKSUMS[agent]


def test_the_imagined_world_predicts_the_real_one():
    state, planner = mario.new_game("s3143-d15-0").level.start(), Planner(LUIGI, Budget())
    near = foreseen = 0
    while not state.status:
        state = state.after(planner(state.observe()).action)
        imagined = planner.belief["state"].copy()
        rules.tick(planner.belief["level"], imagined, planner.belief["pressed"])
        assert state.won or imagined["core"]["mario"][["x", "y", "vx"]].tolist() == (
            state.x,
            state.y,
            state.vx,
        )
        guesses = imagined["bodies"][: imagined["core"]["count"]][["kind", "x", "y"]].tolist()
        close = [thing for thing in state.things if abs(thing.x - state.x) < 100 and thing.kind < MUSHROOM]
        near, foreseen = near + len(close), foreseen + sum(thing in guesses for thing in close)
    assert near > 100 and foreseen > 0.9 * near


def test_with_no_bias_or_deltas_it_is_as_fast_as_the_plain_search():
    start, moves = course("spiky"), tuple(m | j for m in (RIGHT | RUN, RUN, LEFT | RUN) for j in (0, JUMP))
    match = run(str(start.level.blueprint), bias=1, space=0.01, moves=moves)
    assert match.state.hits == 0 and match.ticks == len(plain.plan(start).buttons)


def test_each_setting_does_its_job():
    usual = run()
    assert (
        usual.state.won and run(delayed=False).notes[0]["simulations"] > 1.5 * usual.notes[0]["simulations"]
    )
    assert not run(space=3).state.won and run(space=3, revisit=5).state.won
    assert run(work=200).notes[0]["missed_goals"] < run(work=200, bank=False).notes[0]["missed_goals"]
    assert run(work=10, bank=False, fallback=False).state.x == 32 < run(work=10, bank=False).state.x
    assert run(hits=(0, 0, 0), on=str(course("spiky").level.blueprint)).state.hits == 1
    assert run(budget=Budget(milliseconds=60_000), ticks=30).state.x > 200


def test_a_deadline_ends_a_search_after_its_first_slice():
    walled = "\n".join(["----X---"] * 13 + ["-M--X-F-", "X" * 8])
    late, patient = (run(walled, Budget(milliseconds=ms), ticks=1) for ms in (1e-9, 60_000))
    assert late.notes[0]["simulations"] == SLICE < patient.notes[0]["simulations"]


def test_a_trees_memory_is_used_again_but_never_shared():
    first, second = astar.new_tree((0,)), astar.new_tree((0,))
    assert not np.may_share_memory(first["closed"], second["closed"])
    place = first["closed"].ctypes.data
    del first
    assert astar.new_tree((0,))["closed"].ctypes.data == place


def test_a_plain_belief_state_predicts_the_next_observation():
    states = play(mario.new_game(HARD), [mario.AGENTS["luigi"]], ticks=150).states
    known, expected, errors = {}, None, []
    for state, later in pairwise(states):
        seen = state.observe()
        plain.paste(known, seen.x, seen.y, seen.tiles().tolist())
        belief = mario.believe(
            known, seen, expected, plain.match(expected.things if expected else [], seen.enemies)
        )
        assert belief.observe().enemies == seen.enemies
        expected = belief.after(int(later.buttons[-1], 32))
        assert (expected.x, expected.y) == pytest.approx((later.x, later.y))
        guessed, real = expected.things, later.observe().enemies
        errors += [math.dist(guessed[j], real[i]) for i, j in plain.match(guessed, real).items()]
    assert len(errors) > 100 and np.mean(np.array(errors) < 0.5) > 0.8


def test_a_belief_state_refuses_pairs_that_name_no_enemy():
    with pytest.raises(InputError, match="pairs"):
        mario.believe({}, course("spiky").observe(), None, {0: 0})
