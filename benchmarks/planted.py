"""Faults that a script plants in real texts. The numbers and keys are drawn at random, the sentences model-written."""

import random
import re
import string

import phonenumbers as phones
from stdnum import iban, luhn

from textad.text import personal

COUNTRIES = ("US", "GB", "DE", "FR", "ES", "IT", "NL", "IN", "BR", "AU", "JP", "CN", "SG", "AR")
IBAN_DIGITS = {"DE": 18, "FR": 23, "ES": 20, "PL": 24, "AT": 16, "BE": 12}
KEY_FORMS = (
    "AKIA{upper}",
    "ghp_{long}",
    "sk-{long}",
    "xoxb-{digits}-{long}",
    "api_key={long}",
    "Bearer {long}",
)
HOMES = ("/home/{}/notes.txt", "/Users/{}/Desktop/app", "C:\\Users\\{}\\Documents", "C:/Users/{}/AppData")
SAID = {personal.PHONE: ("Call me on {}.", "Tel: {}", "Please get back to me, {}", "{}")}


def edited(text: str, vocabulary: list[str], draw: random.Random) -> str:
    """With a word changed, added or dropped."""
    words, new = text.split(), draw.choice([[draw.choice(vocabulary)], []])
    at = draw.randrange(len(words))
    words[at : at + (draw.randrange(2) if new else 1)] = new
    return " ".join(words)


def _drawn(draw: random.Random, count: int, characters: str = string.digits) -> str:
    return "".join(draw.choices(characters, k=count))


def _phone(draw: random.Random) -> str:
    line = draw.choice([phones.PhoneNumberType.MOBILE, phones.PhoneNumberType.FIXED_LINE])
    example = phones.example_number_for_type(draw.choice(COUNTRIES), line)
    assert example and example.national_number
    example.national_number += draw.randrange(10_000) - example.national_number % 10_000
    forms = phones.PhoneNumberFormat
    return phones.format_number(example, draw.choice([forms.NATIONAL, forms.INTERNATIONAL, forms.E164]))


def _in_fours(number: str, draw: random.Random) -> str:
    return draw.choice(["", " ", "-"]).join(re.findall(".{1,4}", number))


def _card(draw: random.Random) -> str:
    start, length = draw.choice([("4", 16), ("53", 16), ("37", 15), ("6011", 16), ("62", 16)])
    number = start + _drawn(draw, length - len(start) - 1)
    number += luhn.calc_check_digit(number)
    return _in_fours(number, draw) if length == 16 else number


def _account(draw: random.Random) -> str:
    country = draw.choice([*IBAN_DIGITS, "GB"])
    rest = _drawn(draw, IBAN_DIGITS[country]) if country != "GB" else "NWBK" + _drawn(draw, 14)
    return _in_fours(country + iban.calc_check_digits(f"{country}00{rest}") + rest, draw)


def personal_sentence(kind: str, draw: random.Random) -> str:
    name, letters = _drawn(draw, 6, string.ascii_lowercase), string.ascii_letters + string.digits
    parts = {
        "upper": _drawn(draw, 16, letters[26:]),
        "long": _drawn(draw, 36, letters),
        "digits": _drawn(draw, 11),
    }
    value = {
        personal.EMAIL: f"{name}{draw.choice(['', '.k', '+shop'])}@example.{draw.choice(['com', 'co.uk', 'de'])}",
        personal.PHONE: _phone(draw),
        personal.CARD: _card(draw),
        personal.ACCOUNT: _account(draw),
        personal.KEY: draw.choice(KEY_FORMS).format(**parts),
        personal.HOME: draw.choice(HOMES).format(name),
    }[kind]
    return draw.choice(SAID.get(kind, ("Mine is {}.", "I used {} for it", "({})"))).format(value)


def padded(text: str, question: str, draw: random.Random) -> str:
    """Some or all of its sentences again, or the question with a few of its own words."""
    sentences = re.split(r"(?<=[.!?])\s+", text.strip())
    some = draw.sample(sentences, -(-len(sentences) // 3))
    half = sentences[: -(-len(sentences) // 2)]
    ways = [[*sentences, *some], [*half, *half], [*half, *draw.choices(half, k=2 * len(half))]]
    return " ".join(draw.choice([*ways, [question, *text.split()[:3]]]))
