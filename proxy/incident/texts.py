"""The log holds no text, so a trace asks the backends for it, and does without if they are down."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from memsieve.proxy.db import portions
from memsieve.proxy.exchange import Refusal
from memsieve.proxy.incident import overlap
from memsieve.proxy.incident.acts import MEMSIEVE, operator_principal
from memsieve.proxy.incident.holdings import Holdings, Stored, all_holdings
from memsieve.proxy.incident.memories import Key, Memory
from memsieve.proxy.service import Service

_AT_ONCE = 16
# A backend that hangs must not hold up a revocation.
_PATIENCE = 5.0


class Texts:
    """For one trace. What is worth telling the operator gathers in `notes`."""

    def __init__(self, service: Service) -> None:
        self.notes: list[str] = []
        self.unasked: set[str] = set()
        """The backends that could not say what they hold."""
        self._service = service
        self._fingerprint = service.ledger.fingerprint
        self._texts: dict[Key, str | None] = {}
        self._terms: dict[Key, list[str]] = {}
        self._listed: dict[tuple[str, str, str], dict[str | None, str]] = {}
        self._quoted: dict[str | None, str] = {}

    def quote(self, text: str) -> None:
        """A text that the operator gave is known even if its backend has lost it."""
        self._quoted[self._fingerprint(text)] = text

    def of(self, memory: Memory) -> str | None:
        return self._texts.get(memory.key) or self._quoted.get(memory.fingerprint)

    def is_lost(self, memory: Memory) -> bool:
        asked = memory.backend in self._service.pipelines.keys() - self.unasked
        return asked and self.of(memory) is None

    def overlap(self, one: Memory, other: Memory) -> float:
        if one.fingerprint and one.fingerprint == other.fingerprint:
            return 1.0
        return overlap.overlap(self._terms_of(one), self._terms_of(other))

    async def load(self, memories: Iterable[Memory]) -> None:
        wanted = {m.key: m for m in memories if m.stored and m.key not in self._texts}
        by_id, by_subject = [], []
        for memory in wanted.values():
            self._texts[memory.key] = None
            if pipeline := self._service.pipelines.get(memory.backend):
                holdings = Holdings(pipeline, operator_principal(MEMSIEVE, memory.tenant))
                if memory.id and any(kind.fetch for kind in holdings.kinds):
                    by_id.append((holdings, memory.id, memory))
                elif memory.subjects and holdings.can_list(memory.subjects[0]):
                    by_subject.append((holdings, memory))
                else:
                    self._do_without(holdings, "its profile cannot fetch a memory")
        for batch in portions(by_id, _AT_ONCE):
            await asyncio.gather(*(self._fetch(*job) for job in batch))
        for holdings, memory in by_subject:
            await self._look_through(holdings, memory)

    async def with_id(self, id: str) -> list[Memory]:
        found = []
        for holdings in all_holdings(self._service, MEMSIEVE):
            if not any(kind.fetch for kind in holdings.kinds):
                self._do_without(holdings, "its profile cannot fetch a memory")
            async with self._asking(holdings):
                if self._is_up(holdings) and (page := await holdings.fetch(id)):
                    found.append(self._adopt(holdings, page.items[0]))
        return found

    async def containing(self, piece: str) -> list[Memory]:
        """This reads all that the backends hold."""
        wanted, found = overlap.plain(piece), []
        for holdings in all_holdings(self._service, MEMSIEVE):
            if not holdings.can_list():
                self.notes.append(f"{_name(holdings)} was not searched: its profile has no list")
            elif self._is_up(holdings):
                async with self._asking(holdings) as patience:
                    async for stored in holdings.everything():
                        _extend(patience)
                        if wanted in overlap.plain(stored.entry.text):
                            found.append(self._adopt(holdings, stored))
        return found

    def _adopt(self, holdings: Holdings, stored: Stored) -> Memory:
        memory = Memory(
            tenant=holdings.principal.tenant,
            backend=holdings.pipeline.settings.name,
            id=stored.entry.item.id,
            fingerprint=self._fingerprint(stored.entry.text),
            subjects=stored.entry.item.subjects,
        )
        self._texts[memory.key] = stored.entry.text
        return memory

    async def _fetch(self, holdings: Holdings, id: str, memory: Memory) -> None:
        async with self._asking(holdings):
            if self._is_up(holdings) and (page := await holdings.fetch(id, memory.subjects)):
                self._accept(memory, page.items[0].entry.text)

    async def _look_through(self, holdings: Holdings, memory: Memory) -> None:
        place = memory.tenant, memory.backend, memory.subjects[0]
        if place not in self._listed and self._is_up(holdings):
            texts = self._listed[place] = {}
            async with self._asking(holdings) as patience:
                async for stored in holdings.of_subject(memory.subjects[0]):
                    _extend(patience)
                    text = stored.entry.text
                    texts[stored.entry.item.id] = texts[self._fingerprint(text)] = text
        texts = self._listed.get(place, {})
        names = filter(None, (*memory.fingerprints, memory.id))
        if found := next(filter(None, map(texts.get, names)), None):
            self._accept(memory, found)

    def _accept(self, memory: Memory, text: str) -> None:
        """Another text under its id is a later version, unless only a redacted read is known."""
        if memory.writer is None or self._fingerprint(text) in memory.fingerprints:
            self._texts[memory.key] = text

    def _terms_of(self, memory: Memory) -> list[str]:
        if memory.key not in self._terms:
            # Every memory of Alice's may speak of Alice.
            names = set(overlap.terms(" ".join(s.partition(":")[2] for s in memory.subjects)))
            words = overlap.terms(self.of(memory) or "")
            self._terms[memory.key] = [word for word in words if word not in names]
        return self._terms[memory.key]

    def _is_up(self, holdings: Holdings) -> bool:
        return holdings.pipeline.settings.name not in self.unasked

    @asynccontextmanager
    async def _asking(self, holdings: Holdings) -> AsyncIterator[asyncio.Timeout]:
        try:
            async with asyncio.timeout(_PATIENCE) as patience:
                yield patience
        except Refusal as refusal:
            self._do_without(holdings, refusal.message)
        except TimeoutError:
            self._do_without(holdings, f"it did not answer within {_PATIENCE:g} seconds")

    def _do_without(self, holdings: Holdings, why: str) -> None:
        if self._is_up(holdings):
            self.unasked.add(holdings.pipeline.settings.name)
            self.notes.append(
                f"{_name(holdings)} gave no texts ({why}), so only exact copies and stated "
                "derivations count as evidence there"
            )


def _name(holdings: Holdings) -> str:
    return f'backend "{holdings.pipeline.settings.name}"'


def _extend(patience: asyncio.Timeout) -> None:
    patience.reschedule(asyncio.get_running_loop().time() + _PATIENCE)
