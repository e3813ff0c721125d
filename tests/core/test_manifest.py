"""Which of a course's own files a lesson needs."""

import pytest

from coursekit.core.manifest import with_imports


@pytest.mark.parametrize("name", ["helper", "मदद"])
@pytest.mark.parametrize(
    ("source", "is_needed"),
    [
        ("import {}", True),
        ("import os,{} as h", True),
        ("import {}, os", True),
        ("import os, \\\n    {}# why", True),
        ("x = 1; import {};y = 2", True),
        ("x = 1,\nfrom {} import *", True),
        ("def f():\n\tfrom\t{}\\\nimport a", True),
        ("import {}s", False),
        ("from os import path, {}", False),
        ("# import {}", False),
    ],
)
def test_an_import_is_found_however_it_is_written(tmp_path, name, source, is_needed):
    lesson, module = tmp_path / "lesson.py", tmp_path / f"{name}.py"
    lesson.write_text(source.format(name), encoding="utf-8")
    module.touch()
    assert with_imports([lesson]) == [lesson, *[module] * is_needed]
