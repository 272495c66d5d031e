"""For an ethics board: what is recorded, who sees it, and for how long.

Each sentence states what `participation`, `speech`, `replay` or `watching` does: keep it true.
"""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from foreword_studies.design.checking.findings import counted, series
from foreword_studies.design.reporting.parts import Section
from foreword_studies.design.study import PURPOSES, Interview, Review, Step, Study, Tasks

RECRUITED = {
    "link": "One link, open to anybody who has it. No name, address or id is asked for.",
    "invitation": "Numbered personal links. The researcher keeps any list of who got which.",
    "prolific": "Through Prolific.",
    "mturk": "Through Amazon Mechanical Turk.",
}
IDENTIFIERS = {
    "invitation": "The number of the personal link",
    "prolific": "The Prolific id and the submission's id",
    "mturk": "The worker's id and the assignment's id",
}
KEPT_APART = (
    "Kept apart from the research data: no SQL query can read it. The study's page and the list to "
    "approve show it beside the participant's label, so the researcher can link the two."
)
_BLOCK = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*+>|]|#+|\d+[.)]) )")
"""Where a paragraph, a heading or a list's item begins."""


def data_sheet(study: Study, summary: str) -> list[Section]:
    facts = [
        ["Title", study.title],
        ["Contact", study.contact],
        ["Design", summary],
        ["Recruitment", RECRUITED[study.recruitment.through]],
        ["Models", series(study.models) or "None"],
        ["Exclusions", declared_exclusions(study)],
    ]
    not_recorded = (
        "Foreword stores no IP address, and records nothing of the screen, the camera, or keys "
        "pressed outside the study's pages. A proxy in front of it may keep its own log. What "
        "people choose to write or say can still identify them."
    )
    return [
        Section("The study", [], ("Item", "As planned"), facts),
        _consent(study),
        Section("What is recorded", [not_recorded], ("Data", "Detail"), list(_recorded(study))),
        Section("Who sees it", list(_seen(study))),
        Section("How long it is kept", list(_kept(study))),
        *_told(study),
    ]


def _consent(study: Study) -> Section:
    rows = [["Taking part", "required", "I have read this, and I agree to take part."]]
    for purpose in PURPOSES:
        asked, words = getattr(study.consent, purpose), getattr(study.consent, f"{purpose}_text")
        rows.append([purpose.title(), *(("not asked", "") if asked == "no" else (asked, words))])
    said = (
        "Nothing is stored before consent, and nothing of somebody who declines. Each box is "
        "ticked apart, and stored with the data. Without consent to audio, the microphone is "
        "never opened. A public export holds only those who agreed to publication. Keeping to "
        "the answers otherwise is the researcher's duty."
    )
    return Section("Consent", [said], ("Purpose", "Consent is", "The box says"), rows)


def _recorded(study: Study) -> Iterator[list[str]]:
    if identifier := IDENTIFIERS.get(study.recruitment.through):
        yield ["Identifier", f"{identifier}. {KEPT_APART}"]
    yield [
        "Participation",
        "A label such as P7, the consents, the conditions, when each page was begun and finished, "
        "and how it ended. Those who are screened out or stop early leave their data up to there.",
    ]
    yield ["Device", "The window's width, whether there is a keyboard, and the connection's delay."]
    yield [
        "Typing",
        "In a task: each key and its timing, all text including what is deleted or pasted, the "
        "caret's moves, and when the page is left. The work can be replayed from this.",
    ]
    if study.models:
        yield ["Suggestions", "Each one that is made, whether it was shown, and what was taken."]
    for name in study.asked:
        texts = (item.text for item in study.questionnaires[name].items)
        yield [f"Answers to {name}", " / ".join(texts)]
    if recorded := dict.fromkeys(_kind(step) for step in study.steps if step.records):
        sound = f"Sound from the microphone during {series(recorded)}"
        if study.speech.transcribe:
            sound += f", and its transcript, made on this server by {study.speech.model}"
        yield ["Voice", f"{sound}. A voice can identify a person."]
    if any(isinstance(s, Review) or (isinstance(s, Tasks) and s.review) for s in study.steps):
        yield ["Review", "Comments on their own replay, and if recorded, which moment was playing."]
    yield ["Notes", "Any that the researcher takes while watching."]
    cookie = (
        ""
        if study.recruitment.shared_computers
        else "A cookie with the personal link, for 90 days. "
    )
    yield [
        "In the browser",
        f"{cookie}Text and sound that the server has not yet stored, until it has. The latest "
        "questionnaire's answers, at most until the tab is closed.",
    ]


