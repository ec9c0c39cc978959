"""Calls into the libraries that are built from native/."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np

from . import BUILD


class NativeLibrary:
    """By convention every parameter there is a pointer or a size_t, so no signature is written twice."""

    def __init__(self, stem: str, build: Path = BUILD) -> None:
        self._library = ctypes.CDLL(str(build / "tests" / "bench" / f"{stem}.so"))

    def call(self, name: str, returns: Any, *arguments: object) -> Any:
        """`returns` is a ctypes type or None. Arrays and structures go by address."""
        function = getattr(self._library, name)
        function.restype = returns
        return function(*map(_argument, arguments))


def _argument(value: object) -> object:
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise ValueError("native code needs a contiguous array")
        return ctypes.c_void_p(value.ctypes.data)
    if isinstance(value, ctypes.Structure):
        return ctypes.byref(value)
    return ctypes.c_size_t(value) if isinstance(value, int) else value
