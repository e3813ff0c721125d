import compileall
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from pkgutil import iter_modules

import pytest
from hypothesis import settings

from coursekit import games
from coursekit.core.files import kernel_cache
from coursekit.core.parallel import PACKAGE
from coursekit.grading import diagnosis

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
diagnosis.SECONDS = 60  # so that the cause which is found does not depend on the machine's speed


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Compile each game once, before the workers start, or each of them would compile it again."""
    workers = session.config.getoption("numprocesses", None)
    is_whole = session.config.args_source == pytest.Config.ArgsSource.TESTPATHS  # a few files need few games
    if workers and is_whole and not hasattr(session.config, "workerinput"):
        compileall.compile_dir(PACKAGE, quiet=1)  # as an install does, even if Python keeps no bytecode
        packages = [package.name for package in iter_modules(games.__path__, f"{games.__name__}.")]
        programs = [f"import {name} as game; getattr(game, 'warm_up', list)()" for name in packages]
        with ThreadPoolExecutor(workers) as pool:
            list(
                pool.map(
                    lambda program: subprocess.run([sys.executable, "-c", program], check=False), programs
                )
            )


@pytest.fixture(scope="session", autouse=True)
def private_home():
    """Keep the tests out of the developer's own Jupyter settings and progress."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        pytest.MonkeyPatch.context() as patch,
    ):
        if sys.platform == "win32":  # where the cache would move with the data, and be compiled again
            patch.setenv("COURSEKIT_CACHE", str(kernel_cache().parent))
        jupyter = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
        for name in (*jupyter, "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(Path(home, name)))
        yield


@pytest.fixture
def my_course(tmp_path):
    """A learner's fresh copy of the course."""
    from coursekit.course.start import copy_course

    copy_course(tmp_path / "my-course")
    return tmp_path / "my-course"
