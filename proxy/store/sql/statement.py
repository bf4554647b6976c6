"""What sqlglot makes of a statement. SQLite's authorizer decides; this only explains sooner."""

import logging

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.store.sql.copy import TABLES

# Its warnings quote the statement, and a statement's literals may quote a memory.
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)


def check(sql: str) -> list[str]:
    """Refuse what is plainly not one query; otherwise list the tables named, at best effort."""
    from sqlglot import exp, parse
    from sqlglot.errors import SqlglotError

    try:
        parsed = parse(sql, read="sqlite")
    except SqlglotError, RecursionError:
        return []  # some valid SQL ends here, and SQLite explains the rest better
    statements = [one for one in parsed if one is not None and not isinstance(one, exp.Semicolon)]
    if not statements:
        raise Refusal(400, "sql_error", "sql is empty; send one SELECT statement")
    statement, *more = statements
    if more:
        raise Refusal(403, "sql_refused", "sql holds several statements; send one SELECT")
    changes = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Analyze)
    commands = (exp.Command, exp.Pragma, exp.Attach, exp.Detach, exp.Transaction, exp.Commit)
    if isinstance(statement, changes + commands):
        raise Refusal(403, "sql_refused", "SQL is read-only here; send one SELECT statement")
    own = {cte.alias.lower() for cte in statement.find_all(exp.CTE)}
    named = {table.name.lower() for table in statement.find_all(exp.Table)} - own
    # A name is the caller's own text, and the log holds none of that.
    return sorted({name if name in TABLES else "(unknown)" for name in named if name})
