"""HTML to the text that a reader sees, without scripts and menus. Nothing that it links to is fetched."""

import re
from collections import Counter
from typing import Any

from textad.errors import LimitError
from textad.reading.block_quotations import Role
from textad.reading.document import DocumentBuilder

HEADING = re.compile(r"h[1-6]")
BLOCK = re.compile(
    "h[1-6]|address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|"
    "footer|form|header|hr|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
UNSEEN = (
    "script, style, title, template, noscript, svg, iframe, object, select, button, textarea, nav, rt, rp, del, "
    "[role=navigation], body [hidden], body [style*='display:none' i], body [style*='display: none' i]"
)
BESIDE_MAIN = ":is(header, footer, aside):not(main *, article *)"
# The tags that nest, unless closed. The others are empty, or are closed by their next sibling.
NESTING_TAG = re.compile(
    r"<(/?)(?!(?:p|li|d[dt]|t[dhr]|option|w?br|hr|img|input|link|meta|col)\b)([a-z]\w*)", re.I
)
TAG = rf"(?:{BLOCK.pattern}|html|head|body|meta|style|span|font|strong|em|[abiu]|br|img)(?=[\s/>])"
FRAGMENT_START = re.compile(rf"\s*<(!doctype|!--|\?xml|{TAG})", re.I)
FRAGMENT_END = re.compile(rf"</?{TAG}[^<>]*>(\s|&nbsp;)*$", re.I)
LAYOUT_END = re.compile(rf"</(?:{BLOCK.pattern}|html|body|span|font)>", re.I)
BLOCK_END = re.compile(r"</(?:p|div|li|td)>", re.I)
DEEPEST = 5000
SPACES = re.compile(r"[ \t\r\n\f]+")
# Google Docs' comments: the marks in the text, and the boxes below it.
COMMENTS = "a[id^=cmnt_ref], div:has(> p > a[href^='#cmnt_ref'])"


def without_markup(cell: str, name: str) -> str:
    """The words of a cell that is an HTML fragment. LatexProse with a tag in it stays as it was typed."""
    if "</" not in cell or not LAYOUT_END.search(cell):
        return cell
    edges = bool(FRAGMENT_START.match(cell)) + bool(FRAGMENT_END.search(cell.rstrip()[-80:]))
    is_fragment = edges == 2 or (edges == 1 and len(BLOCK_END.findall(cell)) > 1)
    return (is_fragment and html_text(cell, name)) or cell


def html_text(markup: str, name: str) -> str:
    builder = DocumentBuilder(name)
    write_html(markup, builder)
    return builder.build("html").text


def write_html(markup: str, builder: DocumentBuilder) -> None:
    from selectolax.lexbor import LexborHTMLParser

    _check_nesting(markup, builder.name)
    page = LexborHTMLParser(markup)
    beside = [BESIDE_MAIN] if page.css_first("main, article") else []
    for unseen in reversed(page.css(", ".join([UNSEEN, COMMENTS, *beside]))):
        unseen.decompose(recursive=False)
    # The nodes still to write, last first. None stands for the end of a block.
    waiting: list[tuple[Any, Role, bool]] = [(page.root, "body", False)]
    while waiting:
        node, role, preformatted = waiting.pop()
        if node is None:
            builder.end_paragraph(role)
        elif node.is_text_node:
            builder.write((node.text() if preformatted else SPACES.sub(" ", node.text())).replace("\xad", ""))
        elif node.tag == "br":
            builder.write("\n")
        elif node.is_element_node:
            if BLOCK.fullmatch(node.tag):
                builder.end_paragraph(role)
                role = (
                    "heading"
                    if HEADING.match(node.tag)
                    else "quotation"
                    if node.tag == "blockquote"
                    else role
                )
                waiting.append((None, role, False))
            children = reversed(list(node.iter(include_text=True)))
            waiting += [(child, role, preformatted or node.tag == "pre") for child in children]


def _check_nesting(markup: str, name: str) -> None:
    """The parser's time grows with the square of the depth: 4 s for 200 KB of nothing but <div>."""
    unclosed = Counter[str]()
    for match in NESTING_TAG.finditer(markup):
        tag = match[2].lower()
        unclosed[tag] = max(0, unclosed[tag] + (-1 if match[1] else 1))
        if unclosed[tag] > DEEPEST:
            raise LimitError(f"{name} has over {DEEPEST:,} <{tag}> inside each other. Save it as plain text.")
