"""NLLB, M2M-100 and Qwen, through CTranslate2's own converter, on small models made here."""

import numpy as np
import pytest
import torch
import transformers

from foreword_models.catalog import convert as conversion
from foreword_models.catalog.describe import describe
from foreword_models.engines.loading import load_engine
from foreword_models.errors import ModelError
from tests.support import tiny_models
from tests.support.reference import Reference, converted, distance, next_distribution

SOURCE, TARGET = "The train leaves at 9.", "O comboio parte às 9. Muito obrigado!"


@pytest.mark.parametrize(
    ("family", "english", "portuguese"), [("nllb", "eng_Latn", "por_Latn"), ("m2m", "en", "pt")]
)
def test_language_tokens_open_the_source_and_the_target(tmp_path, family, english, portuguese):
    folder = tiny_models.many_to_many(tmp_path / "model", family)
    conversion.convert(folder, tmp_path / "converted", "float32")
    card = describe(tmp_path / "converted", folder, family, "", ())
    engine = load_engine(tmp_path / "converted", card, compute_type="float32")
    assert engine.reads_prefix_at_once
    assert card.serves("ja", "zh-TW")
    assert not card.serves("en", "tlh")

    tokenizer = transformers.AutoTokenizer.from_pretrained(
        folder, src_lang=english, tgt_lang=portuguese
    )
    batch = tokenizer(SOURCE, text_target=TARGET, return_tensors="pt")
    source, path = card.prompt_for("en-GB", "pt-BR") + SOURCE, engine.vocabulary.encode(TARGET)
    assert engine.vocabulary.model_ids[list(path)].tolist() == batch["labels"][0, 1:-1].tolist()
    with torch.no_grad():
        logits = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)(**batch).logits
    expected = logits[0, 1:].softmax(-1).numpy()[:, engine.vocabulary.model_ids]
    for length in (0, 1, 2, len(path)):
        assert distance(next_distribution(engine, source, path[:length]), expected[length]) < 1e-4
    [score] = engine.score(source, [path], 1)
    assert score == pytest.approx(np.log(expected[range(len(path)), path])[1:].sum(), rel=1e-4)
    with pytest.raises(ModelError, match="no token for the language tlh"):
        describe(tmp_path / "converted", folder, family, "", ["en-tlh"])


@pytest.mark.parametrize("version", ["qwen2", "qwen3"])
def test_qwen_writes(tmp_path, version):
    folder = tiny_models.qwen(tmp_path / "model", version)
    engine = converted(folder, tmp_path / "converted", "float32")
    path = engine.vocabulary.encode("A library is one of the few places where nobody sells. " * 4)
    expected = Reference(folder, engine).probabilities("", path)
    for length in (1, 9, 40):
        assert distance(next_distribution(engine, "", path[:length]), expected[length]) < 1e-3


def test_without_the_extra_the_message_names_it(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text('{"model_type": "m2m_100"}')
    monkeypatch.setattr(conversion, "find_spec", lambda _: None)
    with pytest.raises(ModelError, match=r"foreword\[convert\]"):
        conversion.builder_for(tmp_path)
