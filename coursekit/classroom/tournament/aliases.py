"""The names that a tournament's pages show in place of the students' own."""

import hashlib
import logging
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from coursekit.classroom.names import folded, keys, spellings
from coursekit.classroom.sheets import Sheet
from coursekit.classroom.tournament.entries import Entrant
from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned
from coursekit.grading.feedback import printable

VERSION, FILE, LONGEST = 1, Path("private", "aliases.json"), 30


def remembered_aliases(out: Path, file: Path | None, anonymous: bool | None) -> dict[str, str] | None:
    """None if the pages show real names. A run that says nothing does as the last did."""
    if anonymous is False:
        (out / FILE).unlink(missing_ok=True)
    elif file or (anonymous and not (out / FILE).exists()):
        save_versioned(out / FILE, "aliases", VERSION, {"aliases": _read(file) if file else {}})
    return (
        load_versioned(out / FILE, "aliases", VERSION, aliases=dict)["aliases"]
        if (out / FILE).exists()
        else None
    )


def _read(path: Path) -> dict[str, str]:
    sheet = Sheet.read(path, lambda row, _: {"student", "alias"} <= set(row), "the columns student and alias")
    aliases, taken = dict[str, str](), set[str]()
    for row in (row for row in sheet.body() if sheet.under(row, "alias")):
        student = sheet.text(row, "student")
        alias = " ".join(printable(sheet.text(row, "alias")).replace("★", "*").split())[:LONGEST]
        if student in aliases or folded(alias) in taken:
            raise InputError(
                f"{path}, line {row + 1}: an earlier line has the same student or the same alias."
            )
        aliases[student] = alias
        taken.add(folded(alias))
    return aliases


def disguised(entrants: Sequence[Entrant], aliases: Mapping[str, str] | None, seed: int) -> list[Entrant]:
    """Whoever has no alias gets a number, which stays the same from run to run."""
    if aliases is None:
        return list(entrants)
    known = {key: alias for student, alias in aliases.items() for key in spellings(student)}
    shared = Counter(key for entrant in entrants for key in _keys(entrant))

    if unused := [student for student in aliases if not any(shared[key] == 1 for key in spellings(student))]:
        logging.getLogger(__name__).warning(
            f"No single entrant has these names, so their aliases are not used: {', '.join(unused)}."
        )

    def alias(entrant: Entrant) -> str:
        given = (known[key] for key in sorted(_keys(entrant)) if key in known and shared[key] == 1)
        return next(
            given, f"Entry {hashlib.sha256(ascii((seed, entrant.name)).encode()).hexdigest()[:5].upper()}"
        )

    return [entrant if entrant.yardstick else replace(entrant, name=alias(entrant)) for entrant in entrants]


def _keys(entrant: Entrant) -> Collection[str]:
    return () if entrant.yardstick else keys(entrant.name) | keys(entrant.id)
