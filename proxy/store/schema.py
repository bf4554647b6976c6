"""The tables, and the rules that the database engine itself enforces on them."""

import re

from memsieve.proxy.db import Connection, Step
from memsieve.proxy.identity.principal import Scopes
from memsieve.proxy.store.rows import COLUMNS

SUBJECT_TABLES = (
    "store_memories", "store_history", "store_episodes", "store_claims", "store_receipts"
)  # fmt: skip
REFUSED_BY_TRIGGER = "memsieve: needs review"

_VERSION = """
    tenant TEXT NOT NULL, subject TEXT NOT NULL, id TEXT NOT NULL, changed BIGINT NOT NULL,
    version BIGINT NOT NULL, seal BYTEA NOT NULL, state TEXT NOT NULL, partition TEXT NOT NULL,
    key TEXT, valid_from BIGINT NOT NULL, valid_to BIGINT, recorded_at BIGINT NOT NULL,
    terms BYTEA NOT NULL, channel TEXT NOT NULL, agent TEXT NOT NULL, confidence DOUBLE PRECISION,
    episode_id TEXT, extractor_version TEXT, content TEXT NOT NULL, metadata TEXT, vector BYTEA"""

_TABLES = [
    "CREATE TABLE store_tenants (tenant TEXT PRIMARY KEY, key_check BYTEA NOT NULL)",
    # Holds a row only inside a reviewed write's own transaction, where the triggers look for it.
    "CREATE TABLE store_review (reviewer TEXT NOT NULL)",
    """CREATE TABLE store_scopes (
        tenant TEXT NOT NULL, tag BYTEA NOT NULL, subject TEXT, version BIGINT NOT NULL,
        time BIGINT NOT NULL, size BIGINT NOT NULL, active BIGINT NOT NULL, digest BYTEA NOT NULL,
        revised BYTEA NOT NULL, seal BYTEA NOT NULL, PRIMARY KEY (tenant, tag)) {clustered}""",
    "CREATE INDEX store_scopes_by_subject ON store_scopes (tenant, subject)",
    f"""CREATE TABLE store_memories (
        entry BYTEA NOT NULL, {_VERSION}, fingerprint BYTEA NOT NULL,
        recalls BIGINT NOT NULL DEFAULT 0, recalled_at BIGINT NOT NULL DEFAULT 0,
        PRIMARY KEY (tenant, subject, id)) {{clustered}}""",
    "CREATE INDEX store_memories_by_id ON store_memories (id)",
    "CREATE INDEX store_memories_by_change ON store_memories (tenant, subject, changed)",
    "CREATE INDEX store_memories_by_content ON store_memories (tenant, subject, fingerprint)",
    "CREATE INDEX store_memories_by_key ON store_memories (tenant, subject, key)"
    " WHERE key IS NOT NULL",
    f"CREATE TABLE store_history ({_VERSION}, PRIMARY KEY (tenant, subject, id, version))",
    """CREATE TABLE store_episodes (
        tenant TEXT NOT NULL, subject TEXT NOT NULL, id TEXT NOT NULL, channel TEXT NOT NULL,
        agent TEXT NOT NULL, recorded_at BIGINT NOT NULL, turns TEXT NOT NULL, seal BYTEA NOT NULL,
        PRIMARY KEY (tenant, subject, id))""",
    """CREATE TABLE store_claims (
        tenant TEXT NOT NULL, subject TEXT NOT NULL, claim BYTEA NOT NULL, agent TEXT NOT NULL,
        recorded_at BIGINT NOT NULL, seal BYTEA NOT NULL,
        PRIMARY KEY (tenant, subject, claim, agent))""",
    """CREATE TABLE store_receipts (
        tenant TEXT NOT NULL, subject TEXT NOT NULL, request BYTEA NOT NULL, outcome TEXT NOT NULL,
        PRIMARY KEY (tenant, subject, request))""",
]

_UNREVIEWED = "NOT EXISTS (SELECT 1 FROM store_review)"
# Name, event, which rows, and whether a reviewer may do it.
_GUARDS = (
    ("rule_added", "INSERT ON store_memories", "NEW.partition = 'rules'", True),
    ("rule_changed", f"UPDATE OF {COLUMNS} ON store_memories",
     "'rules' IN (OLD.partition, NEW.partition)", True),
    ("rule_deleted", "DELETE ON store_memories", "OLD.partition = 'rules'", True),
    ("episode_changed", "UPDATE ON store_episodes", "TRUE", False),
    ("episode_deleted", "DELETE ON store_episodes", "TRUE", True),
)  # fmt: skip


def _add_triggers(c: Connection) -> None:
    for name, event, rows, reviewable in _GUARDS:
        refuse = _UNREVIEWED if reviewable else "TRUE"
        trigger = f"CREATE TRIGGER store_{name} BEFORE {event} FOR EACH ROW"
        if c.dialect == "sqlite":
            c.execute(
                f"{trigger} WHEN {rows} AND {refuse}"
                f" BEGIN SELECT RAISE(ABORT, '{REFUSED_BY_TRIGGER}'); END"
            )
            continue
        c.execute(
            f"CREATE FUNCTION store_{name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            f" IF {refuse} THEN RAISE EXCEPTION '{REFUSED_BY_TRIGGER}'; END IF;"
            " RETURN coalesce(NEW, OLD); END $$"
        )
        c.execute(f"{trigger} WHEN ({rows}) EXECUTE FUNCTION store_{name}()")


def _force_row_security(c: Connection) -> None:
    if c.dialect == "sqlite":
        return
    tenant = "tenant = (SELECT current_setting('memsieve.tenant', true))"
    scopes = "(SELECT nullif(current_setting('memsieve.scopes', true), '')::text[])"
    policies = dict.fromkeys(SUBJECT_TABLES, f"{tenant} AND subject LIKE ANY ({scopes}::text[])")
    for table, policy in (policies | {"store_scopes": tenant}).items():
        c.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        c.execute(f"CREATE POLICY confined ON {table} USING ({policy})")


STEPS: list[Step] = [_TABLES, _add_triggers, _force_row_security]


def confine(c: Connection, tenant: str, scopes: Scopes) -> None:
    """Have PostgreSQL hide all other rows from this transaction, whatever its queries say.

    Only memsieve's own SQL runs here, so a setting is identity enough. Unset, it shows no row.
    """
    if c.dialect == "sqlite":
        return
    patterns = [*map(_literally, scopes.exact), *(_literally(p) + "%" for p in scopes.prefixes)]
    c.execute(
        "SELECT set_config('memsieve.tenant', ?, true),"
        " set_config('memsieve.scopes', ?::text[]::text, true)",
        [tenant, patterns],
    )


def _literally(text: str) -> str:
    return re.sub(r"[\\%_]", r"\\\g<0>", text)
