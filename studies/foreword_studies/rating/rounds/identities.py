"""Making raters, and telling which texts are theirs."""

import secrets

from foreword.errors import BadInputError
from foreword_studies.rating.rounds import limits
from foreword_studies.rating.rounds.drafts import folded
from foreword_studies.rating.rounds.roll import Roll
from foreword_studies.store.rating_tables import Rater, RaterKey


def new_raters(roll: Roll, wanted: int) -> list[tuple[Rater, RaterKey]]:
    if len(roll.raters) + wanted > limits.RATERS:
        raise BadInputError(f"A round may have {limits.RATERS:,} raters.")
    first, roll.last_number = roll.last_number + 1, roll.last_number + wanted
    return [new_rater(roll.round.id, f"R{n}") for n in range(first, first + wanted)]


def new_rater(round_id: str, name: str) -> tuple[Rater, RaterKey]:
    return Rater(round_id, name, "invited"), RaterKey(round_id, name, secrets.token_hex(16))


def participant_called(roll: Roll, identity: str) -> str | None:
    """By the id that their recruiter gave them, or the number of their personal link."""
    recruits = roll.fieldwork.recruits.values() if identity else ()
    return next((it.participant_id for it in recruits if folded(it.recruiter_id) == identity), None)


def has_joined(roll: Roll, identity: str, participant_id: str | None, author: str | None) -> bool:
    """Whether somebody has, under that name, or as that participant or author."""
    return any(
        (identity and roll.keys[who.rater].identity == identity)
        or (participant_id and who.participant_id == participant_id)
        or (author and who.author == author)
        for who in roll.raters.values()
        if who.joined_at and who.rater in roll.keys
    )
