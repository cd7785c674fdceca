"""Which language a corpus is in, and which of its texts are in another."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from textad.text.stop_words import ENGLISH, stop_words
from textad.text.words import words

SAMPLE_TEXTS = 200
OPENING_CHARACTERS = 400
PLAINLY_ENGLISH = 0.33
FLUENT = 0.2
FLUENT_WORDS = 3
SURE = 0.65


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _own_function_words(language: str) -> frozenset[str]:
    return ENGLISH if language == "en" else stop_words(language) - ENGLISH


def _share(some_words: Sequence[str], function_words: frozenset[str]) -> float:
    return sum(word in function_words for word in some_words) / max(len(some_words), 1)


def main_language(texts: Sequence[str]) -> str:
    """The ISO 639 code of the commonest language."""
    sample = [text[:OPENING_CHARACTERS] for text in texts[:: max(1, len(texts) // SAMPLE_TEXTS)]]
    if not sample or _share(words(" ".join(sample)), ENGLISH) >= PLAINLY_ENGLISH:
        return "en"
    guesses = [_identifier().classify(text.lower()) for text in sample]
    sure = Counter(language for language, confidence in guesses if confidence >= 0.5 and len(language) == 2)
    for language, count in sure.most_common(1):
        if count >= len(sample) / 3:
            return language
    return "en"


def is_other_language(text: str, language: str) -> bool:
    """Cautious, since identifiers guess wildly on names, tables and short texts."""
    opening = text[:OPENING_CHARACTERS]
    all_words = words(opening)
    lettered = [word for word in all_words if word[0].isalpha()]
    own = _own_function_words(language)
    # Most texts show their language by its longer function words, which spares the slow identifier.
    telling = {word for word in own.intersection(lettered) if len(word) > 2}
    if len(lettered) < max(3, 0.8 * len(all_words)) or len(telling) >= min(
        FLUENT_WORDS, FLUENT * len(lettered)
    ):
        return False
    guess, confidence = _identifier().classify(opening.lower())
    if guess == language or confidence < (SURE if opening.isascii() else 0.5):
        return False
    return not opening.isascii() or _share(lettered, _own_function_words(guess)) > _share(lettered, own)
