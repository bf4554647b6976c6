from tests.support.postgres import database_url
from tests.support.store import open_store, store, tmp_store

__all__ = ["database_url", "open_store", "store", "tmp_store"]
