"""Joining, signing in and out, tokens and roles. None of it waits, so each is all or nothing."""

import secrets
import unicodedata

from foreword.accounts.directory import Directory
from foreword.accounts.presence import Dismissal
from foreword.accounts.records import LINKS, OWNER, Account, Credential, Kind, Role
from foreword.clock import real_now
from foreword.errors import BadInputError, NotFoundError

PEOPLE = 10_000
"""With those who are invited."""
TOKENS = BROWSERS = 100
"""For each person."""


def invite(directory: Directory, by: Account, name: str, role: Role) -> tuple[Credential, str]:
    if len(directory.accounts) + len(directory.live("invitation")) >= PEOPLE:
        raise BadInputError(f"A server may have {PEOPLE:,} people, with those who are invited.")
    name = _free_name(directory, name)
    return directory.issue("invitation", secrets.token_hex(8), by.id, name, role)


def make_link(directory: Directory, by: Account, person: Account) -> tuple[Credential, str]:
    """It replaces the last one of its kind."""
    kind: Kind = "link" if by.id == person.id else "recovery"
    if kind == "recovery":
        _check_is_managed(by, person)
    directory.revoke(directory.live(kind, of=person.id))
    return directory.issue(kind, person.id, by.id)


def follow(directory: Directory, link: Credential, browser: str) -> str:
    """Uses the link up, and returns the secret for a cookie."""
    directory.revoke([link])
    if link.role:
        directory.put(Account(link.account_id, link.name, link.role))
    elif link.kind == "recovery":
        # The lost browser is shut out, and an owner cannot look in without being noticed.
        sign_out_everywhere(directory, link.account_id)
        person = directory.get(link.account_id)
        directory.put(person._replace(recovered_at=(*person.recovered_at, real_now())))
    return sign_in(directory, link.account_id, browser)


def sign_in(directory: Directory, account_id: str, browser: str) -> str:
    now = real_now()
    others = sorted(directory.live("browser", of=account_id), key=lambda it: it.expires_at or now)
    directory.revoke(others[: 1 - BROWSERS])
    return directory.issue("browser", account_id, account_id, browser)[1]


def sign_out_everywhere(directory: Directory, account_id: str) -> None:
    directory.revoke(directory.live("browser", "link", of=account_id))
    if account_id == OWNER:
        directory.keys.retire_sign_in_key()


def make_token(directory: Directory, account: Account, name: str) -> tuple[Credential, str]:
    if len(directory.live("token", of=account.id)) >= TOKENS:
        raise BadInputError(f"You may have {TOKENS} tokens. Revoke one first.")
    return directory.issue("token", account.id, account.id, _tidied(name))


def revoke(directory: Directory, kind: Kind, id: str, of: str | None = None) -> None:
    found = [each for each in directory.live(kind, of=of) if each.id == id]
    if not found:
        raise NotFoundError(f"There is no such {kind}. It may have been revoked.")
    directory.revoke(found)


def rename(directory: Directory, account_id: str, name: str) -> None:
    directory.put(directory.get(account_id)._replace(name=_free_name(directory, name, account_id)))


def change_role(directory: Directory, by: Account, person: Account, role: Role) -> None:
    _check_is_managed(by, person)
    if role != person.role:
        directory.put(person._replace(role=role))
        directory.note("role", f"{person.id} {role}")
        # Whatever they handed out as an owner could be their own way back.
        directory.revoke(each for each in _links_by(directory, person) if each.kind != "link")
        directory.presence.dismiss("role", account_id=person.id)


def lock_out(
    directory: Directory, by: Account, person: Account, why: Dismissal = "revoked"
) -> None:
    """Their work stays, and a new link lets them back in."""
    _check_is_managed(by, person)
    directory.revoke(_links_by(directory, person))
    directory.revoke(directory.live("browser", "token", *LINKS, of=person.id), why)


def _links_by(directory: Directory, person: Account) -> list[Credential]:
    return [each for each in directory.live(*LINKS) if each.made_by == person.id]


def _check_is_managed(by: Account, person: Account) -> None:
    """So a server is never left without an owner."""
    if person.id == OWNER:
        raise BadInputError("The first owner's account belongs to whoever runs the server.")
    if person.id == by.id:
        raise BadInputError("This is your own account. Ask another owner.")


def _free_name(directory: Directory, name: str, account_id: str = "") -> str:
    """Two people of one name would invite removing the wrong one."""
    name = _tidied(name)
    taken = [each.name for each in directory.accounts.values() if each.id != account_id]
    taken += [each.name for each in directory.live("invitation")]
    if name.casefold() in map(str.casefold, taken):
        raise BadInputError(f"Somebody called {name} is here or invited. Choose another name.")
    return name


def _tidied(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not name or any(unicodedata.category(character) == "Cc" for character in name):
        raise BadInputError("The name is blank, or has a control character. Type it again.")
    return name
