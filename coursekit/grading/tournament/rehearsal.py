"""Trying an entry in a notebook, under the contest's own rules, against its yardsticks."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from statistics import fmean
from textwrap import indent
from typing import Any

from coursekit import games as registry
from coursekit.arena.players import get_ready
from coursekit.core.errors import InputError, unknown
from coursekit.core.output import bounded_output
from coursekit.core.progress import progress
from coursekit.core.spec import Contest
from coursekit.grading.exercise import Exercise
from coursekit.grading.feedback import printable
from coursekit.grading.host import Host, Limits, Reply
from coursekit.grading.judge import Transport
from coursekit.grading.tournament.referee import (
    AgentFactory,
    Played,
    bouts,
    draw_setups,
    ours,
    play_setups,
    theirs,
)


class Rehearsed(list[Played]):
    """The entry's games. A notebook shows one line for them, and not every move."""

    def __repr__(self) -> str:
        return f"<games played: {len(self):,}, forfeited: {len(self.forfeited):,}>"

    @property
    def forfeited(self) -> list[Played]:
        return [game for game in self if game.forfeit is not None]


def rehearse(
    game: str,
    *agents: Any,
    against: Sequence[str] = (),
    games: int = 0,
    lines: int = 0,
    seed: int = 0,
    work: int = 0,
) -> Rehearsed:
    """Play as the tournament would, and print how it went. Unlike sides take an agent each, in order."""
    contest = registry.spec(game).terms.adjusted(games, work, lines)
    rehearsal, yardsticks = _Rehearsal(contest, agents, seed), _yardsticks(contest, against)
    get_ready(contest.game)
    with bounded_output():
        if contest.points:
            rehearsal.score_beside(yardsticks)
        else:
            rehearsal.play_against(yardsticks)
    rehearsal.tell_of_forfeits()
    return rehearsal.games


def _yardsticks(contest: Contest, against: Sequence[str]) -> list[str]:
    names = [against] if isinstance(against, str) else against or contest.yardsticks
    for name in names:
        if any(name not in registry.spec(contest.game).agents_for(s) for s in range(len(contest.roles))):
            raise unknown("yardstick", name, contest.yardsticks)
    return list(dict.fromkeys(names))


class _Rehearsal:
    def __init__(self, contest: Contest, agents: Sequence[Any], seed: int) -> None:
        roles = list(dict.fromkeys(contest.roles))
        if not 0 < len(agents) <= len(roles):
            raise InputError(f"Give {' and '.join(roles)}.")
        self.code = {role: agent for role, agent in zip(roles, agents, strict=False) if agent is not None}
        self.contest, self.setups = contest, draw_setups(contest, seed)
        self.entry = theirs(contest, list(self.code), self._connect)
        self.games = Rehearsed()
        self.latest_reply: Reply = {}
        self.fatal_reply: Reply = {}  # the entry's last, before its first forfeit

    def score_beside(self, yardsticks: Sequence[str]) -> None:
        for name in yardsticks:
            scores = (game.scores[0] for game in self._play(ours(self.contest, name)))
            print(f"{name} scores {fmean(scores):.1f}.")
        self.games += self._play(self.entry)
        print(f"Yours scores {fmean(game.scores[0] for game in self.games):.1f}, in {self.contest.measure}.")

    def play_against(self, yardsticks: Sequence[str]) -> None:
        for name in yardsticks:
            played = list(self._play(self.entry, ours(self.contest, name)))
            points = [share for _, _, share in bouts(self.contest, (0, 1), played)]
            print(f"Against {name}: won {points.count(1)}, drew {points.count(0.5)}, lost {points.count(0)}.")
            self.games += played

    def tell_of_forfeits(self) -> None:
        """Only the first is explained, since the rest are usually the same bug again."""
        if not (forfeited := self.games.forfeited):
            return
        first = forfeited[0]
        print(f"It forfeited {len(forfeited)} of {len(self.games)}. The first {first.kind}: {first.reason}")
        for function, line, excerpt in self.fatal_reply.get("frames", [])[-1:]:
            print(printable(f"In {function}, line {line}: {dict(excerpt).get(line, '').strip()}"))
        if printed := self.fatal_reply.get("printed"):
            print("In that decision it printed:", indent(printable(printed).rstrip(), "    "), sep="\n")

    def _play(self, *factories: AgentFactory) -> Iterator[Played]:
        games = play_setups(self.contest, factories, self.setups)
        for game in progress(games, total=len(self.setups), unit="game"):
            if game.forfeit is not None:
                self.fatal_reply = self.fatal_reply or self.latest_reply
            yield game

    def _connect(self, role: Exercise) -> AbstractContextManager[Transport]:
        host = Host(role, self.code[role.name])

        def ask(arguments: Sequence[Any], limits: Limits) -> Reply:
            reply = host.run(arguments, limits)
            if reply.get("value", True) is not None:  # the reply to END says nothing
                self.latest_reply = reply
            return reply

        return nullcontext(ask)
