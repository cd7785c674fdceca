import pytest

from tests.reading.makers import TEXTS, read
from textad.errors import InputError
from textad.reading import Upload, read_document
from textad.reading.sources.decoding import GuessedEncoding

FRENCH = "Le café était froid et la crème déjà tournée."
GERMAN = "Die Größe passt nicht, für Rückgaben ist es zu spät."
POLISH = "Zamówienie nie dotarło, proszę o zwrot pieniędzy."
RUSSIAN = "Заказ так и не пришёл, прошу вернуть деньги."
JAPANESE = "注文した商品がまだ届いていません。返金をお願いします。"
ENGLISH = [*TEXTS, "Why hasn't my top-up gone through?", "I need to change my PIN. How do I do that?"]
SAMPLES = [
    ("cp1252", FRENCH),
    ("cp1252", GERMAN),
    ("cp1252", "It’s “fine” – but £5 is too much…"),
    ("cp1252", "¿Dónde está mi pedido, señor?"),
    ("cp1252", "A encomenda não chegou, é uma situação péssima."),
    ("cp1252", "One café on the corner."),
    ("cp1252", "I waited for 2½ hours at the bank, and nobody came to help me with my card."),
    ("cp1250", POLISH),
    ("cp1250", "Objednávka nedorazila, prosím o vrácení peněz. Děkuji, příště ne."),
    ("cp1254", "Siparişim hâlâ gelmedi, paramı geri istiyorum. Teşekkür değil."),
    ("cp1251", RUSSIAN),
    ("koi8-r", RUSSIAN),
    ("cp1253", "Η παραγγελία δεν έφτασε ποτέ και θέλω τα χρήματά μου πίσω."),
    ("cp1255", "ההזמנה לא הגיעה ואני רוצה את הכסף בחזרה."),
    ("cp1256", "لم يصل الطلب وأريد استرداد المال من فضلك."),
    ("cp874", "สินค้ายังไม่มาถึง ขอเงินคืนด้วยครับ"),
    ("shift_jis", JAPANESE),
    ("euc_jp", JAPANESE),
    ("iso2022_jp", JAPANESE),
    ("gbk", "我的订单一直没有送到，请把钱退给我。"),
    ("big5", "我的訂單一直沒有送到，請把錢退給我。"),
    ("cp949", "주문한 상품이 아직 도착하지 않았습니다. 환불해 주세요."),
    *(
        (name, text)
        for name in ("utf-16-le", "utf-16-be", "utf-32-le")
        for text in (FRENCH, RUSSIAN, JAPANESE)
    ),
]


@pytest.mark.parametrize(("encoding", "text"), SAMPLES, ids=[encoding for encoding, _ in SAMPLES])
def test_the_encoding_is_found(encoding, text):
    assert read("a.csv", f"id;text\r\n1;{text}\r\n".encode(encoding)).texts == [text]
    assert read_document(Upload("a.txt", f"{text}\n".encode(encoding))).text == f"{text}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("opening", ["Plain", "Café"])
def test_a_curly_quote_may_come_late(encoding, opening):
    lines = [opening, *["A plain line of text to fill the file with. " * 50] * 600, "It’s late"]
    corpus = read("a.txt", "\n".join(lines).encode(encoding))
    assert (corpus.texts[-1], corpus.detected.encoding) == ("It’s late", encoding)


