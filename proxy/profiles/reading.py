"""A message as a profile reads it: memories that can be screened, changed and taken out singly."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.profiles import subjects
from memsieve.proxy.profiles.language import Items, Side, Traits
from memsieve.proxy.profiles.message import Message
from memsieve.proxy.profiles.paths import WILDCARDS, Path, Place, Template
from memsieve.proxy.profiles.profile import Profile
from memsieve.proxy.profiles.strings import Strings
from memsieve.rules.operation import Channel, Item

_UNDECLARED = Items.model_validate({"at": "[*]", "id": "{id}", "channel": "{role}"})


class Bounds(NamedTuple):
    depth: int
    items: int


class _Shelf(NamedTuple):
    """An array or object that holds items: as it first was, and its keys that are no item's."""

    container: Any
    whole: Any
    others: list[Any]


@dataclass(slots=True, eq=False)
class Entry:
    """An item, and its place in the message."""

    item: Item
    strings: Strings
    root: Any
    traits: Traits
    place: Place | None = None
    """None where it cannot be taken out without the whole message going too."""
    episode: str | None = None
    stored: Item | None = None
    """What the backend now holds under this id, where that was looked up."""

    @property
    def text(self) -> str:
        """The memory's words as they now stand, the same whichever route carries them."""
        value = self.traits.text.get(self.root) if self.traits.text else None
        if value is None:
            value = [field.text for field in self.item.fields if field.name and not field.fixed]
        return value if type(value) is str else "\n".join(sorted(_texts(value)))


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
        self._side = side
        self._shelves: dict[int, _Shelf] = {}
        document = message.document

        taken: dict[tuple[int, Any], tuple[Place, Items, int]] = {}
        for spec in side.items:
            for place in spec.at.places(document):
                if place[0][place[1]] is not None:
                    taken[id(place[0]), place[1]] = place, spec, len(spec.at.steps) - 1
        if find_more:
            for place, depth in _undeclared_items(document, "body", taken, 0, bounds.depth):
                taken[id(place[0]), place[1]] = place, _UNDECLARED, depth
        if len(taken) > bounds.items:
            raise Refusal(413, "too_many_items", f"more than the limit of {bounds.items} items")

        rest = Strings(profile, bounds.depth, taken)
        if "query" in document:
            rest.add(document, "query", "", 0)
        self._query_fields = len(rest.fields)
        if document.get("path"):
            rest.add(document, "path", "", 0, fixed=True)
        if "body" in document and (id(document), "body") not in taken:
            rest.add(document, "body", "", 0)
        self.envelope = self._entry(rest, document, side, context, self._bound_by(side, document))

        self.entries: list[Entry] = []
        for (container, key), spec, depth in taken.values():
            root = container[key]
            nested = type(root) is dict and len(side.items) > 1
            strings = Strings(profile, bounds.depth, taken if nested else ())
            strings.add(container, key, _last_name(spec.at), depth)
            owners = subjects.owners_in(root, profile.spec.subjects)
            entry = self._entry(strings, root, spec, self.envelope.item, owners)
            if spec.at.steps[-1] in WILDCARDS:
                entry.place = container, key
            self.entries.append(entry)
        self.everything = [*self.entries, self.envelope]

    def subjects(self) -> tuple[str, ...]:
        return tuple({subject: 0 for entry in self.everything for subject in entry.item.subjects})

    def rewrite(self, entry: Entry, texts: Mapping[int, str]) -> None:
        entry.strings.rewrite(texts)
        for index in texts:
            if entry is self.envelope and index < self._query_fields:
                self.message.query_changed = True
            else:
                self.message.body_changed = True

    def keep(self, kept: Iterable[Entry]) -> None:
        """Leave only these of the removable items in the message. May be called again."""
        self._shelves = self._shelves or self._find_shelves()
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
                container.update((key, whole[key]) for key in present)
        self.message.body_changed = True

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

    def recount(self, removed: int) -> None:
        for path in self._side.count:
            for container, key in path.places(self.message.document):
                if type(container[key]) is int:
                    container[key] = max(container[key] - removed, 0)

    def _bound_by(self, side: Side, document: dict[str, Any]) -> list[str]:
        keys = self.profile.spec.subjects
        bounds = [subjects.owners_in(path.get(document), keys) for path in side.subjects_in]
        bounds += (subjects.owners_of_filter(path.get(document), keys) for path in side.filter)
        return subjects.highest_ranked(bounds, keys)

    def _entry(
        self, strings: Strings, root: Any, traits: Traits, context: Item, owners: list[str]
    ) -> Entry:
        for template in traits.subject:
            if owner := template.render(root, ambiguous=subjects.ANYONE):
                owners.append(owner)
        channel = context.channel
        if role := _render(traits.channel, root):
            channel = channel.lowered_to(self.profile.roles.get(role.lower(), Channel.USER))
        item = Item(
            strings.fields,
            channel,
            tuple(owners) or context.subjects,
            _render(traits.id, root) or context.id,
            _render(traits.partition, root) or context.partition,
            _render(traits.key, root) or context.key,
        )
        return Entry(item, strings, root, traits, episode=_render(traits.episode, root))


def _render(template: Template | None, root: Any) -> str | None:
    return template.render(root) if template else None


def _last_name(path: Path) -> str:
    return next((s for s in reversed(path.steps) if type(s) is str and s not in WILDCARDS), "")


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
        objects = (i for i, element in enumerate(value) if type(element) is dict)
        return [((value, i), depth + 1) for i in objects if (id(value), i) not in taken]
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
