"""Certificates on both ports and towards the backend, and files replaced under a running server."""

from pathlib import Path

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from memsieve.proxy.host import renewal
from memsieve.proxy.host.tls import ServerTls
from memsieve.rules.errors import ConfigError
from tests.support.certificates import Authority

LIST = "GET /memories?user_id=alice"


@pytest.fixture(autouse=True)
def _look_at_every_use(monkeypatch):
    monkeypatch.setattr(renewal, "_LOOK_SECONDS", 0)


@pytest.fixture
def ours(tmp_path):
    return Authority(tmp_path / "ours.pem")


@pytest.fixture
def other(tmp_path):
    return Authority(tmp_path / "other.pem")


async def reaches(url, context):
    try:
        async with aiohttp.ClientSession() as session, session.get(url, ssl=context) as answer:
            return answer.status == 200
    except aiohttp.ClientError:
        return False


async def test_both_ports_take_up_a_new_certificate(front, tmp_path, ours, other):
    tls = ours.issue(tmp_path / "server")
    proxy = await front("generic", tls=tls)
    urls = [f"{proxy.url}/x", f"{proxy.admin_url}/healthz"]
    for url in urls:
        assert await reaches(url, ours.client())
        assert not await reaches(url.replace("https:", "http:"), True)
    other.issue(tmp_path / "server")
    for url in urls:
        assert await reaches(url, other.client())
        assert not await reaches(url, ours.client())
    Path(tls["key_file"]).write_text("half written")
    assert await reaches(urls[0], other.client())


async def test_callers_can_be_made_to_show_a_certificate(front, tmp_path, ours, other):
    tls = ours.issue(tmp_path / "server")
    trusted = tmp_path / "trusted.pem"
    trusted.write_text(Path(ours.file).read_text())
    proxy = await front("generic", tls=tls | {"client_ca_file": str(trusted)}, admin_tls=tls)
    known, stranger = (ours.client(by.issue(tmp_path / "caller")) for by in (ours, other))

    async def admitted():
        return [await reaches(f"{proxy.url}/x", c) for c in (known, stranger, ours.client())]

    assert await admitted() == [True, False, False]
    assert await reaches(f"{proxy.admin_url}/healthz", ours.client())
    trusted.write_text(Path(other.file).read_text())
    assert await admitted() == [False, True, False]


async def test_the_backend_is_verified_and_shown_a_certificate(start, tmp_path, ours, other):
    async def answer(_):
        return web.json_response({})

    server = RawTestServer(answer)
    demanding = ServerTls(**ours.issue(tmp_path / "backend"), client_ca_file=ours.file)
    await server.start_server(ssl=demanding.context())
    try:
        backend = {"url": str(server.make_url("")), "api": "generic"}
        tls = {"ca_file": ours.file, **other.issue(tmp_path / "client")}
        proxy = await start(
            backends=[backend | {"tls": tls}, backend | {"name": "b", "prefix": "/trusting-none"}]
        )
        assert (await proxy.send("GET /x")).status == 502
        ours.issue(tmp_path / "client")
        assert (await proxy.send("GET /x")).status == 200
        assert b"no trusted TLS" in (await proxy.send("GET /trusting-none/x")).body
    finally:
        await server.close()


async def test_unusable_files_stop_the_start(start, tmp_path, ours):
    one, another = ours.issue(tmp_path / "one"), ours.issue(tmp_path / "another")
    for tls, message in [
        (one | {"key_file": another["key_file"]}, "give a matching pair"),
        (one | {"cert_file": "missing.crt"}, "missing.crt .*No such file"),
        (one | {"client_ca_file": one["key_file"]}, "holds no certificate"),
    ]:
        with pytest.raises(ConfigError, match=message):
            await start(tls=tls)


async def test_the_backends_key_file_is_read_again(front, backend, tmp_path):
    file = tmp_path / "backend.key"
    file.write_text("first\n")
    proxy = await front("mem0-oss", {"key_file": "backend.key"})
    for content in (b"first\n", b"\xef\xbb\xbfsecond\r\n", b"", b"two\nlines", b"third"):
        file.write_bytes(content)
        await proxy.send(LIST)
    sent = [received.headers["X-API-Key"] for received in backend.received]
    assert sent == ["first", "second", "second", "second", "third"]
