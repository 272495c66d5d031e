"""Which model a document gets when it names none."""

from collections.abc import Sequence

from foreword_models.catalog import opus
from foreword_models.catalog.card import T5_PROMPTS, Card, language_pair

WRITING_MODEL = "HuggingFaceTB/SmolLM2-135M"
T5_MODEL = "google-t5/t5-small"
EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def ranking(
    installed: Sequence[Card], source_lang: str | None, target_lang: str | None
) -> list[str]:
    """The best first: one added for just this pair, OPUS-MT, any other that is installed, T5."""
    if not (source_lang and target_lang):
        return [WRITING_MODEL]
    fitting = [card for card in installed if card.serves(source_lang, target_lang)]
    unfit = {card.name for card in installed} - {card.name for card in fitting}
    published = [name for name in opus.repositories(source_lang, target_lang) if name not in unfit]
    added = [card for card in fitting if card.name not in published]
    names = [
        *(card.name for card in added if len(card.prompts) == 1),
        *published,
        *(card.name for card in added if card.prompts != T5_PROMPTS),
        *([T5_MODEL] if language_pair(source_lang, target_lang) in T5_PROMPTS else []),
        *(card.name for card in added),
    ]
    return list(dict.fromkeys(names))
