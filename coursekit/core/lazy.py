"""Putting off the import of compiled rules, since the compiler takes over a second to load."""

from importlib import import_module
from typing import Any


class _Module:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        value = getattr(import_module(self._name), attribute)
        setattr(self, attribute, value)  # so that the next use costs nothing
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        """An agent that is sent to another process takes along the globals that it names."""
        return on_first_use, (self._name,)


def on_first_use(module: str) -> Any:
    """A stand-in for the module, which imports it when something in it is first needed."""
    return _Module(module)
