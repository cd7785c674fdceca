"""Blocks that many otherwise different texts share: a disclaimer, a system prompt, a quoted reply."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import median

from textad.hashing import text_hash
from textad.text.words import Span, words

FEWEST_TEXTS, LEAST_SHARE = 5, 0.01
FEWEST_BLOCK_WORDS, FEWEST_OWN_WORDS = 12, 3
MOST_BLOCKS = 20
# A sentence, a line, or a label up to its colon. The marks of a quoted line are not part of it.
_PIECE = re.compile(r"[^\s>][^\n.!?:。！？：]*[.!?:。！？：]*")


def _pieces(text: str) -> list[tuple[str, Span]]:
    return [(" ".join(match[0].split()), match.span()) for match in _PIECE.finditer(text)]


def _shared_runs(text: str, is_shared: Callable[[str], bool]) -> Iterator[tuple[list[str], Span]]:
    """Each stretch of shared pieces that is too long to be a stock phrase."""
    for shared, run in groupby(_pieces(text), lambda piece: is_shared(piece[0])):
        if shared:
            pieces, spans = zip(*run, strict=True)
            (start, _), (_, end) = spans[0], spans[-1]
            if len(words(text[start:end])) >= FEWEST_BLOCK_WORDS:
                yield list(pieces), (start, end)


@dataclass(frozen=True)
class Blocks:
    pieces: tuple[tuple[str, ...], ...] = ()  # hashes of each block's sentences and lines, in all its forms

    @cached_property
    def _block_of(self) -> dict[str, int]:
        return {piece: block for block, pieces in reversed(list(enumerate(self.pieces))) for piece in pieces}

    def within(self, text: str) -> list[tuple[int, Span]]:
        """Which blocks the text has, and where."""
        if not self.pieces:
            return []
        runs = _shared_runs(text, lambda piece: text_hash(piece) in self._block_of)
        return [(self._block_of[text_hash(max(run, key=len))], span) for run, span in runs]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Blocks":
        """`texts` must all differ."""
        enough = max(FEWEST_TEXTS, LEAST_SHARE * len(texts))
        frequency = Counter(piece for text in texts for piece in dict(_pieces(text)))
        shared = {piece for piece, count in frequency.items() if count >= enough}
        uses: Counter[str] = Counter()
        pieces: dict[str, set[str]] = defaultdict(set)
        remainders: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for text in texts if shared else ():
            for run, (start, end) in _shared_runs(text, shared.__contains__):
                core = max(run, key=len)
                uses[core] += 1
                pieces[core].update(run)
                remainders[core].add(tuple(filter(str.isalpha, words(f"{text[:start]} {text[end:]}"))))
        # Texts with next to nothing of their own beside the block are copies, and are reported as such.
        cores = [
            core
            for core, own in remainders.items()
            if len(own) >= enough and median(map(len, own)) >= FEWEST_OWN_WORDS
        ]
        cores = sorted(cores, key=lambda core: -uses[core])[:MOST_BLOCKS]
        return cls(tuple(tuple(sorted(map(text_hash, pieces[core]))) for core in cores))
