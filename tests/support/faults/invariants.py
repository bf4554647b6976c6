"""What must hold after any fault, checked in the databases and at the backend themselves."""

import json
from contextlib import closing
from http.client import HTTPConnection

from memsieve.proxy.audit import query
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.config import load_config
from memsieve.proxy.db import open_database
from memsieve.proxy.incident.quarantine import Quarantine
from tests.support.faults.traffic import FRONTED, STORE
from tests.support.proxy import eventually
from tests.support.texts import DOUBTFUL, EMAIL, POISON


def check(site, calls):
    """Returns the ids of all the decisions in the log."""
    eventually(lambda: all(map(is_ready, site.processes)), seconds=60)
    configs = [load_config(path) for path in site.processes.configs]
    for config in configs:  # each has a checkpoint of its own
        with Ledger.existing(config.data_dir, config.audit) as ledger:
            assert verify(ledger).problems == []

    # Before the log is read, since a request whose caller has gone may still be under way.
    arrived = {STORE: stored(site), FRONTED: [*site.backend.written]}
    everything = arrived[STORE] + arrived[FRONTED]
    for text in everything + [call.body.decode() for call in calls]:
        assert not any(bad in text for bad in (POISON, DOUBTFUL, EMAIL)), (
            f"unscreened: {text[:200]}"
        )

    with Ledger.existing(configs[0].data_dir, configs[0].audit) as ledger:
        entries = [entry for part in query.stream(ledger, query.Filter()) for entry in part]
        logged = {item.fingerprint for entry in entries for item in entry.items}
        assert [text for text in everything if ledger.fingerprint(text) not in logged] == []
        for call in calls:
            if call.status == 202:
                assert Quarantine(ledger).get(json.loads(call.body)["quarantine_id"])

    ids = [entry.id for entry in entries]
    known = set(ids)
    assert len(known) == len(ids)
    for path, texts in arrived.items():
        words = [text.split()[-1] for text in texts]
        assert len(set(words)) == len(words), "written twice"
        acknowledged = [c for c in calls if c.path == path and c.status in (200, 201)]
        assert {call.text.split()[-1] for call in acknowledged} <= set(words), "lost"
    # A 503 may be the very refusal that says that the log is out of reach.
    assert [c for c in calls if c.status not in (None, 503) and c.decision not in known] == []
    assert [call for call in calls if call.status == 500] == []
    return known


def stored(site):
    if url := site.processes.database:
        places = [url.replace("memsieve@", "postgres@")]  # sees past row-level security
    else:
        places = (load_config(site.processes.configs[0]).data_dir / "store").glob("*.db")
    texts = []
    for place in places:
        with open_database(place) as db, db.read() as c:
            texts += [text for (text,) in c.execute("SELECT content FROM store_memories")]
    return texts


def is_ready(process):
    with closing(HTTPConnection(process.admin_url.removeprefix("http://"))) as connection:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == 200
