"""A line without its result, and a learner's line beside the right one, arranged for the templates."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup, escape

from app.drawing.diagram import Diagram, draw
from app.drawing.layout import NARROW, WIDE
from app.drawing.machine import scene_of
from app.experiment.model import Position
from app.practice.conventions import CONVENTIONS
from app.practice.mistakes import Slip
from app.web.stepper.line_view import EARLIER_LINES, HTML_FORMS
from app.worksheet.activations import ACTIVATIONS
from app.worksheet.expression import Expression, Term, terms
from app.worksheet.notation import WORDS, Notation
from app.worksheet.quantity import Quantity
from app.worksheet.sheet import Line, Worksheet
from app.worksheet.workbook import Workbook

MOST_LISTED = 8  # operands of a sum
TO_BE_WORKED_OUT = ("slope", "constant", "weight's sign")


class Comparison(NamedTuple):
    label: str
    theirs: Markup
    right: Markup


class Source(NamedTuple):
    term: Term
    words: str


def diagrams(sheet: Worksheet, line: int, slip: Slip | None = None) -> dict[str, Diagram]:
    """The network just before a line, with the line's terms lit or else the one at fault. Line 0 has neither."""
    scene = scene_of(sheet, max(line - 1, 0), sheet.line(line) if line else None)
    if slip and slip.fault.spot:
        scene.lit, scene.subject = (
            {slip.fault.spot},
            slip.fault if slip.fault.layer > scene.shown.start else scene.subject,
        )
    return {"wide": draw(scene, WIDE), "narrow": draw(scene, NARROW)}


def written(sheet: Worksheet, expression: Expression, beside: Expression | None = None, most: int | None = 6) -> Markup:
    """With each term named, and marked if the line `beside` it has no such term."""
    others = {(term.name, term.value) for term in terms(beside or expression)}

    def named(term: Term, digits: str) -> str:
        classes = f"term {term.role}" + ("" if (term.name, term.value) in others else " differs")
        spot = term.quantity.spot if term.quantity else ""
        return f'<span class="{classes}" data-spot="{spot}"><b>{digits}</b><small>{escape(term.name)}</small></span>'

    return Markup(Notation(HTML_FORMS, sheet.number, named, most=most).write(expression))


def comparison(sheet: Worksheet, slip: Slip) -> Comparison:
    """The line in which a slip was made, without either result."""
    theirs, right = slip.origin_expression, sheet.expression(slip.origin)
    return Comparison(sheet.names.label(slip.origin), written(sheet, theirs, right), written(sheet, right, theirs))


def conventions(sheet: Worksheet) -> str:
    """What a learner has to know of a run, besides the numbers in its diagram."""
    experiment = sheet.experiment
    if sheet.position(0).layer:
        return "Pre-training by one step of contrastive divergence, with sigmoid neurons."
    activations = [ACTIVATIONS[layer.activation].title for layer in experiment.layers]
    facts = [
        f"{activations[0]} neurons" if len(set(activations)) == 1 else " → ".join(activations),
        f"learning rate {sheet.number(experiment.learning_rate)}",
        "error = target − output",
        {"half_squared": "loss ½ Σ error²", "squared": "loss Σ error²", "cross_entropy": "cross-entropy loss"}.get(
            experiment.loss, "the perceptron rule"
        ),
    ]
    if experiment.hidden_error != "chain_rule":
        facts.append(CONVENTIONS["hidden_error"][experiment.hidden_error])
    if experiment.bias_update != "trained" and any(layer.biases for layer in experiment.layers):
        facts.append(CONVENTIONS["bias_update"][experiment.bias_update])
    if experiment.batch_size > 1:
        facts.append(CONVENTIONS["batch_reduction"][experiment.batch_reduction])
    if arithmetic := experiment.arithmetic:
        facts.append(f"results {'cut' if arithmetic.mode == 'cut' else 'rounded'} to {arithmetic.decimals} decimals")
    return " · ".join(facts)


class Question:
    """The line that is asked, and its hints."""

    def __init__(self, workbook: Workbook, position: Position) -> None:
        self.workbook, self.position = workbook, position
        self.sheet = workbook.sheet(position)
        self.line: Line = self.sheet.line(position.line)
        listed = list(terms(self.line.expression, MOST_LISTED))
        self.is_long = len(listed) < len(list(terms(self.line.expression)))
        self._terms = list({(term.quantity, term.name): term for term in listed}.values())

    @property
    def givens(self) -> list[Term]:
        """The terms that neither the diagram nor this pattern's earlier lines show."""

        def is_given(term: Term) -> bool:
            return term.quantity.place != self.sheet.place if term.quantity else term.name not in TO_BE_WORKED_OUT

        return list(filter(is_given, self._terms))

    @property
    def small_print(self) -> list[tuple[str, float]]:
        """The terms that only a diagram with room for every label shows in full."""
        names, listed = self.sheet.names, []
        for term in self._terms:
            quantity = term.quantity
            if quantity is None or quantity.place != self.sheet.place or term.name == "constant":
                continue
            line = self.sheet.outline.line_of(quantity)
            if line is None:
                name = f"{term.name} {names.weight_number(quantity) if quantity.of_weight else quantity.neuron + 1}"
                listed.append((name, term.value))
            elif line < self.line.number - EARLIER_LINES:
                listed.append((_lowered(names.label(quantity)), term.value))
        return listed

    @property
    def formula(self) -> str:
        return WORDS.write(self.line.expression)

    @property
    def sources(self) -> Iterator[Source]:
        return (Source(term, self._source(term)) for term in self._terms)

    @property
    def filled_in(self) -> Markup:
        return written(self.sheet, self.line.expression, most=None)

    def _source(self, term: Term) -> str:
        names, quantity = self.sheet.names, term.quantity
        if term.name == "constant":
            return f"what the {names.bias} neuron always sends"
        if quantity is None:
            return "the activation's slope at this neuron's input" if term.name == "slope" else "given for this run"
        if quantity.kind == "weight":
            return names.route(quantity)
        if line := self.sheet.outline.line_of(quantity):
            return f"line {line:,}, {_lowered(names.label(quantity))}"
        return self._given(quantity)

    def _given(self, quantity: Quantity) -> str:
        if quantity.place != self.sheet.place:
            return f"worked out for pattern {quantity.place + 1:,}"
        neuron = self.sheet.names.neuron(quantity.layer, quantity.neuron)
        return f"{neuron} of this pattern" if quantity.kind == "input" else f"given for {neuron}"


def _lowered(label: str) -> str:
    return label[0].lower() + label[1:]
