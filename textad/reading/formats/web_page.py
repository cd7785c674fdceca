"""HTML: the text a reader sees, without scripts and menus. Nothing that it links to is fetched.

selectolax takes quadratic time on nested elements: 8 s for a page of 200 KB.
"""

import re
from collections import Counter
from html.parser import HTMLParser

from textad.reading.document import Document, DocumentBuilder, Role
from textad.reading.formats.format import Format
from textad.reading.sources.decoding import find_encoding, read_text
from textad.reading.sources.files import File


def _tags(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
BLOCKS = HEADINGS | _tags(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
    footer form header hr li main nav ol p pre section summary table td th tr ul"""
)
UNSEEN = _tags("script style title template noscript svg iframe object select button textarea nav rt rp del")
VOID = _tags("area base br col embed hr img input link meta param source track wbr")
CLOSED_BY_SIBLING = _tags("p li dd dt td th tr rt rp")
PAGE_FURNITURE = _tags("header footer aside")
HTML_START = re.compile(r"(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html[\s>])", re.I | re.S)
# HTMLParser raises on a character number of thousands of digits.
ENDLESS_NUMBER = re.compile(r"&(?=#\d{100})")
HIDING_STYLE = re.compile(r"display\s*:\s*none", re.I)
MAIN_CONTENT = re.compile(r"<(main|article)[\s>]", re.I)
SPACES = re.compile(r"[ \t\r\n\f]+")
# Markup, styles and embedded images take far more room than the text.
MARKUP_PER_TEXT = 10


def _read_document(file: File, given_encoding: str | None) -> Document:
    encoding = find_encoding(file, given_encoding, markup=True)
    builder = DocumentBuilder(file.name)
    builder.notes += encoding.notes
    write_html(read_text(file, encoding, texts=MARKUP_PER_TEXT), builder)
    return builder.build("html", encoding.name)


def write_html(markup: str, builder: DocumentBuilder) -> None:
    # HTMLParser can take quadratic time on tags and comments that never end, so those are made plain text.
    for opening, closing in (("<", ">"), ("<!--", "-->")):
        end = markup.rfind(closing) + 1
        markup = markup[:end] + markup[end:].replace(opening, f"&lt;{opening[1:]}")
    parser = _PageParser(builder, has_main=bool(MAIN_CONTENT.search(markup)))
    parser.feed(ENDLESS_NUMBER.sub("&amp;", markup).replace("<![", "<!_["))
    parser.close()
    builder.end_paragraph(parser.role)


class _PageParser(HTMLParser):
    def __init__(self, builder: DocumentBuilder, has_main: bool) -> None:
        super().__init__()
        self.builder, self.has_main = builder, has_main
        self.stack: list[str] = []
        self.open: Counter[str] = Counter()
        self.hidden_from: int | None = None

    @property
    def role(self) -> Role:
        if any(self.open[tag] for tag in HEADINGS):
            return "heading"
        return "quotation" if self.open["blockquote"] else "body"

    def _hides(self, tag: str, attributes: dict[str, str | None]) -> bool:
        outside_main = self.has_main and not self.open["main"] and not self.open["article"]
        return (
            tag in UNSEEN
            or (tag in PAGE_FURNITURE and outside_main)
            or attributes.get("role") == "navigation"
            or (tag not in ("html", "body") and "hidden" in attributes)
            or (tag not in ("html", "body") and bool(HIDING_STYLE.search(attributes.get("style") or "")))
        )

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        last = self.stack[-1] if self.stack else ""
        if (tag == last and tag in CLOSED_BY_SIBLING) or (last == "p" and tag in BLOCKS):
            self.handle_endtag(last)
        if tag in BLOCKS and self.hidden_from is None:
            self.builder.end_paragraph(self.role)
        if tag == "br" and self.hidden_from is None:
            self.builder.write("\n")
        if tag not in VOID:
            if self.hidden_from is None and self._hides(tag, dict(attrs)):
                self.hidden_from = len(self.stack)
            self.stack.append(tag)
            self.open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if tag in HEADINGS and not self.open[tag]:
            tag = next((other for other in HEADINGS if self.open[other]), tag)
        while self.open[tag]:
            if self.stack[-1] in BLOCKS and self.hidden_from is None:
                self.builder.end_paragraph(self.role)
            closed = self.stack.pop()
            self.open[closed] -= 1
            if self.hidden_from == len(self.stack):
                self.hidden_from = None
            if closed == tag:
                break

    def handle_data(self, data: str) -> None:
        if self.hidden_from is None:
            text = data.replace("\r\n", "\n") if self.open["pre"] else SPACES.sub(" ", data)
            self.builder.write(text.replace("\xad", ""))


HTML = Format(
    "HTML",
    ("html", "htm", "xhtml"),
    lambda glimpse: bool(HTML_START.match(glimpse.text)),
    read_document=_read_document,
)
