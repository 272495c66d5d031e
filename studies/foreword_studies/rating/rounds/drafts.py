"""A text as a file, a program or a study gives it, and the items that it becomes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from random import Random
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from foreword.errors import BadInputError
from foreword.limits import NAME_CHARACTERS
from foreword.text.sentences import split_source
from foreword_models.tags import TAG, tag_kind, tag_number, without_tags
from foreword_models.words import LETTER, WORD, Span
from foreword_studies.rating.rounds import limits
from foreword_studies.rating.rounds.known import read_answer
from foreword_studies.rating.scheme import Mark
from foreword_studies.store.rating_tables import Item, Role, Round

_BRACKETED = re.compile(r"\[\[([^][\n]+)\]\]")
TELLING_LETTERS = 4
"""A focus word that is drawn by lot has so many, where the text has such a word."""


class Draft(Struct, forbid_unknown_fields=True):
    text: str
    id: str | int = ""
    source: str = ""
    system: str | None = None
    family: str = ""
    author: str | None = None
    facts: tuple[str, ...] = ()
    focus: str | Span | None = None
    answer: str | tuple[Mark, ...] | None = None
    role: Role | None = None


class Traced(Draft):
    """One whose origin the server knows. No request can claim that."""

    place: str = ""
    participant_id: str | None = None
    document_id: str | None = None
    segment: int | None = None


def items_of(
    drafts: Sequence[Draft], round: Round, focus_words: Sequence[str], random: Random
) -> list[Item]:
    items: list[Item] = []
    names: set[str] = set()
    wanted, characters = {word.casefold() for word in focus_words}, 0
    for number, draft in enumerate(drafts, 1):
        try:
            for item in _items(draft, str(draft.id or number), round, wanted, random):
                if item.name in names:
                    raise BadInputError(f"Another text has the id “{item.name[:100]}” too.")
                names.add(item.name)
                characters += len(item.text) + len(item.source)
                items.append(replace(item, item=len(items) + 1))
        except BadInputError as error:
            place = draft.place if isinstance(draft, Traced) else f"Item {number:,}"
            raise BadInputError(f"{place}: {error}") from None
        if len(items) > limits.ITEMS:
            raise BadInputError(f"A round may have {limits.ITEMS:,} items. Take a sample.")
        if characters > limits.ROUND_CHARACTERS:
            raise BadInputError(
                f"A round may have {limits.ROUND_CHARACTERS:,} characters. Take a sample."
            )
    items = _with_one_spelling(items)
    return _with_known_pairs(items) if round.scheme.task == "pairwise" else items


def readable(text: str) -> str:
    """A placeholder stands for words, so it is shown as {1}. Other tags are left out."""

    def shown(tag: re.Match[str]) -> str:
        return f"{{{tag_number(tag[0])}}}" if tag_kind(tag[0]) == "placeholder" else tag[0]

    return without_tags(TAG.sub(shown, text))


def _items(
    draft: Draft, name: str, round: Round, focus_words: set[str], random: Random
) -> Iterator[Item]:
    task, text, source = round.scheme.task, readable(draft.text), readable(draft.source)
    if not text.strip():
        raise BadInputError("The text is empty.")
    if max(len(text), len(source), sum(map(len, draft.facts))) > limits.TEXT_CHARACTERS:
        raise BadInputError(f"A text may have {limits.TEXT_CHARACTERS:,} characters.")
    if max(len(draft.system or ""), len(draft.author or "")) > NAME_CHARACTERS:
        raise BadInputError(f"A system or an author may have {NAME_CHARACTERS} characters.")
    has_answer = draft.answer not in (None, "")
    family = draft.family or (source and blake2b(source.encode(), digest_size=6).hexdigest())
    item = Item(
        *(round.id, 0, name, text, draft.role or ("known" if has_answer else "rating")),
        *(source, family, draft.system or None),
        author=draft.author or None,
    )
    if isinstance(draft, Traced):
        origin = {key: getattr(draft, key) for key in ("participant_id", "document_id", "segment")}
        item = replace(item, **origin)
    if task == "facts":
        item = replace(item, facts=_facts(draft.facts, source, round.source_lang))
    if item.role != "rating" and not has_answer and task != "pairwise":
        raise BadInputError(f"A text whose role is {item.role} needs its answer.")
    for each in _focused(item, draft, focus_words, random) if task == "importance" else [item]:
        if draft.answer is not None and has_answer:
            answer = read_answer(round.scheme, each, draft.answer)
            yield replace(each, answer=answer, answer_by="file")
        else:
            yield each


def _facts(given: Sequence[str], source: str, language: str | None) -> tuple[str, ...]:
    facts = given or [sentence.source for sentence in split_source(source, language or "en")]
    if not facts:
        raise BadInputError("Checking facts needs `facts`, or a `source` whose sentences they are.")
    if len(facts) > limits.FACTS:
        raise BadInputError(f"A text may have {limits.FACTS} facts. Rate segments, or list fewer.")
    return tuple(facts)


def _focused(item: Item, draft: Draft, wanted: set[str], random: Random) -> Iterator[Item]:
    if not item.source:
        raise BadInputError("Marking the words that matter needs a `source`.")
    words = list(WORD.finditer(item.text))
    if isinstance(focus := draft.focus, tuple):
        if not 0 <= focus[0] < focus[1] <= len(item.text):
            raise BadInputError("The focus lies outside the text.")
        yield replace(item, focus=focus)
    elif focus:
        word, _, count = focus.partition("#")
        spans = [found.span() for found in words if found[0].casefold() == word.casefold()]
        spans = spans or _parts_of_words(item.text, word)
        if not 1 <= (place := int(count) if count.isdecimal() else 1) <= len(spans):
            raise BadInputError(f"The focus “{focus[:100]}” is not a word of the text.")
        yield replace(item, focus=spans[place - 1])
    elif not item.participant_id and (found := _BRACKETED.search(item.text)):
        text = _BRACKETED.sub(r"\1", item.text)
        yield replace(item, text=text, focus=(found.start(), found.start() + len(found[1])))
    elif wanted:
        for found in (found for found in words if found[0].casefold() in wanted):
            yield replace(item, name=f"{item.name} @{found.start()}", focus=found.span())
    elif words:
        telling = [found for found in words if len(found[0]) >= TELLING_LETTERS]
        yield replace(item, focus=random.choice(telling or words).span())


def _parts_of_words(text: str, wanted: str) -> list[Span]:
    """Such as the noun of “l'infirmière”, or a word of a script without spaces."""
    found = re.finditer(rf"(?<!{LETTER}){re.escape(wanted)}(?!{LETTER})", text, re.IGNORECASE)
    return [each.span() for each in found if each[0].strip()]


