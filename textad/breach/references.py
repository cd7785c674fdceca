"""Works cited, in a list or in notes, told by their form in any language."""

from collections.abc import Iterator, Sequence

import regex

from textad.text.words import Span, word_spans

_HEADING = regex.compile(
    r"[#*\d.\s]*(?:references?(?: list)?|bibliography|works (?:cited|consulted)|literature cited|sources"
    r"|(?:end|foot)notes|literatur(?:verzeichnis)?|bibliographie|références|bibliografía|referencias)[*:\s]*",
    regex.IGNORECASE,
)
_YEAR = r"(?:(?:1[5-9]|2[05])\d\d[a-z]?|[ns]\. ?[df]\.)"
_DATED = regex.compile(rf"\b{_YEAR}(?!\w)|https?:|\bdoi\b|\bibid|\bpp?\.", regex.IGNORECASE)
_NAME = r"(?:\p{Ll}{2,3} ){0,2}\p{Lu}[\p{L}\p{M}'’.-]*"
_NAMES = rf"(?:{_NAME} (?:(?:&|and|et|e|y|und) )?){{0,5}}{_NAME}"
_PLACE = r"\p{Lu}[\p{L}. ,-]{1,30}: ?\p{Lu}"  # up to its publisher's first letter
# What an entry has and a paragraph of prose seldom does, each in its several forms. No one sign is enough.
_FORMS = {
    "opens with its number, names or a quoted title": (
        r"^\[\d+\]",
        rf"^(?:\d{{1,3}}[.)]? ?|[-*•] )?{_NAMES}(?:[,.:](?! ?\p{{Ll}}+ | ?\d+\.\d)| \(| et al)",
        r"^[\p{Lo}\p{M}]{2,12}[,.，．、،：:（(]",
        r"^[\"“‘][^\"“”]{5,150}[.,?][\"”’] ",
    ),
    "has its date as a field": (
        rf"[,.;，．、،(（] ?(?:\d\d? )?(?:\p{{Lu}}\p{{L}}+\.? (?:\d\d?, )?)?{_YEAR}年?"
        rf"(?:[,.;:，．。)）](?! \p{{Ll}}+ \p{{L}})|$)",
    ),
    "says where to look": (
        r"https?://|www\.|(?i:\b(?:doi|isbn|ibid|op\. cit)\b)",
        r"\b(?:\p{Ll}{1,4}|[SС]|Vol|No|Bd)\. ?\d",  # p. 12
        r"\d ?\(\d[\d–-]*\)|\d[:,] ?\d+ ?[–-] ?\d|\d\)[:,] \d",  # 12(3); 12: 45-67; (2004): 203
        rf"[.(] ?{_PLACE}[^:,;()]{{1,60}}[,.] ?\d{{4}}",
        r"\[[A-Z/]{1,5}\]",  # the kind of work, in Chinese lists
    ),
    "has initials, or a name in capitals": (
        r"\p{L}, \p{Lu}\.|\b\p{Lu}\. ?(?:\p{Lu}\. )?\p{Lu}\p{Ll}+,|\p{Ll} \p{Lu}{1,2}[,.] \p{Lu}",
        r"^\p{Lu}{3,}\b[\p{Lu} ]*[,.] \p{Lu}",
    ),
    "ends in a number, an address or a publisher": (
        r"(?:(?<![\d.]|\b\p{Ll}+ )\d+[)\]）]?|(?://|www\.)\S+)[.。．]?$",
        rf"\. {_PLACE}[\p{{L}} &]{{1,40}}\.?$",
        r"\. [\p{Lo}\p{M} ]{2,20}: [\p{Lo}\p{M} ]{2,40}\.?$",  # in a script without capitals
    ),
}
_SIGNS = [regex.compile("|".join(forms)) for forms in _FORMS.values()]
_FIELD_END = regex.compile(r"[,.:;()，。．、،：（）]+(?<!\d[.,](?=\d))")
_WORDS_IN_FIELD, _LONGEST_FIELD = 4.5, 30  # on average, and at most, as in a long title
_SURE, _LIKELY, _POSSIBLE = 4, 3, 2  # signs
_LONGEST_ENTRY, _LONGEST_HEADING = 600, 40  # characters


def _is_dense(paragraph: str) -> bool:
    """Whether it has as many dates as an entry, or as a list that was read as one paragraph."""
    dates = len(_DATED.findall(paragraph))
    return dates > 0 if len(paragraph) <= _LONGEST_ENTRY else dates * _LONGEST_ENTRY / 2 > len(paragraph)


def _signs(paragraph: str) -> int:
    if len(paragraph) > _LONGEST_ENTRY / 2 and not _is_dense(paragraph):
        return 0
    paragraph = " ".join(paragraph.split())
    found = sum(bool(sign.search(paragraph)) for sign in _SIGNS)
    fields = (
        [len(word_spans(field)) for field in _FIELD_END.split(paragraph) if field.strip()] if found else []
    )
    if not fields or max(fields) > _LONGEST_FIELD:
        return 0
    return found + (sum(fields) <= _WORDS_IN_FIELD * len(fields))


def _by_form(text: str, paragraphs: Sequence[Span]) -> Iterator[Span]:
    """Each stretch of possible entries that has a sure one, or likely ones for the most part, and its heading."""
    signs = [_signs(text[start:end]) for start, end in paragraphs]
    first = 0
    for at, count in enumerate([*signs, 0]):
        if count >= _POSSIBLE:
            continue
        listed = signs[first:at]
        likely = sum(one >= _LIKELY for one in listed)
        if max(listed, default=0) >= _SURE or (likely > 1 and 2 * likely >= len(listed)):
            start, end = paragraphs[max(first - 1, 0)]
            is_heading = end - start <= _LONGEST_HEADING and text[end - 1] not in ".?!。"
            yield start if is_heading else paragraphs[first][0], paragraphs[at - 1][1]
        first = at + 1


def _under_heading(text: str, paragraphs: Sequence[Span]) -> Iterator[Span]:
    """From a heading such as "References" to the last dated entry before prose resumes, whatever their form."""
    list_start, misses = None, 0
    for start, end in paragraphs:
        paragraph = text[start:end]
        if len(paragraph) < 60 and _HEADING.fullmatch(paragraph):
            list_start, misses = start, 0
        elif list_start is not None:
            if _is_dense(paragraph):
                yield list_start, end
                list_start, misses = end, 0
            else:
                misses += 1
                if misses > 2 or len(paragraph) > _LONGEST_ENTRY / 2:
                    list_start = None


def reference_spans(text: str, paragraphs: Sequence[Span]) -> list[Span]:
    return [*_by_form(text, paragraphs), *_under_heading(text, paragraphs)]
