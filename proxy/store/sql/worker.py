"""The process that runs agents' SQL. It is given a private copy, and never opens a store.

It runs as a script on the standard library alone, so that a killed one is replaced in
milliseconds. Jobs arrive marshalled on stdin. Answers leave as JSON after their length, so that
the parent need not trust them.
"""

import json
import marshal
import math
import signal
import sqlite3
import sys
import time
from contextlib import closing
from typing import Any, NamedTuple

LENGTH_BYTES = 4
FULL_TEXT_TABLE = "memories_fts"

_WORKING_HEAP = 64 * 2**20
_LEAST_VALUE_LIMIT = 100_000
_LIMITS = {
    sqlite3.SQLITE_LIMIT_ATTACHED: 0,
    sqlite3.SQLITE_LIMIT_SQL_LENGTH: 40_000,  # 10,000 characters of UTF-8
    sqlite3.SQLITE_LIMIT_COLUMN: 64,
    sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 200,
    sqlite3.SQLITE_LIMIT_COMPOUND_SELECT: 16,
    sqlite3.SQLITE_LIMIT_EXPR_DEPTH: 100,
}
# Left out on purpose: printf, format, zeroblob and randomblob (one call can run or grow without
# bound), fts3_tokenizer (gives a pointer), load_extension, and whatever describes the engine.
_FUNCTION_NAMES = """
    abs char coalesce concat concat_ws glob hex ifnull iif instr length like likelihood likely lower
    ltrim max min nullif octet_length quote random replace round rtrim sign substr substring trim
    typeof unicode unlikely upper
    avg count group_concat string_agg sum total
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank
    row_number
    current_date current_time current_timestamp date datetime julianday strftime time timediff
    unixepoch
    ceil ceiling exp floor ln log log10 log2 mod pi pow power sqrt trunc
    -> ->> json json_array json_array_length json_extract json_group_array json_group_object
    json_insert json_object json_patch json_quote json_remove json_replace json_set json_type
    json_valid
    bm25 match
"""
_FUNCTIONS = frozenset(_FUNCTION_NAMES.split())
_ENGINE_TABLES = ("sqlite_", "pragma_", "dbstat")


class Job(NamedTuple):
    image: bytes
    longest_value: int
    sql: str
    seconds: float
    max_rows: int
    max_bytes: int


class _Authorizer:
    """Denies by default, and remembers that it did: SQLite reports a denial in several ways."""

    denied = False

    def __call__(self, action: int, first: str | None, second: str | None, *_: object) -> int:
        match action:
            case sqlite3.SQLITE_SELECT | sqlite3.SQLITE_RECURSIVE:
                allowed = True
            case sqlite3.SQLITE_READ:
                allowed = not (first or "").lower().startswith(_ENGINE_TABLES)
            case sqlite3.SQLITE_FUNCTION:
                allowed = (second or "").lower() in _FUNCTIONS
            case sqlite3.SQLITE_PRAGMA:  # FTS5 asks this one itself
                allowed = first == "data_version" and second is None
            case _:
                allowed = False
        self.denied |= not allowed
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def run(job: Job) -> dict[str, Any]:
    authorizer = _Authorizer()
    with closing(sqlite3.connect(":memory:", cached_statements=0, isolation_level=None)) as db:
        try:
            _confine(db, job)
            db.set_authorizer(authorizer)
            return _fetch(db.execute(job.sql), job)
        except MemoryError:
            return {"code": "sql_too_big", "message": "the query needs too much memory"}
        except (sqlite3.Error, ValueError) as error:
            codes = {"SQLITE_INTERRUPT": "sql_timeout", "SQLITE_TOOBIG": "sql_too_big"}
            code = codes.get(getattr(error, "sqlite_errorname", ""), "sql_error")
            return {
                "code": "sql_refused" if authorizer.denied else code,
                "message": _cause(error, job.sql),
            }


def _confine(db: sqlite3.Connection, job: Job) -> None:
    db.deserialize(job.image)
    db.execute("PRAGMA query_only = ON")
    db.execute("PRAGMA temp_store = MEMORY")
    # A virtual table's constructor makes calls that the authorizer would refuse.
    db.execute("SELECT 1 FROM json_each('1'), json_tree('1')").fetchall()
    db.execute(f"SELECT 1 FROM {FULL_TEXT_TABLE} WHERE rowid = 0").fetchall()
    for limit, value in _LIMITS.items():
        db.setlimit(limit, value)
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, max(_LEAST_VALUE_LIMIT, 4 * job.longest_value))
    deadline = time.monotonic() + job.seconds
    db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)


def _fetch(cursor: sqlite3.Cursor, job: Job) -> dict[str, Any]:
    rows: list[list[Any]] = []
    table = {"columns": [column[0] for column in cursor.description or ()], "rows": rows}
    size = 0
    for row in cursor:
        cells = [_as_json(cell) for cell in row]
        size += sum(len(cell.encode()) if isinstance(cell, str) else 8 for cell in cells)
        if len(rows) == job.max_rows or size > job.max_bytes:
            return table | {"truncated": True}
        rows.append(cells)
    return table


def _as_json(cell: object) -> object:
    if isinstance(cell, bytes):
        return cell.hex()
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _cause(error: Exception, sql: str) -> str:
    """SQLite's message where it names only parts of the statement. Others can quote a cell."""
    message = str(error)
    about_the_statement = (
        "no such table", "no such function", "near ", "ambiguous column", "incomplete input",
        "not authorized", "access to", "misuse of", "wrong number of", "interrupted",
        "string or blob too big", "too many", "You can only", "malformed JSON", "integer overflow",
        "Expression tree", "LIKE or GLOB", "SELECTs to", "sub-select", "Incorrect number",
        "VIEWs and/or subqueries nested",
    )  # fmt: skip
    # FTS5 reports part of a MATCH text, which may have come from a cell, as a missing column.
    column = message.removeprefix("no such column: ").rpartition(".")[2]
    if message.startswith(about_the_statement) or (message.startswith("no such") and column in sql):
        return message[:200]
    return "SQLite could not run the query; check its function arguments and MATCH syntax"


def main(largest_image: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"PRAGMA hard_heap_limit = {largest_image + _WORKING_HEAP}")
    while True:
        try:
            job = Job(*marshal.load(sys.stdin.buffer))
        except EOFError:
            return
        # The parent kills a stuck worker; the alarm ends one whose parent has died.
        signal.alarm(math.ceil(job.seconds) + 5)
        answer = json.dumps(run(job), ensure_ascii=False).encode()
        signal.alarm(0)
        del job  # an idle worker holds nobody's memories
        sys.stdout.buffer.write(len(answer).to_bytes(LENGTH_BYTES) + answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(int(sys.argv[1]))
