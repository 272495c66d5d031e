"""The child process that probes a model. It answers with counts, or with why it could not."""

from pathlib import Path

from foreword.clock import real_now
from foreword_models.assist import is_trained
from foreword_models.catalog.card import Card
from foreword_models.catalog.shelf import Shelf
from foreword_models.errors import ModelError
from foreword_models.probing.probe import probe_folder, probe_installed
from foreword_studies.reporting.checklist.probing import Order
from foreword_studies.store.probes import Probe
from foreword_studies.workers import PROBLEM, serve


def probed(order: Order) -> list[Probe]:
    shelf = Shelf(Path(order.shelf))
    if shelf.has(order.model) and Card.read(shelf.folder(order.model)).revision != order.revision:
        raise ModelError("It has changed since the study was added. Add the study again.")
    if not is_trained(order.model):
        report = probe_installed(shelf, order.model, order.pair or None)
    elif order.trained_folder:
        report = probe_folder(Path(order.trained_folder), order.model, order.pair or None)
    else:
        raise ModelError("It has been retired.")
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


def _answer(order: Order) -> dict[str, object]:
    try:
        return {"probes": probed(order)}
    except ModelError as error:
        return {PROBLEM: str(error)}


if __name__ == "__main__":
    serve(Order, _answer)
