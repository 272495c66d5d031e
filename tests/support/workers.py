"""A real broker on loopback, and real workers."""

import asyncio
import os
import re
import shutil
import signal
import subprocess

import psutil

from tests.support.server import FOREWORD, PATIENCE_SECONDS, eventually

NATS_SERVER = shutil.which("nats-server") or shutil.which("nats-server", path="/usr/sbin")
NO_BROKER = "nats-server is not installed"


async def until(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.02)


class Process:
    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        assert "Traceback" not in self.terminal(), self.terminal()

    def _start(self, command, environment=None):
        self.output.write_bytes(b"")
        with self.output.open("ab") as output:
            self.process = psutil.Popen(command, env=environment, stdout=output, stderr=output)

    def says(self, pattern):
        def said():
            has_ended = self.process.poll() is not None
            found = re.search(pattern, self.terminal())
            assert found or not has_ended, self.terminal()
            return found

        return eventually(said)

    def terminal(self):
        return self.output.read_text("utf-8")

    def hang(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        if self.process.poll() is None:
            self.process.kill()
            self.process.wait()


class Broker(Process):
    def __init__(self, folder, configuration=""):
        self.port, self.output = -1, folder / "broker.log"
        self.configuration = folder / "broker.conf"
        self.configuration.write_text(configuration + "\n")

    def start(self):
        """Starts again on the same port."""
        self._start(
            [NATS_SERVER, "-c", self.configuration, "-a", "127.0.0.1", "-p", str(self.port)]
        )
        self.port = int(self.says(r"client connections on 127.0.0.1:(\d+)\n")[1])
        self.url = f"nats://127.0.0.1:{self.port}"


class Worker(Process):
    def __init__(self, output, url, models, **environment):
        self.output, self.url = output, url
        own = {"FOREWORD_MODELS": str(models), "FOREWORD_DATA": str(output.with_suffix(".data"))}
        self.environment = os.environ | own | environment

    def start(self):
        self._start([*FOREWORD, "worker", "--nats", self.url, "--workers", "1"], self.environment)


def certificates(folder):
    """`ca.pem`, and signed by it `broker.pem` and `client.pem`, each with its `.key`."""
    make = ["openssl", "req", "-x509", "-nodes", "-days", "2"]
    make += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=IP:127.0.0.1"]
    extras = {"ca": ["-addext", "keyUsage=keyCertSign"], "broker": signed, "client": signed}
    for name, extra in extras.items():
        files = ["-subj", f"/CN={name}", "-out", f"{name}.pem", "-keyout", f"{name}.key"]
        subprocess.run([*make, *files, *extra], cwd=folder, check=True, capture_output=True)
