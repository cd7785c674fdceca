"""The former path of `textad.reading.cells` and `textad.reading.object_column`."""

from textad.reading.tables.frames import cells, object_column

__all__ = ["cells", "object_column"]
