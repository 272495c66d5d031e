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
    drain_seconds: float = _setting(
        10.0, "How long a stop waits for sockets and requests under way.", ge=0, le=3600
    )
    stop_seconds: float = _setting(60.0, "How long a stop may take in all.", gt=0, le=86_400)
    workers: int = _setting(min(os.cpu_count() or 1, 4), "Model calls at once.", ge=1, le=256)
    device: str = _setting("auto", "Where models run.", flag=False, pattern="^(auto|cpu|cuda)$")
    compute_type: str = _setting(
        "auto",
        "The numbers that models compute in.",
        flag=False,
        pattern="^(auto|int8|int16|(int8_)?(float32|b?float16))$",
    )
    shed_load: bool = _setting(
        True, "Under overload, suggestions get shorter and fewer instead of later.", flag=False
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
