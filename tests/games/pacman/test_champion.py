"""The champions' search against a plain one, and what the players must do in any maze."""

from random import Random

import numpy as np
import pytest

import coursekit
from coursekit.core.agent import final_answer
from coursekit.core.budget import Budget
from coursekit.core.chance import Chance
from coursekit.games import pacman
from coursekit.games.pacman import rules
from coursekit.games.pacman.agents import lines, lookahead, selfplay
from coursekit.games.pacman.agents.appetite import Appetite
from coursekit.games.pacman.agents.danger import danger, danger_without_powers, shipped_network
from coursekit.games.pacman.agents.moves import HER_SHIFT
from coursekit.games.pacman.agents.stakes import value_of
from coursekit.games.pacman.champion import GHOST_STAKES, HER_STAKES
from coursekit.games.pacman.generator import random_maze
from coursekit.games.pacman.state import TEAM_CODES, State

LAYOUTS = {
    "corridor": "%%%%%%%%%%%\n%.       P%\n%%%%%%%%%%%",
    "long corridor": f"{'%' * 64}\n%.{' ' * 30}P{' ' * 29}.%\n{'%' * 64}",
    "one step": "%%%%\n%P.%\n%%%%",
    "a power pill in the way": "%%%%%%%%%\n%..o   P%\n%%%%%%%%%",
    "only power pills": "%%%%%%%%%\n%o  P  o%\n%%%%%%%%%",
    "dead ends": "%%%%%%%%%\n%.%.% %.%\n% % % % %\n%   P   %\n%%%%%%%%%",
    "a ghost that is walled in": "%%%%%%%%%%%\n%%%%%%%   %\n%G%%.%% P %\n% %%. . ..%\n%%%%%%%%%%%",
    "one ghost": "%%%%%%%%%\n%o..P...%\n%.%%.%%.%\n%...G...%\n%%%%%%%%%",
}


def states_of(map, her="starter", ghosts="aggressive", ticks=400, every=20):
    match = coursekit.play("pacman", her, ghosts, map=map, ticks=ticks)
    return [state for state in match.record.states(match.game) if not state.over][::every]


def new_mind(she=True, stakes=HER_STAKES):
    return lookahead.new_mind(she, shipped_network(), stakes)


def plain_value(world, mind, line, depth):
    """Minimax over every joint move, a tick at a time, with no pruning and no table."""
    state, stakes = State(world, line["state"].tobytes()), mind["stakes"]
    maze = state.maze.record
    if depth == 0 or lines.is_over(line):
        return value_of(maze, line, stakes, mind["network"])
    choices = lines.her_moves(maze, line) if line["ticks"] else mind["first"]

    def after(hers, theirs):
        following = line.copy()
        lines.play(maze, following, hers << HER_SHIFT | TEAM_CODES[theirs], mind["worth"], stakes["discount"])
        return plain_value(world, mind, following, depth - 1)

    hers = [move for move in range(rules.HEADINGS) if choices >> move & 1]
    table = np.array([[after(move, team) for team in state.position.their_moves] for move in hers])
    return table.min(axis=1).max() if mind["she_commits"] else table.max(axis=0).min()


@pytest.mark.parametrize(("she", "stakes"), [(True, HER_STAKES), (False, GHOST_STAKES)])
def test_the_search_gives_the_value_of_plain_minimax(she, stakes):
    mind, line = new_mind(she, stakes), np.zeros(1, lines.LINE)[0]
    for state in states_of("harbour"):
        mind["first"] = sum(1 << move for move in state.maze.exits(state.position.pacman))
        lines.begin(state.record(), line)
        for depth in (6, 14):
            mind["left"] = 10**9
            found = lookahead.search_from(state.maze.record, state.record(), mind, depth)
            assert found == pytest.approx(plain_value(state.world, mind, line, depth), abs=0.05)


def test_the_danger_is_high_just_before_a_capture_and_low_at_the_start():
    states, network = states_of("harbour", "nearest_pill", ticks=1500, every=1), new_mind()["network"]
    dangers = [danger(state.maze.record, state.record()["position"], network) for state in states]
    captures = [i for i in range(1, len(states)) if states[i].lives < states[i - 1].lives]
    assert captures and dangers[0] < 0.1
    assert np.median([dangers[i - 2] for i in captures]) > 0.6


