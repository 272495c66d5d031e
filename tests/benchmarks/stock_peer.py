"""CTranslate2 as its own converter and documentation set it up."""

import time

import ctranslate2
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

PROMPT = "translate English to French: "
TOKENS_A_KEY = 8


class StockPeer:
    """One greedy `target_prefix` call a key."""

    def __init__(self, folder, threads, at_once=1):
        self.model = ctranslate2.Translator(
            str(folder), inter_threads=at_once, intra_threads=threads
        )
        self.pieces = SentencePieceProcessor(model_file=str(folder / "spiece.model"))

    def complete(self, source, text):
        """Return the grey text, and the moment at which it was ready."""
        prefix = self.pieces.encode(text, out_type=str)
        tokens = self.search([*self.pieces.encode(PROMPT + source, out_type=str), "</s>"], prefix)
        grey = "".join(tokens[len(prefix) :]).replace("\u2581", " ")
        return grey.lstrip() if text[-1:] in ("", " ") else grey, time.perf_counter()

    def search(self, source, prefix, beam_size=1, **options):
        [result] = self.model.translate_batch([source], [prefix], beam_size=beam_size, **options)
        return result.hypotheses[0]


class CappedPeer(StockPeer):
    """It stops after a few tokens, as somebody with many people to serve would have it."""

    def search(self, source, prefix):
        return super().search(source, prefix, max_decoding_length=len(prefix) + TOKENS_A_KEY)


class StockWriter:
    """One greedy call a key, on all of the text."""

    context = slice(None)

    def __init__(self, folder, threads, at_once=1):
        self.model = ctranslate2.Generator(
            str(folder), inter_threads=at_once, intra_threads=threads
        )
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def complete(self, source, text):
        prompt = self.tokenizer.encode(text).tokens[self.context]
        [result] = self.model.generate_batch(
            [prompt], max_length=TOKENS_A_KEY, include_prompt_in_result=False
        )
        return self.tokenizer.decode(result.sequences_ids[0]), time.perf_counter()


class ShortWriter(StockWriter):
    context = slice(-32, None)


class InmtPeer(StockPeer):
    """The calling pattern of Microsoft's INMT: a list of short phrases, then the whole sentence."""

    def search(self, source, prefix):
        super().search(source, prefix, 5, num_hypotheses=5, max_decoding_length=len(prefix) + 2)
        return super().search(source, prefix, 5)