def folded(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def _with_one_spelling(items: list[Item]) -> list[Item]:
    """Mia and mia are one author, or one of them would be given the other's text."""
    systems: dict[str, str] = {}
    for system in dict.fromkeys(it.system for it in items if it.system and not it.participant_id):
        if (twin := systems.setdefault(folded(system), system)) != system:
            raise BadInputError(
                f"The systems “{twin}” and “{system}” look like one. Spell them alike."
            )
    authors: dict[str, str] = {}
    return [
        replace(it, author=authors.setdefault(folded(it.author), it.author)) if it.author else it
        for it in items
    ]


def _with_known_pairs(items: list[Item]) -> list[Item]:
    """The one with the answer gets the other of its family and role as its rival."""
    together = defaultdict(list)
    for item in items:
        if item.role != "rating" or item.answer:
            together[item.family, item.role].append(item)
    for pair in together.values():
        keyed = [item for item in pair if item.answer]
        if len(pair) != 2 or not keyed or pair[0].role == "rating":
            raise BadInputError(
                f"“{pair[0].name[:100]}”: a known pair is two texts with one `family` of their "
                "own and the same `role`, known or qualification. One has the answer “better”."
            )
        first, second = pair if keyed[0] is pair[0] else reversed(pair)
        items[first.item - 1] = replace(first, rivals=(second.item,))
        items[second.item - 1] = replace(second, answer=None, answer_by=None)
    return items
