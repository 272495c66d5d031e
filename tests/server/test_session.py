"""The socket's state machine, without a socket."""

import json
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword import limits
from foreword.editing import protocol
from foreword.editing.assisting.grey_text import GreyText
from foreword.editing.offers import Offer
from foreword.editing.pace import Pace
from foreword.editing.protocol import RefusedError
from foreword.editing.session import Session
from foreword.text.document import Document
from foreword.text.segment import Segment
from foreword_models.assist import Assist
from foreword_models.policy.scoping import Decision
from foreword_models.prediction.request import Answer

NOW = datetime(2027, 1, 1)
A, B = "a" * 32, "b" * 32
CASES = json.loads((Path(__file__).parents[1] / "cases/edits.json").read_bytes())


def blank(**assist):
    segments = {id: Segment(id, f"Source {id}") for id in (0, 1)}
    return Document("d", "translation", "", "en", "fr", Assist(**assist), segments)


class Driver:
    def __init__(self, document=None, client=A, revision=None):
        self.document = document or blank()
        self.session = Session(self.document, protocol.Hello(client, revision))
        self.grey = GreyText(self.session, lambda body: str(hash(body)))
        self.log = []

    def send(self, type, **fields):
        fields = {"seq": self.session.last_seq + 1, "t": 0, "segment": 0, **fields}
        event = protocol.decode(json.dumps({"type": type, **fields}))
        if self.session.is_new(event):
            self.log.append(self.session.apply(event, NOW))
            return self.grey.question(event, self.log[-1])
        return None

    def type(self, at, text, **fields):
        return self.send(
            "edit", **{"start": at, "end": at, "text": text, "cause": "type", **fields}
        )

    def offer(self, question, text, *alternatives):
        decision = Decision("phrase", text, 0.5, tuple((other, 0.1) for other in alternatives))
        return self.grey.reply(question, Answer(decision, True), "model", NOW)[0]

    def accept(self, at, text, suggestion, **fields):
        return self.send("accept", start=at, end=at, text=text, suggestion=suggestion, **fields)

    def accept_fresh(self, at, text, segment=0):
        self.session.provenance.remember(Offer(f"s{len(self.log)}", segment, at, text))
        self.accept(at, text, f"s{len(self.log)}", segment=segment)

    @property
    def state(self):
        return self.document.segments[0].text, self.document.segments[0].origins


def refusal(action, *args, **fields):
    with pytest.raises(RefusedError) as refused:
        action(*args, **fields)
    return refused.value.reply.code


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_shared_case(case):
    driver = Driver()
    for step in case["steps"]:
        if step["cause"] == "accept":
            driver.accept_fresh(step["start"], step["text"])
        else:
            named = {"client": A, "seq": step["restores"]} if "restores" in step else None
            driver.send("edit", **step | {"restores": named})
    assert driver.state == (case["text"], case["origins"])


def test_a_client_from_after_a_restored_backup_is_in_conflict():
    with pytest.raises(RefusedError, match="Another client"):
        Driver(revision=1).type(0, "a")


def test_a_duplicate_is_dropped_and_a_gap_is_refused():
    driver = Driver()
    driver.type(0, "a")
    driver.type(0, "b", seq=1)
    assert refusal(driver.type, 0, "c", seq=3) == "gap"
    assert driver.state == ("a", "h")


@pytest.mark.parametrize("place", [{"start": 2, "end": 2}, {"start": 1, "end": 0}, {"segment": 9}])
def test_a_refused_event_keeps_its_seq_so_that_those_behind_it_cannot_land(place):
    driver = Driver()
    driver.type(0, "a")
    assert refusal(driver.type, 0, "x", **place) == "range"
    assert refusal(driver.type, 1, "y", seq=3) == "gap"
    driver.type(1, "b", seq=2)
    assert driver.state == ("ab", "hh")


