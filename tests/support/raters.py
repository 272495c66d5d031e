"""A rater without a browser."""

import httpx


class Rater:
    """`seen` has the bytes of every response, headers included."""

    def __init__(self, server, link, **form):
        self.seen = []
        self.http = httpx.Client(
            base_url=server.url,
            headers={"Accept": "application/json"},
            event_hooks={"response": [self._keep]},
            timeout=server.http.timeout,
            trust_env=False,
            verify=False,
        )
        self.link = self.http.post(link, data=form).raise_for_status().json()["go"]

    def read(self, version=1):
        self.http.post(f"{self.link}/guidelines", data={"version": version}).raise_for_status()
        return self

    def state(self):
        return self.http.get(self.link).raise_for_status().json()

    def page(self):
        return self.http.get(self.link, headers={"Accept": "text/html"}).raise_for_status().text

    def send(self, turn, **answer):
        return self.http.post(f"{self.link}/answers", json={"turn": turn["turn"], **answer})

    def choose(self, turn, option=0):
        """The same option for each question."""
        questions = turn["screen"]["questions"]
        marks = [{"criterion": it["criterion"], "label": it["labels"][option]} for it in questions]
        return self.send(turn, marks=marks).raise_for_status().json()

    def _keep(self, response):
        self.seen.append(repr(response.headers.raw).encode() + response.read())
