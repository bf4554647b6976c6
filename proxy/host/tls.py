"""TLS for memsieve's ports and for the servers it calls. Replaced files apply without a restart."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pydantic import model_validator

from memsieve.proxy.host.renewal import Renewed
from memsieve.rules.errors import ConfigError
from memsieve.rules.yamlfile import Strict


class ServerTls(Strict):
    cert_file: Path
    key_file: Path | None = None
    """Without one, the key is in `cert_file`."""
    client_ca_file: Path | None = None
    """Callers must show a certificate that this authority signed, besides their key or token."""

    def context(self) -> ssl.SSLContext:
        """Each handshake moves to the newest certificate. Open connections are left alone."""
        newest = Renewed((self.cert_file, self.key_file, self.client_ca_file), self._build)

        def choose(connection: ssl.SSLObject | ssl.SSLSocket, *_: object) -> None:
            connection.context = newest.get()

        listening = self._build()
        listening.sni_callback = choose
        return listening

    def _build(self) -> ssl.SSLContext:
        context = _trusting(ssl.Purpose.CLIENT_AUTH, self.client_ca_file)
        if self.client_ca_file:
            context.verify_mode = ssl.CERT_REQUIRED
            # A resumed session shows no certificate, so it would outlast a change of authority.
            context.options |= ssl.OP_NO_TICKET
            context.num_tickets = 0
        return _showing(context, self.cert_file, self.key_file)


class ClientTls(Strict):
    ca_file: Path | None = None
    """Trusted instead of the system's authorities."""
    cert_file: Path | None = None
    key_file: Path | None = None

    @model_validator(mode="after")
    def _key_has_a_certificate(self) -> Self:
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs its certificate; add cert_file")
        return self

    def contexts(self) -> Renewed[ssl.SSLContext]:
        return Renewed((self.ca_file, self.cert_file, self.key_file), self._build)

    def _build(self) -> ssl.SSLContext:
        context = _trusting(ssl.Purpose.SERVER_AUTH, self.ca_file)
        return _showing(context, self.cert_file, self.key_file) if self.cert_file else context


def _trusting(purpose: ssl.Purpose, authority: Path | None) -> ssl.SSLContext:
    with _reading(f"{authority}", "holds no certificate; give a PEM file"):
        return ssl.create_default_context(purpose, cafile=authority)


def _showing(context: ssl.SSLContext, certificate: Path, key: Path | None) -> ssl.SSLContext:
    with _reading(
        f"{certificate} and {key}" if key else f"{certificate}",
        "not a certificate and its key; give a matching pair in PEM, with no passphrase",
    ):
        # With no password at all, OpenSSL would wait for one at the terminal.
        context.load_cert_chain(certificate, key, password="")
    return context


@contextmanager
def _reading(files: str, complaint: str) -> Iterator[None]:
    try:
        yield
    except ssl.SSLError:
        raise ConfigError(f"{files}: {complaint}") from None
    except OSError as error:
        raise ConfigError(f"{files}: {error.strerror}; check the path") from None
