"""Stopping a server that has not finished starting."""

import subprocess
import sys

from tests.support.server import PATIENCE_SECONDS, Server

INTERRUPTED = """
import runpy, signal, foreword.serve as serve
opening = serve.open_services
serve.open_services = lambda settings: signal.raise_signal(signal.SIGTERM) or opening(settings)
runpy.run_module("foreword", run_name="__main__")
"""


def test_a_signal_during_start_up_stops_the_server(tmp_path):
    ended = subprocess.run(
        [sys.executable, "-c", INTERRUPTED, "serve", "--port", "0"],
        env=Server(tmp_path / "data", tmp_path / "models").environment,
        capture_output=True,
        timeout=PATIENCE_SECONDS,
    )
    assert (ended.returncode, b"Foreword has stopped" in ended.stdout) == (0, True), ended.stderr
