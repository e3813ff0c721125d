"""Teach a car to race with Stable-Baselines3's PPO, and try it on tracks that it has never seen.

    pip install stable-baselines3
    python examples/ppo_racing.py

It takes about a minute on one core, and writes the policy and a replay to the current folder. After that:

    coursekit play racing --agent examples/ppo_racing.py:driver --map my_track.csv
"""

from random import Random
from statistics import fmean

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import LogEveryNTimesteps
from stable_baselines3.common.env_util import make_vec_env

import coursekit
from coursekit import Budget, PerGame
from coursekit.arena.gym import GameEnv
from coursekit.core.agent import Agent
from coursekit.games import racing

STEPS, HOLD, SEED, WEIGHTS = 250_000, 4, 0, "ppo_racing.pt"
TRAINING = [f"seed={seed} length=1000" for seed in range(40)]
UNSEEN = ["paddock", "oval", "needle", "serpent", *(f"seed={seed}" for seed in range(100, 104))]


class Practice(gymnasium.Wrapper):
    """To waste less time, each action is held for a few ticks, and leaving the road ends the episode."""

    def step(self, action):
        metres = 0.0
        for _ in range(HOLD):
            seen, reward, terminated, truncated, info = self.env.step(action)
            offset, left, right = seen[4:7]
            metres, terminated = metres + reward, terminated or not left < offset < right
            if terminated or truncated:
                break
        return seen, metres / 50, terminated, truncated, info  # PPO likes returns of about 1


def training_env() -> gymnasium.Env:
    return Practice(gymnasium.make("coursekit/Racing-v0", map=TRAINING, ticks=1500))


def new_model(cars: int) -> PPO:
    torch.set_num_threads(1)
    return PPO(
        "MlpPolicy",
        make_vec_env(training_env, cars, SEED),
        n_steps=256,
        batch_size=256,
        n_epochs=8,
        gamma=0.98,
        learning_rate=lambda share_left: 1e-3 * share_left,
        policy_kwargs={"log_std_init": -1.2},
        seed=SEED,
        device="cpu",
    )


def as_agent(model: PPO) -> Agent:
    return GameEnv("racing").as_agent(lambda seen: model.predict(seen, deterministic=True)[0])


@PerGame
def driver(rng: Random, budget: Budget) -> Agent:
    """The saved policy. Only its weights are read, as `PPO.load` would run any code in the file."""
    model = new_model(cars=1)
    model.policy.load_state_dict(torch.load(WEIGHTS, weights_only=True))
    return as_agent(model)


def report(name: str, agent: Agent | PerGame) -> None:
    matches = [coursekit.play("racing", agent, map=f"{track} laps=1") for track in UNSEEN]
    speed, finished = fmean(m.scores[0] for m in matches), sum(m.finished for m in matches)
    off_track = sum(m.state.cars[0].off_track for m in matches)
    print(
        f"{name:>10}: {speed:4.1f} m/s, {finished} of {len(UNSEEN)} finished, {off_track} times off the track"
    )


def main() -> None:
    model = new_model(cars=8)
    report("untrained", as_agent(model))
    model.verbose = 1
    model.learn(STEPS, LogEveryNTimesteps(STEPS // 10), log_interval=None)
    torch.save(model.policy.state_dict(), WEIGHTS)
    report("trained", driver)
    report("rescued", racing.piloting(as_agent(model)))  # our state machine takes over when it is stuck
    for name in ("random", "steering", "champion"):
        report(name, racing.AGENTS[name])
    coursekit.play("racing", driver, map="paddock laps=1", title="PPO").replay().save("ppo_racing.html")


if __name__ == "__main__":
    main()
