"""The words that set some texts apart from the rest."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.preparing import terms
from textad.anomaly.sampling import sample
from textad.anomaly.themes.theme import short_name
from textad.text.content_words import WordFilter

READ_TEXTS, READ_CHARACTERS = 150, 2_000
TELLING_LIFT = 3.0


def telling_words(
    texts: Sequence[str],
    counts: csr_array,
    members: np.ndarray,
    word_filter: WordFilter,
    handles: bool = False,
) -> list[tuple[str, float, float]]:
    """With the share of the members that have each, and of the rest. Only the members' `texts` are read."""
    read = (texts[at][:READ_CHARACTERS] for at in sample(np.flatnonzero(members), READ_TEXTS, 0))
    met = Counter(
        word for text in read for word in dict(word_filter(text.replace("@", " ") if handles else text))
    )
    words = [word for word, count in met.items() if count > 1 and word not in word_filter.stop_list]
    has = counts[:, terms.columns(words)].sign()
    inside, outside = (has.T @ chosen.astype(np.float32) / chosen.sum() for chosen in (members, ~members))
    # The counts take in the parts of links, which are no words of a text.
    inside = np.minimum(inside, [2 * met[word] / min(members.sum(), READ_TEXTS) for word in words])
    lift = inside / (outside + 1 / (~members).sum())
    order = np.argsort(-inside * np.log(lift.clip(1)), kind="stable")
    telling = {words[at]: (inside[at], outside[at]) for at in order[lift[order] >= TELLING_LIFT][:20]}
    named = short_name(list(telling)).split(", ")
    return [(word, *shares) for word, shares in telling.items() if word in named]
