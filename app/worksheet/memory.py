"""What the pages made of a worksheet the last time. From one line to the next, nearly all of it stays the same."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memory(dict[Hashable, Any]):
    """Nothing in it may refer to the worksheet, which could then not be freed until a garbage collection."""

    def once(self, name: Hashable, make: Callable[[], T]) -> T:
        if name not in self:
            self[name] = make()
        made: T = self[name]
        return made

    def window(self, name: Hashable, make: Callable[[int], T], lines: range) -> list[T]:
        """One thing for each line. Only those that the last window did not have are made."""
        known = self.get(name, {})
        window = self[name] = {line: known.get(line) or make(line) for line in lines}
        return list(window.values())
