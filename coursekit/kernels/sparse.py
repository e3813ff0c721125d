"""Multiplying by a matrix when nearly all inputs are 0, which comes down to adding up some of its rows."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coursekit.kernels.jit import inlined, kernel

CACHE_LINE = 16  # float32s

Array = NDArray[np.float32]
Floats = Any  # a contiguous float32 array
Integers = Any


class _AddColumns:
    """`add_rows` for `lanes` columns, from `column` on. The matrix begins at `weights[start]`.

    numba would store the sums after each row. Written in LLVM's own language they stay in registers, which is
    several times as fast. LLVM fits the vectors to whatever processor it finds.
    """

    def __init__(self, lanes: int) -> None:
        self.lanes = lanes

    def __call__(
        self, sums: Floats, weights: Floats, start: int, rows: Integers, levels: Floats, column: int
    ) -> None:
        for row, level in zip(rows, levels, strict=False):
            first = start + int(row) * len(sums) + column
            sums[column : column + self.lanes] += level * weights[first : first + self.lanes]

    @cached_property
    def _numba_type_(self) -> Any:
        """What a kernel calls in place of the above."""
        from numba import types
        from numba.core.registry import cpu_target
        from numba.extending import intrinsic

        def typed(_, sums, weights, start, rows, levels, column):  # type: ignore[no-untyped-def]
            return types.none(sums, weights, types.int64, rows, levels, types.int64), self._write

        self._intrinsic = intrinsic(typed)  # numba keeps only a weak reference
        cpu_target.typing_context.refresh()
        return cpu_target.typing_context.resolve_value_type(self._intrinsic)

    def _write(self, context: Any, code: Any, signature: Any, arguments: Any) -> None:
        from llvmlite import ir  # type: ignore[import-untyped]
        from numba.core import cgutils

        sums, weights, start, rows, levels, column = (
            context.make_array(kind)(context, code, value) if hasattr(kind, "ndim") else value
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        vector = ir.VectorType(ir.FloatType(), self.lanes)
        all_first = ir.Constant(ir.VectorType(ir.IntType(32), self.lanes), None)

        def vector_at(array: Any, index: Any) -> Any:
            return code.bitcast(code.gep(array.data, [index]), vector.as_pointer())

        total = cgutils.alloca_once_value(code, code.load(vector_at(sums, column), align=4))
        with cgutils.for_range(code, rows.nitems) as loop:
            row, level = (code.load(code.gep(array.data, [loop.index])) for array in (rows, levels))
            first = code.add(code.mul(code.sext(row, start.type), sums.nitems), code.add(start, column))
            alone = code.insert_element(vector(None), level, ir.IntType(32)(0))
            spread = code.shuffle_vector(alone, alone, all_first)
            product = code.fmul(spread, code.load(vector_at(weights, first), align=4))
            code.store(code.fadd(code.load(total), product), total)
        code.store(code.load(total), vector_at(sums, column), align=4)


_add_64, _add_32, _add_1 = _AddColumns(64), _AddColumns(32), _AddColumns(1)


@inlined
def add_rows(sums: Floats, weights: Floats, start: int, rows: Integers, levels: Floats) -> None:
    """Add `levels[i]` times row `rows[i]` of a matrix that is as wide as `sums`, for each i."""
    column = 0
    while column < len(sums):
        if column + 64 <= len(sums):
            _add_64(sums, weights, start, rows, levels, column)
            column += 64
        elif column + 32 <= len(sums):
            _add_32(sums, weights, start, rows, levels, column)
            column += 32
        else:
            _add_1(sums, weights, start, rows, levels, column)
            column += 1


def aligned(numbers: Array) -> Array:
    """A flat copy that begins where a line of the processor's cache does, so that rows load faster."""
    room = np.empty(numbers.size + CACHE_LINE, np.float32)
    copy = room[-room.ctypes.data // room.itemsize % CACHE_LINE :][: numbers.size]
    copy[:] = numbers.ravel()
    return copy


class OnesMatrix(NamedTuple):
    """A matrix of 0s and 1s that `algorithms.neural` can take as a batch of inputs.

    Row i has its 1s in the columns `places[starts[i] : starts[i + 1]]`.
    """

    places: Integers
    starts: Integers
    columns: int

    def __matmul__(self, weights: Array) -> Array:
        product = np.zeros((len(self.starts) - 1, weights.shape[1]), np.float32)
        _multiply(self.places, self.starts, np.ones(self.columns, np.float32), aligned(weights), product)
        return product

    @property
    def T(self) -> "OnesMatrix":
        starts = np.zeros(self.columns + 2, np.int64)
        _transpose(self.places, self.starts, places := np.empty_like(self.places), starts)
        return OnesMatrix(places, starts[:-1], len(self.starts) - 1)

    def column_means(self) -> Array:
        return (np.bincount(self.places, minlength=self.columns) / (len(self.starts) - 1)).astype(np.float32)

    def less(self, row: Array) -> "ShiftedMatrix":
        """With this taken away from each row."""
        return ShiftedMatrix(self, np.ones(len(self.starts) - 1, np.float32), row)


class ShiftedMatrix(NamedTuple):
    """`ones - np.outer(column, row)`. It is never worked out, since it would not be sparse."""

    ones: OnesMatrix
    column: Array
    row: Array

    def __matmul__(self, weights: Array) -> Array:
        return self.ones @ weights - np.outer(self.column, self.row @ weights)

    @property
    def T(self) -> "ShiftedMatrix":
        return ShiftedMatrix(self.ones.T, self.row, self.column)


@kernel
def _multiply(places: Integers, starts: Integers, ones: Floats, weights: Floats, product: Floats) -> None:
    for i in range(len(product)):
        add_rows(product[i], weights, 0, places[starts[i] : starts[i + 1]], ones)


@kernel
def _transpose(places: Integers, starts: Integers, new_places: Integers, new_starts: Integers) -> None:
    """A counting sort. Each start is first kept one place late, and is moved up as its row is filled."""
    for i in range(starts[-1]):
        new_starts[places[i] + 2] += 1
    for column in range(2, len(new_starts)):
        new_starts[column] += new_starts[column - 1]
    for row in range(len(starts) - 1):
        for column in places[starts[row] : starts[row + 1]]:
            new_places[new_starts[column + 1]] = row
            new_starts[column + 1] += 1