def test_forgetting_the_power_pills_is_the_same_as_having_none():
    network = new_mind()["network"]
    for state in states_of("orchard"):
        position = state.record()["position"]
        danger(state.maze.record, position, network)
        forgetful, position["powers"] = danger_without_powers(network), 0
        assert forgetful == danger(state.maze.record, position, network)


def test_a_pill_is_worth_more_once_its_neighbours_are_gone():
    first, last = states_of("harbour", every=400)
    appetite = Appetite(first.maze)
    gains = appetite.worth(last) / appetite.worth(first)
    assert gains.min() >= 1 and gains.max() > 1.5


@pytest.mark.parametrize(
    ("level", "lives", "hopes"), [(0, 3, False), (1, 3, True), (2, 2, False), (3, 2, True)]
)
def test_she_hopes_only_if_the_ghosts_seldom_catch_her(level, lives, hopes, monkeypatch):
    start, asked = pacman.new_game().start(None), []
    record = start.record()
    record["position"]["level"], record["lives"] = level, lives
    agent = pacman.AGENTS["champion"].make(Random(0), Budget(work=500))
    values = agent.rollouts.values
    monkeypatch.setattr(agent.rollouts, "values", lambda state: asked.append(state) or values(state))
    final_answer(agent(State(start.world, record.tobytes())))
    assert bool(asked) == hopes


@pytest.mark.parametrize("name", LAYOUTS)
def test_she_clears_a_small_layout(name):
    match = coursekit.play("pacman", "champion", "random", map=LAYOUTS[name], ticks=600)
    assert match.state.level >= 1


@pytest.mark.full
@pytest.mark.parametrize("seed", range(6))
def test_she_clears_a_random_maze_with_no_ghosts(seed):
    text = random_maze(Random(seed), 3 + seed % 3, 5 + seed).replace("D", " ")
    game = pacman.new_game(text)
    match = coursekit.play(game, "champion", "random", ticks=rules.LEVEL_TICKS - 1, budget=Budget(work=5000))
    assert match.state.level >= 1


def scattered_layout(rng):
    """A random walk's cells, with dead ends and open rooms, and with food on a few of them."""
    width, height = rng.randint(3, 14), rng.randint(1, 9)
    cells = [(rng.randrange(width), rng.randrange(height))]
    while len(set(cells)) < max(3, width * height // 2):
        (x, y), (dx, dy) = cells[-1], rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        cells.append((min(max(x + dx, 0), width - 1), min(max(y + dy, 0), height - 1)))
    marks = {cell: rng.choices(" .o", (14, 5, 1))[0] for cell in cells}
    marks |= dict(zip(rng.sample(sorted(marks), 2), "P.", strict=True))
    return "\n".join(
        "".join(marks.get((x, y), "%") for x in range(-1, width + 1)) for y in range(-1, height + 1)
    )


@pytest.mark.parametrize("seed", range(20))
def test_she_clears_scattered_food(seed):
    game = pacman.new_game(scattered_layout(Random(seed)))
    state, chance = game.start(None), Chance.seeded(seed)
    agent = pacman.AGENTS["champion"].make(Random(0), Budget())
    while state.level == 0:
        state = game.step(state, [final_answer(agent(state)).action, game.idle_actions[1]], chance)
    assert state.tick < 1000


@pytest.mark.parametrize("budget", [Budget(work=0), Budget(work=30), Budget(milliseconds=0.01)])
def test_both_sides_answer_on_next_to_no_budget(budget):
    for state in states_of("yard", ticks=100):
        hers = final_answer(pacman.AGENTS["champion"].make(Random(0), budget)(state)).action
        theirs = final_answer(pacman.OPPONENTS["champion"].make(Random(0), budget)(state)).action
        assert hers in state.maze.exits(state.position.pacman) and theirs in TEAM_CODES


@pytest.mark.full
def test_training_learns_that_a_near_ghost_is_a_danger(monkeypatch):
    for name, value in {"GAMES": 12, "LARGE_MAZES": 2, "SMALL_MAZES": 1}.items():
        monkeypatch.setattr(selfplay, name, value)
    *_, network = selfplay.train(5)
    mind, states = (
        lookahead.new_mind(True, network, HER_STAKES),
        states_of("harbour", "nearest_pill", ticks=1500, every=1),
    )
    dangers = [danger(state.maze.record, state.record()["position"], mind["network"]) for state in states]
    last = [dangers[i - 2] for i in range(1, len(states)) if states[i].lives < states[i - 1].lives]
    assert np.mean(last) > np.median(dangers) + 0.15
