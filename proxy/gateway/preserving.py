"""A client that reads a document, edits it and writes it back must not destroy what it never saw.

This is a three-way merge of what is *stored*, what the caller was *shown* of it, and what the
caller has *written*. Whatever the caller left as shown goes back as stored.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import msgspec

Places = Collection[tuple[int, Any]]


def restore(stored: Any, shown: Any, written: Any, withheld: Places) -> Any:
    """`withheld` holds the places, in the containers of `shown`, of the items taken out of it."""
    if stored == shown or not type(stored) is type(shown) is type(written):
        return written
    if type(written) is dict:
        return _restore_object(stored, shown, written, withheld)
    if type(written) is list:
        return _restore_array(stored, shown, written, withheld)
    if written == shown:
        return stored
    return _restore_text(stored, shown, written) if type(written) is str else written


def add_to(stored: Any, written: Any) -> Any:
    """A released item joins the document as it is now, not as it was when the item was held."""
    if type(stored) is type(written) is dict:
        return {key: add_to(stored.get(key), value) for key, value in written.items()}
    if type(stored) is type(written) is list:
        present = set(map(_identity, stored))
        return stored + [element for element in written if _identity(element) not in present]
    return written


def _restore_object(stored: Any, shown: Any, written: Any, withheld: Places) -> Any:
    hidden = {key: value for key, value in stored.items() if (id(shown), key) in withheld}
    # By position, because a key may itself have been redacted.
    names = dict(zip(shown, (key for key in stored if key not in hidden), strict=True))
    return hidden | {
        names.get(key, key): (
            restore(stored[names[key]], shown[key], value, withheld) if key in names else value
        )
        for key, value in written.items()
    }


def _restore_array(stored: Any, shown: Any, written: Any, withheld: Places) -> Any:
    """A withheld element goes back after the one that it followed, or else at the start."""
    seen: dict[bytes, list[tuple[Any, Any, list[Any]]]] = defaultdict(list)
    visible = iter(shown)
    leading: list[Any] = []
    following = leading
    for index, element in enumerate(stored):
        if (id(shown), index) in withheld:
            following.append(element)
        else:
            view, following = next(visible), []
            seen[_identity(view)].append((element, view, following))
    merged = []
    for element in written:
        if twins := seen.get(_identity(element)):
            original, view, following = twins.pop(0)
            merged += [restore(original, view, element, withheld), *following]
        else:
            merged.append(element)
    orphans = [hidden for twins in seen.values() for *_, after in twins for hidden in after]
    return leading + orphans + merged


def _restore_text(stored: str, shown: str, written: str) -> str:
    if shown in written:
        return written.replace(shown, stored, 1)
    originals: dict[str, list[str]] = defaultdict(list)
    if stored.count("\n") == shown.count("\n"):
        for view, line in zip(shown.split("\n"), stored.split("\n"), strict=True):
            originals[view].append(line)
    return "\n".join(
        originals[line].pop(0) if originals[line] else line for line in written.split("\n")
    )


def _identity(element: Any) -> bytes:
    """Clients fill in defaults and respell times, so an id counts for more than equality."""
    known_by = element.get("id") or element if type(element) is dict else element
    return msgspec.json.encode(known_by, order="sorted")
