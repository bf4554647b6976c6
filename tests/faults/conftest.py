import pytest

from tests.support.faults.site import open_site
from tests.support.faults.traffic import Traffic


@pytest.fixture(scope="module", params=["replicas", "embedded"])
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def settings():
    """A module's own config keys."""
    return {}


@pytest.fixture(scope="module")
def site(tmp_path_factory, kind, settings):
    """A module's tests share it: each must leave it working, which is what they are about."""
    with open_site(tmp_path_factory.mktemp(kind), kind, **settings) as site:
        # On a busy machine, what is loaded at first use could outlast the tests' short limits.
        with Traffic(site, callers=1) as traffic:
            traffic.flows()
        yield site
