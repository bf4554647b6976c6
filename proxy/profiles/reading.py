"""A message as a profile reads it: memories that can be screened, changed and taken out singly."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec import Struct

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.profiles import subjects
from memsieve.proxy.profiles.language import Items, Side, Traits
from memsieve.proxy.profiles.message import Message
from memsieve.proxy.profiles.paths import WILDCARDS, Place
from memsieve.proxy.profiles.profile import Profile
from memsieve.proxy.profiles.strings import Strings
from memsieve.proxy.profiles.tables import tables
from memsieve.rules.operation import Item

_UNDECLARED = Items.model_validate({"at": "[*]", "id": "{id}", "channel": "{role}"})


_Found = tuple[Any, Any, Items, int]
"""An item's container and key, what the profile says of it, and its depth."""


class Bounds(NamedTuple):
    depth: int
    items: int


class _Shelf(NamedTuple):
    """An array or object that holds items: as it first was, and its keys that are no item's."""

    container: Any
    whole: Any
    others: list[Any]


class Entry(Struct, eq=False):
    """An item, and its place in the message."""

    item: Item
    strings: Strings
    root: Any
    traits: Traits
    place: Place | None = None
    """None where it cannot be taken out without the whole message going too."""
    parent: Entry | None = None
    """The item that this one sits inside."""
    episode: str | None = None
    derived_from: Sequence[str] = ()
    stored: Item | None = None
    """What the backend now holds under this id, where that was looked up."""

    @property
    def address(self) -> tuple[int, Any] | None:
        return (id(self.place[0]), self.place[1]) if self.place else None

    def vector_places(self) -> list[Place]:
        path = self.traits.vector if isinstance(self.traits, Items) else None
        return (
            [(parent, key) for parent, key in path.places(self.root) if parent[key]] if path else []
        )

    def lineage(self) -> Iterator[Entry]:
        entry: Entry | None = self
        while entry:
            yield entry
            entry = entry.parent

    @property
    def text(self) -> str:
        """The memory's words as they now stand, the same whichever route carries them."""
        value = self.traits.text.get(self.root) if self.traits.text else None
        if value is None:
            value = [field.text for field in self.item.fields if field.name and not field.fixed]
        return value if type(value) is str else "\n".join(sorted(_texts(value))) if value else ""


