"""Converted word vectors: a folder that opens at once, however many words it has.

`vectors.f32` holds the rows, `words.jsonl` the words as the file spelled them, and `index.npy` the sorted
64-bit digests of the folded words above their rows, so that no dictionary has to be built on opening.

gensim maps only its own format, a pickle. From a binary word2vec file it takes 0.4 s and 43 MB for 34,000 words, so
30 s and 3 GB for `fasttext.en`, in every run, page and Dask worker. This takes a millisecond.
"""

import json
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np

from textad.text.words import fold

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Subwords:
    """fastText's character n-grams, hashed into `buckets` rows that follow the words' rows."""

    shortest: int
    longest: int
    buckets: int


def _digest(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(errors="replace"), digest_size=8).digest(), signed=True)


def write_store(
    folder: Path, rows: Iterable[tuple[str | None, np.ndarray]], subwords: Subwords | None
) -> int:
    """Returns the number of words. Rows with no word, which are n-grams, must come last."""
    digests, cased, width = array("q"), array("b"), 0
    with (folder / "vectors.f32").open("wb") as vectors, (folder / "words.jsonl").open("wb") as words:
        for word, vector in rows:
            vectors.write(vector.astype("<f4", copy=False).tobytes())
            width = len(vector)
            if word is not None:
                words.write(json.dumps(word).encode() + b"\n")
                digests.append(_digest(fold(word)))
                cased.append(fold(word) != word)
    # Of the entries that fold to one word, a lower-case one wins, and otherwise the first.
    preferred = np.argsort(np.asarray(cased), kind="stable")
    distinct, first = np.unique(np.asarray(digests)[preferred], return_index=True)
    np.save(folder / "index.npy", np.stack([distinct, preferred[first]]), allow_pickle=False)
    manifest = {"words": len(digests), "width": width, "subwords": asdict(subwords) if subwords else None}
    (folder / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    return len(digests)


class StoredVectors:
    """Raises OSError, EOFError, ValueError or KeyError if the folder is damaged."""

    def __init__(self, folder: Path, mapped: bool = True) -> None:
        def contents(name: str) -> np.ndarray:
            return np.memmap(folder / name, mode="r") if mapped else np.fromfile(folder / name, np.uint8)

        self._mapped_folder = folder if mapped else None
        manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
        self.width: int = manifest["width"]
        self._word_count: int = manifest["words"]
        self._subwords = Subwords(**manifest["subwords"]) if manifest["subwords"] else None
        rows = self._word_count + (self._subwords.buckets if self._subwords else 0)
        self._vectors = contents("vectors.f32").view("<f4").reshape(rows, self.width)
        self._spellings = contents("words.jsonl")
        self._digests, self._rows = np.load(folder / "index.npy", mmap_mode="r" if mapped else None)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """A copy maps the folder again, and so doesn't hold gigabytes."""
        return (
            (type(self), (self._mapped_folder,)) if self._mapped_folder else super().__reduce_ex__(protocol)
        )

    @cached_property
    def words(self) -> list[str]:
        """Each row's word, as the file spells it."""
        return json.loads(b"[" + self._spellings.tobytes().rstrip().replace(b"\n", b",") + b"]")

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        digests = np.fromiter(map(_digest, words), np.int64, len(words))
        places = np.searchsorted(self._digests, digests).clip(max=len(self._digests) - 1)
        rows = np.where(self._digests[places] == digests, self._rows[places], -1)
        found = np.zeros((len(words), self.width), np.float32)
        found[rows >= 0] = self._vectors[rows[rows >= 0]]
        if self._subwords and self._subwords.buckets and self._subwords.longest:
            for at, (word, row) in enumerate(zip(words, rows, strict=True)):
                found[at] = self._with_subwords(word, row, self._subwords)
        return found

    def _with_subwords(self, word: str, row: int, subwords: Subwords) -> np.ndarray:
        """fastText's vector: the mean of the word's own row, if it has one, and those of its n-grams."""
        from gensim.models.fasttext import ft_ngram_hashes

        spelling = self.words[row] if row >= 0 else word.encode(errors="replace").decode()
        hashes = ft_ngram_hashes(spelling, subwords.shortest, subwords.longest, subwords.buckets)
        rows = [self._word_count + bucket for bucket in hashes] + ([row] if row >= 0 else [])
        return self._vectors[rows].mean(axis=0) if rows else np.zeros(self.width, np.float32)
