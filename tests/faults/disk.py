"""A server on a small disk of its own, which a test can fill."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.server import FOREWORD, Server

MOUNT = 'mount -t tmpfs -o size=300m disk "$0" && mkdir "$0/tmp" && echo mounted && exec cat'


class Cramped(Server):
    """The disk is a tmpfs that only the server sees. Where none may be mounted, a limit on the size
    of the server's files stands in for it. It holds the data, the models and temporary files.
    """

    def __init__(self, folder, **environment):
        (disk := folder / "disk").mkdir()
        self._holder, command, self.disk = _mounted(disk), FOREWORD, disk
        if self.is_real:
            self.disk = Path(f"/proc/{self._holder.pid}/root{disk}")
            entering = ("nsenter", "-t", str(self._holder.pid), "-U", "-m")
            command = (*entering, "--preserve-credentials", *FOREWORD)
        (self.disk / "tmp").mkdir(exist_ok=True)
        super().__init__(disk / "data", disk / "models", command, TMPDIR=str(disk / "tmp"))
        self.environment |= environment
        self.data, self.output = self.disk / "data", folder / "server.log"

    @property
    def is_real(self):
        return self._holder is not None

    def __exit__(self, *_):
        try:
            super().__exit__()
        finally:
            if self._holder:
                self._holder.communicate()

    def fill(self, leaving=0):
        """`leaving` is in bytes."""
        if not self.is_real:
            # The terminal's file is limited too.
            return self._limit(max(leaving, 4096))
        with (self.disk / "ballast").open("ab") as ballast:
            while (room := shutil.disk_usage(self.disk).free - leaving) > 0:
                with suppress(OSError):  # The server has just taken some.
                    os.posix_fallocate(ballast.fileno(), ballast.seek(0, os.SEEK_END), room)
        return None

    def make_room(self):
        (self.disk / "ballast").unlink() if self.is_real else self._limit(psutil.RLIM_INFINITY)

    def _limit(self, size):
        self.process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


def _mounted(disk):
    """The process whose namespace has the disk. It ends with its input."""
    with suppress(FileNotFoundError):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        holder = subprocess.Popen(["unshare", "-rm", "sh", "-c", MOUNT, disk], **pipes)
        if holder.stdout.readline():
            return holder
        holder.communicate()
    return None
