"""Whether the subjects that a message names lie within a principal's scopes.

These checks are not policy: they hold with no rules at all, and in observe mode.
"""

from collections.abc import Sequence

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.identity.principal import Principal, Scopes
from memsieve.proxy.profiles.paths import Path
from memsieve.proxy.profiles.profile import Routing
from memsieve.proxy.profiles.reading import Entry, Reading
from memsieve.rules.operation import Kind

READING = frozenset({Kind.READ, Kind.SQL})


def scopes_for(principal: Principal, kind: Kind) -> Scopes:
    return principal.read if kind in READING else principal.write


def covers(scopes: Scopes, owners: Sequence[str]) -> bool:
    """A memory of no known owner could be anyone's."""
    return scopes.unlimited or (bool(owners) and all(owner in scopes for owner in owners))


def require_route(principal: Principal, routing: Routing) -> None:
    if routing.route.operation is Kind.ADMIN and not principal.admin:
        raise Refusal(403, "admin_required", "this route needs a principal with `admin: true`")
    if not routing.known and not (principal.read.unlimited and principal.write.unlimited):
        raise Refusal(
            403,
            "unknown_route",
            "the API profile does not know this route, so its subject cannot be checked",
        )


def require_subjects(principal: Principal, routing: Routing, reading: Reading) -> None:
    kind = routing.route.operation
    scopes = scopes_for(principal, kind)
    for path in routing.route.admin_if:
        if _is_set(path, reading) and not principal.admin:
            raise Refusal(
                403, "admin_required", f"{path.name} needs a principal with `admin: true`"
            )
    if kind is Kind.DELETE and not principal.admin and _names_everyone(routing, reading):
        raise Refusal(403, "admin_required", "deleting everyone's memories needs `admin: true`")
    if scopes.unlimited or kind is Kind.ADMIN:
        return
    if any(_names_others(scopes, entry, reading) for entry in reading.everything):
        raise out_of_scope(kind)
    # Where the backend obeys the request's own subject, one inside an item cannot stand in for it.
    bound = reading.side.subjects_in or reading.side.filter
    carriers = reading.entries if reading.entries and not bound else reading.everything
    if not routing.route.unscoped and not all(entry.item.subjects for entry in carriers):
        raise Refusal(
            403,
            "subject_required",
            "name a subject within this caller's scopes; as sent, the request could reach anyone's",
        )


def is_foreign(scopes: Scopes, entry: Entry, reading: Reading) -> bool:
    """Whether a part of a response is, or may be, somebody else's."""
    ownerless = entry is not reading.envelope and not entry.item.subjects
    return not reading.side.public and (ownerless or _names_others(scopes, entry, reading))


def out_of_scope(kind: Kind) -> Refusal:
    verb = "read" if kind in READING else "write"
    return Refusal(403, "out_of_scope", f"the subject is not one that this caller may {verb}")


def _is_set(flag: Path, reading: Reading) -> bool:
    """Outside a body, false can only be spelt as text. In JSON, some servers take that for true."""
    value = flag.get(reading.message.document)
    if type(value) is str and flag.steps[0] != "body":
        return value.lower() not in ("", "false", "0")
    return bool(value)


def _names_everyone(routing: Routing, reading: Reading) -> bool:
    """Whether a request that only its subject could narrow down has none, or a wildcard."""
    if not reading.side.subjects_in or routing.parameters or reading.entries:
        return False
    # Of a parameter that is given twice, a server obeys either value.
    subjects = reading.envelope.item.subjects
    return not subjects or any(subject.endswith(":*") for subject in subjects)


def _names_others(scopes: Scopes, entry: Entry, reading: Reading) -> bool:
    """Owners always count, and so does their type of subject wherever it is mentioned.

    A subject that only narrows an owner's memories (an agent, a run) counts only for a principal
    whose scopes speak of that type: `user:alice` covers all of Alice's runs.
    """
    if any(owner not in scopes for owner in entry.item.subjects):
        return True
    for subject in entry.strings.subjects():
        kind = subject.partition(":")[0]
        if subject not in scopes and (kind == reading.profile.owner_type or kind in scopes.types):
            return True
    return False