class Reading:
    """`entries` are the memories; `envelope`, the last of `everything`, is the rest."""

    def __init__(
        self,
        profile: Profile,
        side: Side,
        message: Message,
        bounds: Bounds,
        context: Item,
        *,
        find_more: bool,
    ) -> None:
        """Items take from `context` what they do not say themselves, and never a better channel.

        With `find_more`, arrays of objects that the profile does not mention are items too.
        """
        self.message = message
        self.profile = profile
        self.side = side
        self._shelves: dict[int, _Shelf] = {}
        self._kept: Collection[Entry] | None = None
        document = message.document

        found, taken = self._locate(bounds, find_more)

        rest = Strings(profile, bounds.depth, taken)
        if "query" in document:
            rest.add(document, "query", "", 0)
        self._query_fields = len(rest.fields)
        for part in document:
            if part != "query" and (id(document), part) not in taken:
                rest.add(document, part, part, 0, fixed=part in ("path", "header"))
        envelope = self.envelope = self._entry(
            rest, document, side, context, self._bound_by(side, document)
        )

        self.entries: list[Entry] = []
        may_nest = len(side.items) > 1
        parents: dict[tuple[int, Any], Entry] = {}
        # A table's rows sit inside whichever item holds its columns.
        homes = {id(table.rows): table.home for table in message.tables} if may_nest else {}
        for container, key, spec, depth in found:
            root = container[key]
            strings = Strings(
                profile, bounds.depth, taken if may_nest and type(root) is dict else ()
            )
            name = spec.at.name if spec.at else ""
            is_id = type(root) is not dict and name in profile.spec.ids
            strings.add(container, key, name, depth, fixed=is_id)
            parent = (
                parents.get(homes.get(id(container)) or (id(container), key)) if parents else None
            )
            owners = subjects.owners_in(root, profile.spec.subjects)
            entry = self._entry(strings, root, spec, (parent or envelope).item, owners)
            entry.parent = parent
            entry.episode = entry.episode or envelope.episode
            entry.derived_from = entry.derived_from or envelope.derived_from
            if not spec.at or spec.at.steps[-1] in WILDCARDS:
                entry.place = container, key
            if may_nest:
                parents |= dict.fromkeys(strings.skipped, entry)
            self.entries.append(entry)
        self.everything = [*self.entries, self.envelope]

    def _locate(self, bounds: Bounds, find_more: bool) -> tuple[list[_Found], set[tuple[int, Any]]]:
        """The items, outermost first; and the places that are therefore not the envelope's."""
        document = self.message.document
        found: list[_Found] = []
        taken: set[tuple[int, Any]] = set()
        for spec in self.side.items:
            if spec.at:
                depth = len(spec.at.steps) - 1
                for container, key in spec.at.places(document):
                    if _fits(container[key], spec) and (id(container), key) not in taken:
                        taken.add((id(container), key))
                        found.append((container, key, spec, depth))
                continue
            for table in tables(spec.columns, document):
                self.message.tables = (*self.message.tables, table)
                taken.update((id(container), key) for container, key in table.places.values())
                depth = max(len(path.steps) for path in spec.columns.values())
                found += ((table.rows, index, spec, depth) for index in range(len(table.rows)))
        if find_more:
            for (container, key), depth in _undeclared_items(
                document, "body", taken, 0, bounds.depth
            ):
                taken.add((id(container), key))
                found.append((container, key, _UNDECLARED, depth))
        if len(found) > bounds.items:
            raise Refusal(413, "too_many_items", f"more than the limit of {bounds.items} items")
        if len(self.side.items) > 1:
            found.sort(key=itemgetter(3))
        return found, taken

    def subjects(self) -> tuple[str, ...]:
        return tuple({subject: 0 for entry in self.everything for subject in entry.item.subjects})

    def rewrite(self, entry: Entry, texts: Mapping[int, str]) -> None:
        entry.strings.rewrite(texts)
        for index in texts:
            if entry is self.envelope and index < self._query_fields:
                self.message.query_changed = True
            else:
                self.message.body_changed = True

    def keep(self, kept: Collection[Entry]) -> None:
        """Leave only these of the removable items in the message. May be called again."""
        self._shelves = self._shelves or self._find_shelves()
        self._kept = kept
        keys: dict[int, list[Any]] = {}
        for entry in kept:
            if entry.place:
                keys.setdefault(id(entry.place[0]), []).append(entry.place[1])
        for identity, (container, whole, others) in self._shelves.items():
            present = [*others, *keys.get(identity, ())]
            container.clear()
            if type(container) is list:
                container.extend(whole[index] for index in sorted(present))
            else:
                wanted = set(present)
                container.update(member for member in whole.items() if member[0] in wanted)
        self.message.body_changed |= "body" in self.message.document
        self.message.query_changed |= (
            any(spec.at and spec.at.steps[0] == "query" for spec in self.side.items)
            and "query" in self.message.document
        )

    def removed(self) -> set[tuple[int, Any]]:
        """The addresses of the items that are now out of the message."""
        gone = set() if self._kept is None else {*self.entries} - {*self._kept}
        return {entry.address for entry in gone if entry.address}

    def _find_shelves(self) -> dict[int, _Shelf]:
        item_keys: dict[int, tuple[Any, set[Any]]] = {}
        for container, key in (entry.place for entry in self.entries if entry.place):
            item_keys.setdefault(id(container), (container, set()))[1].add(key)
        return {
            identity: _Shelf(
                container,
                container.copy(),
                [
                    key
                    for key in (range(len(container)) if type(container) is list else container)
                    if key not in keys
                ],
            )
            for identity, (container, keys) in item_keys.items()
        }

    def recount(self, removed: int, at_most: int | None = None) -> None:
        for path in self.side.count:
            for container, key in path.places(self.message.document):
                if type(container[key]) is int:
                    count = max(container[key] - removed, 0)
                    container[key] = count if at_most is None else min(count, at_most)

    def _bound_by(self, side: Side, document: dict[str, Any]) -> list[str]:
        keys = self.profile.spec.subjects
        if not (side.subjects_in or side.filter):
            return []
        bounds = [subjects.owners_in(path.get(document), keys) for path in side.subjects_in]
        for path in side.filter:
            bounds.append(subjects.owners_of_filter(path.get(document), keys))
        return bounds[0] if len(bounds) == 1 else subjects.highest_ranked(bounds, keys)

    def _entry(
        self, strings: Strings, root: Any, traits: Traits, context: Item, owners: list[str]
    ) -> Entry:
        for template in traits.subject:
            owners += template.render_each(root, subjects.ANYONE)
        if traits.prompts:
            strings.split_quotes(traits.prompts)
        channel = context.channel
        if traits.channel and (role := traits.channel.render(root)):
            channel = channel.lowered_to(self.profile.roles.get(role.lower(), channel))
        item = Item(
            strings.fields,
            channel,
            tuple(owners) or context.subjects,
            (traits.id and traits.id.render(root)) or context.id,
            (traits.partition and traits.partition.render(root)) or context.partition,
            (traits.key and traits.key.render(root)) or context.key,
            subpartitions=context.subpartitions,
        )
        if traits.subpartitions and (names := tuple(_texts(traits.subpartitions.get(root)))):
            item.partition, item.subpartitions = item.partition or names[0], names
        entry = Entry(item, strings, root, traits)
        if traits.episode:
            entry.episode = traits.episode.render(root)
        if traits.derived_from and (sources := traits.derived_from.get(root)):
            entry.derived_from = list(_texts(sources))
        return entry


def _fits(value: Any, spec: Items) -> bool:
    if spec.where:
        return type(value) is dict and all(value.get(k) == v for k, v in spec.where.items())
    return value is not None


def _texts(value: Any) -> Iterator[str]:
    if type(value) is str:
        yield value
    elif type(value) in (dict, list):
        for member in value.values() if type(value) is dict else value:
            yield from _texts(member)


def _undeclared_items(
    parent: dict[str, Any], key: str, taken: Collection[tuple[int, Any]], depth: int, limit: int
) -> list[tuple[Place, int]]:
    """The objects in the outermost arrays under `parent[key]`, with their depth."""
    value = parent.get(key)
    if (id(parent), key) in taken or depth >= limit:
        return []
    if type(value) is list:
        if (id(value), 0) in taken:
            return []
        return [
            ((value, i), depth + 1)
            for i, one in enumerate(value)
            if type(one) is dict and (id(value), i) not in taken
        ]
    if type(value) is not dict:
        return []
    # Arrays of one length may be columns of one table; taking from one would misalign the rest.
    lengths: dict[int, int] = {}
    for member in value.values():
        if type(member) is list:
            lengths[len(member)] = lengths.get(len(member), 0) + 1
    return [
        found
        for name, member in value.items()
        if type(member) is dict or (type(member) is list and lengths[len(member)] == 1)
        for found in _undeclared_items(value, name, taken, depth + 1, limit)
    ]
