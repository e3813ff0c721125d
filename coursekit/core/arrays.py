"""Arrays of numbers as text, for storing in JSON."""

import base64
import zlib
from typing import Any

import numpy as np


def pack(array: Any, dtype: str) -> str:
    """zlib's checksum comes along, so that damage is noticed."""
    return base64.b64encode(zlib.compress(np.asarray(array, dtype).tobytes(), level=1)).decode()


def unpack(text: str, dtype: str, count: int) -> Any:
    """Exactly `count` finite numbers, or a ValueError. It never inflates more than that."""
    inflater, size = zlib.decompressobj(), count * np.dtype(dtype).itemsize
    try:
        data = inflater.decompress(base64.b64decode(text, validate=True), max(size, 0) + 1)
    except zlib.error as error:
        raise ValueError("its numbers do not match their checksum") from error
    if len(data) != size or not inflater.eof or not np.isfinite(np.frombuffer(data, dtype)).all():
        raise ValueError("some of its numbers are missing or unusable")
    return np.frombuffer(data, dtype).copy()
