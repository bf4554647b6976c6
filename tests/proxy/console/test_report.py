import asyncio
import re
import stat

from tests.support.admin import FALSEHOOD, UNRELATED, call, spread, staffed
from tests.support.proxy import memsieve


async def test_the_command_writes_a_private_file_that_quotes_no_memory(start, tmp_path):
    proxy = await start(**staffed())
    origin, copy, _ = await spread(proxy)
    await call(proxy, "POST /api/revoke", {"memory": origin, "reason": "ticket 7"})
    file = tmp_path / "incident.html"
    command = ("report", origin, "-o", file, "--config", proxy.config_file)
    await asyncio.to_thread(memsieve, *command)
    page = file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    for fact in (origin, copy, "crawler", "planner", "ticket 7", "The log is intact"):
        assert fact in page
    assert "Northwind" not in page
    assert not re.search(r'<script|<link|src=|url\(|href="[^#]', page)

    again = await asyncio.to_thread(memsieve, *command, check=False)
    assert again.returncode == 2 and "exists" in again.stderr and file.read_text() == page


async def test_a_report_quotes_when_asked_and_never_hides_a_bad_log(start):
    proxy = await start(**staffed())
    origin, *_ = await spread(proxy)
    with proxy.service.ledger.db.write() as c:
        c.execute("UPDATE memory_decisions SET latency_us = 1")
    page = (await call(proxy, "POST /api/report", {"what": origin, "with_text": True})).body
    assert FALSEHOOD.encode() in page and b"fails verification" in page
    assert UNRELATED.encode() not in page
    page = (await call(proxy, "POST /api/report", {"what": origin, "verify": False})).body
    assert b"was not verified" in page
    assert (await call(proxy, "POST /api/report", {"what": "no such thing"})).status == 400
