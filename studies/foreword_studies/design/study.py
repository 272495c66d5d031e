"""A study, as its file describes it. docs/study-file.md explains each key."""
# ruff: noqa: RUF012  (a struct copies an empty default)

import re
from itertools import takewhile
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from foreword.languages import Language
from foreword_models.assist import Assist, ModelName
from foreword_studies.design.items import Name, Part, Wording
from foreword_studies.design.questions import Questionnaire

STUDY_NAME = r"^[a-z0-9][a-z0-9-]{0,47}\Z"
CONDITIONS = 16
TASKS = 100
STEPS = 200
Minutes = Annotated[float, Meta(gt=0, le=24 * 60)]
Words = Annotated[int, Meta(ge=1)]
Asked = Literal["no", "optional", "required"]
Order = Literal["balanced", "fixed"]
Outcome = Literal[
    "finished", "screened_out", "incompatible", "turned_away", "declined", "withdrawn"
]
PURPOSES = ("audio", "publication", "training")

PLAIN_ASSIST: dict[str, Any] = {
    "tools": [],
    "explain": False,
    "feedback": False,
    "name": "Assistant",
}
"""A condition has only the help that it names, and does not give away its model."""

WEB_ADDRESS = re.compile(r"(?i:https?)://[^\s/?#]+([/?#]\S*)?")


class Consent(Part, frozen=True, kw_only=True):
    text: Wording
    audio: Asked = "no"
    publication: Asked = "optional"
    training: Asked = "no"
    audio_text: str = "My voice may be recorded and transcribed."
    publication_text: str = "What I write and answer may be published, without my name."
    training_text: str = "What I write may be used to train models."


class Recruitment(Part, frozen=True, kw_only=True):
    through: Literal["link", "invitation", "prolific", "mturk"] = "link"
    at_once: Annotated[int, Meta(ge=1)] = 10
    abandon_after_minutes: Minutes = 20
    shared_computers: bool = False

    @property
    def has_recruiter(self) -> bool:
        """People come with the ids of another site."""
        return self.through in ("prolific", "mturk")


class Device(Part, frozen=True, kw_only=True):
    min_width: Annotated[int, Meta(ge=0)] = 700
    keyboard: bool = True
    max_latency_ms: Annotated[int, Meta(ge=1)] = 500


class Ending(Part, frozen=True, kw_only=True):
    code: str | None = None
    url: str | None = None
    """May hold `{code}`, `{id}` and `{submission}`."""
    text: str = ""


class Design(Part, frozen=True, kw_only=True):
    kind: Literal["between", "within", "mixed"]
    groups: dict[Name, Annotated[tuple[str, ...], Meta(min_length=1)]] = {}
    """In a mixed design, the conditions that each group of participants meets."""
    strata: tuple[str, ...] = ()
    """Each is `questionnaire.item`."""
    task_order: Order = "balanced"
    condition_order: Order = "balanced"
    switch: Literal["between-tasks", "timer", "hand"] = "between-tasks"
    switch_minutes: Minutes | None = None
    carry_over: bool = False


class Condition(Part, frozen=True, kw_only=True):
    assist: dict[str, Any] = {}
    instructions: str = ""
    wizard: bool = False
    script: tuple[str, ...] = ()
    """Suggestions that the wizard can pick."""


class Task(Part, frozen=True, kw_only=True):
    title: str = ""
    instructions: str = ""
    prompt: str = ""
    text: str = ""
    """A draft to start from."""
    source: str = ""
    source_file: str | None = None
    source_lang: Language | None = None
    target_lang: Language | None = None
    reference: str = ""
    set: str | None = None
    """Tasks that are matched, such as those of one genre, are shared evenly among conditions."""
    minutes: Minutes | None = None
    min_minutes: Minutes | None = None
    min_words: Words | None = None
    max_words: Words | None = None
    assist: dict[str, Any] = {}

    @property
    def translates(self) -> bool:
        return bool(self.source or self.source_file)


class Step(Part, frozen=True, kw_only=True, tag_field="kind"):
    title: str = ""
    text: str = ""

    @property
    def records(self) -> bool:
        return isinstance(self, Interview) or getattr(self, "think_aloud", False)


class Instructions(Step, frozen=True, kw_only=True, tag="instructions"):
    pass


class Questions(Step, frozen=True, kw_only=True, tag="questionnaire"):
    name: str


class Practice(Step, frozen=True, kw_only=True, tag="practice"):
    task: str
    condition: str | None = None
    """If none, the participant's first."""
    think_aloud: bool = False


