"""Naming the numbers of a run: which kind, of which neuron or weight, in which pattern."""

from typing import Literal, NamedTuple

Role = Literal["output", "weight", "error", "change", "plain"]


class Kind(NamedTuple):
    role: Role  # which colour it has
    symbol: str
    of_weight: bool = False  # otherwise of a neuron, or of the whole network


KINDS = {
    # Given
    "input": Kind("output", "x"),
    "target": Kind("plain", "t"),
    "weight": Kind("weight", "w", of_weight=True),
    # Computed, each by a line
    "net_input": Kind("plain", "net"),
    "output": Kind("output", "o"),
    "output_error": Kind("error", "e"),
    "loss": Kind("error", "L"),
    "error_signal": Kind("error", "δ"),
    "share": Kind("change", "s", of_weight=True),
    "weight_change": Kind("change", "Δw", of_weight=True),
    "new_weight": Kind("weight", "w′", of_weight=True),
    "net_error": Kind("error", "E"),
    # Only in pre-training. The visible bias is given, and the rest are computed.
    "visible_bias": Kind("weight", "a"),
    "sample": Kind("output", "h"),
    "visible_input": Kind("plain", "back"),
    "reconstruction": Kind("output", "v′"),
    "second_input": Kind("plain", "net′"),
    "second_output": Kind("output", "p′"),
    "reconstruction_error": Kind("error", "R"),
    "positive_product": Kind("plain", "pos", of_weight=True),
    "negative_product": Kind("plain", "neg", of_weight=True),
    "visible_share": Kind("change", "s"),
    "visible_change": Kind("change", "Δa"),
    "new_visible_bias": Kind("weight", "a′"),
}


class Quantity(NamedTuple):
    """Layer 0 is the input layer, and weight matrix n feeds layer n. The rest counts from 0.

    A weight leads from `source` to `neuron`; the source after a layer's last neuron is its bias neuron.
    `place` is the pattern's place in its epoch.
    """

    kind: str
    place: int
    layer: int = 0
    neuron: int = 0
    source: int = 0

    def as_a(self, kind: str) -> "Quantity":
        """Another quantity of the same neuron or weight."""
        return Quantity(kind, *self[1:])

    @property
    def role(self) -> Role:
        return KINDS[self.kind].role

    @property
    def of_weight(self) -> bool:
        return KINDS[self.kind].of_weight

    @property
    def spot(self) -> str:
        """The part of the diagram that it belongs to, if any."""
        if self.kind in ("loss", "net_error", "reconstruction_error"):
            return ""
        return (
            weight_spot(self.layer, self.source, self.neuron)
            if self.of_weight
            else neuron_spot(self.layer, self.neuron)
        )


def neuron_spot(layer: int, neuron: int) -> str:
    return f"n{layer}-{neuron}"


def weight_spot(layer: int, source: int, neuron: int) -> str:
    return f"w{layer}-{source}-{neuron}"
