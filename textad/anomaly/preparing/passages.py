"""Cutting a long text into passages that an encoder can read whole."""

import re

from textad.text.words import Span

PASSAGE_LENGTH = 640  # in bytes of UTF-8, which follow the number of word pieces better than characters do
SHORTEST_SHARE = 0.25  # about 25 words: a short closing paragraph is still a passage of its own
MOST_TOKENS = 256  # that a transformer reads of one; prose has about 150
# Each matches up to the last break of its kind: a paragraph's, a sentence's, a line's or a word's end.
_BREAKS = tuple(
    re.compile(pattern, re.DOTALL)
    for pattern in (r".*\n\s*\n\s*", r".*(?:[.!?][\"'”’)]*\s|[。！？])\s*", r".*\n", r".*\s")
)


def split_passages(text: str, length: int = PASSAGE_LENGTH) -> list[Span]:
    """Pieces that cover the text, each ending at the strongest break within reach."""
    if len(text) <= length and text.isascii():
        return [(0, len(text))]
    longest = length if text.isascii() else length * len(text) // len(text.encode(errors="replace"))
    shortest, cuts = int(SHORTEST_SHARE * longest), [0]
    while len(text) - cuts[-1] > longest:
        first, last = cuts[-1] + shortest, min(cuts[-1] + longest, len(text) - shortest)
        found = next(filter(None, (one.match(text, first, last) for one in _BREAKS)), None)
        cuts.append(found.end() if found else last)
    # What was pasted onto a long text is its last paragraph, which its passage's other half would hide.
    if len(cuts) > 1 and (found := _BREAKS[0].match(text, cuts[-1] + shortest, len(text) - shortest)):
        cuts.append(found.end())
    return list(zip(cuts, [*cuts[1:], len(text)], strict=True))
