"""The error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A file or an argument cannot be used. The message is complete and is meant for the user."""


class InputWarning(UserWarning):
    """Part of a file could not be understood, and the rest is used. The message says what was assumed."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with a suggestion."""
    names = {option.casefold(): option for option in known}
    close = get_close_matches(str(name).casefold()[:100], names, n=1)
    advice = f"Did you mean {names[close[0]]}?" if close else f"Choose from: {', '.join(names.values())}."
    return InputError(f"There is no {kind} called {name!r}. {advice}")
