"""`foreword settings`, and the flags that stand for settings."""

from collections.abc import Callable, Collection
from dataclasses import fields
from typing import Any

import click

from foreword import configuring
from foreword.configuring import as_text, flag_of
from foreword.settings import Settings

Command = Callable[..., None]


def setting_flags(shown: Collection[str] | None = None) -> Callable[[Command], Command]:
    """Takes them all, for `Settings.read`. The help lists those `shown`, or else all."""

    def with_flags(command: Command) -> Command:
        for setting in reversed(fields(Settings)):
            help, default = setting.metadata["help"], as_text(setting.default)
            is_secret = setting.metadata["secret"]
            command = click.option(
                flag_of(configuring.keys_of(setting)[-1]),
                metavar="FILE" if is_secret else "VALUE",
                help=f"{help} Default: {default}." if default else help,
                hidden=shown is not None and setting.name not in shown,
            )(command)
        return click.option("--config", metavar="FILE", help="A TOML file of settings.")(command)

    return with_flags


@click.command("settings")
@setting_flags(shown=())
@click.pass_context
def show_settings(context: click.Context, /, **own_flags: Any) -> None:
    """Print the settings in force, and where each came from. Secrets are hidden."""
    flags = context.find_root().params | {key: it for key, it in own_flags.items() if it}
    settings, given = Settings.read(**flags), configuring.given(Settings, flags)
    rows = []
    for setting in fields(Settings):
        value = as_text(getattr(settings, setting.name))
        source = given[setting.name].source if setting.name in given else "default"
        is_hidden = value and setting.metadata["secret"]
        rows.append((setting.name, "(hidden)" if is_hidden else value or "(none)", source))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, value, source in rows:
        click.echo(f"{name:{widths[0]}}  {value:{widths[1]}}  {source}")
    for warning in configuring.stray_variables(Settings):
        click.echo(f"Warning: {warning}", err=True)
