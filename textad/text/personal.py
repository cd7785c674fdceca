"""Where a text has personal data or a secret. Names and street addresses are not looked for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from textad.wording import one_line

EMAIL, PHONE, CARD, ACCOUNT, KEY, HOME = KINDS = (
    "e-mail address",
    "telephone number",
    "card number",
    "account number",
    "key",
    "home folder",
)
BLOT = "•"
# Whose national forms are tried. A number with a country code is known from anywhere.
WITHOUT_ZERO = ("US", "ES", "IT", "BR", "MX", "CN", "RU", "PL", "PT")
WITH_ZERO = (
    "GB",
    "DE",
    "FR",
    "NL",
    "BE",
    "CH",
    "AT",
    "SE",
    "IE",
    "TR",
    "IN",
    "AU",
    "NZ",
    "JP",
    "KR",
    "ZA",
    "NG",
    "ID",
)
CUE_CHARACTERS, TEXTS_AT_ONCE = 40, 20_000

_KEY_STARTS = (
    r"AKIA|ASIA|AIza|gh[opusr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|hf_|npm_|SG\.|eyJ"
)
_SECRET_NAMES = r"(?i:key|token|secret|passw(?:or)?[dt]|pwd)"
_EMAIL = re.compile(r"(?a)(?<![\w.+%-])(?u:\w[\w.+%'-]{0,63})@(?u:[\w-]{1,63}\.){1,6}[A-Za-z]{2,24}\b")
_PICTURE = re.compile(r"@\dx\.\w+$")  # logo@2x.png
_KEY = re.compile(
    r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\w\s+/=:,\\]*(?:-----END [A-Z ]+-----)?)"
    rf"|(?<![\w-])((?:{_KEY_STARTS})[\w.+/=-]{{15,}}[\w=])"
    rf"|(?:{_SECRET_NAMES}[\"']? ?(?:[:=]|is ) ?[\"']?|Bearer )([\w.+/=~!@#$%^*-]{{7,}}[\w=!])"
    r"|://[^\s/:@]{1,64}:([^\s/@]{3,200})@",
    re.ASCII,
)
_HOME = re.compile(
    r"(?<![\w.])(?:file://|/mnt/[a-z])?/(?:home|Users)/(\w(?:[\w.-]*\w)?)"
    r"|(?i:\b[a-z]:[\\/]{1,2}(?:users|documents and settings)[\\/]{1,2})(\w[\w. -]{0,30}(?=[\\/])|\w(?:[\w.-]*\w)?)"
)
_NOBODY = {"user", "username", "public", "shared", "default", "runner", "all users"}
_IBAN = re.compile(r"(?a)\b[A-Za-z]{2}\d\d(?:[ \xa0-]?[A-Za-z0-9]){11,30}\b")
_NUMBER = re.compile(
    r"(?:(?<![\d/=])\(?\+ ?\(?|(?<![A-Za-z\d_/=$€£+-])(?<!\d[.,])(?:\((?=\d+\)\W?\d))?)\d"
    r"(?:(?:[ \xa0\u202f.‐-–-]|\) ?| ?\(| ?/ ?| - )?\d){5,30}+(?![A-Za-z_%]|[,:]\d)"
)
_DATE = re.compile(
    r"(?<![\d.-])(?:(?:19|20)\d\d( ?[-./] ?)\d\d?\1\d\d?|\d\d?( ?[-./] ?)\d\d?\2(?:19|20)?\d\d)(?![.-]?\d)"
    r"|(?<![\d ] )(?<!\d)[0-3]\d [0-3]\d (?:19|20)\d\d(?!\d)"
)
_FIGURES = re.compile(r"\d\d\.\d(?:$| )|^\d{1,4}/\d{1,4}$")  # "+12.0 334.8", "2348/3499"
_CARD = re.compile(
    r"(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6[0245]\d\d|35\d\d)([ \xa0.-]?)(?:\d{4}\1){2}\d{4}(?!\d)"
    r"|3[04678]\d\d([ \xa0-]?)\d{6}\2\d{4,5}(?!\d)"
)
# The last of these before a number says what it is.
_CUES = re.compile(
    r"(?<![a-z])(?:(?P<phone>(?:t[eé]l[eé]|cell)?phone|t[eé]l|tel[eé]fon[oe]?|telefoon|telefonnummer|fax|"
    r"call|ring|dial|text me|reach me|contact|cell|mobile?|handy|portable|m[oó]vil|celular|whatsapp|my number)"
    r"|(?P<card>card|visa|mastercard|amex|karte|carte|tarjeta)"
    r"|(?P<account>account|acct|a/c|konto|kontonummer|compte|cuenta)"
    r"|(?P<other>order|invoice|ticket|ref|reference|tracking|parcel|case|claim|flight|booking|confirmation|serial|isbn|"
    r"imei|id|sku|item|transaction|version|bestellung|bestellnummer|rechnung|commande|pedido))(?![a-z])"
    r"|(?P<han>电话|電話|手机|携帯|전화)"
)
_ONLY_NAMES_IT = re.compile(r"[\s:#._]*(?:(?:number|no|nr|num)\b[\s:#.]*)?(?:is )?")


class Place(NamedTuple):
    start: int
    end: int
    kind: str


@lru_cache(10_000)
def _is_phone(number: str, is_announced: bool) -> bool:
    """Some country has nearly any ten digits. So without a word such as "call", it must be grouped as there."""
    import phonenumbers as phones

    groups, is_international = re.findall(r"\d+", number), "+" in number[:2] or number.startswith("00")
    digits, is_told = "".join(groups), is_announced or is_international
    if not (7 if is_told else 9) <= len(digits) <= 16 or not (is_told or len(groups) > 1):
        return False
    is_possible, regions = False, WITHOUT_ZERO + WITH_ZERO * (is_announced or digits[0] == "0")
    for region in ["GB"] if is_international else regions:
        try:
            parsed = phones.parse(number, region)
        except phones.NumberParseException:
            continue
        if not phones.is_possible_number(parsed):
            continue
        is_possible, line = True, phones.number_type(parsed)
        if line in (phones.PhoneNumberType.TOLL_FREE, phones.PhoneNumberType.PREMIUM_RATE):
            if is_international or region == "US" or (region == "GB" and digits[0] == "0"):
                return False  # a firm's
        elif line != phones.PhoneNumberType.UNKNOWN:
            usual = re.findall(r"\d+", phones.format_number(parsed, phones.PhoneNumberFormat.NATIONAL))
            own = groups[1:] if (region, groups[0]) == ("US", "1") else groups
            # Columns of figures can be grouped as a number is, but they have no 0 in front, bracket or dash.
            is_marked = digits[0] == "0" or not number.replace(" ", "").isdecimal()
            is_grouped = own == usual or (
                digits[0] == "0" and digits == "".join(usual) and own[0] == usual[0]
            )
            is_telling = is_marked or len(digits) >= 10 or region == "ES"
            if (
                is_announced
                or (is_international and len(groups) > 1)
                or (is_grouped and is_telling and (is_marked or line == phones.PhoneNumberType.MOBILE))
            ):
                return True
    return is_possible and ("+" in number[:2] or (is_announced and len(digits) >= 10))


def _numbers(text: str, column: str) -> Iterator[Place]:
    from stdnum import luhn
    from stdnum.us import ssn

    undated = _DATE.sub(lambda date: "x" * len(date[0]), text)
    for match in _NUMBER.finditer(undated):
        number, start = match[0], match.start()
        before = f"{column * (start < CUE_CHARACTERS)} {text[max(start - CUE_CHARACTERS, 0) : start]}".lower()
        cue = ([None, *_CUES.finditer(before)])[-1]
        # Those words name the number only if it follows at once.
        names_it = cue and (cue.lastgroup in ("phone", "han") or _ONLY_NAMES_IT.fullmatch(before, cue.end()))
        said = cue.lastgroup if cue and names_it else None
        if said == "other" or _FIGURES.search(number):
            continue
        if (card := _CARD.match(number)) and luhn.is_valid(re.sub(r"\D", "", card[0])):
            yield Place(start, start + card.end(), CARD)
        elif said == "account" or (re.fullmatch(r"\d{3}-\d\d-\d{4}", number) and ssn.is_valid(number)):
            yield Place(*match.span(), ACCOUNT)
        else:
            # A number may run on into another figure, as in "020 7946 0958 24 hours a day".
            for typed in dict.fromkeys(
                [number, number.rpartition(" ")[0]][: 1 + bool(said or number[0] in "+(0")]
            ):
                if _is_phone(typed, said in ("phone", "han")):
                    yield Place(start, start + len(typed), PHONE)
                    break


def _ibans(text: str, column: str) -> Iterator[Place]:
    from stdnum import iban

    for match in _IBAN.finditer(text):  # it may have run on into the next words
        ends = [piece.end() for piece in re.finditer(r"\w+", match[0]) if piece.end() >= 15]
        for end in (
            end for end in ends if iban.is_valid(match[0][:end].replace("\xa0", ""), check_country=False)
        ):
            yield Place(match.start(), match.start() + end, ACCOUNT)


def _is_random(secret: str) -> bool:
    """Unlike a placeholder or a variable's name."""
    has_digit, changes_case = any(map(str.isdecimal, secret)), len(re.findall("[a-z][A-Z]", secret))
    return (has_digit and any(map(str.isalpha, secret))) or changes_case > 3 or secret[:4] in ("AKIA", "ASIA")


