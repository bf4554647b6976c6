"""Entries as JSON Lines, CSV or OCSF. Each format turns a portion of entries into bytes."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from memsieve.proxy.audit.entries import Entry
from memsieve.proxy.audit.ocsf import event
from memsieve.proxy.audit.records import ItemRecord

_encode_lines = msgspec.json.Encoder().encode_lines

_HEADER = (
    "id,time,principal,operation,action,would_be,rules,subjects,tenant,backend,route,channel,"
    "partition,source,refusal,status,latency_ms,item_ids,fingerprints,tables,reason,policy,erased"
    "\r\n"
)
# After a separator too: where lists are separated by semicolons, a spreadsheet splits there.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=\s*[=+\-@＝＋－＠])|^(?=[\t\r])")
_ODD_START = re.compile(r",[ =+\-@＝＋－＠]")
_LONGEST_CELL = 32_000


class Format(NamedTuple):
    header: bytes
    encode: Callable[[Sequence[Entry]], bytes]


def as_json(entry: Entry) -> object:
    """An entry with its items spelt out, ready for `msgspec.json.encode`."""
    outcome = entry.outcome
    if outcome is not None:
        outcome = msgspec.structs.replace(outcome, items=_spelt_out(outcome.items))
    return msgspec.structs.replace(entry, items=_spelt_out(entry.items), outcome=outcome)


def _spelt_out(items: Sequence[ItemRecord]) -> list[dict[str, object]]:
    return [
        {
            "id": item.id,
            "subjects": item.subjects,
            "fingerprint": item.fingerprint,
            "action": item.action,
            "matches": item.matches and [match._asdict() for match in item.matches],
            "episode": item.episode,
            "derived_from": item.derived_from,
        }
        for item in items
    ]


def _jsonl(entries: Sequence[Entry]) -> bytes:
    return _encode_lines([*map(as_json, entries)])


def _ocsf(entries: Sequence[Entry]) -> bytes:
    return _encode_lines([*map(event, entries)])


def _csv(entries: Sequence[Entry]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    for cells in map(_cells, entries):
        # Most rows need neither quotes nor defusing, and one look at the whole row shows it.
        row = ",".join(cells)
        if row.count(",") >= len(cells) or len(row) > _LONGEST_CELL or _needs_care(row):
            writer.writerow(map(_inert, cells))
        else:
            text.write(f"{row}\r\n")
    return text.getvalue().encode()


def _needs_care(row: str) -> bool:
    return not row.isprintable() or '"' in row or ";" in row or bool(_ODD_START.search(row))


def _cells(e: Entry) -> list[str]:
    items = e.all_items
    answer = e.outcome
    subjects = e.subjects
    for item in items:
        if item.subjects != e.subjects:
            subjects = (*subjects, *(s for s in item.subjects if s not in subjects))
    return [
        e.id,
        e.time,
        e.principal,
        e.operation,
        e.action,
        e.would_be,
        " ".join(e.rules),
        " ".join(subjects),
        e.tenant,
        e.backend,
        e.route,
        e.channel,
        e.partition or "",
        e.source or "",
        e.refusal or (answer and answer.refusal) or "",
        str(e.status or ""),
        str(e.latency_ms),
        " ".join([item.id for item in items if item.id]),
        " ".join({item.fingerprint: 0 for item in items if item.fingerprint}),
        " ".join(e.tables),
        e.reason or "",
        e.policy,
        "true" if e.erased else "false",
    ]


def _inert(cell: str) -> str:
    """A cell that a spreadsheet can hold, and will not run."""
    if len(cell) > _LONGEST_CELL:
        cell = f"{cell[:_LONGEST_CELL]}… (cut; the jsonl format has all of it)"
    return _FORMULA.sub("'", cell)


FORMATS = {
    "jsonl": Format(b"", _jsonl),
    # Without the byte order mark, Excel reads UTF-8 in the system's code page.
    "csv": Format(_HEADER.encode("utf-8-sig"), _csv),
    "ocsf": Format(b"", _ocsf),
}
