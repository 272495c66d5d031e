"""A program's side of the editing socket."""

import json
import time
import uuid

from websockets.sync.client import connect

from tests.support.server import PATIENCE_SECONDS, TOKEN


class Client:
    def __init__(self, server, document, client=None, path=None, token=TOKEN, **hello):
        """With a participant's `path`, it sends no token."""
        self.id = client or str(uuid.uuid4())
        self.socket = connect(
            f"ws://127.0.0.1:{server.port}{path or f'/ws/documents/{document}'}",
            additional_headers={} if path else {"Authorization": f"Bearer {token}"},
            proxy=None,
            open_timeout=PATIENCE_SECONDS,
            ping_interval=None,
            max_size=None,
            max_queue=None,
        ).__enter__()
        self.socket.send(json.dumps({"type": "hello", "client": self.id, **hello}))
        self.unread = []
        self.state = self.wait(type="state")
        self.seq = self.state["seq"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def send(self, type, **fields):
        if "seq" not in fields:
            self.seq += 1
        event = {"type": type, "seq": self.seq, "t": time.monotonic() * 1000, **fields}
        self.socket.send(json.dumps(event, ensure_ascii=False))
        return event["seq"]

    def edit(self, start, text, end=None, segment=0, cause="type", **fields):
        end = start if end is None else end
        return self.send(
            "edit", segment=segment, start=start, end=end, text=text, cause=cause, **fields
        )

    def accept(self, start, text, suggestion, segment=0, **fields):
        place = {"segment": segment, "start": start, "end": start}
        return self.send("accept", text=text, suggestion=suggestion, **place, **fields)

    def caret(self, at, segment=0, type="caret"):
        return self.send(type, segment=segment, start=at, end=at)

    def wait(self, test=lambda message: True, **fields):
        """The first message that fits. Others are kept for later."""
        place = 0
        while True:
            if place == len(self.unread):
                self.unread.append(json.loads(self.socket.recv(PATIENCE_SECONDS)))
            if fields.items() <= self.unread[place].items() and test(self.unread[place]):
                return self.unread.pop(place)
            place += 1

    def answer(self, seq):
        return self.wait(type="suggestion", seq=seq, done=True)

    def look_up(self, topic, segment=0, **fields):
        seq = self.send("lookup", topic=topic, segment=segment, **fields)
        return self.wait(type="found", seq=seq)["result"]

    def translate(self, segment, text):
        """Replace the segment's text as `state` had it, and confirm it."""
        old = next((s["text"] for s in self.state["segments"] if s["id"] == segment), "")
        self.edit(0, text, len(old), segment)
        return self.send("confirm", segment=segment)

    def acknowledged(self):
        return self.wait(lambda ack: ack["seq"] >= self.seq, type="ack")
