"""Word vectors trained on the texts themselves, for use with no download."""

from collections.abc import Sequence

import numpy as np

from textad.encoders.base import unit
from textad.encoders.vectors.word_vectors import WordTable
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter

WIDTH = 96
TRAINING_WORDS = 1_500_000  # a small corpus is gone through many times, a large one a few
WORDS_PER_TEXT = 400


def train_word_vectors(
    texts: Sequence[str], word_filter: WordFilter, seed: int = 0, progress: Progress = silent
) -> WordTable:
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    sentences = [
        [word for word, _ in word_filter(text[: 12 * WORDS_PER_TEXT])][:WORDS_PER_TEXT] for text in texts
    ]
    total = sum(map(len, sentences))
    if not total:
        return WordTable([], np.zeros((0, WIDTH), np.float32))
    epochs = int(np.clip(TRAINING_WORDS // total, 3, 40))

    class Report(CallbackAny2Vec):
        done = 0

        def on_epoch_begin(self, model: Word2Vec) -> None:
            progress("Learning word vectors from the texts", self.done, epochs)
            self.done += 1

    # One worker: more would make one seed give several results.
    model = Word2Vec(
        sentences,
        vector_size=WIDTH,
        sg=1,
        window=6,
        min_count=1 if total < 50_000 else 2,
        sample=1e-3 if total > 10_000 else 1e-2,
        epochs=epochs,
        workers=1,
        seed=seed,
        callbacks=[Report()],
    )
    vectors = unit(model.wv.vectors)
    # Vectors from a small corpus all point much the same way; what tells words apart is the rest.
    if len(vectors) > 1:
        vectors = unit(vectors - vectors.mean(axis=0))
    # gensim lists equally frequent words in the order of the texts, from which a passage could be read off.
    words = sorted(model.wv.index_to_key)
    return WordTable(words, vectors[[model.wv.key_to_index[word] for word in words]].astype(np.float32))
