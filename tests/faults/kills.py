"""People type, and the server is killed again and again. Each keeps their own copy of the truth."""

import json
import sys
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from signal import SIGKILL

import httpx
from websockets.exceptions import WebSocketException

from tests.faults import mortal
from tests.support.client import Client
from tests.support.server import PATIENCE_SECONDS, Server, eventually
from tests.support.studies import Guest, add_study

MOMENTS = ("typing", *mortal.PHASES)
GONE = (OSError, EOFError, WebSocketException, httpx.TransportError)
TYPISTS = 6


class Typist:
    """Behaves as a page does: what is not acknowledged is sent again, with some that was."""

    def __init__(self, server, chance, document, study=None, path=None):
        self.server, self.chance, self.document = server, chance, document
        self.study, self.path = study, path
        self.id, self.client, self.acknowledged = str(uuid.uuid4()), None, 0
        self.events, self.changes = [], []
        """For each event, None or `(start, end, characters with their origins)`."""
        self.characters, self.last_cut = [], None

    def connect(self):
        self.client = Client(self.server, self.document, self.id, self.path, revision=0)
        stored, [segment] = self.client.state["seq"], self.client.state["segments"]
        assert self.acknowledged <= stored, f"Lost: {self.acknowledged - stored} events"
        origins = [s["origin"][0] for s in segment["spans"] for _ in range(s["start"], s["end"])]
        assert list(zip(segment["text"], origins, strict=True)) == self._as_of(stored)
        for event in self.events[max(0, self.acknowledged - 5) :]:
            self.client.send(**event)

    def disconnect(self):
        if self.client:
            self.client.socket.close()
            with suppress(*GONE):
                self.listen()
            self.client = None

    def press(self):
        if not self.client:
            self.connect()
        first = len(self.events)
        self._add("keydown", key="a")
        self._edit()
        self._add("keyup", key="a")
        for event in self.events[first:]:
            self.client.send(**event)
        self.listen()

    def listen(self, seconds=0):
        with suppress(TimeoutError):
            while self.acknowledged < len(self.events):
                message = json.loads(self.client.socket.recv(seconds))
                assert message["type"] != "error", message
                if message["type"] == "ack":
                    self.acknowledged = max(self.acknowledged, message["seq"])

    def check_log(self):
        query = f"""SELECT seq, type, text FROM events
            WHERE document_id = '{self.document}' AND client IS NOT NULL ORDER BY id"""
        sent = [[event["seq"], event["type"], event.get("text")] for event in self.events]
        assert self.server.sql(query, self.study) == sent, "The log is not what was sent"
        assert self.server.replayed(self.document, self.study).get(0, []) == self.characters

    def _edit(self):
        chance, start = self.chance, self.chance.randint(0, len(self.characters))
        end, luck, more = start, chance.random(), {}
        if luck < 0.1:
            cause, new = "paste", [(c, "p") for c in chance.choices("xyé😀", k=5)]
        elif luck < 0.25 and start < len(self.characters):
            cause, new, end = "delete", [], min(start + 4, len(self.characters))
            self.last_cut = len(self.events) + 1, self.characters[start:end]
        elif luck < 0.3 and self.last_cut:  # Its origins must be found again after a kill.
            cause, (seq, new) = "undo", self.last_cut
            more = {"restores": {"client": self.id, "seq": seq}}
        else:
            cause, new = "type", [(chance.choice("abc 😀"), "h")]
        self.characters[start:end] = new
        place = {"segment": 0, "start": start, "end": end}
        text = "".join(character for character, _ in new)
        self._add("edit", (start, end, new), text=text, cause=cause, **place, **more)

    def _add(self, type, change=None, **fields):
        self.events.append({"type": type, "seq": len(self.events) + 1, **fields})
        self.changes.append(change)

    def _as_of(self, seq):
        characters = []
        for start, end, new in filter(None, self.changes[:seq]):
            characters[start:end] = new
        return characters


