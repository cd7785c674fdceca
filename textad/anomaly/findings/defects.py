"""Tests of a single text for the ways in which it can be broken."""

import re
from functools import lru_cache

from textad.text.words import LINK, words

OPENING_CHARACTERS = 400
LONGEST_CHECKED = 5_000
FEWEST_WORDS = 3
LOOP_PROBE, SHORTEST_LOOP, LONG_TURN = 20, 80, 40  # in characters
SHORTEST_CUT, SHORTEST_LAST_LINE = 80, 40  # a shorter text is a remark, and a shorter line a signature

_JUNK_WORD = re.compile(
    r"^(?=[a-z\d]+$).*?(?:[bcdfgjklmnpqrstvwxz]{6}|^[bcdfghjklmnpqrstvwxz]{4,}$|([a-z])\1{3}|([a-z]{2,3})\2{3}"
    r"|(?:[a-z]+\d+){2}[a-z]|.{35}|asdf|sdfg|qwer|zxcv|hjkl|uiop|lkj|q[jwxz]|[jxz]q)"
)
_LONE_CONTROL = re.compile(r"(?<![\x80-\xff])[\x80-\x9f]")  # a lost apostrophe, which a reader can't see
_APOLOGY = (
    r"(?:(?:i'm |i am )?(?:so |really |very )?sorry|i apologi[sz]e|unfortunately|i'm afraid)\W+(?:but )?"
)
_UNABLE = r"i(?: can't| cannot| won't| will not| must decline to|(?:'m| am) (?:unable|not able) to) "
# An assistant's turns of phrase. People who can't come tonight or can't log in use other verbs.
_REFUSAL = re.compile(
    rf"\n\W{{0,3}}(?:(?:{_APOLOGY})?(?:"
    r"as an? (?:ai|(?:large )?language model)\b.{0,60}\bi(?: can't| cannot| don't| do not|'m| am)"
    rf"|{_UNABLE}(?:assist|comply|fulfil|help (?:you )?with (?:that|this))"
    r"|(?:that|this|your) (?:\w+ )?(?:goes against|violates) my (?:\w+ )?(?:guidelines|polic|programming))"
    rf"|{_APOLOGY}{_UNABLE}(?:provide|generate|produce|engage|participate|role-?play|write|discuss|continue))"
)


@lru_cache(maxsize=100_000)
def _is_junk(word: str) -> bool:
    return len(word) > 3 and bool(_JUNK_WORD.match(word))


def is_gibberish(text: str) -> bool:
    every = words(LINK.sub("link", text[:OPENING_CHARACTERS]))
    junk = sum(len(word) for word in filter(_is_junk, every) if not word.isdecimal())
    return junk > 0 and 2 * junk > sum(len(word) for word in every if not word.isdecimal())


def is_very_short(text: str) -> bool:
    return len(text) < OPENING_CHARACTERS and text.count(" ") < 20 and len(words(text)) < FEWEST_WORDS


def is_misdecoded(text: str) -> bool:
    from ftfy.badness import is_bad

    return not text.isascii() and ("\ufffd" in text or is_bad(_LONE_CONTROL.sub("", text[:LONGEST_CHECKED])))


def is_looping(text: str) -> bool:
    """Whether a stretch is repeated back to back, at the end or over much of the text."""
    text = text.rstrip()
    if len(text) < SHORTEST_LOOP:
        return False
    for place in (len(text) - LOOP_PROBE, 3 * len(text) // 4, len(text) // 2):
        before = text.rfind(text[place : place + LOOP_PROBE], 0, place + LOOP_PROBE - 1)
        if before >= 0 and any(map(str.isalpha, turn := text[before:place])):
            turns = 3 if len(turn) >= LONG_TURN else max(4, SHORTEST_LOOP // len(turn))
            if turn * turns in text:
                return True
    return False


def is_refusal(text: str) -> bool:
    """In English. It may open any line, since a text can be a question and its answer."""
    ends = f"\n{text[:OPENING_CHARACTERS]} {text[-2 * OPENING_CHARACTERS :]}"
    return bool(_REFUSAL.search(ends.lower().replace("’", "'")))


def stops_in_mid_sentence(text: str) -> bool:
    line = text.rstrip()[-OPENING_CHARACTERS:].rpartition("\n")[2]
    return (
        len(text) >= SHORTEST_CUT
        and len(line) >= SHORTEST_LAST_LINE
        and (line[-1].isalnum() or line[-1] in ",，、(-")
        and not re.search(r"[/@#]", line.rpartition(" ")[2])
    )
