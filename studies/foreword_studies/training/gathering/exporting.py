"""Examples as the JSON Lines that TRL's trainers read."""

from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from foreword_studies.training.example import Example

Dataset = Literal["sft", "dpo"]


def jsonl(examples: Iterable[Example], dataset: Dataset) -> Iterator[bytes]:
    """Line by line. `sft` has the texts, and `dpo` each pair that has both its sides.

    TRL's models only continue a text, so a source and a line break come before its translation.
    A single word is no example for `sft`, whose trainer would teach that the text ends there.
    """
    for each in examples:
        prompt = f"{each.source}\n{each.before}"
        if dataset == "sft" and each.kind == "text":
            sides = {"completion": each.chosen}
        elif dataset == "dpo" and each.chosen and each.rejected:
            sides = {"chosen": each.chosen, "rejected": each.rejected}
        else:
            continue
        extras = {"weight": float(each.weight), "kind": each.kind, "source": each.source}
        yield msgspec.json.encode({"prompt": prompt, **sides, **extras}) + b"\n"
