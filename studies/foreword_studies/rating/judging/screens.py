"""All that a rater's browser is told of a scheme and an item. What is not here cannot leak."""

from collections.abc import Sequence

from msgspec import Struct
from rapidfuzz.distance import Indel, Levenshtein

from foreword_models.revision.changes import PIECE
from foreword_models.words import WORD, Span
from foreword_studies.design.checking.findings import series
from foreword_studies.rating.judging.checking import labels_of
from foreword_studies.rating.scheme import NO_ERROR, VERDICTS, Mark, Scheme
from foreword_studies.store.rating_tables import Item

PREFERENCE_NAMES = ("Text 1", "Text 2", "Neither is better")
VERDICT_NAMES = ("The text says so", "The text contradicts it", "The text does not say")
TABLE_BITS = 10**8
"""Indel keeps more words in common, but unlike Levenshtein needs a bit for each pair of them."""


class Passage(Struct, frozen=True):
    text: str
    words: list[Span] = []
    """Only where they can be marked."""
    highlights: list[Span] = []
    """The word in question, or where a pair differs."""


class Question(Struct, frozen=True):
    criterion: str
    title: str
    wording: str
    labels: tuple[str, ...]
    names: tuple[str, ...]
    """What is shown for each label."""


class Screen(Struct, frozen=True):
    source: Passage
    texts: list[Passage]
    questions: list[Question]
    """For `mqm`, the categories."""
    label: str | None = None


def screen_of(
    scheme: Scheme, item: Item, other: Item | None = None, label: str | None = None
) -> Screen:
    shown = "" if scheme.task == "facts" else item.source  # It would show all the facts at once.
    source = Passage(shown, _words(shown, scheme.task in ("mqm", "importance")))
    if other is None:
        focus = [item.focus] if item.focus and scheme.task == "importance" else []
        texts = [Passage(item.text, _words(item.text, scheme.task == "mqm"), focus)]
    else:
        first, second = differences(item.text, other.text)
        texts = [Passage(item.text, highlights=first), Passage(other.text, highlights=second)]
    return Screen(source, texts, _questions(scheme, item), label)


def differences(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """What each has that the other lacks. Swapping the two only swaps the answer."""
    if first > second:
        return differences(second, first)[::-1]
    pieces = [list(PIECE.finditer(text)) for text in (first, second)]
    one, another = ([piece[0] for piece in each] for each in pieces)
    spans: tuple[list[Span], list[Span]] = ([], [])
    ends = (0, 0)
    aligner = Indel if len(one) * len(another) <= TABLE_BITS else Levenshtein
    for same in aligner.opcodes(one, another).as_matching_blocks():
        for found, each, start, end in zip(spans, pieces, ends, (same.a, same.b), strict=True):
            if start < end:
                found.append((each[start].start(), each[end - 1].end()))
        ends = (same.a + same.size, same.b + same.size)
    return spans


def _words(text: str, is_markable: bool) -> list[Span]:
    return [word.span() for word in WORD.finditer(text)] if is_markable else []


def _questions(scheme: Scheme, item: Item) -> list[Question]:
    if scheme.task == "facts":
        return [
            Question(str(n), f"Fact {n} of {len(item.facts)}", fact, VERDICTS, VERDICT_NAMES)
            for n, fact in enumerate(item.facts, 1)
        ]
    is_pair = scheme.task == "pairwise"
    return [
        Question(
            criterion.name,
            criterion.name,
            criterion.question,
            labels_of(scheme, criterion),
            PREFERENCE_NAMES if is_pair else criterion.options,
        )
        for criterion in scheme.criteria
    ]


def spelled_out(scheme: Scheme, screen: Screen, marks: Sequence[Mark]) -> list[str]:
    """A known answer in the screen's own words, for the feedback of the test."""
    if scheme.task not in ("mqm", "importance"):
        return [
            f"{it.wording if scheme.task == 'facts' else it.title}: {series(names, 'or')}"
            for it in screen.questions
            if (names := _names_picked(it, marks))
        ]
    lines = []
    for mark in (mark for mark in marks if mark.criterion != NO_ERROR):
        passage = screen.source if mark.side == "source" else screen.texts[0]
        quoted = f"“{passage.text[mark.start : mark.end]}”"
        lines.append(
            f"{quoted}: {mark.criterion}, {mark.label}" if scheme.task == "mqm" else quoted
        )
    return lines or ["No errors" if scheme.task == "mqm" else "No word does"]


def _names_picked(question: Question, marks: Sequence[Mark]) -> list[str]:
    picked = {mark.label for mark in marks if mark.criterion == question.criterion}
    return [name for it, name in zip(question.labels, question.names, strict=True) if it in picked]
