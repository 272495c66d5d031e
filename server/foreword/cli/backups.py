"""`foreword backup` and `foreword restore`"""

import signal
import sys
from pathlib import Path

import click

from foreword.settings import Settings

LEFT_OUT = {
    "participant": "Participants who withdrew",
    "expired": "Participants whose data is past its time",
    "rater": "Raters who withdrew, or were erased",
    "account": "Accounts that were removed",
    "study": "Studies that were deleted",
    "round": "Rating rounds that were deleted",
    "consent": "Consents to training that were withdrawn",
    "model": "Trained models that learned from any of these, or were unfinished",
    "credential": "Tokens, browsers and links that were revoked or used",
    "role": "Roles that were changed",
}
CANNOT_KNOW = (
    "Warning: no later ledger was found, so anybody who has withdrawn or been removed since this "
    "backup may be back, and revoked tokens may work. If you have a later ledger.txt or backup, "
    "restore again with --ledger FILE. If not, erase those people again."
)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE, once the new backup is whole.")
def backup(file: Path, overwrite: bool) -> None:
    """Write all data to FILE, whether or not the server is running."""
    from foreword.backups import layout
    from foreword.backups.making import back_up
    from foreword.cli.reaching import running_server
    from foreword_models.processes import lower_priority

    _tidy_up_when_stopped()
    lower_priority()
    settings = Settings.read()
    manifest = back_up(settings.data, running_server(settings), file, overwrite)
    studies = sum(name.endswith(f"/{layout.DATABASE}") for name in manifest.files)
    click.echo(
        f"{file} has the data as of {manifest.began_at:%Y-%m-%d %H:%M} UTC "
        f"({file.stat().st_size / 1e6:,.1f} MB; studies: {studies:,}). "
        "It is not encrypted, and holds everybody's text and the server's secret."
    )
    for path in layout.foreign_entries(settings.data):
        click.echo(f"Left out, since it is not the server's data: {path}", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--ledger",
    "ledgers",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A later ledger.txt, backup or data folder, to learn who has withdrawn since.",
)
@click.option(
    "--without-deleted",
    is_flag=True,
    help="Also leave out the studies, rounds and accounts that were deleted since.",
)
@click.option("--discard", is_flag=True, help="Erase what the data folder holds now.")
def restore(file: Path, ledgers: tuple[Path, ...], without_deleted: bool, discard: bool) -> None:
    """Put the backup FILE in the data folder, and set aside what is there. Stop the server first.

    Those who have withdrawn since the backup are left out.
    """
    from foreword.backups import restoring

    _tidy_up_when_stopped()
    settings = Settings.read()
    manifest, since, former = restoring.restore(
        settings, file, ledgers, not without_deleted, discard
    )
    click.echo(f"{settings.data} now has the data as of {manifest.began_at:%Y-%m-%d %H:%M} UTC.")
    if since.sources:
        click.echo("\n  ".join(["Withdrawals since then were looked up in:", *since.sources]))
    counts = [f"{words}: {n:,}" for kind, words in LEFT_OUT.items() if (n := since.left_out[kind])]
    click.echo("\n  ".join(["Left out:", *counts]) if counts else "Nothing was left out.")
    if since.undeleted:
        click.echo(
            f"Deleted studies, rounds and accounts that are back: {since.undeleted:,}. "
            "--without-deleted would leave them out."
        )
    if former:
        click.echo(f"What it held is in {former}. No deletion reaches that, so remove it soon.")
    for doubt in [*since.doubts, *[CANNOT_KNOW] * (not since.sources)]:
        click.echo(doubt, err=True)


def _tidy_up_when_stopped() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
