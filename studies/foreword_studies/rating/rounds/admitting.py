"""Letting a rater in: each person once, and strangers no faster than people come."""

import time
from collections import defaultdict
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from foreword.clock import real_now
from foreword.editing.pace import Pace
from foreword.errors import BadInputError
from foreword_studies.rating.rounds import identities, limits
from foreword_studies.rating.rounds.drafts import folded
from foreword_studies.rating.rounds.panel import Panel, in_turn

_JOINS: WeakKeyDictionary[Panel, dict[str, Pace]] = WeakKeyDictionary()
"""By network address, which is stored nowhere."""


@in_turn
async def admit(
    panel: Panel,
    rater: str | None = None,
    background: dict[str, str] | None = None,
    identity: str = "",
    ticket: str = "",
    address: str = "",
) -> str:
    """By a personal link or, with no rater, by the open one."""
    identity = folded(identity)
    if rater is None and ticket:
        rater = next((key.rater for key in panel.keys.values() if key.ticket == ticket), None)
    if rater is not None and panel.rater(rater).status != "invited":
        return rater
    if not panel.round.is_open:
        raise BadInputError("This round is closed.")
    if rater is None and panel.scheme.needs_identity and not identity:
        raise BadInputError("Say who you are, so that you are not given your own text.")
    invited = panel.raters.get(rater or "")
    person = invited and invited.participant_id
    person = person or identities.participant_called(panel, identity)
    author = (invited and invited.author) or panel.authors.get(identity)
    if identities.has_joined(panel, "" if invited else identity, person, author):
        raise BadInputError(
            "Somebody has joined under your name. If it was you, use the link that you got "
            "then. If not, tell whoever asked you to rate."
        )
    if invited:
        who, key = invited, panel.keys[invited.rater]
    elif _JOINS.setdefault(panel, defaultdict(_pace))[address].allows(time.monotonic()):
        [(who, key)] = identities.new_raters(panel, 1)
    else:
        raise BadInputError("Too many have joined just now. Try again in a minute.")
    who = replace(
        who,
        status="qualifying" if panel.schedule.test else "rating",
        joined_at=real_now(),
        background=background or None,
        participant_id=person,
        author=author,
    )
    await panel.save(who, replace(key, identity=key.identity or identity, ticket=ticket))
    return who.rater


def _pace() -> Pace:
    return Pace(limits.JOINS_A_MINUTE / 60, limits.JOINS_AT_ONCE)
