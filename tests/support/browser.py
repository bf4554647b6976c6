"""Headless Chromium, driven by Playwright."""

import os
import shutil
from contextlib import asynccontextmanager

import pytest

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def _missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI must test the console")
    pytest.skip(f"{what} is missing")


@asynccontextmanager
async def chromium():
    try:
        from playwright.async_api import async_playwright
    except ImportError:
        _missing("the playwright package")
    program = shutil.which("chromium") or _missing("chromium on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=_OFFLINE)
        try:
            yield browser
        finally:
            await browser.close()
