"""A study in which people have said things, and the API by which it is coded."""

import re
import uuid

import httpx

from tests.support.models import EMBEDDER, installed_models
from tests.support.server import eventually
from tests.support.studies import JSON, Guest, add_study

CONDITIONS = ("zebra-arm", "walrus-arm")


def open_questions(count):
    items = [
        {"kind": "text", "name": f"open{n}", "text": "What did you think?", "optional": True}
        for n in range(count)
    ]
    return {"closing": {"items": items}}


def add_asking_study(server, questions, **keys):
    plain = {
        "design": {"kind": "between"},
        "conditions": {name: {"mode": "off", "description": name} for name in CONDITIONS},
        "tasks": {"one": {"prompt": "Describe a river."}},
        "questionnaires": open_questions(questions),
        "steps": [{"kind": "tasks"}, {"kind": "questionnaire", "name": "closing"}],
    }
    return add_study(server, **plain | keys)


def answering(server, study, answers, *purposes):
    guest = Guest(server, study).consent(*purposes).write("The river runs.")
    return guest.complete(**{f"q{number}": text for number, text in enumerate(answers, 1)})


class Desk:
    """One coder's routes."""

    def __init__(self, http, base):
        self.http, self.base = http, base

    def work(self, material):
        return self.http.get(f"{self.base}/{material}/work").raise_for_status().json()

    def put(self, material, code, **place):
        path = f"{self.base}/{material}/codings/{uuid.uuid4().hex}"
        return self.http.put(path, json={"code": code, **place})

    def give(self, material, code, **place):
        response = self.put(material, code, **place)
        assert response.status_code == 200, response.text
        return response.json()

    def finish(self, material, is_done=True):
        self.http.put(f"{self.base}/{material}/done", json={"is_done": is_done}).raise_for_status()


class Researcher(Desk):
    def __init__(self, server, study):
        super().__init__(server.http, f"/studies/{study}/coding/mine")
        self.server, self.study, self.pages = server, study, f"/studies/{study}/coding"

    def send(self, method, path, **body):
        return self.http.request(method, f"/api{self.pages}{path}", json=body)

    def ask(self, method, path, **body):
        response = self.send(method, path, **body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def choose(self, *sources):
        """By default, all that the study has."""
        every = [each["source"] for each in self.ask("GET", "/sources")]
        self.ask("PUT", "/sources", sources=sources or every)
        return self

    def add(self, name, **more):
        return self.ask("POST", "/codes", name=name, **more)["id"]

    def codes(self):
        return {code["id"]: code for code in self.ask("GET", "/codes")}

    def draft(self, **options):
        installed_models(EMBEDDER)  # The tests' servers have no hub to fetch it from.
        self.ask("POST", "/draft", **{"model": EMBEDDER} | options)

        def ending():
            news = self.ask("GET", "/draft")
            return news if news["stage"] in ("done", "failed") else None

        return eventually(ending)

    def invite(self, name):
        made = self.ask("POST", "/coders", name=name)
        http = httpx.Client(base_url=self.server.url, headers=JSON, timeout=60, verify=False)
        desk = Desk(http, re.sub("^http://[^/]*", "", made["link"]))
        desk.id = made["id"]
        return desk

    def page(self, path=""):
        return self.http.get(self.pages + path).raise_for_status().text

    def sql(self, query):
        return self.server.sql(query, self.study)
