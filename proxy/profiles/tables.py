"""Parallel arrays seen as rows, so that taking one memory out keeps the columns aligned."""

from collections.abc import Iterator, Mapping
from typing import Any

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.profiles.paths import Path, Place


class Table:
    def __init__(self, places: Mapping[str, Place]) -> None:
        self.places = places
        container, key = next(iter(places.values()))
        self.home = id(container), key
        self._columns = {name: container[key] for name, (container, key) in places.items()}
        self.rows = _rows(self._columns)

    def write_back(self) -> None:
        _write(self._columns, self.rows)


def _rows(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A column may itself be an object of columns, as vectors with names are."""
    arrays = {name: _rows(one) if type(one) is dict else one for name, one in columns.items()}
    _require_one_length(arrays)
    return [dict(zip(arrays, cells, strict=True)) for cells in zip(*arrays.values(), strict=True)]


def _write(columns: Mapping[str, Any], rows: list[dict[str, Any]]) -> None:
    for name, column in columns.items():
        if type(column) is dict:
            # Its names are taken from the rows, where they may have been redacted.
            names = list(rows[0][name] if rows else column)
            column.clear()
            column.update({key: [row[name][key] for row in rows] for key in names})
        else:
            column[:] = (row[name] for row in rows)


def _is_column(value: Any) -> bool:
    if type(value) is dict:
        return bool(value) and all(type(member) is list for member in value.values())
    return type(value) is list


def tables(columns: Mapping[str, Path], document: Any) -> Iterator[Table]:
    """One table, or with a wildcard in the paths one for each match, as for several queries."""
    found = {
        name: [(container, key) for container, key in places if _is_column(container[key])]
        for name, path in columns.items()
        if (places := path.places(document))
    }
    present = {name: places for name, places in found.items() if places}
    _require_one_length(present)
    for together in zip(*present.values(), strict=True):
        yield Table(dict(zip(present, together, strict=True)))


def _require_one_length(columns: Mapping[str, list[Any]]) -> None:
    if len({len(column) for column in columns.values()}) > 1:
        raise Refusal(400, "ragged_columns", f"these differ in length: {', '.join(columns)}")
