"""Python's values as the words of a command."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import SupportsIndex, TypedDict

from ._errors import Error

CellLike = str | Sequence[SupportsIndex]
"""A name such as `h8`, or a row and a column."""
Path = str | os.PathLike[str]


class Limits(TypedDict, total=False):
    """As in the protocol; times are in milliseconds."""

    nodes: int
    depth: int
    movetime: int
    btime: int
    wtime: int
    binc: int
    winc: int
    infinite: bool


def cell(value: CellLike) -> str:
    return (
        value if isinstance(value, str) else ",".join(str(operator.index(each)) for each in value)
    )


def cells(values: Iterable[CellLike]) -> str:
    return values if isinstance(values, str) else " ".join(map(cell, values))


def path(value: Path | None) -> str | None:
    if value is None:
        return None
    if any(quote in os.fspath(value) for quote in '"\u201c\u201d\uff02'):
        raise Error("file", f"{os.fspath(value)}: a path cannot hold a double quote")
    return f'"{os.fspath(value)}"'


def quoted(text: str) -> str:
    return " ".join(
        '"' + line.replace('"', '""') + '"'
        for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    )


def named(values: Mapping[str, object]) -> str:
    """Each name with its value, or alone for `True`. `None` and `False` are left out."""
    given = {
        name: value for name, value in values.items() if value is not None and value is not False
    }
    return " ".join(name if value is True else f"{name} {value}" for name, value in given.items())
