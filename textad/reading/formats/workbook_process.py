"""Run as a program: open a workbook with calamine, and send its sheets to `workbook.py` as they are asked for.

It imports nothing of textad, so that it starts quickly. Each message is a line of JSON.
"""

import io
import json
import sys
from datetime import timedelta
from itertools import islice
from typing import Any

BATCH_ROWS = 2000


def _time(cell: Any) -> dict[str, Any]:
    is_span = isinstance(cell, timedelta)
    return {
        type(cell).__name__: (cell.days, cell.seconds, cell.microseconds) if is_span else cell.isoformat()
    }


def _send(kind: str, value: object) -> None:
    sys.stdout.buffer.write(json.dumps((kind, value), default=_time).encode() + b"\n")
    sys.stdout.buffer.flush()


def main() -> None:
    content = io.BytesIO(sys.stdin.buffer.read(int(sys.stdin.buffer.readline())))
    try:
        from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum
    except ImportError as error:
        return _send("missing", str(error))
    try:
        workbook = CalamineWorkbook.from_filelike(content)
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        _send("sheets", [(sheet.name, sheet.visible == SheetVisibleEnum.Visible) for sheet in sheets])
        for name in json.loads(sys.stdin.buffer.readline()):
            sheet = workbook.get_sheet_by_name(name)
            top, left = sheet.start or (0, 0)
            _send("start", (top, left))
            # iter_rows starts at the sheet's first row, but at its first filled column.
            rows = islice(sheet.iter_rows(), top, None) if sheet.start else iter(())
            while batch := list(islice(rows, BATCH_ROWS)):
                _send("rows", batch)
            _send("rows", [])
    except PasswordError:
        _send("locked", None)
    except MemoryError:
        sys.exit(1)
    except BaseException as error:  # a panic in a Rust library is not an Exception
        _send("damaged", str(error))


if __name__ == "__main__":
    main()
