"""Who takes part: our yardsticks, and whatever agents the submissions define."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from coursekit.classroom.students import Submission
from coursekit.classroom.uploads import Unpacker, restore_names
from coursekit.classroom.versions import Version, choose
from coursekit.core.errors import InputError
from coursekit.core.spec import Contest
from coursekit.grading.cells import Cell, mentions_definition, started, statements, syntax_error
from coursekit.grading.feedback import printable
from coursekit.grading.mirror import read_folder
from coursekit.grading.program import binds_unseen

LESSON_NAME = "15_match_day"


@dataclass(frozen=True)
class Entrant:
    name: str
    yardstick: str = ""  # the name of our agent, if it is one of ours
    roles: tuple[str, ...] = ()  # those that its code fills
    cells: Sequence[Cell] = ()
    folder: Path = Path()  # of the files that came with its code, on the organiser's machine
    files: dict[Path, bytes] = field(default_factory=dict)  # and their content, once it is packed
    fingerprint: str = ""
    home: Path = Path()  # the folder of its code, within `folder`
    id: str = ""  # in the learning platform

    def packed(self) -> "Entrant":
        """Ready to play on any machine."""
        return self if self.yardstick else replace(self, files=read_folder(self.folder))


def yardsticks(contest: Contest) -> list[Entrant]:
    return [Entrant(f"★ {name}", name) for name in contest.yardsticks]


def _written(version: Version) -> set[str]:
    return started(version.code if any(map(binds_unseen, statements(version.cells))) else version.cells)


def _rank(version: Version, names: Sequence[str], roles: Sequence[str]) -> tuple[bool, ...]:
    """A notebook that runs a script may finish what the script begins."""
    written = _written(version)
    return not written.isdisjoint(roles), *(name in written for name in names), bool(version.helpers)


def with_alias(
    cells: Sequence[Cell], written: Collection[str], contest: Contest
) -> tuple[list[Cell], set[str]]:
    """The code and the names that it defines, once a lesson's own agent has been given the first role."""
    role, alias = contest.roles[0], next((name for name in contest.aliases if name in written), None)
    if role in written or not alias:
        return list(cells), set(written)
    return [*cells, Cell("the entry", f"{role} = {alias}")], {*written, role}


def admit(submission: Submission, contest: Contest, folder: Path) -> Entrant:
    """Unpack a submission into `folder`. An InputError says why it cannot play."""
    roles = tuple(dict.fromkeys(contest.roles))
    names = (*roles, *contest.aliases)
    unpacker = Unpacker(folder)
    unpacker.unpack(submission.uploads)
    try:
        version = max(
            reversed(choose(unpacker.files, "", names)[0]), key=lambda v: _rank(v, contest.aliases, roles)
        )
    except InputError as error:
        raise InputError(printable(f"{error} An entry defines {' or '.join(names)}.")) from None
    restore_names(unpacker)
    cells, written = with_alias(version.cells, _written(version), contest)
    for cell in version.cells:
        broken = syntax_error(cell)
        if broken and any(mentions_definition(cell, role) and role not in written for role in names):
            raise InputError(printable(f"Python cannot read {cell.label}. SyntaxError: {broken.msg}."))
    if not (filled := tuple(role for role in roles if role in written)):
        raise InputError(f"{' and '.join(roles)} has not been written.")
    files = read_folder(folder)
    files.pop(version.path.relative_to(folder), None)  # its outputs make no difference
    content = (
        [cell.source for cell in version.cells],
        [(path.as_posix(), hashlib.sha256(files[path]).hexdigest()) for path in sorted(files)],
    )
    fingerprint = hashlib.sha256(ascii((filled, content)).encode()).hexdigest()
    name = submission.student.replace("★", "*")  # so that nobody passes for one of ours
    home = version.path.parent.relative_to(folder)
    return Entrant(name, "", filled, cells, folder, {}, fingerprint, home, submission.id)
