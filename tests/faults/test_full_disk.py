"""Nothing is promised that could not be stored, and all goes on once there is room."""

import io
import sys
import wave

import pytest

from tests.faults.disk import Cramped
from tests.support.aloud import RATE, Speaker, add_aloud_study
from tests.support.client import Client
from tests.support.hub import Hub
from tests.support.models import T5
from tests.support.samples import EN_FR, tmx
from tests.support.server import eventually
from tests.support.sounds import room
from tests.support.studies import Guest, add_study

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Needs Linux's limits")
LONG = "kept " * 2000


@pytest.fixture(scope="module")
def server(tmp_path_factory, shelf):
    folder = tmp_path_factory.mktemp("cramped")
    with (
        Hub({T5: shelf.folder(T5)}) as hub,
        Cramped(folder, FOREWORD_ERASE_AFTER_SECONDS="0", **hub.environment(folder)) as running,
    ):
        yield running


def says_so(response):
    return response.status_code == 503 and "disk" in response.json()["detail"]


def refused(client):
    assert "disk" in client.wait(type="error", code="storage")["message"]
    return not [message for message in client.unread if message["type"] == "ack"]


def test_typing_is_not_acknowledged_and_a_task_gives_no_code(server):
    study = add_study(server, design={"kind": "between"}, tasks={"one": {"prompt": "Go."}})
    document, guest = server.create(mode="off"), Guest(server, study).consent()
    with Client(server, document) as writer, guest.start() as participant:
        action = guest.page()["action"]
        server.fill()
        for client in (writer, participant):
            client.edit(0, LONG)
            assert refused(client)
        assert says_so(guest.http.post(action, data={"client": participant.id, "seq": 1}))
        assert "code" not in guest.page()
        server.make_room()
        writer.acknowledged()
        assert guest.hand_in(participant).page()["outcome"] == "finished"
    assert server.replayed(document) == server.stored(document) == {0: [(c, "h") for c in LONG]}
    assert server.sql("SELECT text FROM events WHERE type = 'edit'", study) == [[LONG]]


def test_sound_is_refused_and_later_stored_once(server):
    speaker = Speaker(server, add_aloud_study(server, speech={"transcribe": False})).begin()
    sound = room(2)
    speaker.upload(sound, 0, 0).raise_for_status()
    server.fill()
    assert says_so(speaker.upload(sound, 1, 2))
    server.make_room()
    for _ in range(2):
        speaker.upload(sound, 1, 2).raise_for_status()
    speaker.finish()
    with wave.open(io.BytesIO(server.http.get(f"{speaker.api}/recordings/1").content)) as file:
        assert file.getnframes() == 4 * RATE
        assert file.readframes(2 * RATE) == file.readframes(2 * RATE)


@pytest.mark.parametrize("count", [200, 12_000], ids=["in memory", "spooled"])
def test_an_upload_leaves_nothing_of_itself(server, count):
    lines = [f"This is line {number} of many." for number in range(count)]
    uploads = {
        "memories": ("a.tmx", tmx(zip(lines, lines, strict=True))),
        "glossaries": ("a.csv", "\n".join(f"{line},{line}" for line in lines[:200])),
        "documents": ("a.txt", "\n\n".join(lines[:200])),
    }

    def listed():
        return [len(server.http.get(f"/api/{path}").json()) for path in uploads]

    before, answers = listed(), []
    for path, (name, data) in uploads.items():
        server.fill()
        answers.append(server.upload(path, name, data, **EN_FR))
    server.make_room()
    # Tidying up after one refusal can make room for the next.
    assert says_so(answers[0])
    assert all(answer.is_success or says_so(answer) for answer in answers)
    assert listed() == [n + answer.is_success for n, answer in zip(before, answers, strict=True)]
    server.imported("a.tmx", tmx([("One", "Un")]), "memories")


@pytest.mark.long
def test_a_model_is_not_installed_by_halves(server):
    body = {"kind": "translation", "source": ["Thank you very much."], **EN_FR}
    body["assist"] = {"model": T5, "scope": "word"}
    server.fill(leaving=30 * 2**20)
    answer = server.http.post("/api/documents", json=body)
    assert (answer.status_code, "disk" in answer.text) == (422, True), answer.text
    assert not list(server.disk.glob("models/*/model.bin"))
    server.make_room()
    with Client(server, server.http.post("/api/documents", json=body).json()["id"]) as client:
        assert client.answer(client.edit(0, "Mer"))["text"] == "ci"


@pytest.mark.long
def test_a_deletion_a_kill_and_a_start_without_room_lose_nothing(server):
    if not server.is_real:
        pytest.skip("No tmpfs may be mounted here.")
    document, doomed = server.create(mode="off"), server.create(text="zq7xw", mode="off")
    with Client(server, document) as client:
        server.fill(leaving=2**17)  # Enough for a commit, and too little for a second database.
        server.http.delete(f"/api/documents/{doomed}").raise_for_status()
        eventually(lambda: "not erased yet" in server.terminal())
        client.edit(0, "Saved.")
        client.acknowledged()
        server.kill()
    server.fill()
    try:
        server.start()
    except AssertionError:
        assert "disk" in server.terminal().splitlines()[-1]
    server.stop()
    server.make_room()
    server.start()
    assert server.runs(document) == [("human", "Saved.")]
    eventually(lambda: not server.holds("zq7xw"))
