"""An installation to fill and time: on SQLite, or on a PostgreSQL that is started for the run."""

import argparse
import json
import os
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from memsieve.proxy.config import Config, load_config
from memsieve.proxy.db import open_database
from memsieve.proxy.host.keyring import Keyring
from tests.support import postgres
from tests.support.proxy import write_config


class Site(NamedTuple):
    folder: Path
    database: str | None

    def config(self, **settings) -> Config:
        return load_config(write_config(self.folder, database=self.database, **settings))

    def fill_once(self, name: str, size: object, fill) -> None:
        """A folder that is used again keeps what it was filled with."""
        marker = self.folder / f"{name}.json"
        if not marker.exists():
            marker.write_text("null")
            fill()
            if self.database:
                # As autovacuum would have by the time that a database had grown so large.
                with open_database(self.database) as db, db.autocommit() as c:
                    c.execute("VACUUM ANALYZE")
            marker.write_text(json.dumps(size))
        if json.loads(marker.read_text()) != size:
            raise SystemExit(f"{self.folder} is half filled, or to another size; use a new folder")


def parser(description: str) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    made.add_argument("--folder", type=Path, help="a folder to fill once, and use again")
    where = made.add_mutually_exclusive_group()
    where.add_argument("--postgres", action="store_true", help="start one on loopback, with fsync")
    where.add_argument("--database", help="the URL of a PostgreSQL database, empty at first")
    return made


@contextmanager
def site(options: argparse.Namespace):
    if options.postgres and options.folder:
        raise SystemExit("--postgres keeps nothing; give --folder a --database of your own")
    with ExitStack() as stack:
        folder = options.folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = options.database
        if options.postgres:
            server = postgres.Server(durable=True)
            stack.callback(server.remove)
            database = server.new_database()
        Keyring.load(folder / "data")
        engine = "PostgreSQL, whose own CPU time is not counted" if database else "SQLite"
        print(f"On {engine}; load {os.getloadavg()[0]:.1f}", flush=True)
        yield Site(folder, database)


class Timing:
    """Prints how long a block took. If it sets `rows`, their rate too."""

    def __init__(self, label: str, rows: int = 0) -> None:
        self.label, self.rows, self.note = label, rows, ""

    def __enter__(self):
        self._wall, self._cpu = time.perf_counter(), time.process_time()
        return self

    def __exit__(self, error, *_) -> None:
        wall, cpu = time.perf_counter() - self._wall, time.process_time() - self._cpu
        if self.rows:
            self.note += f" {self.rows / wall:,.0f} a second, {cpu / self.rows * 1e6:.1f} µs of CPU"
        if not error:
            print(f"{self.label:<40}{wall:8.3f} s ({cpu:.3f} s CPU) {self.note}", flush=True)
