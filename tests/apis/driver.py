"""What the conformance suite needs to know of an API. Each module in `drivers/` gives one."""

import asyncio
import inspect
import uuid


class Driver:
    """An API's official client, pointed at `url`. Any of its methods may be `async`.

    The backend is given by one of `server` and `stand_in`.
    """

    api = None
    """The profile's name."""
    marks = ()
    refusal = None
    """What the client raises on a 403."""
    has_subjects = True

    server = None
    """A context manager: given a folder, it runs the real server and yields its URL.
    The tests of one process share it."""
    stand_in = None
    """A function that returns the aiohttp routes of a new, empty imitation of the server."""

    def __init__(self, url, key):
        """`key` is None when the backend is called directly."""
        raise NotImplementedError

    @staticmethod
    def options():
        """Further keys for the backend's entry in the config."""
        return {}

    def new_owner(self):
        """A user, agent or collection that holds no memories yet. Made on the backend itself."""
        return f"u{uuid.uuid4().hex[:8]}"

    @staticmethod
    def scopes(owner):
        return [f"user:{owner}"]

    def write(self, owner, texts):
        """Store each text as a memory, all in one request if the API can."""
        raise NotImplementedError

    def read(self, owner):
        """The texts of the owner's memories, in any order, through every page."""
        raise NotImplementedError

    def close(self):
        pass


async def call(function, *arguments, **options):
    """The proxy and the stand-ins run in the test's loop, so a blocking client needs a thread."""
    if inspect.iscoroutinefunction(function):
        return await function(*arguments, **options)
    return await asyncio.to_thread(function, *arguments, **options)
