"""Fetching a checkpoint from the Hugging Face hub."""

import hashlib
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError
from tqdm import tqdm

from foreword_models.catalog.checkpoint import PICKLES, POOLING, SAFETENSORS
from foreword_models.catalog.convert import builder_for
from foreword_models.engines.vocabulary import TOKENIZER_FILES
from foreword_models.errors import HubRefusalError, ModelError

SMALL_FILES = ("*.json", "*vocabulary.txt", "merges.txt", *TOKENIZER_FILES)
REFUSALS = (401, 403, 404, 410, 451)
Report = Callable[[int, int], None]


def download(name: str, folder: Path, report: Report, revision: str | None = None) -> str:
    """Fetch the files that conversion needs, report bytes done and due, and return the commit."""
    try:
        return _download(name, folder, report, revision)
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status in REFUSALS:
            raise HubRefusalError(status) from error
        raise ModelError(f"The hub answered {status}. Try again later.") from error
    except ModelError:
        raise
    except Exception as error:  # The hub's client raises its transport's errors as they come.
        raise ModelError(
            f"The download failed ({error}). Check the connection and the free disk space."
        ) from error


def _download(name: str, folder: Path, report: Report, revision: str | None) -> str:
    info = hub.model_info(name, revision=revision, timeout=30)
    paths = [file.rfilename for file in info.siblings or []]
    listed = [path for path in paths if "/" not in path or path == POOLING]

    def matching(*patterns: str) -> list[str]:
        return [file for file in listed if any(fnmatch(file, pattern) for pattern in patterns)]

    weights = matching("model.bin") or matching(SAFETENSORS) or matching(PICKLES)
    files = [*matching(*SMALL_FILES), *weights]
    hub.hf_hub_download(name, "config.json", revision=info.sha, local_dir=folder)
    if "model.bin" not in files:
        builder_for(folder)  # Refuses an unknown architecture before its weights are fetched.
    facts = {
        file: hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=info.sha))
        for file in files
    }
    done, due = 0, sum(fact.size or 0 for fact in facts.values())

    class Progress(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)
            self.received = options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            self.received += int(n or 0)
            report(min(done + self.received, due), due)

    for file, fact in facts.items():
        hub.hf_hub_download(name, file, revision=info.sha, local_dir=folder, tqdm_class=Progress)
        _verify(folder / file, fact.etag or "")
        done += fact.size or 0
    return str(info.sha)


def _verify(path: Path, etag: str) -> None:
    """The hub tags a large file with its SHA-256, and a small one with git's shorter hash."""
    if len(etag) != hashlib.sha256().digest_size * 2:
        return
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if digest != etag:
        path.unlink()
        raise ModelError(f"{path.name} arrived damaged. Try again.")
