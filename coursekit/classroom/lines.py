"""Who gets a line in the results: each student, each member of a team, and the missing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from coursekit.classroom.gradebook import Enrolled
from coursekit.classroom.matching import Roster
from coursekit.classroom.overrides import Override, merged
from coursekit.classroom.students import Submission


@dataclass
class Line:
    student: str
    submission: Submission
    person: Enrolled | None = None
    doubt: str = ""  # about whose work it is
    names: list[str] = field(default_factory=list)  # under which its overrides may be, the weakest first
    partners: list[str] = field(default_factory=list)  # who handed in the work of each of them
    shares: list[str] = field(default_factory=list)  # the names of a partner who handed the work in
    author: Enrolled | None = None  # that partner
    is_unlisted: bool = False  # known only from the overrides
    is_newer_than_its_time: bool = False  # the work has changed, but the worksheet's time for it has not

    @property
    def is_partner(self) -> bool:
        return bool(self.shares)


def known_names(handed_in: Sequence[Submission], roster: Sequence[Enrolled]) -> set[str]:
    """All that overrides.csv may call a student."""
    names = {name for submission in handed_in for name in _names_of(submission)}
    return names | {name for person in roster for name in (person.name, _in_full(person))}


def line_up(
    handed_in: Sequence[Submission], roster: Sequence[Enrolled], overrides: Mapping[str, Override]
) -> list[Line]:
    """A line for everyone. A partner who handed in nothing gets the other's work."""
    lines = _on_roster(handed_in, roster, overrides) if roster else _without_roster(handed_in, overrides)
    by_name = {name: line for line in lines for name in line.names} | {line.student: line for line in lines}
    for group in _partnerships(overrides):
        members = [by_name[name] for name in sorted(group) if name in by_name]
        authors = [line for line in members if line.submission.uploads]
        for line in members:
            line.partners = [author.submission.student for author in authors]
            if authors and not line.submission.uploads:
                _share(authors, line)
    return lines


def own_line(line: Line) -> Line:
    """For the submission itself, with nothing that is one member's alone."""
    return Line(
        line.submission.student, line.submission, names=_names_of(line.submission), author=line.person
    )


def _partnerships(overrides: Mapping[str, Override]) -> list[set[str]]:
    groups: list[set[str]] = []
    for group in ({name, *override.partners} for name, override in overrides.items() if override.partners):
        touching = [other for other in groups if other & group]
        groups = [*(other for other in groups if other not in touching), group.union(*touching)]
    return groups


def _share(authors: Sequence[Line], partner: Line) -> None:
    author = authors[0]
    partner.submission, partner.author, partner.shares = author.submission, author.person, author.names
    if len({line.submission.digest for line in authors}) > 1:
        partner.doubt = f"Their partners handed in different work. These marks are {author.student}'s."


def _without_roster(handed_in: Sequence[Submission], overrides: Mapping[str, Override]) -> list[Line]:
    named = {*overrides, *(partner for override in overrides.values() for partner in override.partners)}
    absent = (name for name in sorted(named - known_names(handed_in, [])) if _is_expected(name, overrides))
    lines = [Line(s.student, s, names=_names_of(s)) for s in handed_in]
    return lines + [Line(name, Submission(name), names=[name], is_unlisted=True) for name in absent]


def _is_expected(name: str, overrides: Mapping[str, Override]) -> bool:
    return (
        name not in overrides
        or bool(overrides[name].excused)
        or any(name in o.partners for o in overrides.values())
    )


def _on_roster(
    handed_in: Sequence[Submission], roster: Sequence[Enrolled], overrides: Mapping[str, Override]
) -> list[Line]:
    ids = {s.student: merged(overrides[n] for n in _names_of(s) if n in overrides).ids for s in handed_in}
    matches, taken, lines = Roster(roster).match(handed_in, ids), set(ids), []

    def new_name(person: Enrolled) -> str:
        taken.add(name := _in_full(person) if person.name in taken else person.name)
        return name

    for submission in handed_in:
        match = matches[submission.student]
        if len(match.people) > 1:
            lines += [Line(new_name(member), submission, member, match.doubt) for member in match.people]
        else:
            lines.append(Line(submission.student, submission, next(iter(match.people), None), match.doubt))
    present = {line.person for line in lines}
    for person in (person for person in roster if person not in present):
        student = new_name(person)
        lines.append(Line(student, Submission(student, person.id), person))
    _list_names(lines, roster, taken)
    return lines


def _list_names(lines: Sequence[Line], roster: Sequence[Enrolled], taken: set[str]) -> None:
    """An override made while a student was missing is under their name in the gradebook, so add that."""
    namesakes = Counter(person.name for person in roster)
    for line in lines:
        enrolled = []
        if person := line.person:
            is_theirs = namesakes[person.name] == 1 and person.name not in taken
            enrolled = [person.name] * is_theirs + [_in_full(person)]
        line.names = list(dict.fromkeys([*_names_of(line.submission), *enrolled, line.student]))


def _names_of(submission: Submission) -> list[str]:
    return [*sorted(submission.aliases), submission.student]


def _in_full(person: Enrolled) -> str:
    return f"{person.name} ({person.id})"
