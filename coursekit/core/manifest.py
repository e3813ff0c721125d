"""A course's course.toml, and the games of its own that it names."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from coursekit.core import own_games
from coursekit.core.errors import InputError
from coursekit.core.files import read_text, read_toml

MANIFEST, VERSION = "course.toml", 1
MAY_BE_IMPORTED = re.compile(r"(?:\bfrom|\bimport|,)[\s\\.]*(?=([^\s\\.,;#]+))")


def bundled_root() -> Path:
    """Our course: the copy that a wheel carries, or the checkout that the package sits in."""
    in_wheel = Path(__file__).parents[1] / "course" / "bundled"
    return in_wheel if (in_wheel / MANIFEST).is_file() else Path(__file__).parents[2]


def enclosing_course(folder: Path) -> Path | None:
    """The nearest folder, from this one up, that has a course.toml."""
    folder = folder.resolve()
    return next((f for f in (folder, *folder.parents) if (f / MANIFEST).is_file()), None)


def read_manifest(root: Path) -> dict[str, Any]:
    manifest = read_toml(file := root / MANIFEST)
    if manifest.get("version", VERSION) != VERSION:
        raise InputError(f"{file}: version {manifest['version']!r} needs a newer coursekit.")
    return manifest


def game_files(root: Path) -> list[Path]:
    """Those that the course names with [[game]]."""
    manifest = read_manifest(root) if (root / MANIFEST).is_file() else {}
    entries, lessons = manifest.get("game", []), manifest.get("lesson", [])
    # TOML gives a line at the foot of the file to the last lesson.
    tables = [manifest, *lessons] if isinstance(lessons, list) else []
    astray = any(isinstance(table, dict) and "games" in table for table in tables)
    if astray or not isinstance(entries, list) or not all(map(_is_game, entries)):
        raise InputError(
            f'{root / MANIFEST}: list each game as [[game]], with a line such as file = "connect4.py". '
            "The file lies in the course's folder."
        )
    return [root / entry["file"] for entry in entries]


def _is_game(entry: object) -> bool:
    match entry:
        case {"file": str(name)}:
            return name.endswith(".py") and not Path(name).anchor and ".." not in Path(name).parts
    return False


def load_games(root: Path) -> None:
    """From here on they can be asked for by name, and their files can be imported."""
    for file in game_files(root):
        own_games.from_file(file)


def modules_for(exercises: Path) -> list[Path]:
    """The course's own Python files that a lesson needs: its games, and whatever its exercises import."""
    root = exercises.parent.parent
    if not (root / MANIFEST).is_file():
        return []
    return with_imports([*game_files(root), *imported_by(exercises)])


def imported_by(exercises: Path) -> list[Path]:
    return list(_imported_from(exercises.parent.parent, exercises))


def load_modules(exercises: Path) -> None:
    for file in modules_for(exercises):
        own_games.offer_games_in(own_games.import_file(file))


def with_imports(files: list[Path]) -> list[Path]:
    """These, and the files beside them that they import, however indirectly."""
    found = list(dict.fromkeys(files))
    for file in found:
        found += [other for other in dict.fromkeys(_imported_from(file.parent, file)) if other not in found]
    return found


def _imported_from(folder: Path, file: Path) -> Iterator[Path]:
    if not (modules := {module.stem for module in folder.glob("*.py")}):
        return
    source = read_text(file, own_games.MAX_MEGABYTES)
    if modules.isdisjoint(MAY_BE_IMPORTED.findall(source)):  # parsing is slow, and most files import none
        return
    with suppress(SyntaxError):  # running the file will say so
        for node in ast.walk(ast.parse(source)):
            names = [a.name for a in node.names] if isinstance(node, ast.Import) else []
            names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
            yield from filter(Path.is_file, (folder / f"{name}.py" for name in names))