@pytest.mark.parametrize("copies", [20, 5000])
def test_the_note_shows_lines_from_all_over_the_file(copies):
    lines = [f"Row {number} isn’t late" for number in range(copies)]
    content = "\n".join([*lines, *[POLISH] * (copies // 1000 + 1)]).encode("cp1250")
    corpus = read("a.txt", content)
    (note,) = corpus.notes
    assert (len(note.examples), note.examples[0], note.examples[-1]) == (5, lines[0], corpus.texts[-1])
    assert all(example in str(note) for example in note.examples)
    assert "--encoding" in note.worded("command") and "“Encoding”" in note.worded("page")
    assert read("a.txt", content, encoding="cp1250").texts[-1] == POLISH


def test_a_page_may_declare_a_rare_code_page():
    text = "Proszę o odpowiedź, są problemy i coś się stało."
    assert read("a.html", f'<meta charset="iso-8859-2"><p>{text}'.encode("iso8859-2")).texts == [text]


# chardet weighs the first 16 KB, and has other ways for what comes later.
@pytest.mark.parametrize("word", ["20 €", "£5", "it’s", "“quick”", "Muñoz", "naïve", "20°C", "2½", "Visa®"])
@pytest.mark.parametrize("before", [1, 20, 1000])
def test_an_english_file_from_excel_with_one_accent(word, before):
    texts = [*ENGLISH * before, f"I asked about {word} at the bank", *ENGLISH]
    rows = "".join(f"{number};{text}\r\n" for number, text in enumerate(texts))
    corpus = read("a.csv", f"id;text\r\n{rows}".encode("cp1252"))
    assert (corpus.texts, corpus.detected.encoding) == (texts, "cp1252")


def test_a_guess_is_reported_and_unicode_is_not():
    assert read("a.txt", RUSSIAN.encode("cp1251")).notes == (GuessedEncoding("cp1251", (RUSSIAN,)),)
    plain = read("a.txt", "Plain words")
    assert (plain.notes, plain.detected.encoding) == ((), "utf-8")


@pytest.mark.parametrize("content", [bytes(4096), b"\0\1\2" * 9], ids=["zeros", "control bytes"])
def test_a_damaged_file_is_no_text_even_if_it_is_valid_utf8(content):
    with pytest.raises(InputError, match="is not text"):
        read_document(Upload("a.txt", content))


def test_a_log_with_colour_codes_is_text():
    lines = ["\x1b[31mfailed\x1b[0m to start", "\x1b[32mstarted\x1b[0m again"]
    assert read("a.log", "\n".join(lines)).texts == lines


def test_ascii_with_a_few_control_codes_is_utf8():
    content = b"Plain essay text goes on and on. " * 30 + b"\x1b[0m\x07"
    assert read_document(Upload("a.txt", content)).notes == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "cp932"])
@pytest.mark.parametrize("examined", range(20_000, 20_003))
def test_a_file_is_known_by_its_start_even_if_that_ends_inside_a_character(encoding, examined, monkeypatch):
    monkeypatch.setattr("textad.reading.sources.decoding.EXAMINED_BYTES", examined)
    lines = [f"{'plain ' * (number % 50)}{JAPANESE[: number % 20 + 5]}" for number in range(3000)]
    assert read("a.txt", "\n".join(lines).encode(encoding)).texts == lines


@pytest.mark.parametrize("line", [2, 5000])
def test_a_wrong_encoding_names_the_line(line):
    with pytest.raises(InputError, match=rf"line {line:,}: .*not utf-8"):
        read("a.txt", ("Plain\n" * (line - 1) + FRENCH).encode("cp1252"), encoding="utf-8")


def test_a_given_encoding_is_used():
    assert read("a.txt", "Þú".encode("cp861"), encoding="CP861").texts == ["Þú"]
    assert read("a.txt", "\ufeffNo mark".encode("utf-16-be"), encoding="utf-16").texts == ["No mark"]


@pytest.mark.parametrize("actual", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, JAPANESE])
def test_a_given_wide_encoding_needs_no_byte_order_mark(actual, text):
    assert read("a.csv", f"id;text\r\n1;{text}\r\n".encode(actual), encoding=actual[:6]).texts == [text]
    assert read_document(Upload("a.txt", f"{text}\n".encode(actual)), encoding=actual[:6]).text == f"{text}\n"


@pytest.mark.parametrize("phrase", ["don’t and can’t", "“No” isn’t ok", "£5 or £10", "café", "Straße", "§ 4"])
@pytest.mark.parametrize("copies", [1, 30])
def test_a_short_phrase_from_excel(phrase, copies):
    texts = [f"Thanks for the {phrase} today"] * copies
    rows = "".join(f"{number},{text}\r\n" for number, text in enumerate(texts))
    assert read("a.csv", f"id,text\r\n{rows}".encode("cp1252")).texts == texts
