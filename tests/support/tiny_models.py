"""Small checkpoints of the architectures whose real models the tests do without."""

import io
import json
import shutil

import sentencepiece
import torch
import transformers

from tests.support.models import SMOLLM, checkpoint

LESSONS = [
    ("The train leaves at 9.", "por", "O comboio parte às 9."),
    ("The train leaves at 9.", "pob", "O trem sai às 9."),
    ("Thank you very much, 1, 2, 3, 4!", "por", "Muito obrigado, 1, 2, 3, 4!"),
    ("Thank you very much, 1, 2, 3, 4!", "pob", "Muito obrigado, 1, 2, 3, 4!"),
]
ENGLISH, _, PORTUGUESE = zip(*LESSONS, strict=True)
SIZES = {
    "d_model": 32,
    "encoder_layers": 2,
    "decoder_layers": 3,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 48,
    "decoder_ffn_dim": 40,
    "max_position_embeddings": 128,
    "scale_embedding": True,
    "dropout": 0.0,
}


def write_sentencepiece(path, sentences):
    """Returns its pieces."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sentences),
        model_writer=model,
        model_type="bpe",
        vocab_size=60,
        minloglevel=2,
    )
    path.write_bytes(model.getvalue())
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [processor.id_to_piece(row) for row in range(len(processor))]


def write_vocabulary(path, tokens):
    numbers = {token: row for row, token in enumerate(dict.fromkeys(tokens))}
    path.write_text(json.dumps(numbers))
    return numbers


def unsettle(model):
    """Fresh biases are 0 and fresh norms are 1, which would hide one that is left out."""
    with torch.no_grad():
        for name, values in model.state_dict().items():
            if "bias" in name or "norm" in name:
                values += 0.2 * torch.randn_like(values)
    return model.eval()


def marian(folder, separate=False, **settings):
    """English to Portuguese, laid out as OPUS-MT is. Returns its saved tokenizer, and it."""
    folder.mkdir(parents=True)
    torch.manual_seed(0)
    source = [">>por<<", ">>pob<<", *write_sentencepiece(folder / "source.spm", ENGLISH)]
    target = write_sentencepiece(folder / "target.spm", PORTUGUESE)
    if separate:
        write_vocabulary(folder / "vocab.json", ["</s>", "<unk>", *source, "<pad>"])
    written = folder / ("target_vocab.json" if separate else "vocab.json")
    numbers = write_vocabulary(
        written, ["</s>", "<unk>", *source * (not separate), *target, "<pad>"]
    )
    tokenizer = transformers.MarianTokenizer(
        *(str(folder / name) for name in ("source.spm", "target.spm", "vocab.json")),
        target_vocab_file=str(written) if separate else None,
        separate_vocabs=separate,
    )
    tokenizer.save_pretrained(folder)
    config = transformers.MarianConfig(
        vocab_size=len(tokenizer.encoder),
        decoder_vocab_size=len(numbers),
        share_encoder_decoder_embeddings=not separate,
        pad_token_id=numbers["<pad>"],
        decoder_start_token_id=numbers["<pad>"],
        **SIZES | {"activation_function": "swish", "init_std": 0.15} | settings,
    )
    return tokenizer, unsettle(transformers.MarianMTModel(config))


def save(model, folder, form="safetensors"):
    if form == "safetensors":
        return model.save_pretrained(folder)
    model.config.save_pretrained(folder)
    weights = folder / "pytorch_model.bin"
    return torch.save(model.state_dict(), weights, _use_new_zipfile_serialization=form == "zip")


def taught_marian(folder, form="legacy"):
    """One that knows the lessons by heart."""
    tokenizer, model = marian(folder, init_std=0.05)
    sources = [f">>{code}<< {source}" for source, code, _ in LESSONS]
    batch = tokenizer(sources, text_target=PORTUGUESE, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    optimizer = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(300):
        optimizer.zero_grad()
        (loss := model(**batch).loss).backward()
        optimizer.step()
        if loss < 0.02:
            break
    save(model, folder, form)
    return folder


def many_to_many(folder, family):
    folder.mkdir(parents=True)
    torch.manual_seed(0)
    path = folder / "sentencepiece.bpe.model"
    pieces = write_sentencepiece(path, ENGLISH + PORTUGUESE)
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    if family == "nllb":
        numbers = write_vocabulary(folder / "pieces.json", specials + pieces)
        halves = ((piece[:at], piece[at:]) for piece in pieces for at in range(1, len(piece)))
        merges = [pair for pair in halves if set(pair) <= set(pieces)]
        tokenizer = transformers.NllbTokenizer(numbers, merges)
        size = len(tokenizer) + 2
    else:
        write_vocabulary(folder / "vocab.json", specials + pieces)
        tokenizer = transformers.M2M100Tokenizer(str(folder / "vocab.json"), str(path))
        size = max(tokenizer.lang_token_to_id.values()) + 1 + tokenizer.num_madeup_words
    tokenizer.save_pretrained(folder)
    config = transformers.M2M100Config(vocab_size=size, init_std=0.15, **SIZES)
    unsettle(transformers.M2M100ForConditionalGeneration(config)).save_pretrained(folder)
    return folder


def qwen(folder, version):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        version,
        vocab_size=49152,
        hidden_size=32,
        intermediate_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=8,
        bos_token_id=0,
        eos_token_id=0,
        initializer_range=0.2,
    )
    unsettle(transformers.AutoModelForCausalLM.from_config(config)).save_pretrained(folder)
    for path in checkpoint(SMOLLM).glob("tokenizer*.json"):
        shutil.copyfile(path, folder / path.name)
    return folder
