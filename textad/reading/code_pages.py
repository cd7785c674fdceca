"""Guess the encoding of text that is not Unicode.

charset-normalizer tells scripts apart well, but on a file with few accents it confuses the Latin code
pages. So those are tried first, by asking which of them spells the words in one language's alphabet.
"""

import re
from collections import Counter

WESTERN = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúüºª", "ãõáâàçéêíóôúºª", "àèéìòù", "åäöæøé", "áðéíóúýþæö")
CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž")
# The likeliest first, which wins a tie.
LATIN_CODE_PAGES = {
    "cp1252": WESTERN,
    "cp1250": CENTRAL,
    "cp1254": ("çğıİöşüâî",),
    "iso8859-2": CENTRAL,
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž"),
    "mac-roman": WESTERN,
    "cp850": WESTERN,
}
OTHER_CODE_PAGES = (
    *("cp1251", "cp932", "gb18030", "cp949", "big5", "euc_jp", "koi8_r", "cp866"),
    *("cp1253", "cp1255", "cp1256", "cp874"),
)
JOINING_MARKS = set("’‘´–—…\xa0\xad“”")
OUTER_MARKS = set("„«»€£¥¢°§©®™•·×±½¼¾²³µ¿¡")
NON_ASCII_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]*[^\x00-\x7f][A-Za-z\x80-\U0010ffff]*")
LATIN_FIT = 0.75
MIXED_LANGUAGES = 0.9


def guess_code_page(sample: bytes) -> str:
    fits = {name: _fit(sample.decode(name, "replace"), letters) for name, letters in LATIN_CODE_PAGES.items()}
    best = max(fits, key=lambda name: fits[name] + (0.03 if name == "cp1252" else 0))
    if fits[best] >= LATIN_FIT:
        return best

    from charset_normalizer import from_bytes

    matches = list(from_bytes(sample, cp_isolation=list(OTHER_CODE_PAGES), preemptive_behaviour=False))
    if not matches:
        return best
    close = [match for match in matches if match.chaos <= matches[0].chaos + 0.05]
    return max(close, key=lambda match: (_common_share(str(match)), match.coherence)).encoding


def _fit(text: str, alphabets: tuple[str, ...]) -> float:
    """The share of non-ASCII characters that are ordinary punctuation or one language's letters."""
    letters: Counter[str] = Counter()
    marks, total = 0.0, 0
    for word in NON_ASCII_WORD.findall(text):
        foreign = [(place, character) for place, character in enumerate(word) if not character.isascii()]
        total += len(foreign)
        if len(foreign) > 2 and len(foreign) > 0.75 * len(word) and len(set(word)) > 2:
            continue
        for place, character in foreign:
            before, after = word[place - 1 : place], word[place + 1 : place + 2]
            inside = before.isalpha() and after.isalpha()
            if character in JOINING_MARKS:
                marks += 1 if not inside or character == "’" else 0.8
            elif character in OUTER_MARKS:
                marks += not inside
            elif not (character.isupper() and before.islower()):
                letters[character] += 1

    def spelled(alphabet: str) -> int:
        return sum(letters[letter] for letter in set(alphabet + alphabet.upper()))

    best = max(*map(spelled, alphabets), MIXED_LANGUAGES * spelled("".join(alphabets)))
    return (marks + best) / max(total, 1)


def _common_share(text: str) -> float:
    """The largest share of the non-ASCII letters that are among one language's most frequent."""
    from charset_normalizer.constant import FREQUENCIES

    letters = Counter(character for character in text if not character.isascii())
    common = (sum(letters[letter] for letter in frequent[:80]) for frequent in FREQUENCIES.values())
    # A list of this length covers an alphabet, but only a part of Chinese, Japanese or Korean text.
    weight = 4 if any(letter >= "\u3040" and letter.isalpha() for letter in letters) else 1
    return weight * max(common) / max(letters.total(), 1)
