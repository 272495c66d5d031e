"""Finding out what a converted model is for."""

import json
import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from tokenizers import Tokenizer

from foreword_models.catalog import opus
from foreword_models.catalog.card import T5_PROMPTS, Card, language_pair
from foreword_models.catalog.language_tags import LANGUAGE_TOKEN, TARGET_TOKEN, closest, variety
from foreword_models.engines.engine import read_config
from foreword_models.engines.vocabulary import read_tokens
from foreword_models.errors import ModelError


def describe(folder: Path, origin: Path, name: str, revision: str, pairs: Sequence[str]) -> Card:
    """`origin` is the folder that it was converted from. `pairs` overrule what its files say."""
    if "suppress_ids" in (config := read_config(folder)):
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tags = tokenizer.decode(config.get("lang_ids") or [], skip_special_tokens=False)
        spoken = re.findall(r"\w+", tags)
        return Card(name, "speech", revision, spoken_languages=tuple(spoken) or ("en",))
    if "pooling" in config:
        return Card(name, "embedding", revision)
    if any(folder.glob("vocabulary.*")):
        return Card(name, "writing", revision)
    tokens = read_tokens(folder, "source")
    target_tokens = tuple(sorted(filter(TARGET_TOKEN.fullmatch, tokens)))
    language_tokens = tuple(sorted(filter(LANGUAGE_TOKEN.fullmatch, tokens)))
    known = T5_PROMPTS if "<extra_id_0>" in tokens else {}
    wanted = [(pair.partition("-")[0], pair.partition("-")[2]) for pair in pairs or known]
    for source, target in wanted:
        needed = [source, target] if language_tokens else [target] if target_tokens else []
        if lacking := [tag for tag in needed if not closest(tag, language_tokens or target_tokens)]:
            raise ModelError(f"It has no token for the language {lacking[0]}.")
    if not (wanted or language_tokens):
        wanted = _marian_pairs(origin, name, target_tokens)
        if not wanted:
            raise ModelError(
                "Its files do not say what it translates. Name its pairs (--pair en-fr)."
            )
    prompts = {pair: known.get(pair, "") for pair in (language_pair(*each) for each in wanted)}
    aligns = config.get("aligns", False)
    return Card(name, "translation", revision, prompts, aligns, target_tokens, language_tokens)


def _marian_pairs(origin: Path, name: str, tokens: Sequence[str]) -> list[tuple[str, str]]:
    sources, targets = opus.languages(name)
    if (path := origin / "tokenizer_config.json").is_file():
        config = json.loads(path.read_bytes())
        sources = sources or opus.single_languages(config.get("source_lang") or "")
        targets = targets or opus.single_languages(config.get("target_lang") or "")
    if tokens and len(targets) != 1:
        targets = [tag for tag in targets or tokens if closest(tag, tokens)]
    return [(a, b) for a, b in product(sources, targets) if variety(a)[0] != variety(b)[0]]
