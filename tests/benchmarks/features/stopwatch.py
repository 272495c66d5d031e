"""Times one use of a page, a route or a command, and refuses a use that failed."""

import time
from contextlib import contextmanager

import click

INTERFACES = ("Page", "API", "Command")
IS_READY = "(part) => !document.querySelector('.htmx-request') && document.querySelector(part)"


class Stopwatch:
    def __init__(self, server, tab):
        self.server, self.tab, self.folder = server, tab, server.data.parent
        self.seconds = {}
        tab.set_default_timeout(300_000)
        tab.goto(server.link)

    @contextmanager
    def timing(self, feature, interface):
        began = time.perf_counter()
        yield
        seconds = self.seconds.setdefault(feature, {})[interface] = time.perf_counter() - began
        click.echo(f"{seconds:6.2f} s  {interface}: {feature}", err=True)

    def page(self, feature, path, part="body"):
        """Until it has `part`, and all that it fetches at its start."""
        self.tab.goto("about:blank")
        with self.timing(feature, "Page"):
            assert self.tab.goto(self.server.url + path).ok, path
            self.tab.wait_for_function(IS_READY, arg=part)

    def api(self, feature, path, method="GET", **request):
        with self.timing(feature, "API"):
            response = self.server.http.request(method, f"/api{path}", **request)
        assert response.is_success, (path, response.text)
        return response

    def upload(self, feature, path, name, data, **fields):
        return self.api(feature, path, "POST", files={"file": (name, data)}, data=fields).json()

    def command(self, feature, *arguments):
        with self.timing(feature, "Command"):
            done = self.server.cli(*map(str, arguments))
        assert done.returncode == 0, (arguments, done.stderr)
        return done.stdout.decode()

    def sql(self, feature, query, study=None):
        self.api(feature, "/sql", "POST", json={"query": query, "study": study})
        self.command(feature, "sql", *(("--study", study) if study else ()), query)


def table(name, small, large):
    lines = [f"| {name.title()} | {' | '.join(INTERFACES)} |", "|---|---|---|---|"]
    for feature, times in small.items():
        cells = (
            f"{_short(times[each])} / {_short(large[feature][each])}" if each in times else ""
            for each in INTERFACES
        )
        lines.append(f"| {feature} | {' | '.join(cells)} |")
    return "\n".join(lines)


def _short(seconds):
    return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 10 else 0}f}"
