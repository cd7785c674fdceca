"""Limits on input and storage. Each can be changed with an environment variable."""

import os
from dataclasses import dataclass

from textad.errors import InputError, LimitError

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str
    remedy: str = "Use a smaller input"

    @property
    def value(self) -> int:
        setting = os.environ.get(self.variable, "").strip()
        if not setting:
            return self.default
        if not setting.isdecimal() or int(setting) == 0:
            raise InputError(f"{self.variable} is set to {setting!r}. Set it to a whole number above 0.")
        return int(setting)

    def check(self, amount: float, subject: str) -> None:
        """Refuse `amount`, given in this limit's unit, if it is too large."""
        if amount > self.value:
            raise self.error(subject)

    def error(self, subject: str) -> LimitError:
        return LimitError(
            f"{subject} is over the limit of {self.value:,} {self.unit}. "
            f"{self.remedy}, or raise {self.variable}."
        )


UPLOAD_MB = Limit("TEXTAD_MAX_UPLOAD_MB", 500, "MB")
UNPACKED_MB = Limit("TEXTAD_MAX_UNPACKED_MB", 1024, "MB unpacked")
ROWS = Limit(
    "TEXTAD_MAX_ROWS",
    2_000_000,
    "rows analysed at once",
    "Fit on a sample with `textad score --save-model`, and stream the whole with --model, on Dask with --scheduler",
)
FILES = Limit("TEXTAD_MAX_FILES", 100_000, "files")
JSON_DEPTH = Limit("TEXTAD_MAX_JSON_DEPTH", 64, "levels of nesting")
TEXT_CHARACTERS = Limit("TEXTAD_MAX_TEXT_CHARACTERS", 5_000_000, "characters in one text")
SENTENCES = Limit("TEXTAD_MAX_SENTENCES", 20_000, "sentences")
QUEUED_JOBS = Limit("TEXTAD_MAX_JOBS", 16, "jobs waiting or running")
CACHE_MB = Limit("TEXTAD_CACHE_MB", 4096, "MB")
