"""A known answer, as somebody types it into a spreadsheet's cell."""

import re
from collections.abc import Mapping, Sequence

from foreword.errors import BadInputError
from foreword_models.words import WORD
from foreword_studies.rating.judging.checking import checked, labels_of
from foreword_studies.rating.scheme import NO_ERROR, SEVERITIES, VERDICTS, Criterion, Mark, Scheme
from foreword_studies.store.rating_tables import Item

_NO_FRACTION = re.compile(r"(?<=\d)[.,]0+\b")
"""A column of whole numbers with gaps is often saved as 4.0."""
_SYNONYMS = {"better": "first", "worse": "second", "equal": "tie"}


def read_answer(scheme: Scheme, item: Item, given: str | Sequence[Mark]) -> tuple[Mark, ...]:
    if not isinstance(given, str):
        return checked(scheme, item, given)
    if scheme.task == "mqm":
        return checked(scheme, item, _errors(scheme, item, given.strip()))
    if scheme.task == "importance":
        return _words(item, given)
    if scheme.task == "facts":
        verdicts = {verdict: verdict for verdict in VERDICTS}
        asked = {str(number): verdicts for number in range(1, len(item.facts) + 1)}
    else:
        asked = {criterion.name: _spellings(scheme, criterion) for criterion in scheme.criteria}
    return _choices(asked, given.strip())


def _parts(given: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split(r"[;\n]", given))))


def _spellings(scheme: Scheme, criterion: Criterion) -> dict[str, str]:
    """A scale's point goes by its name before its number, as on a scale from 0."""
    labels = labels_of(scheme, criterion)
    named = _SYNONYMS if scheme.task == "pairwise" else zip(criterion.options, labels, strict=True)
    pairs = (*zip(labels, labels, strict=True), *dict(named).items())
    return {spelling.casefold(): label for spelling, label in pairs}


def _choices(asked: Mapping[str, Mapping[str, str]], given: str) -> tuple[Mark, ...]:
    """One answer for all, one for each in order, or `name: answer` for some."""
    is_whole = all(given.casefold() in spellings for spellings in asked.values())
    parts = [given] if is_whole else _parts(given)
    names = {name.casefold(): name for name in asked}
    split = [part.partition(":") for part in parts]
    if not is_whole and all(name.strip().casefold() in names and rest for name, _, rest in split):
        answers = {names[name.strip().casefold()]: rest for name, _, rest in split}
    elif len(parts) in (1, len(asked)):
        answers = dict(zip(asked, parts * len(asked), strict=False))
    else:
        raise BadInputError(f"The answer has {len(parts)} parts, for {len(asked)} questions.")
    marks = []
    for name, answer in answers.items():
        folded = answer.strip().casefold()
        if folded not in asked[name]:
            folded = _NO_FRACTION.sub("", folded)
        for spelling in [folded] if folded in asked[name] else folded.split(" or "):
            if spelling not in asked[name]:
                listed = ", ".join(list(asked[name])[:12])
                raise BadInputError(f"“{spelling[:100]}” is no answer for “{name}”. Use: {listed}.")
            marks.append(Mark(name, asked[name][spelling]))
    return tuple(marks)


def _errors(scheme: Scheme, item: Item, given: str) -> list[Mark]:
    """Each is `major: the words`, with its category before the colon if that is wanted."""
    if given.casefold() in ("none", NO_ERROR.casefold(), "no error"):
        return [Mark(NO_ERROR, NO_ERROR)]
    categories = {criterion.name.casefold(): criterion.name for criterion in scheme.criteria}
    marks = []
    for part in _parts(given):
        head, _, words = (piece.strip() for piece in part.partition(":"))
        severity, _, category = head.casefold().partition(" ")
        if severity not in SEVERITIES or not words:
            raise BadInputError("Write a known error as “major: the words”, or write “none”.")
        if words not in item.text and words not in item.source:
            raise BadInputError(f"“{words[:100]}” is in neither the text nor the source.")
        name = categories.get(category, category or scheme.criteria[0].name)
        start = (item.text if words in item.text else item.source).index(words)
        span = start, start + len(words)
        marks.append(Mark(name, severity, "text" if words in item.text else "source", *span))
    return marks


def _words(item: Item, given: str) -> tuple[Mark, ...]:
    wanted = {word.casefold() for word in WORD.findall(given)}
    found = [word for word in WORD.finditer(item.source) if word[0].casefold() in wanted]
    for word in wanted - {word[0].casefold() for word in found}:
        raise BadInputError(f"The answer's “{word[:100]}” is not a word of the source.")
    return tuple(Mark("word", word[0], "source", *word.span()) for word in found)
