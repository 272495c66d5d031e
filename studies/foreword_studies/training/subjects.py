"""Whom a model is to be trained for, in which languages, and from which model."""

from typing import NamedTuple, cast

from msgspec import Struct

from foreword.accounts import Account
from foreword.errors import BadInputError, ForbiddenError
from foreword.services import Services
from foreword.store import projects
from foreword.trained.records import Material, Scope, Version
from foreword_models.assist import is_trained
from foreword_models.catalog.card import Card, read_pairs
from foreword_models.errors import ModelError
from foreword_studies.participation.studies import Studies
from foreword_studies.participation.training_consent import study_scope
from foreword_studies.store import training_stock
from foreword_studies.store.training_stock import Stock
from foreword_studies.training.gathering.gathered import Order

WRITING = "writing"
"""Stands for a pair of languages."""


class Naming(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """With none of the first three, it is the default project."""

    project: str = ""
    team: bool = False
    study: str = ""
    simulated: bool = False
    languages: str = ""
    """`en-fr` or `writing`. By default, what there is most of."""
    model: str = ""


class Subject(NamedTuple):
    services: Services
    """Those of the database that has its documents."""
    scope: Scope
    account: Account

    async def stocks(self) -> list[Stock]:
        self.services.open_documents.save_all()
        return await self.services.writer.read(training_stock.all_of, self.scope)

    async def stock(self, languages: str) -> Stock:
        stocks = await self.stocks()
        if languages:
            try:
                [pair] = [""] if languages == WRITING else read_pairs([languages])
            except ModelError as error:
                raise BadInputError(f"{error} For writing, say {WRITING}.") from None
            return await self.services.writer.read(training_stock.of_pair, self.scope, pair)
        if not stocks:
            remedy = "Write, or confirm translations, and try again."
            if self.scope.kind != "project":
                remedy = "Only the text of people who have agreed is used."
            raise BadInputError(f"There is no text to train on. {remedy}")
        return stocks[0]

    def base(self, stock: Stock, named: str = "") -> Card:
        """The untrained model that its documents get."""
        models, languages = self.services.models, stock.languages
        if not named and stock.model and not is_trained(stock.model) and models.card(stock.model):
            named = stock.model
        name = named or models.choose(languages[0] or None, languages[1] or None, start=False).name
        if not (card := models.card(name) if name and not is_trained(name) else None):
            raise BadInputError(
                f"{name or 'A model for these languages'} is not an installed, untrained model. "
                "Open a document that needs it, or add it on the Models page."
            )
        try:
            card.prompt_for(*languages)
        except ModelError as error:
            raise BadInputError(str(error)) from None
        return card

    def order(self, stock: Stock, material: Material, base: Card | None) -> Order:
        folder = str(self.services.models.folder(base.name)) if base else ""
        return Order(*material, stock.source_lang, stock.target_lang, folder)

    def in_use(self, pair: str) -> Version | None:
        """The version to beat. For a team or a study, that is the last one that passed."""
        lineup = self.services.lineup
        if self.scope.kind == "project":
            return lineup.find(lineup.in_project(self.account, self.scope.id, pair).model or "")
        return next((each for each in self.versions("offered") if each.pair == pair), None)

    def versions(self, state: str) -> list[Version]:
        found = self.services.trained.versions()
        return [each for each in found if each.is_of(self.scope) and each.state == state]


async def subject_of(home: Services, account: Account, naming: Naming) -> Subject:
    if sum(map(bool, (naming.project, naming.team, naming.study))) > 1:
        raise BadInputError("Name a project, the team or a study, and only one of them.")
    if naming.simulated and not naming.study:
        raise BadInputError("Only a study has simulated people. Name one.")
    await home.lineup.settled()
    if naming.study:
        if not account.can_experiment:
            raise ForbiddenError("Only an experimenter or an owner trains a study's model.")
        fieldwork = await cast(Studies, home.annex).of(account, naming.study)
        return Subject(fieldwork.services, study_scope(fieldwork, naming.simulated), account)
    if naming.team:
        if not home.has_team:
            raise BadInputError("There is no team yet. Invite somebody on the People page.")
        return Subject(home, Scope("team", "", account.id), account)
    project = await home.writer.run(projects.find, account.id, naming.project or None)
    return Subject(home, Scope("project", project.id, account.id), account)
