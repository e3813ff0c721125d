"""The stamp in a handout's notebooks, which keeps `check.solution` off wherever they are moved."""

import contextlib
import json
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.core.files import read_json
from coursekit.course.folder import Lesson
from coursekit.grading.written import with_questions

KEY, MAX_MEGABYTES = "coursekit_handout", 100


def stamped(lesson: Lesson) -> str:
    """The text of the lesson's notebook, with its written questions, and its number in its metadata."""
    file = lesson.file("notebooks")
    match notebook := read_json(file, MAX_MEGABYTES):
        case {"metadata": dict(metadata), "cells": list(cells)}:
            metadata[KEY] = lesson.number
            notebook["cells"] = with_questions(cells, lesson.paper.questions)
            return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    raise InputError(f"{file}: this is not a notebook.")


def holds_handout(folder: Path, lesson: Lesson) -> bool:
    """Whether a notebook here was handed out as this lesson. A kernel knows its folder, not its notebook."""
    for file in folder.glob("*.ipynb"):
        with contextlib.suppress(InputError, LookupError, TypeError):
            if read_json(file, MAX_MEGABYTES)["metadata"][KEY] == lesson.number:
                return True
    return False
