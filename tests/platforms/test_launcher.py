"""What run.py asks of uv on each kind of machine."""

import pytest
from packaging.specifiers import SpecifierSet

from run import options_for

START = ["coursekit", "start"]


def test_an_intel_mac_gets_a_python_for_which_numba_has_wheels():
    (wanted,) = (o for o in options_for(START, "darwin", "x86_64", "/a") if o.startswith("--python="))
    versions = SpecifierSet(wanted.removeprefix("--python="))
    assert list(versions.filter(["3.9.6", "3.11.0", "3.13.9", "3.14.0"])) == ["3.11.0", "3.13.9"]
    assert options_for(START, "darwin", "arm64", "/a") == ["--no-dev"]


@pytest.mark.parametrize(
    ("system", "folder", "is_copied"),
    [("win32", r"C:\Users\Zoë", True), ("win32", r"C:\Users\Zoe", False), ("linux", "/home/Zoë", False)],
)
def test_windows_gets_a_copy_if_its_python_may_misread_the_path(system, folder, is_copied):
    assert ("--no-editable" in options_for(START, system, "AMD64", folder)) == is_copied
