"""From what an experimenter asks for, and drafts of items, to a whole round."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from foreword.clock import real_now
from foreword.errors import BadInputError
from foreword.limits import NAME_CHARACTERS
from foreword_studies.design.study import WEB_ADDRESS
from foreword_studies.rating.fairness.setting import objection
from foreword_studies.rating.rounds import degrading, limits, pairs
from foreword_studies.rating.rounds.drafts import Draft, items_of
from foreword_studies.rating.rounds.outputs import Outputs
from foreword_studies.rating.rounds.presets import preset
from foreword_studies.rating.scheme import NO_ERROR, Scheme, Task
from foreword_studies.rating.viewpoints.needs import LEAST_ITEMS, MOST_ITEMS, raters_of_a_pair
from foreword_studies.store.rating_tables import Guidelines, Item, Round
from foreword_studies.store.rounds import Contents

Language = Annotated[str, Meta(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}\Z")]
Few = Annotated[int, Meta(ge=0, le=200)]


class Order(Struct, forbid_unknown_fields=True):
    title: Annotated[str, Meta(max_length=NAME_CHARACTERS, pattern=r"\S")]
    task: Task
    scheme: dict[str, Any] = {}
    """Where it differs from the task's preset."""
    guidelines: Annotated[str, Meta(max_length=limits.GUIDELINE_CHARACTERS)] | None = None
    items: list[Draft] | None = None
    outputs: Outputs | None = None
    source_lang: Language | None = None
    target_lang: Language | None = None
    focus_words: Annotated[tuple[str, ...], Meta(max_length=limits.FOCUS_WORDS)] = ()
    """For `importance`. A text that names no focus gives an item for each of these in it."""
    purpose: Literal["ranking", "shortlist"] = "ranking"
    """For `pairwise`. A shortlist sets the number of raters that its maps need."""
    degraded_known: Few = 0
    degraded_test: Few = 0
    seed: int = 0


def new_round(
    title: str, scheme: Scheme, source_lang: str | None = None, target_lang: str | None = None
) -> Round:
    return Round(secrets.token_hex(4), title, scheme, real_now(), True, source_lang, target_lang)


def make(order: Order, drafts: Sequence[Draft], is_translation: bool | None = None) -> Contents:
    if is_translation is None:
        is_translation = any(draft.source for draft in drafts)
    usual = preset(order.task, is_translation)
    scheme = amended(usual.scheme, order.scheme)
    round = new_round(order.title.strip(), scheme, order.source_lang, order.target_lang)
    random = Random(order.seed)
    items = items_of(drafts, round, order.focus_words, random)
    rated = [item for item in items if item.role == "rating"]
    if not rated:
        raise BadInputError("There is no text to rate.")
    if len({item.system for item in items}) > limits.SYSTEMS:
        raise BadInputError(f"A round may have {limits.SYSTEMS} systems, or conditions.")
    if problem := objection(scheme, len({item.text for item in rated})):
        raise BadInputError(problem)
    if scheme.task == "pairwise":
        items = _paired(items, rated, scheme, random)
        if order.purpose == "shortlist":
            round = replace(round, scheme=_for_maps(scheme, items))
    items += degrading.degraded(items, scheme, order.degraded_known, order.degraded_test, random)
    text = usual.guidelines if order.guidelines is None else order.guidelines
    return Contents(round, items, [Guidelines(round.id, 1, text, round.created_at)])


def amended(usual: Scheme, changes: dict[str, Any]) -> Scheme:
    try:
        given = msgspec.to_builtins(usual) | changes | {"task": usual.task}
        scheme = msgspec.convert(given, Scheme)
    except msgspec.ValidationError as error:
        raise BadInputError(f"The scheme cannot be used: {error}") from None
    if scheme.max_raters < scheme.min_raters:
        if "max_raters" in changes:
            raise BadInputError("The most raters of an item cannot be fewer than the fewest.")
        scheme = replace(scheme, max_raters=scheme.min_raters)
    if scheme.return_url and not WEB_ADDRESS.fullmatch(scheme.return_url):
        raise BadInputError("Start the return address with https://, and use no spaces.")
    if scheme.task in ("facts", "importance"):
        return replace(scheme, criteria=())
    if not 1 <= len(scheme.criteria) <= limits.CRITERIA:
        raise BadInputError(f"Give from 1 to {limits.CRITERIA} criteria, or kinds of error.")
    _check_names([criterion.name for criterion in scheme.criteria], "criterion")
    wordings = (wording for it in scheme.criteria for wording in (it.question, *it.options))
    if max(map(len, wordings)) > limits.QUESTION_CHARACTERS:
        raise BadInputError(
            f"A question or an option may have {limits.QUESTION_CHARACTERS:,} characters."
        )
    for criterion in scheme.criteria if scheme.task in ("scales", "categories") else ():
        if not 2 <= len(criterion.options) <= limits.OPTIONS:
            raise BadInputError(f"Give “{criterion.name}” from 2 to {limits.OPTIONS} options.")
        if scheme.task == "categories":
            _check_names(criterion.options, "category")
    return scheme


def _check_names(names: Sequence[str], what: str) -> None:
    for name, count in Counter(names).items():
        if not name.strip() or len(name) > NAME_CHARACTERS or name == NO_ERROR:
            raise BadInputError(
                f"Each {what} needs a name of up to {NAME_CHARACTERS} characters, not {NO_ERROR}."
            )
        if count > 1:
            raise BadInputError(f"The {what} “{name}” is there twice.")


def _paired(items: list[Item], rated: list[Item], scheme: Scheme, random: Random) -> list[Item]:
    sizes = Counter(item.family for item in rated).values()
    if sum(size * min(size - 1, scheme.comparisons) for size in sizes) // 2 > limits.PAIRS:
        raise BadInputError(f"A round may have {limits.PAIRS:,} pairs. Ask for fewer comparisons.")
    rivals = defaultdict(list)
    for one, other in sorted(pairs.design(rated, scheme.comparisons, random)):
        rivals[one].append(other)
    if not rivals:
        raise BadInputError(
            "No two texts answer the same source, so there is nothing to compare. Give those that "
            "belong together one `family`."
        )
    return [replace(it, rivals=tuple(rivals[it.item])) if it.item in rivals else it for it in items]


def _for_maps(scheme: Scheme, items: list[Item]) -> Scheme:
    """Every pair gets as many raters as the family that needs most, since none settles early."""
    sizes = Counter(item.family for item in items if item.role == "rating")
    met = Counter(item.family for item in items if item.role == "rating" for _ in item.rivals)
    needed = [
        raters_of_a_pair(size, met[family])
        for family, size in sizes.items()
        if LEAST_ITEMS <= size <= MOST_ITEMS
    ]
    if not needed:
        raise BadInputError(
            f"A shortlist is drawn from {LEAST_ITEMS} to {MOST_ITEMS} texts with the same source "
            "or `family`, and there are no such texts. Ask for a ranking."
        )
    raters = max(*needed, scheme.min_raters)
    return replace(scheme, min_raters=raters, max_raters=raters)
