"""A network between a browser and a test's server, on loopback, that can go wrong."""

import socket
import threading
import time
from contextlib import suppress

LONG_BYTES = 4000


class Link:
    """One connection. `passes` says whether bytes still arrive upwards and downwards."""

    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.passes = {"up": True, "down": True}
        self.is_socket, self.ended_by = False, set()


class Proxy:
    """`delay` is in seconds each way. A long message upwards waits while `flowing` is clear."""

    def __init__(self, server_port):
        self._server_port, self._listener = server_port, socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.links, self.delay, self.is_down = [], 0.0, False
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.flowing.set()
        self.drop()

    @property
    def sockets(self):
        return [link for link in self.links if link.is_socket]

    def drop(self):
        """Both ends are told, and what was on its way is lost."""
        for link in list(self.links):
            link.passes = dict.fromkeys(link.passes, False)
            for end in (link.browser, link.server):
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def silence(self, *directions):
        """The newest socket is left half open: bytes vanish, and neither end is told."""
        link = self.sockets[-1]
        link.passes |= dict.fromkeys(directions, False)
        return link

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                if self.is_down:
                    browser.close()
                    continue
                link = Link(browser, socket.create_connection(("127.0.0.1", self._server_port)))
                self.links.append(link)
                for way in (("up", browser, link.server), ("down", link.server, browser)):
                    threading.Thread(target=self._carry, args=(link, *way), daemon=True).start()

    def _carry(self, link, direction, source, target):
        with suppress(OSError):
            while data := source.recv(2**16):
                link.is_socket |= b"Upgrade: websocket" in data
                time.sleep(self.delay)
                if direction == "up" and len(data) > LONG_BYTES:
                    self.flowing.wait()
                if link.passes[direction]:
                    target.sendall(data)
        link.ended_by.add("browser" if direction == "up" else "server")
        if all(link.passes.values()):
            with suppress(OSError):
                target.shutdown(socket.SHUT_WR)
