"""Mail and chats: one row a message, with its time and sender."""

import gzip
import json
from base64 import b64encode
from email.message import EmailMessage

import pytest
import webencodings

from tests.reading.makers import EXPORTS, TEXTS, in_words, read, zipped
from textad.anomaly.preparing.dates import read_dates
from textad.errors import InputError
from textad.reading import read_corpus

STAMPS = [
    "14/03/2025, 21:10 - ",
    "3/14/25, 9:10\u202fPM - ",
    "14.03.25, 21:10 - ",
    "14.03.25, 9:10 nachm. - ",
    "14/3/25 9:10 p.\xa0m. - ",
    "14-03-2025 21:10 - ",
    "2025-03-14, 21 h 10 - ",
    "14/03/2025 à 21:10 - ",
    "14.3.2025 klo 21.10 - ",
    "2025/3/14 晚上9:10 - ",
    "2025. 3. 14. 오후 9:10 - ",
    "١٤\u200f/٣\u200f/٢٠٢٥، ٩:١٠ م - ",
    "14/03/2025, 9:10 at night - ",
    "14.03.25, 9:10 abends - ",
    "14/3/2025, 9:10 de la noche - ",
    "14/03/2025 9:10 da noite - ",
    "14/3/25, रात 9:10 - ",
    "[14.03.25, 21:10:00] ",
    "[3/14/25, 9:10:00\u202fPM] ",
    "\u200e[2025-03-14 21:10:00] ",
    "[21:10, 14/03/2025] ",
]


@pytest.mark.parametrize("stamp", STAMPS)
def test_whatsapp_in_any_locale(stamp):
    lines = [
        f"{stamp}Messages are end-to-end encrypted.",
        f"{stamp}Ann Lee: Note: one - two\r\n\r\nthree",
        f"{stamp}\u202a+44 20 7946 0000\u202c: Fine",
        f"{stamp}Ann Lee: <Medien ausgeschlossen>",
    ]
    corpus = read("a.txt", "\r\n".join(lines))
    assert corpus.table.to_dict("list") == {
        "time": ["2025-03-14T21:10:00"] * 2,
        "sender": ["Ann Lee", "+44 20 7946 0000"],
        "text": ["Note: one - two\n\nthree", "Fine"],
    }
    assert in_words(corpus) == ("Left out as a notice or an attachment, not a message: lines 1, 6.",)


def chat(*lines, stamp="14/03/2025, 21:10 - "):
    return read("a.txt", "".join(f"{stamp}{line}\n" for line in lines)).table


def test_whatsapp_names_may_have_colons_and_quotation_marks():
    names = ['Robert "Bob" Lee', "Mum :)", "Work: Ann", "Work: Bo", "Tall 6'2\"", "«Zoé»"]
    rows = [[name, text] for text in ("One", 'Note: "two"', "Three") for name in names]
    table = chat('Ann changed the group name to "Plan: B"', *map(": ".join, rows))
    assert table[["sender", "text"]].to_numpy().tolist() == rows


def test_a_height_in_a_name_opens_no_quotation():
    assert chat("Bo: Hello", '6\'2" Tom: He said "hi"')["sender"].tolist() == ["Bo", "6'2\" Tom"]


def test_a_message_may_have_a_line_that_begins_with_a_date():
    text = "The plan\n15/03/2025, 10:00 meeting with Robert - bring papers"
    assert chat(f"Ann: {text}")["text"].tolist() == [text]


@pytest.mark.parametrize(
    ("stamp", "message", "text"),
    [
        *(
            ("14/03/2025, 21:10 - ", *pair)
            for pair in [
                ("Fine <Diese Nachricht wurde bearbeitet.>", "Fine"),
                ("\u200eIMG-20250314-WA0001.jpg (archivo adjunto)\nThe new roof", "The new roof"),
                ("<Media omitted>\nThe new roof <This message was edited>", "The new roof"),
                ("Plan B.pdf (Datei angehängt)\nPlan B.pdf", None),
                ("This message was deleted by admin Bo", None),
                ("Ce message a été supprimé", None),
                ("location: https://maps.google.com/?q=51.5,-0.12", None),
                *(
                    (text, text)
                    for text in ("See example.org (the new one)", "Oh no <rolls eyes>", "Use <B>")
                ),
            ]
        ),
        ("[14.03.25, 21:10:00] ", "Fine \u200e<This message was edited>", "Fine"),
        ("[14.03.25, 21:10:00] ", "The new roof \u200eimage omitted", "The new roof"),
        ("[14.03.25, 21:10:00] ", "Roof \u200e<attached: 00000012-PHOTO-2025-03-14-21-10-00.jpg>", "Roof"),
        ("[14.03.25, 21:10:00] ", "Plan.pdf • \u200e3 pages \u200edocument omitted", None),
    ],
)
def test_whatsapps_own_notes_are_no_text(stamp, message, text):
    assert chat("Bo: Hello", f"Ann: {message}", stamp=stamp)["text"].tolist() == [
        "Hello",
        *filter(None, [text]),
    ]


