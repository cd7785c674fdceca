"""What some texts are about, named as a theme is, if that is true of most of them."""

import numpy as np

from textad.anomaly.findings.inputs import Batch
from textad.anomaly.preparing import terms
from textad.anomaly.themes.naming import READ_TEXTS, name_options
from textad.text.content_words import is_content
from textad.text.words import term_words

RECURRING = 3
TELLING = 2  # times as common among the texts as among the others, for a description to set them apart


def holds(is_so: np.ndarray, members: np.ndarray) -> bool:
    """Whether something is true of most of the members, and tells them from the others."""
    inside = is_so[members].mean()
    return bool(inside > 0.5 and inside * (~members).sum() >= TELLING * is_so[~members].sum())


def subject_of(batch: Batch, members: np.ndarray) -> tuple[str, np.ndarray] | None:
    """Words such as "about “lost card”", and which of the batch's texts they are true of."""
    texts, stops = batch.texts, frozenset(batch.word_filter.stop_list)
    sets = [some for side in (members, ~members) if len(some := np.flatnonzero(side))]
    centres = np.array([texts.vectors[some[:1000]].mean(axis=0, dtype=np.float32) for some in sets])
    read = [[texts.texts[text] for text in some[:READ_TEXTS]] for some in sets]
    for name in name_options(read, list(map(len, sets)), batch.word_filter, batch.embed, centres)[0]:
        words = [word for word in term_words(name) if is_content(word, stops)]
        is_list, has = ", " in name, texts.counts[:, terms.columns(words)].sign()
        is_so = has.sum(axis=1) >= (1 if is_list else len(words) / 2)
        # Three words cover most of any few texts, unless each must recur.
        if words and (has.T @ members).min() >= RECURRING and holds(is_so, members):
            return (f"with words like “{name}”" if is_list else f"about “{name}”"), is_so
    return None
