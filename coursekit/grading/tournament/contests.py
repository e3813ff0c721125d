"""The terms of each game's contest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

from coursekit.core.errors import unknown
from coursekit.core.game import Game


@dataclass(frozen=True)
class Contest:
    game: str
    title: str
    roles: tuple[str, ...]  # for each seat, the name under which an entry defines its agent
    yardsticks: tuple[str, ...]  # our own agents, weakest first
    maps: tuple[str, ...]  # taken in turn. {seed} becomes a private number
    games: int  # for each pairing, or for each entrant if it plays alone
    counted: tuple[str, ...]  # by name in the game's `state` module, so that no game is imported yet
    work: int  # calls of those, for each decision
    lines: int  # calls and passes of loops, after which a decision is a runaway
    ticks: int | None = None
    measure: str = ""  # for agents that play alone: what `points` gives
    points: Callable[[Game[Any], Any], float] | None = None

    @property
    def has_sides(self) -> bool:
        """Whether the seats are so unlike that a game means something only beside its return game."""
        return len(set(self.roles)) > 1

    def counted_functions(self) -> list[Any]:
        return [resolve_name(f"coursekit.games.{self.game}.state:{name}") for name in self.counted]

    def adjusted(self, games: int | None, work: int | None, lines: int | None) -> "Contest":
        """With whichever terms are given. A larger budget moves the runaway limit away in proportion."""
        work = work or self.work
        lines = lines or max(self.lines, self.lines * work // self.work)
        return replace(self, games=games or self.games, work=work, lines=lines)


def _mario_points(game: Any, end: Any) -> float:
    return float(100 + end.time_left if end.won else 100 * end.x / game.level.exit_x)


def _racing_points(game: Any, end: Any) -> float:
    return float(100 * game.scores(end)[0] * game.track.centre_line_seconds() / game.track.length)


CONTESTS = {
    contest.game: contest
    for contest in (
        Contest(
            "football",
            "Paper football",
            roles=("football_agent", "football_agent"),
            yardsticks=("random", "careful", "minimax", "champion"),
            maps=("8x10 opening=2",),
            games=4,
            counted=("State.after", "State.can_score", "State.reach"),
            work=15_000,
            lines=3_000_000,
        ),
        Contest(
            "pacman",
            "Pac-Man against ghosts",
            roles=("pacman_agent", "ghosts_agent"),
            yardsticks=("random", "starter", "champion"),
            maps=("harbour", "foundry", "orchard", "citadel"),
            games=2,
            counted=("Position.after", "State.step"),
            work=5000,
            lines=1_000_000,
            ticks=1500,
        ),
        Contest(
            "bomberman",
            "Bomberman",
            roles=("bomberman_agent", "bomberman_agent"),
            yardsticks=("random", "article", "champion"),
            maps=("size=15 heroes=2 choppers=4",),
            games=2,
            counted=("State.step",),
            work=20_000,
            lines=3_000_000,
            ticks=200,
        ),
        Contest(
            "mario",
            "Mario",
            roles=("mario_agent",),
            yardsticks=("forward", "reflex", "luigi", "champion"),
            maps=tuple(f"seed={{seed}} difficulty={level} length=200 time=100" for level in (0, 3, 5, 10)),
            games=8,
            counted=("State.after",),
            work=5000,
            lines=1_000_000,
            measure="per cent of the way, plus the seconds left at the exit",
            points=_mario_points,
        ),
        Contest(
            "racing",
            "Racing",
            roles=("racing_agent",),
            yardsticks=("hybrid", "steering", "champion"),
            maps=("seed={seed} length=1200 laps=1",),
            games=6,
            counted=("State.after",),
            work=2000,
            lines=400_000,
            measure="mean speed, as per cent of the centre line's flying lap",
            points=_racing_points,
        ),
    )
}


def contest_of(game: str) -> Contest:
    if game.lower() not in CONTESTS:
        raise unknown("tournament game", game, CONTESTS)
    return CONTESTS[game.lower()]
