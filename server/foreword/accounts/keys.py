"""The data folder's secret."""

import hmac
import json
import os
import secrets
from hashlib import blake2b
from pathlib import Path

from foreword.accounts.records import OWNER


class Keys:
    """What is derived from the folder's secret, which stays out of the database."""

    def __init__(self, data: Path, api_token: str = "") -> None:
        self.folder, self._path, self.given_token = data, data / "secret.json", api_token
        if not self._path.exists():
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(self._path, json.dumps({"secret": secrets.token_hex(32)}))
        self._stored: dict[str, str] = json.loads(self._path.read_bytes())
        self._secret = bytes.fromhex(self._stored["secret"])
        # Browsers share cookies between ports, so two servers on one machine need two names.
        self.cookie_name = f"foreword_{self.sign('cookie name', '')[:8]}"
        self.sign_in_key = secrets.token_urlsafe(18)
        self.command_token = secrets.token_urlsafe(32)
        """Lets commands on this machine reach the running server, whatever its API token is."""

    @property
    def api_token(self) -> str:
        return self.given_token or self.sign("api", OWNER + self._stored.get("token_salt", ""))

    def replace_generated_token(self) -> None:
        stored = self._stored | {"token_salt": secrets.token_hex(8)}
        write_private(self._path, json.dumps(stored))
        self._stored = stored

    def retire_sign_in_key(self) -> None:
        self.sign_in_key = secrets.token_urlsafe(18)

    def csrf_token(self, account_id: str) -> str:
        """So a page that one person left open can change nothing of the next one's."""
        return self.sign("csrf", account_id)

    def sign(self, purpose: str, message: str) -> str:
        return blake2b(
            f"{purpose}\0{message}".encode(), key=self._secret, digest_size=20
        ).hexdigest()


def matches(given: str | None, expected: str) -> bool:
    return given is not None and hmac.compare_digest(given.encode(), expected.encode())


def write_private(path: Path, text: str) -> None:
    """Write a file that only this user can read, all at once or not at all."""
    unfinished = path.with_suffix(".new")
    descriptor = os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
    unfinished.replace(path)


def sync_folder(folder: Path) -> None:
    """So that the names in it outlast a power cut. Windows needs no telling."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
