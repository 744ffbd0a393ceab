"""Writing an expression down. One walk over the tree serves every notation; a notation is a table of forms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from app.worksheet.expression import Constant, Expression, Lazy, Operation, Term, ends
from app.worksheet.numbers import exactly

NumberFormat = Callable[[float], str]
Leaf = Term | Constant

# How tightly each operator holds its operands. Functions bring their own brackets.
BINDING = {"above": 0, "at_least": 0, "+": 1, "-": 1, "negative": 1, "*": 2, "/": 2, "square": 3}
FUNCTIONS = {name: f"{name}({{}})" for name in ("exp", "tanh", "log")} | {
    "max": "max({}, {})",
    "min": "min({}, {})",
}


@dataclass(slots=True)
class Notation:
    """`forms` has a separator for + and *, and a template for each other operator, "brackets", "number" and "gap".

    It may have one for each "summand" of a sum over neurons or patterns.
    """

    forms: Mapping[str, str]
    number: NumberFormat = exactly
    # Given a term and its digits, the term as written. If None, the digits.
    term: Callable[[Term, str], str] | None = None
    numeric: bool = True  # if not, terms are symbols or names, and have no sign
    stacked_fractions: bool = False
    most: int | None = None  # operands of a sum; the middle of a longer one is left out

    def write(self, expression: Expression, binding: int = 0, leading: bool = True) -> str:
        """`binding` is that of the operator around it; `leading` says that no operator stands to its left."""
        if isinstance(expression, Operation):
            return self._operation(expression, binding, leading)
        assert isinstance(expression, Leaf)
        digits = self.number(expression.value)
        if digits[0] == "-" and (binding > 1 or not leading):
            digits = f"({digits})"
        return self._leaf(expression, digits)

    def _leaf(self, leaf: Leaf, digits: str) -> str:
        return self.term(leaf, digits) if self.term and isinstance(leaf, Term) else self.forms["number"].format(digits)

    def _operation(self, operation: Operation, outer: int, leading: bool) -> str:
        operator, operands = operation.operator, operation.operands
        first = operands[0] if operator == "negative" else None
        if isinstance(first, Term) and self.numeric and leading:  # exp(+0.17), as a person writes it
            return self._leaf(
                replace(first, name=f"− {first.name}"), "+" * (first.value < 0) + self.number(-first.value)
            )

        own = BINDING.get(operator, 4)
        enclosed = own in (0, 4) or (operator == "/" and self.stacked_fractions)
        # How tightly an operand must hold to go without brackets: a + b + c, but a - (b - c).
        to_the_left = own + (operator in ("negative", "square"))
        to_the_right = own + (operator in ("-", "/"))
        parts: list[str] = []
        for operand in ends(operands, self.most) if operator == "+" else operands:
            if isinstance(operand, int):
                parts.append(self.forms["gap"].format(operand))
            elif enclosed:
                parts.append(self.write(operand))
            elif parts:
                parts.append(self.write(operand, to_the_right, False))
            else:
                parts.append(self.write(operand, to_the_left, leading or own < outer))
        form = self.forms[operator]
        if operator == "+" and isinstance(operands, Lazy):
            parts = list(map(self.forms.get("summand", "{}").format, parts))
        text = form.join(parts) if operator in ("+", "*") else form.format(*parts)
        bracketed = own < outer or (operator == "negative" and not leading)
        return self.forms["brackets"].format(text) if bracketed else text


PYTHON_FORMS = FUNCTIONS | {
    "+": " + ",
    "-": "{} - {}",
    "*": " * ",
    "/": "{} / {}",
    "negative": "-{}",
    "square": "{}**2",
    "above": "1 if {} > {} else 0",
    "at_least": "1 if {} >= {} else 0",
    "brackets": "({})",
    "number": "{}",
}
TEXT_FORMS = PYTHON_FORMS | {
    "*": " × ",
    "square": "{}²",
    "log": "ln({})",
    "above": "(1 if {} > {}, else 0)",
    "at_least": "(1 if {} ≥ {}, else 0)",
    "gap": "… {:,} more …",
}
SPOKEN_FORMS = TEXT_FORMS | {
    "+": " plus ",
    "-": "{} minus {}",
    "*": " times ",
    "/": "{} divided by {}",
    "negative": "minus {}",
    "square": "{} squared",
    "exp": "e to the power of {},",
    "tanh": "the hyperbolic tangent of {},",
    "log": "the logarithm of {},",
    "max": "the larger of {} and {},",
    "min": "the smaller of {} and {},",
    "above": "1 if {} is above {}, otherwise 0",
    "at_least": "1 if {} is at least {}, otherwise 0",
    "brackets": "open bracket {} close bracket",
    "gap": "{:,} more terms",
}

PYTHON = Notation(PYTHON_FORMS)
WORDS = Notation(TEXT_FORMS, term=lambda term, _: term.name, numeric=False, most=4)


def spoken_number(digits: str) -> str:
    return digits.strip("()+").replace("e", " times 10 to the ").replace("-", "minus ")


@cache
def spoken(number: NumberFormat) -> Notation:
    return Notation(SPOKEN_FORMS, number, term=lambda _, digits: spoken_number(digits), most=6)
