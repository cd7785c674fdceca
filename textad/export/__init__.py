"""Export a table as CSV, XLSX, JSONL or Parquet."""

from textad.export.export import FORMATS, format_of, table_bytes, write_table

__all__ = ["FORMATS", "format_of", "table_bytes", "write_table"]
