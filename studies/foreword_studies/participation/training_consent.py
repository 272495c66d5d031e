"""Whose text a study's model may learn from."""

import asyncio

from msgspec import structs

from foreword.errors import BadInputError
from foreword.trained.records import Scope
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import people


def study_scope(fieldwork: Fieldwork, simulated: bool = False) -> Scope:
    """Real people or simulated ones, never both. A box that had to be ticked is no consent."""
    if fieldwork.is_preview:
        raise BadInputError("No model is trained on a preview. Choose the study itself.")
    asking = {
        number
        for number, version in fieldwork.versions.items()
        if version.definition.consent.training == "optional"
    }
    if not asking:
        raise BadInputError(
            "This study does not ask its participants whether a model may learn from their text. "
            'Put training = "optional" under [consent] in its file. That holds for those who join '
            "from then on."
        )
    willing = tuple(
        person.id
        for person in fieldwork.people.values()
        if person.simulated == simulated
        and person.version in asking
        and person.agrees_to_training
        and not person.excluded
    )
    return Scope("rehearsal" if simulated else "study", fieldwork.id, fieldwork.card.owner, willing)


async def take_back(fieldwork: Fieldwork, participant_id: str) -> None:
    """They stay in the study. By the time that this returns, no model has learned from them."""

    async def commit() -> None:
        await asyncio.to_thread(fieldwork.services.ledger.note, "consent", participant_id)
        async with fieldwork.lock:
            person = structs.replace(fieldwork.people[participant_id], agrees_to_training=False)
            await fieldwork.services.writer.run(people.end_training_consent, person)
            fieldwork.remember(person)
        await fieldwork.services.trained.erased()

    await asyncio.shield(commit())  # A page that closes cannot call the commit back.
