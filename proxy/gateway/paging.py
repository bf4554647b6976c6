"""A page that filtering has emptied must not look like the end of a listing."""

from memsieve.proxy.gateway.screening import Screened
from memsieve.proxy.profiles.language import Paging
from memsieve.proxy.profiles.message import Message

MOST_PAGES = 1000


def turn_page(paging: Paging, asking: Message, page: Screened) -> bool:
    """If all of `page` was withheld, make `asking` ask for the one after it."""
    items = [judged for judged in page.items[:-1] if judged.entry.parent is None]
    removed = page.reading.removed()
    if not items or not all(j.entry.address in removed for j in items):
        return False
    part, name = next(path.steps for path in (paging.after, paging.offset) if path)
    parameters = asking.document.setdefault(str(part), {})
    before = parameters.get(name)
    if paging.after:
        parameters[name] = items[-1].entry.item.id
    else:
        parameters[name] = (int(before) if str(before).isdecimal() else 0) + len(items)
    asking.query_changed |= part == "query"
    asking.body_changed |= part == "body"
    return parameters[name] not in (None, before)
