"""Validating arguments, and converting them for the native module."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Literal, NamedTuple, SupportsIndex, TypedDict

from ._errors import error

CellLike = str | Sequence[SupportsIndex]
"""A name such as `h8`, or a row and a column."""
Path = str | os.PathLike[str]
Duration = int | timedelta
"""A bare number is milliseconds."""
Pair = tuple[int, int]

MAX_SIDE = 32
MAX_CELLS = MAX_SIDE**2
MAX_MILLISECONDS = 10**12
MOVE = re.compile(r"(pass)(?![a-z0-9])|([a-z]{1,4})([0-9]{1,4})|([0-9]{1,4})[ ,]+([0-9]{1,4})")
SEPARATORS = re.compile(r"[\s,]*")


class Limits(TypedDict, total=False):
    """The limits of a search, as in the protocol."""

    nodes: int | None
    depth: int | None
    movetime: Duration | None
    btime: Duration | None
    wtime: Duration | None
    binc: Duration | None
    winc: Duration | None
    infinite: bool


class Options(TypedDict, total=False):
    """The protocol's options, and `weights`: a network or tables, as a path or as bytes."""

    level: int | str
    seed: int | Literal["random"]
    threads: int
    hash: int
    variety: int
    branches: bool
    stones: Literal["classic", "xo"]
    weights: Path | bytes
    book: Path | None
    remember: bool
    strategy: Path | None


class Asked(NamedTuple):
    nodes: int | None
    depth: int | None
    movetime: int | None
    clocks: list[tuple[int, int] | None]
    infinite: bool
    multipv: int | None
    only: list[Pair] | None
    excluded: list[Pair] | None


class Reading(NamedTuple):
    rule: str | None
    number: int | None
    moves: int | None
    chess: bool
    encoding: str | None


def integer(name: str, value: object, low: int, high: int, code: str = "out-of-range") -> int:
    if not isinstance(value, SupportsIndex) or getattr(value, "ndim", 0) > 0:
        kind = "syntax" if code == "out-of-range" else code
        raise error(kind, f"{name} must be a whole number, not {value!r}")
    if not low <= (number := operator.index(value)) <= high:
        raise error(code, f"{name} must be {low} to {high}, not {number}")
    return number


def optional(name: str, value: object, low: int, high: int) -> int | None:
    return None if value is None else integer(name, value, low, high)


def milliseconds(name: str, value: Duration | None) -> int | None:
    count = value // timedelta(milliseconds=1) if isinstance(value, timedelta) else value
    return optional(name, count, 0, MAX_MILLISECONDS)


def _pair(row: object, col: object) -> Pair:
    return integer("a row", row, 0, MAX_SIDE - 1), integer("a column", col, 0, MAX_SIDE - 1)


def _move_string(text: str) -> list[Pair | None]:
    if not SEPARATORS.fullmatch(MOVE.sub("", text.lower())):
        raise error("syntax", f"expected moves such as h8 or h8i9, not {text!r}")
    found: list[Pair | None] = []
    for is_pass, letters, number, row, col in MOVE.findall(text.lower()):
        if letters:
            digits = (ord(letter) - ord("a") + 1 for letter in reversed(letters))
            row, col = int(number) - 1, sum(it * 26**place for place, it in enumerate(digits)) - 1
        found.append(None if is_pass else _pair(int(row), int(col)))
    return found


def move(value: object) -> Pair | None:
    """Parses one move; `None` is a pass."""
    if isinstance(value, str):
        if len(found := _move_string(value)) == 1:
            return found[0]
    elif _is_list(value) and isinstance(value, Iterable) and len(numbers := list(value)) == 2:
        return _pair(*numbers)
    raise error("syntax", f"a cell is a name, or a row and a column, not {value!r}")


def moves(values: object) -> list[Pair | None]:
    """Parses a move string or a list of cells."""
    if isinstance(values, str):
        return _move_string(values)
    if isinstance(values, Iterable) and not isinstance(values, bytes):
        return [move(value) for value in values]
    raise error("syntax", f"expected a move string or a list of cells, not {values!r}")


def _is_list(value: object) -> bool:
    """Rules out iterables that are unordered or do not hold coordinates."""
    return not isinstance(value, bytes | bytearray | set | frozenset | Mapping)


def cells(values: object) -> list[Pair]:
    found = moves(values)
    if None in found:
        raise error("syntax", "expected a cell, not a pass")
    return [cell for cell in found if cell]


def check_names(given: Mapping[str, object], known: Iterable[str], code: str) -> None:
    if unknown := given.keys() - set(known):
        raise error(code, f"{min(unknown)!r} is not one of {', '.join(known)}")


def asked(
    limits: Limits, multipv: object = None, only: object = None, excluded: object = None
) -> Asked:
    check_names(limits, Limits.__annotations__, "syntax")
    if only is not None and excluded is not None:
        raise error("syntax", "only and except_ cannot be combined")
    left = milliseconds("btime", limits.get("btime")), milliseconds("wtime", limits.get("wtime"))
    added = milliseconds("binc", limits.get("binc")), milliseconds("winc", limits.get("winc"))
    return Asked(
        optional("nodes", limits.get("nodes"), 1, 2**64 - 1),
        optional("depth", limits.get("depth"), 1, 200),
        milliseconds("movetime", limits.get("movetime")),
        [None if time is None else (time, more or 0) for time, more in zip(left, added)],
        bool(limits.get("infinite")),
        optional("multipv", multipv, 1, MAX_CELLS),
        None if only is None else cells(only),
        None if excluded is None else cells(excluded),
    )
