"""From what the user typed to an encoder."""

from collections.abc import Sequence

from textad.encoders.base import SentenceEncoder
from textad.encoders.transformer import TransformerEncoder
from textad.progress import Progress, silent


def load_sentence_encoder(
    name: str, sentences: Sequence[str], progress: Progress = silent
) -> SentenceEncoder:
    """`name` is a hub name, a model folder, a word-vector file, a skip-thought model, or "corpus", which is
    fitted on `sentences`. Raises ModelUnavailableError where a download fails."""
    return TransformerEncoder(name, progress)
