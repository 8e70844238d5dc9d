"""The self-signed certificate for the camera phone's page, since browsers give the camera only over HTTPS."""

import ssl
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from referee.files.atomic import write_atomically

FILE_NAME = "certificate.pem"

_VALID = timedelta(days=800)  # Apple's systems take 825 at most
_RENEWED_AFTER = timedelta(days=770)


def ensure_certificate(folder: Path, name: str, addresses: Sequence[str]) -> Path:
    """The PEM file of the key and its certificate. Raises `OSError`.

    It is kept while it lasts, also when the addresses change: a phone warns of each new one.
    """
    path = folder / FILE_NAME
    with suppress(OSError):  # It is missing or damaged.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
        if time.time() - path.stat().st_mtime < _RENEWED_AFTER.total_seconds():
            return path
    write_atomically(path, _new_key_and_certificate(name, addresses))
    return path


def _new_key_and_certificate(name: str, addresses: Sequence[str]) -> str:
    # Imported here, since it takes 10 MB and is needed once in two years.
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Ricochet Referee")])
    names: list[x509.GeneralName] = [x509.IPAddress(ip_address(address)) for address in addresses]
    names += [x509.DNSName(host) for host in ("localhost", name) if host.isascii()]
    start = datetime.now(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _VALID)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return (private + certificate.public_bytes(Encoding.PEM)).decode()
