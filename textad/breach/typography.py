"""Levelling what a keyboard or an editor decides, so that it is not taken for a writer's habit."""

import unicodedata

import regex

_QUOTES = str.maketrans("“”„«»‘’‚`´", "\"\"\"\"\"'''''")
_DASH = regex.compile(r"\s*(?:[—―]|-{2,})+\s*|\s+[-–]\s+")
_INVISIBLE = regex.compile(r"[\u00ad\u200b\ufeff]")
_SPACED_DOTS = regex.compile(r"\.(?: \.){2,}")


def level(sentence: str) -> str:
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", sentence).translate(_QUOTES))
    plain = _DASH.sub(" - ", " ".join(plain.split())).replace("–", "-")
    return _SPACED_DOTS.sub("...", plain).strip()
