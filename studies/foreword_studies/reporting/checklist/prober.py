"""The child process that probes a model. It answers with counts, or with why it could not."""

import sys
from pathlib import Path

import msgspec

from foreword.clock import real_now
from foreword_models.catalog.card import Card
from foreword_models.catalog.shelf import Shelf
from foreword_models.errors import ModelError
from foreword_models.probing.probe import probe_installed
from foreword_studies.reporting.checklist.probing import Order
from foreword_studies.store.probes import Probe


def probed(order: Order) -> list[Probe]:
    shelf = Shelf(Path(order.shelf))
    if shelf.has(order.model) and Card.read(shelf.folder(order.model)).revision != order.revision:
        raise ModelError("It has changed since the study was added. Add the study again.")
    report = probe_installed(shelf, order.model, order.pair or None)
    return [
        Probe(
            model=order.model,
            revision=order.revision,
            pair=order.pair,
            measure=name,
            label=found.label,
            prompts=len(found.cases),
            bare=sum(case.bare.counted for case in found.cases),
            unguarded=found.unguarded.count if found.unguarded else None,
            guarded=found.guarded.count if found.guarded else None,
            signature=report.model,
            probed_at=real_now(),
        )
        for name, found in report.measures.items()
    ]


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # A library may print.
    answer: dict[str, object]
    try:
        answer = {"probes": probed(msgspec.json.decode(sys.stdin.buffer.readline(), type=Order))}
    except ModelError as error:
        answer = {"problem": str(error)}
    answers.write(msgspec.json.encode(answer) + b"\n")
    answers.flush()
