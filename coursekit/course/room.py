"""The learner's end of a lab's board. It never makes a check wait, and never makes one fail."""

import hashlib
import http.client
import json
import queue
import secrets
import threading
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned
from coursekit.grading.exercise import Exercise
from coursekit.grading.judge import Mark

VERSION, SECONDS, MAX_MISTAKES = 1, 3, 3


class _Link:
    """Each message holds all of the lesson's marks, so the next one makes up for any that was lost."""

    def __init__(self, address: str, learner: str, lesson: str, marks: dict[str, Any]) -> None:
        self.address, self.learner, self.lesson, self.marks = urlsplit(address), learner, lesson, marks
        self.waiting: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def send(self) -> None:
        self.waiting.put(json.dumps({"learner": self.learner, "lesson": self.lesson, "marks": self.marks}))

    def _serve(self) -> None:
        while (message := self.waiting.get()) is not None:
            if self.waiting.empty():  # or else it is out of date
                self._post(message)

    def _post(self, message: str) -> None:
        kind = http.client.HTTPSConnection if self.address.scheme == "https" else http.client.HTTPConnection
        with suppress(Exception), closing(kind(self.address.netloc, timeout=SECONDS)) as connection:
            connection.request("POST", self.address.path, message, {"Content-Type": "application/json"})
            connection.getresponse()


_links: list[_Link] = []  # at most one, and only until the kernel ends


def join(address: str, state: Path, lesson: str, scores: Iterable[tuple[Exercise, float | None]]) -> None:
    if not _is_address(address):
        raise InputError(f"{address!r:.80} is not a board's address. Copy the whole line from the board.")
    leave()
    marks = {exercise.name: _entry(score, exercise.points, []) for exercise, score in scores}
    _links.append(link := _Link(address.strip(), _learner(address.strip(), state), lesson, marks))
    link.send()


def leave() -> None:
    while _links:
        _links.pop().waiting.put(None)


def report(lesson: str, mark: Mark) -> None:
    for link in _links:
        if link.lesson == lesson and mark.exercise.name in link.marks:
            link.marks[mark.exercise.name] = _entry(mark.score, mark.max_score, mark.mistakes[:MAX_MISTAKES])
            link.send()


def _entry(score: float | None, out_of: float, mistakes: list[str]) -> dict[str, Any]:
    return {"score": score, "out_of": out_of, "mistakes": mistakes}


def _is_address(address: object) -> bool:
    with suppress(ValueError):
        parts = urlsplit(address.strip() if isinstance(address, str) else "")
        return (
            parts.scheme in ("http", "https") and bool(parts.hostname and parts.path[1:]) and parts.port != 0
        )
    return False


def _learner(address: str, state: Path) -> str:
    """The same after a restart, so that nobody is counted twice, but different for every board."""
    file, secret = state / "board.json", secrets.token_hex(16)
    with suppress(InputError):
        if not file.exists():
            save_versioned(file, "learner", VERSION, {"secret": secret})
        secret = load_versioned(file, "learner", VERSION, secret=str)["secret"]
    return hashlib.sha256(f"{secret} {address}".encode()).hexdigest()[:20]
