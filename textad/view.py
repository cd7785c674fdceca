"""All that a person has set on a results page, as one frozen value that fits in a URL."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self, get_type_hints

import msgspec

# Field metadata for what a person typed. URLs end up in histories, logs and messages.
PRIVATE = {"private": True}
TableFormat = Literal["csv", "xlsx", "jsonl", "parquet"]


@dataclass(frozen=True)
class Difference:
    """One way in which a view differs from the default, in words."""

    text: str
    clearing: dict[str, Any]  # the changes that undo it


def _parsed(text: str, hint: Any) -> Any:
    try:
        return msgspec.json.decode(text, type=hint)
    except msgspec.DecodeError:
        return msgspec.convert(text, hint)  # words go without quotation marks


@dataclass(frozen=True)
class View:
    def changed(self, **changes: Any) -> Self:
        """Subclasses add what follows from a change."""
        return replace(self, **changes)

    def query(self) -> dict[str, str]:
        """The URL's parameters: whatever differs from the default and isn't private."""
        return {
            field.name: value if isinstance(value, str) else msgspec.json.encode(value).decode()
            for field in fields(self)
            if field.metadata != PRIVATE and (value := getattr(self, field.name)) != field.default
        }

    def at(self, query: Mapping[str, str]) -> Self:
        """The view that a URL describes, with this one's private fields. What can't be read is the default."""
        hints = get_type_hints(type(self))
        values = {field.name: field.default for field in fields(self) if field.metadata != PRIVATE}
        for name in values.keys() & query.keys():
            with suppress(msgspec.ValidationError):
                values[name] = _parsed(query[name], hints[name])
        return replace(self, **values)
