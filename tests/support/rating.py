"""A rating round on the server, and one in memory."""

from dataclasses import dataclass
from random import Random

from foreword_studies.rating.rounds.drafts import Draft
from foreword_studies.rating.rounds.making import Order, make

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
    return make(Order("A round", task, scheme, seed=Random(seed).getrandbits(32)), drafts)
