"""What the store counts."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

_SIMILARITIES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 1)


class Metrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"memsieve_store_{name}_total", meaning, labels, registry=registry)

        self.writes = counter("writes", "Writes, as ADD, UPDATE, DELETE or NOOP.", "event")
        self.archived = counter("archived", "Memories archived by maintenance.", "reason")
        self.tampering = counter("tampering", "Out-of-band changes noticed on read.", "kind")
        self.sql_copies = counter("sql_copies", "Private copies for SQL, by origin.", "origin")
        self.embedding_failures = counter("embedding_failures", "Failed calls for vectors.")
        self.memories = Gauge(
            "memsieve_store_memories",
            "Memories that are neither archived nor deleted.",
            registry=registry,
            multiprocess_mode="mostrecent",
        )
        self.similarity = Histogram(
            "memsieve_store_near_duplicate_similarity",
            "Similarity of a new memory to the closest one already in its scope.",
            buckets=_SIMILARITIES,
            registry=registry,
        )
