"""The child process that drafts. It keeps no vector and writes no remark to any file.

It answers one line of JSON with lines of progress, and then with rows by table.
"""

import secrets
import sys
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import msgspec

from foreword_models.catalog.install import install
from foreword_models.catalog.shelf import Shelf
from foreword_models.engines.embedder import Embedder
from foreword_models.errors import ModelError
from foreword_studies.coding.drafting.draft import Draft, draft
from foreword_studies.coding.drafting.errand import Errand, News


def work(errand: Errand) -> dict[str, list[dict[str, Any]]]:
    def report(stage: str, percent: int) -> None:
        _say(News(stage, percent))

    shelf = Shelf(Path(errand.shelf))
    if (card := install(shelf, errand.model, report)).kind != "embedding":
        raise ModelError(f"{card.name} is for {card.kind}. Choose an embedding model.")
    texts = [text for _, text in errand.remarks]
    made = draft(texts, Embedder(shelf.folder(card.name)), errand.themes, report)
    return _tables(made, errand.remarks, f"{card.name}@{card.revision[:12]}")


def _tables(
    made: Draft, remarks: list[tuple[str, str]], model: str
) -> dict[str, list[dict[str, Any]]]:
    ids = {entry: secrets.token_hex(6) for entry in made.entries}
    by_text = defaultdict(list)
    for id, text in remarks:
        by_text[text].append(id)
    return {
        "codes": [
            {"id": id, "parent": entry.parent and ids[entry.parent], "position": n, "model": model}
            for n, (entry, id) in enumerate(ids.items(), 1)
        ],
        "code_terms": [
            {"code": id, "rank": rank, "term": term, "remark": remark}
            for entry, id in ids.items()
            for rank, (term, texts) in enumerate(entry.terms.items(), 1)
            for text in texts
            for remark in by_text[text]
        ],
        "drafted_remarks": [
            {"remark": remark, "code": entry and ids[entry], "apart": apart, "centrality": central}
            for text, (entry, apart, central) in made.places.items()
            for remark in by_text[text]
        ],
    }


def _say(news: News) -> None:
    assert sys.__stdout__
    sys.__stdout__.buffer.write(msgspec.json.encode(news) + b"\n")
    sys.__stdout__.buffer.flush()


if __name__ == "__main__":
    given = msgspec.json.decode(sys.stdin.buffer.readline(), type=Errand)
    try:
        with redirect_stdout(sys.stderr):  # Libraries print, and the parent expects only JSON.
            rows = work(given)
        _say(News("saving", tables={n: msgspec.json.encode(r).decode() for n, r in rows.items()}))
    except ModelError as failure:
        _say(News("failed", problem=str(failure)))
