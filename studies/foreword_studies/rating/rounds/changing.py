"""What an experimenter does to a round that exists."""

import asyncio
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from foreword.clock import real_now
from foreword.errors import BadInputError, NotFoundError
from foreword_studies.rating.rounds import identities
from foreword_studies.rating.rounds.making import amended
from foreword_studies.rating.rounds.panel import Panel, in_turn
from foreword_studies.rating.scheme import Mark
from foreword_studies.store import rounds
from foreword_studies.store.rating_tables import Example, Guidelines, Item, Role
from foreword_studies.store.records import ERASED

ADJUSTABLE = (
    *("min_raters", "max_raters", "lead", "turns_per_rater"),
    *("known_share", "repeat_share", "pass_mark", "needs_identity", "return_url"),
)


@in_turn
async def adjust(panel: Panel, is_open: bool | None, changes: dict[str, Any]) -> None:
    """What is asked cannot change, since answers from before and after would not compare."""
    if panel.is_uploaded:
        raise BadInputError("This round holds uploaded labels, and takes no raters.")
    if not changes.keys() <= set(ADJUSTABLE):
        raise BadInputError(f"Of a round's scheme, only these can change: {', '.join(ADJUSTABLE)}.")
    is_open = panel.round.is_open if is_open is None else is_open
    await panel.save(replace(panel.round, is_open=is_open, scheme=amended(panel.scheme, changes)))
    if changes:
        await panel.reload()


@in_turn
async def clear_answer(panel: Panel, item: int) -> None:
    """An output goes back among the others. Anything else is no longer shown."""
    found = item_of(panel, item)
    cleared = replace(found, answer=None, answer_by=None, is_set_aside=False)
    await _change_answers(panel, replace(cleared, role="rating") if found.is_set_aside else cleared)


@in_turn
async def revise(panel: Panel, text: str | None, item: int | None = None, note: str = "") -> None:
    """A new version of the guidelines, which each rater reads before their next turn."""
    id, latest = panel.round.id, panel.guidelines
    if item is None and text in (None, latest.text):
        return
    version = Guidelines(id, latest.version + 1, latest.text if text is None else text, real_now())
    examples = (
        [] if item is None else [Example(id, item_of(panel, item).item, version.version, note)]
    )
    await panel.save(version, *examples)
    if examples:
        await panel.reload()


@in_turn
async def set_answer(
    panel: Panel, item: int, role: Role, marks: Sequence[Mark], other_item: int | None = None
) -> None:
    """An output with a known answer is still rated. One for the test is not, unless in a pair."""
    found = item_of(panel, item)
    keyed = replace(found, answer=tuple(marks), answer_by="experimenter")
    if other_item is None:
        is_rated = found.role == "rating"
        moved = replace(keyed, role=role, is_set_aside=is_rated or found.is_set_aside)
        await _change_answers(panel, keyed if is_rated and role == "known" else moved)
    else:
        other = item_of(panel, other_item)
        # An answer belongs to one pair, and outputs are in others as well, so those are copied.
        last = max(panel.items)
        one, two = (last + 1, last + 2) if found.role == "rating" else (item, other_item)
        first = replace(keyed, item=one, role=role, rivals=(two,))
        second = replace(other, item=two, role=role, rivals=(), answer=None, answer_by=None)
        await _change_answers(panel, first, second)


@in_turn
async def invite(panel: Panel, count: int = 0, owners: bool = False) -> list[str]:
    """Personal links: so many for anybody, and one for each author or participant without."""
    people, raters = panel.fieldwork.people, panel.raters.values()
    ties: list[tuple[str | None, str | None]] = [(None, None)] * count
    if owners:
        authors = set(panel.authors.values()) - {rater.author for rater in raters}
        ids = panel.participants - {rater.participant_id for rater in raters}
        writers = (it for it in people.values() if it.id in ids and it.status not in ERASED)
        ties += [(person.id, None) for person in sorted(writers, key=lambda it: it.number)]
        ties += [(None, author) for author in sorted(authors)]
    made = identities.new_raters(panel, len(ties))
    invited = [
        replace(rater, participant_id=id, author=author)
        for (rater, _), (id, author) in zip(made, ties, strict=True)
    ]
    await panel.save(new=[invited, [key for _, key in made]])
    return [rater.rater for rater in invited]


@in_turn
async def exclude(panel: Panel, rater: str, grounds: str) -> None:
    """Their ratings stay, and count for nothing, so their items want others. Empty undoes it."""
    await panel.save(replace(panel.rater(rater), excluded=grounds.strip() or None))
    await panel.reload()


async def erase_rater(panel: Panel, rater: str) -> None:
    """By the time that this returns, no file holds anything of theirs."""
    panel.check_stored()
    await _forget_rater(panel, rater)
    await panel.fieldwork.services.erase_now()


async def delete(panel: Panel) -> None:
    await _forget_round(panel)
    await panel.fieldwork.services.erase_now()


def item_of(panel: Panel, item: int | None) -> Item:
    if item not in panel.items:
        raise NotFoundError("There is no such item. Its author may have withdrawn.")
    return panel.items[item]


async def _change_answers(panel: Panel, *items: Item) -> None:
    await panel.fieldwork.services.writer.run(rounds.change_answers, *items)
    await panel.reload()


@in_turn
async def _forget_rater(panel: Panel, rater: str) -> None:
    services = panel.fieldwork.services
    id = rounds.ledger_id(panel.rater(rater), panel.keys.get(rater))
    await asyncio.to_thread(services.ledger.note, "rater", id)
    await services.writer.run(rounds.erase_rater, panel.round.id, rater)
    services.erase_soon()
    services.queries.forget()
    await panel.reload()


@in_turn
async def _forget_round(panel: Panel) -> None:
    services = panel.fieldwork.services
    await asyncio.to_thread(services.ledger.note, "round", panel.round.id)
    await services.writer.run(rounds.delete, panel.round.id)
    services.erase_soon()
    services.queries.forget()
    del panel.fieldwork.panels[panel.round.id]