def _keys(text: str, column: str) -> Iterator[Place]:
    for match in _KEY.finditer(text):
        if (part := match.lastindex or 0) in (1, 4) or _is_random(match[part]):
            yield Place(*match.span(part), KEY)


def _addresses(text: str, column: str) -> Iterator[Place]:
    return (Place(*match.span(), EMAIL) for match in _EMAIL.finditer(text) if not _PICTURE.search(match[0]))


def _homes(text: str, column: str) -> Iterator[Place]:
    return (
        Place(*one.span(), HOME) for one in _HOME.finditer(text) if (one[1] or one[2]).lower() not in _NOBODY
    )


# Each with what a text must have for it to find anything. RE2 checks that a hundred times as fast.
_HINTS = {
    _keys: rf"\b(?:{_KEY_STARTS})|{_SECRET_NAMES}\W{{0,3}}(?:[:=]|is )|Bearer |PRIVATE KEY|://\S*@",
    _addresses: r"\S@[\pL\pN_-]+\.",
    _homes: r"(?i)[/\\](?:home|users|documents and settings)[/\\]",
    _ibans: r"\b[A-Za-z]{2}\d\d(?:[\pZ-]?[A-Za-z0-9]){11}",
    _numbers: r"\pN(?:[\pZ\p{Pd}./()]{0,3}\pN){5}",
}


