"""Whatever is read ends as a document or a clear refusal. `benchmark fuzz` tries far more."""

import json
import random
import sys
import time
from typing import get_args

import pytest

if sys.platform != "linux":
    pytest.skip("Needs Linux's limits", allow_module_level=True)

from foreword.editing import protocol
from foreword.errors import BadInputError
from tests.faults.fuzzing import files, frames, harness, research
from tests.faults.fuzzing.harness import Reader, check_refusal, fuzz
from tests.faults.fuzzing.mutating import mutated
from tests.support.aloud import Speaker, add_aloud_study
from tests.support.client import Client

READERS = frames.readers() | files.readers() | research.readers()


@pytest.fixture
def count(request):
    return 3000 if request.config.getoption("full") else 100


@pytest.mark.parametrize("name", READERS)
def test_a_reader_accepts_or_refuses(name):
    tally = fuzz(READERS[name], 10 if name in ("state-tables", "study") else 40)
    assert not tally.faults


def test_each_reader_of_files_and_each_event_is_among_them():
    from foreword.formats import registry
    from foreword.formats.memories import MEMORY_READERS

    for known in (registry.FORMATS, registry.GLOSSARY_READERS, MEMORY_READERS):
        fuzzed = [reader for ending, reader in known.items() if ending[1:] in READERS]
        assert [ending for ending, reader in known.items() if reader not in fuzzed] == []
    types = {shape.__struct_config__.tag for shape in get_args(protocol.Incoming)}
    assert types - {type for type, _ in frames.EVENTS} == {"hello"}


def _spin():
    while True:
        time.process_time()


def _refuse(message):
    raise BadInputError(message)


@pytest.mark.parametrize(
    ("misdeed", "seen_as"),
    [
        (lambda: [][0], "IndexError"),
        (_spin, "OutOfTime"),
        (lambda: bytearray(2 * harness.MEMORY_BYTES), "MemoryError"),
        (lambda: _refuse("KeyError: 'source'"), "AssertionError"),
        (lambda: lambda: _refuse("It cannot be exported."), "BadInputError"),
    ],
)
def test_the_harness_sees_a_fault(monkeypatch, misdeed, seen_as):
    monkeypatch.setattr(harness, "CPU_SECONDS", 0.1)
    reader = Reader([b"a sample"], lambda data: None if data == b"a sample" else misdeed())
    assert [kind.split()[0] for kind in fuzz(reader, 2).faults] == [seen_as]


@pytest.mark.parametrize("source", [frames.SOURCES, None], ids=["translation", "writing"])
def test_a_server_outlasts_any_frames_and_its_log_replays(server, source, count):
    chance = random.Random(1)
    lines = [line for line in frames.LINES if b"source_offset" not in line and b"join" not in line]
    document = server.create(source, mode="on-demand")
    with Client(server, document, frames.CLIENT) as client:
        for number in range(count):
            line = mutated(lines[number % len(lines)], lines, chance)
            client.socket.send(frames.framed(line, client.seq + 1))
            client.socket.send(json.dumps({"type": "ping", "t": -number - 1}))
            client.wait(type="pong", t=-number - 1)
            # A refusal of this names the seq that is due.
            client.send("keyup", key="a", seq=2**30)
            client.seq = int(client.wait(type="error", seq=2**30)["message"].split()[-1][:-1]) - 1
            client.unread.clear()
        client.caret(0)
        client.acknowledged()
    assert server.replayed(document) == server.stored(document)
    assert "Traceback" not in server.terminal()


def test_a_recording_stays_playable_whatever_is_sent(server, count):
    speaker = Speaker(server, add_aloud_study(server, speech={"transcribe": False})).begin()
    chance = random.Random(1)
    for number in range(count // 3):
        stamp = {"client": "tab", "number": number, "at_ms": speaker.began_ms + 100 * number}
        name = chance.choice(list(stamp))
        stamp[name] = mutated(str(stamp[name]).encode(), [], chance).decode(errors="replace")[:999]
        sound = chance.randbytes(chance.choice((0, 1, 2, 2, 640, 3200, 3200, 3201)))
        answer = speaker.http.post(f"{speaker.action}/audio", params=stamp, content=sound)
        if answer.status_code != 204:
            assert answer.status_code == 400
            check_refusal(answer.json()["detail"])
    speaker.finish()
    recordings = server.sql("SELECT recording, samples FROM recordings", speaker.study)
    assert recordings
    for number, samples in recordings:
        assert (
            len(server.http.get(f"{speaker.api}/recordings/{number}").content) == 44 + 2 * samples
        )
