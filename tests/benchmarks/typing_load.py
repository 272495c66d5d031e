"""Many people who type by the clock, whatever the server does, at little cost in CPU.

Each event and its time follow from its `seq`, so nothing is kept for it.
"""

import random
import re
import selectors
import socket
import time
import uuid
from collections import Counter
from itertools import accumulate
from pathlib import Path

BACKSPACE = "\b"
SLIPS = 0.03
RELEASE = 0.6
"""A key goes up after this share of the gap."""
KEYS_A_PING = 22
WINDOW = 300
"""Unacknowledged events of one person. Later ones wait here, while their time runs."""
TICK_SECONDS = 0.002
TEXT, CLOSE, PING, PONG = 1, 8, 9, 10
_KEY = (
    b'{"type":"%s","key":"%s","code":"%s","modifiers":"","repeat":false,"composing":false,'
    b'"seq":%d,"t":%.1f}'
)
_EDIT = (
    b'{"type":"edit","segment":0,"start":%d,"end":%d,"text":"%s","cause":"%s","seq":%d,"t":%.1f}'
)
_NAMES = {chr(n): (b"%c" % n, b"Key%c" % (n - 32)) for n in range(97, 123)}
_NAMES |= {" ": (b" ", b"Space"), BACKSPACE: (b"Backspace", b"Backspace")}


class Script:
    """The README's words at random, with slips that are deleted at once."""

    def __init__(self, length):
        chance, keys = random.Random(1), []
        words = re.findall("[a-z]+", (Path(__file__).parents[2] / "README.md").read_text("utf-8"))
        while len(keys) < length:
            for letter in f"{chance.choice(words)} ":
                keys += ["x", BACKSPACE, letter] if chance.random() < SLIPS else [letter]
        self.keys = "".join(keys)
        self.lengths = [0, *accumulate(-1 if key == BACKSPACE else 1 for key in keys)]

    def text(self, start, end):
        return re.sub(f".{BACKSPACE}", "", self.keys[start:end])

    def word_after(self, place):
        return self.keys.index(" ", place) + 1


class Person:
    """Their document has the script's keys from `origin` to `first`, and they type the rest."""

    def __init__(self, document, path, headers, origin, first):
        self.document, self.path, self.headers = document, path, headers
        self.origin, self.first, self.client = origin, first, str(uuid.uuid4())
        self.sent = self.acknowledged = self.most_sent = 0
        self.is_greeted, self.unread, self.began = False, b"", 0.0

    def send(self, payload, opcode=TEXT):
        """A mask of zeros costs the server as much as any, and the client nothing."""
        size = len(payload)
        length = b"%c" % (128 + size) if size < 126 else b"\xfe" + size.to_bytes(2)
        self.socket.sendall(b"%c%s\0\0\0\0%s" % (128 + opcode, length, payload))

    def frames(self, data):
        data, at = self.unread + data, 0
        while len(data) >= at + 2:
            size, start = data[at + 1], at + 2
            if size > 125:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if len(data) < start + size:
                break
            yield data[at] & 15, data[start : start + size]
            at = start + size
        self.unread = data[at:]


