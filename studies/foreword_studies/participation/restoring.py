"""The studies of a restored folder, without those who have withdrawn since its backup."""

from contextlib import suppress
from pathlib import Path
from shutil import rmtree

from foreword.accounts import Keys
from foreword.backups.layout import DATABASE, SECRET
from foreword.backups.leaving_out import count_models, settle
from foreword.backups.ledger import Line, line_for
from foreword.backups.since import Since
from foreword.errors import ForewordError
from foreword.services import Services
from foreword_studies.participation import folders, leaving, training_consent
from foreword_studies.participation.fieldwork import Card, Fieldwork
from foreword_studies.speech.transcribing import Transcriber
from foreword_studies.store import people, records, rounds
from foreword_studies.store.rating_tables import Rater, RaterKey, Round
from foreword_studies.store.records import ERASED


def withdrawals(data: Path) -> list[Line]:
    """For a folder whose ledger has been lost, or could not be written."""
    lines: list[Line] = []
    for secret in (data / folders.STUDIES).glob(f"*/{SECRET}"):
        with suppress(OSError, ValueError, LookupError, TypeError, ForewordError):
            keys, ids = Keys(secret.parent), people.withdrawn_in(secret.with_name(DATABASE))
            lines += [line_for(keys, "participant", id) for id in ids]
    return lines


async def leave_out(home: Services, since: Since) -> None:
    for folder in folders.lasting(home.folder):
        if since.leaves_out(Keys(folder), "study"):
            rmtree(folder)
            continue
        fieldwork = Fieldwork(Card.read(folder), Services(home.settings, folder, home))
        try:
            await fieldwork.services.start()
            await fieldwork.load()
            models = count_models(fieldwork.services)
            await _leave_out_raters(fieldwork.services, since)
            await _leave_out_participants(fieldwork, Transcriber(home), since)
            await settle(fieldwork.services, since, models)
        finally:
            await fieldwork.services.close()


async def _leave_out_raters(services: Services, since: Since) -> None:
    run = services.writer.run
    for round in await run(records.load, Round):
        if since.leaves_out(services.keys, "round", round.id):
            await run(rounds.delete, round.id)
    keys = {(key.round_id, key.rater): key for key in await run(records.load, RaterKey)}
    for rater in await run(records.load, Rater):
        id = rounds.ledger_id(rater, keys.get((rater.round_id, rater.rater)))
        if since.leaves_out(services.keys, "rater", id):
            await run(rounds.erase_rater, rater.round_id, rater.rater)


async def _leave_out_participants(fieldwork: Fieldwork, idle: Transcriber, since: Since) -> None:
    keys = fieldwork.services.keys
    present = [person.id for person in fieldwork.people.values() if person.status not in ERASED]
    withdrawn = [id for id in present if since.leaves_out(keys, "participant", id)]
    await leaving.erase_withdrawn(fieldwork, idle, withdrawn)
    for id in set(present) - set(withdrawn):
        if fieldwork.people[id].agrees_to_training and since.leaves_out(keys, "consent", id):
            await training_consent.take_back(fieldwork, id)
    await leaving.expire(fieldwork, idle)
    since.left_out["expired"] += sum(fieldwork.people[id].status == "expired" for id in present)
