"""Whether a hyphen at the end of a PDF's line splits a word, or belongs to it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
LAST_WORD = re.compile(rf"({WORD.pattern})-$")
KEEP_HYPHEN_AFTER = frozenset({"self", "well", "half", "twenty", "thirty", "forty", "fifty", "sixty"})
# Word processors split no words unless told to. If they do, about one line in six ends in a hyphen.
SPLITTING_FROM = 0.05


def _halves(line: str, after: str) -> tuple[str, str] | None:
    start, end = LAST_WORD.search(line[-60:]), WORD.match(after)
    return (start[1], end[0]) if start and end else None


class Hyphens:
    """Goes by how the document spells the word elsewhere, or else by whether it splits words at all."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words = Counter(word.lower() for line in lines for word in WORD.findall(line))
        breaks = [_halves(line, after) for line, after in pairwise(lines) if line.endswith("-")]
        self._splits_words = len(breaks) >= SPLITTING_FROM * len(lines) or any(
            self._words["".join(halves).lower()] for halves in breaks if halves
        )

    def splits_word(self, line: str, after: str) -> bool:
        if not (halves := _halves(line, after)):
            return False
        start, end = halves
        whole, hyphenated = self._words[(start + end).lower()], self._words[f"{start}-{end}".lower()]
        if whole or hyphenated:
            return whole >= hyphenated
        if end[0].isupper() != start[-1].isupper() or "-" in start + end:
            return False
        return self._splits_words and start.lower() not in KEEP_HYPHEN_AFTER
