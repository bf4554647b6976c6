"""Time to `--help` and to a ready server, and the idle server's memory."""

import asyncio
import re
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import proxy

RUNS = 5
SETTLING_SECONDS = 6
"""Presidio is loaded after the server is ready; memory is read once it has been."""


def help_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([proxy.MEMSIEVE, "--help"], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


async def start(folder: str, settle: bool) -> tuple[float, float]:
    started = time.perf_counter()
    async with proxy.memsieve(folder) as (process, _):
        ready = time.perf_counter() - started
        await asyncio.sleep(settle * SETTLING_SECONDS)
        status = Path(f"/proc/{process.pid}/status").read_text()
        return ready, int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        runs = [asyncio.run(start(folder, settle=run == RUNS)) for run in range(RUNS + 1)][1:]
    print("| Start | memsieve |\n|---|---|")
    print(f"| To ready, on a new data folder | {median(ready for ready, _ in runs):.2f} s |")
    print(f"| `--help` | {median(help_seconds() for _ in range(RUNS)):.2f} s |")
    print(f"| Idle memory | {runs[-1][1]:.0f} MB |")


if __name__ == "__main__":
    main()
