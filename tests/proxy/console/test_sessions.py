import time

import pytest

from memsieve.proxy.admin.settings import Role
from memsieve.proxy.admin.tokens import Holder
from memsieve.proxy.console.sessions import Sessions
from memsieve.proxy.db import open_database
from memsieve.proxy.host.keyring import Keyring
from tests.support.postgres import database_url  # noqa: F401

RUI = Holder("rui", Role.REVIEWER, "1" * 64)
ADA = Holder("ada", Role.ADMIN, "2" * 64)


@pytest.fixture
def replicas(database_url, tmp_path):  # noqa: F811
    place = database_url or tmp_path / "audit.db"
    with open_database(place) as one, open_database(place) as other:
        yield [Sessions(db, Keyring(b"k" * 32)) for db in (one, other)]


def test_a_session_begins_and_ends_on_every_replica(replicas):
    one, other = replicas
    cookie, second = one.begin(RUI, 1), one.begin(RUI, 1)
    assert other.find(cookie, [ADA, RUI]) == one.find(cookie, [RUI])
    assert other.find(cookie, [RUI]).csrf != other.find(second, [RUI]).csrf
    other.end(cookie)
    assert one.find(cookie, [RUI]) is None and one.find(second, [RUI]).holder == RUI


def test_a_session_follows_its_token_and_its_clock(replicas, monkeypatch):
    sessions = replicas[0]
    cookie = sessions.begin(RUI, 1)
    assert sessions.find(cookie, [ADA]) is None
    assert sessions.find(cookie, [RUI._replace(digest="3" * 64)]) is None
    assert sessions.find(cookie, [RUI._replace(role=Role.VIEWER)]).holder.role is Role.VIEWER
    spliced = f"{sessions.begin(ADA, 1).split('.')[0]}.{cookie.split('.')[1]}"
    for forged in ("", ".", "密\udcff", spliced):
        assert sessions.find(forged, [RUI, ADA]) is None
    later = time.time() + 3_601
    monkeypatch.setattr(time, "time", lambda: later)
    assert sessions.find(cookie, [RUI]) is None