def _apart(found: Iterable[Place]) -> list[Place]:
    """In order, and none within another."""
    places: list[Place] = []
    for place in sorted(found, key=lambda place: (place.start, -place.end)):
        if not places or place.start >= places[-1].end:
            places.append(place)
        elif place.end > places[-1].end:
            places[-1] = places[-1]._replace(end=place.end)
    return places


def places_in(text: str, column: str = "") -> list[Place]:
    """The name of the text's `column` may say what a bare number is."""
    return _apart(place for find in _HINTS for place in find(text, column))


def places_by_row(texts: Sequence[str], column: str = "") -> dict[int, list[Place]]:
    """Of the rows that have any."""
    import pyarrow as pa
    import pyarrow.compute as pc

    found = defaultdict[int, list[Place]](list)
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        some = pa.array(texts[start : start + TEXTS_AT_ONCE], pa.large_string())
        undated = pc.replace_substring_regex(some, r"(^|[\s\[])(?:19|20)\d\d-\d\d-\d\d($|[\sT])", r"\1x\2")
        for find, hint in _HINTS.items():
            for row in (start + np.flatnonzero(pc.match_substring_regex(undated, hint))).tolist():
                found[row] += find(texts[row], column)
    return {row: _apart(found[row]) for row in sorted(found) if found[row]}


def _replaced(text: str, places: Sequence[Place], by: Sequence[str]) -> str:
    ends = [0, *(place.end for place in places)]
    kept = (text[end : place.start] + new for end, place, new in zip(ends, places, by, strict=False))
    return "".join(kept) + text[ends[-1] :]


def masked(text: str, column: str = "") -> str:
    """As in "write to [e-mail address]"."""
    places = places_in(text, column)
    return _replaced(text, places, [f"[{place.kind}]" for place in places])


def blotted(text: str, column: str = "") -> str:
    """Masked letter by letter, so that offsets still hold."""
    places = places_in(text, column)
    return _replaced(text, places, [BLOT * (place.end - place.start) for place in places])


def quoted(text: str, limit: int) -> str:
    """A line for a title or a reason, which are passed on. It is masked before it is cut."""
    return one_line(masked(text[: 4 * limit]), limit)
