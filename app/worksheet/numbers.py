"""How numbers are written."""

import math
from decimal import Decimal
from functools import lru_cache

TOO_LARGE = "too large"


@lru_cache(256)  # a line's numbers are written several times over
def exactly(value: float) -> str:
    """The fewest digits that give this very number back."""
    if not math.isfinite(value):
        return TOO_LARGE
    text = repr(float(value) + 0.0)
    if "e" in text and 1e-10 < abs(value) < 1:
        return format(Decimal(text), "f")
    return text.removesuffix(".0")


@lru_cache(256)
def rounded(value: float, decimals: int = 9) -> str:
    """For the eye. A tiny value keeps significant digits, and a value just short of 1 does not become 1."""
    if not math.isfinite(value):
        return TOO_LARGE
    size = abs(value)
    if size and not 10.0 ** -min(decimals // 2, 4) <= size < 1e7:
        return _significant(value, min(decimals, 6))
    if decimals >= 9 and 1e-15 < 1 - size < 1e-9:
        decimals = 15
    return f"{value + 0.0:.{decimals}f}".rstrip("0").rstrip(".")


@lru_cache(256)
def within(value: float, width: int) -> str:
    """With as many digits as fit in a label of this many characters."""
    if len(text := exactly(value)) <= width or text == TOO_LARGE:
        return text
    attempts = (rounded(value, decimals) for decimals in range(min(width - 2, 9), 0, -1))
    return next((text for text in attempts if len(text) <= width), _significant(value, 1))


def _significant(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    plain = format(Decimal(f"{mantissa}e{exponent}"), "f")
    return plain if -7 <= int(exponent) < 0 and len(plain.lstrip("-")) <= digits + 6 else f"{mantissa}e{int(exponent)}"
