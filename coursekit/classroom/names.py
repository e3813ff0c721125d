"""Whether two spellings are one name. Platforms reorder a name's words, join them and drop letters."""

import re
import unicodedata

SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}  # Canvas leaves these out of its LastName and FirstName


def folded(text: str) -> str:
    """Without what cannot be seen or does not matter: case, kinds of space, and how an "é" is encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def words(name: str) -> list[str]:
    """In lower case, and without accents."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name).casefold() if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain)


def keys(name: str) -> set[str]:
    """So that "Núñez, Ana", "ana_nunez" and "nunezana" all have a key in common."""
    return {"".join(words(name)), " ".join(sorted(words(name)))} - {""}


def spellings(name: str) -> set[str]:
    """Its keys, and those with the family name first, as in Canvas's files: "Ana Núñez" is "nunezana"."""
    parts = words(name)
    return keys(name) | {"".join(parts[cut:] + parts[:cut]) for cut in range(1, len(parts))}


def phrases(name: str) -> set[str]:
    """The keys of each few words in a row: "ana_nunez2_lab" has those of "ana nunez" among them."""
    found = set()
    for parts in (words(name), words(re.sub(r"\d+", r" \g<0> ", name))):
        for start in range(len(parts)):
            for length in range(1, 6):
                found |= keys(" ".join(parts[start : start + length]))
    return found


def is_spelt_from(name: str, full_name: str) -> bool:
    """Whether `name` has nothing but words of `full_name`, as "nez_ana" has of "Ana María Núñez"."""
    in_ascii = words(full_name.encode("ascii", "ignore").decode())  # as Canvas's quizzes write it
    if not words(name):
        return not in_ascii
    pieces = {*words(full_name), *in_ascii, *SUFFIXES}
    # A zip made on a Mac does not say that its names are UTF-8, so they are read as code page 437.
    spellings = (name, name.encode("cp437", "replace").decode(errors="replace"))
    return any(_is_made_of("".join(words(spelling)), pieces) for spelling in spellings)


def _is_made_of(text: str, pieces: set[str]) -> bool:
    reached = {0}
    for start in range(len(text)):
        if start in reached:
            reached |= {start + len(piece) for piece in pieces if text.startswith(piece, start)}
    return bool(text) and len(text) in reached


def as_moodle_folder(team: str) -> str:
    """A team's name as it is in a download, where "R&D: lab_1" becomes "Ramp;D lab 1"."""
    return folded(re.sub(r"""amp;|[&<>"`|':\\/]""", "", re.sub(r"[_?*]", " ", team)))