def test_a_time_that_stays_as_typed_is_read_as_a_date():
    times = chat("Ann: One", stamp="03.04.25, 9:10 abends - ")["time"].tolist()
    assert (times, str(read_dates("time", times, "day").times[0])) == (
        ["03.04.25, 9:10 abends"],
        "2025-04-03T21:10:00",
    )


def test_whatsapp_guesses_no_date():
    chat = "03/04/2025, 09:10 - ann: One\n"
    assert read("a.txt", chat).table["time"][0] == "03/04/2025, 09:10"
    assert read("a.txt", f"{chat}03/13/2025, 09:10 - Bo: Two").table["time"][0] == "2025-03-04T09:10:00"


def test_whatsapp_zips_with_attachments():
    chat = "[14.03.25, 21:10:00] Club: \u200eAnn created this group\n[14.03.25, 21:11:00] ann: Hello all\n"
    attached = {"1.jpg": b"", "a.pdf": b"", "b.pdf": b""}
    assert read("a.zip", zipped({"_chat.txt": chat, **attached})).texts == ["Hello all"]
    assert read("a.zip", zipped({"a/_chat.txt": chat, "b/_chat.txt": chat})).texts == ["Hello all"] * 2


@pytest.mark.parametrize(
    "line",
    [
        "2025-03-14 09:10:00 - Server: up",
        "[2025-03-14 09:10:00] local.ERROR: down",
        "[2025-03-14 09:10:00] sshd: in",
    ],
)
def test_a_log_is_not_a_chat(line):
    assert read("a.txt", f"{line}\n" * 3).texts == [line] * 3


def test_a_chat_may_be_read_by_line():
    assert len(read_corpus(EXPORTS / "whatsapp_android.txt", split="line").texts) == 14


def test_slack_names_people_and_goes_on_past_a_damaged_day():
    day = [
        {"subtype": "channel_join", "user": "U1", "text": "<@U1> has joined", "ts": "1741943000.1"},
        {"user": "U1", "text": "<@U1> see <https://example.org|this> &amp; <#C1|news>", "ts": "1741943400.2"},
    ]
    files = {
        "export/users.json": json.dumps([{"id": "U1", "real_name": "Ann Lee"}]),
        "export/help/2025-03-14.json": json.dumps(day),
        "export/help/2025-03-15.json": "[{",
    }
    corpus = read("a.zip", zipped(files))
    assert corpus.table.drop(columns="file").to_numpy().tolist() == [
        ["help", "2025-03-14T09:10:00+00:00", "Ann Lee", "@Ann Lee see this & #news"]
    ]
    assert any("2025-03-15.json" in note and "not valid JSON" in note for note in in_words(corpus))


