"""The former path of `textad.reading.cell_text`."""

from textad.reading.tables.cell_text import cell_text

__all__ = ["cell_text"]
