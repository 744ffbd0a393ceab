"""A line's arithmetic as a tree, built with Python's own operators: `rate * signal * source`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from app.worksheet.quantity import Quantity, Role


class Expression:
    __slots__ = ()

    def __add__(self, other: "Operand") -> "Operation":
        return _chain("+", self, other)

    def __radd__(self, other: float) -> "Operation":
        return _chain("+", other, self)

    def __sub__(self, other: "Operand") -> "Operation":
        return apply("-", self, other)

    def __rsub__(self, other: float) -> "Operation":
        return apply("-", other, self)

    def __mul__(self, other: "Operand") -> "Operation":
        return _chain("*", self, other)

    def __rmul__(self, other: float) -> "Operation":
        return _chain("*", other, self)

    def __truediv__(self, other: "Operand") -> "Operation":
        return apply("/", self, other)

    def __rtruediv__(self, other: float) -> "Operation":
        return apply("/", other, self)

    def __neg__(self) -> "Operation":
        return apply("negative", self)


Operand = Expression | float


@dataclass(slots=True)
class Constant(Expression):
    """A number that belongs to the formula, such as the 1 in 1 − output."""

    value: float


@dataclass(slots=True)
class Term(Expression):
    """A number put into the formula. One that is no quantity of the network, such as the rate, has its own symbol."""

    value: float
    name: str
    quantity: Quantity | None = None
    symbol: str = ""

    @property
    def role(self) -> Role:
        return self.quantity.role if self.quantity else "plain"


@dataclass(slots=True)
class Operation(Expression):
    """`operator` is one of + - * /, or negative, square, exp, tanh, log, max, min, above or at_least."""

    operator: str
    operands: Sequence[Expression]


class Lazy(Sequence[Expression]):
    """Operands made on demand: a page shows only the ends of a sum of a thousand terms."""

    def __init__(self, length: int, make: Callable[[int], Expression]) -> None:
        self._indices, self._maker = range(length), make
        self._made: dict[int, Expression] = {}

    def _make(self, index: int) -> Expression:
        if index not in self._made:
            self._made[index] = self._maker(index)
        return self._made[index]

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Expression: ...
    @overload
    def __getitem__(self, index: slice) -> list[Expression]: ...
    def __getitem__(self, index: int | slice) -> Expression | list[Expression]:
        chosen = self._indices[index]
        return list(map(self._make, chosen)) if isinstance(chosen, range) else self._make(chosen)

    def __iter__(self) -> Iterator[Expression]:
        return map(self._make, self._indices)


def apply(operator: str, *operands: Operand) -> Operation:
    return Operation(operator, [each if isinstance(each, Expression) else Constant(each) for each in operands])


def total(count: int, make: Callable[[int], Expression]) -> Expression:
    """The sum of make(0), make(1), …"""
    return make(0) if count == 1 else Operation("+", Lazy(count, make))


def product(*factors: Expression) -> Expression:
    return factors[0] if len(factors) == 1 else apply("*", *factors)


def ends(operands: Sequence[Expression], most: int | None) -> list[Expression | int]:
    """The operands or, if there are more than `most`, the first few, the number left out, and the last."""
    if most is None or len(operands) <= most:
        return list(operands)
    return [*operands[: most - 2], len(operands) - most + 1, operands[-1]]


def terms(expression: Expression | int, most: int | None = None) -> Iterator[Term]:
    """From left to right, with at most `most` operands of each sum."""
    if isinstance(expression, Term):
        yield expression
    elif isinstance(expression, Operation):
        for operand in ends(expression.operands, most if expression.operator == "+" else None):
            yield from terms(operand, most)


def longest_sum(expression: Expression) -> int:
    """The most operands that any sum in it has. The summands of one sum are alike, so the first speaks for all."""
    if not isinstance(expression, Operation):
        return 0
    operands = expression.operands
    inner = max(map(longest_sum, operands[:1] if isinstance(operands, Lazy) else operands))
    return max(inner, len(operands) if expression.operator == "+" else 0)


def _chain(operator: str, left: Operand, right: Operand) -> Operation:
    if isinstance(left, Operation) and left.operator == operator and not isinstance(left.operands, Lazy):
        return apply(operator, *left.operands, right)
    return apply(operator, left, right)
