"""The rules that are proposed to a person, from their own documents in one project."""

import asyncio
from collections import defaultdict

from foreword.services import Services
from foreword.store import documents, projects, rules
from foreword_models.learning.rules import key_of
from foreword_studies.training.gathering.asking import gather
from foreword_studies.training.gathering.gathered import Order
from foreword_studies.training.teaching.children import TURNS, model_folder
from foreword_studies.training.teaching.proposing import Proposal, digest, propose


async def proposed(services: Services, person: str, project_id: str) -> list[Proposal]:
    """Worked out afresh, so that deleting a document takes its evidence away."""
    writer = services.writer
    await writer.run(projects.get, person, project_id)
    by_languages = defaultdict[tuple[str, str], list[str]](list)
    for listing in await writer.run(documents.listings, person, project_id):
        by_languages[listing.source_lang or "", listing.target_lang or ""].append(listing.id)
    found: list[Proposal] = []
    for (source, target), ids in by_languages.items():
        job = await writer.run(documents.heading, person, ids[0])
        order = Order(ids, [], source, target, await model_folder(services, person, job))
        async with TURNS:
            gathered = await gather(services, order)
        given = gathered.corrections, gathered.examples, source, target or "en"
        found += await asyncio.to_thread(propose, *given)
    settled = set(await writer.run(rules.settled, project_id))
    stored = await writer.run(rules.all_of, person, project_id)
    ruled = {(key_of(each.unwanted), key_of(each.source)) for each in stored}
    return [
        each
        for each in found
        if digest(each.rule) not in settled
        and not any(
            (key_of(each.rule.unwanted), tie) in ruled for tie in ((), key_of(each.rule.source))
        )
    ]
