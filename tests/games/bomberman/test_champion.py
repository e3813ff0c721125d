"""The champion's three searches, each held to a plain version or to the rules themselves."""

from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import pytest

from coursekit.arena.match import play
from coursekit.core.budget import Budget
from coursekit.games.bomberman import Bomberman, Prices, champion, classic, still, threats
from coursekit.games.bomberman.agents import duel, expectimax
from coursekit.games.bomberman.agents.champion import Planner, best_plan
from coursekit.games.bomberman.agents.memo import Memo
from coursekit.games.bomberman.agents.outlook import expected_choppers, numbers, outlook_of, with_our_bomb
from coursekit.games.bomberman.cases import random_boards
from coursekit.games.bomberman.files import COMMANDS, FUSE
from coursekit.games.bomberman.rules import LEFT, NOWHERE, RIGHT
from coursekit.games.bomberman.threats import ESCAPE

TICKS = 12


def test_the_compiled_forecast_is_the_plain_one():
    for board in random_boards(Random(1), 20):
        headings = dict(zip(board.choppers, [None, (1, 0)], strict=True))
        compiled = expected_choppers(board, headings, outlook_of(board, 0, TICKS))
        for t, chances in enumerate(threats.forecast(board, headings)):
            assert all(abs(compiled[t, y * board.size + x] - p) < 0.005 for (x, y), p in chances.items())


def test_every_plan_can_be_walked_and_outlives_its_bomb():
    kinds = set()
    for board in random_boards(Random(2), 60):
        planned = best_plan(board, {}, Prices(), reloading=0)
        state = still(classic(board.size, board.hero, crates=board.crates))
        for command, cell in zip(planned.commands, planned.path[1:], strict=True):
            state = state.after(command)
            assert (state.hero, state.alive) == (cell, True)
        if planned.bomb:
            assert planned.bomb in state.blast and not state.bombs
            kinds.add(planned.commands[-FUSE].startswith("ACT"))
    assert kinds == {True, False}  # it bombs both before and after a step


def plain_risk(board, heading):
    """The least chance of dying for a hero who bombs and stays put for a tick, with one chopper about."""
    zone = threats.danger_zone(board, board.hero)

    @cache
    def risk(tick, cell, chopper):
        if (tick == FUSE and cell in zone) or (chopper and chopper[0] == cell):
            return 1
        is_there = chopper and not (tick == FUSE + 1 and chopper[0] in zone)
        ways = [cell, *(near for near in board.neighbours(cell) if near != board.hero or tick >= FUSE)]
        return sum(
            p
            * (1 if to and to[0] == cell else tick < ESCAPE and min(risk(tick + 1, way, to) for way in ways))
            for to, p in (threats.spread(board, {chopper: 1}) if is_there else {None: 1}).items()
        )

    return risk(1, board.hero, (board.choppers[0], heading))


def test_the_risk_from_one_chopper_is_that_of_plain_expectimax():
    rng, gambles = Random(3), 0
    for _ in range(80):
        hero, chopper, *walls = rng.sample(classic(7).open_cells(), 6)
        board = classic(7, hero, [chopper])
        board, heading = replace(board, walls=board.walls.union(walls)), rng.choice([None, (1, 0), (0, -1)])
        [cell] = numbers(board, [hero])
        outlook = with_our_bomb(outlook_of(board, 0, TICKS), cell)
        choppers = expectimax.nearest_three(board, hero, {chopper: heading})
        found = expectimax.step_risk(outlook, Memo.empty(), cell, choppers, (0.0, 0.0))
        assert found == pytest.approx(plain_risk(board, heading), abs=0.001)
        gambles += 0 < found < 1
    assert gambles >= 10


def risk_of_staying(board, newcomers=(0.0, 0.0)):
    steps = {cell: (1 if cell < board.hero else -1, 0) for cell in board.choppers}  # towards the hero
    choppers, [cell] = expectimax.nearest_three(board, board.hero, steps), numbers(board, [board.hero])
    return expectimax.step_risk(outlook_of(board, 0, TICKS), Memo.empty(), cell, choppers, newcomers)


def test_two_choppers_close_a_corridor_that_neither_could_alone():
    corridor = classic(11, (5, 1), crates=[(3, 2), (5, 2), (7, 2)])
    alone = [risk_of_staying(replace(corridor, choppers=(cell,))) for cell in ((2, 1), (8, 1))]
    assert alone == [0, 0] and risk_of_staying(replace(corridor, choppers=((2, 1), (8, 1)))) > 0.5


