"""Browsers give motion only to HTTPS pages. The certificate is kept, so that a phone accepts it once."""

import hashlib
import ipaddress
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from kinesuit.folders import data_folder
from kinesuit.formats.files import write_file

_LIFE = timedelta(days=365)


def credentials(host: str) -> tuple[ssl.SSLContext, str]:
    """The server's context, and the secret of its address. Both are made anew if the file is of no use."""
    path, address = data_folder() / "phone.pem", x509.IPAddress(ipaddress.ip_address(host))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    usable = False
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        context.load_cert_chain(path)
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        usable = address in names and datetime.now(UTC) < kept.not_valid_after_utc
    if not usable:
        write_file(path, _self_signed(address), keep_earlier=False, private=True)
        context.load_cert_chain(path)
    return context, hashlib.sha256(path.read_bytes()).hexdigest()[:32]


def _self_signed(address: x509.IPAddress) -> bytes:
    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(days=1)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Kinesuit")])
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), start, start + _LIFE
        )
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(Encoding.PEM) + key.private_bytes(
        Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
    )
