"""Reading and writing users' files."""

import json
import os
import secrets
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from coursekit.core.errors import InputError

MEGABYTE = 1_000_000


def kernel_cache() -> Path:
    """Where compiled code is kept."""
    import platformdirs

    return Path(os.environ.get("COURSEKIT_CACHE") or platformdirs.user_cache_path("coursekit")) / "kernels"


def as_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be the name of a file, not {value!r:.40}.")
    return Path(value)


def read_text(path: Path, max_megabytes: int) -> str:
    """The text of a UTF-8 file, with any style of line ending turned into a newline."""
    try:
        if path.stat().st_size > max_megabytes * MEGABYTE:
            raise InputError(f"{path}: the file is over the limit of {max_megabytes} MB.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text. Save it again as UTF-8.") from error


def read_json(path: Path, max_megabytes: int) -> Any:
    text = read_text(path, max_megabytes)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}: the JSON is nested too deeply or has too long a number.") from error


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, max_megabytes=1)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}.") from error


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that then takes the file's place: whatever happens, that has the old content or the new."""
    draft = path.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        is_locked = os.name == "nt" and isinstance(error, PermissionError)  # as by a spreadsheet
        advice = " If it is open in another program, close it." * is_locked
        raise InputError(f"{path}: cannot write here ({error.strerror}).{advice}") from error


def save_versioned(path: Path, kind: str, version: int, fields: dict[str, Any]) -> None:
    """Store one of our own formats, labelled so that later releases can migrate it."""
    write_text(path, json.dumps({"format": f"coursekit {kind}", "version": version, **fields}) + "\n")


def load_versioned(
    path: Path, kind: str, version: int, max_megabytes: int = 50, /, **types: type | tuple[type, ...]
) -> dict[str, Any]:
    """The fields named in `types`, from a file that `save_versioned` wrote."""
    return versioned_fields(path, read_json(path, max_megabytes), kind, version, types)


def versioned_fields(
    path: Path, stored: Any, kind: str, version: int, types: Mapping[str, type | tuple[type, ...]]
) -> dict[str, Any]:
    """The same, for a file whose JSON has been read already."""
    if not isinstance(stored, dict) or stored.get("format") != f"coursekit {kind}":
        raise InputError(f"{path}: this is not a coursekit {kind} file.")
    if stored.get("version") != version:
        raise InputError(f"{path}: version {stored.get('version')!r} needs a newer coursekit.")
    for name, expected in types.items():
        if not isinstance(stored.get(name), expected):
            raise InputError(f"{path}: the field {name!r} is missing or damaged.")
    return {name: stored.get(name) for name in types}
