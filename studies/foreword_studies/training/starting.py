"""From a wish to a job: training on all that a scope has, or on one correction."""

import asyncio
import os
from typing import Annotated

import msgspec

from foreword.accounts import Account
from foreword.errors import BadInputError
from foreword.services import Services
from foreword.trained import making
from foreword.trained.records import Version, pair_of
from foreword_models.errors import ModelError
from foreword_studies.training import running
from foreword_studies.training.example import Place
from foreword_studies.training.fitting.recipe import EDIT, Loss, Recipe, check_installed
from foreword_studies.training.gathering.asking import gather
from foreword_studies.training.gathering.gathered import Gathered
from foreword_studies.training.general import general_text
from foreword_studies.training.holding_out import hold_out, spare, text_of
from foreword_studies.training.job import LEARNED, Edit, Job
from foreword_studies.training.progress import read_if_whole
from foreword_studies.training.subjects import Naming, Subject, subject_of
from foreword_studies.training.teaching.rule_examples import RuleExamples

THREADS = max(1, min((os.cpu_count() or 1) // 2, 8))
"""Threads wait for each other, so some cores are left to those who type."""


class Wish(Naming):
    loss: Loss = Recipe().loss
    epochs: Annotated[int, msgspec.Meta(ge=1, le=100)] = Recipe().epochs


def missing_extra() -> str:
    try:
        check_installed()
    except ModelError as error:
        return str(error)
    return ""


async def start(subject: Subject, wish: Wish) -> Version:
    services = subject.services
    check_can_start(services)
    stock = await subject.stock(wish.languages)
    base, languages = subject.base(stock, wish.model), stock.languages
    general = general_text(*languages, services.settings.data)
    recipe = Recipe(loss=wish.loss, epochs=wish.epochs, threads=THREADS)
    rival = subject.in_use(stock.pair)
    folders = [services.models.folder(each.name) for each in (base, rival or base)]
    version, material = await making.begin(services, subject.scope, stock.pair, base, recipe)

    def job_of(gathered: Gathered) -> Job:
        learned = read_if_whole(folders[1] / LEARNED, set[Place]) or set()
        held = hold_out(gathered.examples, learned)
        given = recipe, gathered.examples, held.typed, general, held.examples, held.by_document
        return Job(str(folders[0]), str(folders[1]), stock.source_lang, stock.target_lang, *given)

    async def prepare() -> Job:
        # From now on it would be retired, but consent may have ended just before it began.
        now = await subject_of(services.home, subject.account, wish)
        if not set(subject.scope.people) <= set(now.scope.people):
            raise BadInputError("Somebody has just taken back their consent. Start again.")
        gathered = await gather(services, subject.order(stock, material, base))
        job = await asyncio.to_thread(job_of, gathered)
        await making.narrow(services, version.name, gathered.documents + gathered.collections)
        return job

    await running.launch(services, version.name, prepare)
    return version


async def start_edit(
    services: Services,
    account: Account,
    project_id: str,
    rule_id: str,
    languages: tuple[str, str],
    examples: RuleExamples,
) -> Version:
    """Train one rule in, on top of the model in use."""
    check_can_start(services)
    subject = await subject_of(services, account, Naming(project_id))
    pair = pair_of(*languages)
    if (parent := subject.in_use(pair)) and not parent.is_of(subject.scope):
        raise BadInputError(
            "This project uses a model of the team's or of a study's, and a correction is trained "
            "only into the project's own. The rule holds all the same."
        )
    base = subject.base(await subject.stock(pair or "writing"), parent.base if parent else "")
    general = general_text(*languages, services.settings.data)
    folders = [str(services.models.folder(each.name)) for each in (base, parent or base)]
    recipe = msgspec.structs.replace(EDIT, threads=THREADS)
    about = subject.scope, pair, base, recipe, parent.name if parent else None, [rule_id]
    version, _ = await making.begin(services, *about)

    async def prepare() -> Job:
        await making.narrow(services, version.name, examples.documents)
        typed, others = spare(examples.written)
        edit = Edit(others + examples.drafted, examples.trial)
        given = recipe, examples.taught, [text_of(each) for each in typed], general
        source_lang, target_lang = languages
        return Job(folders[0], folders[1], source_lang, target_lang, *given, edit=edit)

    await running.launch(services, version.name, prepare)
    return version


def check_can_start(services: Services) -> None:
    if problem := missing_extra():
        raise BadInputError(problem)
    running.check_free(services)
