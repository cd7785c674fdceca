"""The sentences are model-written."""

import pytest

from textad.text.languages import is_other_language, main_language, share_not_english
from textad.text.stop_words import stop_words

TEXTS = {
    "hr": [
        "Paket nije stigao na vrijeme i nitko se ne javlja.",
        "Kartica mi ne radi od ponedjeljka, a trebam je za put.",
        "Molim vas da mi vratite novac jer je roba oštećena.",
        "Ne mogu se prijaviti u aplikaciju nakon što sam promijenio lozinku.",
    ],
    "sl": [
        "Paket ni prispel pravočasno in nihče se ne oglasi.",
        "Kartica mi ne deluje, pa jo potrebujem za pot.",
    ],
    "no": [
        "Pakken kom ikke fram, og ingen tar telefonen.",
        "Jeg får ikke logget inn etter at jeg byttet passord.",
    ],
}


@pytest.mark.parametrize(("language", "word"), [("hr", "nije"), ("sl", "in"), ("no", "ikke")])
def test_a_language_with_close_kin_or_few_accents_is_not_english(language, word):
    found = main_language(TEXTS[language])
    assert stop_words(found) == stop_words(language) and word in stop_words(found) != stop_words("en")
    assert share_not_english(TEXTS[language]) >= 0.5
    assert not any(is_other_language(text, found) for text in TEXTS[language])


def test_close_kin_are_not_told_apart():
    assert not any(is_other_language(text, kin) for text in TEXTS["hr"] for kin in ("bs", "sr"))
