"""Scopes, versions, and what a version learned from."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from foreword.accounts.records import Account
from foreword_models.assist import TRAINED
from foreword_models.catalog.card import language_pair

ScopeKind = Literal["project", "team", "study", "rehearsal"]
"""A rehearsal is a study's simulated people."""
State = Literal["training", "offered", "refused", "retired"]
Cause = Literal["document", "collection", "rule", "project", "erased", "consent", "deleted"]
CAUSES: dict[Cause, str] = {
    "document": "a document that it learned from was deleted",
    "collection": "a memory or glossary that it learned from was deleted, or lost an entry",
    "rule": "a rule that it learned was deleted or replaced",
    "project": "its project was deleted",
    "erased": "somebody erased what was learned from their text",
    "consent": "somebody whose text it learned from withdrew their consent",
    "deleted": "it was deleted",
}
"""Colleagues read these, so they name nobody."""


class Scope(NamedTuple):
    """Whom a model is trained for."""

    kind: ScopeKind
    id: str
    """The project's or the study's. Empty for the team."""
    owner: str
    """The project's owner, the study's experimenter, or whoever trains for the team."""
    people: tuple[str, ...] = ()
    """In a study, the participants who agreed."""


class Source(NamedTuple):
    kind: Literal["document", "collection", "rule"]
    id: str
    project_id: str | None
    owner: str


class Material(NamedTuple):
    documents: list[str]
    collections: list[str]

    @classmethod
    def of(cls, sources: list[Source]) -> "Material":
        kinds = ("document", "collection")
        return cls(*([each.id for each in sources if each.kind == kind] for kind in kinds))


class Version(Struct, frozen=True):
    """A row of `trained_models`. docs/trained-models.md explains each field."""

    name: str
    scope: ScopeKind
    scope_id: str
    owner: str
    pair: str
    base: str
    base_revision: str
    parent: str | None
    recipe: Any
    created_at: datetime
    state: State = "training"
    documents: int = 0
    collections: int = 0
    people: int = 0
    figures: Any = None
    findings: list[str] = []
    objections: list[str] = []
    retired_at: datetime | None = None
    retired_because: str | None = None

    @property
    def id(self) -> str:
        return self.name.removeprefix(TRAINED)

    @property
    def has_files(self) -> bool:
        return self.state in ("training", "offered")

    def is_of(self, scope: Scope) -> bool:
        return (self.scope, self.scope_id) == scope[:2]

    def is_open_to(self, account: Account) -> bool:
        """To see, and to use. A server's owner sees studies, and nobody's projects."""
        if self.scope in ("project", "team"):
            return self.scope == "team" or account.id == self.owner
        return account.is_owner or (account.can_experiment and account.id == self.owner)

    def may_be_deleted_by(self, account: Account) -> bool:
        return self.is_open_to(account) and (account.is_owner or account.id == self.owner)


class Use(NamedTuple):
    owner: str
    project_id: str
    pair: str
    model: str


def pair_of(source_lang: str | None, target_lang: str | None) -> str:
    """Such as `en-fr`, whatever the regions. Empty for writing."""
    return language_pair(source_lang, target_lang) if source_lang and target_lang else ""