class Ordeal(Server):
    """Half of its typists are at everyday work, and half in a study."""

    def __init__(self, folder, chance):
        self.chance, self.journal = chance, folder / "phases"
        self.hits, self.deletions, self.unanswered = Counter(), [], []
        command = (sys.executable, mortal.__file__)
        settings = {"FOREWORD_ERASE_AFTER_SECONDS": "0", mortal.JOURNAL: str(self.journal)}
        super().__init__(folder / "data", folder / "models", command, **settings)

    def __enter__(self):
        self.start()
        self.study, self.typists = add_study(self), []
        for _ in range(TYPISTS // 2):
            page = Guest(self, self.study).consent().enter().complete().page()
            self.typists += [
                Typist(self, self.chance, self.create(mode="off")),
                Typist(self, self.chance, page["document_id"], self.study, page["socket"]),
            ]
        self._delete()  # So that each phase has been timed.
        eventually(lambda: "swapping" in mortal.durations(self.journal))
        self._type_until(lambda: len(self.typists[0].events) > 60)
        self.kill()
        self._note_death()
        self.hits.clear()
        return self

    def live_until(self, moment):
        """Starts the server, and returns when it has been killed."""
        chance = self.chance
        delay = chance.uniform(0, mortal.durations(self.journal).get(moment, 0.05))
        # The server's own database comes first, and then the study's.
        passed_over = chance.randrange(2) if moment in ("opening", "recovery", "checkpoint") else 0
        self.environment[mortal.DOOM] = f"{moment} {passed_over} {delay}"
        with ThreadPoolExecutor(1) as beside:
            deleting = None
            try:
                with suppress(*GONE):
                    self._start_unless_killed()
                    keys = len(self.typists[0].events) + 3 * chance.randint(5, 60)
                    self._type_until(lambda: len(self.typists[0].events) >= keys)
                    if moment == "typing":
                        self.process.kill()
                    elif moment == "stopping":
                        self.process.terminate()
                    elif moment in ("copying", "swapping"):
                        deleting = beside.submit(self._delete)
                    self._type_until(lambda: self.process.poll() is not None)
            except BaseException:
                self.kill()
                raise
            self.process.wait(PATIENCE_SECONDS)
            with suppress(*GONE):
                _ = deleting and deleting.result()
        self._note_death()

    def check(self):
        """Starts the server, and has everybody deliver the rest."""
        self.environment.pop(mortal.DOOM, None)
        self.start()
        for typist in self.typists:
            typist.connect()
            typist.listen(PATIENCE_SECONDS)
            typist.disconnect()
            typist.check_log()
        for path in self.unanswered:
            assert self.http.delete(path).status_code in (204, 404)
        for secret in self.deletions:
            eventually(lambda secret=secret: not self.holds(secret))

    def _start_unless_killed(self):
        try:
            self.start()
        except AssertionError:
            if self.process.poll() != -SIGKILL:
                raise
            raise ConnectionRefusedError from None

    def _type_until(self, condition):
        began = time.monotonic()
        while not condition():
            assert time.monotonic() - began < PATIENCE_SECONDS
            for place, typist in enumerate(self.typists):
                typist.press()
                if place > 1 and self.chance.random() < 0.03:  # That saves a checkpoint.
                    typist.disconnect()
            time.sleep(0.005)

    def _delete(self):
        """A document or a participant, in turn. Their bytes must go, whatever kill comes."""
        secret = f"zq{uuid.uuid4().hex}"
        if len(self.deletions) % 2:
            guest = Guest(self, self.study).consent().write(secret)
            path = f"/api/studies/{self.study}/participants/{guest.id}"
        else:
            path = f"/api/documents/{self.create(text=secret, mode='off')}"
        self.deletions.append(secret)
        self.unanswered.append(path)
        self.http.delete(path).raise_for_status()
        self.unanswered.remove(path)

    def _note_death(self):
        for typist in self.typists:
            typist.disconnect()
        was_killed = self.process.returncode == -SIGKILL
        self.hits[mortal.phase_at_death(self.journal) or "typing" if was_killed else "missed"] += 1
