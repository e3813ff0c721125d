"""The player as a widget, for pictures that Python changes in answer to the learner."""

import asyncio
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Literal

import anywidget
import ipywidgets
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, display

from coursekit.core.pages import render
from coursekit.core.progress import WIDGET_VIEW, in_notebook
from coursekit.core.scene import Point
from coursekit.views import film
from coursekit.views.clock import Clock, Pulsed, Work, in_colab
from coursekit.views.replay import Replay

PointerHandler = Callable[[Literal["down", "move", "up"], Point], None]
KeyHandler = Callable[[Literal["press", "release", "focus", "blur"], str], None]

SETTLED_SECONDS = 0.5  # a picture that stays this long becomes the still
SLOW_SECONDS = 0.3  # an action that takes this long is not repeated for clicks that were made meanwhile


class Stage(anywidget.AnyWidget):
    """Shows one replay at a time. Clicks and drags reach `on_pointer` in scene coordinates.

    A widget does not outlive its kernel. So a still of its latest picture follows it in the cell's output,
    as plain HTML that is hidden while the widget works.
    """

    _esm = film.script("player", "stage")
    packed = traitlets.Unicode().tag(sync=True)
    still_id = traitlets.Unicode().tag(sync=True)
    keyed = traitlets.Bool().tag(sync=True)
    pointing = traitlets.Bool().tag(sync=True)
    cursor_start: Any = traitlets.Tuple((0, 0)).tag(sync=True)
    cursor_step = traitlets.Float(1).tag(sync=True)
    pulse_seconds = traitlets.Float(0).tag(sync=True)  # how often the browser is to pulse, if at all

    def __init__(self, on_pointer: PointerHandler | None = None) -> None:
        super().__init__(pointing=on_pointer is not None, still_id=uuid.uuid4().hex)
        self.on_pointer = on_pointer
        self.on_key: KeyHandler | None = None
        self.still_place: Any = None
        self.pulsed: Pulsed | None = None
        self.on_msg(lambda _, event, __: self._dispatch(event))

    def _dispatch(self, event: dict[str, Any]) -> None:
        if event["kind"] == "knock":
            self.send({"kind": "here"})
        elif event["kind"] == "pulse":
            self.send({"kind": "felt"})
            if self.pulsed:
                self.pulsed.pulse()
        elif "x" in event and self.on_pointer:
            self.on_pointer(event["kind"], (event["x"], event["y"]))
        elif "x" not in event and self.on_key:
            self.on_key(event["kind"], event.get("key", ""))

    def show(self, replay: Replay, live: bool = False) -> None:
        self.replay = replay
        self.packed = replay.packed(live)
        if self.still_place:
            with suppress(RuntimeError):  # raised in a thread with no event loop
                asyncio.get_running_loop().call_later(SETTLED_SECONDS, self._renew_still, replay)

    def start(self, work: Work, period: float) -> Clock:
        """Run a coroutine between cells. It waits with `clock.sleep`, for about `period` at a time."""
        if not in_colab():
            return asyncio.get_running_loop().create_task(work)
        self.pulsed, self.pulse_seconds = Pulsed(work, period, self._stop_pulses), period
        return self.pulsed

    def _stop_pulses(self, ended: Pulsed) -> None:
        if ended is self.pulsed:
            self.pulsed, self.pulse_seconds = None, 0

    def take_keys(self) -> None:
        """Move the focus to the board, if it is on one of the panel's controls."""
        self.send({"kind": "focus"})

    def display_still(self) -> None:
        self.still_place = self.still_place or DisplayHandle()
        self.still_place.display(self._still(), raw=True)

    def _renew_still(self, replay: Replay) -> None:
        if replay is self.replay:
            self.still_place.update(self._still(), raw=True)

    def _still(self) -> dict[str, str]:
        from coursekit.core import poster  # matplotlib is slow to import

        scene = self.replay.still
        page = render(
            "views/templates/still.html", id=self.still_id, image=poster.img(scene), stats=scene.stats
        )
        return {"text/html": page, "text/plain": "Run this cell to use the controls."}


def button(label: str, action: Callable[[], object], **look: Any) -> Any:
    """A control for an `Explorer`, which calls `action`. A double click does slow work only once."""
    busy_until = 0.0  # by the browser's clock

    def press(_: object) -> None:
        nonlocal busy_until
        clicked, began = _time_of_click(), time.monotonic()
        if clicked is not None and clicked < busy_until:
            return
        action()
        if clicked is not None and (seconds := time.monotonic() - began) > SLOW_SECONDS:
            busy_until = clicked + seconds

    control = ipywidgets.Button(description=label, **look)
    control.on_click(press)
    return control


def _time_of_click() -> float | None:
    """When the browser sent the message that the kernel is answering, unless that asks it to run a cell."""
    shell: Any = get_ipython()
    header = shell.kernel.get_parent()["header"] if in_notebook() else {}
    return header["date"].timestamp() if header.get("msg_type") == "comm_msg" and header.get("date") else None


class Explorer:
    """Controls above a stage. Subclasses say what to `draw`; it is redrawn when a control changes."""

    pointer_start: Point = (0.5, 0.5)  # of the cursor that the arrow keys move, in the scene's units
    pointer_step: float = 1

    def __init__(self, controls: Sequence[Any], on_pointer: PointerHandler | None = None) -> None:
        self.stage = Stage(on_pointer)
        self.stage.observe(lambda _: self._place_cursor(), names="packed")
        for control in controls:
            control.layout.width = "270px" if hasattr(control, "readout") else "max-content"
            control.style.description_width = "initial"
            control.observe(lambda _: self.refresh(), names="value")
        row = ipywidgets.HBox(controls, layout={"flex_flow": "row wrap", "grid_gap": "2px 8px"})
        self.widget = ipywidgets.VBox([row, self.stage]).add_class("coursekit-panel")
        self.refresh()

    def draw(self) -> Replay:
        raise NotImplementedError

    def refresh(self) -> None:
        self.stage.show(self.draw())

    def _place_cursor(self) -> None:
        self.stage.cursor_start = tuple(map(float, self.pointer_start))
        self.stage.cursor_step = float(self.pointer_step)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell to use it>"

    def _ipython_display_(self) -> None:
        # By hand, since ipywidgets 7 and 8 make this in different ways.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
        self.stage.display_still()
