"""The settings, as one table. Each comes from a flag, a FOREWORD_ variable or the file."""

import os
import re
from dataclasses import dataclass, field
from ipaddress import ip_network
from pathlib import Path
from typing import Any, Literal

import msgspec
import platformdirs

from foreword import configuring
from foreword.errors import BadInputError

_HOME = platformdirs.user_data_path("foreword", appauthor=False)


def _setting(default: Any, help: str, secret: bool = False, **bounds: Any) -> Any:
    """A `secret` is never shown. It has no flag, which `ps` would show, but can be in a file.

    Among the bounds, `check` raises ValueError for a value that msgspec's cannot describe.
    """
    metadata = {"help": help, "secret": secret, "check": bounds.pop("check", None)}
    metadata["bounds"] = msgspec.Meta(**bounds)
    return field(default=default, metadata=metadata, repr=not secret)


def _check_networks(networks: str) -> None:
    for network in networks.split(","):
        ip_network(network.strip())


def _check_address(url: str) -> None:
    if not re.fullmatch(r"https?://[^/\s@?#]+/?", url):
        raise ValueError("Give it as https://NAME or https://NAME:PORT, with no path")


@dataclass(frozen=True)
class Settings:
    host: str = _setting("127.0.0.1", "The address to listen on.")
    port: int = _setting(8000, "The port to listen on; 0 takes a free one.", ge=0, le=65535)
    public_url: str = _setting(
        "",
        "The address that people open, if it is not the host's own.",
        check=_check_address,
    )
    trusted_proxies: str = _setting(
        "127.0.0.1,::1",
        "Addresses or networks, with commas between, whose X-Forwarded-For is believed.",
        check=_check_networks,
    )
    data: Path = _setting(_HOME / "data", "The folder for documents and the log.")
    models: Path = _setting(_HOME / "models", "The folder for models.")
    token: str = _setting("", "The owner's API token; generated if empty.", secret=True)
    metrics_token: str = _setting(
        "", "A token that opens /metrics and nothing else.", secret=True, min_length=16
    )
    print_link: Literal["terminal", "always", "never"] = _setting(
        "terminal", "Where the sign-in link is printed: terminal, always or never."
    )
    log_level: Literal["debug", "info", "warning", "error"] = _setting(
        "info", "The least that is logged: debug, info, warning or error."
    )
    drain_seconds: int = _setting(
        10, "How long a stop waits for sockets and requests under way.", ge=0, le=3600
    )
    workers: int = _setting(min(os.cpu_count() or 1, 4), "Model calls at once.", ge=1, le=256)
    device: Literal["auto", "cpu", "cuda"] = _setting(
        "auto", "Where models run: cpu, cuda or auto."
    )
    compute_type: str = _setting(
        "auto",
        "The numbers that models compute in.",
        pattern="^(auto|int8|int16|(int8_)?(float32|b?float16))$",
    )
    shed_load: bool = _setting(
        True,
        "Under overload, suggestions get shorter and fewer instead of later.",
    )
    query_seconds: float = _setting(30.0, "The time that a SQL query may take.", gt=0)
    query_memory_mb: int = _setting(2048, "The memory that a SQL query may use.", ge=256)
    query_threads: int = _setting(
        min(os.cpu_count() or 1, 4), "The cores that a SQL query may use.", ge=1, le=256
    )
    erase_after_seconds: float = _setting(
        60.0, "How soon after a deletion the database is rewritten without it.", ge=0, le=3000
    )
    trained_disk_mb: int = _setting(
        20_000, "Once trained models take up so much, no more are begun.", ge=0
    )
    trained_in_memory: int = _setting(
        8, "Trained models that are loaded at once, beside those of studies.", ge=1
    )
    transcribe_when_idle: bool = _setting(
        True, "Speech is transcribed only on a core that nothing else wants."
    )
    train_when_idle: bool = _setting(
        True, "Models are trained only on cores that nothing else wants."
    )
    nats: str = _setting("", "The broker's address, such as tls://HOST:4222, for workers.")
    nats_group: str = _setting(
        "default", "Sets one server and its workers apart.", pattern=r"^[A-Za-z0-9_-]{1,64}\Z"
    )
    nats_user: str = _setting("", "The user at the broker.")
    nats_password: str = _setting("", "That user's password.", secret=True)
    nats_token: str = _setting("", "The broker's token.", secret=True)
    nats_credentials: Path | None = _setting(None, "A .creds or .nk file for the broker.")
    nats_ca: Path | None = _setting(None, "The authority that signed the broker's certificate.")
    nats_certificate: Path | None = _setting(None, "A certificate to show to the broker.")
    nats_key: Path | None = _setting(None, "That certificate's key.")
    nats_plain_text: bool = _setting(False, "Allows a broker on another machine without TLS.")
    own_inference: bool = _setting(True, "The server runs models itself too, beside its workers.")
    worker_timeout_seconds: float = _setting(
        0.5, "A worker that is silent for so long counts as gone.", ge=0.2, le=600
    )

    def __post_init__(self) -> None:
        if self.metrics_token and self.metrics_token == self.token:
            raise BadInputError("metrics_token is the owner's token. Give it one of its own.")

    @property
    def dictionaries(self) -> Path:
        """For Hunspell dictionaries, beside those of the system."""
        return self.models / "dictionaries"

    @property
    def server_notice(self) -> Path:
        """Where a running server tells commands how to reach it."""
        return self.data / "server.json"

    @classmethod
    def read(cls, **flags: Any) -> "Settings":
        """Flags come before the environment, that before the file, and that before defaults."""
        return cls(**{name: it.value for name, it in configuring.given(cls, flags).items()})
