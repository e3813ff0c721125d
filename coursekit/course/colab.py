"""Notebooks for Colab, where a notebook arrives alone on a new machine. Its first cell brings the rest."""

import base64
import hashlib
import json
import re
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from os import chdir
from pathlib import Path, PurePosixPath

from coursekit.core.errors import InputError
from coursekit.core.files import write_bytes, write_text
from coursekit.course.folder import STATE_FOLDER
from coursekit.course.progress import Entry, load_entry, note_attempt

RUNTIME, DRIVE, FOLDER = Path("/content"), Path("/content/drive/MyDrive"), "coursekit"
ARCHIVE = re.compile(r"\.(whl|zip|tar\.gz)([?#].*)?$")
FIRST_CELL = """\
# @title Run this cell first. It installs the course.
import importlib.util, subprocess, sys

if importlib.util.find_spec("coursekit") is None:
    print("Installing, which takes about a minute…")
    pip = subprocess.run([sys.executable, "-m", "pip", "install", "-q", {source!r}], capture_output=True)
    assert pip.returncode == 0, pip.stderr.decode(errors="replace")
    importlib.invalidate_caches()

from coursekit.course.colab import move_in

move_in({packed!r})"""


def first_cell(source: str, files: Mapping[str, str]) -> dict[str, object]:
    """`files` are those of the course that installing coursekit does not bring."""
    packed = base64.b64encode(zlib.compress(json.dumps(files).encode())).decode()
    return {
        "cell_type": "code",
        "id": "install",
        "metadata": {"cellView": "form", "jupyter": {"source_hidden": True}},
        "source": FIRST_CELL.format(source=_for_pip(source), packed=packed),
        "execution_count": None,
        "outputs": [],
    }


def _for_pip(source: str) -> str:
    """A bare name is refused, since it would install whatever somebody has published under it."""
    is_address = re.fullmatch(r"(git\+)?(https?|file|ssh)://\S+", source)
    if not is_address and not (source.startswith("/") and ARCHIVE.search(source)):
        raise InputError(
            f"--source is an address from which Colab can fetch a wheel or a git repository, "
            f"such as https://example.org/you/coursekit, not {source!r:.80}."
        )
    return source if source.startswith("git+") or ARCHIVE.search(source) else f"git+{source}"


def move_in(packed: str) -> None:
    """On Colab, make the course's folder and work there. Anywhere else, the notebook is in one already."""
    if "google.colab" not in sys.modules:
        return
    root = (DRIVE if DRIVE.is_dir() else RUNTIME) / FOLDER
    if DRIVE.is_dir() and (RUNTIME / FOLDER).is_dir():  # Drive was mounted after some work was done
        _bring_along(RUNTIME / FOLDER, root)
    for name, text in json.loads(zlib.decompress(base64.b64decode(packed))).items():
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise InputError("This cell is damaged. Take a new copy of the notebook.")
        write_text(root / name, text) if text else (root / name).unlink(missing_ok=True)
    (root / "notebooks").mkdir(exist_ok=True)
    chdir(root / "notebooks")
    print(
        f"Ready. Your progress is kept in your Drive, in the folder {FOLDER}."
        if DRIVE.is_dir()
        else "Ready. Your progress will end with this runtime. To keep it, click the folder on the left, "
        "choose Mount Drive, and run this cell and the next code cell again."
    )


def _bring_along(runtime: Path, drive: Path) -> None:
    """Marks are joined. Of two other files with one name, Drive's keeps the name, and neither is lost."""
    for file in sorted(filter(Path.is_file, runtime.rglob("*"))):
        name, content = file.relative_to(runtime), file.read_bytes()
        target = drive / name
        if name.parts[:2] == (STATE_FOLDER, "progress"):
            with suppress(InputError):  # a damaged record is left as it is
                note_attempt(target, load_entry(file) or Entry(0))
                file.unlink()  # or running this cell again would bring back an older answer
        elif not target.exists():
            write_bytes(target, content)
        elif name.parts[0] == "notebooks" and target.read_bytes() != content:
            other = target.with_stem(f"{target.stem}-{hashlib.sha256(content).hexdigest()[:4]}")
            write_bytes(other, content)
            print(f"Your Drive has another {target.name}, so this runtime's is saved as {other.name}.")
