import pytest

from memsieve.proxy.identity import claims


@pytest.mark.parametrize(
    ("template", "found", "scopes"),
    [
        ("user:{sub}", {"sub": "auth0|7"}, ["user:auth0|7"]),
        ("user:{id}", {"id": 7}, ["user:7"]),
        ("shared:*", {}, ["shared:*"]),
        ("team:{groups}", {"groups": ["a", "*", "b*", "", None, ["c"], "d"]}, ["team:a", "team:d"]),
        ("team:{realm.roles}", {"realm": {"roles": ["a"]}}, ["team:a"]),
        ("org:{https://a.example/org}", {"https://a.example/org": "x"}, ["org:x"]),
        ("team:{org}/*", {"org": ["acme", "acme/sales"]}, ["team:acme/*"]),
        ("user:{org}/{sub}", {"org": "a", "sub": "b/c"}, ["user:a/b/c"]),
        ("user:{org}/{sub}", {"org": "a/b", "sub": "c"}, []),
        ("user:{a}", {"a": "{b}", "b": "*"}, ["user:{b}"]),
        *[
            ("user:{sub}", {"sub": v}, [])
            for v in ("*", "al*", "", None, True, {}, "a\0", "\ud800")
        ],
        ("team:{org}/*", {}, []),
    ],
)
def test_a_claim_fills_its_place_and_no_more(template, found, scopes):
    assert claims.scopes([template], found) == scopes


@pytest.mark.parametrize(
    "template", ["{sub}", "{type}:alice", "user:{sub}*", "user:{a}{b}", "user:{a}x*", "user:{sub"]
)
def test_a_template_that_a_claim_could_widen_is_refused(template):
    with pytest.raises(ValueError, match=r"write|put a separator"):
        claims.sample(template)
