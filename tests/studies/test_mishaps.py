"""Bad input, a full disk, and work that is cut short or comes too late."""

import asyncio
import re
import sys
from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

import psutil
import pytest

from foreword.accounts.records import OWNER
from foreword.clock import real_now
from foreword.errors import NotFoundError, StorageError
from foreword.jobs import File
from foreword.services import open_services
from foreword.settings import Settings
from foreword_models import pool
from foreword_studies.design.reading import read_uploads
from foreword_studies.participation import arriving, leaving, progress, studies
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import people
from tests.support.models import T5
from tests.support.server import PATIENCE_SECONDS
from tests.support.studies import DEVICE, Guest, add_study, study_file

AT_THE_GATE = {name: [str(value)] for name, value in DEVICE.items()}


@pytest.fixture
def within(tmp_path, shelf):
    """Runs a coroutine in a server without sockets, where a test can make any step fail."""
    settings = Settings.read(data=str(tmp_path / "data"), models=str(shelf.root))

    async def serving(scene):
        async with open_services(settings) as services:
            return await asyncio.wait_for(scene(services), PATIENCE_SECONDS)

    return lambda scene: asyncio.run(serving(scene))


async def added(services, **keys):
    loaded = read_uploads([File("study.toml", study_file(**keys).encode())])
    return await services.annex.add(services.directory.accounts[OWNER], loaded)


async def joined(fieldwork, id="somebody"):
    await arriving.enrol(fieldwork, arriving.Arrival(id, "", "", {}), {"taking_part"})
    return id


async def go_on(fieldwork, id):
    return await progress.complete(fieldwork, id, fieldwork.people[id].step, AT_THE_GATE)


@contextmanager
def failing(owner, name):
    """That step fails, and so must what is tried meanwhile."""
    with patch.object(owner, name, side_effect=StorageError), pytest.raises(StorageError):
        yield


async def document_ids(fieldwork, id):
    return await fieldwork.services.writer.run(people.document_ids, id)


def hidden_fields(guest, **parameters):
    page = guest.http.get(f"/join/{guest.study}", params=parameters).text
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))


@pytest.mark.parametrize("latency", ["nan", "inf", "-inf"])
def test_a_device_that_could_not_be_read_back_is_refused(server, latency):
    guest = Guest(server, add_study(server, name="devices")).consent()
    assert guest.send(**DEVICE | {"latency_ms": latency}, give_up="yes").status_code == 400


def test_nobody_consents_to_a_text_that_they_were_not_shown(server):
    guest = Guest(server, add_study(server, name="reworded", consent={"text": "Harmless."}))
    shown = hidden_fields(guest)
    add_study(server, name="reworded", consent={"text": "Less harmless."})
    answer = guest.http.post(f"/join/{guest.study}", data=shown | {"agree": "taking_part"})
    assert (answer.status_code, "has changed" in answer.text) == (400, True)


def test_a_link_cannot_plant_a_ticket_and_two_tabs_are_one_person(server):
    guest, planted = Guest(server, add_study(server)), "0" * 32
    tabs = [hidden_fields(guest, ticket=planted) for _ in range(2)]
    assert planted not in [tab["ticket"] for tab in tabs]
    path = f"/join/{guest.study}"
    links = {guest.http.post(path, data=t | {"agree": "taking_part"}).json()["go"] for t in tabs}
    assert len(links) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Limits another process's file size")
def test_a_full_disk_at_consent_is_said_and_does_not_cancel_retention(own_server):
    server = own_server
    guest = Guest(server, add_study(server))
    unlimited = server.process.rlimit(psutil.RLIMIT_FSIZE)
    server.process.rlimit(psutil.RLIMIT_FSIZE, (0, unlimited[1]))
    answers = [
        guest.http.post(f"/join/{guest.study}", data={"agree": "taking_part"}),
        server.http.patch(f"/api/studies/{guest.study}", json={"is_open": False}),
        server.http.post("/api/studies", files={"file": ("study.toml", study_file())}),
    ]
    server.process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    assert [(each.status_code, "disk" in each.text) for each in answers] == [(503, True)] * 3
    guest.consent()
    card = (server.data / "studies" / guest.study / "study.json").read_text()
    assert re.search(r'"next_erasure":"\d', card)


def test_a_start_or_a_withdrawal_that_fails_leaves_nothing_half_done(within):
    async def scene(services):
        fieldwork = await added(services)
        id = await joined(fieldwork)
        await go_on(fieldwork, id)
        with failing(Fieldwork, "save"):
            await go_on(fieldwork, id)
        await go_on(fieldwork, id)
        own = [fieldwork.runs[id][2].document_id]
        assert await document_ids(fieldwork, id) == own
        with failing(people, "erase"):
            await leaving.withdraw(fieldwork, services.annex.transcriber, id)
        assert await document_ids(fieldwork, id) == own

        spilled = fieldwork.services.folder / "foreword.duckdb.tmp" / "left-by-a-crash.block"
        spilled.parent.mkdir()
        spilled.write_text("Theirs")
        await leaving.withdraw(fieldwork, services.annex.transcriber, id)
        assert not spilled.exists()
        with pytest.raises(NotFoundError):
            fieldwork.link_of(id)

    within(scene)


def test_adding_or_deleting_a_study_is_all_or_nothing(within, tmp_path):
    async def cut_short(services):
        with failing(Fieldwork, "save"):
            await added(services)
        assert not list((tmp_path / "data").glob("studies/*"))
        fieldwork = await added(services)
        with failing(studies, "rmtree"):
            await services.annex.delete(fieldwork)
        with pytest.raises(StorageError):  # A request that was under way.
            await fieldwork.services.writer.commit_now()

    async def listed(services):
        return services.annex.cards(services.directory.accounts[OWNER])

    within(cut_short)
    assert within(listed) == []
    assert not list((tmp_path / "data").glob("studies/*"))


def test_retention_erases_in_batches_whatever_goes_wrong_in_another_study(within, monkeypatch):
    async def scene(services):
        damaged, sound = await added(services), await added(services)
        for fieldwork in (damaged, sound):
            await joined(fieldwork, "first")
            await joined(fieldwork, "second")
        monkeypatch.setattr(damaged, "people", None)
        await leaving.expire(sound, services.annex.transcriber)
        last_due = sound.people["second"].joined_at + timedelta(days=30)
        assert last_due <= sound.card.next_erasure < last_due + timedelta(hours=1)
        for module in (leaving, studies):
            monkeypatch.setattr(module, "certain_now", lambda: real_now() + timedelta(days=30.5))
        sweeper = asyncio.create_task(services.annex.sweep())
        while sound.card.next_erasure and not sweeper.done():
            await asyncio.sleep(0.01)
        sweeper.cancel()
        assert {person.status for person in sound.people.values()} == {"expired"}

    within(scene)


def test_a_study_may_have_more_models_than_the_server_keeps_loaded(within, monkeypatch):
    async def scene(services):
        task = {"source": "Thanks.", "source_lang": "en", "target_lang": "fr"}
        keys = {"design": {"kind": "between"}, "tasks": {"one": task}}
        fieldwork = await added(services, conditions={"a": {"model": T5}}, **keys)
        id = await joined(fieldwork)
        while await go_on(fieldwork, id):
            await asyncio.sleep(0.05)
        assert services.models.status(T5).stage == "ready"

    monkeypatch.setattr(pool, "MAX_KEPT", 0)
    within(scene)
