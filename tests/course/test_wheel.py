import os
import subprocess
import sys
import zipfile

import pytest

from tests.support import COURSE, ROOT


@pytest.mark.full
def test_the_wheel_works_outside_the_checkout_and_is_never_written_to(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    installed = set(site.rglob("*"))

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert str(site) in python(
        "-c", "from coursekit.core.manifest import bundled_root; print(bundled_root())"
    )
    python("-m", "coursekit", "start", "--no-lab")
    assert len(list(tmp_path.glob("my-course/notebooks/*.ipynb"))) == len(COURSE.lessons)
    python("-m", "coursekit", "build", "--solved", "solved")
    assert "Total: 3 / 3" in python("-m", "coursekit", "check", "solved/00_welcome.ipynb")
    python("-m", "coursekit", "play", "gems", "--replay", "game.html")
    assert "1 / 1" in python("-c", "import coursekit; coursekit.lesson(0)('in_the_garden', 'wins')")
    assert set(site.rglob("*")) == installed
