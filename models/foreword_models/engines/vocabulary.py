"""A model's tokens as text, sorted so that all those with a given beginning are one range."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from foreword_models.catalog.language_tags import LANGUAGE_TOKEN, TARGET_TOKEN
from foreword_models.errors import ModelError
from foreword_models.words import JOINER, LETTER

SENTENCEPIECE_FILES = ("spiece.model", "sentencepiece.model", "sentencepiece.bpe.model")
TOKENIZER_FILES = ("source.spm", "target.spm", *SENTENCEPIECE_FILES, "tokenizer.json")

UNKNOWN = "\ufffd"

Tokens = tuple[int, ...]
Split = Callable[[str], list[str]]

_SPECIAL = re.compile(
    rf"<[^<>\s]{{2,}}>|</?s>|madeupword\d+|{TARGET_TOKEN.pattern}|{LANGUAGE_TOKEN.pattern}"
)
_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_JOINS = re.compile(rf"{JOINER}?(?:{LETTER}|\ufffd)|{JOINER}\Z")
_UNPRINTABLE = re.compile(rb"[\x00-\x1f\x7f]")


class Vocabulary:
    """Tokens are numbered by their text's place in byte order, and not as the model has them."""

    def __init__(self, model_tokens: list[str], split: Split) -> None:
        to_bytes = _byte_level if "\u0120the" in model_tokens else _sentencepiece
        pieces = [b"" if _is_special(token) else to_bytes(token) for token in model_tokens]
        if "<unk>" in model_tokens:  # T5 has no Ä or Ö, and goes on with the word regardless.
            pieces[model_tokens.index("<unk>")] = UNKNOWN.encode()
        order = sorted(range(len(pieces)), key=pieces.__getitem__)
        self.model_ids = np.array(order)
        self.tokens = [model_tokens[row] for row in order]
        self.pieces = [pieces[row] for row in order]
        """Each token's text; empty for a special token."""
        self.by_token = {token: index for index, token in enumerate(self.tokens)}
        self.by_piece = {
            piece: index
            for index, piece in enumerate(self.pieces)
            if not _BYTE.fullmatch(self.tokens[index])
        }
        self.joins = np.array([bool(_JOINS.match(p.decode(errors="replace"))) for p in self.pieces])
        """Whether a token carries on the word before it."""
        self._split = split
        self._unknown = self.by_token.get("<unk>", 0)
        self.adds_space = self.spell(self._encode("a")).startswith(b" ")

    def encode(self, text: str) -> Tokens:
        return self._encode(text.removeprefix(" ") if self.adds_space else text)

    def _encode(self, text: str) -> Tokens:
        return tuple(self.by_token.get(token, self._unknown) for token in self._split(text))

    def spell(self, tokens: Iterable[int]) -> bytes:
        return b"".join([self.pieces[token] for token in tokens])

    def names(self, tokens: Iterable[int]) -> list[str]:
        return [self.tokens[token] for token in tokens]

    def starting_with(self, beginning: bytes) -> slice:
        return prefix_range(self.pieces, beginning)

    def ends_text(self, token: int) -> bool:
        """Suggestions stop at a special token, a line break or another control character."""
        piece = self.pieces[token]
        return not piece or _UNPRINTABLE.search(piece) is not None


def prefix_range(ordered: list[bytes], beginning: bytes) -> slice:
    start = bisect_left(ordered, beginning)
    return slice(start, bisect_left(ordered, beginning + b"\xff", start))  # Never in UTF-8.


def read_vocabulary(folder: Path) -> Vocabulary:
    """The vocabulary that a CTranslate2 folder's model writes in."""
    return Vocabulary(read_tokens(folder, "target"), read_splitter(folder, "target"))


def read_tokens(folder: Path, side: str) -> list[str]:
    for stem in ("vocabulary", f"{side}_vocabulary", "shared_vocabulary"):
        if (path := folder / f"{stem}.json").is_file():
            return list(json.loads(path.read_bytes()))
        if (path := folder / f"{stem}.txt").is_file():
            return path.read_text("utf-8").removesuffix("\n").split("\n")
    raise ModelError("It has no vocabulary file beside model.bin.")


def read_splitter(folder: Path, side: str) -> Split:
    for name in (f"{side}.spm", *SENTENCEPIECE_FILES):
        if (folder / name).is_file():
            # From bytes, because SentencePiece cannot open a non-ASCII path on Windows.
            processor = SentencePieceProcessor(model_proto=(folder / name).read_bytes())
            return lambda text: processor.encode(text, out_type=str)
    if (folder / "tokenizer.json").is_file():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # Typing "<|endoftext|>" is only text.
        return lambda text: list(tokenizer.encode(text, add_special_tokens=False).tokens)
    raise ModelError(f"It has no tokenizer. Put one beside it: {', '.join(TOKENIZER_FILES)}.")


def _is_special(token: str) -> bool:
    return bool(_SPECIAL.fullmatch(token)) and not _BYTE.fullmatch(token)


def _sentencepiece(token: str) -> bytes:
    byte = _BYTE.fullmatch(token)
    return bytes.fromhex(byte[1]) if byte else token.replace("\u2581", " ").encode()


# Byte-level tokenizers write the 68 bytes that have no glyph as U+0100 onwards.
_HIDDEN = [*range(33), *range(127, 161), 173]
_REVEAL = {256 + place: byte for place, byte in enumerate(_HIDDEN)}


def _byte_level(token: str) -> bytes:
    return token.translate(_REVEAL).encode("latin-1", errors="ignore")
