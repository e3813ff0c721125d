"""What keeps a live panel going between cells: a task in the kernel, or on Colab, pulses from the browser.

Colab's kernel does its work when a message comes, so a task cannot be relied on there.
"""

import asyncio
import sys
import time
import types
from collections.abc import Callable, Coroutine, Generator
from typing import Any

Work = Coroutine[Any, Any, None]


def in_colab() -> bool:
    return "google.colab" in sys.modules


async def sleep(seconds: float) -> None:
    await (_until_a_pulse(seconds) if in_colab() else asyncio.sleep(seconds))


@types.coroutine
def _until_a_pulse(seconds: float) -> Generator[float, None, None]:
    yield seconds


class Pulsed:
    """Runs a coroutine as far as its next `sleep`, at each pulse that finds it due."""

    def __init__(self, work: Work, period: float, on_end: Callable[["Pulsed"], None]) -> None:
        self.work, self.period, self.on_end, self.due = work, period, on_end, 0.0

    def pulse(self) -> None:
        if time.monotonic() >= self.due - self.period / 2:  # the nearest pulse, not the one after
            try:
                wait = self.work.send(None)
            except StopIteration:
                return self.on_end(self)
            self.due = time.monotonic() + wait

    def cancel(self) -> None:
        self.work.close()
        self.on_end(self)


Clock = asyncio.Task[None] | Pulsed
