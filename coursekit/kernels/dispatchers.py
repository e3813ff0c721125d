"""Setting numba up for one kernel: its options, its cache and the stop button."""

from collections.abc import Callable
from typing import Any

import numba

from coursekit.kernels.cache import cache_folder
from coursekit.kernels.stopping import stoppable
from coursekit.kernels.storage import KernelCache

LINKED_ON = {(0, 68)}  # any other numba compiles in its own way, which gives the same results more slowly

# Without numba's runtime there is no reference counting on each array passed to a helper.
OPTIONS = {"nopython": True, "_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}


def dispatcher(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """What compiles the function for the types of each call, and then calls it."""
    if numba.version_info.short not in LINKED_ON:
        return _equipped(numba.jit(function, **OPTIONS | options), KernelCache)
    from coursekit.kernels.linking import Entry, EntryCache, Part, PartCache

    return _equipped(Entry(_equipped(Part(function, OPTIONS | options), PartCache)), EntryCache)


def _equipped(compiled: Any, cache: type[KernelCache]) -> Any:
    compiled.compile = stoppable(compiled.compile)
    if cache_folder(compiled.py_func.__module__):
        compiled._cache = cache(compiled.py_func)
    return compiled
