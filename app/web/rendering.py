"""Jinja, set up for pages that are rendered at every key press."""

import operator
import re
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache, partial
from itertools import starmap
from pathlib import Path
from typing import Any

import jinja2
from jinja2.ext import Extension
from markupsafe import Markup

remembered = lru_cache(2_048)(operator.call)
"""`macro | remembered(…)` calls a macro that depends on its arguments alone, unless it has lately had the same ones."""


def for_each(macro: Callable[..., str], arguments: Iterable[tuple[Hashable, ...]]) -> Markup:
    """`macro | for_each(…)` is `remembered` for each tuple of arguments."""
    return Markup("".join(starmap(partial(remembered, macro), arguments)))


class Paste(Extension):
    """`{% paste "name" %}` is an include done once, before compiling. So are the includes in what it pastes."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r'{% paste "([^"]+)" %}', self._pasted, source)

    def _pasted(self, tag: re.Match[str]) -> str:
        assert self.environment.loader
        source, *_ = self.environment.loader.get_source(self.environment, tag[1])
        source = re.sub(r'{% include "([^"]+)" %}', self._pasted, source.removesuffix("\n"))
        return "{% with %}" + source + "{% endwith %}"


class Templates(jinja2.Environment):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            loader=jinja2.FileSystemLoader(folder),
            extensions=[Paste],
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            cache_size=-1,
        )
        self.filters |= {"remembered": remembered, "for_each": for_each}

    def make_globals(self, _: object) -> dict[str, Any]:
        """No template has globals of its own, and Jinja's chain of two maps is slow to walk at every import."""
        return self.globals
