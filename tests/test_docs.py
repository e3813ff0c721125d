"""The manual's examples run."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, coursekit, coursekit_json, write_notebook


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "code", re.findall(r"```python\n(.*?)```", page("games.md"), re.DOTALL), ids=lambda _: ""
)
def test_the_python_examples(code, tmp_path):
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def write_example_course(folder):
    for name, text in re.findall(
        r"^`([\w/.]+)`\n\n```\w+\n(.*?)```", page("authoring.md"), re.DOTALL | re.MULTILINE
    ):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_an_instructors_own_lesson(tmp_path):
    write_example_course(tmp_path)
    assert coursekit("build", cwd=tmp_path).returncode == 0
    assert coursekit("build", "--solved", "solved", cwd=tmp_path).returncode == 0
    assert coursekit_json("check", tmp_path / "notebooks" / "50_steps.ipynb")["score"] == 0
    assert coursekit_json("check", tmp_path / "solved" / "50_steps.ipynb")["score"] == 2
    handed_in = write_notebook(
        tmp_path / "inbox" / "ada.ipynb", "def steps(path): return len(path[1:])"
    ).parent
    options = [
        "--lesson",
        "50",
        "--out",
        "results",
        "--course",
        ".",
        *["--trust"] * (not shutil.which("bwrap")),
    ]
    assert coursekit_json("grade", handed_in, *options, cwd=tmp_path)["students"][0]["score"] == 2
    assert coursekit("handout", "handout", cwd=tmp_path).returncode == 0
    assert coursekit_json("check", tmp_path / "handout" / "notebooks" / "50_steps.ipynb")["max_score"] == 2
