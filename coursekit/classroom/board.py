"""The room, live and without names: how many have passed each exercise, and the commonest mistakes."""

import json
import math
import secrets
import socket
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tornado import web

from coursekit.classroom.serving import LOOPBACK, Handler, serving
from coursekit.core.errors import InputError
from coursekit.grading.feedback import printable

PORT, MAX_BYTES = 8765, 16_000
MAX_LEARNERS, MAX_LESSONS, MAX_EXERCISES, MAX_MISTAKES, MAX_TEXT, COMMONEST = 1000, 30, 40, 3, 100, 3
LEARNER_RATE, ADDRESS_RATE, BURST_SECONDS = 2, 300, 10  # messages a second. A hub's learners share an address
CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # read off a projector, so none looks like another
CODE_LENGTH = 8
EVERYWHERE = ("0.0.0.0", "::", "")


class Attempt(NamedTuple):
    share: float | None  # of the points; None if it has not been tried
    mistakes: tuple[str, ...]


@dataclass
class Row:
    name: str
    passed: int = 0
    trying: int = 0
    mistakes: Counter[str] = field(default_factory=Counter)


class Bucket:
    """A token bucket."""

    def __init__(self, rate: float) -> None:
        self.rate, self.tokens, self.when = rate, rate * BURST_SECONDS, time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self.tokens, self.when = (
            min(self.tokens + (now - self.when) * self.rate, self.rate * BURST_SECONDS),
            now,
        )
        self.tokens -= (is_allowed := self.tokens >= 1)
        return is_allowed


class Board:
    """It keeps each learner's latest marks, in memory only."""

    def __init__(self) -> None:
        self.learners: dict[str, tuple[str, dict[str, Attempt]]] = {}  # each one's lesson and marks
        self.buckets: dict[tuple[str, str], Bucket] = {}
        self.address = ""  # for learners

    def allows(self, kind: str, who: str, rate: float) -> bool:
        if (kind, who) not in self.buckets and len(self.buckets) >= 3 * MAX_LEARNERS:
            del self.buckets[next(iter(self.buckets))]
        return self.buckets.setdefault((kind, who), Bucket(rate)).take()

    def take(self, message: Any) -> None:
        match message:
            case {"learner": str(learner), "lesson": str(lesson), "marks": dict(marks)} if (
                len(marks) <= MAX_EXERCISES
            ):
                attempts = {_text(name): _attempt(mark) for name, mark in marks.items()}
            case _:
                raise InputError("This is not a learner's marks.")
        is_full = len(self.learners) >= MAX_LEARNERS and _text(learner) not in self.learners
        if is_full or not self.allows("learner", _text(learner), LEARNER_RATE):
            raise web.HTTPError(429)
        self.learners[_text(learner)] = _text(lesson), attempts

    def lessons(self) -> Iterator[tuple[str, int, list[Row]]]:
        """The fullest first, each with its number of learners."""
        for lesson, count in Counter(lesson for lesson, _ in self.learners.values()).most_common(MAX_LESSONS):
            everyone = [marks for theirs, marks in self.learners.values() if theirs == lesson]
            known = Counter(name for marks in everyone for name in marks)
            rows = (_row(name, everyone) for name, learners in known.items() if 2 * learners >= count)
            yield lesson, count, list(rows)


def _text(text: object) -> str:
    return printable(str(text)[:MAX_TEXT])


def _attempt(mark: Any) -> Attempt:
    match mark:
        case {"score": None}:
            return Attempt(None, ())
        case {
            "score": int(score) | float(score),
            "out_of": int(most) | float(most),
            "mistakes": list(mistakes),
        }:
            if 0 <= score <= most < 10**6 and most and all(isinstance(name, str) for name in mistakes):
                return Attempt(score / most, tuple(map(_text, mistakes[:MAX_MISTAKES])))
    raise InputError("This is not a mark.")


def _row(name: str, everyone: list[dict[str, Attempt]]) -> Row:
    row = Row(name)
    for share, mistakes in (marks[name] for marks in everyone if name in marks):
        if share is not None and math.isclose(share, 1):
            row.passed += 1
        elif share is not None:
            row.trying += 1
            row.mistakes.update(mistakes[:1])  # later ones often follow from the first
    return row


class _Marks(Handler):
    model: Board

    def post(self) -> None:
        if not self.model.allows("address", self.request.remote_ip or "", ADDRESS_RATE):
            raise web.HTTPError(429)
        try:
            self.model.take(json.loads(self.request.body))
        except (ValueError, RecursionError) as error:
            raise InputError(f"This is not a learner's marks ({error!s:.100}).") from error
        self.set_status(204)


class _Page(Handler):
    def get(self) -> None:
        self.page("board.html", title="The room", board=self.model, commonest=COMMONEST)


@contextmanager
def showing_board(host: str = LOOPBACK, port: int = PORT) -> Iterator[tuple[str, str]]:
    """Serve a board. Gives the address of its page, and the one that learners join."""
    board, secret = Board(), secrets.token_urlsafe(24)
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
    routes = [
        (r"/[^/]*/board", _Page, {"secret": secret, "model": board}),
        (r"/[^/]*", _Marks, {"secret": code, "model": board}),
    ]
    with serving(routes, host, port, MAX_BYTES) as port:
        named = f"[{host}]" if ":" in host else host
        public, own = (socket.gethostname(), "localhost") if host in EVERYWHERE else (named, named)
        board.address = f"http://{public}:{port}/{code}"
        yield f"http://{own}:{port}/{secret}/board", board.address
