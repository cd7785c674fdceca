"""A Slack export: a folder for each channel, with a JSON file for each day, beside a list of users."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import compress
from typing import Any

from textad.errors import InputError
from textad.reading.formats.json_file import json_values
from textad.reading.messages import stream_errors
from textad.reading.notes import ReadingNote
from textad.reading.sources.files import Allowance, File

DAY_FILE = re.compile(r"(.*/|)([^/]+)/\d{4}-\d\d-\d\d\.json")
LISTS = ("users.json", "org_users.json", "channels.json", "groups.json", "mpims.json", "dms.json")
REFERENCE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
PREVIEW_KEYS = {"from_url", "original_url", "is_share", "is_msg_unfurl", "is_app_unfurl"}
PIECES = {
    "user": ("user_id", "<@{}>"),
    "channel": ("channel_id", "<#{}>"),
    "broadcast": ("range", "<!{}>"),
    "link": ("url", "<{}>"),
    "emoji": ("name", ":{}:"),
}
NOTICE = re.compile(r"(channel|group|bot)_(?!message)|(un)?pinned|tombstone|message_|reminder|huddle")


class NoticesLeftOut(ReadingNote, kind="slack_notices_left_out"):
    sentence = "Read as a Slack export. Notices, such as who joined a channel, and files without words were left out."


def day_files(names: Sequence[str]) -> list[bool]:
    present = set(names)
    days = map(DAY_FILE.fullmatch, names)
    return [bool(day and any(day[1] + name in present for name in LISTS)) for day in days]


def _listed(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _objects(file: File) -> list[dict[str, Any]]:
    Allowance().admit(file)
    return [item for value in json_values(file) for item in _listed(value)]


def _readable_objects(files: Iterable[File]) -> Iterator[dict[str, Any]]:
    """For names. Without them, people and channels go by their ids."""
    for file in files:
        with suppress(InputError), stream_errors(file.name):
            yield from _objects(file)


def _name(one: Any) -> Any:
    if not isinstance(one, dict):
        return None
    return one.get("real_name") or _name(one.get("profile")) or one.get("display_name") or one.get("name")


def _lines(texts: Iterable[Any]) -> str:
    return "\n".join(str(text) for text in texts if text)


def _block_text(block: Any) -> str:
    """In the markup of a message's `text`. Buttons, menus and pictures have no words of the message."""
    if not isinstance(block, dict):
        return _lines(map(_block_text, block)) if isinstance(block, list) else str(block or "")
    kind = str(block.get("type"))
    if kind in ("actions", "image", "input", "button"):
        return ""
    if kind in ("rich_text_section", "rich_text_quote", "rich_text_preformatted"):
        return "".join(map(_block_text, _listed(block.get("elements"))))
    if kind in PIECES and not block.get("text"):
        key, form = PIECES[kind]
        return form.format(block.get(key))
    if kind in ("text", "raw_text", "link"):
        return html.escape(str(block.get("text") or ""), quote=False)
    return _block_text([block.get(key) for key in ("title", "text", "fields", "elements", "rows")])


def _attachment_text(attachment: dict[str, Any]) -> str:
    fields = (
        ": ".join(str(one[key]) for key in ("title", "value") if one.get(key))
        for one in _listed(attachment.get("fields"))
    )
    shown = _lines(
        [*map(attachment.get, ("pretext", "title", "text")), *fields, _block_text(attachment.get("blocks"))]
    )
    return shown or str(attachment.get("fallback") or "")


def _words(message: dict[str, Any]) -> str:
    """People's blocks repeat their `text`. A bot's `text` only stands in for its blocks in a notification."""
    blocks, text = _listed(message.get("blocks")), message.get("text")
    if not text or any(block.get("type") != "rich_text" for block in blocks):
        text = _block_text(blocks) or text
    # The preview of a link or of a shared message is not the sender's words.
    own = (one for one in _listed(message.get("attachments")) if not (text and one.keys() & PREVIEW_KEYS))
    return _lines(dict.fromkeys([str(text or ""), *map(_attachment_text, own)]))


class SlackExport:
    def __init__(self, files: Sequence[File]) -> None:
        self.days = list(compress(files, day_files([file.name for file in files])))
        lists = (file for file in files if file.name.rpartition("/")[2] in LISTS)
        self.names = {str(one.get("id")): name for one in _readable_objects(lists) if (name := _name(one))}

    @cached_property
    def _profiles(self) -> dict[str, Any]:
        """Guests from other workspaces are in no list, but their messages have their names."""
        messages = _readable_objects(self.days)
        return {str(one.get("user")): name for one in messages if (name := _name(one.get("user_profile")))}

    def _named(self, key: Any) -> Any:
        return key and (self.names.get(str(key)) or self._profiles.get(str(key)))

    def rows(self, file: File) -> Iterator[dict[str, Any]]:
        for message in _objects(file):
            if not NOTICE.match(str(message.get("subtype"))) and (words := _words(message)):
                time, user = message.get("ts"), message.get("user")
                with suppress(TypeError, ValueError, OverflowError, OSError):
                    time = datetime.fromtimestamp(int(float(str(time))), UTC).isoformat()
                bot = message.get("username") or _name(message.get("bot_profile"))
                yield {
                    "channel": file.name.split("/")[-2],
                    "time": time,
                    "sender": self._named(user) or bot or user or message.get("bot_id"),
                    "text": html.unescape(REFERENCE.sub(self._as_shown, words)),
                }

    def _as_shown(self, reference: re.Match[str]) -> str:
        sign, target, label = reference.groups()
        name = label or (sign in ("@", "#") and self._named(target)) or target
        return sign.replace("!", "" if target.startswith("date^") else "@") + str(name).removeprefix("@")
