"""Playing by keyboard. The clock runs in the kernel, and the browser sends only changes of keys."""

import time
from collections.abc import Callable
from typing import Protocol

import ipywidgets

from coursekit.core.scene import Scene
from coursekit.views.clock import Clock, sleep
from coursekit.views.patience import patiently, why_stopped
from coursekit.views.replay import Replay
from coursekit.views.stage import Explorer, button

PACES = {"slow": 0.5, "normal": 0.8, "fast": 1.4}  # of the game's natural pace
IDLE_SECONDS = 90  # with no key for this long it pauses, since a closed browser sends no word
GLIDE = 1.6  # a move is drawn this much faster than a tick, so that the picture does not lag


class Keyboard:
    """The keys are "left", "right", "up", "down" and "action"."""

    def __init__(self) -> None:
        self.held: list[str] = []
        self.tapped: list[str] = []

    def press(self, key: str) -> None:
        self.held.append(key)
        self.tapped.append(key)

    def release(self, key: str) -> None:
        self.held = [other for other in self.held if other != key]

    def read(self) -> list[str]:
        """The keys that have been down since the last read, newest last, so that no tap is lost."""
        keys, self.tapped = [key for key in self.held if key not in self.tapped] + self.tapped, []
        return keys


class LiveMatch(Protocol):
    def scene(self) -> Scene: ...
    def latest_scenes(self) -> list[Scene]: ...
    def replay(self, title: str) -> Replay: ...
    def tick(self) -> None: ...
    def is_done(self) -> bool: ...
    def ending(self) -> str: ...


class LivePlay(Explorer):
    """Runs while it has the keyboard. `new_match(keyboard, n)` makes the nth game, kept as `match`."""

    def __init__(
        self,
        new_match: Callable[[Keyboard, int], LiveMatch],
        title: str,
        per_second: float,
        keys: str,
        glide: float = GLIDE,
    ) -> None:
        self.glide = glide
        self.new_match, self.title, self.per_second, self.keys = new_match, title, per_second, keys
        self.keyboard, self.games = Keyboard(), 0
        self.match = new_match(self.keyboard, self.games)
        self.clock: Clock | None = None
        self.failure, self.last_heard = "", 0.0
        self.pace = ipywidgets.Dropdown(description="Pace", options=list(PACES), value="normal")
        self.replaying = ipywidgets.ToggleButton(description="Watch the replay")
        super().__init__([self.pace, self.replaying, button("New game", self.restart)])
        self.stage.on_key, self.stage.keyed = self.on_key, True

    def restart(self) -> None:
        self.games, self.failure = self.games + 1, ""
        try:
            self.match = self.new_match(self.keyboard, self.games)
        except Exception as error:  # a button would swallow this
            self.failure = why_stopped(error)
        self.replaying.value = False
        self.refresh()
        self.stage.take_keys()

    def on_key(self, kind: str, key: str) -> None:
        self.last_heard = time.monotonic()
        if kind == "press":
            self.keyboard.press(key)
        elif kind == "release":
            self.keyboard.release(key)
        if kind == "blur" and self.clock:
            self.clock.cancel()
            self.clock, self.keyboard.held = None, []  # the releases will go elsewhere
            self.refresh()
        elif kind in ("focus", "press") and not self.clock and self._can_play():
            self.clock = self.stage.start(self._run(), 1 / self._rate())

    def _can_play(self) -> bool:
        return not (self.replaying.value or self.failure or self.match.is_done())

    async def _run(self) -> None:
        due = time.monotonic()
        while self._can_play() and due < self.last_heard + IDLE_SECONDS:
            try:
                patiently(self.match.tick)
            except Exception as error:  # an opponent may be the learner's own; a task would swallow this
                self.failure = why_stopped(error)
            self.refresh()
            due = max(due + 1 / self._rate(), time.monotonic())
            await sleep(due - time.monotonic())
        self.clock = None
        self.refresh()

    def _rate(self) -> float:
        return self.per_second * PACES[self.pace.value]

    def draw(self) -> Replay:
        if self.replaying.value:
            return self.match.replay(f"{self.title}: replay")
        if self.clock:
            scenes = [scene.plus(caption=self.keys) for scene in self.match.latest_scenes()]
            return Replay(
                scenes, self.title, per_second=self.glide * self._rate(), autoplay=True, overlays=()
            )
        return Replay([self.match.scene().plus(caption=self._advice())], self.title, overlays=())

    def _advice(self) -> str:
        if self.match.is_done() and not self.failure:
            return f"{self.match.ending()} Watch the replay, or start a new game."
        return self.failure or f"Click the board to play, and press Esc to pause. {self.keys}"

    def refresh(self) -> None:
        self.stage.show(self.draw(), live=not self.replaying.value)
