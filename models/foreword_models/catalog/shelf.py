"""The folder of installed models."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from foreword_models.assist import MODEL_NAME
from foreword_models.catalog.card import CARD_FILE, Card
from foreword_models.catalog.checksums import CHECKSUMS_FILE
from foreword_models.errors import ModelError

REFUSED = "+refused"  # No model's name has a plus.


class Shelf:
    """A model's folder appears in one rename, so one that is there is whole."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def folder(self, name: str) -> Path:
        if not re.match(MODEL_NAME, name):
            raise ModelError(f"{name} is neither a folder nor a model name such as owner/model.")
        return self.root / name.replace("/", "--")

    def workbench(self, name: str) -> Path:
        """Where a model is downloaded and converted before it goes on the shelf."""
        return self.root / ".unfinished" / self.folder(name).name

    def has(self, name: str) -> bool:
        return any((self.folder(name) / file).is_file() for file in (CARD_FILE, CHECKSUMS_FILE))

    def cards(self) -> list[Card]:
        """A damaged one is left out, so that it fails only the documents that ask for it."""
        cards = []
        for path in sorted(self.root.glob(f"*/{CARD_FILE}")):
            with suppress(ModelError, OSError):
                cards.append(Card.read(path.parent))
        return cards

    def damage(self) -> Iterator[str]:
        """What is wrong with each that `cards` leaves out."""
        for folder in sorted(self.root.glob("*/")):
            try:
                with suppress(OSError):
                    Card.read(folder)
            except ModelError as error:
                yield str(error)

    def remove(self, name: str) -> None:
        if not self.has(name):
            raise ModelError(f"{name} is not installed. `foreword models list` shows what is.")
        self.discard_unfinished(name)
        doomed = self.workbench(name).with_name(f"{self.folder(name).name}+removed")
        shutil.rmtree(doomed, ignore_errors=True)
        doomed.parent.mkdir(exist_ok=True)
        shutil.rmtree(self.folder(name).rename(doomed))

    def discard_unfinished(self, name: str) -> None:
        shutil.rmtree(self.workbench(name), ignore_errors=True)

    def size(self, name: str) -> int:
        return sum(path.stat().st_size for path in self.folder(name).rglob("*"))

    def changed_at(self) -> int:
        """Differs after a model or a refusal has come or gone, in any process."""
        try:
            return self.root.stat().st_mtime_ns
        except FileNotFoundError:
            return 0

    def refusals(self) -> dict[str, str]:
        """The models that the hub has refused, each with what it said."""
        notes = (
            path.read_text("utf-8", "replace") for path in sorted(self.root.glob(f"*{REFUSED}"))
        )
        return dict(note.partition("\n")[::2] for note in notes)

    def note_refusal(self, name: str, problem: str) -> None:
        draft = self.workbench(name).with_name(self._refusal(name).name)
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(f"{name}\n{problem}", "utf-8")
        draft.replace(self._refusal(name))

    def forget_refusal(self, name: str) -> None:
        self._refusal(name).unlink(missing_ok=True)

    def _refusal(self, name: str) -> Path:
        return self.root / f"{self.folder(name).name}{REFUSED}"
