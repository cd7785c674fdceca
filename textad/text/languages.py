"""Which language a corpus is in, and which of its texts are in another."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

from textad.text.stop_words import CLOSE_KIN, ENGLISH, listed_languages, stop_words
from textad.text.words import LINK, words

SAMPLE_TEXTS = 200
OPENING_CHARACTERS = 400
PLAINLY_ENGLISH = 0.33
FLUENT = 0.2
FLUENT_WORDS = 3
SURE = 0.65
TELLING = 0.15
_SCRIPTS = {"HIRAGANA": "KANA", "KATAKANA": "KANA", "KATAKANA-HIRAGANA": "KANA", "IDEOGRAPHIC": "CJK"}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _kin(language: str) -> str:
    return CLOSE_KIN.get(language, language)


def _classify(text: str) -> tuple[str, float]:
    """The likeliest language, and how likely it is together with its close kin."""
    guess, confidence = _identifier().classify(text.lower())
    if _kin(guess) in CLOSE_KIN.values():
        confidence = sum(
            chance for other, chance in _identifier().rank(text.lower()) if _kin(other) == _kin(guess)
        )
    return guess, confidence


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
    sure = Counter(
        language for language, chance in map(_classify, sample) if chance >= 0.5 and len(language) == 2
    )
    for kin, count in Counter(map(_kin, sure.elements())).most_common(1):
        if count >= len(sample) / 3:
            return next(language for language, _ in sure.most_common() if _kin(language) == kin)
    return "en"


@cache
def _script_of(letter: str) -> str:
    script = unicodedata.name(letter, "LATIN").split()[0]
    return _SCRIPTS.get(script, script)


def _main_script(text: str) -> str:
    if text.isascii():
        return "LATIN"
    scripts = Counter(map(_script_of, filter(str.isalpha, unicodedata.normalize("NFKC", text))))
    return (
        "KANA"
        if 4 * scripts["KANA"] > scripts["CJK"]
        else max(scripts, key=scripts.__getitem__, default="LATIN")
    )


@cache
def _script_of_language(language: str) -> str | None:
    """None where it isn't known, or there are two, as for Serbian."""
    function_words = " ".join(_own_function_words(language))
    return _main_script(function_words) if function_words and language != "sr" else None


@cache
def _languages_of() -> dict[str, list[str]]:
    """For each function word, the languages that have it."""
    languages = defaultdict(list)
    for language in listed_languages():
        for word in _own_function_words(language):
            languages[word].append(language)
    return dict(languages)


def _could_bear_out(some: set[str], needed: float) -> bool:
    """Whether any language has so many of the words as function words."""
    having = [languages for word in some if (languages := _languages_of().get(word))]
    return len(having) >= needed and max(Counter(chain.from_iterable(having)).values()) >= needed


def is_other_language(text: str, language: str) -> bool:
    """Cautious, since identifiers guess wildly on names, slang, tables and short texts.

    The guess must be borne out by another script, or by the guessed language's function words.
    """
    opening = LINK.sub("", text[:OPENING_CHARACTERS])
    all_words = words(opening)
    lettered = [word for word in all_words if word[0].isalpha()]
    own = _own_function_words(language)
    # Most texts show their language by its longer function words, which spares the slow identifier.
    telling = {word for word in own.intersection(lettered) if len(word) > 2}
    if len(lettered) < max(3, 0.7 * len(all_words)) or len(telling) >= min(
        FLUENT_WORDS, FLUENT * len(lettered)
    ):
        return False
    script, usual_script = _main_script(opening), _script_of_language(language)
    if script == "CJK" and usual_script in ("CJK", "KANA"):
        return False
    accented = sum(not word.isascii() and len(word) > 2 for word in lettered) if script == "LATIN" else 0
    needed = max(2, 2 * len(own.intersection(lettered)), TELLING * len(set(lettered))) - accented
    others = {word for word in set(lettered) - own if len(word) > 1}
    if script == "LATIN" and needed > 0 and not _could_bear_out(others, needed):
        return False
    guess, confidence = _classify(opening)
    if (is_same := _kin(guess) == _kin(language)) or confidence < SURE:
        return not is_same and script != "LATIN" and usual_script not in (script, None)
    if script != "LATIN" and script != usual_script:
        return True
    return len(others & _own_function_words(guess)) >= needed


def share_not_english(texts: Sequence[str]) -> float:
    """At least: a very short text counts as English unless its script says otherwise."""
    sample = [text[:OPENING_CHARACTERS] for text in texts[:: max(1, len(texts) // SAMPLE_TEXTS)]]
    return sum(is_other_language(text, "en") or _main_script(text) != "LATIN" for text in sample) / len(
        sample
    )
