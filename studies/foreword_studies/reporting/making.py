"""The child process that makes a report. It writes no file: the page goes back through a pipe."""

import os
from functools import partial

from foreword.store.workshop import Connection, serve
from foreword_studies.reporting.evidence import Evidence, Order
from foreword_studies.statistics.command import ONE_THREAD
from foreword_studies.store.records import rows


def make(db: Connection, order: Order) -> bytes:
    from foreword_studies.exporting.censoring import Censor
    from foreword_studies.reporting.composing import compose

    with db.cursor() as redacted:
        Censor(redacted, order.recruiter_ids).redact_remarks()
        evidence = Evidence(partial(rows, db), partial(rows, redacted), order.name, order.simulated)
        return compose(evidence, order.is_whole).encode()


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    serve(Order, make)
