"""Joining and splitting segments."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.editing.protocol import RefusedError
from foreword.text.document import Document
from foreword.text.segment import Segment
from foreword_models.assist import Assist
from tests.server.test_session import Driver, refusal
from tests.support.client import Client

CASES = json.loads((Path(__file__).parents[1] / "cases/regroupings.json").read_bytes())
SENTENCE = 'Am 3. Mai sagte sie: "Geh. Sofort." und ging.'


def job(rows, **fields):
    segments = {
        id: Segment(id, source, separator, text, "h" * len(text), True, **fields)
        for id, (source, separator, text) in enumerate(rows)
    }
    return Document("d", "translation", "", "de", "en", Assist(), segments)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_shared_cases(case):
    driver = Driver(job(case["before"]))
    if "split" in case:
        driver.send("split", source_offset=case["split"][0], offset=case["split"][1])
    else:
        driver.send("join")
    segments = driver.document.segments.values()
    assert [[s.id, s.source, s.separator, s.text, s.origins] for s in segments] == case["after"]
    assert not any(s.confirmed for s in segments)


def test_what_cannot_be_joined_split_or_changed_is_refused():
    driver = Driver(job([("One two", " ", ""), ("Three", "", "")]))
    assert refusal(driver.send, "join", segment=1) == "range"
    for offsets in ({"source_offset": 0}, {"source_offset": 7}, {"source_offset": 3, "offset": 1}):
        assert refusal(driver.send, "split", **offsets) == "range"
    driver.document.segments[1].unit = 1
    assert refusal(driver.send, "join") == "locked"
    locked = Driver(job([("One two", "", "")], locked=True))
    assert refusal(locked.type, 0, "x") == refusal(locked.send, "confirm") == "locked"


@given(st.lists(st.tuples(st.sampled_from(["join", "split", "type"]), *[st.integers(0, 12)] * 3)))
def test_nothing_is_lost_and_the_log_replays(steps):
    rows = [("One two three.", " ", "a"), ("Four five.", "\n", ""), ("Six.", "", "b")]
    driver, typed = Driver(job(rows)), 0
    for action, which, in_source, in_text in steps:
        segments = list(driver.document.segments.values())
        segment = segments[which % len(segments)]
        offset = in_text % (len(segment.text) + 1)
        try:
            if action == "type":
                driver.type(offset, "x", segment=segment.id)
                typed += 1
            else:
                driver.send(action, segment=segment.id, source_offset=in_source, offset=offset)
        except RefusedError:
            assert list(driver.document.segments.values()) == segments
    segments = driver.document.segments.values()
    assert "".join(s.source + s.separator for s in segments) == "One two three. Four five.\nSix."
    assert sorted("".join("".join(s.text for s in segments).split())) == ["a", "b", *"x" * typed]
    replayed = job(rows)
    replayed.replay(driver.log)
    assert replayed.segments == driver.document.segments


def test_a_sentence_is_joined_and_split_and_survives_a_crash(own_server):
    server, pair = own_server, {"source_lang": "de", "target_lang": "en"}
    document = server.imported("a.txt", f"{SENTENCE} Dann kam er.\n", **pair)
    with Client(server, document) as client:
        first, count = 0, len(client.state["segments"])
        for joins in range(count - 1):
            client.send("join", segment=first)
            first = count + joins
        assert client.acknowledged()
        assert [s["source"] for s in server.segments(document)] == [f"{SENTENCE} Dann kam er."]
        client.send("split", segment=first, source_offset=len(SENTENCE))
        client.translate(first + 1, "On 3 May she left.")
        client.acknowledged()
        server.kill()
    server.start()
    found = [(s["id"], s["source"], s["confirmed"]) for s in server.segments(document)]
    assert found == [(first + 1, SENTENCE, True), (first + 2, "Dann kam er.", False)]
    assert server.exported(document) == b"On 3 May she left. Dann kam er.\n"