class Tasks(Step, frozen=True, kw_only=True, tag="tasks"):
    after_task: tuple[str, ...] = ()
    after_condition: tuple[str, ...] = ()
    break_minutes: Minutes | None = None
    think_aloud: bool = False
    review: bool = False


class Break(Step, frozen=True, kw_only=True, tag="break"):
    minutes: Minutes


class Review(Step, frozen=True, kw_only=True, tag="review"):
    think_aloud: bool = False


class Interview(Step, frozen=True, kw_only=True, tag="interview"):
    questions: Annotated[tuple[Wording, ...], Meta(min_length=1)]


AnyStep = Instructions | Questions | Practice | Tasks | Break | Review | Interview


class Speech(Part, frozen=True, kw_only=True):
    transcribe: bool = True
    model: ModelName = "openai/whisper-base"
    language: str = "en"
    silence_seconds: Annotated[float, Meta(ge=1, le=600)] = 10


class Exclusions(Part, frozen=True, kw_only=True):
    failed_checks: Annotated[int, Meta(ge=1)] | None = None
    min_minutes: Minutes | None = None
    max_pasted_share: Annotated[float, Meta(ge=0, le=1)] | None = None
    other: tuple[str, ...] = ()
    """Grounds that the experimenter applies by hand."""


class Analysis(Part, frozen=True, kw_only=True):
    primary: str | None = None
    """A measure, or `questionnaire.scale`. If none, the time that suits the design."""
    baseline: str | None = None
    """The condition that each other is compared with."""


class Study(Part, frozen=True, kw_only=True):
    name: Annotated[str, Meta(pattern=STUDY_NAME)]
    title: Wording
    contact: Wording
    retention_days: Annotated[float, Meta(gt=0, le=36_500)]
    consent: Consent
    design: Design
    conditions: Annotated[dict[Name, Condition], Meta(min_length=1, max_length=CONDITIONS)]
    tasks: Annotated[dict[Name, Task], Meta(min_length=1, max_length=TASKS)]
    steps: Annotated[tuple[AnyStep, ...], Meta(max_length=STEPS)] = (Tasks(),)
    seed: int = 1
    participants: Annotated[int, Meta(ge=1)] | None = None
    debrief: str = ""
    assist: dict[str, Any] = {}
    questionnaires: dict[Name, Questionnaire] = {}
    """With the built-in ones that the steps name."""
    recruitment: Recruitment = Recruitment()
    device: Device = Device()
    completion: dict[Outcome, Ending] = {}
    exclusions: Exclusions = Exclusions()
    analysis: Analysis = Analysis()
    speech: Speech = Speech()

    @property
    def main_tasks(self) -> list[str]:
        practised = {step.task for step in self.steps if isinstance(step, Practice)}
        return [name for name in self.tasks if name not in practised]

    @property
    def translates(self) -> bool:
        return all(self.tasks[name].translates for name in self.main_tasks)

    @property
    def groups(self) -> tuple[tuple[str | None, tuple[str, ...]], ...]:
        """The conditions that each kind of participant meets. Only a mixed design names them."""
        if self.design.kind == "mixed":
            return tuple(self.design.groups.items())
        if self.design.kind == "between":
            return tuple((None, (name,)) for name in self.conditions)
        return ((None, tuple(self.conditions)),)

    @property
    def asked(self) -> list[str]:
        """The questionnaires that the steps name."""
        names: list[str] = []
        for step in self.steps:
            if isinstance(step, Questions):
                names.append(step.name)
            elif isinstance(step, Tasks):
                names += step.after_task + step.after_condition
        return list(dict.fromkeys(names))

    @property
    def asked_first(self) -> list[str]:
        """The questionnaires that come before assignment."""
        early = takewhile(lambda step: not isinstance(step, Practice | Tasks), self.steps)
        return [step.name for step in early if isinstance(step, Questions)]

    def assist_for(self, task: str, condition: str) -> Assist:
        keys = (
            PLAIN_ASSIST | self.assist | self.tasks[task].assist | self.conditions[condition].assist
        )
        return msgspec.convert(keys, Assist)

    def instructions_for(self, conditions: tuple[str, ...]) -> list[str]:
        """In an order that does not tell which comes first."""
        return sorted({self.conditions[name].instructions for name in conditions})

    @property
    def models(self) -> list[str]:
        """All that any condition needs."""
        found = [self.assist_for(task, name) for task in self.tasks for name in self.conditions]
        named = (
            model
            for assist in found
            if assist.mode != "off"
            for model in (assist.model, assist.revision_model)
        )
        return sorted({model for model in named if model})
