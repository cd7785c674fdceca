"""The tables in a JSON value: a list of records, however it is wrapped, or a table stored by column."""

from collections.abc import Iterator
from typing import Any

from textad.reading.tables.cell_kinds import is_usual_name
from textad.reading.tables.frames import unique_names
from textad.surrogates import encodable


def find_tables(root: Any) -> dict[str, list[Any]]:
    """At least one list of rows, by its path."""
    return dict(_tables(root, "")) or {"": _keyed_rows(root)}


def as_record(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, list):
        if all(isinstance(item, dict) for item in value):
            return {"messages": value}
        return {f"column_{number}": item for number, item in enumerate(value, 1)}
    return {} if value is None else {"text": value}


def unwrapped(root: Any) -> Any:
    """A list of {"tweet": {...}} as a list of what is inside."""
    if isinstance(root, list) and all(isinstance(row, dict) and len(row) == 1 for row in root):
        return [inner for row in root for inner in row.values()]
    return root


def weight(rows: list[Any]) -> float:
    sample = rows[:20]
    return len(str(sample)) * len(rows) / max(len(sample), 1)


def _tables(value: Any, path: str) -> Iterator[tuple[str, list[Any]]]:
    """Every list of rows under `value`, with its path."""
    if isinstance(value, list):
        yield path, _with_header(value)
    elif isinstance(value, dict):
        if (rows := _from_columns(value)) is not None:
            yield path, rows
        elif _is_keyed(value):
            yield path, _keyed_rows(value)
        elif not _is_one_record(value):
            for key, child in value.items():
                if child:
                    yield from _tables(child, encodable(f"{path}.{key}" if path else key))


def _with_header(rows: list[Any]) -> list[Any]:
    """Name the cells of a list of lists whose first item is a header."""
    if len(rows) < 2 or not all(isinstance(row, list) and len(row) <= len(rows[0]) for row in rows):
        return rows
    if not all(isinstance(cell, str) for cell in rows[0]) or not any(map(is_usual_name, rows[0])):
        return rows
    names = unique_names(rows[0])
    return [dict(zip(names, row, strict=False)) for row in rows[1:]]


def _from_columns(fields: dict[str, Any]) -> list[Any] | None:
    names, data = fields.get("columns"), fields.get("data", fields.get("rows"))
    if isinstance(names, list) and isinstance(data, list):
        if not all(isinstance(row, list) and len(row) == len(names) for row in data):
            return None
        unique = unique_names(name.get("name") if isinstance(name, dict) else name for name in names)
        return [dict(zip(unique, row, strict=True)) for row in data]
    columns = list(fields.values())
    if columns and all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        plain = any(column and not isinstance(column[0], dict | list) for column in columns)
        if plain and (len(columns) > 1 or any(map(is_usual_name, fields))):
            return [dict(zip(fields, row, strict=True)) for row in zip(*columns, strict=True)]
    if columns and all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        labels = list(columns[0])
        numbered = all(label.isdigit() for label in labels)
        named = any(map(is_usual_name, fields)) and not any(map(is_usual_name, labels))
        if labels and (numbered or named):
            rows = {label: {name: column[label] for name, column in fields.items()} for label in labels}
            return list(rows.values()) if numbered else _keyed_rows(rows)
    return None


def _is_keyed(fields: dict[str, Any]) -> bool:
    """Whether the object maps ids to records of one shape."""
    records = list(fields.values())
    if len(records) < 2 or not all(isinstance(record, dict) for record in records):
        return False
    shared = set(records[0]).intersection(*records[1:20])
    return any(isinstance(records[0][key], str | dict) for key in shared) or (
        bool(shared) and len(records) > 5
    )


def _is_one_record(fields: dict[str, Any]) -> bool:
    """A text with a list of tags is a record, not a wrapper round the tags."""
    own = sum(len(value) for value in fields.values() if isinstance(value, str))
    lists = [value for value in fields.values() if isinstance(value, list)]
    nested = any(isinstance(value, dict) for value in [*fields.values(), *(one[0] for one in lists if one)])
    return not nested and own > sum(map(weight, lists))


def _keyed_rows(root: Any) -> list[Any]:
    if not isinstance(root, dict):
        return [root]
    if all(isinstance(value, dict) for value in root.values()):
        key = "key" if not any("key" in record for record in root.values()) else "record_key"
        return [{key: label, **record} for label, record in root.items()]
    if all(isinstance(value, str | None) for value in root.values()) and not any(map(is_usual_name, root)):
        return [{"key": label, "text": text} for label, text in root.items()]
    return [] if not any(root.values()) else [root]
