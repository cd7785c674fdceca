"""How a file was read, in a line of plain text."""

from textad.reading import Corpus
from textad.wording import counted

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space"}


def how_read(corpus: Corpus, with_rows: bool = True) -> str:
    found = corpus.detected
    parts = [counted(len(corpus.texts), "row")] if with_rows else []
    parts += [
        found.format.upper()
        if len(found.format) < 6 and found.format not in ("text", "log", "latex", "slack")
        else found.format
    ]
    if found.encoding:
        parts.append(found.encoding)
    if found.separator:
        parts.append(f"separated by {SEPARATORS.get(found.separator, found.separator)}")
    if found.sheet:
        parts.append(f"sheet “{found.sheet}”")
    if found.header is not None:
        parts.append(f"header in row {found.header}" if found.header else "no header")
    if found.split:
        parts.append(f"one text per {found.split}")
    return f"{corpus.name}: {', '.join(parts)}. Texts from “{'” and “'.join(corpus.text_columns)}”."
