"""Seeing and erasing what a project has learned."""

import asyncio

from foreword.errors import BadInputError
from foreword.references.notebook import Reach, corpus_of
from foreword.services import Services
from foreword.store import learning, projects, rules
from foreword.store.learning import BRIEF, Text
from foreword_models.learning.corpus import MAX_CHARACTERS
from foreword_models.learning.erasures import (
    LONGEST_PHRASE,
    Erasures,
    item_digest,
    sentence_digests,
)
from foreword_models.learning.inventory import Item, inventory
from foreword_models.learning.pieces import pieces


async def items(services: Services, project_id: str, erasures: Erasures) -> list[Item]:
    """Worked out afresh from the documents, by the code that learns from them."""
    services.open_documents.save_all()
    texts = await services.writer.run(learning.texts, project_id, MAX_CHARACTERS)
    return await asyncio.to_thread(_items, texts, erasures)


async def erase(services: Services, person: str, project_id: str, text: str) -> None:
    await services.writer.run(projects.get, person, project_id)
    if not 0 < len(pieces(text)) <= LONGEST_PHRASE:
        raise BadInputError(f"Name a word, or a phrase of up to {LONGEST_PHRASE} words.")
    await services.writer.run(learning.erase_item, project_id, item_digest(text))
    services.trained.follow_soon()
    services.cabinet.forget(project_id, "learned")


async def restore(services: Services, person: str, project_id: str) -> None:
    """Undoes each `erase`, and no `erase_all`."""
    await services.writer.run(projects.get, person, project_id)
    await services.writer.run(learning.restore_items, project_id)
    services.cabinet.forget(project_id, "learned")
    services.erase_soon()


async def erase_all(services: Services, person: str, project_id: str) -> None:
    """Every sentence that the project has now stops counting, and the person's rules go."""
    await services.writer.run(projects.get, person, project_id)
    await unlearn(services, project_id)
    await services.writer.run(rules.delete_all, person, project_id)
    services.cabinet.forget(project_id, "rules")
    services.erase_soon()


async def unlearn(services: Services, project_id: str, keep_briefs: bool = False) -> None:
    writer = services.writer
    services.open_documents.save_all()
    texts = await writer.run(learning.texts, project_id)
    if keep_briefs:
        texts = [text for text in texts if text.segment != BRIEF]
    digests = await asyncio.to_thread(_digests, texts)
    await writer.run(learning.erase_sentences, project_id, digests)
    services.cabinet.forget(project_id, "learned")


def _items(texts: list[Text], erasures: Erasures) -> list[Item]:
    by_languages: dict[tuple[str, str], list[Text]] = {}
    for text in texts:
        by_languages.setdefault((text.source_lang, text.target_lang), []).append(text)
    found: dict[tuple[str, str], Item] = {}
    for languages, own in by_languages.items():
        corpus = corpus_of(own, Reach(languages), erasures)
        corpus.catch_up()
        for item in inventory(corpus):
            if (known := found.setdefault(item[:2], item)) is not item:
                known.uses.update(item.uses)
    return sorted(found.values(), key=lambda item: -item.uses.total())


def _digests(texts: list[Text]) -> list[tuple[str, int]]:
    """Confirming a segment changes which of its words count, so both forms are erased."""
    return [
        (text.document_id, digest)
        for text in texts
        for passage in {Reach(("", "")).passage(text._replace(confirmed=c)) for c in (False, True)}
        for digest in sentence_digests(text.document_id, passage.text)
    ]
