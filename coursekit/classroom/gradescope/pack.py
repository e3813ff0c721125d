"""Writing the autograder zip."""

import base64
import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from coursekit.classroom.seed import VERSION as SEED_VERSION
from coursekit.classroom.seed import new_seed
from coursekit.core.errors import InputError
from coursekit.core.files import write_bytes
from coursekit.core.manifest import MANIFEST
from coursekit.core.parallel import PACKAGE
from coursekit.course.folder import Course
from coursekit.grading.bundles import game_entries

SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(out: str | Path, lesson: str, course: Course) -> None:
    """The zip holds the private seed. Written over an earlier one, it keeps that seed."""
    out, chosen = Path(out), course.lesson(lesson)
    paper = chosen.paper
    seed = {
        "format": "coursekit seed",
        "version": SEED_VERSION,
        "lesson": chosen.number,
        "seed": _seed_for(out),
    }
    files = {name: Path(__file__).with_name(name).read_bytes() for name in SCRIPTS}
    files |= {"seed.json": json.dumps(seed).encode()}
    files |= {f"course/{name}": content for name, content in paper.bundle()}
    manifest = chosen.as_toml(is_public=False) + game_entries(course.game_names)
    files[f"course/{MANIFEST}"] = manifest.encode()
    files[f"coursekit-{metadata.version('coursekit')}-py3-none-any.whl"] = _wheel()
    write_bytes(out, _zipped(files))


def _seed_for(out: Path) -> int:
    if not out.exists():
        return new_seed()
    try:
        with zipfile.ZipFile(out) as earlier:
            return int(json.loads(earlier.read("seed.json"))["seed"])
    except (zipfile.BadZipFile, OSError, KeyError, ValueError) as error:
        raise InputError(
            f"{out}: this exists and is not an autograder of ours. Choose another name."
        ) from error


def _wheel() -> bytes:
    """The library as it is installed here, without the bundled course and its solutions."""
    info = f"coursekit-{metadata.version('coursekit')}.dist-info"
    paths = (p for p in sorted(PACKAGE.rglob("*")) if p.is_file())
    names = {path: path.relative_to(PACKAGE.parent) for path in paths}
    files = {
        n.as_posix(): p.read_bytes()
        for p, n in names.items()
        if not {"bundled", "__pycache__"} & set(n.parts)
    }
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{info}/{name}"] = (metadata.distribution("coursekit").read_text(name) or "").encode()
    record = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in files.items()]
    return _zipped(files | {f"{info}/RECORD": "\n".join([*record, f"{info}/RECORD,,\n"]).encode()})


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, whose permissions these are
            member.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
