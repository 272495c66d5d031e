"""Five simulated people put translations into a real data folder, through the server's socket."""

import asyncio
import json
import shutil
from contextlib import closing
from pathlib import Path
from random import Random

from msgspec import to_builtins

from foreword.services import open_services
from foreword.settings import Settings
from foreword_models.words import WORD
from foreword_studies.simulation.line import open_line
from foreword_studies.simulation.page import Page
from foreword_studies.training.gathering.asking import gather
from foreword_studies.training.gathering.gathered import Order
from tests.support.accounts import member
from tests.support.contribution import CARELESS, HONEST, HOSTILE, Contribution
from tests.support.server import Server

PEOPLE = 5
JOB_SEGMENTS = 20
WRONG_SHARE = 0.4
"""Of a hostile person's words of five letters or more."""
VARIANTS = {"honest": HONEST, "careless": CARELESS, "hostile": HOSTILE}
"""How the fifth person behaves."""


def make_folders(root, models, lines, variants=tuple(VARIANTS), job_segments=JOB_SEGMENTS):
    """A data folder under `root` for each variant. The four honest people type only once.

    Beside each, `VARIANT.people.json` has the accounts' ids, the fifth last, with their documents.
    """
    jobs = [lines[first : first + job_segments] for first in range(0, len(lines), job_segments)]
    shares = [jobs[person::PEOPLE] for person in range(PEOPLE)]
    root.mkdir(parents=True, exist_ok=True)
    if not _roll(root, "four").exists():
        _add(root, "four", models, {}, [(share, HONEST) for share in shares[:-1]])
    for variant in variants:
        shutil.copytree(root / "four", root / variant)
        _add(root, variant, models, people_of(root, "four"), [(shares[-1], VARIANTS[variant])])


def people_of(root, variant):
    return json.loads(_roll(root, variant).read_text())


def gathered(root, variant, models):
    """What all five give to train on. No server may hold the folder."""
    documents = [id for theirs in people_of(root, variant).values() for id in theirs]
    order = Order(documents, [], "en", "fr", str(Path(models) / "google-t5--t5-small"))
    return gather_in(root / variant, models, order)


def gather_in(folder, models, order):
    async def run():
        async with open_services(Settings(data=folder, models=Path(models))) as services:
            return await gather(services, order)

    return asyncio.run(run())


def with_wrong_words(texts, random, share=WRONG_SHARE):
    """They come from the same texts, so that none is foreign to the field."""
    words = [word for text in texts for word in WORD.findall(text) if _is_long(word)]

    def spoil(found):
        is_spoiled = _is_long(found[0]) and random.random() < share
        return random.choice(words) if is_spoiled else found[0]

    return [WORD.sub(spoil, text) for text in texts]


def _is_long(word):
    return len(word) >= 5 and word.isalpha()


def _roll(root, variant):
    return root / f"{variant}.people.json"


def _add(root, variant, models, people, newcomers):
    with Server(root / variant, models, FOREWORD_WORKERS="1") as server:
        for jobs, conduct in newcomers:
            random = Random(len(people))
            with closing(member(server, name=f"Contributor {len(people) + 1}")) as person:
                people[person.id] = [_contribute(person, job, conduct, random) for job in jobs]
    _roll(root, variant).write_text(json.dumps(people))


def _contribute(person, job, conduct, random):
    texts = [line.text for line in job]
    texts = with_wrong_words(texts, random) if conduct is HOSTILE else texts
    body = {"kind": "translation", "source_lang": "en", "target_lang": "fr"}
    body |= {"source": [line.source for line in job], "assist": to_builtins(conduct.assist)}
    document = person.ask("POST", "/api/documents", **body)["id"]
    asyncio.run(_type(person, document, dict(enumerate(texts)), conduct, random))
    return document


async def _type(person, document, texts, conduct, random):
    url = person.server.url
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in person.cookies.jar)
    headers = {"Cookie": cookies, "Origin": url}
    async with open_line(f"{url}/ws/documents/{document}", headers) as line:
        page = Page(await line.greet(), 0)
        for _ in Contribution(page, conduct, random).steps(texts):
            await line.exchange(page)
        await line.flush(page)
