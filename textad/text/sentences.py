"""Sentences in any script, with character offsets: NLTK's Punkt, set up so that it needs no download."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import regex

from textad.text.paragraphs import paragraph_spans, trimmed
from textad.text.words import Span

# Text with no sentence marks at all is still cut into pieces that can be compared.
LONGEST_SENTENCE = 1500

_ABBREVIATIONS = (
    "mr mrs ms dr prof st jr sr messrs mme mlle rev hon gen col capt lt sgt gov sen rep pres mt ft "
    "e.g i.e etc cf vs viz al ibid op cit approx ca c v p pp vol vols ch chap fig figs eq eqs ed eds "
    "inc ltd co corp dept univ ave blvd rd u.s u.k u.s.a u.n e.u d.c a.m p.m ph.d b.a m.a m.d b.c a.d "
    "jan feb apr jun jul aug sep sept oct nov dec z.b d.h bzw usw vgl nr sra"
)
# After an abbreviation, only these show that a new sentence has begun.
_STARTERS = (
    "the this that these those there it he she we they you but and however in if when what why how "
    "then thus so yet as for his her their our my its"
)
# Punkt knows only . ? and !
_OTHER_END = regex.compile(r"(?:(?![.?!])\p{Sentence_Terminal})+[\p{Pe}\p{Pf}]*+[⁰¹²³⁴-⁹]*+(?!\p{M})")
_PLAIN_QUOTES = str.maketrans("“”‘’«»", '""\'\'""')
# Raised numbers come out of a PDF as plain ones, which are told from "3.5" and "No.5" by what is around them.
_NOTE_MARK = regex.compile(
    r"""(?<=[.?!]["')]*)(?:[⁰¹²³⁴-⁹]+(?:[,˒⁻–-][⁰¹²³⁴-⁹]+)*|[*†‡]{1,3}|(?:\[\^?\w{1,3}(?:[,–-] ?\d{1,3})*\])+)(?= )"""
    r"""|(?<=(?:\p{Ll}{2}|\p{Lu}{3}|["')])[.?!]["')]*)(?<!\b(?i:nos?|art|sec|tab|ref|para|fig|vol|eq)\.)"""
    r"""\d{1,3}(?:[,–-]\d{1,3})*(?= +["'(]?[\p{Lu}\p{Lo}])"""
)
_SPACE = regex.compile(r"\s")
_ENUMERATOR = regex.compile(r"\(?(?:\d{1,3}(?:\.\d{1,3})*|[IVX]{1,5}|[A-Za-z])[.)]")
_OPEN_END = regex.compile(r"(?:[?!][\p{Pe}\p{Pf}\"']+|\.\s?\.\s?\.|\b(?:\p{L}\.){2,})$")
_BEFORE_NUMBER = regex.compile(r"\b(?:nos?|art|sec|tab|ref|para|mar)\.$", regex.IGNORECASE)
_CONTENT = regex.compile(r"[\p{L}\p{N}\p{Extended_Pictographic}]")
_MARK = regex.compile(r"[\p{M}\u200d]")


@cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktToken

    class Token(PunktToken):
        @property
        def is_initial(self) -> bool:
            # "4.5 m." and "so did I." end their sentences.
            return bool(super().is_initial) and self.tok[0].isupper() and self.tok != "I."

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    parameters.sent_starters = set(_STARTERS.split())
    return PunktSentenceTokenizer(parameters, token_cls=Token)


def _pieces(paragraph: str) -> list[Span]:
    levelled = _SPACE.sub(" ", paragraph).translate(_PLAIN_QUOTES)
    levelled = _NOTE_MARK.sub(lambda mark: " " * len(mark[0]), levelled)
    cuts = {start for start, _ in _punkt().span_tokenize(levelled)}
    cuts |= {match.end() for match in _OTHER_END.finditer(paragraph)}
    spans = (trimmed(paragraph, *span) for span in pairwise(sorted(cuts | {0, len(paragraph)})))
    return [(start, end) for start, end in spans if start < end]


def _belong_together(before: str, after: str) -> bool:
    return bool(
        _ENUMERATOR.fullmatch(before)
        or not _CONTENT.search(after)
        or _MARK.match(after)
        or (after[0].islower() and _OPEN_END.search(before[-12:]))
        or (after[0].isdigit() and _BEFORE_NUMBER.search(before[-12:]))
    )


def _shortened(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST_SENTENCE:
        limit = start + LONGEST_SENTENCE // 2
        space = text.rfind(" ", start + 1, limit)
        grapheme = regex.match(r"\X", text[limit - 1 : limit + 30])
        cut = space if space > 0 else limit - 1 + grapheme.end()
        yield trimmed(text, start, cut)
        start = cut
        while text[start].isspace():
            start += 1
    yield start, end


def sentence_spans(text: str) -> list[Span]:
    """Start and end of every sentence, in order. Only white space lies between them."""
    sentences: list[Span] = []
    for offset, paragraph_end in paragraph_spans(text):
        paragraph = text[offset:paragraph_end]
        joined: list[Span] = []
        for start, end in _pieces(paragraph):
            if joined and _belong_together(paragraph[slice(*joined[-1])], paragraph[start:end]):
                joined[-1] = (joined[-1][0], end)
            else:
                joined.append((start, end))
        for start, end in joined:
            sentences += _shortened(text, offset + start, offset + end)
    return sentences
