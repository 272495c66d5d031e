"""`foreword models`"""

import re
from pathlib import Path

import click

from foreword.errors import BadInputError
from foreword.settings import Settings
from foreword_models.catalog.card import read_pairs
from foreword_models.catalog.shelf import Shelf


@click.group()
def models() -> None:
    """List, add and remove models."""


@models.command("list")
def list_models() -> None:
    """Show the installed models."""
    shelf = Shelf(Settings.read().models)
    for card in shelf.cards():
        size = shelf.size(card.name) / 1e6
        click.echo(f"{card.name}\t{card.kind}\t{card.pairs or '-'}\t{size:.0f} MB")
    for problem in shelf.damage():
        click.echo(problem, err=True)
    for name, problem in shelf.refusals().items():
        click.echo(f"{problem} To try again: foreword models add {name}", err=True)
    if not shelf.cards():
        click.echo("No models yet. Each downloads when a document first needs it.", err=True)


@models.command()
@click.argument("name_or_folder")
@click.option("--name", help="What to call a model from a folder. Default: the folder's name.")
@click.option("--pair", "pairs", multiple=True, help="Languages that it translates, such as en-fr.")
def add(name_or_folder: str, name: str | None, pairs: tuple[str, ...]) -> None:
    """Install a model from the Hugging Face hub, or from a CTranslate2 or Transformers folder."""
    from rich.console import Console
    from rich.progress import Progress

    from foreword_models.catalog.install import install

    wanted = read_pairs(pairs)
    shelf = Shelf(Settings.read().models)
    folder = Path(name_or_folder).resolve() if Path(name_or_folder).is_dir() else None
    name = (
        (name or re.sub(r"(?a)[^\w.-]+", "-", folder.name).strip(".-") or "model")
        if folder
        else name_or_folder
    )
    if folder and shelf.has(name):
        raise BadInputError(f"{name} is installed already. Remove it, or choose another --name.")
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("starting", total=100)

        def report(stage: str, percent: int) -> None:
            progress.update(task, description=stage, completed=percent)

        click.echo(install(shelf, name, report, folder, wanted).name)


@models.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete an installed model."""
    Shelf(Settings.read().models).remove(name)