def test_slack_bots_and_guests():
    def section(text):
        return {"type": "section", "text": {"type": "mrkdwn", "text": text}}

    pieces = [
        {"type": "text", "text": "Ask <"},
        {"type": "user", "user_id": "W2"},
        {"type": "text", "text": ">"},
    ]
    rich = [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": pieces}]}]
    button = {
        "type": "actions",
        "elements": [{"type": "button", "text": {"type": "plain_text", "text": "Open"}}],
    }
    alert = {"fallback": "Short", "title": "Disk full", "fields": [{"title": "Host", "value": "db1"}]}
    day = [
        {"user": "W1", "text": "", "blocks": rich},
        {
            "user": "W1",
            "text": "See this",
            "blocks": rich,
            "attachments": [{"from_url": "a", "text": "A page"}],
        },
        {"user": "W1", "text": "", "files": [{"name": "a.png"}]},
        {"user": "W2", "text": "Hello", "user_profile": {"real_name": "Bo Guest"}},
        {
            "bot_profile": {"name": "CI"},
            "text": "New build",
            "blocks": [section("Build &lt;7&gt; failed"), button],
        },
        {"username": "monitor", "text": "Alert", "attachments": [alert, {"fallback": "Only this"}]},
        {
            "bot_id": "B1",
            "attachments": [{"fallback": "[no preview available]", "blocks": [section("Inside")]}],
        },
    ]
    files = {
        "org_users.json": json.dumps([{"id": "W1", "name": "ann", "profile": {"real_name": "Ann Lee"}}]),
        "help/2025-03-14.json": json.dumps(day),
    }
    assert read("a.zip", zipped(files)).table[["sender", "text"]].to_numpy().tolist() == [
        ["Ann Lee", "Ask <@Bo Guest>"],
        ["Ann Lee", "See this"],
        ["Bo Guest", "Hello"],
        ["CI", "Build <7> failed"],
        ["monitor", "Alert\nDisk full\nHost: db1\nOnly this"],
        ["B1", "Inside"],
    ]


def mail(text, **content):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", "Re: café für alle"
    message["Date"] = "Fri, 14 Mar 2025 09:10:00 +0100"
    message.set_content(text, **content)
    return message


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize(
    ("charset", "text"), [("utf-8", "It’s"), ("koi8-r", "Привет"), ("iso-2022-jp", "注文")]
)
def test_mail_is_decoded(charset, text, cte):
    message = mail(text, charset=charset, cte=cte)
    message.add_alternative("<p>A copy</p>", subtype="html")
    message.add_attachment("Attached", filename="a.txt")
    assert read("a.eml", message.as_bytes()).table.to_numpy().tolist() == [
        ["2025-03-14T09:10:00+01:00", "Zoë <zoe@example.org>", "", "Re: café für alle", text]
    ]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"Content-Type: text/html\n\n<style>p{}</style><p>One<img src=//a.invalid><p>two", "One\n\ntwo"),
        (b"Content-Type: text/plain; format=flowed\r\n\r\nOne \r\ntwo\r\n-- \r\nAnn", "One two\n-- \nAnn"),
        (b"Content-Type: text/plain; charset=iso-8859-1\n\nIt\x92s", "It’s"),
        (
            b"Content-Type: text/plain; charset=unknown\n\nOne caf\xe9 on the corner.",
            "One café on the corner.",
        ),
        (b"Subject: caf\xc3\xa9\nDate: soon\n\nOne", "One"),
    ],
)
def test_mail_as_other_clients_write_it(content, text):
    assert read("a.eml", content).texts == [text]


