"""The `foreword` command. Each command imports what it needs, so that `--help` is quick."""

import sys
from typing import Any

import click

from foreword import configuring
from foreword.cli.backups import backup, restore
from foreword.cli.models import models
from foreword.cli.people import people
from foreword.cli.probe import probe
from foreword.cli.settings import setting_flags, show_settings
from foreword.cli.sql import sql
from foreword.cli.tables import tables
from foreword.cli.worker import worker
from foreword.errors import ForewordError
from foreword.extension import extension
from foreword.settings import Settings
from foreword_models.errors import ModelError


@click.group(
    commands=[backup, models, people, probe, restore, sql, tables, worker, *extension().commands]
)
@click.version_option(package_name="foreword")
@setting_flags(shown=("data", "models"))
def foreword(**flags: Any) -> None:
    """A writing and translation assistant that runs on your own machine.

    Any flag of `serve` may also stand before any command.
    """
    configuring.pass_on(Settings, flags)


foreword.add_command(show_settings)


@foreword.command()
@setting_flags()
def serve(**flags: Any) -> None:
    """Start the server, and print a link that signs you in."""
    from foreword.serve import serve

    serve(Settings.read(**flags))


@foreword.command()
@click.option("--replace", is_flag=True, help="Revoke the generated token, and print a new one.")
def token(replace: bool) -> None:
    """Print the first owner's API token."""
    from foreword.accounts import Keys

    settings = Settings.read()
    if replace:
        from foreword.cli.reaching import some_server

        with some_server(settings) as server:
            server.delete("/api/tokens/server")
    click.echo(Keys(settings.data, settings.token).api_token)


def main() -> None:
    try:
        foreword()
    except (ForewordError, ModelError) as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error}. Check the path, its permissions and the free disk space.")
