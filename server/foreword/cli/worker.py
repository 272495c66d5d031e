"""`foreword worker`"""

from dataclasses import fields
from typing import Any

import click

from foreword.cli.settings import setting_flags
from foreword.errors import BadInputError
from foreword.settings import Settings

_ITS_OWN = ("nats", "worker", "models", "device", "compute_type", "log_level")


@click.command()
@setting_flags(shown=[each.name for each in fields(Settings) if each.name.startswith(_ITS_OWN)])
def worker(**flags: Any) -> None:
    """Run a server's model calls on this machine, through a NATS broker."""
    settings = Settings.read(**flags)
    if not settings.nats:
        raise BadInputError("A worker needs the broker's address: foreword worker --nats URL")
    from foreword.remote.worker import work

    work(settings)
