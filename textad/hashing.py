"""Hashes of texts: to know one again without holding it, and to draw samples."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np


def text_hash(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def hash_values(texts: Iterable[str], seed: int = 0) -> np.ndarray:
    """A 64-bit number for each text. Sorted by it, texts are in an order of chance that no row order affects."""
    salt = int(seed).to_bytes(8, "little")
    digests = (
        blake2b(text.encode(errors="surrogatepass"), digest_size=8, salt=salt).digest() for text in texts
    )
    return np.frombuffer(b"".join(digests), "<i8")


def find_sorted(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The position of each wanted key among sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[at] == wanted, at, -1)
