"""Find what doesn't belong in text. The names below are the whole public API."""

import os
from importlib import import_module
from typing import Any

from textad.errors import TextadError
from textad.version import __version__

# onnxruntime and the hub client report usage unless told otherwise before they are imported. Every way into
# textad passes here first, and child processes inherit the setting.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

# Imported on first use, so that the app and the command line start quickly.
_LAZY = {
    "CorpusDetector": "textad.anomaly.detector",
    "BreachDetector": "textad.breach.detector",
    "find_overlaps": "textad.breach.overlaps.api",
    "read_corpus": "textad.reading",
    "read_document": "textad.reading",
}

__all__ = [
    "BreachDetector",
    "CorpusDetector",
    "TextadError",
    "__version__",
    "find_overlaps",
    "read_corpus",
    "read_document",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'textad' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return __all__
