"""The backup and restore of docs/operations.md, taken under load."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support import postgres
from tests.support.faults.invariants import check
from tests.support.faults.traffic import Traffic
from tests.support.proxy import memsieve


def copy_database(source, target):
    """What the `sqlite3` shell's `.backup` does."""
    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)


def back_up(data, backup):
    """The evidence first, so that the databases can only be ahead of it."""
    (backup / "store").mkdir(parents=True)
    shutil.copy(data / "master.key", backup)
    shutil.copytree(
        data / "checkpoints",
        backup / "checkpoints",
        ignore=lambda _, names: {*names} - {"checkpoint.json"},
    )
    for file in [data / "store/anchors.sqlite", *data.glob("store/*.db"), *data.glob("audit.db")]:
        copy_database(file, backup / file.relative_to(data))


@pytest.mark.slow
def test_a_backup_taken_under_load_restores_to_a_log_and_a_store_that_verify(site, tmp_path):
    folders = [config.with_name("data") for config in site.processes.configs]
    url, dump = site.processes.database, tmp_path / "memsieve.dump"
    superuser = url and url.replace("memsieve@", "postgres@")
    with Traffic(site) as traffic:
        traffic.flows()
        before = [*traffic.calls]
        for number, folder in enumerate(folders):
            back_up(folder, tmp_path / str(number))
        if url:
            subprocess.run(["pg_dump", "--format=custom", "--file", dump, superuser], check=True)
        traffic.flows()

    for number, (process, folder) in enumerate(zip(site.processes, folders, strict=True)):
        process.popen.terminate()
        process.popen.wait(60)
        shutil.rmtree(folder)
        shutil.move(tmp_path / str(number), folder)
    if url:
        name = url.rpartition("/")[2]
        postgres.server().as_superuser(f"DROP DATABASE {name} WITH (FORCE)")
        postgres.server().as_superuser(f"CREATE DATABASE {name} OWNER memsieve")
        subprocess.run(["pg_restore", "--exit-on-error", "--dbname", superuser, dump], check=True)
    for number, config in enumerate(site.processes.configs):
        memsieve("audit", "verify", "--config", config)
        memsieve("store", "check", "--config", config)
        site.processes.restart(number)

    # What the backend was sent after the backup has no row any more.
    backed_up = {call.text.split()[-1] for call in before}
    site.backend.written = [text for text in site.backend.written if text.split()[-1] in backed_up]
    with Traffic(site) as traffic:
        traffic.flows()
    assert traffic.refused_once_warm() == []
    check(site, before + traffic.calls)
