import heapq
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.kernels.heap import new_heap, pop, push


@given(st.lists(st.none() | st.integers(0, 20), max_size=80))
def test_the_heap_agrees_with_heapq(operations):
    heap, size, peer = new_heap(80), 0, []
    for priority in operations:
        if priority is not None:
            size = push(heap, size, float(priority), -priority)
            heapq.heappush(peer, priority)
        elif peer:
            lowest = heapq.heappop(peer)
            assert (heap[0].priority, heap[0]["item"]) == (lowest, -lowest)
            size = pop(heap, size)
        assert size == len(peer)


@pytest.mark.full
def test_the_cache_is_used_and_notices_a_change_two_files_away(tmp_path):
    package = tmp_path / "toy"
    package.mkdir()
    header = "from coursekit.kernels.jit import kernel\n"
    (package / "__init__.py").touch()
    (package / "constants.py").write_text("BONUS = 1")
    (package / "rule.py").write_text(
        header + "from .constants import BONUS\n@kernel\ndef rule(x): return x + BONUS"
    )
    (package / "top.py").write_text(
        header + "from toy.rule import rule\n@kernel\ndef top(x): return 2 * rule(x)"
    )

    def run(cache):
        code = "from toy.top import top; print(top(10), sum(top.dispatcher.stats.cache_hits.values()))"
        environment = os.environ | {"COURSEKIT_CACHE": str(cache)}
        return subprocess.check_output(
            [sys.executable, "-B", "-c", code], cwd=tmp_path, env=environment, text=True
        ).split()

    assert run(tmp_path / "cache") == ["22", "0"]
    assert run(tmp_path / "cache") == ["22", "1"]
    (package / "constants.py").write_text("BONUS = 5")
    assert run(tmp_path / "cache") == ["30", "0"]
    assert len(list((tmp_path / "cache" / "kernels").iterdir())) == 2  # the stale folders are gone
    assert run(package / "top.py" / "unwritable") == ["30", "0"]
    assert not list(package.rglob("*.nb?"))


def test_importing_every_game_leaves_the_compiler_alone():
    code = "import sys; from coursekit import games; [*map(games.spec, games.GAMES)]"
    code += "; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
