"""Saving and loading machine code. A damaged or full cache costs time, and nothing else.

numba trusts its files: a damaged one stops every later run, or is executed. Ours carry a checksum.
"""

import hashlib
import logging
import pickle
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching

from coursekit.core.files import kernel_cache
from coursekit.kernels.cache import cache_folder

CHECKSUM_BYTES = hashlib.sha256().digest_size


class _Locator:
    """Always the module's own folder. numba would move on to places where the code can go stale."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self.function, self._py_file = function, file

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(cache_folder(self.function.__module__))

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> None:
        """The folder's name is a hash of the sources."""

    def get_disambiguator(self) -> str:
        return str(self.function.__code__.co_firstlineno)


class Results(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Files(caching.IndexDataCacheFile):  # type: ignore[misc]
    """A file that is damaged counts as missing, so it is replaced. A link's target is never written to."""

    def save(self, key: Any, code: Any) -> None:
        super().save(key, (key, code))

    def load(self, key: Any) -> Any:
        saved_key, code = super().load(key) or (None, None)
        return code if saved_key == key else None  # a new index may give an old file to another signature

    def _load_index(self) -> Any:
        return self._load_data(self._index_name) or {}

    def _save_index(self, index: Any) -> None:
        self._save_data(self._index_name, index)

    def _load_data(self, name: str) -> Any:
        try:
            content = Path(self._data_path(name)).read_bytes()
        except OSError:
            return None
        checksum, pickled = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
        return pickle.loads(pickled) if hashlib.sha256(pickled).digest() == checksum else None

    def _dump(self, value: Any) -> bytes:
        pickled: bytes = super()._dump(value)
        return hashlib.sha256(pickled).digest() + pickled


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = Results

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, source_stamp=None)

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except OSError as error:
            _report_once(kernel_cache(), error.strerror)


@cache
def _report_once(folder: Path, cause: str) -> None:
    logging.getLogger(__name__).warning(
        f"Compiled code cannot be saved in {folder} ({cause}). This run goes on, but the next must compile "
        "again. Make room there, or set COURSEKIT_CACHE to another folder."
    )
