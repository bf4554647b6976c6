import subprocess
import sys


async def test_every_answer_carries_the_security_headers(start):
    proxy = await start()
    for path in ("/", "/metrics", "/api/me", "/console/", "/console/static/console.js", "/none"):
        headers = (await proxy.send(f"GET {path}", admin=True)).headers
        policy = headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert (headers["Cache-Control"], headers["X-Content-Type-Options"]) == (
            "no-store",
            "nosniff",
        )


def test_a_server_starts_without_the_console_or_the_api():
    code = "import sys, memsieve.proxy.serving; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "memsieve.proxy.admin.app" in loaded
    assert not {"jinja2", "memsieve.proxy.console", "memsieve.proxy.admin.desk"} & set(loaded)
