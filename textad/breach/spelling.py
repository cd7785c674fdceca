"""English spelling: slips, and British or American forms."""

from functools import cache, lru_cache

import regex
from spellchecker import SpellChecker

_OUR = "(?:col|fav|hon|lab|neighb|behavi|hum|harb|flav|rum|vap|endeav|splend|vig|od)"
_OUR_END = "(?:s|ed|ing|ful|ite|ites|able|al|hood|hoods|er|ers)?"
_RE = "(?:cent|theat|kilomet|centimet|fib|lit|calib)"
_ISE = "(?:organ|real|recogn|emphas|critic|summar|special|civil|minim|maxim|character|apolog|util|modern)"
_ISE_END = "(?:e|es|ed|ing|ation|ations)"
_DOUBLED = "(?:travel|label|model|cancel|fuel)"
BRITISH = (
    rf"{_OUR}our{_OUR_END}|{_RE}res?|{_ISE}is{_ISE_END}|analys(?:e|ed|ing)|{_DOUBLED}l(?:ed|ing|er|ers)"
    r"|defence|offences?|programmes?|grey|whilst|sceptic\w*|ageing|jewellery"
)
AMERICAN = (
    rf"{_OUR}or{_OUR_END}|{_RE}ers?|{_ISE}iz{_ISE_END}|analyz(?:e|ed|ing)|{_DOUBLED}(?:ed|ing|er|ers)"
    r"|defense|offenses?|gray|skeptic\w*|aging|jewelry"
)
# The word list is American.
_TO_AMERICAN = [
    (regex.compile(british), american)
    for british, american in (
        (r"(?<=\w{2}[iy])s(?=e|ing|a[tb])", "z"),
        (r"(?<=\w{2})our|(?<=m)ou(?=l)", lambda found: found[0].replace("u", "")),
        (r"(?<=[tb])re(?=s?$)", "er"),
        (r"(?<=[tb])red$", "ered"),
        (r"(?<=\w{2}[ea])ll(?=ed|ing|er|o)", "l"),
        (r"(?<=(?:def|off|lic|pret)en)c", "s"),
        (r"(?<=practi)s", "c"),
        (r"(?<=^(?:fulfi|enro|skil|insta))l", "ll"),
        (r"(?<=\w)[ao]e(?=\w{3})", "e"),
        (r"^aluminium$", "aluminum"),
    )
]
_BRITISH = regex.compile(BRITISH)
# Missing from the word list, and a letter away from a word in it.
_MISSING = (
    "apps blog blogs blogger bloggers texted texting tech emoji emojis selfie selfies vlog cyber wifi "
    "versa facto kerb skillset"
)
_SHORTEST_SLIP, _LONGEST_SLIP = 4, 20
_COMMON = 300  # uses in the word list's corpus


@cache
def _word_list() -> SpellChecker:
    checker = SpellChecker(distance=1)
    checker.word_frequency.load_words(_MISSING.split())
    return checker


def commonness(word: str) -> int:
    """How often the word list's corpus has this folded word."""
    return _word_list().word_frequency.dictionary.get(word, 0)


@lru_cache(maxsize=100_000)
def is_slip(word: str) -> bool:
    """No word, but one keystroke from a common one. That spares names, jargon and other languages."""
    if not _SHORTEST_SLIP <= len(word) <= _LONGEST_SLIP or commonness(word) or _BRITISH.fullmatch(word):
        return False
    if any(commonness(british.sub(american, word)) for british, american in _TO_AMERICAN):
        return False
    # The list lacks the plurals of many nouns. A slip such as "countrys" is let pass with them.
    if word.endswith("s") and commonness(word[:-1]) and not commonness(f"{word[:-1]}'s") > _COMMON:
        return False
    return any(commonness(near) >= _COMMON for near in _word_list().edit_distance_1(word))
