"""Tiny checkpoints of each family that can be trained, each installed as a user's would be."""

import shutil
from typing import NamedTuple

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from foreword_models.catalog.convert import convert
from foreword_models.catalog.describe import describe
from tests.support import tiny_models

TEXTS = tiny_models.ENGLISH + tiny_models.PORTUGUESE


class Tiny(NamedTuple):
    checkpoint: object
    served: object
    languages: tuple


def tiny(family, folder):
    """`t5`, `marian` or `llama`. It is served in float32."""
    checkpoint = folder / "checkpoint"
    torch.manual_seed(0)
    model = {"t5": _t5, "marian": _marian, "llama": _llama}[family](checkpoint)
    tiny_models.unsettle(model).save_pretrained(checkpoint)
    languages = (None, None) if family == "llama" else ("en", "pt")
    return Tiny(checkpoint, serve(checkpoint, folder / "served"), languages)


def serve(checkpoint, folder):
    shutil.rmtree(folder, ignore_errors=True)
    convert(checkpoint, folder, "float32")
    describe(folder, checkpoint, "tiny", "", ["en-pt"]).write(folder)
    return folder


def _marian(folder):
    return tiny_models.marian(folder)[1]


def _t5(folder):
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 1)])
    size = _write(tokenizer, folder, ["<pad>", "</s>", "<unk>"], [])
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 4}
    config = transformers.T5Config(vocab_size=size, decoder_start_token_id=0, **sizes)
    return transformers.T5ForConditionalGeneration(config)


def _llama(folder):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    size = _write(tokenizer, folder, ["<|endoftext|>"], pre_tokenizers.ByteLevel.alphabet())
    config = transformers.LlamaConfig(
        vocab_size=size,
        hidden_size=32,
        intermediate_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        bos_token_id=0,
        eos_token_id=0,
        initializer_range=0.2,
    )
    return transformers.LlamaForCausalLM(config)


def _write(tokenizer, folder, specials, alphabet):
    trainer = trainers.BpeTrainer(
        vocab_size=len(alphabet) + 60,
        special_tokens=specials,
        initial_alphabet=alphabet,
        show_progress=False,
    )
    tokenizer.train_from_iterator(TEXTS, trainer)
    folder.mkdir(parents=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    return tokenizer.get_vocab_size()
