"""The page that tells whoever receives an export what it is."""

import json
import re
from importlib.metadata import version

from foreword.clock import real_now
from foreword.meanings import meaning
from foreword.store.workshop import Connection
from foreword_studies.exporting.orders import Order
from foreword_studies.exporting.terms import MASK
from foreword_studies.store import exports
from foreword_studies.store.exports import Written

_FULL = """\
This is personal data. It holds everybody who had not withdrawn, whether or not they agreed to
publication, and nothing is redacted. Delete it when the study's retention period ends, and make it
again if somebody withdraws. The study's file has its completion codes and return addresses.
{recruits}
Times are UTC."""
_PUBLIC = f"""\
This holds only the participants who agreed to publication, and every measure is computed from
their published rows. So figures can differ from those of a report on the whole study.

- All ids are new, and people are numbered at random.
- Each person's times are moved so that they joined at 2000-01-01 00:00. Intervals are exact.
- `{MASK}` stands for one redacted character. Offsets are unchanged, so the events still replay.
- Left out: audio, transcripts, experimenters' notes and accounts, recruitment ids, devices, grounds
  for exclusion, completion codes, look-up queries, feedback's words and events that came late.
- In rating rounds, raters and items are numbered at random, and each judgement is moved to begin at
  2000-01-01 00:00. Rated texts, comments, guidelines and worked-out results are left out. A
  participant's text is in `segments`, by its `document_id`."""
_FILES = {
    "dictionary.csv": "Each column's type and meaning",
    "parquet/": "Each table, exactly",
    "study.duckdb": "The same tables, for DuckDB 1.0 or later",
    "csv/": "The same in UTF-8. Text that begins with `=`, `+`, `-`, `@`, a tab or an apostrophe "
    "has one more apostrophe before it, so that a spreadsheet does not run it",
    "read.R": 'After `source("read.R")`, `read_study(".", "events")` reads a CSV table with its '
    "types, and without those apostrophes",
    "audio/": "Each recording, named by the participant's `label` and its number in `recordings`",
    "study/": "Each version of the study",
}


def text(
    db: Connection, order: Order, tables: list[Written], names: list[str], lost: list[str]
) -> str:
    wanted, versions = order.wanted, exports.versions(db)
    title = json.loads(versions[-1][3])["title"] if versions else "Ratings"
    recruits = "It has no recruitment ids, unless a participant typed theirs."
    if wanted.recruitment_ids:
        recruits = "The table `recruits` says who each participant is."
    files = (
        f"| `{start}` | {about} |"
        for start, about in _FILES.items()
        if any(name.startswith(start) for name in names)
    )
    pinned = (
        f"- Version {number} of the study is pinned to {model} at {revision}"
        for number, *_, models in versions
        for model, revision in json.loads(models).items()
    )
    lines = [
        f"# {' '.join(title.split())}\n",
        f"Exported on {real_now():%Y-%m-%d} by Foreword {version('foreword')}, "
        f"with DuckDB {version('duckdb')}.\n",
        _PUBLIC if wanted.public else _FULL.format(recruits=recruits),
        "\nOffsets count code points from 0. `participants.simulated` marks rehearsed people.",
        *("\n| File | Holds |\n|---|---|", *files),
        *(f"\n`{name}` was missing from the server's data folder." for name in lost),
        "\n## Models\n",
        *([*pinned, *(f"- Used: `{model}`" for model in exports.models(db))] or ["None."]),
        "\n## Tables\n\n| Table | Rows | Holds |\n|---|---|---|",
        *(f"| `{table.name}` | {table.rows:,} | {_gist(table.name)} |" for table in tables),
    ]
    return "\n".join(lines) + "\n"


def _gist(table: str) -> str:
    return re.split(r"(?<=\.) ", meaning(table).about)[0].replace("|", "\\|")
