import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_home():
    """Keep the tests out of the developer's own Jupyter settings and progress."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name in (
            "JUPYTER_CONFIG_DIR",
            "JUPYTER_DATA_DIR",
            "JUPYTER_RUNTIME_DIR",
            "IPYTHONDIR",
            "XDG_DATA_HOME",
        ):
            patch.setenv(name, str(Path(home, name)))
        yield


@pytest.fixture
def my_course(tmp_path):
    """A learner's fresh copy of the course."""
    from coursekit.course.start import copy_course

    copy_course(tmp_path / "my-course")
    return tmp_path / "my-course"
