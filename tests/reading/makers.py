"""Small files of each format, made in memory."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import settings

from textad.reading import Upload, read_corpus

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
EXPORTS = INPUTS.parent / "exports"
TEXTS = ["The lid was cracked", "Good value, fast delivery", "It never arrived at all"]
WORD_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="mc"'
ODS_NAMESPACES = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "style", "fo"))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def read(name, content, **options):
    return read_corpus(Upload(name, content.encode() if isinstance(content, str) else content), **options)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def ods(rows):
    table = f'<table:table table:name="S">{rows}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content {ODS_NAMESPACES}>{table}</office:document-content>",
        }
    )


def odt(body, styles=""):
    content = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    content += f"<office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {ODS_NAMESPACES}>{content}</office:document-content>",
        }
    )


def parquet(**columns):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer)
    return buffer.getvalue()


def docx(body, others=None, **parts):
    files = {"[Content_Types].xml": "<Types/>", **(others or {})}
    for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
        files[f"word/{name}.xml"] = f"<w:{name} {WORD_NAMESPACE}>{xml}</w:{name}>"
    return zipped(files)


def pdf(*pages, trailer="", matrix="1 0 0 1 0 0", turn=0):
    """Each page is a list of (left, bottom, font size, text)."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        content = "\n".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in lines)
        content = f"{matrix} cm\n{content}"
        objects += [
            f"<</Type/Page/Rotate {turn}/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


def in_words(read):
    return tuple(map(str, read.notes))
