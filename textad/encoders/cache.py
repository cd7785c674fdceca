"""Encodings kept on disk by text, so that a changed setting or a few more rows don't repeat the slow step.

The cache is only a saving: where it is damaged, busy or out of space, texts are encoded again.
"""

import sqlite3
import struct
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

import numpy as np

from textad import limits

_HEADER = struct.Struct("<IIi")
_CHECKSUM_BYTES = 4
SHARE_OF_LIMIT = 0.5  # the rest is left to runs


@dataclass(frozen=True)
class Record:
    """One text's encoding. Word states are rounded to 8 bits, cached or not, so both give one result."""

    vector: np.ndarray
    scales: np.ndarray
    spans: np.ndarray
    rounded: np.ndarray
    cut: bool

    @classmethod
    def pack(cls, vector: np.ndarray, states: np.ndarray, spans: np.ndarray, cut: bool) -> "Record":
        scales = np.abs(states).max(axis=1, initial=1e-12) / np.float32(127)
        return cls(vector, scales, spans, np.round(states / scales[:, None]).astype(np.int8), cut)

    def to_bytes(self) -> bytes:
        arrays = (self.vector, self.scales, self.spans, self.rounded)
        return _HEADER.pack(len(self.spans), len(self.vector), self.cut) + b"".join(
            a.tobytes() for a in arrays
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> "Record":
        words, width, cut = _HEADER.unpack_from(data)
        floats = np.frombuffer(data, np.float32, width + words, _HEADER.size)
        spans = np.frombuffer(data, np.int32, 2 * words, _HEADER.size + floats.nbytes)
        rounded = np.frombuffer(data, np.int8, offset=_HEADER.size + floats.nbytes + spans.nbytes)
        return cls(
            floats[:width], floats[width:], spans.reshape(-1, 2), rounded.reshape(words, width), bool(cut)
        )


def _checksum(key: bytes, data: bytes) -> bytes:
    """SQLite notices damage to its own structure, but not inside a value."""
    return crc32(data, crc32(key)).to_bytes(_CHECKSUM_BYTES)


def _sealed(key: bytes, record: Record) -> bytes:
    data = record.to_bytes()
    return data + _checksum(key, data)


def _unsealed(key: bytes, value: object) -> Record | None:
    if not isinstance(value, bytes):
        return None
    data, checksum = value[:-_CHECKSUM_BYTES], value[-_CHECKSUM_BYTES:]
    return Record.from_bytes(data) if checksum == _checksum(key, data) else None


class EncodingCache:
    def __init__(self, path: Path) -> None:
        self._path = path

    def fetch(
        self, identity: str, texts: Sequence[str], encode: Callable[[Sequence[str]], list[Record]]
    ) -> list[Record]:
        """The record of each text under the encoder `identity`, calling `encode` for those not held."""
        salt = blake2b(identity.encode()).digest()
        keys = [blake2b(text.encode(), digest_size=16, key=salt).digest() for text in texts]
        found = self._read(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        if missing:
            fresh = dict(zip(missing, encode(list(missing.values())), strict=True))
            found |= fresh
            self._write(fresh)
        return [found[key] for key in keys]

    def _connect(self) -> sqlite3.Connection:
        # Setting this writes to the file, and it only takes effect before the first table is made.
        shrinking = "" if self._path.exists() and self._path.stat().st_size else "PRAGMA auto_vacuum = FULL;"
        database = sqlite3.connect(self._path, timeout=10)
        try:
            database.executescript(
                f"PRAGMA synchronous = OFF; {shrinking}"
                "CREATE TABLE IF NOT EXISTS encodings (key BLOB UNIQUE, record BLOB);"
            )
        except sqlite3.Error:
            database.close()
            raise
        return database

    def _read(self, keys: list[bytes]) -> dict[bytes, Record]:
        try:
            with closing(self._connect()) as database:
                query = "SELECT record FROM encodings WHERE key = ?"
                values = {key: value for key in keys for (value,) in database.execute(query, (key,))}
            return {key: record for key, value in values.items() if (record := _unsealed(key, value))}
        except (sqlite3.OperationalError, OSError):
            return {}
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self._path.unlink()
            return {}

    def _write(self, records: dict[bytes, Record]) -> None:
        rows = [(key, _sealed(key, record)) for key, record in records.items()]
        room = SHARE_OF_LIMIT * limits.CACHE_MB.value * limits.MEGABYTE
        with suppress(sqlite3.Error, OSError), closing(self._connect()) as database:
            with database:
                database.executemany("INSERT OR REPLACE INTO encodings VALUES (?, ?)", rows)
            oldest = "SELECT rowid FROM encodings ORDER BY rowid LIMIT ?"
            while self._path.stat().st_size > room:
                with database:
                    if not database.execute(
                        f"DELETE FROM encodings WHERE rowid IN ({oldest})", (64,)
                    ).rowcount:
                        break
