"""Lessons 17 to 20: `python -m benchmarks.part_two ppo | sb3 | dqn | uct | alphazero`.

Each runs on one core, over 5 seeds. `sb3` needs stable-baselines3, and `uct` needs open_spiel.
"""

import sys
import time
from random import Random
from statistics import fmean

import coursekit
from coursekit.algorithms import mcts, mcts_agent
from coursekit.core.stats import estimate
from coursekit.games.football import Refereed, minimax_agent

SEEDS, SECONDS = range(5), 60
EXAMPLES_TRACKS = ["paddock", "oval", "needle", "serpent", *(f"seed={seed}" for seed in range(100, 104))]
BOXES, SIMULATIONS, DUELS = 3, 300, 40  # the side of the board, for each move, and for each seed


def trained(game, name, unit, seed, seconds=SECONDS):
    """The learner after as many rounds as fit in the CPU time, and that time. Compiling is left out."""
    coursekit.train(game, name, watch=id, **{unit: 1})
    learner, began, longest = name, time.process_time(), 0.0
    while (spent := time.process_time() - began) + longest < seconds:
        learner = coursekit.train(
            game, learner, watch=id, seed=seed, **{unit: getattr(learner, "done", 0) + 1}
        )
        longest = max(longest, time.process_time() - began - spent)
    return learner, spent


def laps(agent):
    matches = [coursekit.play("racing", agent, map=f"{track} laps=1") for track in EXAMPLES_TRACKS]
    speed, off = fmean(m.scores[0] for m in matches), sum(m.state.cars[0].off_track for m in matches)
    return f"{speed:.1f} m/s, {sum(m.finished for m in matches)} of 8 finished, {off} times off the road"


def ppo():
    for seed in SEEDS:
        learner, seconds = trained("racing", "ppo", "steps", seed)
        print(f"seed {seed}: {learner.done / seconds:,.0f} steps a CPU second, {laps(learner)}", flush=True)


def sb3():
    from examples import ppo_racing

    for seed in SEEDS:
        ppo_racing.SEED = seed
        model, began = ppo_racing.new_model(cars=8), time.process_time()
        model.learn(ppo_racing.STEPS)
        speed = model.num_timesteps / (time.process_time() - began)
        print(f"seed {seed}: {speed:,.0f} steps a CPU second, {laps(ppo_racing.as_agent(model))}", flush=True)


def dqn():
    agents = {f"seed {seed}": trained("pacman", "dqn", "steps", seed)[0] for seed in SEEDS}
    agents["starter"] = "starter"
    print(coursekit.compare("pacman", agents, "starter", map="yard", ticks=2000, games=100, seed=10**6))


def refereed_uct(rng, budget):
    def agent(state):
        if state.can_score:
            return int(state.shot()[0])
        return mcts.most_visited(mcts.uct(Refereed.of(state), 400, rng))

    return agent


def alphazero():
    pitch, budget = "4x6 opening=2", coursekit.Budget(work=400)
    plain = mcts_agent(coursekit.make("football", pitch))
    rivals = {
        "UCT": coursekit.PerGame(lambda rng, _: plain.make(rng, budget)),
        "UCT, refereed": coursekit.PerGame(refereed_uct),
        **{f"minimax, depth {depth}": minimax_agent(depth=depth) for depth in (1, 2)},
    }
    agents = {f"seed {seed}": trained("football", "alphazero", "games", seed)[0] for seed in SEEDS}
    agents["untrained"] = coursekit.train("football", "alphazero", games=0, watch=id)
    print(coursekit.compare("football", agents, rivals, map=pitch, games=40, seed=10**6))


def open_spiel_duel(seed, seat, solve):
    """Our share of one game, and the seconds that each side thought. Theirs has its example's settings."""
    import pyspiel

    theirs = pyspiel.load_game("dots_and_boxes", {"num_rows": BOXES, "num_cols": BOXES})
    bot = pyspiel.MCTSBot(
        theirs, pyspiel.RandomRolloutEvaluator(1, seed), 2, SIMULATIONS, 1000, solve, seed, False
    )
    game, mirror, seconds = coursekit.make("boxes", f"{BOXES}x{BOXES}"), theirs.new_initial_state(), [0, 0]
    agent, state = mcts_agent(game).make(Random(seed), coursekit.Budget(work=SIMULATIONS)), game.start(None)
    ways = (mirror.action_to_string(action)[3:-1].split(",") for action in mirror.legal_actions())
    edges = [(int(x), int(y), "across" if way == "h" else "down") for way, y, x in ways]
    while not game.is_over(state):
        assert state.player == mirror.current_player()
        is_ours, began = state.player == seat, time.process_time()
        edge = agent(state).action if is_ours else edges[bot.step(mirror)]
        seconds[not is_ours] += time.process_time() - began
        state = game.step(state, [edge], None)
        mirror.apply_action(edges.index(edge))
    assert (mirror.returns()[seat] > 0) == (game.winner(state) == seat)
    return game.winner(state) == seat, *seconds


def uct():
    for solve in (False, True):
        games = [open_spiel_duel(1000 * seed + n, n % 2, solve) for seed in SEEDS for n in range(DUELS)]
        won, ours, theirs = zip(*games, strict=True)
        times = f"{fmean(ours):.3f} s a game against {fmean(theirs):.3f}"
        print(f"solve={solve}: won {sum(won)} of {len(won)}, {estimate(won)}, in {times}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        {"ppo": ppo, "sb3": sb3, "dqn": dqn, "uct": uct, "alphazero": alphazero}[name]()
