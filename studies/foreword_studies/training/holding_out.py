"""Which of the person's texts are kept from training, for the gate to try the model on."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from foreword.errors import BadInputError
from foreword_studies.simulation.typist import plain
from foreword_studies.training.example import Example, Place, place_of
from foreword_studies.training.keys import Text

FEWEST_CHARACTERS = 3000
FEWEST_TEXTS = 5
TRUSTED_SHARE = 0.75
"""Of the upper quartile of the weights."""
TYPED_CHARACTERS = 9000
"""However large the project. This is what bounds the gate's time."""
BESIDE_AN_EDIT = 3000
LONGEST_TYPED = 400
LONGEST_SOURCE = 1000
CONTEXT_CHARACTERS = 1000
ENOUGH_SHARE, MOST_SHARE = 0.1, 0.2
FEWEST_DOCUMENTS, ENOUGH_DOCUMENTS = 2, 5


class HeldOut(NamedTuple):
    examples: list[Example]
    typed: list[Text]
    """A sample of them."""
    by_document: bool


def shortfall(examples: Iterable[Example]) -> str:
    """Why there is too little to train on, or nothing."""
    texts = _fit_to_type(examples)
    characters = _size(texts)
    if characters >= FEWEST_CHARACTERS and len(texts) >= FEWEST_TEXTS:
        return ""
    return (
        f"There is too little text to train on: {characters:,} characters in {len(texts):,} "
        f"different segments or passages. It takes {FEWEST_CHARACTERS:,} characters in at least "
        f"{FEWEST_TEXTS}, and much more for a clear gain. Write or confirm more, and try again."
    )


def hold_out(examples: Sequence[Example], learned: Collection[Place] = ()) -> HeldOut:
    """Places that the model in use has `learned` would flatter it, so they come last."""
    if problem := shortfall(examples):
        raise BadInputError(problem)
    texts = _fit_to_type(examples)
    texts.sort(key=lambda each: (place_of(each) in learned, _lot(place_of(each))))
    total = _size(texts)
    wanted = min(TYPED_CHARACTERS, ENOUGH_SHARE * total)
    if origins := _documents(texts, learned, wanted):
        typed = _first_of([each for each in texts if each.origin in origins], TYPED_CHARACTERS)
        held = [each for each in examples if each.origin in origins]
    else:
        held = typed = _first_of(texts, min(TYPED_CHARACTERS, MOST_SHARE * total))
    return HeldOut(held, [text_of(each) for each in typed], bool(origins))


def spare(texts: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Beside a correction: those to type, and those to train with. A few would be all noise."""
    usable = sorted(_fit_to_type(texts), key=lambda each: _lot(each.chosen))
    characters = min(BESIDE_AN_EDIT, _size(usable) / 2)
    typed = _first_of(usable, characters) if characters >= BESIDE_AN_EDIT / 3 else []
    return typed, [each for each in usable if each not in typed]


def _first_of(texts: Iterable[Example], characters: float) -> list[Example]:
    """Until the typist has so many to type."""
    taken = []
    for text in texts:
        if characters <= 0:
            break
        taken.append(text)
        characters -= len(text_of(text).text)
    return taken


def text_of(example: Example) -> Text:
    """The start of it, with marks as the models write them."""
    before = example.before[-CONTEXT_CHARACTERS:]
    lead, whole = plain(before), plain(before + example.chosen[: 2 * LONGEST_TYPED])
    text = whole[len(lead) :]
    if len(text) > LONGEST_TYPED:
        text = text[:LONGEST_TYPED].rpartition(" ")[0] or text[:LONGEST_TYPED]
    return Text(example.source, text, lead)


def _fit_to_type(examples: Iterable[Example]) -> list[Example]:
    """Each text once. One that counts for little in training should not judge it either."""
    texts = [
        each
        for each in examples
        if each.kind == "text" and each.chosen.strip() and len(each.source) <= LONGEST_SOURCE
    ]
    weights = sorted(each.weight for each in texts)
    least = weights[len(weights) * 3 // 4] * TRUSTED_SHARE if weights else 0
    trusted = (each for each in texts if each.weight >= least and each.weight > 0)
    return list({(each.source, each.chosen): each for each in trusted}.values())


def _documents(texts: list[Example], learned: Collection[Place], wanted: float) -> set[str]:
    """None, unless a few can be spared whole."""
    by_origin = defaultdict(list)
    for text in texts:
        by_origin[text.origin].append(text)
    total, size, held = _size(texts), 0, set()
    for origin in sorted(by_origin, key=_lot):
        own = by_origin[origin]
        is_known = 2 * sum(place_of(each) in learned for each in own) > len(own)
        if not is_known and size + _size(own) <= MOST_SHARE * total:
            held.add(origin)
            size += _size(own)
        will_do = size >= wanted and len(held) >= FEWEST_DOCUMENTS
        if will_do and (len(held) >= ENOUGH_DOCUMENTS or size >= ENOUGH_SHARE * total):
            break
    return held if will_do else set()


def _size(texts: Iterable[Example]) -> int:
    return sum(len(text.chosen) for text in texts)


def _lot(thing: object) -> bytes:
    """By chance, but the same in every run."""
    return hashlib.sha256(repr(thing).encode()).digest()
