"""Making raters, and telling which texts are theirs."""

import secrets
from itertools import count

from foreword.errors import BadInputError
from foreword_studies.rating.rounds import limits
from foreword_studies.rating.rounds.drafts import folded
from foreword_studies.rating.rounds.roll import Roll
from foreword_studies.store.rating_tables import Rater, RaterKey


def new_raters(roll: Roll, wanted: int) -> list[tuple[Rater, RaterKey]]:
    if len(roll.raters) + wanted > limits.RATERS:
        raise BadInputError(f"A round may have {limits.RATERS:,} raters.")
    numbers = (int(name[1:]) for name in roll.raters if name[:1] == "R" and name[1:].isdecimal())
    id, names = roll.round.id, (f"R{n}" for n in count(max(numbers, default=0) + 1))
    return [
        (Rater(id, name, "invited"), RaterKey(id, name, secrets.token_hex(16)))
        for _, name in zip(range(wanted), names, strict=False)
    ]


def participant_called(roll: Roll, identity: str) -> str | None:
    """By the id that their recruiter gave them, or the number of their personal link."""
    recruits = roll.fieldwork.recruits.values() if identity else ()
    return next((it.participant_id for it in recruits if folded(it.recruiter_id) == identity), None)


def author_called(roll: Roll, identity: str) -> str | None:
    return next((author for author in roll.authors if folded(author) == identity), None)


def has_joined(roll: Roll, identity: str) -> bool:
    """Under that name, or by the personal link of whoever has it."""
    ties = {participant_called(roll, identity), author_called(roll, identity)} - {None}
    return bool(identity) and any(
        roll.keys[who.rater].identity == identity or {who.participant_id, who.author} & ties
        for who in roll.raters.values()
        if who.joined_at and who.rater in roll.keys
    )
