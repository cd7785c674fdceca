"""Counts of the little words and marks that a writer uses whatever the subject, and of the subject's words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from textad.breach.features.surface import FUNCTION_WORDS
from textad.text.words import fold, word_spans

OPENING, SENTENCE = "^", "<sentence>"
# Person, tense and mood follow the subject. They set one writer's chapters apart more often than two writers.
_PRONOUNS_AND_VERBS = (
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself "
    "she her hers herself it its itself they them their theirs themselves im ive "
    "am is are was were be been being have has had having do does did doing dont doesnt didnt isnt cant "
    "will would shall should can cannot could may might must ought "
    "say said get got make made seem seems seemed think know mean means"
)
_ENGLISH = frozenset(word for word in FUNCTION_WORDS if "'" not in word) - set(_PRONOUNS_AND_VERBS.split())
_COMMONEST = 60  # about as many of `_ENGLISH` as a chapter has
_FEWEST_USES, _FEWEST_SUBJECT_USES, _SUBJECT_WORDS = 4, 6, 300
_MARK = regex.compile(r"[,;:?!(，、；：？！（،؛؟-]")


@dataclass(frozen=True, eq=False)
class WordCounts:
    terms: list[str]  # a word, a mark, or a word after OPENING, a comma or a semicolon
    counts: np.ndarray  # (blocks, terms)
    of_style: np.ndarray  # (terms,): the others stand for the subject
    words: np.ndarray  # (blocks,)


def _tokens(sentence: str) -> list[str]:
    spans = word_spans(sentence) + [mark.span() for mark in _MARK.finditer(sentence)]
    return [fold(sentence[start:end]) for start, end in sorted(spans)]


def _terms(tokens: list[str], little: frozenset[str]) -> Iterator[str]:
    yield SENTENCE
    yield from tokens
    for before, word in pairwise([OPENING, *tokens]):
        if before in (OPENING, ",", ";") and word in little:
            yield f"{before} {word}"


def uses_of(term: str, sentence: str) -> list[str]:
    return [term] * list(_terms(_tokens(sentence), frozenset(term.split()[-1:]))).count(term)


def count_words(sentences: Sequence[str], firsts: Sequence[int], english: bool) -> WordCounts:
    """In the blocks of levelled sentences that start at `firsts`. In another language than English, the
    text's commonest words stand in for the function words."""
    tokens = [_tokens(sentence) for sentence in sentences]
    words = Counter(token for own in tokens for token in own if token[0].isalpha())
    little = _ENGLISH if english else frozenset(word for word, _ in words.most_common(_COMMONEST))
    blocks = [
        Counter(term for own in tokens[first:stop] for term in _terms(own, little))
        for first, stop in pairwise([*firsts, len(tokens)])
    ]
    totals = Counter[str]()
    for block in blocks:
        totals.update(block)
    common = [term for term, count in totals.most_common() if count >= _FEWEST_USES]
    style = [
        term for term in common if term in little or term == SENTENCE or " " in term or _MARK.match(term)
    ]
    others = little | frozenset(FUNCTION_WORDS if english else ())
    subject = [term for term in common if words[term] >= _FEWEST_SUBJECT_USES and term not in others]
    terms = style + subject[:_SUBJECT_WORDS]
    sizes = [max(sum(not _MARK.match(token) for token in own), 1) for own in tokens]
    return WordCounts(
        terms,
        np.array([[block.get(term, 0) for term in terms] for block in blocks], np.int32),
        np.arange(len(terms)) < len(style),
        np.add.reduceat(sizes, firsts),
    )


def dispersion(counts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """How many times more each term varies between blocks than chance would make it; at least once."""
    expected = np.outer(words / words.sum(), counts.sum(axis=0))
    return np.maximum(
        ((counts - expected) ** 2 / np.maximum(expected, 1e-9)).sum(axis=0) / max(len(words) - 1, 1), 1
    )


def g_statistics(inside: np.ndarray, totals: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """(runs, terms): how unlikely it is that a run with that share of the words has `inside` of the `totals`."""
    counts = np.arange(totals.max(initial=0) + 1)
    x_log_x = (counts * np.log(np.maximum(counts, 1))).astype(np.float32)
    outside, shares = totals - inside, shares.astype(np.float32)[:, None]
    expected = inside.astype(np.float32) * np.log(shares) + outside.astype(np.float32) * np.log1p(-shares)
    return np.maximum(2 * (x_log_x[inside] + x_log_x[outside] - x_log_x[totals] - expected), 0)
