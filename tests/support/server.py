"""A real server in its own process. It never asks the real hub."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import psutil

from tests.support.hub import empty_hub

TOKEN = "test-token"
PATIENCE_SECONDS = 120
"""For whatever must happen. Only a failing test waits this long, so it can suit any machine."""
FOREWORD = (sys.executable, "-m", "foreword")


class Server:
    def __init__(self, data, models, command=FOREWORD, **environment):
        self.data, self.port, self.command = data, 0, command
        self.environment = os.environ | {
            "FOREWORD_DATA": str(data),
            "FOREWORD_MODELS": str(models),
            "FOREWORD_TOKEN": TOKEN,
            "FOREWORD_CONFIG": os.devnull,  # Not the settings of whoever runs the tests.
            "FOREWORD_PRINT_LINK": "always",
            "FOREWORD_LOG_LEVEL": "debug",
            "FOREWORD_TRANSCRIBE_WHEN_IDLE": "false",  # No core is, while tests run side by side.
            "FOREWORD_TRAIN_WHEN_IDLE": "false",
            "FOREWORD_SHED_LOAD": "false",
            "FOREWORD_QUERY_SECONDS": str(PATIENCE_SECONDS),
            "HF_ENDPOINT": f"http://127.0.0.1:{empty_hub().server_port}",
            **environment,
        }
        self.output = data.with_suffix(".log")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        assert "Traceback" not in self.terminal(), self.terminal()

    def start(self):
        """Starts again on the same port, so that open pages can reconnect."""
        earlier = len(self.terminal()) if self.output.exists() else 0
        with self.output.open("ab") as output:
            self.process = psutil.Popen(
                [*self.command, "serve", "--port", str(self.port)],
                env=self.environment,
                cwd=self.data.parent,
                stdout=output,
                stderr=output,
            )

        def printed_link():
            assert self.process.poll() is None, self.terminal()
            return re.search(
                r"https?://[\w.]+:(\d+)(/signin\S+\n|(?=\. `))", self.terminal()[earlier:]
            )

        link = eventually(printed_link)
        self.link, self.port = link[0].strip(), self.port or int(link[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(
            base_url=self.url,
            headers={"Authorization": f"Bearer {TOKEN}"},
            timeout=300,
            verify=False,  # There is no TLS here, and certificates take long to load.
            # The server closes an idle connection after 5 s, perhaps just as it is used again.
            limits=httpx.Limits(keepalive_expiry=1),
        )
        self.http.get("/health").raise_for_status()

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def terminal(self):
        return self.output.read_text("utf-8")

    def cli(self, *arguments):
        return subprocess.run(
            [*self.command, *arguments], env=self.environment, capture_output=True
        )

    def create(self, source=None, pair=("en", "fr"), text="", project=None, **assist):
        body = {"kind": "writing", "text": text}
        if source is not None:
            languages = {"source_lang": pair[0], "target_lang": pair[1]}
            body = {"kind": "translation", "source": source, **languages}
        response = self.http.post(
            "/api/documents", json=body | {"assist": assist, "project": project}
        )
        assert response.status_code == 201, response.text
        return response.json()["id"]

    def upload(self, path, name, data, **fields):
        data = data.encode() if isinstance(data, str) else data
        return self.http.post(f"/api/{path}/import", files={"file": (name, data)}, data=fields)

    def imported(self, name, data, path="documents", **fields):
        """The new job's id, or that of a memory or a glossary. `assist` is a dict."""
        if "assist" in fields:
            fields["assist"] = json.dumps(fields["assist"])
        response = self.upload(path, name, data, **fields)
        assert response.status_code == 201, response.text
        return response.json()["id"]

    def exported(self, document):
        return self.http.get(f"/api/documents/{document}/export").raise_for_status().content

    def segments(self, document):
        return self.http.get(f"/api/documents/{document}").raise_for_status().json()["segments"]

    def runs(self, document, segment=0):
        """The text as (origin, text) pairs."""
        found = self.segments(document)[segment]
        return [(s["origin"], found["text"][s["start"] : s["end"]]) for s in found["spans"]]

    def sql(self, query, study=None):
        body = {"query": query, "study": study, "max_rows": 1_000_000}
        response = self.http.post("/api/sql", json=body)
        assert response.status_code == 200, response.text
        assert not response.json()["truncated"]
        return response.json()["rows"]

    def holds(self, text, folder=""):
        """Whether any file in the data folder has these bytes."""
        while True:
            with suppress(FileNotFoundError):  # A file was replaced meanwhile, so look again.
                paths = [path for path in (self.data / folder).rglob("*") if not path.is_dir()]
                return any(text.encode() in path.read_bytes() for path in paths)

    def replayed(self, document, study=None):
        """Each segment's text and origins, from the log alone and by none of Foreword's code."""
        rows = self.sql(
            f"""SELECT segment, start_offset, end_offset, text, origins, removed FROM events
            WHERE document_id = '{document}' AND type IN ('edit', 'accept', 'import')
            ORDER BY id""",
            study,
        )
        segments = {}
        for segment, start, end, text, origins, removed in rows:
            characters = segments.setdefault(segment, [])
            assert "".join(character for character, _ in characters[start:end]) == removed
            characters[start:end] = zip(text, origins, strict=True)
        return {id: characters for id, characters in segments.items() if characters}

    def stored(self, document):
        """The same as `replayed`, from the API."""
        return {
            segment: [
                (c, "t" if origin == "memory" else origin[0])
                for origin, text in self.runs(document, segment)
                for c in text
            ]
            for segment in (found["id"] for found in self.segments(document) if found["text"])
        }


def eventually(condition, seconds=PATIENCE_SECONDS):
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"Still {result!r} after {seconds} s"
        time.sleep(min(0.01 + waited / 10, 0.25))  # Asking takes CPU from what is awaited.
    return result
