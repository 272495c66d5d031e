"""Which models a person may name. Naming one that is not installed downloads it."""

from typing import TYPE_CHECKING

from foreword.errors import ForbiddenError
from foreword_models.assist import Assist, is_trained
from foreword_models.catalog.defaults import T5_MODEL, WRITING_MODEL
from foreword_models.pool import REVISION_MODEL

if TYPE_CHECKING:
    from foreword.services import Services

STOCK_MODELS = (WRITING_MODEL, T5_MODEL, REVISION_MODEL)
NO_TRAINED_REVISER = "A trained model can be the `model`, and not the `revision_model`."


def check_models(
    services: "Services", person: str, wanted: Assist | None, held: Assist = Assist()
) -> None:
    """`held` is what the document has now. A participant's `assist` is their experimenter's."""
    account = services.directory.accounts.get(person)
    if wanted is None or account is None:
        return
    if is_trained(wanted.revision_model):
        raise ForbiddenError(NO_TRAINED_REVISER)
    is_new = is_trained(wanted.model) and wanted.model != held.model
    if is_new and (problem := services.lineup.refusal(account, str(wanted.model))):
        raise ForbiddenError(problem)
    for name in () if account.can_experiment else (wanted.model, wanted.revision_model):
        is_known = name in (held.model, held.revision_model, *STOCK_MODELS)
        if name and not (is_known or services.models.card(name)):
            raise ForbiddenError(f"{name} is not installed. Ask the server's owner to add it.")