def test_a_new_chopper_is_four_times_as_dangerous_at_a_crossing():
    crossing, between = (risk_of_staying(classic(15, hero), (0.001, 0.0)) for hero in ((7, 7), (7, 6)))
    assert (crossing, between) == pytest.approx((0.001 * 4 / 2, 0.001 * 2 / 4))


def can_live(state, ticks):
    """By the rules, whether the hero has any way to outlive the bombs while the rival stands still."""
    moves = (state.after(command) for command in COMMANDS[: NOWHERE + 1])
    return state.alive and (not ticks or any(can_live(later, ticks - 1) for later in moves))


def test_a_rival_with_no_way_out_is_a_certain_kill_and_no_other_is():
    rng, kills = Random(4), 0
    for _ in range(60):
        rival, *crates = rng.sample([cell for cell in classic(7).open_cells() if cell != (1, 1)], 6)
        board = classic(7, rival, crates=crates)
        bomb, far = rng.choice([rival, *board.neighbours(rival)]), (13, 13)
        walls = classic(15).walls | board.walls
        board = replace(classic(15, far, crates=crates, rivals=(rival,), bombs={bomb: 3}), walls=walls)
        chances = duel.attack(outlook_of(board, 3, TICKS), *numbers(board, [far, rival]), 3)
        is_trapped = not can_live(still(replace(board, hero=rival, rivals=())), 3)
        assert chances[0] == pytest.approx(duel.HASTE**2 * is_trapped, abs=0.01)
        kills += is_trapped
    assert 10 < kills < 50


def test_heroes_block_each_other_in_the_search_as_in_the_rules():
    board = classic(7, (3, 3))
    for rival, command, way in product([(4, 3), (5, 3)], range(len(COMMANDS)), (LEFT, NOWHERE, RIGHT)):
        for order, (hunter, quarry) in enumerate([(board.hero, rival), (rival, board.hero)]):
            outlook, cells = outlook_of(board, 0, TICKS), numbers(board, [hunter, quarry])
            ways = duel.COMMAND_WAY[command], way
            aims = [duel.step(outlook, 1, cell, to, -1) for cell, to in zip(cells, ways, strict=True)]
            if min(aims) >= 0:
                commands = [COMMANDS[command], COMMANDS[(way + 1) % (NOWHERE + 1)]][:: 1 - 2 * order]
                heroes = still(replace(board, rivals=(rival,))).step(commands, None).heroes[:: 1 - 2 * order]
                assert list(duel._settle(*cells, *aims, command, order)) == numbers(board, dict(heroes))


DEAD_END = classic(9, None, crates=[(1, 2)])  # (1, 1) and (2, 1), with its mouth at (3, 1)


def test_the_champion_shuts_a_rival_in_a_dead_end_whatever_it_does():
    board = replace(DEAD_END, hero=(4, 1), rivals=((1, 1),))
    for command in ("STOP", "RIGHT"):
        game = Bomberman(f"heroes=2 choppers=0 crates=0\n{board}")
        assert play(game, [champion, lambda text, command=command: command], ticks=8).state.tally()["kill"]


def test_the_champion_leaves_a_dead_end_before_a_rival_can_shut_it():
    board = replace(DEAD_END, hero=(2, 1), rivals=((6, 1),))
    threat = duel.threat(outlook_of(board, 0, TICKS), *numbers(board, [board.hero, *board.rivals]), 0)
    assert 0.3 < threat[LEFT] <= 0.5  # both would reach the mouth in the same tick, and either may move first
    assert threat[RIGHT] < 0.01
    assert "RIGHT" in COMMANDS[Planner(board, {}, Prices(), 0).choose()]


def test_the_champion_walks_to_a_chopper_beyond_its_horizon():
    board = classic(41, choppers=[(39, 39)])
    assert sum(play(Bomberman(f"crates=0\n{board}"), [champion], ticks=20).state.hero) >= 20


@pytest.mark.parametrize("budget", [Budget(), Budget(work=1), Budget(milliseconds=0.001)])
@pytest.mark.parametrize("settings", ["size=5 heroes=4 crates=0", "size=11 heroes=3 choppers=30 bombs=5"])
def test_the_champion_plays_on_crowded_boards_with_any_budget(settings, budget):
    game = Bomberman(settings)
    match = play(game, [champion] * len(game.players), ticks=15, budget=budget, film=True)
    assert len(match.scenes) == 16
