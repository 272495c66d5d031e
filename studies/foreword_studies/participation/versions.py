"""A study's versions, and the models that each is pinned to."""

import asyncio
import logging
from collections.abc import Collection

from foreword.accounts import Account
from foreword.accounts.model_rights import NO_TRAINED_REVISER
from foreword.clock import real_now
from foreword.editing.protocol import HALTED
from foreword.errors import BadInputError
from foreword.services import Services
from foreword.state_tables import solved_tables
from foreword_models.assist import is_trained
from foreword_models.errors import ModelError
from foreword_studies.design.reading import Loaded
from foreword_studies.design.study import Study
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import records
from foreword_studies.store.tables import StudyFile, Version

logger = logging.getLogger(__name__)


async def pin_models(home: Services, account: Account, study: Study) -> dict[str, str]:
    """Gets each ready, so that no participant is the first to find that one does not serve."""
    await home.lineup.settled()
    _check_trained(home, account, study)
    revisions = {}
    for name in study.models:
        home.models.prepare(name)
        revisions[name] = (await home.models.model(name)).engine.card.revision
    for label, task in study.tasks.items():
        for assist in (study.assist_for(label, condition) for condition in study.conditions):
            await asyncio.to_thread(solved_tables, assist.tables, home.settings.data)
            if assist.model and assist.mode != "off":
                card = (await home.models.model(assist.model)).engine.card
                card.prompt_for(task.source_lang, task.target_lang)
    return revisions


def _check_trained(home: Services, account: Account, study: Study) -> None:
    assists = [study.assist_for(task, name) for task in study.tasks for name in study.conditions]
    if any(is_trained(assist.revision_model) for assist in assists):
        raise BadInputError(NO_TRAINED_REVISER)
    for name in {assist.model for assist in assists if assist.model and is_trained(assist.model)}:
        if problem := home.lineup.refusal(account, name):
            raise BadInputError(problem)
        if home.lineup.get(account, name)[0].scope == "team":
            raise BadInputError(
                f"{name} learned from text that was given for colleagues only, so no participant "
                "may be served by it. Name another model."
            )


def lost_model(services: Services, version: Version) -> str | None:
    """No other model takes a retired one's place, since that would change the condition."""
    for name in version.models:
        if is_trained(name) and name not in services.models.trained:
            known = services.lineup.find(name)
            why = f", because {known.retired_because}" if known and known.retired_because else ""
            return (
                f"Version {version.version} is pinned to {name}, which was retired{why}. Its "
                "participants cannot go on, and nobody can join. Add the study again with another "
                "model: newcomers then join a new version."
            )
    return None


def apology(version: Version) -> str:
    """For a participant, who is not told of any model."""
    return (
        "The study has had to stop, through no fault of yours. What you have done is saved. "
        f"Please tell {version.definition.contact}, also if you are to be paid."
    )


def halt_without_models(fieldwork: Fieldwork, released: Collection[str]) -> None:
    """Closes the sockets of those whose model is retired. Their browsers keep what is unsent."""
    services = fieldwork.services
    for number, version in fieldwork.versions.items():
        if not version.models.keys().isdisjoint(released) and lost_model(services, version):
            fieldwork.models.pop(number, None)
            for person_id, sitting in list(fieldwork.sittings.items()):
                if fieldwork.people[person_id].version == number and sitting.run.document_id:
                    services.open_documents.evict(sitting.run.document_id, HALTED)


def model_trouble(services: Services, version: Version) -> str | None:
    """Why its conditions cannot be served as they were pinned, in words for the experimenter."""
    if lost := lost_model(services, version):
        return lost
    for name in version.models:
        if (status := services.models.status(name)) and status.problem:
            return status.problem
    return swapped_model(services, version)


def swapped_model(services: Services, version: Version) -> str | None:
    for name, revision in version.models.items():
        if (card := services.models.card(name)) and card.revision != revision:
            return (
                f"Version {version.version} is pinned to {name} at {revision[:12]}, and "
                f"{card.revision[:12]} is installed. Restore that, or add the study again."
            )
    return lost_model(services, version)


def models_are_ready(fieldwork: Fieldwork, number: int) -> bool:
    """Starts to load that version's. A participant is not told which model is at fault."""
    services, version = fieldwork.services, fieldwork.versions[number]
    if lost_model(services, version):
        raise ModelError(apology(version))
    if trouble := model_trouble(services, version):
        logger.error("%s", trouble)
        for name in version.models:
            services.models.forget_failure(name, refusal=False)
        contact = version.definition.contact
        raise ModelError(f"The study cannot go on just now. Try again, or tell {contact}.")
    for name in version.models:
        services.models.prepare(name)
    statuses = map(services.models.status, version.models)
    are_ready = all(status and status.stage == "ready" for status in statuses)
    if (held := fieldwork.models.get(number)) is None or (held.done() and not are_ready):
        loading = map(services.models.model, version.models)
        fieldwork.models[number] = asyncio.gather(*loading, return_exceptions=True)
    return are_ready


async def record(fieldwork: Fieldwork, loaded: Loaded, models: dict[str, str]) -> None:
    """A version that nobody has joined is replaced, and the same study again changes nothing."""
    writer = fieldwork.services.writer
    async with fieldwork.lock:
        number = max([1, *fieldwork.versions])
        if any(person.version == number for person in fieldwork.people.values()):
            latest = fieldwork.latest
            stored = await writer.run(records.load, StudyFile, version=number)
            as_before = (latest.toml, latest.models, {file.name: file.data for file in stored})
            if as_before == (loaded.text, models, loaded.files):
                return
            number += 1
        await fieldwork.save(
            Version(number, real_now(), loaded.file_name, loaded.text, loaded.study, models),
            *(StudyFile(number, name, data) for name, data in loaded.files.items()),
        )
        for file in await writer.run(records.load, StudyFile, version=number):
            if file.name not in loaded.files:
                await writer.run(records.remove, StudyFile, version=number, name=file.name)
        is_open = fieldwork.card.is_open or fieldwork.card.is_imported
        named = {name for version in fieldwork.versions.values() for name in version.models}
        fieldwork.change_card(
            title=loaded.study.title,
            is_open=is_open,
            is_imported=False,
            trained_models=sorted(filter(is_trained, named)),
        )


async def copy_latest(source: Fieldwork, copy: Fieldwork) -> None:
    if not copy.versions:
        latest = source.latest
        files = await source.services.writer.run(records.load, StudyFile, version=latest.version)
        await copy.save(latest, *files)
