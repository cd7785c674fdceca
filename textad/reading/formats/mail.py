"""E-mail: an EML file is one message, and an mbox file many. Attachments are left out."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

from textad import limits
from textad.errors import InputError
from textad.reading.corpus import Batches, Detected
from textad.reading.document import Document
from textad.reading.formats.format import Format, Glimpse
from textad.reading.markup import html_text
from textad.reading.messages import damaged, library_errors
from textad.reading.notes import NotRead, ReadingNote
from textad.reading.options import Options
from textad.reading.sources.decoding import guess_encoding
from textad.reading.sources.files import File, blocks
from textad.reading.tables.frames import record_frames
from textad.surrogates import encodable
from textad.wording import counted

if TYPE_CHECKING:
    from email.message import Message

# The mailbox module reads only files on disk, and parts messages at any line that starts with "From ".
# RFC 4155 has an address and a time. Programs write other senders and times, but then a header must follow.
SEPARATOR = re.compile(
    rb"From \S+ +[A-Z][a-z]{2} [A-Z][a-z]{2} +\d\d? [\d:]{4,8}( \S+)? \d{4}( [-+A-Z]\w+)?\s*"
)
LOOSE_SEPARATOR = re.compile(rb"From (-|(?=.*\b\d{4}\b)(?=.*\d:\d\d).{,200}[\d)A-Z])?\s*")
HEADER = re.compile(
    rb">From |(from|to|cc|date|subject|sender|status|received|references|path|newsgroups|\w+-[\w-]+):", re.I
)
MBOX_START = re.compile(r"From [^\r\n]*(\r\n?|\n)[\w-]+: ")
# Mailman's monthly archives are named .txt, and Thunderbird's folders have no extension.
ARCHIVE_START = re.compile(
    r"From (- |\S+ at \S+ ).*\d:\d\d|From (?=.*\d:\d\d)(?s:.*)\n\r?\nFrom (?=.*\d:\d\d).*\n[\w-]+: "
)
# What Mailman puts in an attachment's place.
SCRUBBED = re.compile(
    r"^-{14} next part -{14}\n.* was scrubbed\.\.\.(\n(Name|Type|Size|Desc|URL|Url) ?:.*)*\n?", re.M
)
MIME_START = re.compile(r"([\w-]+:.*\n([ \t].*\n)*+)*?MIME-Version:", re.I)
# A deleted message stays in the file until that is compacted. Thunderbird has a bit for it, and mutt a letter.
DELETED = re.compile(
    rb"^(X-Mozilla-Status: *\w{3}[89a-f]\b|X-Mozilla-Status2: *\w\w[2367abef]\w{5}\b|X-Status: *[AFT]*D)",
    re.I | re.M,
)
HEADERS_END = re.compile(rb"\n\r?\n")


@dataclass(frozen=True)
class DeletedLeftOut(ReadingNote, kind="deleted_mail_left_out"):
    count: int

    @property
    def sentence(self) -> str:
        return f"Left out as deleted: {counted(self.count, 'message')}."


def decoded(content: bytes, charset: str | None) -> str:
    """Programs declare ASCII or UTF-8 for anything, and a code page for UTF-8 or for that page's superset.

    webencodings has the names as browsers read them.
    """
    import webencodings

    if charset and charset.endswith("utf-7"):  # Exchange's reports; browsers have dropped it
        return content.decode("utf-7", "replace")
    found = webencodings.lookup(charset or "")
    declared = (
        found.codec_info.name if found and found.name not in ("replacement", "x-user-defined") else "utf-8"
    )
    among = None if declared == "utf-8" or charset == "us-ascii" else ["utf-8", declared]
    return content.decode(guess_encoding(content, among) or declared, "replace").removeprefix("\ufeff")


def _header(message: Message, key: str) -> str:
    from email.errors import HeaderParseError
    from email.header import decode_header

    raw = next((value for found, value in message.raw_items() if found.lower() == key), "")
    typed = raw if raw.isascii() else decoded(raw.encode("ascii", "surrogateescape"), None)
    value = " ".join(typed.split())
    if "=?" in value and value.isascii():
        with suppress(HeaderParseError):
            return "".join(
                one if isinstance(one, str) else decoded(one, charset) if charset else one.decode()
                for one, charset in decode_header(value)
            )
    return value


def _body(part: Any, name: str) -> str:
    if part.get_content_disposition() == "attachment":
        return ""
    if part.is_multipart():
        parts = part.get_payload()
        if part.get_content_subtype() != "alternative":
            return "\n\n".join(filter(None, (_body(one, name) for one in parts)))
        plain_first = sorted(parts, key=lambda one: one.get_content_type() != "text/plain")
        return next(filter(None, (_body(one, name) for one in plain_first)), "")
    if part.get_content_maintype() == "multipart":
        raise damaged(name, "a message lacks its parts")
    if part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    # The email package decodes only where the header is the bare name, with no space or comment.
    if transfer := re.search(r"[\w-]+", str(part.get("Content-Transfer-Encoding", ""))):
        part.replace_header("Content-Transfer-Encoding", transfer[0])
    text = decoded(part.get_payload(decode=True), part.get_content_charset()).replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        return html_text(text, name)
    if str(part.get_param("format")).lower() == "flowed":
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?<!\n--) \n(?![>\n])", space, re.sub(r"(?m)^ ", "", text))
    return SCRUBBED.sub("", text).strip()


def message_row(content: bytes, name: str) -> dict[str, str]:
    from email import message_from_bytes
    from email.utils import parsedate_to_datetime

    with library_errors(name, RecursionError, ValueError, TypeError):
        message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
        if not message.keys():
            raise damaged(name, "it has no mail headers")
        text = _body(message, name)
    limits.TEXT_CHARACTERS.check(len(text), name)
    time, sender, to, subject = (_header(message, key) for key in ("date", "from", "to", "subject"))
    with suppress(ValueError, OverflowError):
        time = parsedate_to_datetime(time).isoformat()
    return {"time": time, "sender": sender, "to": to, "subject": subject, "text": encodable(text)}


def read_message(file: File) -> dict[str, str]:
    with file.open() as stream:
        return message_row(b"".join(blocks(stream)), file.name)


def _messages(file: File) -> Iterator[bytes]:
    lines: list[bytes] = []
    with file.open() as stream:
        # Latin-1 keeps every byte, and the wrapper knows every line end.
        stored = (line.encode("latin-1") for line in io.TextIOWrapper(stream, "latin-1"))
        for line, following in pairwise(chain(stored, [b""])):
            if line.startswith(b"From ") and (
                SEPARATOR.fullmatch(line) or (LOOSE_SEPARATOR.fullmatch(line) and HEADER.match(following))
            ):
                yield b"".join(lines)
                lines = []
            lines.append(
                line[1:] if line.startswith(b">") and line.lstrip(b">").startswith(b"From ") else line
            )
    yield b"".join(lines)


def _read_mailbox(file: File, options: Options) -> Batches:
    notes: list[ReadingNote] = []

    def rows() -> Iterator[dict[str, str]]:
        number, deleted, problems = 0, 0, []
        for number, content in enumerate(filter(bytes.strip, _messages(file)), 1):
            if DELETED.search(HEADERS_END.split(content, 1)[0]):
                deleted += 1
                continue
            try:
                yield message_row(content, f"{file.name}, message {number:,},")
            except InputError as error:
                problems.append(str(error))
        if len(problems) + deleted == number > 0:
            problems.append(f"Every message in {file.name} is marked as deleted. Choose another mailbox.")
            raise InputError(problems[0])
        notes.extend([*[DeletedLeftOut(deleted)] * bool(deleted), *map(NotRead, problems)])

    return Batches(record_frames(rows(), file.name), Detected("mbox"), notes, ("text",))


def is_archive(start: str) -> bool:
    """Whether a file that starts so is a mailbox, even if it is named as one text is."""
    return bool(MBOX_START.match(start) and ARCHIVE_START.match(start))


def _is_mailbox(glimpse: Glimpse) -> bool:
    if glimpse.extension == "txt":
        return is_archive(glimpse.text)
    return glimpse.extension != "eml" and bool(MBOX_START.match(glimpse.text))


def _is_message(glimpse: Glimpse) -> bool:
    """Text files, and the bare-named posts of a newsgroup collection, are read with their headers."""
    is_named = glimpse.extension not in ("", "txt", "text", "log") and not glimpse.extension.isdigit()
    return is_named and bool(MIME_START.match(glimpse.text))


EML = Format(
    "EML",
    ("eml",),
    _is_message,
    lambda file, options: Batches(
        record_frames([read_message(file)], file.name), Detected("eml"), (), ("text",)
    ),
    lambda file, encoding: Document(file.name, read_message(file)["text"], format="eml"),
)
MBOX = Format("mbox", ("mbox", "mbx"), _is_mailbox, _read_mailbox)
