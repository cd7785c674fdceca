"""Style features that need no model: function words, punctuation, lengths, endings and letter patterns."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
import regex

from textad.breach.features.base import FeatureRows, StyleFeature, Whitening
from textad.progress import Progress
from textad.text.stop_words import ENGLISH

# Words that say how a writer argues rather than what about.
_CONNECTIVES = (
    "however therefore thus hence moreover furthermore nevertheless indeed perhaps rather quite almost "
    "always never often sometimes usually generally really actually simply merely certainly probably "
    "especially particularly course fact example instance instead still already soon far less least enough "
    "well else whereas whilst thereby besides despite beyond amongst till ought one ones thing things "
    "something nothing anything everything someone anyone everyone kind sort way lot like seem seems seemed "
    "get got make made say said think know mean means great little good several various certain whole first "
    "last next finally somewhat pretty maybe yes etc whatever throughout away back together"
)
_ENDINGS = "ly ing ed tion ment ness ity ous ive al ic able ful less ise ize est er ent ance ence ism ate s"
_MARKS = ",;:.?!-()\"'/%&"
FUNCTION_WORDS = sorted(ENGLISH | set(_CONNECTIVES.split()))
_LONGEST_WORD = 14
_SENTENCE_LENGTHS = np.log([4, 7, 11, 16, 23, 32, 45, 64, 90])
_PATTERN_SLOTS = 384
_LETTER_SLOTS = 256

_NAMED = [*FUNCTION_WORDS, *_MARKS, "<capital>", "<capitals>", "<number>", "<hyphen>"]
_NAMED += [f"-{ending}" for ending in _ENDINGS.split()]
_NAMED += [f"<{length}>" for length in range(1, _LONGEST_WORD + 1)]
_COLUMNS = {name: column for column, name in enumerate(_NAMED)}
_FIRST_PATTERN = len(_NAMED)
_FIRST_LETTERS = _FIRST_PATTERN + _PATTERN_SLOTS
_COUNTED = _FIRST_LETTERS + _LETTER_SLOTS
_WIDTH = _COUNTED + len(_SENTENCE_LENGTHS)

_TOKEN = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:'\p{L}+)*|(?<=\w)-\w+|\S")


def _slot(text: str, slots: int) -> int:
    return crc32(text.encode("utf-8", "replace")) % slots


@lru_cache(maxsize=100_000)
def _describe(token: str) -> tuple[str, tuple[int, ...]]:
    """The token with its content masked, and the columns it counts toward."""
    word = token.lower()
    if token in _MARKS:
        return token, (_COLUMNS[token],)
    if word[0] == "-":
        return "<hyphen>", (_COLUMNS["<hyphen>"],)
    if word[0].isdigit():
        return "<number>", (_COLUMNS["<number>"],)
    length = _COLUMNS[f"<{min(len(word), _LONGEST_WORD)}>"]
    if word in _COLUMNS:
        return word, (_COLUMNS[word], length)
    if token[0].isupper():
        shape = "<capitals>" if token.isupper() else "<capital>"
        return shape, (_COLUMNS[shape],)
    endings = [f"-{ending}" for ending in _ENDINGS.split() if word.endswith(ending)][:1]
    # Short words stand in for function words in languages other than English.
    edges = [word] if len(word) <= 3 else [f"{word[:2]}-", f"-{word[-2:]}"]
    letters = [_FIRST_LETTERS + _slot(edge, _LETTER_SLOTS) for edge in edges]
    return "*", (length, *letters, *(_COLUMNS[ending] for ending in endings))


def _measure(sentences: Sequence[str], progress: Progress) -> FeatureRows:
    features = np.zeros((len(sentences), _WIDTH), np.float32)
    for row, sentence in zip(features, sentences, strict=True):
        tokens = _TOKEN.findall(sentence)
        columns: list[int] = []
        previous = "<start>"
        for token in tokens:
            masked, counted = _describe(token)
            columns += counted
            columns.append(_FIRST_PATTERN + _slot(f"{previous} {masked}", _PATTERN_SLOTS))
            previous = masked
        size = max(len(tokens), 1)
        # The power keeps a word repeated for effect from outweighing the rest of its sentence.
        row[:_COUNTED] = np.bincount(columns, minlength=_COUNTED) ** 0.7 / size
        row[_COUNTED:] = 0.1 * np.exp(-4 * (np.log(size) - _SENTENCE_LENGTHS) ** 2)
    return FeatureRows(features)


SURFACE = StyleFeature("surface", 1, _measure, Whitening(shrinkage=2.0, even_out=True))
