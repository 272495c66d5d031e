"""What each task asks, unless the experimenter says otherwise."""

from typing import NamedTuple

from foreword_studies.rating.scheme import Criterion, Scheme, Task


class Preset(NamedTuple):
    name: str
    about: str
    scheme: Scheme
    guidelines: str


_QUALITY = ("Very poor", "Poor", "Fair", "Good", "Excellent")
_FLUENCY = Criterion("Fluency", "How correct and natural is its language, taken alone?", _QUALITY)
_ACCURACY = Criterion("Accuracy", "How well does it keep the meaning of the source?", _QUALITY)
_WRITING = (
    Criterion("Content", "How well does it do what was asked, with nothing untrue?", _QUALITY),
    Criterion("Coherence", "How well does each part follow from what came before?", _QUALITY),
    _FLUENCY,
)
_ERRORS = {
    "Accuracy/Mistranslation": "It says something other than the source does",
    "Accuracy/Omission": "Part of the source is left out. Mark it in the source",
    "Accuracy/Addition": "It says something that the source does not",
    "Accuracy/Untranslated text": "Words are left in the source language",
    "Fluency/Grammar": "Agreement, word order or function words are wrong",
    "Fluency/Spelling": "A word is misspelled, or wrongly capitalised",
    "Fluency/Punctuation": "A mark is wrong, missing or out of place",
    "Fluency/Register": "It is too formal or too familiar",
    "Fluency/Inconsistency": "It disagrees with another part of the text",
    "Terminology/Inappropriate for context": "The field would use another term",
    "Terminology/Inconsistent use": "One thing goes by several terms",
    "Style/Awkward": "It is correct, but nobody would put it so",
    "Locale convention": "A date, number, address or name has the wrong form",
    "Other": "An error of no kind above",
    "Source issue": "The source itself is at fault. It does not count against the text",
    "Non-translation": "It is too garbled for single errors to be marked. Mark all of it",
}
_APART = "Answer each question on its own: a text can read well and still be wrong."


def preset(task: Task, is_translation: bool = True) -> Preset:
    scales = (_ACCURACY, _FLUENCY) if is_translation else _WRITING
    if task == "scales":
        return Preset(
            "Scales",
            "Each text gets a point on each criterion.",
            Scheme(task, scales),
            f"Read each text to its end, and then rate it. {_APART} Use the whole scale.",
        )
    if task == "pairwise":
        better = tuple(
            Criterion(it.name, f"Which is better in {it.name.lower()}?") for it in scales
        )
        return Preset(
            "Pairs",
            "Which of two answers to one source is better.",
            Scheme(task, better),
            f"Read both texts, and choose the better. {_APART} Their order means nothing. Choose a "
            "tie only if you cannot tell them apart.",
        )
    if task == "categories":
        options = ("As it is", "After small changes", "After large changes", "Not at all")
        return Preset(
            "Categories",
            "Each text is put into one of your categories.",
            Scheme(task, (Criterion("Usable", "Could this text be used?", options),)),
            "Read each text to its end, and choose the category that fits it best.",
        )
    if task == "mqm":
        return Preset(
            "Errors (MQM)",
            "Raters mark each error's span, kind and severity.",
            Scheme(task, tuple(map(Criterion, _ERRORS, _ERRORS.values())), max_raters=3),
            "Mark each error on as few words as show it, and give its kind. An error is **major** "
            "if it changes the meaning or would mislead a reader, and **minor** otherwise. Mark no "
            "wording merely because you would have chosen another.",
        )
    if task == "facts":
        return Preset(
            "Facts",
            "Each fact of the source is checked against the text.",
            Scheme(task),
            "Check one fact at a time against the text alone, however well or badly it reads. A "
            "fact is **supported** if the text says all of it, **contradicted** if the text says "
            "something else, and **missing** otherwise.",
        )
    return Preset(
        "Words that matter",
        "Raters mark the source words that justify one word of the text.",
        Scheme(task, min_raters=4, max_raters=6),
        "One word of the text is highlighted. Mark each word of the source that you need in order "
        "to know that it is the right word, in the right form.",
    )
