"""Spelling habits in English: British or American forms, and contractions."""

from collections.abc import Sequence

import regex

_OUR = "(?:col|fav|hon|lab|neighb|behavi|hum|harb|flav|rum|vap|endeav|splend|vig|od)"
_OUR_END = "(?:s|ed|ing|ful|ite|ites|able|al|hood|hoods|er|ers)?"
_RE = "(?:cent|theat|kilomet|centimet|fib|lit|calib)"
_ISE = "(?:organ|real|recogn|emphas|critic|summar|special|civil|minim|maxim|character|apolog|util|modern)"
_ISE_END = "(?:e|es|ed|ing|ation|ations)"
_DOUBLED = "(?:travel|label|model|cancel|fuel)"
_PATTERNS = {
    "British spellings": regex.compile(
        rf"{_OUR}our{_OUR_END}|{_RE}res?|{_ISE}is{_ISE_END}|analys(?:e|ed|ing)|{_DOUBLED}l(?:ed|ing|er|ers)"
        r"|defence|offences?|programmes?|grey|whilst|sceptic\w*|ageing|jewellery"
    ),
    "American spellings": regex.compile(
        rf"{_OUR}or{_OUR_END}|{_RE}ers?|{_ISE}iz{_ISE_END}|analyz(?:e|ed|ing)|{_DOUBLED}(?:ed|ing|er|ers)"
        r"|defense|offenses?|gray|skeptic\w*|aging|jewelry"
    ),
    "contractions": regex.compile(r"\w+(?:n't|'re|'ve|'ll|'d|'m)|(?:it|that|there|here|what|let|he|she)'s"),
}


def spelling_counts(words: Sequence[str]) -> dict[str, int]:
    """How many of the folded `words` show each habit."""
    return {name: sum(bool(pattern.fullmatch(word)) for word in words) for name, pattern in _PATTERNS.items()}