class Load:
    def __init__(self, port, script, people, gap):
        self.port, self.script, self.people, self.gap = port, script, people, gap
        self.latencies = Counter()
        """In ms, from when an event was due until its acknowledgement."""
        self.reconnections, self._last_seq = 0, 0
        self._selector = selectors.DefaultSelector()
        for person in people:
            self._connect(person)
            while not person.is_greeted:
                self._receive(1)

    def begin(self, keys):
        self.began, self._last_seq, self._slot = time.monotonic(), 3 * keys, 0
        for place, person in enumerate(self.people):
            person.began = self.began + self.gap * place / len(self.people)

    def run_until(self, end):
        people, count = self.people, len(self.people)
        lag = int(count * RELEASE) + 1
        while (now := time.monotonic()) < end:
            slot = int((now - self.began) / self.gap * count) + 1
            for each in range(max(self._slot, slot - count), slot):
                self._type(people[each % count], now)
                self._type(people[(each - lag) % count], now)
            self._slot = slot
            self._receive(0)
            time.sleep(max(0, now + TICK_SECONDS - time.monotonic()))

    def finish(self, patience):
        """Sends nothing new, and waits for what is unacknowledged."""
        end = time.monotonic() + patience
        while time.monotonic() < end and (
            waiting := [person for person in self.people if person.acknowledged < person.most_sent]
        ):
            for person in waiting:
                self._send_up_to(person, person.most_sent)
            self._receive(1)

    def close(self):
        for person in self.people:
            person.socket.close()
        self._selector.close()

    def _type(self, person, now):
        keys, part = divmod((now - person.began) / self.gap, 1)
        due = 3 * int(keys) + (3 if part >= RELEASE else 2)
        self._send_up_to(person, min(due, self._last_seq, person.acknowledged + WINDOW))

    def _due(self, person, seq):
        key, step = divmod(seq - 1, 3)
        return person.began + self.gap * (key + RELEASE if step == 2 else key)

    def _send_up_to(self, person, last):
        try:
            while person.is_greeted and person.sent < last:
                person.sent = seq = person.sent + 1
                person.most_sent = max(person.most_sent, seq)
                t = self._due(person, seq) * 1000
                person.send(self._event(person, seq, t))
                if seq % (3 * KEYS_A_PING) == 0:
                    person.send(b'{"type":"ping","t":%.1f}' % t)
        except ConnectionError:
            self._reconnect(person)

    def _event(self, person, seq, t):
        count, step = divmod(seq - 1, 3)
        key, lengths = self.script.keys[person.first + count], self.script.lengths
        if step != 1:
            return _KEY % (b"keyup" if step else b"keydown", *_NAMES[key], seq, t)
        end = lengths[person.first + count] - lengths[person.origin]
        if key == BACKSPACE:
            return _EDIT % (end - 1, end, b"", b"delete", seq, t)
        return _EDIT % (end, end, key.encode(), b"type", seq, t)

    def _receive(self, seconds):
        for ready, _ in self._selector.select(seconds):
            person = ready.data
            try:
                if not (data := person.socket.recv(65536)):
                    raise ConnectionResetError
                for opcode, payload in person.frames(data):
                    self._hear(person, opcode, payload)
            except ConnectionError:
                self._reconnect(person)

    def _hear(self, person, opcode, payload):
        if opcode == PING:
            person.send(payload, PONG)
        elif opcode == CLOSE:
            raise ConnectionResetError
        elif payload.startswith(b'{"type":"ack"'):
            self._note(person, int(payload[20:-1]))
        elif payload.startswith(b'{"type":"state"'):
            person.sent, person.is_greeted = int(re.search(rb'"seq":(\d+)', payload)[1]), True
            assert person.sent >= person.acknowledged, "An acknowledged event is lost."
            self._note(person, person.sent)
        else:
            assert not payload.startswith(b'{"type":"error"'), payload

    def _note(self, person, seq):
        now = time.monotonic()
        for each in range(person.acknowledged + 1, seq + 1):
            ms = int((now - self._due(person, each)) * 1000) + 1
            self.latencies[ms if ms < 1000 else round(ms, -2)] += 1
        person.acknowledged = seq

    def _reconnect(self, person):
        """As a browser does. The server gives up on a client that has stood still for long."""
        self.reconnections += 1
        self._selector.unregister(person.socket)
        person.socket.close()
        self._connect(person)

    def _connect(self, person):
        person.socket = line = socket.create_connection(("127.0.0.1", self.port))
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host = f"127.0.0.1:{self.port}"
        headers = {"Host": host, "Origin": f"http://{host}", **person.headers}
        headers |= {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": 13}
        headers["Sec-WebSocket-Key"] = "A" * 22 + "=="
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        line.sendall(f"GET {person.path} HTTP/1.1\r\n{lines}\r\n".encode())
        answer = b""
        while b"\r\n\r\n" not in answer and (more := line.recv(4096)):
            answer += more
        assert answer.startswith(b"HTTP/1.1 101"), answer
        person.is_greeted, person.unread = False, answer.partition(b"\r\n\r\n")[2]
        person.send(b'{"type":"hello","client":"%s"}' % person.client.encode())
        self._selector.register(line, selectors.EVENT_READ, person)
