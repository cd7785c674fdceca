"""A Slack export: a folder for each channel, with a JSON file for each day, beside a list of users."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from textad.errors import InputError
from textad.reading.formats.json_file import json_values
from textad.reading.messages import stream_errors
from textad.reading.notes import ReadingNote
from textad.reading.sources.files import Allowance, File

DAY_FILE = re.compile(r"(.*/|)([^/]+)/\d{4}-\d\d-\d\d\.json")
LISTS = ("users.json", "channels.json")
REFERENCE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
NOTICE = re.compile(r"(channel|group|bot)_(?!message)|(un)?pinned|tombstone|message_|reminder|huddle")


class NoticesLeftOut(ReadingNote, kind="slack_notices_left_out"):
    sentence = "Read as a Slack export. Notices, such as who joined a channel, were left out."


def day_files(names: Sequence[str]) -> list[bool]:
    present = set(names)
    days = map(DAY_FILE.fullmatch, names)
    return [bool(day and any(day[1] + name in present for name in LISTS)) for day in days]


def _objects(file: File) -> list[dict[str, Any]]:
    Allowance().admit(file)
    lists = (value for value in json_values(file) if isinstance(value, list))
    return [item for items in lists for item in items if isinstance(item, dict)]


class SlackExport:
    def __init__(self, files: Sequence[File]) -> None:
        self.names: dict[str, Any] = {}
        for file in files:
            # Without the lists, people and channels go by their ids.
            with suppress(InputError), stream_errors(file.name):
                for one in _objects(file) if file.name.rpartition("/")[2] in LISTS else ():
                    self.names[str(one.get("id"))] = one.get("real_name") or one.get("name")

    def rows(self, file: File) -> Iterator[dict[str, Any]]:
        for message in _objects(file):
            if not NOTICE.match(str(message.get("subtype"))):
                time = message.get("ts")
                with suppress(TypeError, ValueError, OverflowError, OSError):
                    time = datetime.fromtimestamp(int(float(str(time))), UTC).isoformat()
                yield {
                    "channel": file.name.split("/")[-2],
                    "time": time,
                    "sender": self.names.get(str(message.get("user")))
                    or message.get("username")
                    or message.get("user"),
                    "text": html.unescape(REFERENCE.sub(self._as_shown, str(message.get("text") or ""))),
                }

    def _as_shown(self, reference: re.Match[str]) -> str:
        sign, target, label = reference.groups()
        return sign.replace("!", "@") + str(label or self.names.get(target) or target).removeprefix("@")
