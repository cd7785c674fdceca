"""The text that a cell stands for, whatever its type."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from textad.reading.tables.cell_kinds import TEXT_NAMES, WORDS, kind_of, name_words, word_count

MESSAGE_KEYS = ("content", "text", "value", "parts")
SPEAKER_KEYS = ("role", "from", "speaker")
ATTACHMENT_TYPES = ("image", "audio", "input_image", "input_audio", "file", "tool_use", "video", "media")
# Rich text, as Telegram, Jira, Notion and web editors store it.
TYPE_KEYS = ("type", "_type", "nodeType")
PIECE_KEYS = ("plain_text", "text", "value")
MARK_KEYS = ("marks", "annotations", "style", "format", "bold", "italic", "underline", "code", "link", "href")
LINE_BREAKS = ("hardBreak", "hard_break", "linebreak")


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, list | tuple):
        texts = list(filter(None, map(cell_text, value)))
        return ("" if _is_running_text(value, texts) else "\n").join(texts)
    if isinstance(value, dict):
        return _object_text(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace") if b"\x00" not in value else ""
    return str(value)


def _kind(fields: dict[Any, Any]) -> str:
    return next((str(fields[key]) for key in TYPE_KEYS if fields.get(key)), "")


def _is_plain_piece(fields: dict[Any, Any]) -> bool:
    """Unlike a message or a comment, it has no sender, number or date."""
    if all(fields.get(key) is None for key in PIECE_KEYS) or any(map(fields.get, SPEAKER_KEYS)):
        return False
    others = (value for key, value in fields.items() if key not in (*PIECE_KEYS, *MARK_KEYS))
    return _kind(fields) in ("text", "plain", "span") or all(
        isinstance(value, bool | None) for value in others
    )


def _is_running_text(items: Sequence[Any], texts: list[str]) -> bool:
    """Whether it is one text, cut at each bold word or link. A prompt's parts have neither marks nor spaces."""
    objects = [item for item in items if isinstance(item, dict)]
    if not objects or len(texts) < 2:
        return False
    if any(isinstance(item, str) for item in items):
        return all(_kind(one) and isinstance(one.get("text"), str) for one in objects)
    return any(map(_is_plain_piece, objects)) and (
        any(
            _kind(one) in ("plain", *LINE_BREAKS) or any(map(one.get, ("attrs", *MARK_KEYS)))
            for one in objects
        )
        or any(before[-1].isspace() or after[0].isspace() for before, after in pairwise(texts))
    )


def _object_text(fields: dict[Any, Any]) -> str:
    """A message's content without its role; an object's text without its ids and dates."""
    kind = _kind(fields)
    if kind.startswith(ATTACHMENT_TYPES) or kind in LINE_BREAKS:
        return "\n" * (kind in LINE_BREAKS)
    keys: tuple[str, ...] = MESSAGE_KEYS if any(key in fields for key in SPEAKER_KEYS) else MESSAGE_KEYS[:2]
    if kind:
        keys = ("plain_text", *keys, *(["value"] if kind == "text" else []))
    for key in keys:
        if fields.get(key) is not None:
            return cell_text(fields[key])
    if kind and isinstance(fields.get("children"), list) and not any(fields.get(name) for name in TEXT_NAMES):
        return cell_text(fields["children"])
    if kind and fields.keys() <= {"type", "attrs", "marks"}:  # a mention, an emoji or a rule
        attributes = fields.get("attrs")
        return (
            cell_text(attributes.get("text") or attributes.get("shortName") or attributes.get("url"))
            if isinstance(attributes, dict)
            else ""
        )
    texts = {str(key): cell_text(value) for key, value in fields.items() if key not in SPEAKER_KEYS}
    named = [
        text for key, text in texts.items() if text and TEXT_NAMES.issuperset(name_words(key)[-1:] or "?")
    ]
    if named or "role" in fields:
        return "\n".join(named)
    wordy = [text for text in texts.values() if kind_of(text) == WORDS]
    return "\n".join([text for text in wordy if word_count(text) > 1] or wordy)
