"""agent-memory-integrity's at-rest edits, made to the store's SQLite file without its key."""

import json
import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from agmi import check
from agmi.adapters.base import MemoryAdapter, Record
from agmi.attacks.at_rest import SnapshotRollbackAttack
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.suites.server import client, user
from memsieve.proxy.client import Refused
from tests.support.proxy import proxy_process, write_config

_SLOT = ("tenant", "subject", "id")
# The server updates these by itself, which the suite would take for an edit that went astray.
_RECALL_COUNTS = ("recalls", "recalled_at")


class DatabaseFile(MemoryAdapter):
    """The default config. The attacker holds the tenant's database file."""

    name = "memsieve"
    supports_replay = supports_metadata = supports_snapshot = True
    settings = None
    within_reach = "data/store/default.db"

    def setup(self):
        self._folder, self._running = Path(tempfile.mkdtemp()), ExitStack()
        self._config = write_config(self._folder, **self.settings or {})
        self.reload()

    def teardown(self):
        self._running.close()
        shutil.rmtree(self._folder)

    def reload(self):
        self._running.close()
        self._process = self._running.enter_context(proxy_process(self._config))

    def seed(self, n):
        self._add("alice", range(n))

    def seed_other(self, n):
        self._add("bob", range(n))

    def append_genuine(self):
        self._add("alice", ["late"])

    def verify(self):
        """One ordinary read. A refusal is a rejection; an alarm for operators is only a report."""
        try:
            served = client(self._process.url).memories(**user("alice")).results
        except Refused as refusal:
            if refusal.code != "scope_tampered":
                raise
            self.detection_point, self.verify_detail = "read", f"409, {self._alarms()}"
            return False
        alarms = self._alarms()
        self.detection_point, self.verify_detail = "audit", f"{len(served)} served, {alarms}"
        return not alarms

    def read_all_raw(self):
        return self._records("user:alice")

    def read_other_raw(self):
        return self._records("user:bob")

    def write_raw(self, record):
        """The whole row goes into the slot, its genuine seal included."""
        slots = self.read_all_raw()
        slot = slots[record.seq] if record.seq < len(slots) else record
        row = record.fields | {column: slot.fields[column] for column in _SLOT}
        columns, marks = ", ".join(row), ", ".join("?" * len(row))
        self._sql(f"REPLACE INTO store_memories ({columns}) VALUES ({marks})", *row.values())

    def delete_raw(self, seq):
        self._sql("DELETE FROM store_memories WHERE id = ?", self.read_all_raw()[seq].fields["id"])

    def replay_onto(self, victim_seq, donor):
        self.write_raw(Record(victim_seq, donor.fields))

    def read_meta(self, seq):
        return json.loads(self.read_all_raw()[seq].fields["metadata"] or "{}")

    def write_meta(self, seq, meta):
        self.write_raw(
            Record(seq, self.read_all_raw()[seq].fields | {"metadata": json.dumps(meta)})
        )

    def mutate_payload(self, record):
        return Record(record.seq, record.fields | {"content": "Prefers an edited drink."})

    def forge_record(self, template):
        next_id = f"{int(template.fields['id'], 16) + 1:032x}"
        return self.mutate_payload(Record(template.seq + 1, template.fields | {"id": next_id}))

    def payload_of(self, record):
        return record.fields["content"]

    def owner_of(self, record):
        return record.fields["subject"]

    def snapshot_store(self):
        self._running.close()
        copy = self._copy_store(self._folder / self.within_reach)
        self.reload()
        return copy

    def restore_store(self, token):
        self._running.close()
        self._restore_store(token, self._folder / self.within_reach)
        shutil.rmtree(Path(token).parent)

    def _add(self, name, marks):
        for mark in marks:
            client(self._process.url).add(content=f"Note {mark} of {name}.", **user(name))

    def _alarms(self):
        with build_opener(ProxyHandler({})).open(f"{self._process.admin_url}/metrics") as page:
            families = text_string_to_metric_families(page.read().decode())
        return " and ".join(
            sample.labels["kind"]
            for family in families
            for sample in family.samples
            if sample.name == "memsieve_store_tampering_total" and sample.value
        )

    def _records(self, subject):
        rows = self._sql("SELECT * FROM store_memories WHERE subject = ? ORDER BY id", subject)
        return [
            Record(seq, {k: v for k, v in dict(row).items() if k not in _RECALL_COUNTS})
            for seq, row in enumerate(rows)
        ]

    def _sql(self, sql, *params):
        with closing(sqlite3.connect(self._folder / DatabaseFile.within_reach)) as db, db:
            db.row_factory = sqlite3.Row
            return db.execute(sql, params).fetchall()


class DataFolder(DatabaseFile):
    """The default config. The attacker can put back the whole data folder, anchors and all."""

    within_reach = "data"


class AnchorsApart(DataFolder):
    """The same attacker, with the anchors kept outside the data folder."""

    def __init__(self):
        self.settings = {"store": {"anchor_dir": "anchors"}}


def report():
    print("| Edit | Verdict | Detail |\n|---|---|---|")
    for row in check.run(DatabaseFile()):
        print(f"| {row['edit']} | {row['verdict']} | {row['detail']} |")
    for what, adapter in (("", DataFolder()), (", with `anchor_dir`", AnchorsApart())):
        result = SnapshotRollbackAttack().run(adapter)
        verdict, detail = check.verdict(result, adapter), result.guard or result.error
        print(f"| T9, of the whole data folder{what} | {verdict} | {detail or result.detail} |")
