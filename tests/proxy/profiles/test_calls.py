import json

import pytest

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.identity.principal import LOCAL
from memsieve.proxy.profiles.calls import Call, Contents


def test_values_stay_values_wherever_they_go():
    call = Call(
        route="PUT /m/{key}",
        id="{space}/{key}",
        query={"{subject_key}": "{space}", "after": "{next}", "all": True},
        body={"value": "{item.value}", "gone": "{item.gone}", "kept": None},
    )
    value = {"text": "{id}", "none": None}
    request = call.request(LOCAL, {"id": "a&b/c/?d", "subject_key": "u", "item": {"value": value}})
    assert (request.path, request.query) == ("/m/c%2F%3Fd", "u=a%26b&all=true")
    assert json.loads(request.body) == {"value": value, "kept": None}


@pytest.mark.parametrize(
    "call",
    [
        {"route": "DELETE /m", "query": {"{subject_key}": "x"}},
        {"route": "DELETE /m", "body": {"user": "{subject_id}"}},
        {"route": "DELETE /m/{item.id}"},
        {"route": "DELETE /m/{id}"},
    ],
)
def test_an_empty_hole_never_widens_a_call(call):
    with pytest.raises(Refusal):
        Call(**call).request(LOCAL, {"id": ".."})


@pytest.mark.parametrize(
    ("listing", "remedy"),
    [({"paging": "cursor"}, "add next"), ({"paging": "page"}, "put"), ({"each": "body"}, "last")],
)
def test_a_listing_that_could_not_work_is_refused(listing, remedy):
    with pytest.raises(ValueError, match=remedy):
        Contents(list={"route": "GET /m", **listing})
