"""The text that a cell stands for, whatever its type."""

from typing import Any

from textad.reading.tables.cell_kinds import TEXT_NAMES, WORDS, kind_of, name_words, word_count

MESSAGE_KEYS = ("content", "text", "value", "parts")
SPEAKER_KEYS = ("role", "from", "speaker")
ATTACHMENT_TYPES = ("image", "audio", "input_image", "input_audio", "file", "tool_use", "video")


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, list | tuple):
        return "\n".join(filter(None, map(cell_text, value)))
    if isinstance(value, dict):
        return _object_text(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace") if b"\x00" not in value else ""
    return str(value)


def _object_text(fields: dict[Any, Any]) -> str:
    """A message's content without its role; an object's text without its ids and dates."""
    if str(fields.get("type")).startswith(ATTACHMENT_TYPES):
        return ""
    is_message = any(key in fields for key in SPEAKER_KEYS)
    for key in MESSAGE_KEYS if is_message else MESSAGE_KEYS[:2]:
        if fields.get(key) is not None:
            return cell_text(fields[key])
    texts = {str(key): cell_text(value) for key, value in fields.items() if key not in SPEAKER_KEYS}
    named = [
        text for key, text in texts.items() if text and TEXT_NAMES.issuperset(name_words(key)[-1:] or "?")
    ]
    if named or "role" in fields:
        return "\n".join(named)
    wordy = [text for text in texts.values() if kind_of(text) == WORDS]
    return "\n".join([text for text in wordy if word_count(text) > 1] or wordy)
