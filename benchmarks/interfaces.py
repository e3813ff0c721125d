"""Every feature through every interface, on small and large inputs.

python run.py --group benchmarks python benchmarks/interfaces.py [games] [features] [replays]

Compiled code is warm. Rates are per CPU second, in the best of three runs.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import gymnasium
import psutil
from jupyter_client.manager import start_new_kernel

import coursekit
from coursekit.core.chance import Chance
from coursekit.core.manifest import bundled_root
from coursekit.course.build import write_solved
from coursekit.course.folder import Course
from coursekit.games.bomberman import still

TICKS, FRAMES, BATCH, BATCH_STEPS = 3000, 200, 256, 1000
MAPS = {  # small, the default, and large
    "bomberman": ("size=9 choppers=2 crates=4", None, "size=51 choppers=30 crates=200"),
    "football": ("4x6", None, "20x20"),
    "pacman": ("theta", None, "citadel"),
    "mario": ("seed=71 difficulty=1 length=100", None, "seed=72 difficulty=15 length=1500"),
    "racing": ("oval", None, "seed=73 length=6000"),
}
WORK = {  # for each feature, a small and a large job: in Python, and as a command
    "play": [
        ("coursekit.play('gems', 'champion')", "play gems"),
        ("coursekit.play('mario', 'champion', map=LEVEL)", "play mario --map LEVEL"),
    ],
    "compare": [
        ("coursekit.compare('boxes', ['random'], 'grabber', games=10)", None),
        (
            "coursekit.compare('football', ['noisy'], 'careful', games=2000)",
            "play football --agent noisy --opponent careful --games 2000",
        ),
    ],
    "train": [
        (
            "coursekit.train('football', 'local', games=1000, afresh=True)",
            "train football --learner local --games 1000 --out small.json",
        ),
        (
            "coursekit.train('football', 'local', games=300_000, afresh=True)",
            "train football --learner local --games 300000 --out large.json",
        ),
    ],
    "load": [("coursekit.load('small.json')", None), ("coursekit.load('large.json')", None)],
    "route": [(None, "route Arad Eforie")],
    "start": [(None, "start --no-lab")],
    "check": [(None, "check solved/00_welcome.ipynb"), (None, "check solved/05_minimax.ipynb")],
    "submit": [(None, "submit solved/01_romania.ipynb")],
    "handout": [(None, "handout handouts")],
}
LEVEL = "seed=74 difficulty=8 length=1000"
SET_UP = f"import coursekit, coursekit.games; coursekit.games.warm_up(); LEVEL = {LEVEL!r}"
LONG = {
    "Pac-Man": "'pacman', 'champion', 'random'",
    "Bomberman": "'bomberman', 'random'",
    "Racing": "'racing', *['steering'] * 6, map='seed=73 length=6000 laps=50'",
}


def rate(work: Callable[[], int]) -> float:
    """`work` gives the number of things that it did."""
    best = 0.0
    for _ in range(3):
        began = time.process_time()
        best = max(best, work() / (time.process_time() - began))
    return best


def row(*cells: Any) -> None:
    texts = (f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * 2 + "|--:" * (len(titles) - 2) + "|")


# Games


def random_games(game: Any) -> list[Any]:
    matches: list[Any] = []
    for seed in count():
        if not (left := TICKS - sum(match.ticks for match in matches)):
            break
        matches.append(coursekit.play(game, "random", seed=seed, ticks=min(left, game.time_limit)))
    return matches


def stepping(matches: list[Any], observe: bool = False) -> int:
    for match in matches:
        game, chance = match.game, Chance.seeded(match.record.seed)
        state = game.start(chance)
        for actions in match.record.actions:
            state = game.step(state, actions, chance)
            if observe:
                game.observe(state, 0)
    return TICKS


def scripts_of(match: Any) -> list[list[Any]]:
    """Each seat's actions, in order."""
    scripts: list[list[Any]] = [[] for _ in match.game.players]
    for state, actions in zip(match.states, match.record.actions, strict=False):
        for seat, action in zip(match.game.to_move(state), actions, strict=True):
            scripts[seat].append(action)
    return scripts


def playing(matches: list[Any], scripts: list[Any]) -> int:
    for match, seats in zip(matches, scripts, strict=True):
        agents = [partial(next, iter(script)) for script in seats]  # the observation becomes `next`'s default
        coursekit.play(match.game, *agents, seed=match.record.seed, ticks=match.ticks)
    return TICKS


def moving(moves: list[tuple[Any, Any]]) -> int:
    for state, actions in moves:
        state.after(*actions)
    return len(moves)


def moves_of(matches: list[Any]) -> list[tuple[Any, Any]]:
    """States as a learner's search meets them, each with an action."""
    pairs = (pair for match in matches for pair in zip(match.states, match.record.actions, strict=False))
    if matches[0].game.name == "bomberman":
        return [(still(state.board(0)), actions) for state, actions in pairs if state.alive]
    return [(state if hasattr(state, "after") else state.position, actions) for state, actions in pairs]


