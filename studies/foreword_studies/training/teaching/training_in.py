"""Starting the targeted edit of a rule."""

import asyncio
from collections import defaultdict

from foreword.accounts import Account
from foreword.errors import BadInputError
from foreword.services import Services
from foreword.store import documents, learning, rules
from foreword.store.learning import Text
from foreword.trained.records import Version
from foreword_models.learning.passages import passage_of
from foreword_models.learning.rules import Rule
from foreword_models.tags import without_tags
from foreword_studies.training.gathering.material import Project
from foreword_studies.training.gathering.passages import Sieve
from foreword_studies.training.starting import check_can_start, start_edit
from foreword_studies.training.teaching import rule_examples
from foreword_studies.training.teaching.children import model_folder, worked_out
from foreword_studies.training.teaching.rule_examples import (
    Material,
    RuleExamples,
    Sentence,
    concerns,
)

SEGMENTS = 20_000


async def start(services: Services, account: Account, rule_id: str) -> Version:
    writer = services.writer
    stored = await writer.run(rules.get, account.id, rule_id)
    if not stored.wanted:
        raise BadInputError("Only a rule that says what to write instead can be trained in.")
    check_can_start(services)
    services.open_documents.save_all()
    texts = await writer.read(learning.latest_segments, stored.project_id, SEGMENTS)
    sieve = Sieve(Project(*await writer.read(learning.erased_digests, stored.project_id), []))
    languages, own = await asyncio.to_thread(_where_it_matters, stored.rule, texts, sieve)
    job = await writer.run(documents.heading, account.id, own[0].document)
    if not (folder := await model_folder(services, account.id, job)):
        raise BadInputError("No model is installed for this rule's documents. Open one first.")
    material = Material(stored.rule, languages, folder, own)
    made = await worked_out(rule_examples.__name__, material, RuleExamples, "the rule's examples")
    return await start_edit(services, account, stored.project_id, rule_id, languages, made)


def _where_it_matters(
    rule: Rule, texts: list[Text], sieve: Sieve
) -> tuple[tuple[str, str], list[Sentence]]:
    """A rule names no languages, so take those that have its words most, or else the latest."""
    groups = defaultdict[tuple[str, str], list[Sentence]](list)
    for it in texts:
        learned = passage_of(it.source, it.text, it.origins, True).text
        if (it.source or (it.text and not rule.source)) and sieve.passes(it.document_id, learned):
            plain = without_tags(it.source), without_tags(it.text)
            groups[it.source_lang, it.target_lang].append(
                Sentence(it.document_id, *plain, it.confirmed)
            )
    if not groups:
        raise BadInputError("This project has no text yet to train the rule in from.")
    return max(groups.items(), key=lambda group: sum(concerns(rule, each) for each in group[1]))
