"""The little words that differ most between two long stretches."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from textad.breach.features.habits import Habit
from textad.breach.features.word_counts import OPENING, count_words, dispersion, g_statistics, uses_of

_BLOCK_SENTENCES = 5
_FEWEST_WORDS = 400  # on each side
# Of about a hundred terms, chance alone brings one this far.
_TELLING, _MOST = 6.6, 3


def _habit(term: str) -> Habit:
    opens, _, word = term.partition(f"{OPENING} ")
    name = f"uses of “{term}”" if opens else f"sentences that open with “{word.capitalize()}”"
    return Habit(name, partial(uses_of, term), quoted=False)


def telling_words(here: Sequence[str], there: Sequence[str], english: bool) -> list[Habit]:
    """Of levelled sentences, by the measure of the word scan. The most telling comes first."""
    if not here or not there:
        return []
    own, others = (
        range(0, len(here), _BLOCK_SENTENCES),
        range(len(here), len(here) + len(there), _BLOCK_SENTENCES),
    )
    counted = count_words([*here, *there], [*own, *others], english)
    counts, inside, words = counted.counts, counted.words[: len(own)].sum(), counted.words.sum()
    if min(inside, words - inside) < _FEWEST_WORDS:
        return []
    (statistics,) = g_statistics(
        counts[None, : len(own)].sum(axis=1), counts.sum(axis=0), np.array([inside / words])
    )
    statistics = statistics / dispersion(counts, counted.words) * counted.of_style
    # The marks and the sentences' length are among the habits already.
    by_word: dict[str, str] = {}
    for at in np.argsort(-statistics):
        if statistics[at] >= _TELLING and (word := counted.terms[at].split()[-1])[0].isalpha():
            by_word.setdefault(word, counted.terms[at])
    return [_habit(term) for term in by_word.values()][:_MOST]
