"""Mistakes in how a study's parts refer to each other."""

import re
from collections.abc import Iterator

from foreword_studies.design.built_in import built_in
from foreword_studies.design.checking.findings import (
    Finding,
    counted,
    out_of_order,
    quoted,
    repeated,
    unknown,
)
from foreword_studies.design.items import Choice
from foreword_studies.design.study import WEB_ADDRESS, Practice, Questions, Review, Study, Tasks

CONDITIONS_IN_GROUPS = 32
PLACEHOLDERS = ("code", "id", "submission")


def procedure_mistakes(study: Study) -> Iterator[Finding]:
    for check in (_steps, _design, _groups, _strata, _tasks, _endings):
        yield from check(study)


def _steps(study: Study) -> Iterator[Finding]:
    questionnaires = [*(built_in() | study.questionnaires)]
    places = [n for n, step in enumerate(study.steps) if isinstance(step, Tasks)]
    if not places:
        yield Finding(("steps",), 'No step has the tasks. Add one with kind = "tasks".')
    for n in places[1:]:
        yield Finding(("steps", n), "An earlier step has all the tasks already. Remove this one.")
    if not study.main_tasks:
        yield Finding(("tasks",), "Every task is used for practice. Add one that counts.")
    for n, step in enumerate(study.steps):
        key = ("steps", n)
        if isinstance(step, Questions):
            yield from unknown((*key, "name"), "questionnaire", step.name, questionnaires)
        elif isinstance(step, Practice):
            yield from unknown((*key, "task"), "task", step.task, study.tasks)
            if step.condition is not None:
                yield from unknown(
                    (*key, "condition"), "condition", step.condition, study.conditions
                )
        elif isinstance(step, Tasks):
            for when in ("after_task", "after_condition"):
                for place, name in enumerate(getattr(step, when)):
                    yield from unknown((*key, when, place), "questionnaire", name, questionnaires)
        elif isinstance(step, Review) and places and n < places[0]:
            yield Finding(key, "There is nothing to review yet. Move this step below the tasks.")
        if step.records and study.consent.audio == "no":
            yield Finding(
                (*key, "think_aloud"),
                "This step records people, and their consent to that is not asked. "
                'Put audio = "required" or "optional" under [consent].',
            )


def _design(study: Study) -> Iterator[Finding]:
    design, tasks = study.design, len(study.main_tasks)
    most = max((len(names) for _, names in study.groups), default=0)
    if design.switch == "timer" and not design.switch_minutes:
        yield Finding(("design", "switch"), "A timer needs its period. Add switch_minutes.")
    if design.switch != "timer" and design.switch_minutes:
        message = 'switch_minutes does nothing without a timer. Add switch = "timer", or remove it.'
        yield Finding(("design", "switch_minutes"), message)
    if design.switch != "between-tasks" and most == 1:
        yield Finding(
            ("design", "switch"),
            "Each person has one condition, so there is none to switch to. Remove switch, or "
            'use kind = "within" with two conditions or more.',
        )
    if design.switch == "between-tasks" and 0 < tasks < most:
        yield Finding(
            ("design", "kind"),
            f"A person cannot meet {most} conditions in {counted(tasks, 'task')}. Add tasks, or "
            'use kind = "between", or switch within a task with switch = "timer".',
        )


def _groups(study: Study) -> Iterator[Finding]:
    groups, key = study.design.groups, ("design", "groups")
    if study.design.kind != "mixed":
        if groups:
            yield Finding(
                key, 'Only a mixed design has groups. Use kind = "mixed", or remove them.'
            )
        return
    if len(groups) < 2:
        yield Finding(
            key if groups else ("design", "kind"),
            "A mixed design needs two groups or more, each with its conditions. "
            'Write groups = { one = ["a", "b"], other = ["c", "d"] }.',
        )
    if sum(map(len, groups.values())) > CONDITIONS_IN_GROUPS:
        message = f"The groups may name {CONDITIONS_IN_GROUPS} conditions in all. Split the study."
        yield Finding(key, message)
    for group, names in groups.items():
        yield from repeated((*key, group), "condition", names)
        for n, name in enumerate(names):
            yield from unknown((*key, group, n), "condition", name, study.conditions)


def _strata(study: Study) -> Iterator[Finding]:
    items = {
        f"{name}.{item.name}": (name, item)
        for name, questionnaire in study.questionnaires.items()
        for item in questionnaire.items
    }
    for n, stratum in enumerate(study.design.strata):
        key = ("design", "strata", n)
        yield from unknown(key, "questionnaire.item", stratum, items)
        if stratum not in items:
            continue
        name, item = items[stratum]
        if not isinstance(item, Choice):
            yield Finding(key, f'{quoted(stratum)} cannot sort people. Make its kind "choice".')
        elif name not in study.asked_first:
            yield Finding(
                key,
                f"People are assigned before they answer {quoted(name)}. "
                "Give it a step above the practice and the tasks.",
            )


def _tasks(study: Study) -> Iterator[Finding]:
    for name, task in study.tasks.items():
        key = ("tasks", name)
        yield from out_of_order(key, task, "min_minutes", "minutes")
        yield from out_of_order(key, task, "min_words", "max_words")
        if task.source and task.source_file:
            yield Finding((*key, "source"), "A task has a source or a source_file. Remove one.")
        if task.translates:
            for stray in (each for each in ("prompt", "text") if getattr(task, each)):
                message = f"A translation task has no {stray}. Use instructions, or remove it."
                yield Finding((*key, stray), message)
        elif task.source_lang or task.target_lang:
            message = (
                "Only a translation has languages. Add a source or source_file, or remove them."
            )
            yield Finding((*key, "source_lang" if task.source_lang else "target_lang"), message)
        elif not (task.prompt + task.instructions + task.text).strip():
            message = f"The task {quoted(name)} is empty. Add a prompt, a source or a source_file."
            yield Finding(key, message)


def _endings(study: Study) -> Iterator[Finding]:
    for outcome, ending in study.completion.items():
        if ending.url is None:
            continue
        key = ("completion", outcome, "url")
        if not WEB_ADDRESS.fullmatch(ending.url):
            yield Finding(key, "This is no web address. Start it with https://, and use no spaces.")
        for name in re.findall(r"\{(.{0,60}?)\}", ending.url):
            yield from unknown(key, "placeholder", name, PLACEHOLDERS)
        if "{code}" in ending.url and not ending.code and outcome != "finished":
            yield Finding(key, "The address holds {code}, and this ending has none. Add code.")
