"""Parallel arrays seen as rows, so that taking one memory out keeps the columns aligned."""

from collections.abc import Iterator, Mapping
from typing import Any

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.profiles.paths import Path, Place


class Table:
    def __init__(self, places: Mapping[str, Place]) -> None:
        self.places = places
        self._columns = {name: container[key] for name, (container, key) in places.items()}
        _require_one_length(self._columns)
        self.rows = [
            dict(zip(self._columns, cells, strict=True))
            for cells in zip(*self._columns.values(), strict=True)
        ]

    def write_back(self) -> None:
        for name, column in self._columns.items():
            column[:] = (row[name] for row in self.rows)


def tables(columns: Mapping[str, Path], document: Any) -> Iterator[Table]:
    """One table, or with a wildcard in the paths one for each match, as for several queries."""
    found = {
        name: [(container, key) for container, key in places if type(container[key]) is list]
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
