"""The arrays that learners look numbers up in."""

from collections.abc import Iterator
from typing import Any

import numpy as np

_look_up = np.ndarray.__getitem__


class Table(np.ndarray[Any, Any]):
    """An array whose entries come out as Python's numbers. Make one with `array.view(Table)`.

    numpy's own integers wrap round, cannot be saved as JSON, and make `statistics.mean` round down.
    """

    def __getitem__(self, index: Any) -> Any:
        found = _look_up(self, index)
        if isinstance(found, np.integer):
            return int(found)
        return float(found) if isinstance(found, np.floating) else found

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.ndim == 1 else super().__iter__()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What numpy computes from a table is an ordinary array, unless it holds integers."""
        if return_scalar:
            return _look_up(array, ())
        return array.view(Table) if array.dtype.kind in "iu" else array

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def min(self, *arguments: Any, **options: Any) -> Any:
        return self._reduced(np.ndarray.min, *arguments, **options)

    def max(self, *arguments: Any, **options: Any) -> Any:
        return self._reduced(np.ndarray.max, *arguments, **options)

    def sum(self, *arguments: Any, **options: Any) -> Any:
        return self._reduced(np.ndarray.sum, *arguments, **options)

    def _reduced(self, reduction: Any, *arguments: Any, **options: Any) -> Any:
        """numpy's own calls always name an axis, and rely on getting one of its numbers back."""
        result = reduction(self, *arguments, **options)
        return result if arguments or options else result.item()
