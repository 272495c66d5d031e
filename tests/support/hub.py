"""A stand-in for the model hub on loopback, which serves a real checkpoint as it is told to."""

import hashlib
import json
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.models import T5, checkpoint

COMMIT = "1" * 40


class Hub(ThreadingHTTPServer):
    """While `flowing` is clear, the weights stop half-way. `damaged` changes one of their bytes.

    It serves the folders in `models`, by default T5's, and answers `refusal` for any other name.
    """

    def __init__(self, models=None, refusal=404):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.models = {T5: checkpoint(T5)} if models is None else models
        self.refusal, self.asked = refusal, []
        self.flowing, self.damaged = threading.Event(), False
        self.flowing.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def requests(self):
        return len(self.asked)

    def environment(self, home):
        return {"HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}", "HF_HOME": str(home)}

    def handle_error(self, *_):
        """A client that is killed in mid-download is part of the tests."""

    def __exit__(self, *_):
        self.flowing.set()
        self.shutdown()
        self.server_close()


@cache
def empty_hub():
    return Hub({}, refusal=403)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        model = "/".join(self.path.removeprefix("/api/models").partition("?")[0].split("/")[1:3])
        hub.asked.append(model)
        if model not in hub.models:
            return self.send_error(hub.refusal)
        files = {path.name: path for path in hub.models[model].iterdir()}
        listing = {"id": model, "sha": COMMIT, "siblings": [{"rfilename": file} for file in files]}
        body = json.dumps(listing).encode() if "/api/" in self.path else files[name].read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            half, is_weights = len(body) // 2, name.endswith((".safetensors", ".bin"))
            self.wfile.write(body[:half])
            if is_weights:
                hub.flowing.wait()
            self.wfile.write(bytes([body[half] ^ (is_weights and hub.damaged)]) + body[half + 1 :])
        return None

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
