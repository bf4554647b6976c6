"""A typed client of the built-in store, through the firewall.

calls        each call's request, and what its answer means
transports   `Client` and `AsyncClient`
"""

from memsieve.proxy.client.calls import MemsieveError, Refused, Unavailable
from memsieve.proxy.client.transports import AsyncClient, Client

__all__ = ["AsyncClient", "Client", "MemsieveError", "Refused", "Unavailable"]
