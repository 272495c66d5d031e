"""All accounts and credentials, held in memory so that no request waits to be identified."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from foreword.accounts.keys import Keys
from foreword.accounts.presence import Dismissal, Presence
from foreword.accounts.records import FIRST_OWNER, OWNER, Account, Credential, Kind, Role
from foreword.backups import ledger
from foreword.clock import certain_now, real_now
from foreword.errors import BadInputError, NotFoundError
from foreword.store import accounts
from foreword.store.writer import Writer

LIFETIMES: dict[Kind, timedelta] = {
    "browser": timedelta(days=90),  # From its last use.
    "invitation": timedelta(days=7),
    "recovery": timedelta(days=1),
    "link": timedelta(minutes=15),
}
NOTE_USE_EVERY = timedelta(hours=1)
LEEWAY = timedelta(minutes=1)
SERVERS_TOKEN = "server"
"""The id of the one that `foreword token` prints."""


class Directory:
    """A change counts at once, so that no two requests can both use one link. It is then queued,
    and `saved` waits for the disk. So a full disk cannot keep a revoked credential alive.
    """

    def __init__(self, writer: Writer, keys: Keys) -> None:
        self._writer, self.keys = writer, keys
        self._ledger = ledger.Ledger(keys.folder, keys)
        self.presence = Presence()
        self.accounts = {OWNER: FIRST_OWNER}
        self._credentials: dict[str, Credential] = {}
        self._admit_own("command", "command", keys.command_token, "Commands")
        self._admit_servers_token()

    async def load(self) -> None:
        people, credentials = await self._writer.run(accounts.load)
        self.accounts |= {account.id: account for account in people}
        self._credentials |= {credential.digest: credential for credential in credentials}

    async def saved(self) -> None:
        """Also waits until those who were dismissed have been cut off."""
        await self.presence.cleared()
        await self._writer.commit_now()

    def get(self, account_id: str) -> Account:
        if (account := self.accounts.get(account_id)) is None:
            raise NotFoundError("There is no such person. They may have been removed.")
        return account

    def put(self, account: Account) -> None:
        self.accounts[account.id] = account
        self._writer.defer(partial(accounts.put, record=account))

    def note(self, kind: ledger.Kind, *ids: str) -> None:
        """In the ledger, which has it by the time that the change is `saved`."""
        self._writer.defer(lambda _: self._ledger.note(kind, *ids))

    def strike_off(self, account_id: str) -> None:
        self.note("account", account_id)
        del self.accounts[account_id]
        self._writer.defer(partial(accounts.mark_removed, account_id=account_id))

    def find(self, secret: str | None, *kinds: Kind) -> Credential | None:
        found = self._credentials.get(_digest(secret or ""))
        return found if found and found.kind in kinds and _is_live(found) else None

    def live(self, *kinds: Kind, of: str | None = None) -> list[Credential]:
        return [
            each
            for each in self._credentials.values()
            if each.kind in kinds and of in (None, each.account_id) and _is_live(each)
        ]

    def issue(
        self, kind: Kind, account_id: str, made_by: str, name: str = "", role: Role | None = None
    ) -> tuple[Credential, str]:
        """With its secret, which is kept nowhere."""
        self.get(made_by)
        # Others' browsers stay, so that a start with a wrong date does not lock everybody out.
        own = (
            c
            for c in self._credentials.values()
            if c.kind != "browser" or c.account_id == account_id
        )
        certain = certain_now()
        self.revoke([each for each in own if each.expires_at and each.expires_at <= certain])
        secret, now = "fw_" * (kind == "token") + secrets.token_hex(24), real_now()
        expires_at = now + LIFETIMES[kind] if kind in LIFETIMES else None
        facts = (kind, _digest(secret), account_id, made_by, name, role)
        credential = Credential(secrets.token_hex(8), *facts, now, None, expires_at)
        self._keep(credential)
        return credential, secret

    def note_use(self, credential: Credential) -> bool:
        """Whether it was worth noting. That prolongs a browser's life."""
        now = real_now()
        if credential.used_at and abs(now - credential.used_at) < NOTE_USE_EVERY:
            return False
        if expires_at := credential.expires_at:  # A clock that has jumped neither adds nor takes.
            expires_at = max(expires_at, certain_now() + LIFETIMES[credential.kind])
        self._keep(credential._replace(used_at=now, expires_at=expires_at))
        return True

    def revoke(self, credentials: Iterable[Credential], why: Dismissal = "revoked") -> None:
        revoked: list[str] = []
        for credential in list(credentials):
            if credential.id == SERVERS_TOKEN:
                self._replace_servers_token()
            else:
                self._writer.defer(partial(accounts.revoke, credential_id=credential.id))
            del self._credentials[credential.digest]
            self.presence.dismiss(why, credential_id=credential.id)
            revoked += [credential.digest] * _is_live(credential)
        if revoked:
            self.note("credential", *revoked)

    def _keep(self, credential: Credential) -> None:
        self._credentials[credential.digest] = credential
        if credential.created_at:
            self._writer.defer(partial(accounts.put, record=credential))

    def _replace_servers_token(self) -> None:
        if self.keys.given_token:
            raise BadInputError("FOREWORD_TOKEN sets this token. Change that, and start again.")
        self.keys.replace_generated_token()
        self._admit_servers_token()

    def _admit_servers_token(self) -> None:
        name = "FOREWORD_TOKEN" if self.keys.given_token else "foreword token"
        self._admit_own(SERVERS_TOKEN, "token", self.keys.api_token, name)

    def _admit_own(self, id: str, kind: Kind, secret: str, name: str) -> None:
        self._keep(Credential(id, kind, _digest(secret), OWNER, OWNER, name))


def _digest(secret: str) -> str:
    """Secrets are random, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _is_live(credential: Credential) -> bool:
    """If the clock has jumped, a browser has the benefit of the doubt, and a link does not."""
    if credential.expires_at is None:
        return True
    if credential.kind == "browser":
        return certain_now() < credential.expires_at
    return timedelta() < credential.expires_at - real_now() < LIFETIMES[credential.kind] + LEEWAY
