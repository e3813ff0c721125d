"""The zip in which Moodle or Canvas takes feedback back. Both go by the ids in its names."""

import html
import io
import json
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from coursekit.classroom.grades import Grade
from coursekit.classroom.students import Submission

PAGE, WARNING = "feedback.html", "# This is feedback, not your notebook. Do not save it over your work."


def for_the_zip(work: Submission, grade: Grade, page: str, lesson: str) -> tuple[str, str | bytes] | None:
    """A file's name and content. Only a settled mark goes back: Canvas makes a comment of each upload."""
    if grade.score is None or not work.id:
        return None
    return _for_moodle(work, page) if work.system == "moodle" else _for_canvas(work, grade, page, lesson)


def _for_moodle(work: Submission, page: str) -> tuple[str, str]:
    """Moodle cuts a folder's name at each underscore, and takes the second piece as the id."""
    name = re.sub(r"[\W_]+", " ", work.student).strip()
    return f"{name}_{work.id}_assignsubmission_file_/{PAGE}", page


def _for_canvas(work: Submission, grade: Grade, page: str, lesson: str) -> tuple[str, str | bytes] | None:
    """Canvas wants the id of one of the student's uploads, and gives the file that upload's name.

    So the feedback must be a file of the same kind, or it would not open.
    """
    uploads = [u for u in work.uploads if u.sequence and Path(u.name).suffix.lower() in WRAPPERS]
    if work.system != "canvas" or not uploads:
        return None
    upload = max(uploads, key=lambda u: (grade.file.startswith(u.name), u.sequence))
    suffix = Path(upload.name).suffix.lower()
    owner = "anon" if work.name.startswith("anon_") else "student" + re.sub(r"[\W_]", "", work.name)
    return f"{owner}_{work.id}_{upload.sequence}_feedback{suffix}", WRAPPERS[suffix](page, lesson)


def _body(page: str) -> str:
    return page.partition("<main>")[2].rpartition("</main>")[0]


def _as_text(page: str) -> str:
    text = re.sub(r"<[^>]*>", "", re.sub(r"</(div|p|h1|pre|summary)>", "\n", _body(page)))
    return "\n".join(line.strip() for line in html.unescape(text).splitlines() if line.strip())


def _notebook(page: str, lesson: str) -> str:
    output = {
        "output_type": "display_data",
        "metadata": {},
        "data": {"text/html": _body(page), "text/plain": _as_text(page)},
    }
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": WARNING,
        "outputs": [output],
    }
    return json.dumps({"cells": [cell], "metadata": {"title": lesson}, "nbformat": 4, "nbformat_minor": 4})


def _script(page: str, lesson: str) -> str:
    return "".join(f"# {line}\n" for line in [f"Feedback on {lesson}", *_as_text(page).splitlines()])


def _zip(page: str, lesson: str) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(PAGE, page)
    return content.getvalue()


WRAPPERS: dict[str, Callable[[str, str], str | bytes]] = {".ipynb": _notebook, ".py": _script, ".zip": _zip}
