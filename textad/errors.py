"""Errors a user can cause. Each message names the cause and the remedy."""


class TextadError(Exception):
    """Base of the family: pages show the message, the command line prints it and exits 2."""

    def __init__(self, message: str, option: str | None = None) -> None:
        """`option` is the command-line option that is the remedy. Pages show the message without it."""
        super().__init__(message)
        self.option = option


class InputError(TextadError, ValueError):
    """A file, text or setting that can't be used as given."""


class LimitError(InputError):
    """An input past one of the limits in `textad.limits`."""


class ModelUnavailableError(TextadError):
    """A model or data set that could not be downloaded."""


class StorageError(TextadError):
    """A stored run, detector or model that can't be read or written."""
