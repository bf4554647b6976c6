"""What the firewall stands on fails under load: the backend, PostgreSQL, Redis and the disk."""

import os
import resource
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from tests.support import postgres
from tests.support.faults.invariants import check, is_ready
from tests.support.faults.site import open_site
from tests.support.faults.traffic import FRONTED, FRONTED_SEARCH, Traffic
from tests.support.proxy import eventually
from tests.support.replicas import children


@pytest.fixture(scope="module")
def settings():
    return {"timeout": 3}


@pytest.fixture
def traffic(site):
    """Flows before the fault, and must flow again after it with nobody's help."""
    with Traffic(site) as traffic:
        traffic.flows()
        yield traffic
        traffic.flows()
    check(site, traffic.calls)


def only(name):
    return pytest.mark.parametrize("kind", [name], indirect=True)


def assert_all_is_refused(site, traffic):
    eventually(lambda: not any(map(is_ready, site.processes)), seconds=60)
    refused = traffic.meets("audit_unavailable", times=20)
    assert (503, "1") in {(made.status, made.retry_after) for made in refused}


def test_the_backend_is_down(site, traffic):
    site.backend.stop()
    try:
        refused = traffic.meets("backend_unavailable")
    finally:
        site.backend.start()
    assert {made.status for made in refused} == {502}
    assert {made.path for made in traffic.surprises} <= {FRONTED, FRONTED_SEARCH}


def test_the_backend_is_slow(site, traffic):
    over = threading.Event()

    def dawdle(handler, body):
        if handler.texts:
            handler.answer(body[:5], {"Content-Length": len(body)})
        over.wait(90)
        handler.close_connection = True

    with site.backend.failing(dawdle):
        refused = traffic.meets("backend_timeout", times=2)
    over.set()
    assert {made.status for made in refused} == {504}


@pytest.mark.parametrize(
    ("framing", "code"),
    [("length", "backend_unavailable"), ("chunks", "backend_unavailable"), ("", "unreadable_body")],
)
def test_the_backend_is_cut_off_mid_body(site, traffic, framing, code):
    def break_off(handler, body):
        if framing == "chunks":
            handler.answer(b"%x\r\n%s\r\n" % (len(body), body), {"Transfer-Encoding": "chunked"})
        else:
            handler.answer(body[:-3], {"Content-Length": len(body)} if framing else {})
        handler.close_connection = True

    with site.backend.failing(break_off):
        assert {made.status for made in traffic.meets(code)} == {502}


@only("replicas")
@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_postgresql_is_restarted(site, traffic, mode):
    postgres.server().stop(mode)
    try:
        assert_all_is_refused(site, traffic)
    finally:
        postgres.server().start()


@pytest.mark.slow
@only("replicas")
def test_postgresql_hangs(site, traffic):
    main = int((postgres.server().folder / "data/postmaster.pid").read_text().split()[0])

    def tell_all(number):
        os.kill(main, number)
        for child in children(main):
            with suppress(ProcessLookupError):
                os.kill(child, number)

    tell_all(signal.SIGSTOP)
    try:
        assert_all_is_refused(site, traffic)
    finally:
        tell_all(signal.SIGCONT)


@only("replicas")
def test_no_caller_notices_that_redis_hangs_or_is_restarted(site, traffic):
    def all_have_reconnected():
        channels = site.redis.client.client_list("pubsub")
        return len(channels) == len(site.processes)

    with site.redis.suspended():
        traffic.flows()
    site.redis.stop()
    traffic.flows()
    site.redis.start()
    eventually(all_have_reconnected)
    assert traffic.surprises == []


@only("embedded")
def test_no_file_may_grow(site, traffic):
    """A full disk as near as it can be had without the right to mount one."""
    pid, size = site.processes[0].popen.pid, resource.RLIMIT_FSIZE
    before = resource.prlimit(pid, size)
    resource.prlimit(pid, size, (1, before[1]))
    try:
        assert_all_is_refused(site, traffic)
    finally:
        resource.prlimit(pid, size, before)


@pytest.fixture
def small_disk():
    """Where PostgreSQL's user can reach it too."""
    folder = postgres.server().folder / "small"
    folder.mkdir(exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    with (disk / "ballast").open("wb", buffering=0) as file:
        with pytest.raises(OSError, match="No space left"):
            while True:
                file.write(bytes(4096))
        try:
            yield
        finally:
            file.truncate(0)


@pytest.mark.slow
def test_sqlites_disk_is_full(small_disk):
    with open_site(small_disk, "embedded") as site:
        with Traffic(site) as traffic:
            traffic.flows()
            with filled(small_disk):
                traffic.meets("audit_unavailable")
            traffic.flows()
        check(site, traffic.calls)


@pytest.mark.slow
def test_replicas_serve_on_when_their_own_disk_is_full(small_disk):
    with open_site(small_disk, "replicas") as site:
        with Traffic(site) as traffic:
            traffic.flows()
            with filled(small_disk):
                traffic.flows()
                traffic.flows()
            traffic.flows()
        assert traffic.refused_once_warm() == []
        check(site, traffic.calls)


@pytest.mark.slow
def test_postgresqls_disk_is_full(small_disk, tmp_path):
    server, space = postgres.server(), small_disk / "tables"
    space.mkdir()
    os.chown(space, server.folder.stat().st_uid, -1)
    database = server.new_database()
    name = database.rpartition("/")[2]
    server.as_superuser(f"CREATE TABLESPACE small LOCATION '{space}'")
    server.as_superuser(f"ALTER DATABASE {name} SET TABLESPACE small")
    try:
        with open_site(tmp_path, "replicas", database=database) as site:
            with Traffic(site) as traffic:
                traffic.flows()
                with filled(small_disk):
                    traffic.meets("audit_unavailable", times=50)
                traffic.flows()
            check(site, traffic.calls)
    finally:
        server.as_superuser(f"DROP DATABASE {name} WITH (FORCE)")
        server.as_superuser("DROP TABLESPACE small")
