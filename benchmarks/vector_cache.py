"""A cache of the passages' vectors alone, for benchmarks in which CVDD has no part."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np

from textad.encoders.base import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from textad.encoders.cache import EncodingCache, Record


class VectorCache(EncodingCache):
    """The words' states would take gigabytes, so a passage stands for its own single word."""

    def fetch(
        self, identity: str, texts: Sequence[str], encode: Callable[[Sequence[str]], list[Record]]
    ) -> list[Record]:
        name = MULTILINGUAL_ENCODER if "multilingual" in identity else DEFAULT_ENCODER
        with closing(sqlite3.connect(self._path, timeout=60)) as known:
            known.execute("CREATE TABLE IF NOT EXISTS vectors (passage TEXT PRIMARY KEY, vector BLOB)")
            query = "SELECT vector FROM vectors WHERE passage = ?"
            found = {text: known.execute(query, (name + text,)).fetchone() for text in texts}
            new = [text for text, row in found.items() if not row]
            for text, record in zip(new, encode(new) if new else (), strict=True):
                found[text] = (record.vector.astype(np.float16).tobytes(),)
            with known:
                rows = [(name + text, *found[text]) for text in new]
                known.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        vectors = (np.frombuffer(found[text][0], np.float16).astype(np.float32) for text in texts)
        return [Record.pack(vector, vector[None], np.array([[0, 1]], np.int32), False) for vector in vectors]
