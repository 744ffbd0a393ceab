"""A matrix as a small image, a pixel a value. It is see-through where values are small, so it suits both themes."""

import base64
import io
from functools import lru_cache

import numpy as np
from PIL import Image

from app.engine.compiled import Array

Colour = tuple[int, int, int]
WEIGHT: Colour = (139, 84, 214)
OUTPUT: Colour = (34, 126, 206)
NEGATIVE: Colour = (190, 134, 20)
OPACITIES = bytes(2 * abs(level - 127) for level in range(255))


def heat_map(values: Array, positive: Colour = WEIGHT, largest: float | None = None) -> str:
    """A data URL. Values of size `largest` are opaque, and NaN is clear."""
    values = values if np.isfinite(values).all() else np.nan_to_num(values)
    largest = largest or float(np.abs(values).max()) or 1.0
    levels = (127.5 + 127 * (values / largest).clip(-1, 1)).astype(np.uint8)
    return _png(levels.tobytes(), *levels.shape, positive)


@lru_cache(16)  # one weight's change seldom alters a pixel
def _png(levels: bytes, height: int, width: int, positive: Colour) -> str:
    image = Image.frombytes("P", (width, height), levels)
    image.putpalette(bytes(NEGATIVE) * 127 + bytes(positive) * 128)
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1, transparency=OPACITIES)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
