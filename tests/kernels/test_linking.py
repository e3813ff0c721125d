"""Kernels that are compiled as parts behave as they do when numba compiles each on its own."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from coursekit.kernels import dispatchers
from coursekit.kernels.jit import inlined, kernel

pytestmark = pytest.mark.skipif(
    numba.version_info.short not in dispatchers.LINKED_ON, reason="this numba compiles in its own way"
)

PAIR = np.dtype([("small", np.int8), ("inner", [("values", np.float32, 3)])])


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    monkeypatch.setattr(dispatchers, "cache_folder", lambda module: None)


@pytest.mark.parametrize("linked_on", [dispatchers.LINKED_ON, set()], ids=["parts", "another numba"])
def test_a_record_is_changed_in_place_and_an_error_comes_out(monkeypatch, capsys, linked_on):
    monkeypatch.setattr(dispatchers, "LINKED_ON", linked_on)

    @kernel
    def add(pair, place, amount):
        if place > 2:
            raise IndexError("no such place")
        pair.inner.values[place] += amount
        print(place)

    fill, pairs = kernel(lambda pair, place: (add(pair, 0, 0.5), add(pair, place, 2.0))), np.zeros(2, PAIR)
    fill(pairs[1], 2)
    assert pairs["inner"]["values"].tolist() == [[0, 0, 0], [0.5, 0, 2]]
    assert capsys.readouterr().out.split() == ["0", "2"]
    with pytest.raises(IndexError, match="no such place"):
        fill(pairs[0], 3)


def test_a_helper_is_compiled_once_for_all_constants_and_for_python():
    scaled = kernel(lambda x, factor, negated: -x * factor if negated else x * factor)
    total = kernel(lambda x: scaled(x, 2, False) + scaled(x, 30, True))
    assert (total(1), scaled.dispatcher.signatures) == (-28, [])
    assert (scaled(5, 3, True), numba.njit(lambda: scaled(1, 7, False))()) == (-15, 7)
    assert len(scaled._numba_type_.dispatcher.signatures) == 1


@kernel
def fibonacci(n, first):
    return first if n < 2 else fibonacci(n - 1, 1) + fibonacci(n - 2, first)


@kernel
def is_even(n):
    return True if n == 0 else is_odd(n - 1)


@kernel
def is_odd(n):
    return False if n == 0 else is_even(n - 1)


def test_a_kernel_may_call_itself_but_a_circle_is_refused():
    assert fibonacci(10, 1) == 89
    with pytest.raises(numba.TypingError, match="must call itself"):
        is_even(4)


@pytest.mark.full
def test_a_new_entry_links_saved_parts_and_a_saved_entry_needs_no_compiler(tmp_path):
    (tmp_path / "toy.py").write_text(
        "from coursekit.kernels.jit import kernel\n"
        "@kernel\ndef low(x): print(x); return min(x, 5)\n"
        "@kernel\ndef middle(x): return low(x) + 1\n"
        "@kernel\ndef top(x): return middle(x) * low(3)\n"
    )

    def run(code):
        command = [sys.executable, "-B", "-W", "error", "-c", f"import sys; from toy import *; print({code})"]
        environment = os.environ | {"COURSEKIT_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert run("middle(9)") == ["9", "6"]
    assert run("top(9), len(middle._numba_type_.dispatcher.stats.cache_hits)") == ["9", "3", "18", "1"]
    assert run("top(1), 'numba.np.linalg' in sys.modules") == ["1", "3", "6", "False"]


def test_a_part_that_reaches_an_address_is_not_fit_to_be_saved():
    large = np.arange(200_000)  # numba reads an array of this size in place
    low = kernel(lambda i: large[i])
    middle = kernel(lambda i: low(i) + 1)
    assert middle(7) == 8
    (part,) = middle._numba_type_.dispatcher.overloads.values()
    assert part.library.has_dynamic_globals


def test_a_large_part_is_optimised_once_and_serves_every_kind_of_caller(monkeypatch):
    monkeypatch.setattr("coursekit.kernels.linking.LARGE", 0)
    square = kernel(lambda x: x * x)
    left, right = kernel(lambda x: square(x) + 1), inlined(lambda x: square(x) - 1)
    both = kernel(lambda x: left(x) * right(x))
    assert (both(3), left(3), right(3), numba.njit(lambda x: both(x) + left(x))(3)) == (80, 10, 8, 90)
    (part,) = both._numba_type_.dispatcher.overloads.values()
    assert (len(part.library.rough), len(part.library.optimised)) == (0, 3)


def test_numbas_own_functions_can_call_a_kernel_that_python_has_called():
    """An entry's copy of a part may take its arguments in another way, so no other code may find it."""
    program = """
import numba
from coursekit.games.football import Pitch
from coursekit.games.football.agents.alphabeta import key_of

state = Pitch().kickoff().play("0 3")
arguments = state.pitch.record, state.record()
key = key_of(*arguments)
twice = numba.njit(lambda pitch, position: (key_of(pitch, position), key_of(pitch, position)))
assert twice(*arguments) == (key, key)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
