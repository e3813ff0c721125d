"""The one numba decorator, with a cache that cannot go stale."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from coursekit.kernels.cache import cache_folder
from coursekit.kernels.storage import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# numba's `int` keeps a small or unsigned type as it is, and mixing those with others gives floats.
# These also hide a literal, for each value of which a kernel would be compiled again.
whole = cast(Callable[[Any], int], np.int64)
truth = cast(Callable[[Any], bool], np.bool_)
single = cast(Callable[[Any], float], np.float32)


def inlined(function: Function) -> Function:
    """A kernel that is copied into each caller. That saves a call, and costs compiling time."""
    return kernel(function, forceinline=True)


def kernel(function: Function, **options: Any) -> Function:
    """Compile `function` on its first call. It may not allocate: the caller provides every array."""
    # Without numba's runtime there is no reference counting on each array passed to a helper.
    compiled = numba.njit(function, _nrt=False, no_cfunc_wrapper=True, error_model="numpy", **options)
    if cache_folder(function.__module__):
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)
