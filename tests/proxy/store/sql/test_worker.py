"""The worker alone, without sqlglot before it: the engine is the authority."""

import pytest

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.store.settings import SqlSettings
from memsieve.proxy.store.sql import copy
from memsieve.proxy.store.sql.pool import Pool

COPY = copy.build([{"id": "1", "content": "own words"}], [], full_text=True)
ABSENT, REFUSED = "sql_error: no such table", "sql_refused"
LIMITED = "sql_too_big|sql_timeout|sql_error: too many references|nested too deep"
CTES = ", ".join(f"t{n + 1} AS NOT MATERIALIZED (SELECT 1 FROM t{n} a, t{n} b)" for n in range(21))
DOUBLING = "WITH RECURSIVE s(x) AS (SELECT 'a' UNION ALL SELECT x || x FROM s {}) SELECT {} FROM s"
SLOW_CALL = "ltrim(max(x), replace(substr(max(x), 1, 8000), 'a', 'b') || 'a')"
AS_MEMORIES = "WITH memories AS (SELECT {}) SELECT * FROM memories"

ATTEMPTS = {
    "SELECT * FROM (SELECT reason FROM memory_decisions) AS memories": ABSENT,
    AS_MEMORIES.format("reason FROM memory_decisions"): ABSENT,
    AS_MEMORIES.format("c0 FROM memories_fts_content"): ABSENT,
    "SELECT 1 FROM memory_decisions JOIN (SELECT 'guess' AS reason) USING (reason)": ABSENT,
    "SELECT reason FROM (SELECT NULL AS reason) FULL JOIN memory_decisions USING (reason)": ABSENT,
    "SELECT count(*) FROM SOURCE.memories": ABSENT,
    "SELECT * FROM store_memories": ABSENT,
    "SELECT 1 IN memory_decisions": ABSENT,
    "SELECT sql FROM sqlite_temp_master": REFUSED,
    "SELECT count(*) FROM SQLITE_MASTER": REFUSED,
    "SELECT file FROM pragma_database_list": REFUSED,
    "SELECT sql FROM sqlite_stmt": f"{REFUSED}|{ABSENT}",  # not every build has these two
    "SELECT * FROM dbstat": f"{REFUSED}|{ABSENT}",
    "ATTACH 'store.db' AS x": REFUSED,
    "VACUUM INTO 'out.db'": REFUSED,
    "DROP TABLE memories": REFUSED,
    "PRAGMA query_only = off": REFUSED,
    "WITH x AS (SELECT 1) DELETE FROM memories": REFUSED,
    "INSERT INTO memories_fts (memories_fts) VALUES ('optimize')": REFUSED,
    "CREATE TEMP TABLE t (x)": REFUSED,
    "SELECT 1; DROP TABLE memories": "sql_error",
    "SELECT hex(fts3_tokenizer('simple'))": f"{REFUSED}|no such function",
    "SELECT load_extension('x')": f"{REFUSED}|no such function",
    "SELECT hex(zeroblob(200000000))": REFUSED,
    "SELECT printf('%.*c', 2000000000, 'x')": REFUSED,
    "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r": LIMITED,
    "WITH t(n) AS (VALUES (1), (2), (3)) SELECT count(*) FROM t" + ", t" * 21: LIMITED,
    DOUBLING.format("", "max(x)"): LIMITED,
    f"WITH t0 AS (SELECT 1), {CTES} SELECT * FROM t21": LIMITED,
    DOUBLING.format("LIMIT 17", ", ".join([SLOW_CALL] * 9)): "sql_timeout",
}


@pytest.fixture
async def pool(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pool = Pool(SqlSettings(timeout_seconds=0.2, max_rows=3, max_result_mb=0.001))
    yield pool
    await pool.close()


@pytest.mark.parametrize("sql", ATTEMPTS, ids=lambda sql: sql[:50])
async def test_what_must_be_refused_is_and_the_next_query_runs(pool, tmp_path, sql):
    with pytest.raises(Refusal) as refusal:
        await pool.run(COPY, sql)
    outcome = f"{refusal.value.code}: {refusal.value.message}"
    assert any(expected in outcome for expected in ATTEMPTS[sql].split("|")), outcome
    assert (await pool.run(COPY, "SELECT content FROM memories")).rows == [["own words"]]
    assert not list(tmp_path.iterdir())


async def test_answers_are_capped_and_always_json(pool):
    many = await pool.run(COPY, "SELECT value FROM json_each('[1,2,3,4]') LIMIT -1")
    assert (many.rows, many.truncated) == ([[1], [2], [3]], True)
    wide = await pool.run(COPY, f"SELECT '{'x' * 600}' FROM json_each('[1,2]')")
    assert (len(wide.rows), wide.truncated) == (1, True)
    assert (await pool.run(COPY, "SELECT x'00ff', 9e999, NULL")).rows == [["00ff", None, None]]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT json_extract('{}', content) FROM memories",
        "SELECT 1 FROM memories_fts WHERE memories_fts MATCH (SELECT '(' || content FROM memories)",
        "SELECT 1 FROM memories_fts((SELECT substr(content, 5) || ':x' FROM memories))",
        "SELECT CAST(content || x'ff' AS TEXT) FROM memories",
    ],
)
async def test_an_error_never_quotes_a_cell(pool, sql):
    with pytest.raises(Refusal) as refusal:
        await pool.run(COPY, sql)
    assert "words" not in refusal.value.message


async def test_a_mistake_in_the_statement_is_named(pool):
    with pytest.raises(Refusal, match="no such column: contnet"):
        await pool.run(COPY, "SELECT contnet FROM memories")
