"""Keeping models in memory from one document to the next."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from textad.progress import Progress

Loaded = TypeVar("Loaded")


@dataclass(frozen=True)
class _Request:
    name: str
    progress: Progress = field(compare=False)  # so that it is no part of the cache's key


def kept_loaded(load: Callable[[str, Progress], Loaded]) -> Callable[[str, Progress], Loaded]:
    """Remember the last two models that `load` gave, by name."""
    cached = lru_cache(maxsize=2)(lambda request: load(request.name, request.progress))
    return lambda name, progress: cached(_Request(name, progress))
