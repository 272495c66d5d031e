"""The socket: a conversation with each kind of message, one to a line."""

import json
from datetime import datetime
from typing import get_args

import msgspec

from foreword.editing import protocol
from foreword.editing.session import Session
from foreword.errors import BadInputError
from foreword.text.document import Document
from foreword.text.segment import Segment
from foreword_models.assist import Assist
from tests.faults.fuzzing.harness import Reader, check_refusal

CLIENT = "a" * 32
SOURCES = ["Thank you very much.", "The door is red."]
NEXT = 123456789
"""Stands for the next `seq`, so that one refusal does not make gaps of all that follows."""


def _at(start, end=None, segment=0):
    return {"segment": segment, "start": start, "end": start if end is None else end}


EVENTS = [
    ("edit", _at(0) | {"text": "Merci 😀 beaucoup", "cause": "type"}),
    ("copy", _at(0, 5)),
    ("edit", _at(2, 7) | {"text": "", "cause": "delete"}),
    ("edit", _at(2) | {"text": "rci", "cause": "undo", "restores": {"client": CLIENT, "seq": 3}}),
    ("edit", _at(0, segment=1) | {"text": "The door", "cause": "source"}),
    ("accept", _at(0) | {"text": "Oui ", "suggestion": "s", "proof": "a.b"}),
    ("caret", _at(1, 2)),
    ("request", _at(4) | {"cause": "asked"}),
    ("propose", _at(0, 4) | {"tool": "spelling"}),
    ("list", {"request": 1, "cause": "close"}),
    ("keep", {"text": "Oui", "kept": True}),
    ("shown", {"suggestion": "s", "text": "a", "alternatives": ["b"]}),
    ("dismiss", {"suggestion": "s"}),
    ("navigate", {"suggestion": "s", "row": 1}),
    ("explain", {"suggestion": None}),
    ("flag", {"suggestion": "s", "text": "a", "correction": "b", "comment": "c"}),
    *(
        ("lookup", {"segment": 1, "topic": topic, "offset": 1, "length": 3, "query": "door"})
        for topic in get_args(protocol.Topic)
    ),
    ("confirm", {"segment": 0, "confirmed": True}),
    ("keydown", {"key": "a", "code": "KeyA", "modifiers": "", "repeat": False}),
    ("keyup", {"key": "a"}),
    ("focus", {"target": "page", "focused": True}),
    ("clock", {"sent_t": 1.5, "server_ms": 1.7e12}),
    ("assist", {"assist": {"mode": "off", "scope": "word", "glance_ms": 100, "wait_ms": 5}}),
    ("split", {"segment": 0, "source_offset": 6, "offset": 2}),
    ("join", {"segment": 3}),
    ("ping", {}),
]
LINES = [
    json.dumps({"type": type, "seq": NEXT, "t": 10.5 * place} | fields, ensure_ascii=False).encode()
    for place, (type, fields) in enumerate(EVENTS)
]


def framed(line, seq):
    """A frame that is not UTF-8 never gets past the socket's library."""
    return line.decode(errors="replace").replace(str(NEXT), str(seq))


def _blank():
    segments = {id: Segment(id, source, " ") for id, source in enumerate(SOURCES)}
    return Document("d", "translation", "", "en", "fr", Assist(), segments)


def conversation(data):
    session, log, refusal = Session(_blank(), protocol.Hello(CLIENT)), [], None
    for line in filter(None, data.split(b"\n")):
        try:
            event = protocol.decode(framed(line, session.last_seq + 1))
            if isinstance(event, protocol.ClientEvent) and session.is_new(event):
                log.append(session.apply(event, datetime(2027, 1, 1)))
        except protocol.RefusedError as error:
            check_refusal(refusal := error.reply.message, data)
    # So a refused event has changed nothing, either.
    (replayed := _blank()).replay(log)
    assert replayed.describe_segments() == session.document.describe_segments()
    assert (replayed.assist, replayed.clients) == (
        session.document.assist,
        session.document.clients,
    )
    msgspec.json.encode([log, session.state()])
    if refusal:
        raise BadInputError(refusal)


def readers():
    return {"socket": Reader([b"\n".join(LINES)], conversation)}
