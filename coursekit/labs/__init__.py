"""Every game's lab under one roof, so that a notebook need not know the folders.

A game's name gives its `lab`. One part of a lab is `<game>_<part>`, or just `<part>`.
"""

import sys
from functools import cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from coursekit import games


@cache
def _homes() -> dict[str, str]:
    """Read from the folders, since importing every game would be slow."""
    root, homes = Path(games.__file__).parent, {}
    for lab in [*root.glob("**/lab.py"), *root.glob("*/lab/")]:
        game = lab.parent.name
        homes[game] = home = f"{games.package_of(game)}.lab"
        for part in lab.glob("[!_]*.py"):
            homes |= dict.fromkeys([part.stem, f"{game}_{part.stem}"], f"{home}.{part.stem}")
    return homes


class _Labs(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        package, _dot, lab = name.rpartition(".")
        return ModuleSpec(name, self) if package == __name__ and lab in _homes() else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_homes()[module.__name__.rpartition(".")[2]])


def __getattr__(name: str) -> ModuleType:
    if name not in _homes():
        raise AttributeError(f"There is no lab called {name!r}.")
    return import_module(_homes()[name])


sys.meta_path.append(_Labs())
