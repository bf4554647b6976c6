"""Principals from JWTs, with an issuer on loopback."""

import asyncio
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from memsieve.proxy.identity import jwks
from tests.support.backend import fake_backend
from tests.support.logged import decisions
from tests.support.proxy import principal

KEYS = {
    "rsa": ("RS256", rsa.generate_private_key(65537, 2048)),
    "ec": ("ES256", ec.generate_private_key(ec.SECP256R1())),
    "next": ("ES256", ec.generate_private_key(ec.SECP256R1())),
}


class Issuer:
    def __init__(self, server):
        self.server = server
        about = {"issuer": server.url, "jwks_uri": f"{server.url}/keys"}
        server.answer("GET /.well-known/openid-configuration", about)
        self.publish("rsa", "ec")

    def publish(self, *names):
        keys = [
            jwt.get_algorithm_by_name(KEYS[name][0]).to_jwk(KEYS[name][1].public_key(), True)
            | {"kid": name}
            for name in names
        ]
        self.server.answer("GET /keys", {"keys": [{"kty": "unheard-of"}, *keys]})

    def settings(self, **more):
        own = {"read": "user:{sub}", "write": "user:{sub}"}
        return [{"name": "sso", "issuer": self.server.url, "audience": "memory", **own, **more}]

    def token(self, key="ec", kid=None, **claims):
        usual = {"iss": self.server.url, "aud": "memory", "sub": "alice", "exp": time.time() + 600}
        given = {name: value for name, value in (usual | claims).items() if value is not None}
        algorithm, private = KEYS[key]
        return jwt.encode(given, jwt.Key.load(private, algorithm), algorithm, {"kid": kid or key})

    @property
    def fetches(self):
        return sum(received.target == "/keys" for received in self.server.received)


@pytest.fixture
async def issuer():
    async with fake_backend() as server:
        yield Issuer(server)


async def status(proxy, token, user="alice"):
    headers = {"Authorization": f"Bearer {token}"}
    return (await proxy.send(f"GET /memories?user_id={user}", headers=headers)).status


async def test_a_token_reaches_its_own_subject_and_stays_here(front, backend, issuer):
    proxy = await front("mem0-oss", issuers=issuer.settings(), principals=[principal("bob")])
    tokens = [issuer.token(key) for key in ("rsa", "ec") * 3]
    assert await asyncio.gather(*(status(proxy, token) for token in tokens)) == [200] * 6
    assert issuer.fetches == 1
    assert "Authorization" not in backend.received[0].headers
    assert (await decisions(proxy))[0]["principal"] == "sso:alice"
    assert await status(proxy, tokens[0], "bob") == 403
    assert await status(proxy, issuer.token(sub="*"), "bob") == 403
    assert (await proxy.send("GET /memories?user_id=bob", by="bob")).status == 200


async def test_a_missing_claim_lifts_no_limit(front, issuer):
    proxy = await front("mem0-oss", issuers=issuer.settings(read=["user:{sub}", "agent:{azp}"]))
    for azp, expected in (("tutor", 200), ("shopper", 403), ("*", 403), (None, 403)):
        assert await status(proxy, issuer.token(azp=azp), "alice&agent_id=tutor") == expected


async def test_every_other_token_is_refused(front, backend, issuer):
    proxy = await front("mem0-oss", issuers=issuer.settings())
    claims = jwt.decode(issuer.token(), options={"verify_signature": False})
    for token in (
        issuer.token(exp=time.time() - 60),
        issuer.token(exp=None),
        issuer.token(exp=[]),
        issuer.token(nbf=time.time() + 600),
        issuer.token(aud="another"),
        issuer.token(aud=None),
        issuer.token(iss="another"),
        issuer.token(sub=None),
        issuer.token("next"),
        issuer.token("next", kid="ec"),
        issuer.token("ec", kid="rsa"),
        jwt.encode(claims, None, "none", {"kid": "ec"}),
        jwt.encode(claims, jwt.Key.load("s" * 32, "HS256"), "HS256", {"kid": "rsa"}),
        jwt.api_jws.encode(b'{"iss": []}', None, "none"),
        "a.b.c",
        "",
    ):
        assert await status(proxy, token) == 401, token
    assert (backend.received, issuer.fetches) == ([], 1)


async def test_a_remembered_token_still_expires(front, issuer, monkeypatch):
    proxy = await front("mem0-oss", issuers=issuer.settings())
    assert await status(proxy, issuer.token()) == 200
    expires = int(time.time()) + 3
    token = issuer.token(exp=expires - 30)  # which the leeway adds again
    assert await status(proxy, token) == 200
    await asyncio.sleep(expires - time.time() + 0.01)
    assert await status(proxy, token) == 401


async def test_claims_choose_who_gets_in_and_to_which_tenant(front, issuer):
    more = {"require": {"scope": "memory"}, "tenant_claim": "org", "name_claim": "azp"}
    proxy = await front("mem0-oss", issuers=issuer.settings(**more))
    good = {"scope": "openid memory", "org": "acme", "azp": "bot"}
    assert await status(proxy, issuer.token(**good)) == 200
    (row,) = await decisions(proxy)
    assert (row["principal"], row["tenant"]) == ("sso:bot", "acme")
    for bad in ({"scope": "memory:none"}, {"org": "../x"}, {"org": None}, {"org": ["a", "b"]}):
        assert await status(proxy, issuer.token(**good | bad)) == 401


async def test_keys_rotate_and_outlast_an_outage(front, issuer, monkeypatch):
    monkeypatch.setattr(jwks, "_PAUSE_SECONDS", 0)
    proxy = await front("mem0-oss", issuers=issuer.settings())
    old, new = issuer.token(), issuer.token("next")
    assert await status(proxy, old) == 200
    issuer.publish("next")
    assert [await status(proxy, token) for token in (new, old)] == [200, 401]

    issuer.server.answer("GET /keys", b"down", 500)
    monkeypatch.setattr(jwks, "_FRESH_SECONDS", 0)
    assert [await status(proxy, token) for token in (new, old, new)] == [200, 401, 200]
    monkeypatch.setattr(jwks, "_USABLE_SECONDS", 0)
    assert await status(proxy, new) == 503
    monkeypatch.setattr(jwks, "_USABLE_SECONDS", 600)
    monkeypatch.setattr(jwks, "_FRESH_SECONDS", 600)
    issuer.publish("ec")
    assert await status(proxy, old) == 200


async def test_discovery_must_name_the_same_issuer(front, issuer):
    about = {"issuer": "another", "jwks_uri": f"{issuer.server.url}/keys"}
    issuer.server.answer("GET /.well-known/openid-configuration", about)
    proxy = await front("mem0-oss", issuers=issuer.settings())
    assert (await status(proxy, issuer.token()), issuer.fetches) == (503, 0)