@pytest.mark.parametrize(
    "start", ["From - Fri Mar 14 09:10:00 2025", "From 1@xxx Fri Mar 14 09:10:00 +0000 2025", "From "]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_mailbox(start, end):
    bodies = ["One\n\nFrom here on\n>From there", "Two"]
    content = "".join(f"{start}\nSubject: a\n\n{body}\n\n" for body in bodies).replace("\n", end)
    texts = ["One\n\nFrom here on\nFrom there", "Two"]
    assert read("Inbox", content).texts == texts
    assert read("a.zip", zipped({"In.mbox/mbox": content, "In.mbox/table_of_contents": b"\0"})).texts == texts


def test_a_damaged_message_is_named_and_the_rest_are_read():
    deep = "".join(f"Content-Type: multipart/mixed; boundary={n}x\n\n--{n}x\n" for n in range(1200))
    contents = [mail(TEXTS[0]).as_string(), "no headers", deep]
    corpus = read("a.mbox", "".join(f"From a Fri Mar 14 09:10:00 2025\n{one}\n" for one in contents))
    assert corpus.texts == TEXTS[:1]
    assert [note.split(" is damaged")[0] for note in in_words(corpus)] == [
        f"Not read: a.mbox, message {n}," for n in (2, 3)
    ]
    corpus = read("a.zip", zipped({f"{n}.eml": one for n, one in enumerate(contents)}))
    assert (corpus.texts, len(in_words(corpus))) == (TEXTS[:1], 2)


def test_outlooks_own_format_says_what_to_do():
    with pytest.raises(InputError, match=r"a\.msg .* Save it as EML"):
        read("a.msg", b"\xd0\xcf\x11\xe0" + bytes(600))


def test_newsgroup_posts_keep_their_headers():
    posts = {"1": "From a Fri Mar 14 09:10:00 2025\nSubject: a\n\nOne", "2": "MIME-Version: 1.0\n\nTwo"}
    assert read("a.zip", zipped(posts)).texts == list(posts.values())


def mailbox(*messages, start="From a Fri Mar 14 09:10:00 2025"):
    return "".join(f"{start}\n{message}\n\n" for message in messages)


@pytest.mark.parametrize(
    "start",
    [
        "From ann at example.org  Fri Mar 14 09:10:00 2025",
        'From "Lee, Ann" <ann@example.org> Fri Mar  7 09:10 2025',
        "From ann@example.org Fri, 14 Mar 2025 09:10:00 +0100 (CET)",
        "From - ven. mars 14 09:10:00 2025",
        "From MAILER-DAEMON Fri Mar 14 09:10:00 2025 +0100",
    ],
)
@pytest.mark.parametrize(
    "line",
    [
        "From Monday the office opens at 10:30 every day.\nNote: tell the others",
        "From Monday the office opens at 10:30",
        "From the log of Fri Mar 14 09:10:00 2025\nyou can see why",
        "From \nthe start",
    ],
)
def test_only_a_separator_parts_messages(start, line):
    content = mailbox(f"Subject: a\n\nOne\n\n{line}", "Subject: b\n\nTwo", start=start)
    assert read("a.mbox", content).texts == [f"One\n\n{line}", "Two"]


@pytest.mark.parametrize(
    "start", ["From ann at example.org  Fri Mar 14 09:10:00 2025", "From a Fri Mar 14 09:10:00 2025"]
)
def test_a_lists_monthly_archives_are_mailboxes(start):
    scrubbed = "-------------- next part --------------\nAn HTML attachment was scrubbed...\nURL: <a.html>"
    content = mailbox(f"Subject: a\n\nOne\n{scrubbed}\n", "Subject: b\n\nTwo\n", start=start).encode()
    months = {"2025-March.txt": content, "2025-April.txt.gz": gzip.compress(content), "Inbox": content}
    for name, month in months.items():
        assert read(name, month).texts == ["One", "Two"]
        assert read("a.zip", zipped({f"a/{name}": month, f"b/{name}": month})).texts == ["One", "Two"] * 2
    assert read("2025-March.txt", content, split="line").texts[0] == start


def test_a_time_and_a_place_in_a_message_are_no_separator():
    text = "One\n\nFrom 3 March 2025 at 10:30\nPlace: Room 4"
    assert read("a.mbox", mailbox(f"Subject: a\n\n{text}")).texts == [text]


def test_a_report_in_utf7():
    assert read("a.eml", "Content-Type: text/plain; charset=unicode-1-1-utf-7\n\nCaf+AOk-").texts == ["Café"]


def test_deleted_messages_are_counted_and_left_out():
    gone = ["X-Mozilla-Status: 0009", "X-Mozilla-Status: 100b", "X-Mozilla-Status2: 00200000", "X-Status: AD"]
    kept = ["X-Mozilla-Status: 8081", "X-Mozilla-Status2: 10800000", "X-Status: AF", "Subject: a"]
    corpus = read("a.mbox", mailbox(*(f"{header}\n\n{gone[0]} {header}" for header in gone + kept)))
    assert corpus.texts == [f"{gone[0]} {header}" for header in kept]
    assert in_words(corpus) == ("Left out as deleted: 4 messages.",)
    with pytest.raises(InputError, match="marked as deleted"):
        read("a.mbox", mailbox(f"{gone[0]}\n\nOne"))


@pytest.mark.parametrize("name", ["base64 ", "BASE64\t", "base64;", '"base64"', "\n base64 (for safety)"])
def test_a_transfer_encoding_may_be_written_loosely(name):
    assert read("a.eml", f"Content-Transfer-Encoding: {name}\n\nT25lIHR3bw==").texts == ["One two"]


@pytest.mark.parametrize("declared", ["us-ascii", "utf-8", "iso-8859-1", "windows-1250", "x-unknown"])
@pytest.mark.parametrize("actual", ["utf-8", "cp1252"])
def test_a_wrong_character_set_does_not_garble(declared, actual):
    text = "I’m told the fee is € 20 at the café."
    subject = b64encode(text.encode(actual)).decode()
    content = f"Subject: =?{declared}?b?{subject}?=\nContent-Type: text/plain; charset={declared}\n\n{text}"
    assert read("a.eml", content.encode(actual)).table[["subject", "text"]].to_numpy().tolist() == [
        [text] * 2
    ]


def test_every_character_set_that_browsers_know_is_read():
    for name in set(webencodings.LABELS.values()) - {"utf-16le", "utf-16be"}:
        assert read("a.eml", f"Content-Type: text/plain; charset={name}\n\nOne two").texts == ["One two"]
