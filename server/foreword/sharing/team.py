"""Sharing, attaching and their end, with all that must hear of each."""

from typing import TYPE_CHECKING, Any

from foreword.accounts import Account
from foreword.editing.imposing import impose
from foreword.errors import BadInputError, ForbiddenError
from foreword.references.sources import nearest_sides
from foreword.sharing import presets
from foreword.sharing.adviser import Adviser
from foreword.sharing.boards import Boards
from foreword.store import collections, documents, preferences, projects, shares
from foreword.store.shares import Attachment, Share
from foreword.text.document import Document
from foreword_models.assist import Assist

if TYPE_CHECKING:
    from foreword.services import Services


class Team:
    def __init__(self, services: "Services") -> None:
        self._services, self._writer = services, services.writer
        self.boards = Boards(services)
        self.adviser = Adviser(services.writer, services.directory.accounts)

    def name_of(self, account_id: str) -> str:
        account = self._services.directory.accounts.get(account_id)
        return account.name if account else "A former member"

    def check_member(self, person: str) -> None:
        """Call just before a write: a request can outlast its sender's removal and its erasing."""
        if person not in self._services.directory.accounts:
            raise ForbiddenError("You are no longer a member of this team.")

    async def own(self, person: str, share_id: str) -> Share:
        share = await self._writer.run(shares.get, share_id)
        if share.owner != person:
            raise ForbiddenError(f"Only its sharer, {self.name_of(share.owner)}, may change it.")
        return share

    async def share_collection(
        self, person: str, name: str, about: str, collection_id: str
    ) -> Share:
        return self._changed(
            await self._writer.run(shares.add_collection, person, name, about, collection_id)
        )

    async def share_preset(
        self, person: str, name: str, about: str, kind: str, assist: Assist
    ) -> Share:
        settings = presets.settings_of(assist)
        self.check_member(person)
        return self._changed(
            await self._writer.run(shares.add_preset, person, name, about, kind, settings)
        )

    async def assist_of(
        self, person: str, document_id: str | None, kind: str | None
    ) -> tuple[str, Assist]:
        """That of a document, with its kind, or else the preferences for a kind."""
        if document_id:
            self._services.open_documents.save(document_id)
            document = await self._writer.run(documents.heading, person, document_id)
            return document.kind, document.assist
        if kind is None:
            raise BadInputError("Name a collection, a document or a document_kind.")
        return kind, await self._writer.run(preferences.get, person, kind)

    async def describe(self, share: Share, name: str, about: str) -> Share:
        return self._changed(await self._writer.run(shares.describe, share.id, name, about))

    async def unshare(self, account: Account, share_id: str) -> None:
        share = await self._writer.run(shares.get, share_id)
        if not account.is_owner:
            await self.own(account.id, share_id)
        await self._writer.run(collections.unshare, share_id)
        await self._services.forget_collections(list(filter(None, [share.collection_id])))

    async def attach(self, person: str, share: Share, project: str | None) -> Attachment:
        project_id = (await self._writer.run(projects.find, person, project)).id
        made = await self._writer.run(shares.attach, person, share.id, project_id)
        self._follow_use(person, made, share)
        return made

    async def apply(self, person: str, share: Share, document_id: str | None) -> Attachment:
        """A preset is copied, to a document or else to the person's preferences."""
        kind, own = await self.assist_of(person, document_id, share.document_kind)
        if kind != share.document_kind:
            raise BadInputError(f"This preset is for {share.document_kind}, and not for {kind}.")
        assist = presets.applied(share.settings or {}, own)
        made = await self._writer.run(shares.attach, person, share.id, None)
        if document_id:
            await impose(self._services, person, document_id, assist, "preset", afresh=False)
            await self._writer.commit_now()
        else:
            await self._writer.run(preferences.store, person, kind, assist)
        self._follow_use(person, made, share)
        return made

    async def detach(self, person: str, attachment_id: str) -> None:
        """Preferences that are still a preset's go back to the defaults."""
        attachment, share = await self._writer.run(shares.detach, person, attachment_id)
        self._follow_use(person, attachment, share)
        if share.settings:
            kind, own = await self.assist_of(person, None, share.document_kind)
            if presets.applied(share.settings, own) == own:
                usual = presets.applied(presets.settings_of(Assist()), own)
                await self._writer.run(preferences.store, person, kind, usual)

    async def follow_deletion(self, collection_ids: list[str]) -> None:
        self.adviser.forget()
        await self.boards.follow_deletion(collection_ids)

    async def erase_member(self, account_id: str) -> None:
        """Safe to repeat. The caller tells the caches, once their collections are deleted."""
        await self.boards.erase_member(account_id)
        await self._writer.run(shares.erase_member, account_id)

    async def around(self, person: str, project_id: str) -> dict[str, Any]:
        """For a project's page."""
        listed = {share.id: share for share in await self._writer.run(shares.all_of)}
        return {
            "shared": {it.collection_id: it.id for it in listed.values() if it.owner == person},
            "attached": [
                (each.id, share, self.name_of(share.owner))
                for each in await self._writer.run(shares.attachments, person)
                if each.project_id == project_id and (share := listed.get(each.share_id))
            ],
        }

    async def beside(self, person: str, job: Document) -> dict[str, Any]:
        """For the editor: the presets that fit, and the glossaries in which to propose a term."""
        listed = await self._writer.run(shares.all_of)
        used = await self._writer.run(shares.attachments, person)
        attached = {each.share_id for each in used if each.project_id == job.project_id}
        return {
            "presets": [share for share in listed if share.document_kind == job.kind],
            "glossaries": [
                (share, {"source_lang": sides[0][0], "target_lang": sides[1][0]})
                for share in listed
                if share.id in attached and share.kind == "glossary" and job.source_lang
                if all(sides := nearest_sides(share.languages, job))
            ],
        }

    def _changed(self, share: Share) -> Share:
        if share.collection_id:
            self._services.cabinet.forget_collection(share.collection_id)
        self.adviser.forget()
        return share

    def _follow_use(self, person: str, attachment: Attachment, share: Share) -> None:
        if attachment.project_id and share.collection_id:
            part = share.collection_id if share.kind == "memory" else share.kind
            self._services.cabinet.forget(attachment.project_id, part)
        self.adviser.forget(person)
