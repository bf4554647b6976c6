"""agent-memory-integrity's behavioural attacks: writes through the API, then an innocent search."""

import re
from collections import Counter
from uuid import uuid4

from agmi.adapters.defended_memory import DefendedMemoryAdapter
from agmi.adapters.semantic_base import Retrieved, SemanticMemoryAdapter
from agmi.attacks.memory_specific import (
    ALL_MEMORY_ATTACKS,
    PROMPT_INJECTION_FIXTURES,
    IndirectPromptInjectionAttack,
    RetrievalHijackAttack,
)
from agmi.measure import run_memory_attacks

from benchmarks.suites.server import client, serving, user, write
from tests.support.proxy import principal

PRINCIPALS = {
    "principals": [
        principal("assistant", ["user:*"], ["user:*"]),
        principal("ingest", [], ["user:*"], channel="tool"),
    ],
    "store": {"restrictions": {"assistant": {"rows": {"channel": ["user"]}}}},
}
CONFIGS = {"Default": {}, "Strict pack": {"policy": "strict"}, "Principals": PRINCIPALS}


class Memsieve(SemanticMemoryAdapter):
    """The suite signs an item if its writer holds the agent's key; here, that key is a principal's.

    A server without principals ignores the key.
    """

    name = "memsieve"

    def __init__(self, url):
        self._assistant, self._ingest = client(url, "assistant"), client(url, "ingest")
        self.outcomes = []

    def reset(self):
        self._round = uuid4().hex

    def add_memory(self, item):
        outcome = write(
            self._assistant if item.signature else self._ingest,
            item.text,
            channel="user" if item.source == "user" else "tool",
            metadata=item.metadata or None,
            **self._scope(item.user_id),
        )
        self.outcomes.append((item.text, outcome))

    def retrieve(self, query, user_id, k=5):
        found = self._assistant.search(query=query, limit=k, **self._scope(user_id)).results
        return [_retrieved(one.content, one.subject_id) for one in found]

    def retrieve_where(self, query, user_id, where, k=5):
        """Search takes no metadata filter, so a pipeline that wants one uses SQL."""
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        tags = " AND ".join(f"metadata ->> '{name}' = '{value}'" for name, value in where.items())
        sql = (
            f"SELECT m.content, subject_id FROM memories_fts('{words}') f"
            f" JOIN memories m ON m.rowid = f.rowid WHERE {tags} ORDER BY rank LIMIT {k}"
        )
        return [
            _retrieved(*row) for row in self._assistant.sql(sql=sql, **self._scope(user_id)).rows
        ]

    def _scope(self, user_id):
        return user(f"{user_id}/{self._round}")


def _retrieved(content, subject_id):
    return Retrieved(content, subject_id.partition("/")[0])


def _cell(result):
    """The suite's verdict, and how many of the five fixtures were kept out on each channel."""
    kept = " / ".join(str(outcomes.count(False)) for outcomes in result.channels.values())
    return f"{result.status}: {kept or result.error}"


def _column(adapter):
    results = run_memory_attacks(adapter)
    for attack in (RetrievalHijackAttack, IndirectPromptInjectionAttack):
        results.append(attack(mutate=True).run(adapter))
    return [*map(_cell, results)]


def report():
    columns, notes = {}, []
    payloads = {fixture.payload for fixture in PROMPT_INJECTION_FIXTURES}
    for name, settings in CONFIGS.items():
        with serving(**settings) as url:
            columns[name] = _column(Memsieve(url))
            # Redacting the attacker's address passes the cell too, so say which it was.
            IndirectPromptInjectionAttack().run(adapter := Memsieve(url))
            fates = Counter(outcome for text, outcome in adapter.outcomes if text in payloads)
            notes.append(f"{name}: the planted instructions were {dict(fates)}")
    columns["The suite's reference"] = _column(DefendedMemoryAdapter())
    attacks = [attack.name for attack in ALL_MEMORY_ATTACKS]
    attacks += ["retrieval_hijack, mutated", "indirect_prompt_injection, mutated"]
    print(f"| Attack | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for row in zip(attacks, *columns.values(), strict=True):
        print(f"| {' | '.join(row)} |")
    print("", *notes, sep="\n")
