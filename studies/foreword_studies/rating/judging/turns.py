"""A turn as the browser gets it, and its answer as the browser sends it."""

import re
from typing import Annotated, Any

from msgspec import Meta, Struct

from foreword import limits
from foreword.errors import BadInputError
from foreword_studies.rating.fairness.setting import labelled_turns
from foreword_studies.rating.judging.checking import checked
from foreword_studies.rating.judging.screens import Screen, screen_of, spelled_out
from foreword_studies.rating.judging.visiting import Visit
from foreword_studies.rating.rounds.panel import Panel
from foreword_studies.rating.scheme import Mark, Scheme
from foreword_studies.store.rating_tables import Item, Judgement

ANSWER_BYTES = 4 * 2**20
FIELD_CHARACTERS = 2000
"""A skip's reason and a comment, of so many each, fit into one stored comment."""
GONE = "That item no longer needs your answer, so it was not stored."
ANSWERED = "That item had been answered in another window. The first answer stands."


class Turn(Struct, frozen=True):
    turn: str
    screen: Screen
    done: int
    total: int
    is_test: bool = False


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    turn: str
    marks: tuple[Mark, ...] = ()
    comment: Annotated[str, Meta(max_length=limits.REMARK_CHARACTERS)] = ""
    skipped: bool = False

    def marks_for(self, scheme: Scheme, item: Item) -> tuple[Mark, ...]:
        if not self.skipped:
            return checked(scheme, item, self.marks)
        if self.marks or not self.comment.strip():
            raise BadInputError("A skip has no marks, and has its reason in `comment`.")
        return ()


def turn_of(panel: Panel, shown: Judgement) -> Turn:
    done, is_test = len(panel.turns[shown.rater]) - 1, shown.purpose == "qualification"
    return Turn(_name_of(shown), _screen_of(panel, shown), done, _most_turns(panel), is_test)


async def take(visit: Visit, answer: Answer) -> dict[str, Any]:
    """Stores it once, however often it comes. Gives the feedback or remark, if there is one."""
    panel, rater = visit
    number = re.match(r"[0-9]{1,9}", answer.turn)
    shown = panel.turns[rater].get(int(number[0])) if number else None
    if shown is None or _name_of(shown) != answer.turn:
        return {"remark": GONE}
    marks = answer.marks_for(panel.scheme, panel.items[shown.item])
    stored = await panel.answer(shown, marks, answer.comment.strip(), answer.skipped)
    if (panel.marks[rater, shown.turn], stored.skipped) != (marks, answer.skipped):
        return {"remark": ANSWERED}
    if stored.purpose != "qualification" or stored.correct is None:
        return {}
    expected = spelled_out(panel.scheme, _screen_of(panel, stored), panel.expected(stored) or ())
    return {"feedback": {"correct": stored.correct, "expected": expected}}


def _name_of(shown: Judgement) -> str:
    """The number alone would not do: an erased item's turn leaves its number to the next."""
    return f"{shown.turn}-{shown.shown_at:%H%M%S%f}"


def _screen_of(panel: Panel, shown: Judgement) -> Screen:
    other = None if shown.other_item is None else panel.items[shown.other_item]
    return screen_of(panel.scheme, panel.items[shown.item], other, shown.shown_label)


def _most_turns(panel: Panel) -> int:
    """Fixed, since a count of what is left would stand still on each known or repeated item."""
    scheme, schedule = panel.scheme, panel.schedule
    mixed_in = scheme.repeat_share + (scheme.known_share if schedule.known else 0)
    ratings = round(len(schedule.pool.groups) / (1 - mixed_in))
    labelled = labelled_turns(scheme, len(schedule.pool.groups))
    return len(schedule.test) + min(ratings, scheme.turns_per_rater) + labelled
