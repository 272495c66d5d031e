"""A rating round on the server, and one in memory."""

from dataclasses import dataclass
from datetime import datetime

from foreword_studies.rating.rounds.drafts import Draft
from foreword_studies.rating.rounds.making import Order, make
from foreword_studies.rating.rounds.schedule import Schedule
from foreword_studies.store.rating_tables import Judgement, Rater

SOURCES = ["The river is not deep. It is cold.", "She sold the old house.", "We leave at noon."]


@dataclass
class Made:
    study: str
    id: str
    link: str
    page: str

    @property
    def api(self):
        return f"/api{self.page}"


def texts(sources=3, systems=("a", "b")):
    """Each system's version of each source."""
    return [
        {
            "text": f"Text {n} reads much as version {place} of it should.",
            "source": f"{SOURCES[n % len(SOURCES)]} Part {n}.",
            "system": system,
        }
        for n in range(sources)
        for place, system in enumerate(systems)
    ]


def add_round(server, task="scales", items=None, study=None, order=None, **scheme):
    """`order` has more keys of the request, such as `outputs`, which then stands for the items."""
    body = {"title": "How good are they", "task": task, "scheme": scheme, **(order or {})}
    if "outputs" not in body:
        body["items"] = texts() if items is None else items
    response = server.http.post(
        f"/api/studies/{study}/rounds" if study else "/api/rounds", json=body
    )
    assert response.status_code == 201, response.text
    return Made(*map(response.json().get, ("study", "id", "link", "page")))


def contents_of(task="scales", items=None, seed=0, **scheme):
    """With no server."""
    drafts = [Draft(**item) for item in (texts() if items is None else items)]
    return make(Order("A round", task, scheme, seed=seed), drafts)


class Crowd:
    """Raters at a schedule, with no database. Nobody's answer is looked at."""

    def __init__(self, contents, raters=3, seed="seed"):
        self.items = {item.item: item for item in contents.items}
        self.schedule = Schedule(contents.round.scheme, self.items, seed)
        self.shown = {f"R{n}": [] for n in range(raters)}
        for name in self.shown:
            self.schedule.raters[name] = Rater("round", name, "rating")

    def take(self, rater, now=datetime.min):
        if turn := self.schedule.next(rater, now):
            shown = Judgement("round", rater, len(self.shown[rater]) + 1, *turn)
            self.shown[rater].append(shown)
            self.schedule.show(shown)
            self.schedule.hold(shown, now)
            return shown
        return None

    def answer(self, shown, is_doubted=False):
        pool = self.schedule.pool
        if (unit := self.schedule.count(shown)) and pool.answered[unit] >= pool.least:
            pool.change(unit, is_doubted=is_doubted)

    def finish(self, one_after_another=False):
        names = list(self.shown)
        while names:
            name = names.pop(0)
            if shown := self.take(name):
                self.answer(shown)
                names.insert(0 if one_after_another else len(names), name)
        return self
