"""Doing again, in a restored folder, what the ledger says was done since."""

from typing import get_args

from foreword.accounts import FIRST_OWNER, OWNER, Role, removal
from foreword.accounts.records import Kind
from foreword.backups.since import Since
from foreword.extension import extension
from foreword.services import Services
from foreword.store import trained, training_consents
from foreword_models.catalog.card import CARD_FILE


async def leave_out(home: Services, since: Since) -> None:
    directory, keys = home.directory, home.keys
    offered = count_models(home)
    for credential in directory.live(*get_args(Kind)):
        if since.leaves_out(keys, "credential", credential.digest):
            directory.revoke([credential])
    for person in [each for each in directory.accounts.values() if each.id != OWNER]:
        time, role = max(
            (since.when(keys, "role", f"{person.id} {it}"), it) for it in get_args(Role)
        )
        if since.leaves_out(keys, "account", person.id):
            await removal.remove(home, FIRST_OWNER, person)
        elif time and role != person.role:
            directory.put(person._replace(role=role))
            since.left_out["role"] += 1
    await directory.saved()
    for owner, project_id, id in await home.writer.run(training_consents.with_ledger_ids):
        if since.leaves_out(keys, "consent", id):
            await home.writer.run(training_consents.withdraw, owner, project_id)
    await settle(home, since, offered)
    await extension().keeping.leave_out(home, since)


def count_models(services: Services) -> int:
    return sum(version.has_files for version in services.trained.versions())


async def settle(services: Services, since: Since, models_before: int) -> None:
    """Ends the models that the backup has no weights of, and erases all that was left out."""
    for version in services.trained.versions():
        has_weights = (services.trained.weights(version.name) / CARD_FILE).exists()
        if version.state == "training" or (version.has_files and not has_weights):
            await services.writer.run(trained.delete, version.name)
    await services.erase_now()
    since.left_out["model"] += models_before - count_models(services)
