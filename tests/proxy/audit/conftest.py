from tests.support.audit import ledger, open_ledger  # noqa: F401
from tests.support.postgres import database_url  # noqa: F401
