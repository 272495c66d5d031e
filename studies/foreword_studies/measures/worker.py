"""The child process that derives. It answers each line of documents with a line of rows."""

import gc
from collections import defaultdict
from typing import Any

from foreword_studies.measures.material import Material
from foreword_studies.measures.texts import derive
from foreword_studies.workers import serve


def derive_all(materials: list[Material]) -> dict[str, list[dict[str, Any]]]:
    tables = defaultdict(list)
    for material in materials:
        for table, row in derive(material):
            tables[table].append(row | {"document_id": material.document_id})
    return tables


def _answer(materials: list[Material]) -> dict[str, list[dict[str, Any]]]:
    gc.collect(0)
    return derive_all(materials)


if __name__ == "__main__":
    gc.disable()  # Once a batch is enough: most of what it would visit lies in caches.
    serve(list[Material], _answer)
