"""Name the code or markup that would otherwise be read as prose. Pygments knows the extensions."""

import re

from textad.reading.formats.format import Glimpse

# What Pygments lacks, or what shows whatever the file is called.
STARTS = {
    r"#! ?/": "a script",
    r"<(!DOCTYPE |([\w:-]+)[^<>]*>.*</\2>|[\w:-]+ [\w:-]+=[^<>]*>\s*<)": "XML or SGML",
    r"BEGIN:VCALENDAR": "iCalendar",
    r"BEGIN:VCARD": "vCard",
    r"\[Script Info\]": "SubStation Alpha",
    r"\d:\d\d:\d\d\.\d+,\d:\d\d:\d\d\.\d+\s": "SubViewer",
}
EXTENSIONS = {"adoc": "AsciiDoc", "asciidoc": "AsciiDoc", "rmd": "R Markdown", "qmd": "Quarto", "sty": "TeX"}


def code_language(glimpse: Glimpse, is_known: bool) -> str | None:
    """`is_known` says that the extension is that of a format which textad reads."""
    if glimpse.text.startswith("<?xml"):
        return "XML"
    extension = glimpse.extension
    if is_known or extension == "log":
        return None
    # A number is a manual page's extension, but far more often that of a shard.
    if extension and not extension.isdigit():
        from pygments.lexers import find_lexer_class_for_filename

        for name in (f"a.{extension}", f"a.{extension.upper()}"):
            if lexer := find_lexer_class_for_filename(name, glimpse.text[:2000]):
                return str(lexer.name)
    starts = (name for start, name in STARTS.items() if re.match(start, glimpse.text[:2000], re.S))
    return EXTENSIONS.get(extension) or next(starts, None)
