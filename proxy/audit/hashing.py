"""The keyed hashes of an installation. Without its master key they confirm no guess."""

from hashlib import blake2b, sha256
from typing import Any

import msgspec

from memsieve.proxy.host.keyring import Keyring

_encode = msgspec.msgpack.Encoder().encode


def pack(value: object) -> bytes:
    """`value` as MessagePack. Half a surrogate pair in an id must not keep it out of the log."""
    try:
        return _encode(value)
    except UnicodeEncodeError:
        return _encode(_escaped(msgspec.to_builtins(value, builtin_types=[bytes])))


def _escaped(value: Any) -> object:
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, dict):
        return {_escaped(key): _escaped(inner) for key, inner in value.items()}
    return [*map(_escaped, value)] if isinstance(value, list | tuple) else value


def digest(content: object) -> bytes:
    return sha256(_encode(content)).digest()


class Hashes:
    def __init__(self, keyring: Keyring) -> None:
        self.sealing_key = keyring.derive("audit sealing")
        # Copying a keyed state is quicker than keying a new one.
        self._fingerprint = blake2b(key=keyring.derive("fingerprint"), digest_size=12).copy
        self._term = blake2b(key=keyring.derive("audit term"), digest_size=8).copy
        self._signature = blake2b(key=keyring.derive("audit signature"), digest_size=16).copy
        self._link = blake2b(key=keyring.derive("audit chain"), digest_size=16).copy

    def fingerprint(self, text: str) -> str:
        """Stands for a text in the log, whatever its case and white space."""
        plain = text.casefold().strip()
        if "  " in plain or not plain.isprintable():  # A space is the only printable white space.
            plain = " ".join(plain.split())
        state = self._fingerprint()
        state.update(plain.encode(errors="surrogatepass"))
        return state.hexdigest()

    def term(self, *parts: str) -> int:
        """Stands for a name in an index."""
        state = self._term()
        state.update(pack(parts))
        return int.from_bytes(state.digest(), signed=True)

    def sign(self, purpose: str, *parts: object) -> bytes:
        state = self._signature()
        state.update(pack((purpose, parts)))
        return state.digest()

    def link(self, previous: bytes, row_digest: bytes) -> bytes:
        state = self._link()
        state.update(previous + row_digest)
        return state.digest()
