"""Reading an input that a person types, in the words and units of their own table."""

import re

import numpy as np

from app.engine.compiled import Array
from app.experiment.data_set import derive_inputs
from app.experiment.errors import InputError
from app.experiment.model import Scale
from app.experiment.numerals import quote, read_number
from app.experiment.one_hot import Column, columns_of
from app.measures.snapshot import Snapshot
from app.web.positions import whole_number
from app.worksheet.numbers import within

MOST_NAMED = 8  # columns or labels, in a message


def _columns(snapshot: Snapshot) -> list[Column]:
    return list(columns_of(snapshot.input_names[: snapshot.free_inputs], snapshot.training.inputs))


def read_inputs(snapshot: Snapshot, text: str) -> Array | None:
    """What the network is to be given, or None if nothing is typed."""
    if not (text := text.replace(";", " ").strip()):
        return None
    if text.startswith("#"):
        number, known = whole_number(text[1:], "inputs"), snapshot.training.inputs
        if not 1 <= number <= len(known):
            raise InputError("inputs", f"The patterns are #1 to #{len(known):,}.")
        return known[number - 1, :]
    if snapshot.free_inputs > 1 and len(text.split()) == 1:
        text = text.replace(",", " ")
    inputs = np.array(list(map(Scale.apply, snapshot.input_scales, _values(text, _columns(snapshot)))))
    derived = snapshot.experiment.derived_inputs
    return derive_inputs(inputs[np.newaxis], derived)[0] if derived else inputs


def _values(text: str, columns: list[Column]) -> list[float]:
    values, count = [], len(text.split())
    wanted = f"{len(columns)} values, with spaces between them" if len(columns) > 1 else "one value"
    miscounted = InputError("inputs", f"Type {wanted}: {_listed([each.name for each in columns])}. This has {count:,}.")
    for name, labels in columns:
        if not text:
            raise miscounted
        word = _label(text, name, labels) if labels else text.split(maxsplit=1)[0]
        values += [float(label == word) for label in labels] or [read_number(word.rstrip(","), "inputs")]
        text = text[len(word) :].lstrip(", \t")
    if text:
        raise miscounted
    return values


def _label(text: str, name: str, labels: list[str]) -> str:
    """The one that the text begins with. A label may have spaces in it, so the longest counts."""
    found = [label for label in labels if re.match(rf"{re.escape(label)}(?:[,\s]|$)", text, re.IGNORECASE)]
    if not found:
        raise InputError("inputs", f"For {quote(name)}, type one of: {_listed(labels)}.")
    return max(found, key=lambda label: (len(label), text.startswith(label)))


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + ", …" * (len(names) > MOST_NAMED)


def example(snapshot: Snapshot) -> str:
    """The first pattern as it would be typed, if that is short."""
    columns = _columns(snapshot)
    if len(columns) > 6:
        return f"{len(columns):,} values, or #1 for pattern 1"
    values = map(Scale.undo, snapshot.input_scales, snapshot.experiment.patterns[0].inputs)
    return " ".join(
        labels[int(np.argmax([next(values) for _ in labels]))] if labels else within(next(values), 8)
        for _, labels in columns
    )
