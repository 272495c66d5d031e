"""The server, with a route that makes versions as a run would. Their weights are the base's own."""

import asyncio
import gc
import os
import runpy
import shutil
import sys
from typing import Any

from litestar import get, post
from litestar.response import Template

from foreword.store import projects
from foreword.trained import making, using
from foreword.trained.keeper import Keeper
from foreword.trained.records import Scope
from foreword.web import trained_models
from foreword.web.common import Asking, page, services_of
from foreword_models.assist import is_trained
from foreword_models.catalog.defaults import T5_MODEL, WRITING_MODEL
from foreword_models.prediction.model import Model
from foreword_studies.participation.training_consent import study_scope

COMMAND = (sys.executable, "-P", __file__)
FINDINGS = [
    "On your held-out text (4,100 characters) it needs 6.2% fewer keys than the model in use "
    "(95% interval 3.9% to 8.4%).",
    "On general text (5,000 characters) it saves 0.3 points less than the untrained model.",
]
"""Made up, for the page to show."""
workers = set()


@post("/test/train")
async def train(request: Asking, data: dict[str, Any]) -> dict[str, Any]:
    services, pair = services_of(request), data.get("pair", "en-fr")
    if "study" in data:
        fieldwork = await services.annex.of(request.auth, data["study"])
        services, scope = fieldwork.services, study_scope(fieldwork, "simulated" in data)
    elif "team" in data:
        scope = Scope("team", "", request.user)
    else:
        project = await services.writer.run(projects.find, request.user, data.get("project"))
        scope = Scope("project", project.id, request.user)
    base = services.models.card(T5_MODEL if pair else WRITING_MODEL)
    version, material = await making.begin(
        services,
        scope,
        pair,
        base,
        {"loss": "likelihood"},
        data.get("parent"),
        data.get("rules", ()),
    )
    name, work = version.name, services.trained.work(version.name)
    (work / "examples.jsonl").write_text("Examples that a run keeps")
    if "drawing_on" in data:
        await making.narrow(services, name, data["drawing_on"])
    if data.get("end") == "refuse":
        objection = "It loses more than one point on general text."
        await making.refuse(services, name, {"gain": 0.062}, FINDINGS, [objection])
    elif data.get("end") == "never":
        workers.add(worker := asyncio.create_task(write_until_stopped(work)))
        making.guard(services, name, worker)
    else:
        (work / "converted").mkdir()
        weights = services.models.folder(base.name) / "model.bin"
        await asyncio.to_thread(shutil.copy, weights, work / "converted")
        await making.offer(services, name, work / "converted", {"gain": 0.062}, FINDINGS)
    return {"name": name, "id": version.id, **material._asdict()}


async def write_until_stopped(work):
    try:
        await asyncio.Event().wait()
    finally:
        await asyncio.sleep(0.1)  # As a child that takes a moment to die.
        work.mkdir(parents=True, exist_ok=True)
        (work / "progress.pt").write_text("The last state")


@get("/test/loaded")
async def loaded(request: Asking) -> list[str]:
    """Whatever still holds one, in or out of the pool."""
    names = (each.engine.card.name for each in gc.get_objects() if type(each) is Model)
    return sorted(filter(is_trained, names))


@get("/test/versions")
async def versions_page(request: Asking, project: str) -> Template:
    listing = await using.listing(services_of(request), request.auth, project)
    around = """{% extends "base.html" %}{% block title %}Training{% endblock %}{% block body %}
        <main class="collection"><h1>Training</h1>{% include "trained/versions.html" %}</main>
        {% endblock %}"""
    context = page(request, "base.html", listing=listing).context
    return Template(template_str=around, context=context, media_type="text/html")


@post("/test/crash")
async def crash_after_next_deletion() -> None:
    Keeper.follow_soon = lambda _: os._exit(1)


if __name__ == "__main__":
    trained_models.ROUTES += [train, loaded, versions_page, crash_after_next_deletion]
    runpy.run_module("foreword", run_name="__main__")
