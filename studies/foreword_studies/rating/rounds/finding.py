"""Adding a round to a study, and finding it again."""

import asyncio

from foreword.accounts import matches
from foreword.errors import BadInputError, NotFoundError
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.rounds import limits
from foreword_studies.rating.rounds.panel import Panel
from foreword_studies.rating.rounds.roll import NO_RATER, read
from foreword_studies.store import records, rounds
from foreword_studies.store.rating_tables import Round
from foreword_studies.store.records import ERASED
from foreword_studies.store.rounds import Contents
from foreword_studies.web.common import Connection, own_study, studies_of


async def add_round(fieldwork: Fieldwork, contents: Contents) -> Panel:
    """All or nothing."""
    writer = fieldwork.services.writer

    async def add() -> Panel:
        async with fieldwork.rating_lock:
            erased = {person.id for person in fieldwork.people.values() if person.status in ERASED}
            if any(item.participant_id in erased for item in contents.items):
                raise BadInputError("Somebody withdrew just now. Make the round again.")
            await check_room(fieldwork)
            panel = await asyncio.to_thread(Panel, fieldwork, contents, [])
            await writer.run(rounds.add, contents)
            fieldwork.panels[contents.round.id] = panel
            return panel

    return await asyncio.shield(add())


async def panel_of(fieldwork: Fieldwork, round_id: str) -> Panel:
    if round_id not in fieldwork.panels:
        async with fieldwork.rating_lock:
            if round_id not in fieldwork.panels:
                fieldwork.panels[round_id] = await read(Panel, fieldwork, round_id)
    panel = fieldwork.panels[round_id]
    await panel.refresh()
    return panel


async def check_room(fieldwork: Fieldwork) -> None:
    """Call with the lock held."""
    if len(await fieldwork.services.writer.read(records.load, Round)) >= limits.ROUNDS:
        raise BadInputError(f"A study may have {limits.ROUNDS} rounds. Delete one.")


async def own_round(connection: Connection, study_id: str, round_id: str) -> Panel:
    """For an experimenter."""
    return await panel_of(await own_study(connection, study_id), round_id)


async def by_secret(connection: Connection, alias: str, secret: str) -> tuple[Panel, str | None]:
    """For a rater, whose link is all the credential that they have. The open one names nobody."""
    round_id, _, key = secret.rpartition("-")
    panel = await panel_of(await studies_of(connection).by_alias(alias), round_id)
    panel = panel.trials.get(key, panel)
    if key not in panel.by_key and not matches(key, panel.open_key):
        raise NotFoundError(NO_RATER)
    return panel, panel.by_key.get(key)
