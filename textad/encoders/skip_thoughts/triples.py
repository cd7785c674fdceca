"""Training text as sentences that each have one before and one after in the same document."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from textad.encoders.skip_thoughts.tokens import UNKNOWN, folded_tokens
from textad.errors import InputError
from textad.progress import Progress
from textad.text.sentences import sentence_spans

FEWEST_TRIPLES = 30
FEWEST_WORDS = 10
END = "<eos>"
END_ID, UNKNOWN_ID = 0, 1


@dataclass(frozen=True)
class Triples:
    words: list[str]  # END, UNKNOWN, then the commonest first
    sentences: list[np.ndarray]  # indices into `words`
    middles: np.ndarray  # sentences whose two neighbours are in the same document

    def batches(self, size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
        """Middle sentences, epoch after epoch; a batch's are of like length, to waste little on padding."""
        lengths = np.array([len(self.sentences[middle]) for middle in self.middles])
        while True:
            ordered = self.middles[np.argsort(lengths * random.uniform(0.8, 1.2, len(lengths)))]
            for start in random.permutation(np.arange(0, len(ordered), size)):
                yield ordered[start : start + size]


def make_triples(documents: Sequence[str], vocabulary_size: int, progress: Progress) -> Triples:
    first_seen: dict[str, int] = {}
    counts: Counter[str] = Counter()
    sentences: list[np.ndarray] = []
    middles: list[int] = []
    for done, document in enumerate(documents):
        progress("Splitting the documents into sentences", done, len(documents))
        first = len(sentences)
        for start, end in sentence_spans(document):
            if tokens := folded_tokens(document[start:end]):
                counts.update(tokens)
                ids = [first_seen.setdefault(token, len(first_seen)) for token in tokens]
                sentences.append(np.array(ids, np.int32))
        middles += range(first + 1, len(sentences) - 1)
    if len(middles) < FEWEST_TRIPLES:
        raise InputError(
            f"There is too little text to train on: skip-thoughts need at least {FEWEST_TRIPLES} sentences "
            f"with another before and after them in the same document, and these documents have "
            f"{len(middles)}. Add longer documents; a few books' worth works best."
        )
    # Words seen once are left unknown, which is how the model learns to read unknown words.
    words = [END, UNKNOWN, *(word for word, count in counts.most_common(vocabulary_size - 2) if count > 1)]
    if len(words) < FEWEST_WORDS:
        raise InputError("Too few different words recur in these documents to train on. Add more text.")
    renumbered = np.full(len(first_seen), UNKNOWN_ID, np.int32)
    renumbered[[first_seen[word] for word in words[2:]]] = np.arange(2, len(words))
    return Triples(words, [renumbered[sentence] for sentence in sentences], np.array(middles))
