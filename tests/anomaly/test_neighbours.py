"""The quick ways to compare passages, against the plain ones."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from textad.anomaly.neighbours.reference import LINKS, Reference
from textad.anomaly.preparing import terms
from textad.text.content_words import WordFilter


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(17, 450), st.sampled_from([20, 5000]), st.integers(0, 99))
def test_the_best_likenesses_are_those_of_a_full_sort(size, vocabulary, seed):
    random = np.random.default_rng(seed)
    texts = [" ".join(f"w{word}" for word in random.integers(vocabulary, size=6)) for _ in range(size)]
    counts, groups = terms.term_counts([*texts[:-1], "the"]), np.arange(size) // 2
    reference = Reference(None, counts, groups, WordFilter())
    weighted = terms.tfidf(counts, reference.weights)
    plain = np.where(groups[:, None] == groups, -np.inf, (weighted @ weighted.T).toarray())
    (comparison,) = reference.compare(None, counts, groups)
    found = comparison.by_words
    np.testing.assert_allclose(found.best, -np.sort(-plain)[:, :LINKS], atol=1e-6)
    np.testing.assert_allclose(found.best, np.take_along_axis(plain, found.positions, axis=1), atol=1e-6)
