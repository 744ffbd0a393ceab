"""A column of labels becomes one input or target a label, named like `colour: red`."""

import re
from collections.abc import Iterator
from itertools import takewhile
from operator import methodcaller
from typing import NamedTuple

from app.experiment.data_set import Array


class Column(NamedTuple):
    """One value or, for a column of labels, one value a label."""

    name: str
    labels: list[str]


def name_of(column: str, label: str) -> str:
    return f"{column[:100]}: {label[:98]}"


def columns_of(names: list[str], rows: Array) -> Iterator[Column]:
    """The columns that these values were made of. Headers have colons too, so the values must bear the names out."""
    first, tried = 0, set[str]()
    while first < len(names):
        column = Column(names[first], [])
        for prefix in (each for each in _prefixes(names[first]) if each not in tried):
            tried.add(prefix)
            labels = [
                name.removeprefix(prefix) for name in takewhile(methodcaller("startswith", prefix), names[first:])
            ]
            if len(labels) > 1 and all(labels) and _is_one_hot(rows[:, first : first + len(labels)]):
                column = Column(prefix.removesuffix(": "), labels)
                break
        yield column
        first += len(column.labels) or 1


def _prefixes(name: str) -> list[str]:
    """Up to each of its first few colons, the longest first."""
    return [name[: colon.end()] for colon in re.finditer(": ", name)][3::-1]


def _is_one_hot(rows: Array) -> bool:
    return bool((rows.sum(axis=1) == 1).all() and ((rows == 0) | (rows == 1)).all())
