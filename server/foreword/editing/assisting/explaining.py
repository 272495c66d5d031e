"""The answer to "Why this?", from the very figures on which the assistant decided. Pure."""

from dataclasses import dataclass, replace

from foreword.editing.assisting.tact import Hush
from foreword.editing.protocol import Alternative, Explain, Explanation
from foreword_models.assist import Assist
from foreword_models.policy.evidence import Source
from foreword_models.policy.scoping import Decision, words_within
from foreword_models.prediction.request import Request
from foreword_models.prediction.steering.spot import Spot
from foreword_models.words import WORD, inside_word

LISTED_WORDS = 8
SILENCES: dict[Hush, str] = {
    "off": "Suggestions are switched off.",
    "unasked": "Suggestions come only when you ask.",
    "locked": "The file has locked this segment.",
    "dismissed": "You have turned down what it would say here.",
    "composing": "Your input method is composing.",
    "selection": "Some text is selected.",
    "inside": "The caret is inside a word.",
    "deleting": "You are deleting.",
    "waiting": "Help comes after a wait in this document.",
    "tables": "The tables that this document names cannot be read.",
    "busy": "The server is busy. Pause for a moment, and it will look again.",
}
STATES = ("in full flow", "stuck", "overloaded")


@dataclass(frozen=True)
class Grounds:
    """What lay behind the latest answer."""

    suggestion: str | None = None
    decision: Decision = Decision()  # noqa: RUF009  It is frozen.
    request: Request | None = None
    hush: Hush | None = None
    is_shortened: bool = False


@dataclass(frozen=True)
class Circumstances:
    assist: Assist
    model: str
    words_judged: int
    is_stalled: bool
    belief: tuple[float, ...] | None
    """None unless it moves the thresholds."""
    factor: float = 1.0


def own_name(assist: Assist) -> str:
    """An assistant that has been given a name of its own does not give away its model."""
    return assist.name if assist.name != Assist().name else ""


def shown_name(model: str, assist: Assist) -> str:
    return own_name(assist) or model.partition("@")[0].rpartition("/")[2]


def explain(event: Explain, grounds: Grounds, now: Circumstances) -> Explanation:
    decision, request = grounds.decision, grounds.request
    if event.suggestion != grounds.suggestion:
        reason = "That suggestion has passed." if event.suggestion else "It waits for you to type."
        return Explanation(event.seq, event.suggestion, reason, "", "")
    if grounds.hush or not (request and decision.candidates):
        reason = SILENCES[grounds.hush] if grounds.hush else "It has no guess here."
        return Explanation(event.seq, event.suggestion, reason, "", "")
    shown = words_within(decision.candidates, decision.text)
    decision = _with_whole_words(decision, request.before)
    listed = decision.candidates[: min(shown + 1, LISTED_WORDS)]
    return Explanation(
        event.seq,
        event.suggestion,
        _source(decision, request, now, max(shown, 1)),
        _sureness(decision, now),
        "The server is busy, so it has looked no further."
        if grounds.is_shortened
        else " ".join(filter(None, (_length(decision, request, shown), _mood(request, now)))),
        [Alternative(*word) for word in listed],
        shown,
    )


def _with_whole_words(decision: Decision, before: str) -> Decision:
    """Puts the letters typed so far before each candidate that completes them."""
    begun = Spot(before).half_word

    def whole(text: str, chance: float) -> tuple[str, float]:
        return (begun + text if inside_word(begun + text, len(begun)) else text), chance

    first, *later = decision.candidates
    rivals = tuple(whole(*rival) for rival in decision.alternatives)
    return replace(decision, candidates=(whole(*first), *later), alternatives=rivals)


def _source(decision: Decision, request: Request, now: Circumstances, count: int) -> str:
    model = own_name(now.assist) or f"the model {now.model}"
    read = "the source and your translation so far" if request.source else "your text so far"
    read += " and the brief" if request.brief else ""
    score = max((match.score for match in request.matches), default=0)
    names: dict[Source, str] = {
        "model": f"{model}, which read {read}",
        "weighed": f"{model}, which read {read}, weighed against your own wording",
        "match": f"an earlier translation (a {score}% match)",
        "glossary": "the glossary",
        "document": "the wording of this document and its brief"
        if request.brief
        else "your wording in this document",
        "project": "your wording elsewhere in this project",
        "rule": "a rule of yours",
    }
    sources = [word.source for word in decision.evidence if word.place != "rival"][:count]
    if "weighed" in sources:
        sources = ["weighed" if source == "model" else source for source in sources]
    named = [names[source] for source in dict.fromkeys(sources)] or [names["match"]]
    return f"From {', and from '.join(named)}."


def _sureness(decision: Decision, now: Circumstances) -> str:
    what = "all of it is what you want" if decision.text else "its best guess is right"
    text = f"The chance that {what} is {_percent(decision.probability or 0)}"
    if now.assist.adapt and now.words_judged:
        text += f", going by {now.words_judged:,} earlier guesses at your words"
    rivals = (f"“{word.strip()}” at {_percent(odds)}" for word, odds in decision.alternatives[:2])
    return (
        f"{text}. It also thought of {' and '.join(rivals)} here."
        if decision.alternatives
        else f"{text}."
    )


def _length(decision: Decision, request: Request, shown: int) -> str:
    if not decision.text:
        return "Reading it would probably cost more time than waiting for your next letter."
    if request.asked:
        return "You asked for a list, so it shows its best few guesses."
    if not decision.utilities:
        return "The same source has been translated before, so nothing was weighed."
    if request.scope != "adaptive":
        return f"It is set to show a {request.scope}, however unsure it is."
    if decision.choice == "list":
        return "It is a close call, so it asks."
    if shown < len(decision.candidates):
        following = decision.candidates[shown][0].strip()
        what = f"“{following}”" if WORD.search(following) else "the punctuation"
        return f"It stops before {what}, which is too unsure to be worth reading yet."
    if decision.ends_sentence:
        return "It is sure enough to go to the end of the sentence."
    return "It stops where it has no good guess at the next word."


def _mood(request: Request, now: Circumstances) -> str:
    if request.scope != "adaptive" or request.asked:
        return ""
    moods = []
    if now.assist.boldness:
        moods.append(f"You have set it to be {'bolder' if now.assist.boldness > 0 else 'quieter'}.")
    if now.belief and now.factor != 1:
        state = STATES[now.belief.index(max(now.belief))]
        moods.append(f"You seem {state}, so it says {'less' if now.factor > 1 else 'more'}.")
    elif now.is_stalled and not now.belief:
        moods.append("You have paused, so it says more.")
    return " ".join(moods)


def _percent(probability: float) -> str:
    return f"{min(max(probability, 0.01), 0.99):.0%}"
