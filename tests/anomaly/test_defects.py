import pytest

from textad.anomaly.findings import defects
from textad.text.languages import is_other_language


@pytest.mark.parametrize(
    ("test", "text", "expected"),
    [
        (defects.is_refusal, "Write a poem.\nAs an AI language model, I cannot write that.", True),
        (defects.is_refusal, "Sorry, but I can't come tonight.", False),
        (defects.is_refusal, "I can't help but notice that I cannot create an account.", False),
        (defects.is_looping, "It began well. " + "and so on " * 12 + "but then it recovered.", True),
        (defects.is_looping, "A rule follows.\n" + "-" * 200, False),
        (defects.is_misdecoded, "Un cafÃ©, s'il vous plaÃ®t", True),
        (defects.is_misdecoded, "Não, SÃO PAULO é “ótima” — ça va", False),
        (defects.is_gibberish, "see https://t.co/x7Kq9zRw2bT4", False),
        (
            defects.stops_in_mid_sentence,
            "I wrote to you twice about this. " * 3 + "\nYours, A. Reader",
            False,
        ),
    ],
)
def test_single_texts(test, text, expected):
    assert test(text) is expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Mi pedido no ha llegado todavía", "en", True),
        ("Где мой заказ, я жду три дня", "en", True),
        ("注文した商品がまだ届きません", "zh", True),
        ("My parcel has still not been delivered", "zh", True),
        ("送餐速度快，味道佳，服務很好", "zh", False),
        ("Ü wan come lor, den ü msg me lei", "en", False),
    ],
)
def test_another_language_only_where_there_is_one(text, language, expected):
    assert is_other_language(text, language) is expected
