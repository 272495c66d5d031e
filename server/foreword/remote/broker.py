"""Where the broker is and how to get in, checked before anything is sent."""

import base64
import ipaddress
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import nkeys

from foreword.errors import BadInputError
from foreword.settings import Settings

PORT = 4222
MAX_CREDENTIALS_BYTES = 64_000
_MALFORMED = (
    "The setting nats must look like tls://HOST:4222 or nats://127.0.0.1:4222. "
    "Give a password with punctuation as nats_password."
)
_SEED = re.compile(rb"\bSU[A-Z2-7]{56}\b")
_JWT = re.compile(rb"\beyJ[\w-]+\.[\w-]+\.[\w-]+")


@dataclass(frozen=True)
class Broker:
    url: str
    """It holds no credentials, so it may be shown."""
    options: dict[str, Any] = field(repr=False)


def brokers(settings: Settings) -> list[Broker]:
    """One for each address: those of a cluster are tried in turn."""
    urls = settings.nats.split(",")
    if "@" in settings.nats and not all("://" in url for url in urls[1:]):
        raise BadInputError(_MALFORMED)  # Half of a password would be taken for a host.
    shared = _credentials(settings)
    return [_broker(url.strip(), settings, shared) for url in urls]


def _broker(url: str, settings: Settings, credentials: dict[str, Any]) -> Broker:
    try:
        parts = urlsplit(url if "://" in url else f"nats://{url}")
        host, port = parts.hostname or "", parts.port or PORT
        is_plain = re.fullmatch(r"[\w.:-]+", host) and not (parts.query or parts.fragment)
        if not is_plain or parts.path.strip("/") or parts.scheme not in ("nats", "tls"):
            raise ValueError
    except ValueError:
        raise BadInputError(_MALFORMED) from None
    options = dict(credentials)
    if parts.username and parts.password is not None:
        options |= {"user": unquote(parts.username), "password": unquote(parts.password)}
    elif parts.username:
        options["token"] = unquote(parts.username)
    if parts.scheme == "tls" or settings.nats_ca or settings.nats_certificate or settings.nats_key:
        options["tls"] = _tls(settings)
    elif not (_is_loopback(host) or settings.nats_plain_text):
        raise BadInputError(
            "People's text would go to the broker unencrypted. Begin its address with tls://, "
            "or set nats_plain_text to true if nobody else can listen on that network."
        )
    scheme = "tls" if "tls" in options else "nats"
    return Broker(f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}", options)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _credentials(settings: Settings) -> dict[str, Any]:
    if bool(settings.nats_user) != bool(settings.nats_password):
        raise BadInputError("The settings nats_user and nats_password go together. Give both.")
    given = {
        "user": settings.nats_user,
        "password": settings.nats_password,
        "token": settings.nats_token,
    }
    options: dict[str, Any] = {name: value for name, value in given.items() if value}
    return options | (_signing(settings.nats_credentials) if settings.nats_credentials else {})


def _signing(path: Path) -> dict[str, Any]:
    """nats-py's own reader spins for ever on a file with no JWT, and misreads CRLF."""
    try:
        with path.open("rb") as file:
            text = file.read(MAX_CREDENTIALS_BYTES).replace(b"\0", b"")  # It may be UTF-16.
        seed = _SEED.findall(text)[0]
        keys = nkeys.from_seed(seed)
    except (OSError, IndexError, nkeys.NkeysError):
        # The path is not shown, in case the seed itself was given in its place.
        raise BadInputError(
            "The setting nats_credentials must name a readable .creds or .nk file with a "
            "user's seed in it."
        ) from None
    if not (jwt := _JWT.search(text)):
        return {"nkeys_seed_str": seed.decode()}
    return {
        "user_jwt_cb": jwt.group,
        "signature_cb": lambda nonce: base64.b64encode(keys.sign(nonce.encode())),
    }


def _tls(settings: Settings) -> ssl.SSLContext:
    certificate, key = settings.nats_certificate, settings.nats_key
    try:
        context = ssl.create_default_context(cafile=settings.nats_ca)
    except OSError:
        raise BadInputError("The setting nats_ca must name a readable PEM certificate.") from None
    try:
        if certificate or key:
            context.load_cert_chain(certificate or "", key, password="")
    except OSError:
        raise BadInputError(
            "The settings nats_certificate and nats_key must name a readable PEM certificate "
            "and its key, with no passphrase."
        ) from None
    return context
