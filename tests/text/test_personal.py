"""Every number, key and address here is made up."""

import random

import pytest

from benchmarks.planted import personal_sentence
from textad.text import personal
from textad.text.personal import ACCOUNT, CARD, EMAIL, HOME, KEY, PHONE

KEY_BLOCK = "-----BEGIN RSA PRIVATE KEY-----\nMIIEow+IBA/AK==\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("before", "value", "kind"),
    [
        ("write to ", "o'neil.k+shop@mail.example.co.uk", EMAIL),
        ("请联系 ", "jörg@example.de", EMAIL),
        ("", "(415) 555-2671", PHONE),
        ("or ", "+44 20 7946 0958", PHONE),
        ("Tel", "+49 (0)30 901820", PHONE),
        ("appelez le ", "06 12 34 56 78", PHONE),
        ("call me on ", "4155552671", PHONE),
        ("我的电话", "13812345678", PHONE),
        ("on 2024-03-01 ", "020 7946 0958", PHONE),
        ("paid with (", "4111 1111 1111 1111", CARD),
        ("my order was paid by card ", "378282246310005", CARD),
        ("IBAN ", "DE89 3704 0044 0532 0130 00", ACCOUNT),
        ("my account number is ", "31926819", ACCOUNT),
        ("", "AKIA" + "Q" * 16, KEY),
        ("password: ", "hunter22b", KEY),
        ("postgres://ann:", "opensesame", KEY),
        ("", KEY_BLOCK, KEY),
        ("in ", "/home/ann.k", HOME),
        ("see ", "C:\\Users\\Ann Lee", HOME),
    ],
)
def test_it_is_found_to_the_letter(before, value, kind):
    after = {HOME: "\\notes" if "\\" in value else "/notes", KEY: "@db" * before.startswith("postgres")}
    text = f"{before}{value}{after.get(kind, '')} and so on."
    assert personal.places_in(text) == [(len(before), len(before) + len(value), kind)]
    assert personal.places_by_row(["Nothing here.", text]) == {1: personal.places_in(text)}
    assert value not in personal.masked(text) and len(personal.blotted(text)) == len(text)


@pytest.mark.parametrize(
    "text",
    [
        "order 4155552671 and order no. 415-555-2671, invoice #4111111111111111",
        "It came on 12.03.2024 at 10:30, or 2024-03-12 10:30:15, or 03/12/2024.",
        "tracking 112-4832761-9920417, parcel 00340434161094042557",
        "4111 1111 1111 1112 and DE88 3704 0044 0532 0130 00",
        "It cost 1,234,567.89, up +12.0 334.8 262.0 from 1 200 000.",
        "on 04 / 25 / 2001 06 : 10 pm, or on 04 25 2001 06",
        "call 1-800-433-7300",
        "@united thanks, logo@2x.png is at https://example.com/home/page or /home/user/app",
        "server 192.168.10.254, version 10.0.19041.1415, ISBN 978-3-16-148410-0",
        "api_key=YOUR_API_KEY, the password is forgotten, use sk-learn-compatible-estimators",
    ],
)
def test_what_only_looks_like_it_is_not(text):
    assert personal.places_in(text) == []


def test_a_columns_name_says_what_a_bare_number_is():
    assert [personal.masked("4155552671", name) for name in ("phone_number", "order_id", "")] == [
        "[telephone number]",
        "4155552671",
        "4155552671",
    ]


@pytest.mark.parametrize("kind", personal.KINDS)
def test_the_quick_pass_misses_no_place_and_masking_leaves_none(kind):
    draw = random.Random(1)
    texts = [personal_sentence(kind, draw) for _ in range(100)]
    having = {row for row, text in enumerate(texts) if personal.places_in(text)}
    assert len(having) >= 90 and having == set(personal.places_by_row(texts))
    assert not any(personal.places_in(personal.masked(text)) for text in texts)
