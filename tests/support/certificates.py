"""Certificate authorities made for one test."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_PEM = serialization.Encoding.PEM


class Authority:
    def __init__(self, file):
        self.file = str(file)
        self._name = x509.Name.from_rfc4514_string(f"CN={file.stem}")
        self._key = ec.generate_private_key(ec.SECP256R1())
        signs = x509.KeyUsage(*[False] * 5, True, True, False, False)
        file.write_bytes(self._sign(self._name, self._key, x509.BasicConstraints(True, 0), signs))

    def issue(self, stem):
        """Writes a certificate for 127.0.0.1 and its key. Returns the config's keys for them."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
        files = {"cert_file": stem.with_suffix(".crt"), "key_file": stem.with_suffix(".key")}
        files["cert_file"].write_bytes(
            self._sign(x509.Name.from_rfc4514_string("CN=a"), key, names)
        )
        files["key_file"].write_bytes(
            key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        return {name: str(file) for name, file in files.items()}

    def client(self, showing=None):
        context = ssl.create_default_context(cafile=self.file)
        if showing:
            context.load_cert_chain(*showing.values())
        return context

    def _sign(self, subject, key, *extensions):
        now, hour = datetime.now(UTC), timedelta(hours=1)
        builder = x509.CertificateBuilder(
            self._name,
            subject,
            key.public_key(),
            x509.random_serial_number(),
            now - hour,
            now + hour,
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=True)
        for identifier in (
            x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()),
        ):
            builder = builder.add_extension(identifier, critical=False)
        return builder.sign(self._key, hashes.SHA256()).public_bytes(_PEM)
