"""What the group finder is given of a corpus, without the rest of a run."""

from collections.abc import Sequence
from functools import cache

from benchmarks.vector_cache import VectorCache
from textad.anomaly.encoding import budget
from textad.anomaly.encoding.encoder_choice import choose_encoder
from textad.anomaly.encoding.estimating import estimate
from textad.anomaly.findings.inputs import Sample
from textad.anomaly.fitting import REFERENCE_SIZE
from textad.anomaly.neighbours.pooling import pool
from textad.anomaly.preparing.passages import MOST_TOKENS
from textad.anomaly.preparing.table import TextTable, prepare
from textad.anomaly.preparing.trimming import Trimming
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import CORPUS_ENCODER, DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from textad.encoders.loading import encode_all
from textad.encoders.student import Student
from textad.encoders.transformer.encoder import TransformerEncoder
from textad.progress import silent
from textad.text.content_words import WordFilter
from textad.text.languages import main_language


@cache
def _encoder(name: str, known: VectorCache) -> TransformerEncoder:
    return TransformerEncoder(name, MOST_TOKENS, cache=known, batched=True)


def sample_of(texts: Sequence[str], known: VectorCache, by_words: bool) -> tuple[TextTable, Sample]:
    table = prepare(texts, Trimming.of(texts))
    word_filter = WordFilter(main_language(table.texts))
    if by_words:
        settings, some = CorpusSettings(encoder=CORPUS_ENCODER), [table.texts[text] for text in table.leading]
        own = choose_encoder(settings, None, some, word_filter, None, silent, lambda note: None)[1]
        passages = table.passages_of(table.leading)
        vectors = pool(table, passages, encode_all(own, table.wording(passages)).vectors).vectors
        return table, Sample.of(table, vectors, word_filter, False, 0)
    encoder = _encoder(DEFAULT_ENCODER if word_filter.language == "en" else MULTILINGUAL_ENCODER, known)
    passages, opening = budget.sample_to_read(table, REFERENCE_SIZE, False)
    read = encode_all(encoder, table.wording(passages)).vectors
    vectors = exact = pool(table, passages, read).vectors
    if opening:
        student = Student.fit(encoder, table.wording(passages), read)
        vectors = estimate(student, encoder, table, table.passages_of(table.leading)).vectors
    return table, Sample.of(table, vectors, word_filter, False, 0, exact)
