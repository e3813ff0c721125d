"""Write docs/reference.md from the docstrings. Run `python tools/write_reference.py` after changing one."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import coursekit
from coursekit import algorithms

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
SECTIONS = {
    "The front door": "coursekit:make play compare train load lesson compile",
    "What they give": (
        "coursekit.arena.match:Match",
        "coursekit.arena.comparing:Comparison",
        "coursekit.core.learner:Learner",
        "coursekit.core.record:Record",
        "coursekit.course.checker:Checker",
    ),
    "Agents": "coursekit:PerGame Decision Budget InputError",
    "Games": (
        "coursekit:Game GameSpec",
        "coursekit.core.chance:Chance",
        "coursekit.core.spec:Keys Contest Drill",
    ),
    "Pictures": "coursekit.views:Scene Circle Rect Line Polygon Text Tiles Replay",
    "Algorithms": f"coursekit.algorithms:{' '.join(algorithms.__all__)}",
}


def signature(name: str, function: Any) -> str:
    """Without annotations, which the text gives in words."""
    parameters = [
        parameter.replace(annotation=parameter.empty, default=_short(parameter.default))
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in ("self", "cls") and not parameter.name.startswith("_")
    ]
    return f"{name}{inspect.Signature(parameters)}"


class _Elided:
    def __repr__(self) -> str:
        return "…"


def _short(default: Any) -> Any:
    is_plain = default is inspect.Parameter.empty or isinstance(default, str | int | float | tuple | None)
    return default if is_plain else _Elided()


def prose(thing: Any) -> str:
    """The docstring, with its Args or Attributes as a table."""
    if isinstance(thing, tuple):  # a constant has only its type's docstring
        return ""
    text = inspect.cleandoc(
        vars(thing).get("__doc__") or "" if inspect.isclass(thing) else thing.__doc__ or ""
    )
    if dataclasses.is_dataclass(thing) and text.startswith(f"{thing.__name__}("):
        return ""
    text, *table = re.split(r"^(?:Args|Attributes):\n", text, flags=re.MULTILINE)
    rows = re.findall(r"^    (\w+): (.*(?:\n        .*)*)", "".join(table), flags=re.MULTILINE)
    lines = [f"| `{name}` | {' '.join(meaning.split())} |" for name, meaning in rows]
    return "\n".join([text.strip(), *(["", "| | |", "|---|---|", *lines] if rows else [])])


def members(cls: type) -> Iterator[str]:
    for name, member in vars(cls).items():
        member = getattr(member, "__func__", member)
        is_value = isinstance(member, property | cached_property)
        if (
            (name == "__call__" or name[0] != "_")
            and (is_value or inspect.isfunction(member))
            and member.__doc__
        ):
            title = name if is_value else signature("" if name == "__call__" else name, member)
            yield f"| `{title}` | {' '.join(prose(member).split())} |"


def entry(module: str, name: str) -> str:
    thing = resolve_name(f"{module}:{name}")
    is_made_by_users = module in (
        "coursekit",
        "coursekit.views",
        "coursekit.algorithms",
        "coursekit.core.spec",
    )
    is_error = inspect.isclass(thing) and issubclass(thing, Exception)
    call = (
        signature(f"{module}.{name}", thing)
        if is_made_by_users and callable(thing) and not is_error
        else f"{module}.{name}"
    )
    rows = list(members(thing)) if inspect.isclass(thing) else []
    table = "\n".join(["| Member | |", "|---|---|", *rows]) if rows else ""
    return "\n\n".join(filter(None, [f"### {name}", f"`{call}`", prose(thing), table]))


def page() -> str:
    source = "`tools/write_reference.py` makes this page from the docstrings."
    parts = ["# Reference", str(coursekit.__doc__), source]
    for title, groups in SECTIONS.items():
        parts.append(f"## {title}")
        for module, _, names in (
            group.partition(":") for group in ([groups] if isinstance(groups, str) else groups)
        ):
            parts += [entry(module, name) for name in names.split()]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