def test_a_segment_cannot_grow_past_its_limit():
    driver = Driver()
    for _ in range(2):
        driver.type(0, "a" * (limits.SEGMENT_CHARACTERS // 2))
    assert refusal(driver.type, 0, "a") == "too_large"


def test_resends_conflict_only_if_another_client_changed_the_text():
    first = Driver()
    first.type(0, "a")
    Driver(first.document, B).send("caret", start=0, end=0)
    Driver(first.document, A, revision=0).type(1, "b")
    Driver(first.document, B).type(0, "x")
    late = Driver(first.document, A, revision=0)
    assert late.type(0, "b", seq=2) is None
    assert refusal(late.type, 2, "c") == "conflict"
    assert late.state[0] == "xab"


def test_a_client_cannot_claim_an_origin():
    driver = Driver()
    driver.type(0, "a", cause="paste", origin="human", origins="h")
    driver.type(1, "b", cause="source")
    driver.type(2, "Source", cause="source")
    driver.send("edit", start=0, end=1, text="", cause="cut")
    driver.type(0, "z", cause="paste", restores={"client": A, "seq": 4})
    assert driver.state == ("zbSource", "uuiiiiii")
    assert driver.log[0].origins == "p"


@pytest.mark.parametrize(
    ("at", "text", "fields", "letter"),
    [
        (2, " chat", {}, "m"),
        (2, " chat noir", {}, "m"),
        (2, " chien", {}, "m"),
        (2, " noir", {}, "u"),
        (2, " chat noir!", {}, "u"),
        (1, " chat", {}, "u"),
        (0, " chat", {"segment": 1}, "u"),
        (2, " chat", {"suggestion": "invented"}, "u"),
        (2, " chat", {"suggestion": None}, "u"),
    ],
)
def test_only_a_leading_part_in_its_own_place_is_the_models(at, text, fields, letter):
    driver = Driver()
    offered = driver.offer(driver.type(0, "Le"), " chat noir", " chien")
    driver.accept(at, text, **{"suggestion": offered.id, **fields})
    assert (driver.log[-1].text, driver.log[-1].origins) == (text, letter * len(text))


def test_a_suggestion_keeps_its_id_while_it_is_typed_through_or_taken():
    driver = Driver()
    first = driver.offer(driver.type(0, "Le"), " chat noir dort")
    question = driver.type(2, " ")
    assert question.request.showing == "chat noir dort"
    assert driver.offer(question, "chat noir dort").id == first.id
    question = driver.accept(3, "chat", first.id)
    assert driver.offer(question, " noir dort ici").id == first.id
    question = driver.accept(7, " noir dort ici", first.id)
    assert driver.state[1] == "hhh" + "m" * 18
    assert driver.offer(question, " encore").id != first.id


def test_a_dismissed_suggestion_stays_hidden_while_it_is_typed_through():
    driver = Driver()
    driver.send("dismiss", suggestion=driver.offer(driver.type(0, "Le"), " chat").id)
    assert driver.type(2, " ").request is None
    assert driver.type(3, "x").request is not None


@pytest.mark.parametrize(
    ("mode", "typing", "asking"),
    [
        ("suggest", True, True),
        ("on-demand", False, True),
        ("off", False, False),
        ("post-edit", False, False),
    ],
)
def test_each_mode_speaks_when_it_should(mode, typing, asking):
    driver = Driver(blank(mode=mode))
    assert bool(driver.type(0, "Le ").request) == typing
    assert bool(driver.send("request", start=3, end=3).request) == asking


def test_nothing_is_suggested_in_a_selection_inside_a_word_or_while_composing():
    driver = Driver()
    assert driver.type(0, "chat", cause="compose").request is None
    assert driver.send("caret", start=0, end=4).request is None
    assert driver.send("caret", start=2, end=2).request is None
    assert driver.send("caret", start=4, end=4).request.before == "chat"


def test_a_proof_cannot_be_altered():
    sign = lambda body: str(hash(body))  # noqa: E731
    offer = Offer("id", 0, 0, "chat")
    assert Offer.from_proof(offer.proof(sign), sign) == offer
    assert Offer.from_proof(offer.proof(sign).replace("chat", "chien"), sign) is None


def test_a_burst_is_free_and_then_the_rate_holds():
    pace = Pace(a_second=10, burst=20)
    assert [pace.delay(10, now=100) for _ in range(4)] == [0, 0, 1, 2]
    assert pace.delay(10, now=200) == 0


ACTIONS = st.tuples(
    st.sampled_from(["type", "paste", "accept", "restore", "resend", "skip", "other client"]),
    st.integers(0, 1),
    st.integers(0, 50),
    st.integers(0, 4),
    st.text("ab 😀\n", max_size=4),
)


@given(st.lists(ACTIONS, max_size=40))
def test_the_document_a_plain_list_and_a_replay_agree(actions):
    driver, expected, removals = Driver(), {0: [], 1: []}, []
    for action, segment, place, length, text in actions:
        characters = expected[segment]
        start = place % (len(characters) + 1)
        end = min(start + length, len(characters))
        where = {"segment": segment, "start": start, "end": end}
        if action == "resend":
            driver.send(
                "edit", seq=place % (driver.session.last_seq + 1), text="!", cause="type", **where
            )
        elif action == "skip":
            assert refusal(driver.type, 0, "!", seq=driver.session.last_seq + 2) == "gap"
        elif action == "other client":
            log, driver = (
                driver.log,
                Driver(driver.document, B if driver.session.client == A else A),
            )
            driver.log, removals = log, []
        elif action == "accept":
            driver.accept_fresh(start, text, segment)
            characters[start:start] = [(character, "m") for character in text]
        else:
            new, fields = (
                [(character, action[0].replace("t", "h")) for character in text],
                {"cause": action},
            )
            if action == "restore":
                reference, new = removals[place % len(removals)] if removals else (None, [])
                fields = {"cause": "undo", "restores": reference}
            driver.send("edit", text="".join(character for character, _ in new), **where, **fields)
            reference = {"client": driver.session.client, "seq": driver.session.last_seq}
            removals.append((reference, characters[start:end]))
            characters[start:end] = new

    replayed = blank()
    replayed.replay(driver.log)
    assert replayed == driver.document
    for id, segment in replayed.segments.items():
        assert list(zip(segment.text, segment.origins, strict=True)) == expected[id]
