"""The log's tables. Steps are only ever appended."""

from memsieve.proxy.db import Connection, Step

DECISIONS = "memory_decisions"
OUTCOMES = "memory_outcomes"
SANCTIONS = "sanctions"
"""Chained like the two tables of the log, but neither indexed nor pruned."""

# What a row's link covers. A decision's id comes first, and what is sealed last.
CONTENT = {
    DECISIONS: "id, time, principal, operation, action, rules, detail, latency_us, sealed",
    OUTCOMES: "id, time, operation, status, action, rules, refusal, sealed",
    SANCTIONS: "act, kind, term, owners, key, target",
}
AMENDS = "(rules <> '' OR refusal IS NOT NULL)"
"""The condition on an outcome that may change its decision's action and rules."""


def _create_log(c: Connection) -> None:
    # On SQLite only INTEGER makes the key the row id, which saves an index at every commit.
    integer = "INTEGER" if c.dialect == "sqlite" else "BIGINT"
    bytewise = "" if c.dialect == "sqlite" else 'COLLATE "C"'
    common = f"position {integer} PRIMARY KEY, id TEXT {bytewise} NOT NULL, time TEXT NOT NULL"
    proof = "sealed BYTEA NOT NULL, link BYTEA NOT NULL, amended BYTEA"
    c.execute(
        f"""CREATE TABLE {DECISIONS} ({common}, principal TEXT NOT NULL, operation TEXT NOT NULL,
        action TEXT NOT NULL, rules TEXT NOT NULL, detail TEXT NOT NULL,
        latency_us BIGINT NOT NULL, {proof})"""
    )
    c.execute(
        f"""CREATE TABLE {OUTCOMES} ({common}, operation TEXT NOT NULL, status BIGINT NOT NULL,
        action TEXT NOT NULL, rules TEXT NOT NULL, refusal TEXT, {proof})"""
    )
    # Ids sort by time, so these are only appended to, and they serve ranges of time as well.
    c.execute(f"CREATE INDEX {DECISIONS}_id ON {DECISIONS} (id)")
    c.execute(f"CREATE INDEX {OUTCOMES}_id ON {OUTCOMES} (id)")


STEPS: list[Step] = [
    _create_log,
    [
        "CREATE TABLE audit_state (key_check TEXT NOT NULL, version BIGINT NOT NULL)",
        """CREATE TABLE audit_chains (number {serial}, name TEXT NOT NULL UNIQUE,
        log TEXT NOT NULL, idle BIGINT NOT NULL,
        floor BIGINT NOT NULL, floor_link BYTEA NOT NULL, floor_signature BYTEA NOT NULL)""",
        """CREATE TABLE audit_keys (number {serial}, id BIGINT NOT NULL UNIQUE,
        made BIGINT, secret BYTEA NOT NULL)""",
        """CREATE TABLE audit_key_subjects (subject BIGINT NOT NULL, key BIGINT NOT NULL,
        PRIMARY KEY (subject, key)) {clustered}""",
    ],
    [
        # A write's row is chained before its backend answers, and so cannot say what came of it.
        f"""CREATE VIEW memory_actions AS SELECT id, time, principal, operation, coalesce((
            SELECT o.action FROM {OUTCOMES} o WHERE o.id = d.id AND {AMENDS}
            ORDER BY o.time DESC LIMIT 1), action) AS action FROM {DECISIONS} d"""
    ],
    [
        f"""CREATE TABLE {SANCTIONS} (position BIGINT PRIMARY KEY, act TEXT NOT NULL,
        kind TEXT NOT NULL, term BIGINT NOT NULL, owners BYTEA NOT NULL, key BIGINT NOT NULL,
        target BYTEA NOT NULL, link BYTEA NOT NULL, amended BYTEA)""",
        f"CREATE INDEX {SANCTIONS}_act ON {SANCTIONS} (act)",
        f"CREATE INDEX {SANCTIONS}_term ON {SANCTIONS} (kind, term)",
    ],
]

INDEX_STEPS: list[Step] = [
    [
        """CREATE TABLE audit_segments (log TEXT NOT NULL, segment BIGINT NOT NULL,
        position BIGINT NOT NULL, link BYTEA NOT NULL, first_id TEXT NOT NULL,
        last_id TEXT NOT NULL, PRIMARY KEY (segment))""",
        "CREATE TABLE audit_postings (place {rowid}, postings BYTEA NOT NULL)",
        """CREATE TABLE audit_tallies (dimension TEXT NOT NULL, period BIGINT NOT NULL,
        name TEXT NOT NULL, action TEXT NOT NULL, band BIGINT NOT NULL, total BIGINT NOT NULL,
        PRIMARY KEY (dimension, period, name, action, band)) {clustered}""",
    ]
]
