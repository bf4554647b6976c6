"""Real `memsieve serve` processes, each with a data folder of its own, on one PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support import postgres
from tests.support.proxy import proxy_process, write_config

MASTER_KEY = "of-the-replicas-under-test-" + "0" * 32


def replica_config(folder, database, redis=None, **settings):
    """Its data folder has the shared master key, so any command works with `--config` alone."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "data").mkdir(mode=0o700, exist_ok=True)
    (folder / "data/master.key").touch(mode=0o600)
    (folder / "data/master.key").write_text(MASTER_KEY)
    return write_config(
        folder, database=database, **({"redis": redis} if redis else {}), **settings
    )


class Replicas(list):
    """Of `proxy.Process`. `configs` and the URL `database` are for commands and queries."""

    def __init__(self, configs, database, stack):
        self.configs, self.database, self._stack = configs, database, stack
        with ThreadPoolExecutor(len(configs)) as pool:
            super().__init__(pool.map(self._start, configs))

    def restart(self, number):
        """Start one again that the test has ended. It gets new ports."""
        self[number].popen.wait(60)
        self[number] = self._start(self.configs[number])
        return self[number]

    def _start(self, config):
        return self._stack.enter_context(proxy_process(config))


@contextmanager
def replicas(folder, count=2, *, database=None, redis=None, **settings):
    """All start at the same moment, by default on an empty database and without Redis."""
    database = database or postgres.server().new_database()
    configs = [
        replica_config(folder / f"replica-{number}", database, redis, **settings)
        for number in range(count)
    ]
    with ExitStack() as stack:
        yield Replicas(configs, database, stack)


def children(pid):
    """The ids of a process's children, such as a supervisor's workers, oldest first."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for listed in lists for child in listed.read_text().split()]
