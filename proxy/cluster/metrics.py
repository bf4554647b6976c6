"""The metrics of all a server's workers, as one."""

from collections.abc import Iterable
from pathlib import Path

from prometheus_client import CollectorRegistry, Metric
from prometheus_client.multiprocess import MultiProcessCollector


class CombinedRegistry(CollectorRegistry):
    """Each worker writes its values to files in `folder`, and this adds them up."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._files = CollectorRegistry()
        MultiProcessCollector(self._files, str(folder))  # type: ignore[no-untyped-call]

    def collect(self) -> Iterable[Metric]:
        return self._files.collect()
