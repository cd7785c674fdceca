"""OpenDocument text, read as if tracked changes were accepted."""

from functools import cache
from typing import Any, cast

from textad.reading.block_quotations import Role
from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.format import Format
from textad.reading.formats.office_text import ChangesAccepted, FootnotesFollow, lineage, points, style_role
from textad.reading.formats.xml_parts import attribute, local, xml_tree
from textad.reading.messages import damaged, locked
from textad.reading.sources.archives import open_archive
from textad.reading.sources.files import File

ODT_TYPE = "application/vnd.oasis.opendocument.text"
LEFT_OUT = "tracked-changes annotation note-citation ruby-text binary-data table-of-content-source number"
DRAWING_LABELS = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}*"
CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
PARAGRAPHS = ("{*}p", "{*}h")


def _read_document(file: File, encoding: str | None) -> Document:
    from lxml.etree import strip_elements

    with open_archive(file) as archive:
        if xml_tree(archive, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise locked(file.name)
        content, named = xml_tree(archive, "content.xml"), xml_tree(archive, "styles.xml")
    if (body := content.find("{*}body")) is None:
        raise damaged(file.name, "it has no body")
    builder = DocumentBuilder(file.name)
    if body.find(".//{*}changed-region") is not None:
        builder.notes.append(ChangesAccepted())
    strip_elements(body, DRAWING_LABELS, *(f"{{*}}{tag}" for tag in LEFT_OUT.split()), with_tail=False)
    for note in (notes := list(body.iter("{*}note-body"))):
        body.append(note)
    if notes:
        builder.notes.append(FootnotesFollow())
    styles = {attribute(style, "name"): style for part in (named, content) for style in part.iter("{*}style")}
    writer = _Writer(styles, builder)
    for paragraph in body.iter(*PARAGRAPHS):
        writer.write(paragraph)
    return builder.build("odt")


class _Writer:
    def __init__(self, styles: dict[str, Any], builder: DocumentBuilder) -> None:
        self.builder = builder

        @cache
        def settings(name: str) -> dict[str, str]:
            line = list(lineage(styles, name, lambda style: attribute(style, "parent-style-name")))
            names = [attribute(style, "name") for style in line] or [name]
            role = next(filter(None, (style_role(one.replace("_20_", " ")) for one in names)), "body")
            own = (pair for style in reversed(line) for group in style for pair in group.items())
            return {local(key): value for key, value in own} | {"role": role}

        self.settings = lambda element: settings(attribute(element, "style-name"))

    def write(self, paragraph: Any) -> None:
        # The elements and texts still to write, last first. A text box's paragraphs have their own turn.
        waiting = [paragraph]
        while waiting:
            node = waiting.pop()
            if isinstance(node, str):
                self.builder.write(node.replace("\n", " ").replace("\xad", ""))
            elif local(node.tag) in CHARACTERS:
                self.builder.write(CHARACTERS[local(node.tag)])
            elif (node is paragraph or local(node.tag) not in ("p", "h")) and self._is_shown(node):
                children = [piece for child in node for piece in (child, child.tail or "")]
                waiting += reversed([node.text or "", *children])
        settings = self.settings(paragraph)
        role = cast(Role, "heading" if local(paragraph.tag) == "h" else settings["role"])
        is_block = (
            local(paragraph.getparent().tag) in ("text", "section")
            and points(settings.get("text-indent", "")) >= 0
        )
        self.builder.end_paragraph(role, points(settings.get("margin-left", "")) if is_block else None)

    def _is_shown(self, element: Any) -> bool:
        return self.settings(element).get("display") != "none"


ODT = Format(
    "ODT",
    ("odt",),
    lambda glimpse: any(part.startswith(ODT_TYPE) for part in glimpse.parts),
    read_document=_read_document,
    binary=True,
)
