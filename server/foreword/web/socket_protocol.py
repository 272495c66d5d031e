"""uvicorn's websockets, at less cost for each message."""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol


class SocketProtocol(WebSocketsSansIOProtocol):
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
