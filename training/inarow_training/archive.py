"""Our files of arrays: NumPy's `.npz`, with the name and the version of a format."""

import io
import zipfile
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERSION = 1


def encode(kind: str, **arrays: Any) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, format=f"inarow-{kind}", version=VERSION, **arrays)
    return file.getvalue()


def decode(file: bytes, kind: str) -> dict[str, NDArray[Any]]:
    try:
        arrays = dict(np.lib.npyio.NpzFile(io.BytesIO(file)))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError):
        arrays = {}
    if str(arrays.pop("format", None)) != f"inarow-{kind}":
        raise ValueError(f"this is damaged, or not a {kind} file")
    if (version := arrays.pop("version")) > VERSION:
        raise ValueError(f"format version {version} needs a newer inarow")
    return arrays
