"""File name extensions, and the format that each suggests."""

from pathlib import PurePosixPath

TABLE_FORMATS = {
    "csv": "csv",
    "tsv": "csv",
    "tab": "csv",
    "json": "json",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "parquet": "parquet",
    "pq": "parquet",
    "xlsx": "xlsx",
    "xlsm": "xlsx",
    "xls": "xls",
    "ods": "ods",
}
DOCUMENT_FORMATS = {
    "txt": "text",
    "text": "text",
    "md": "markdown",
    "markdown": "markdown",
    "html": "html",
    "htm": "html",
    "xhtml": "html",
    "docx": "docx",
    "pdf": "pdf",
}
DOCUMENT_EXTENSIONS = (*DOCUMENT_FORMATS, "gz", "zip")
CORPUS_EXTENSIONS = (*TABLE_FORMATS, *DOCUMENT_FORMATS, "log", "gz", "zip")


def extension(name: str) -> str:
    """Lower case, without the dot, and looking through a final .gz."""
    return PurePosixPath(name.lower().rstrip().removesuffix(".gz")).suffix.removeprefix(".")
