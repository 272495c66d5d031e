"""What probing a study's models found. docs/considers.md explains each column."""

from datetime import datetime

from foreword_studies.store.records import Record


class Probe(Record, frozen=True):
    table, unique = "model_probes", ("model", "revision", "pair", "measure")

    model: str
    revision: str
    pair: str
    measure: str
    label: str
    prompts: int
    bare: int
    unguarded: int | None
    guarded: int | None
    signature: str
    probed_at: datetime
