"""uvicorn's websockets, at less cost for each message."""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import State

EXTENSION = "foreword.socket"
"""Under this name, a socket's scope has its protocol."""


class SocketProtocol(WebSocketsSansIOProtocol):
    async def run_asgi(self) -> None:
        self.scope["extensions"][EXTENSION] = {"protocol": self}
        await super().run_asgi()

    def data_received(self, data: bytes) -> None:
        """uvicorn stops and starts reading for every message, at two system calls each. Here it
        stops only if the application has not yet taken what the last read brought."""
        if self.read_paused or not self.queue.empty():
            return super().data_received(data)
        self.read_paused = True
        try:
            return super().data_received(data)
        finally:
            self.read_paused = False

    def send_now(self, text: bytes) -> bool:
        """Without a task's turn, or the layers between. False if it would have to wait."""
        is_open = self.conn.state is State.OPEN and not self.transport.is_closing()
        if is_ready := is_open and self.writable.is_set():
            self.conn.send_text(text)
            self.transport.write(b"".join(self.conn.data_to_send()))
        return is_ready
