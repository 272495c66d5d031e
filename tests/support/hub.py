"""A stand-in for the model hub on loopback, which serves a real checkpoint as it is told to."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.models import T5, checkpoint

COMMIT = "1" * 40


class Hub(ThreadingHTTPServer):
    """While `flowing` is clear, the weights stop half-way. `damaged` changes one of their bytes."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {path.name: path.read_bytes() for path in checkpoint(T5).iterdir()}
        self.flowing, self.damaged, self.requests = threading.Event(), False, 0
        self.flowing.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def environment(self, home):
        return {"HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}", "HF_HOME": str(home)}

    def handle_error(self, *_):
        """A client that is killed in mid-download is part of the tests."""

    def __exit__(self, *_):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        hub.requests += 1
        if T5 not in self.path:
            return self.send_error(404)
        listing = {"id": T5, "sha": COMMIT, "siblings": [{"rfilename": file} for file in hub.files]}
        body = json.dumps(listing).encode() if "/api/" in self.path else hub.files[name]
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            half, is_weights = len(body) // 2, name == "model.safetensors"
            self.wfile.write(body[:half])
            if is_weights:
                hub.flowing.wait()
            self.wfile.write(bytes([body[half] ^ (is_weights and hub.damaged)]) + body[half + 1 :])
        return None

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
