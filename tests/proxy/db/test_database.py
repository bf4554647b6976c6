import asyncio
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from memsieve.proxy.db import DatabaseError, GroupCommit, Overloaded, marks, open_database
from tests.support.postgres import database_url, server  # noqa: F401

STEPS = [["CREATE TABLE notes (id {serial}, body TEXT UNIQUE, data BYTEA)"]]


@pytest.fixture
def location(database_url, tmp_path):  # noqa: F811
    return database_url or tmp_path / "data" / "test.db"


@pytest.fixture
def db(location):
    with open_database(location) as db:
        db.migrate("notes", STEPS)
        yield db


def count(db):
    with db.read() as c:
        return c.value("SELECT count(*) FROM notes")


def test_postgresql_keeps_its_plans_from_one_read_to_the_next():
    with open_database(server().new_database()) as db:
        db.migrate("notes", STEPS)
        for _ in range(10):
            count(db)
        with db.read() as c:
            prepared = c.execute("SELECT statement FROM pg_prepared_statements").fetchall()
    assert ("SELECT count(*) FROM notes",) in prepared


def test_one_text_serves_both_databases(db):
    with db.write() as c:
        c.insert("notes (body, data)", [(f"{n}%?", b"\0\xff") for n in range(300)])
        c.executemany("DELETE FROM notes WHERE id = ?", [(2,), (3,)])
    with db.read() as c:
        sql = f"SELECT id, body, data FROM notes WHERE body LIKE '%?' AND id IN ({marks('ab')})"
        assert c.execute(sql, [1, 2]).fetchall() == [(1, "0%?", b"\0\xff")]
    assert count(db) == 298


def test_a_failed_transaction_leaves_nothing(db):
    with pytest.raises(DatabaseError) as failure, db.write() as c:
        c.insert("notes (body)", [("private",)])
        c.insert("notes (body)", [("private",)])
    assert "private" not in str(failure.value)
    assert count(db) == 0


def test_a_read_sees_one_snapshot(db):
    with db.read() as c:
        assert c.value("SELECT count(*) FROM notes") == 0
        with db.autocommit() as other:
            other.insert("notes (body)", [("a",)])
        assert c.value("SELECT count(*) FROM notes") == 0
    assert count(db) == 1


def test_migrations_run_once_when_many_start_together(location):
    def start(_):
        with open_database(location) as db:
            db.migrate("notes", [*STEPS, lambda c: c.insert("notes (body)", [("seed",)])])
            return count(db)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(start, range(6))) == [1] * 6


def test_newer_data_is_refused(db):
    with pytest.raises(DatabaseError, match="upgrade memsieve"):
        db.migrate("notes", [])


def test_files_are_private_and_scrubbed(tmp_path):
    folder = tmp_path / "data"
    with open_database(folder / "test.db") as db:
        db.migrate("notes", STEPS)
        with db.write() as c:
            c.insert("notes (body)", [("a-marker",)])
        with db.write() as c:
            c.execute("DELETE FROM notes")
        db.scrub("notes")
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        for file in folder.iterdir():
            assert stat.S_IMODE(file.stat().st_mode) == 0o600
            assert b"a-marker" not in file.read_bytes()


def test_a_full_database_fails_the_write_and_recovers(tmp_path):
    with open_database(tmp_path / "test.db") as db:
        db.migrate("notes", STEPS)
        with pytest.raises(DatabaseError, match="full"), db.write() as c:
            c.value("PRAGMA max_page_count = 20")
            c.insert("notes (data)", [(bytes(1_000_000),)])
        with db.write() as c:
            c.value("PRAGMA max_page_count = 20000")
            c.insert("notes (data)", [(bytes(1_000_000),)])
        assert count(db) == 1


def test_postgresql_restarts_go_unnoticed_once_over():
    with open_database(server().new_database()) as db:
        db.migrate("notes", STEPS)
        server().stop()
        try:
            with pytest.raises(DatabaseError):
                count(db)
        finally:
            server().start()
        assert count(db) == 0
        server().stop("immediate")
        server().start()
        assert count(db) == 0


@pytest.mark.parametrize("url", ["mysql://u:hunter2@h/d", "postgresql://u:hunter2@[/d"])
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(DatabaseError, match="postgresql://") as failure:
        open_database(url)
    assert "hunter2" not in str(failure.value)


async def test_jobs_share_a_batch_and_get_their_own_results():
    batches = []

    def commit(jobs):
        batches.append(jobs)
        if "fail" in jobs:
            raise DatabaseError("full")
        return [ValueError(job) if job == 1 else job * 2 for job in jobs]

    writer = GroupCommit(commit)
    with pytest.raises(DatabaseError):
        await writer.submit("fail")
    zero, one, two = await asyncio.gather(*map(writer.submit, range(3)), return_exceptions=True)
    assert (zero, type(one), two) == (0, ValueError, 4)
    writer.submit(7).cancel()
    await writer.close()
    assert batches == [["fail"], [0, 1, 2], [7]]


async def test_the_queue_is_bounded():
    disk = threading.Event()
    writer = GroupCommit(lambda jobs: disk.wait() and jobs, capacity=2)
    waiting = [writer.submit(1), writer.submit(2)]
    with pytest.raises(Overloaded):
        writer.submit(3)
    disk.set()
    assert await asyncio.gather(*waiting) == [1, 2]
    await writer.close()


async def test_a_commit_that_hangs_fails_its_callers_and_drops_the_jobs_behind_it():
    disk, batches = threading.Event(), []
    writer = GroupCommit(lambda jobs: batches.append(jobs) or (disk.wait() and jobs), patience=0.5)
    first = writer.submit(1)
    await asyncio.sleep(0)
    for waiter in (first, writer.submit(2)):
        with pytest.raises(DatabaseError, match="not answered"):
            await waiter
    with pytest.raises(DatabaseError, match="not answered"):
        writer.submit(3)
    disk.set()
    while writer.stalled:
        await asyncio.sleep(0.01)
    writer.submit(4).add_done_callback(asyncio.Future.exception)
    await writer.close()
    assert batches == [[1], [4]]


async def test_a_stalled_event_loop_is_not_taken_for_a_stalled_database():
    writer = GroupCommit(lambda jobs: jobs, patience=0.01)
    waiter = writer.submit(1)
    await asyncio.sleep(0)
    while writer._committing:
        pass
    writer._give_up([waiter])
    assert await waiter == 1
    await writer.close()
