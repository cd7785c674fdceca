"""Whether the text around a quotation says that it is one."""

import regex

_NEARBY = 200  # characters
# As in "(Mill 1859, 12)", "(Orwell)" and "[3]".
_CITATION = r"[(（](?:\p{Lu}|[^()（）]{0,60}?\d)[^()（）]{0,80}[)）]|\[\d[^\]]{0,20}\]"
_NOTE_MARK = r"[⁰¹²³⁴-⁹]+|(?<=[\p{L}][.?!][\"”’»']?)\d{1,3}"
_ANNOUNCED = (
    r"\b(?i:writes|wrote|puts? it|quot(?:e[sd]?|ation|ing)|as follows|in (?:the|his|her) (?:own )?words)\b"
)
# Searched backwards, from the quotation's start.
_LEAD_IN = regex.compile(rf"(?r)(?:[:,：，—–]|(?:{_ANNOUNCED}|{_CITATION})[^.?!]*[.?!]?)[\s\"“‘„«'>]*\Z")
_CITED_AT_END = regex.compile(rf"(?r)(?:{_CITATION}|{_NOTE_MARK})[\s.\"”’»']*\Z")
_CITED_AFTER = regex.compile(rf"[\s.,\"”’»']*(?:{_CITATION}|(?:[—–―]|--)\s*\p{{Lu}})|{_NOTE_MARK}")


def is_attributed(text: str, start: int, end: int) -> bool:
    """Whether the span has a lead-in or a citation."""
    return bool(
        _LEAD_IN.search(text[max(start - _NEARBY, 0) : start])
        or _CITED_AT_END.search(text[max(end - _NEARBY, start) : end])
        or _CITED_AFTER.match(text, end, end + _NEARBY)
    )
