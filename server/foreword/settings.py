"""The settings, as one table. Each is a FOREWORD_ variable, and most are flags of `serve`."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any

import msgspec
import platformdirs

from foreword.errors import BadInputError

_HOME = platformdirs.user_data_path("foreword", appauthor=False)


def _setting(default: Any, help: str, flag: bool = True, **bounds: Any) -> Any:
    return field(default=default, metadata={"help": help, "flag": flag, "bounds": bounds})


@dataclass(frozen=True)
class Settings:
    host: str = _setting("127.0.0.1", "The address to listen on.")
    port: int = _setting(8000, "The port to listen on; 0 takes a free one.", ge=0, le=65535)
    public_url: str = _setting(
        "",
        "The address that people open, if it is not the host's own.",
        pattern=r"^(https?://[^/\s]+/?)?$",
    )
    data: Path = _setting(_HOME / "data", "The folder for documents and the log.", flag=False)
    models: Path = _setting(_HOME / "models", "The folder for models.", flag=False)
    token: str = _setting("", "The owner's API token; generated if empty.", flag=False)
    workers: int = _setting(min(os.cpu_count() or 1, 4), "Model calls at once.", ge=1, le=256)
    query_seconds: float = _setting(30.0, "The time that a SQL query may take.", gt=0)
    query_memory_mb: int = _setting(2048, "The memory that a SQL query may use.", ge=256)
    query_threads: int = _setting(
        min(os.cpu_count() or 1, 4), "The cores that a SQL query may use.", ge=1, le=256
    )
    erase_after_seconds: float = _setting(
        60.0, "How soon after a deletion the database is rewritten without it.", ge=0, le=3000
    )
    trained_disk_mb: int = _setting(
        20_000, "Once trained models take up so much, no more are begun.", flag=False, ge=0
    )
    trained_in_memory: int = _setting(
        8, "Trained models that are loaded at once, beside those of studies.", flag=False, ge=1
    )
    transcribe_when_idle: bool = _setting(
        True, "Speech is transcribed only on a core that nothing else wants.", flag=False
    )
    train_when_idle: bool = _setting(
        True, "Models are trained only on cores that nothing else wants.", flag=False
    )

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
        """Flags come before the environment, and that before the defaults."""
        values: dict[str, Any] = {}
        for setting in fields(cls):
            variable = f"FOREWORD_{setting.name.upper()}"
            given = flags.get(setting.name) or os.environ.get(variable)
            if not given:
                continue
            if setting.type is Path:
                values[setting.name] = Path(given).expanduser().resolve()
                continue
            kind: Any = Annotated[setting.type, msgspec.Meta(**setting.metadata["bounds"])]
            try:
                values[setting.name] = msgspec.convert(given, kind, strict=False)
            except msgspec.ValidationError as error:
                raise BadInputError(f"The setting {setting.name} is {given!r}. {error}.") from None
        return cls(**values)
