"""Ten minutes of mixed traffic on two replicas. Run it with `-s` to see the figures."""

import time

import pytest

from tests.support.faults.invariants import check
from tests.support.faults.site import megabytes, open_files, open_site
from tests.support.faults.traffic import Traffic

MINUTES = 10


@pytest.mark.slow
def test_a_soak_has_flat_memory_no_errors_and_a_row_for_each_request(tmp_path):
    with open_site(tmp_path, "replicas", audit={}) as site:
        samples = []
        with Traffic(site, callers=4, pause=0.05) as traffic:
            for minute in range(1, MINUTES + 1):
                time.sleep(60)
                samples.append([(round(megabytes(p), 1), open_files(p)) for p in site.processes])
                print(f"minute {minute}: {len(traffic.calls)} requests; MB, files: {samples[-1]}")
        rows = check(site, traffic.calls)
        print(f"{len(traffic.calls)} requests, {len(rows)} rows, {len(traffic.surprises)} errors")
        assert traffic.surprises == []
        assert rows == {call.decision for call in traffic.calls}
        assert len(rows) == len(traffic.calls)
        for process in site.processes:
            assert '"level": "error"' not in process.output.read_text()
        # Bounded caches fill during the first half, and the search index grows with the store.
        for halfway, end in zip(samples[MINUTES // 2 - 1], samples[-1], strict=True):
            assert end[0] < halfway[0] * 1.1
            assert end[1] < halfway[1] + 20
