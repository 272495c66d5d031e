"""`foreword train`"""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from foreword.errors import BadInputError, ForewordError
from foreword.settings import Settings

if TYPE_CHECKING:
    import httpx

RUNS = "/api/training/runs"
ASKING_SECONDS = 0.5
TELLING_SECONDS = 10
"""Between two lines on one stage, where they cannot overwrite each other."""


@click.command()
@click.option("--project", help="Its name or id. Default: the owner's default project.")
@click.option("--team", is_flag=True, help="On the projects that people gave to the team.")
@click.option("--study", help="On the text of this study's participants who agreed.")
@click.option("--simulated", is_flag=True, help="With --study: on its simulated people instead.")
@click.option("--languages", help="Such as en-fr, or writing. Default: what there is most of.")
@click.option("--model", help="The installed model to start from. Default: the documents' own.")
@click.option("--loss", help="likelihood, unlikelihood or dpo. Default: the best in our trials.")
@click.option("--epochs", type=int, help="How often it reads the examples.")
@click.option("--use", is_flag=True, help="If it passes, use it at once.")
@click.option("--resume", is_flag=True, help="Go on with the latest run that was stopped.")
@click.option(
    "--export",
    type=click.Path(file_okay=False, path_type=Path),
    help="Train nothing, and write sft.jsonl and dpo.jsonl in this folder.",
)
def train(use: bool, resume: bool, export: Path | None, **options: Any) -> None:
    """Train a model on what people wrote. If it proves better, prints its name last."""
    from foreword.cli.reaching import some_server

    wish = {
        name: value for name, value in options.items() if value is not None and value is not False
    }
    naming = {name: value for name, value in wish.items() if name not in ("loss", "epochs")}
    if resume and (export or wish.keys() & {"loss", "epochs", "model", "languages"}):
        raise click.UsageError("--resume goes on as the run began, so name only whose it is.")
    with some_server(Settings.read()) as server:
        if export:
            return _export(server, naming, export)
        run = None
        try:
            run = _resume(server, naming) if resume else server.post(RUNS, json=wish).json()
            _tell(f"Training {run['name']}. Ctrl+C stops it, and --resume goes on.")
            run = _follow(server, run)
        except KeyboardInterrupt:
            _stop(server, naming, run)
            _tell("\nStopped. To go on, add --resume.")
            sys.exit(130)
        for finding in run["findings"]:
            _tell(finding)
        if run["state"] != "offered":
            raise ForewordError(_why_not(run))
        if use:
            server.post(f"/api/trained-models/{run['id']}/use")
        _tell("It is now in use." if use else "It has passed. Use it on the Training page.")
    return click.echo(run["name"])


def _resume(server: "httpx.Client", naming: dict[str, Any]) -> Any:
    if not (runs := server.get(RUNS, params=naming).json()):
        raise BadInputError("No run is waiting to be resumed. Start one, without --resume.")
    return server.post(f"{RUNS}/{runs[0]['id']}/resume").json()


def _follow(server: "httpx.Client", run: Any) -> Any:
    told, stage, overwrites = 0.0, None, sys.stderr.isatty()
    while run["state"] == "running":
        if overwrites:
            click.echo(f"\r{run['news']:78}", nl=False, err=True)
        elif run["progress"]["stage"] != stage or time.monotonic() - told >= TELLING_SECONDS:
            _tell(run["news"])
            told, stage = time.monotonic(), run["progress"]["stage"]
        time.sleep(ASKING_SECONDS)
        run = server.get(f"{RUNS}/{run['id']}").json()
    click.echo(f"\r{'':78}\r" * overwrites, nl=False, err=True)
    return run


def _stop(server: "httpx.Client", naming: dict[str, Any], run: Any) -> None:
    import httpx

    # A server that this command started has had the Ctrl+C too.
    with suppress(httpx.TransportError, BadInputError):
        for each in [run] if run else server.get(RUNS, params=naming).json():
            server.post(f"{RUNS}/{each['id']}/stop")


def _why_not(run: Any) -> str:
    return {
        "refused": f"The new model is not offered. {run['news']}",
        "stopped": "Somebody has stopped the run. To go on, add --resume.",
        "failed": f"{run['news']} To try again from there, add --resume.",
    }.get(run["state"], str(run["news"]))


def _export(server: "httpx.Client", naming: dict[str, Any], folder: Path) -> None:
    for dataset in ("sft", "dpo"):
        lines = server.get("/api/training/data", params=naming | {"dataset": dataset}).content
        folder.mkdir(parents=True, exist_ok=True)
        (path := folder / f"{dataset}.jsonl").write_bytes(lines)
        click.echo(f"{path}: {len(lines.splitlines()):,} examples")


def _tell(news: str) -> None:
    click.echo(news, err=True)
