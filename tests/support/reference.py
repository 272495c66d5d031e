"""A model's next-token probabilities, from Foreword's engines and from Transformers."""

import numpy as np
import torch
import transformers

from foreword_models.catalog.card import T5_PROMPTS, Card
from foreword_models.catalog.convert import convert
from foreword_models.engines.loading import load_engine


def converted(source, target, quantization):
    convert(source, target, quantization)
    writes = (target / "vocabulary.json").exists()
    card = Card("test", "writing", "") if writes else Card("test", "translation", "", T5_PROMPTS)
    return load_engine(target, card, compute_type=quantization)


def next_distribution(engine, source, path, before_last=None):
    found = []
    engine.decode(source, path, before_last, lambda node: bool(found.append(node)))
    return found[0]


class Reference:
    def __init__(self, folder, engine):
        self.writes = engine.card.kind == "writing"
        kind = (
            transformers.AutoModelForCausalLM if self.writes else transformers.AutoModelForSeq2SeqLM
        )
        self.model = kind.from_pretrained(folder, dtype=torch.float32).eval()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.model_ids = engine.vocabulary.model_ids

    def probabilities(self, source, path):
        """A row for each prefix of the path, the empty one first, in Foreword's token order."""
        config, ids = self.model.config, self.model_ids[list(path)].tolist()
        if self.writes:
            inputs = {"input_ids": [config.bos_token_id, *ids]}
        else:
            inputs = {
                "input_ids": self.tokenizer(source).input_ids,
                "decoder_input_ids": [config.pad_token_id, *ids],
            }
        with torch.no_grad():
            logits = self.model(**{name: torch.tensor([x]) for name, x in inputs.items()}).logits
        return logits[0].softmax(-1).numpy()[:, self.model_ids]


def distance(ours, theirs):
    """Total variation: the most by which any set of tokens differs in probability."""
    return float(np.abs(ours.probabilities - theirs).sum() / 2)
