"""Each community in words: its top words by CVDD's attention, and its name."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from textad.anomaly.preparing.table import TextTable
from textad.anomaly.themes.naming import READ_CHARACTERS
from textad.anomaly.themes.theme import TOP_WORDS, Theme, attended_words, usual_distances
from textad.text.content_words import WordFilter

FEWEST_TEXTS = 30


def describe_communities(
    table: TextTable,
    members: Sequence[np.ndarray],
    names: Sequence[str],
    attended: Mapping[int, Counter[str]],
    distances: np.ndarray,
    word_filter: WordFilter,
) -> tuple[Theme, ...]:
    """`attended` has each text that CVDD read, with the attention of its own theme's head. Scoring adds the shares."""
    by_theme = []
    for texts in members:
        own = [attended[text] for text in texts.tolist() if text in attended]
        # Of a large corpus the model may have read few of a small theme. Each word of the others counts alike.
        unread = [text for text in texts.tolist() if text not in attended][: max(FEWEST_TEXTS - len(own), 0)]
        by_theme.append(
            own + [Counter(dict(word_filter(table.texts[text][:READ_CHARACTERS])).keys()) for text in unread]
        )
    frequency = Counter(word for own in by_theme for text in own for word in text)
    read = sum(map(len, by_theme))
    themes = []
    for name, own, centre, spread in zip(names, by_theme, *usual_distances(distances), strict=True):
        top = dict(attended_words(own, frequency, read).most_common(TOP_WORDS))
        themes.append(
            Theme(name, tuple(top), tuple(map(float, top.values())), 0.0, float(centre), float(spread))
        )
    return tuple(themes)
