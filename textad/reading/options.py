"""What the user may set in place of detection."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from textad.errors import InputError
from textad.reading.sources.decoding import codec_name

Split = Literal["line", "paragraph", "file"]
NO_SEPARATOR = ""
SEPARATOR_NAMES = {
    "tab": "\t",
    "\\t": "\t",
    "comma": ",",
    "semicolon": ";",
    "pipe": "|",
    "space": " ",
    "none": NO_SEPARATOR,
}


@dataclass(frozen=True)
class Options:
    text_column: str | Sequence[str] | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    sheet: str | int | None = None
    split: str | None = None
    streaming: bool = False  # the files' sizes have not been checked, as the rows are not all kept

    def __post_init__(self) -> None:
        if self.encoding:
            codec_name(self.encoding)
        if self.separator:
            separator = SEPARATOR_NAMES.get(self.separator.lower(), self.separator)
            if len(separator) > 1 or separator in ('"', "\r", "\n"):
                raise InputError(
                    f"{self.separator!r} can't be the separator. "
                    "Use one character, or tab, comma, semicolon, pipe, space or none.",
                    option="--separator",
                )
            object.__setattr__(self, "separator", separator)
        if self.header is not None and self.header < 0:
            raise InputError(
                f"The header can't be row {self.header}. Count from 1, or use 0 for no header.", "--header"
            )
        if self.split not in (None, *get_args(Split)):
            raise InputError(f"Can't split by {self.split!r}. Choose line, paragraph or file.", "--split")

    @property
    def text_columns(self) -> tuple[str, ...]:
        return (self.text_column,) if isinstance(self.text_column, str) else tuple(self.text_column or ())

    @property
    def describes_table(self) -> bool:
        return bool(self.separator or self.header or set(self.text_columns) - {"text", "file"})
