"""Who is who, from one set of marks to the next.

Canvas keeps a student's id but not the spelling of their name, and Moodle keeps the name but not the id.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from coursekit.classroom import names
from coursekit.classroom.term.sources import MISSING, Entry

ALIKE, SHORTEST_CLUE = 0.85, 3

Clue = tuple[str, str]  # its kind, and its text


@dataclass(eq=False)
class Person:
    entries: dict[int, Entry] = field(default_factory=dict)  # by the number of the source

    @property
    def name(self) -> str:
        """The most readable of their names."""
        return max(
            (entry.name for entry in self.entries.values()),
            key=lambda name: len(names.words(_bare(name))) > 1,
        )

    @property
    def logins(self) -> set[str]:
        return {names.folded(entry.login) for entry in self.entries.values() if entry.login}


def gather(sources: Sequence[Sequence[Entry]], same: Mapping[str, str]) -> list[Person]:
    """`same` gives, for a folded name, another name of the same person."""
    shared = {clue for entries in sources for clue, n in Counter(_all_clues(entries)).items() if n > 1}
    owners = {entry: Person({number: entry}) for number, entries in enumerate(sources) for entry in entries}
    holders = defaultdict[Clue, list[Entry]](list)
    for entry in owners:
        told = {("told", names.folded(entry.name)), ("told", same.get(names.folded(entry.name), ""))}
        for clue in (_clues(entry) - shared) | {clue for clue in told if clue[1] in same.values()}:
            holders[clue].append(entry)
    for kind in ("told", "login", "name", "id"):  # the surest first
        for entries in (entries for clue, entries in holders.items() if clue[0] == kind):
            for i, entry in enumerate(entries):
                if first := next(
                    (e for e in entries[:i] if kind != "id" or _agree(e.name, entry.name)), None
                ):
                    _join(owners, owners[first], owners[entry], is_told=kind == "told")
    return list(dict.fromkeys(owners.values()))


def _join(owners: dict[Entry, Person], person: Person, other: Person, is_told: bool) -> None:
    """Two lines in one source are two people, unless the instructor joins an empty one to the other."""
    if person is other or (
        not is_told and person.logins and other.logins and not person.logins & other.logins
    ):
        return
    both = ((person.entries[n], other.entries[n]) for n in person.entries.keys() & other.entries.keys())
    if all(is_told and MISSING in (a.state, b.state) for a, b in both):
        owners.update(
            dict.fromkeys(
                [e for e, owner in owners.items() if owner is other] if is_told else other.entries.values(),
                person,
            )
        )
        person.entries |= {
            n: e for n, e in other.entries.items() if n not in person.entries or e.state != MISSING
        }


def _all_clues(entries: Iterable[Entry]) -> Iterator[Clue]:
    return (clue for entry in entries for clue in _clues(entry))


def _clues(entry: Entry) -> set[Clue]:
    logins = (names.folded(entry.login), names.folded(entry.name) if "@" in entry.name else "")
    clues = {("id", entry.id or entry.name * entry.name.isdigit()), *(("login", login) for login in logins)}
    spellings = names.spellings(_bare(entry.name)) | names.spellings(entry.enrolled_as)
    spellings |= names.keys(entry.login.partition("@")[0])
    spellings.add(f"exactly {names.folded(_bare(entry.name))}")  # Li Bo and Bo Li may both be in the class
    return {clue for clue in clues | {("name", key) for key in spellings} if clue[1]}


def _bare(name: str) -> str:
    """Without the id that tells namesakes apart."""
    return re.sub(r" \(\d+\)$", "", name)


def _agree(a: str, b: str) -> bool:
    """Whether two names that have one id can be one person's. An id may stand in for a name."""
    return a.isdigit() or b.isdigit() or _is_spelt_alike(a, b)


def _is_spelt_alike(a: str, b: str) -> bool:
    return names.is_spelt_from(_bare(a), _bare(b)) or names.is_spelt_from(_bare(b), _bare(a))


def lookalikes(people: Sequence[Person], count: int, typed: Collection[int]) -> dict[Person, Person]:
    """Those who may be one student under two names: each is absent wherever the other has a line.

    In a `typed` source, such as an exam's, a line that matches nobody may be that of anyone who is absent.
    """
    partial = [person for person in people if len(person.entries) < count]
    found, blocks = {}, defaultdict[str, list[Person]](list)
    for person in partial:
        for block in _blocks(person):
            blocks[block].append(person)
    for person in partial:
        near = dict.fromkeys(other for block in sorted(_blocks(person)) for other in blocks[block])
        if twin := next((other for other in near if _may_be_one(person, other)), None):
            found[person] = twin
    for source in typed:
        strangers = [person for person in partial if person.entries.keys() == {source}]
        absent = [person for person in partial if source not in person.entries]
        if strangers and absent:
            found = dict.fromkeys(absent, strangers[0]) | dict.fromkeys(strangers, absent[0]) | found
    return found


def _blocks(person: Person) -> set[str]:
    """Only people with one of these in common are compared, which keeps a large class quick."""
    words = {word for entry in person.entries.values() for word in names.words(_bare(entry.name))}
    ends = {end for word in words for end in (word[:SHORTEST_CLUE], word[-SHORTEST_CLUE:])}
    return ends | {entry.id for entry in person.entries.values() if entry.id}


def _may_be_one(person: Person, other: Person) -> bool:
    if person.entries.keys() & other.entries.keys() or (person.logins and other.logins):
        return False
    ours, theirs = ({(_bare(e.name), e.id) for e in each.entries.values()} for each in (person, other))
    return any((id_ and id_ == id_2) or _resemble(a, b) for a, id_ in ours for b, id_2 in theirs)


def _resemble(a: str, b: str) -> bool:
    first, second = ("".join(names.words(name)) for name in (a, b))
    is_within = min(len(first), len(second)) >= SHORTEST_CLUE and (first in second or second in first)
    has_a_word = any(len(word) >= SHORTEST_CLUE for word in set(names.words(a)) & set(names.words(b)))
    return (
        is_within
        or has_a_word
        or _is_spelt_alike(a, b)
        or SequenceMatcher(None, first, second).ratio() >= ALIKE
    )
