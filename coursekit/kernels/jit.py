"""The one numba decorator, with a cache that cannot go stale.

numba's own cache watches only the file that defines a function, so it would keep running an old
rule after a change in a callee elsewhere. Here each module's cache folder is named after all the
source that the module can reach. The folder is the user's, so read-only installs work too.
"""

import ast
import contextlib
import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

from coursekit.core.files import kernel_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# numba's `int` keeps a small or unsigned type as it is, and mixing those with others gives floats.
whole = cast(Callable[[Any], int], np.int64)
single = cast(Callable[[Any], float], np.float32)

UNUSED_SECONDS = 30 * 24 * 3600  # after this, a folder probably belongs to a removed install


def inlined(function: Function) -> Function:
    """A kernel that is copied into each caller. That saves a call, and costs compiling time."""
    return kernel(function, forceinline=True)


def kernel(function: Function, **options: Any) -> Function:
    """Compile `function` on its first call. It may not allocate: the caller provides every array."""
    folder = _cache_folder(function.__module__)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        # Without numba's runtime there is no reference counting on each array passed to a helper.
        compiler = numba.njit(
            cache=folder is not None, _nrt=False, no_cfunc_wrapper=True, error_model="numpy", **options
        )
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = usual


@cache
def _cache_folder(module: str) -> Path | None:
    """Where this version of the module keeps its machine code, or None if nowhere is writable."""
    file = Path(getattr(sys.modules[module], "__file__", None) or "")
    if not file.is_file():
        return None
    sources = [path.read_bytes() for path in sorted(_reachable(module, file))]
    owner = f"{module}-{_digest(bytes(file), numba.__file__.encode())}"  # installs must not evict each other
    folder = kernel_cache() / f"{owner}-{_digest(numba.__version__.encode(), *sources)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
    except OSError:
        return None
    for other in folder.parent.iterdir():
        with contextlib.suppress(OSError):  # another process may be tidying too
            abandoned = time.time() - other.stat().st_mtime > UNUSED_SECONDS
            if other != folder and (other.name.startswith(owner) or abandoned):
                shutil.rmtree(other)
    return folder


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def _reachable(module: str, file: Path) -> set[Path]:
    """The module's file, and every file of its package that it imports, however indirectly."""
    package = module.partition(".")[0]
    root = file.parents[module.count(".") + (file.name == "__init__.py")]
    found, waiting = {file}, [file]
    while waiting:
        for name in _imports(waiting.pop(), root):
            stem = root.joinpath(*name.split("."))
            for path in (stem.with_suffix(".py"), stem / "__init__.py"):
                if name.partition(".")[0] == package and path not in found and path.is_file():
                    found.add(path)
                    waiting.append(path)
    return found


def _imports(file: Path, root: Path) -> Iterator[str]:
    """Every dotted name in the file's imports that might be a module."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            here = ".".join(file.parent.relative_to(root).parts)
            source = resolve_name("." * node.level + (node.module or ""), here)
            yield source
            yield from (f"{source}.{alias.name}" for alias in node.names)
