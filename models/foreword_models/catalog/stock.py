"""What the shelf held at one moment, so that choosing a model reads no file."""

from foreword_models.catalog import defaults
from foreword_models.catalog.shelf import Shelf

Languages = tuple[str | None, str | None]


class Stock:
    def __init__(self, shelf: Shelf) -> None:
        self.changed_at = shelf.changed_at()
        self.cards = {card.name: card for card in shelf.cards()}
        self.refusals = {name: why for name, why in shelf.refusals().items() if not self.has(name)}
        self._rankings: dict[Languages, list[str]] = {}

    def has(self, name: str) -> bool:
        return name in self.cards

    def ranking(self, languages: Languages) -> list[str]:
        if languages not in self._rankings:
            self._rankings[languages] = defaults.ranking(list(self.cards.values()), *languages)
        return self._rankings[languages]
