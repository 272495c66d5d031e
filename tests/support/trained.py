"""Making versions on a server that runs `training_server`, and seeing which model answers."""

import uuid

from tests.support.server import Server
from tests.support.training_server import COMMAND

SOURCE = "Thank you very much."


def training_server(folder, shelf, **environment):
    return Server(folder / "data", shelf.root, COMMAND, **environment)


def train(http, **order):
    response = http.post("/test/train", json=order)
    assert response.is_success, response.text
    return response.json()


def job(http, project, target="fr", **assist):
    body = {"kind": "translation", "source_lang": "en", "target_lang": target, "source": [SOURCE]}
    return http.post("/api/documents", json=body | {"project": project, "assist": assist})


def new_project(http, **assist):
    """Its id, and that of its one job."""
    made = http.post("/projects", data={"name": uuid.uuid4().hex[:8]})
    project = made.headers["HX-Redirect"].rpartition("/")[2]
    return project, job(http, project, scope="word", **assist).json()["id"]


def listed(http, version):
    found = http.get("/api/trained-models").raise_for_status().json()
    return next((each for each in found if each["name"] == version["name"]), None)


def use(http, version, method="POST", **where):
    return http.request(method, f"/api/trained-models/{version['id']}/use", params=where)