def filming(matches: list[Any]) -> int:
    return sum(match.ticks for match in matches if match.replay().packed())


def env_rate(env: Any, steps: int = TICKS, render: bool = False) -> float:
    env.action_space.seed(0)
    actions, is_batch = [env.action_space.sample() for _ in range(steps)], hasattr(env, "num_envs")

    def work() -> int:
        for action in actions:
            *_, terminated, truncated, _ = env.step(action)
            if render:
                env.render()
            if not is_batch and (terminated or truncated):
                env.reset()
        return steps * (BATCH if is_batch else 1)

    env.reset(seed=0)
    return rate(work)


def games() -> None:
    import ale_py

    gymnasium.register_envs(ale_py)
    emulator = env_rate(gymnasium.make("ALE/MsPacman-v5", frameskip=1, obs_type="ram"))
    print(f"The emulator makes {emulator:,.0f} steps a CPU second.")
    python = "`step`", "with `observe`", "`play`", "`after`", "filmed"
    heading("Game", "Map", *python, "Gymnasium", "batched features", "frames")
    for name, maps in MAPS.items():
        for size, map in zip(("small", "default", "large"), maps, strict=True):
            game = coursekit.make(name, map)
            matches, id = random_games(game), f"coursekit.arena.gym:coursekit/{type(game).__name__}-v0"
            works = (
                partial(stepping, matches),
                partial(stepping, matches, observe=True),
                partial(playing, matches, [scripts_of(match) for match in matches]),
                partial(moving, moves_of(matches)),
                partial(filming, matches),
            )
            rates = [rate(work) for work in works]
            single = env_rate(gymnasium.make(id, map=map))
            batch = env_rate(gymnasium.make_vec(id, BATCH, map=map, observation="features"), BATCH_STEPS)
            frames = env_rate(gymnasium.make(id, map=map, render_mode="rgb_array"), FRAMES, render=True)
            multiples = (f"{steps:,.0f} ({steps / emulator:.1f}×)" for steps in (single, batch))
            row(name, size, *rates, *multiples, frames)


# Features


class Notebook:
    """A real kernel, whose outputs are counted as they arrive."""

    def __init__(self, set_up: str) -> None:
        self.manager, self.client = start_new_kernel(extra_arguments=["--log-level=ERROR"])
        self.process = psutil.Process(self.manager.provisioner.pid)
        self.run(set_up)

    def run(self, code: str) -> float:
        self.bytes, self.peak, began = 0, 0, time.perf_counter()
        reply = self.client.execute_interactive(code, output_hook=self._count)
        if reply["content"]["status"] != "ok":
            raise RuntimeError(reply["content"])
        return time.perf_counter() - began

    def _count(self, message: dict[str, Any]) -> None:
        self.bytes += len(str(message["content"]))
        self.peak = max(self.peak, self.process.memory_info().rss)

    def close(self) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)


def seconds(work: Callable[..., object], job: Any) -> str:
    if not job:
        return ""
    began = time.perf_counter()
    work(job)
    return f"{time.perf_counter() - began:.2f}"


def command(line: str) -> None:
    words = [LEVEL if word == "LEVEL" else word for word in line.split()]
    subprocess.run([sys.executable, "-m", "coursekit", *words], check=True, capture_output=True)


def features() -> None:
    """Seconds by the clock. A command includes starting Python, and a notebook includes the display."""
    heading("Feature", "Job", "Python", "Notebook", "Command")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_solved(Course(bundled_root()), Path("solved"))
        names: dict[str, Any] = {}
        exec(SET_UP, names)
        notebook = Notebook(SET_UP)
        for feature, jobs in WORK.items():
            for size, (code, line) in zip(("small", "large"), jobs, strict=False):
                in_python = seconds(lambda code: exec(code, names), code)
                row(feature, size, in_python, seconds(notebook.run, code), seconds(command, line))
        notebook.close()


def replays() -> None:
    heading("Game", "Ticks", "Seconds to display", "Output, MB", "The kernel, MB")
    for name, arguments in LONG.items():
        notebook = Notebook(f"import coursekit; match = coursekit.play({arguments}, ticks=48_000)")
        ticks = notebook.client.execute_interactive("", user_expressions={"ticks": "match.ticks"})
        ticks = ticks["content"]["user_expressions"]["ticks"]["data"]["text/plain"]
        shown = notebook.run("match")
        row(name, float(ticks), f"{shown:.1f}", f"{notebook.bytes / 1e6:.1f}", notebook.peak / 1e6)
        notebook.close()


if __name__ == "__main__":
    for part in (games, features, replays):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
