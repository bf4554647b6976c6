"""The config's `backends` and `limits`."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator
from yarl import URL

from memsieve.proxy.host.tls import ClientTls
from memsieve.proxy.profiles.notation import RouteName
from memsieve.proxy.store.settings import EmbeddingSettings
from memsieve.rules.yamlfile import OneOrMore, Strict

BUILT_IN = "memsieve"
"""The built-in store's profile."""


def _http_url(text: str) -> str:
    url = URL(text)
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("must start with http:// or https:// and name a host")
    if url.user or url.password or url.query_string or url.fragment:
        raise ValueError("must hold no credential, query or fragment; use key_env for a key")
    return text.rstrip("/")


HttpUrl = Annotated[str, AfterValidator(_http_url)]


class BackendSettings(Strict):
    name: Annotated[str, Field(pattern=r"^[\w.-]+$")] = "default"
    """Its name in the log. Keep it: revocations and held writes refer to it."""
    url: HttpUrl | None = None
    """Without one, this is the built-in store."""
    api: str = BUILT_IN
    prefix: Annotated[str, Field(pattern=r"^(/[\w.-]+)*$")] = ""
    """The path under which it is served, where one process fronts several."""
    key_env: str | None = None
    """The variable that holds the backend's credential. Without it, callers bring their own."""
    key_file: Path | None = None
    """The same in a file, which may be replaced while memsieve runs."""
    tls: ClientTls | None = None
    forward_key: bool = False
    """The principals' keys are the backend's own, and are passed on."""
    timeout: PositiveFloat = 60
    unscreened: OneOrMore[RouteName] = []
    """Routes on which WebSockets and binary content may cross, though they cannot be read."""
    embeddings: EmbeddingSettings | None = None
    """The model that the clients embed with, to embed a redacted text again."""

    @model_validator(mode="after")
    def _url_and_api_go_together(self) -> Self:
        if self.url and "api" not in self.model_fields_set:
            raise ValueError("an upstream needs its API's name; add api, or generic if unknown")
        if not self.url and self.api != BUILT_IN:
            raise ValueError(f"api {self.api} needs an upstream; add its url")
        if self.key_env and self.key_file:
            raise ValueError("key_env and key_file are both set; keep one")
        if self.tls and not (self.url or "").lower().startswith("https://"):
            raise ValueError("tls would go unused; give a url that starts with https://")
        return self


class Limits(Strict):
    request_bytes: PositiveInt = 10 * 2**20
    response_bytes: PositiveInt = 50 * 2**20
    """Both count bytes after decompression."""
    depth: Annotated[int, Field(ge=4, le=256)] = 64
    items: PositiveInt = 50_000
    """Memories in one message."""
    screening_seconds: PositiveFloat = 120
    body_seconds: PositiveFloat = 30
    """How long a caller may take to send a body, or to read an answer."""
