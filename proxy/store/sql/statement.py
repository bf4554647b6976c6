"""What sqlglot makes of a statement. SQLite's authorizer decides; this only explains sooner."""

import logging

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from memsieve.proxy.exchange import Refusal

# Its warnings quote the statement, and a statement's literals may quote a memory.
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)

_NOT_A_QUERY = (
    exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Pragma, exp.Attach, exp.Detach,
    exp.Transaction, exp.Commit, exp.Rollback, exp.Analyze,
)  # fmt: skip


def check(sql: str) -> None:
    """Refuse what is plainly not one query. Valid SQL that sqlglot cannot parse goes on."""
    statements = _parse(sql)
    if statements is None:
        return
    if not statements:
        raise Refusal(400, "sql_error", "sql is empty; send one SELECT statement")
    if len(statements) > 1:
        raise Refusal(403, "sql_refused", "sql holds several statements; send one SELECT")
    if isinstance(statements[0], _NOT_A_QUERY):
        raise Refusal(403, "sql_refused", "SQL is read-only here; send one SELECT statement")


def tables(sql: str) -> list[str]:
    """The tables that a statement names, at best effort, for the audit log."""
    names: set[str] = set()
    for statement in _parse(sql) or ():
        own = {cte.alias.lower() for cte in statement.find_all(exp.CTE)}
        names |= {table.name.lower() for table in statement.find_all(exp.Table)} - own
    return sorted(names - {""})


def _parse(sql: str) -> list[exp.Expr] | None:
    try:
        parsed = sqlglot.parse(sql, read="sqlite")
    except (SqlglotError, RecursionError):
        return None
    return [one for one in parsed if one is not None and not isinstance(one, exp.Semicolon)]
