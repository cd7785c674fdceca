"""What is left out of texts before they are compared: shared blocks, a template's values, ignored words
and the @handles that open a post.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import regex

from textad.anomaly.preparing.blocks import Blocks
from textad.anomaly.preparing.templates import Templates
from textad.hashing import hash_values
from textad.text.words import UNSPACED, Span

SAMPLE_ROWS, SAMPLE_CHARACTERS = 3_000, 2_000_000
MOSTLY_ADDRESSED = 0.3
_ADDRESSEES = regex.compile(r"(?:\W{0,3}@\w+)+")
_ROW = 2**32  # a place is row * _ROW + offset, so that one sorted array serves all rows
_WORD_CHARACTER = regex.compile(r"[\p{L}\p{N}]")
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"


@dataclass(frozen=True)
class Trimmed:
    """What was taken out of some rows."""

    blocks: np.ndarray  # (pairs, 2): a row, and a block that it has
    places: np.ndarray  # sorted: where each kept stretch of a shortened row begins in what is left
    shifts: np.ndarray  # how much later it begins in the row itself

    def in_rows(self, spans: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Spans in what is left of the rows, `counts` for each, as spans in the rows themselves."""
        if not len(self.places):
            return spans
        rows = np.repeat(np.arange(len(counts)), counts)
        stretch = np.searchsorted(self.places, rows * _ROW + spans[:, 0], "right") - 1
        shifts = np.where(self.places[stretch] // _ROW == rows, self.shifts[stretch], 0)
        return spans + shifts[:, None].astype(spans.dtype)


def shortened(
    rows: Sequence[str], kept: Mapping[int, list[tuple[int, str]]], blocks: Sequence[tuple[int, int]] = ()
) -> tuple[list[str], Trimmed]:
    """The rows, with those in `kept` cut down to the stretches given there, each with its offset."""
    texts, places, shifts = list(rows), [], []
    for row, stretches in kept.items():
        texts[row], offset = " ".join(stretch for _, stretch in stretches), 0
        for start, stretch in stretches:
            places.append(row * _ROW + offset)
            shifts.append(start - offset)
            offset += len(stretch) + 1
    pairs = np.array(blocks, np.int64).reshape(-1, 2)
    return texts, Trimmed(pairs, np.array(places, np.int64), np.array(shifts, np.int32))


def _kept(text: str, cuts: list[Span]) -> list[tuple[int, str]]:
    """The stretches between the cuts, each with its offset."""
    kept, start = [], 0
    for cut_start, cut_end in [*sorted(cuts), (len(text), len(text))]:
        if stretch := text[start:cut_start].strip():
            kept.append((text.index(stretch, start), stretch))
        start = max(start, cut_end)
    return kept


@dataclass(frozen=True)
class Trimming:
    """Learnt from the fitted texts and stored, so that a text is trimmed alike in any batch."""

    blocks: Blocks = field(default_factory=Blocks)
    templates: Templates = field(default_factory=Templates)
    ignore: tuple[str, ...] = ()
    addressees: bool = False  # left in, they would sort the texts by whom they are written to

    @classmethod
    def of(cls, rows: Sequence[str], ignore: tuple[str, ...] = ()) -> "Trimming":
        # Evenly spaced in the order of a hash, so that duplicates keep their share and row order has no say.
        order = np.argsort(hash_values(rows))[:: -(-len(rows) // SAMPLE_ROWS) or 1].tolist()
        sample = [rows[row] for row in order if rows[row].strip()]
        if (templates := Templates.of(sample)).patterns:
            return cls(templates=templates, ignore=ignore)
        affordable = np.searchsorted(np.cumsum([len(text) for text in sample]), SAMPLE_CHARACTERS)
        blocks = Blocks.of(list(dict.fromkeys(sample[: max(int(affordable), 100)])))
        addressed = sum(bool(_ADDRESSEES.match(text)) for text in sample) > MOSTLY_ADDRESSED * len(sample)
        return cls(blocks, ignore=ignore, addressees=addressed)

    @cached_property
    def _ignored(self) -> regex.Pattern[str]:
        """Whole words, except in scripts that put no spaces between them."""
        edge = rf"(?:(?<!{_SPACED_LETTER})|(?!{_SPACED_LETTER}))"
        return regex.compile(rf"{edge}\L<ignored>{edge}", regex.I | regex.V1, ignored=self.ignore)

    def __call__(self, rows: Sequence[str]) -> tuple[list[str], Trimmed]:
        """First, what is left of each row."""
        blocks, kept = [], {}
        for row, text in enumerate(rows) if self != Trimming() else ():
            found = self.blocks.within(text)
            blocks += [(row, block) for block in dict(found)]
            cuts = [span for _, span in found] + self.templates.values(text)
            cuts += [match.span() for match in self._ignored.finditer(text)] if self.ignore else []
            cuts += [match.span()] if self.addressees and (match := _ADDRESSEES.match(text)) else []
            stretches = _kept(text, cuts) if cuts else []
            # A text that has nothing else is compared as it stands.
            if any(_WORD_CHARACTER.search(stretch) for _, stretch in stretches):
                kept[row] = stretches
        return shortened(rows, kept, blocks)
