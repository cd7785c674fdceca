"""Naming sets of texts by a phrase of their own, each distinct from the others."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from textad.anomaly.themes.theme import short_name
from textad.encoders.base import unit
from textad.text.content_words import WordFilter, is_content
from textad.text.words import fold, links_and_handles, term_spans
from textad.wording import distinct_labels

READ_TEXTS, READ_CHARACTERS = 100, 400
LONGEST_PHRASE, CANDIDATES = 4, 8
# A phrase that so few have is one text's, not the theme's, and would quote it in a saved detector.
FEWEST_TEXTS, LEAST_SHARE = 3, 0.05
PHRASE_MARGIN = 0.1  # in cosine: a phrase reads better than a list of words, unless it is much further off
_WITHIN_A_PHRASE = re.compile(r"[ \-]?")
_NEGATION = re.compile(r"no|not|never|cannot|cant|\w+n't")

Embed = Callable[[list[str]], np.ndarray]


def _phrases(text: str, stops: frozenset[str]) -> Iterator[str]:
    """Its content words, and its runs of words that end with one and begin with one or with a negation."""
    text = text[:READ_CHARACTERS]
    for start, end in links_and_handles(text):
        text = text[:start] + "," * (end - start) + text[end:]
    spans = term_spans(text)
    words = [fold(text[start:end]) for start, end in spans]
    content = [is_content(word, stops) and word[0].isalpha() for word in words]
    for first, word in enumerate(words):
        if content[first]:
            yield word
        elif not _NEGATION.fullmatch(word):
            continue
        for last in range(first + 1, min(first + LONGEST_PHRASE, len(words))):
            gap = text[spans[last - 1][1] : spans[last][0]]
            if not _WITHIN_A_PHRASE.fullmatch(gap) or words[last][0].isdigit():
                break
            word += gap + words[last]
            if content[last]:
                yield word


def _candidates(
    inside: Counter[str], read: int, weight: float, overall: Counter[str]
) -> tuple[list[str], list[str]]:
    """The phrases and the single words that most of these texts have and few others do, best first."""
    common = [(phrase, count) for phrase, count in inside.items() if count > 1] or list(inside.items())
    ranked = sorted(common, key=lambda one: (-(one[1] ** 2) * weight / overall[one[0]], -len(one[0]), one[0]))
    phrases, words = [], []
    for phrase, count in ranked[: 20 * CANDIDATES]:
        if len(term_spans(phrase)) == 1:
            words.append(phrase)
        elif count >= max(FEWEST_TEXTS, LEAST_SHARE * read) and 4 * count * weight >= overall[phrase]:
            phrases.append(phrase)
    return phrases[:CANDIDATES], words


def name_options(
    sets: Sequence[Sequence[str]],
    sizes: Sequence[int],
    word_filter: WordFilter,
    embed: Embed | None = None,
    centres: np.ndarray | None = None,
) -> list[list[str]]:
    """For each set, best first. `sets` are samples of so many texts. With `embed`, the most central wins."""
    stops, sets = frozenset(word_filter.stop_list), [texts[:READ_TEXTS] for texts in sets]
    counts = [Counter(phrase for text in texts for phrase in set(_phrases(text, stops))) for texts in sets]
    weights = [size / max(len(texts), 1) for size, texts in zip(sizes, sets, strict=True)]
    overall: Counter[str] = Counter()
    for inside, weight in zip(counts, weights, strict=True):
        overall.update({phrase: count * weight for phrase, count in inside.items()})
    options = []
    for inside, texts, weight in zip(counts, sets, weights, strict=True):
        phrases, words = _candidates(inside, len(texts), weight, overall)
        options.append([*phrases, short_name(words) or "texts without words in common"])

    if embed is not None and centres is not None:
        vectors = iter(embed([option for own in options for option in own]))
        # Half the mean is taken off, so that what all the sets share counts for less.
        for own, centre in zip(options, unit(centres - np.average(centres, 0, sizes) / 2), strict=True):
            nearness = np.array([next(vectors) @ centre for _ in own])
            nearness[-1] -= PHRASE_MARGIN
            own[:] = [own[at] for at in np.argsort(-nearness, kind="stable")]
    return options


def name_sets(
    sets: Sequence[Sequence[str]],
    sizes: Sequence[int],
    word_filter: WordFilter,
    embed: Embed | None = None,
    centres: np.ndarray | None = None,
    taken: Collection[str] = (),
) -> list[str]:
    names = list(taken)
    for own in name_options(sets, sizes, word_filter, embed, centres):
        names.append(next((option for option in own if option not in names), own[0]))
    return distinct_labels(names)[len(taken) :]