def _seen(study: Study) -> Iterator[str]:
    yield (
        "The experimenter who added the study, and the server's owners, who see all studies. "
        "They can watch the text as it is typed, replay it, query it and download it. Other "
        "experimenters see none of it. Whoever has a participant's personal link can go on, or "
        "withdraw, in their place."
    )
    yield (
        "If the experimenter makes a rating round, whoever is sent its link reads final texts, "
        "with nothing about who wrote them or how. Raters may be other participants, who otherwise "
        "see none of the data. The consent page says that raters may read the texts."
    )
    yield (
        "A coder whom the experimenter invites reads transcripts, notes and open answers as they "
        "are, unredacted, and sees and hears the replays."
    )
    yield (
        "The data lies in the study's own folder on the server. Foreword does not encrypt it, so "
        "whoever administers that machine can read it. The models run there too: no text or "
        "sound is sent to another service."
    )
    sites = {urlsplit(each.url).netloc for each in study.completion.values() if each.url}
    if study.recruitment.through == "prolific" and any(
        each.code and not each.url for each in study.completion.values()
    ):
        sites.add("app.prolific.com")
    if sites:
        has_ids = any(
            name in (each.url or "")
            for each in study.completion.values()
            for name in ("{id}", "{submission}")
        )
        yield (
            f"At the end, the participant's browser goes on to {series(sorted(sites))}, which "
            f"learns how their part ended{', and their id' * has_ids}."
        )


def _kept(study: Study) -> Iterator[str]:
    yield (
        f"Each participant's data is erased {counted(study.retention_days, 'day')} after they "
        "joined, or if the server is off then, when it next starts."
    )
    yield (
        "A participant can withdraw at any time through their personal link, also after "
        "finishing, and the researcher can do it for them. Their text, answers, sound, "
        "identifier, the notes on them, the ratings of their texts and all that the assistant "
        "learned are erased at once, and the database is rewritten."
    )
    yield (
        "Either way one row remains, with the label, the study's version, whether they withdrew, "
        "and a keyed hash of their id or link, so that it cannot be used again. Downloads and "
        "backups are beyond Foreword's reach: erasing those is up to whoever made them."
    )


def _told(study: Study) -> Iterator[Section]:
    if wizards := [name for name, condition in study.conditions.items() if condition.wizard]:
        told = "Those who finish read the debrief below" if study.debrief else "There is no debrief"
        said = (
            f"In {series(wizards)}, a researcher reads the text as it is typed and makes the "
            f"suggestions, which the page presents as a machine's. {told}."
        )
        yield Section("Deception", [said])
    for title, text in (("The consent text", study.consent.text), ("The debrief", study.debrief)):
        if text.strip():
            yield Section(title, [" ".join(part.split()) for part in _BLOCK.split(text.strip())])


def declared_exclusions(study: Study) -> str:
    declared, grounds = study.exclusions, []
    if declared.failed_checks:
        grounds.append(f"Failed {counted(declared.failed_checks, 'attention check')} or more")
    if declared.min_minutes:
        grounds.append(f"Spent less than {counted(declared.min_minutes, 'minute')} on the tasks")
    if declared.max_pasted_share is not None:
        grounds.append(f"Pasted more than {declared.max_pasted_share:.0%} of the text")
    return "; ".join([*grounds, *declared.other]) or "None are declared"


def _kind(step: Step) -> str:
    kinds: dict[type, str] = {Tasks: "the tasks", Review: "the review", Interview: "the interview"}
    return kinds.get(type(step), "practice")
