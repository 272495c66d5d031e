"""Removing a person, with all their everyday work."""

from contextlib import suppress
from typing import TYPE_CHECKING

from foreword.accounts import membership
from foreword.accounts.records import Account
from foreword.errors import NotFoundError
from foreword.store import accounts, collections

if TYPE_CHECKING:
    from foreword.services import Services


async def remove(services: "Services", by: Account, person: Account) -> None:
    directory = services.directory
    membership.lock_out(directory, by, person, "removed")
    directory.strike_off(person.id)
    await directory.saved()
    await erase_work(services, person.id)


async def erase_work(services: "Services", account_id: str) -> None:
    """Safe to repeat. A document at a time, so that others' keys are committed in between."""
    if services.has_team:
        await services.team.erase_member(account_id)
    for document_id in await services.writer.run(accounts.document_ids, account_id):
        with suppress(NotFoundError):
            await services.open_documents.delete(account_id, document_id)
    held = await services.writer.run(collections.all_of, account_id)
    for project_id in await services.writer.run(accounts.erase_the_rest, account_id):
        services.cabinet.forget_project(project_id)
    await services.forget_collections([each.id for each in held])


async def complete_removals(services: "Services") -> None:
    """At a start, in case a crash or a full disk cut one short."""
    for account_id in await services.writer.run(accounts.unfinished_removals):
        await erase_work(services, account_id)
        await services.writer.run(accounts.drop, account_id)
