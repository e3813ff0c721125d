"""The one progress bar. It appears only when the work turns out to be slow."""

import os
import sys
from collections.abc import Iterable
from typing import Any

PATIENCE_SECONDS = 1
NOTEBOOK_COLUMNS = 80
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
PROGRESS = "coursekit_progress"  # in the metadata of a bar's output, which the build leaves out


def progress(items: Iterable[Any] | None = None, unit: str = "step", **options: Any) -> Any:
    """A tqdm bar, in a notebook or on a terminal, that leaves nothing behind."""
    from tqdm import tqdm

    defaults: dict[str, Any] = {"leave": False, "delay": PATIENCE_SECONDS, "disable": None}
    if in_notebook():
        quiet = bool(os.environ.get("TQDM_DISABLE"))  # tqdm's own switch, which an argument would overrule
        defaults |= {
            "file": OutputLine(),
            "ncols": NOTEBOOK_COLUMNS,
            "ascii": False,
            "position": 0,
            "disable": quiet,
        }
    return tqdm(items, unit=unit, **defaults | options)


class OutputLine:
    """A line of a cell's output, for tqdm to write over. A widget would leave an error in a saved file."""

    handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import DisplayHandle

        line = {"text/plain": text.strip()} if text.strip() else {}  # an empty output takes no room
        if self.handle and text.strip("\r"):
            self.handle.update(line, raw=True, metadata={PROGRESS: True})
        elif text.strip():
            self.handle = DisplayHandle()
            self.handle.display(line, raw=True, metadata={PROGRESS: True})

    def flush(self) -> None:
        pass


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")  # which a kernel has imported already
    return hasattr(ipython and ipython.get_ipython(), "kernel")
