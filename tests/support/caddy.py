"""A real Caddy with deploy/Caddyfile, on loopback, with a certificate of its own making."""

import os
import shutil
import socket
from contextlib import ExitStack
from pathlib import Path

from tests.support.workers import Process

CADDY = shutil.which("caddy")
DEPLOY = Path(__file__).parents[2] / "deploy"
KEPT_TO_ITSELF = """{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
"""


def free_ports(count):
    with ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in taken]


class Caddy(Process):
    def __init__(self, folder):
        self.folder, self.output = folder, folder / "caddy.log"
        port, self.upstream = free_ports(2)
        self.url = f"https://localhost:{port}"

    def start(self):
        file = self.folder / "Caddyfile"
        file.write_text((DEPLOY / "Caddyfile").read_text().replace("{\n", KEPT_TO_ITSELF, 1))
        variables = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
        variables |= {"DOMAIN": self.url, "UPSTREAM": f"127.0.0.1:{self.upstream}"}
        self._start([CADDY, "run", "--config", file], os.environ | variables)
        self.says("certificate obtained successfully")
