"""The translation peers: CTranslate2 as its own converter and documentation set it up."""

import time

import ctranslate2
from sentencepiece import SentencePieceProcessor

PROMPT = "translate English to French: "


class StockPeer:
    """One greedy `target_prefix` call a key."""

    def __init__(self, folder, threads):
        self.model = ctranslate2.Translator(str(folder), intra_threads=threads)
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


class InmtPeer(StockPeer):
    """The calling pattern of Microsoft's INMT: a list of short phrases, then the whole sentence."""

    def search(self, source, prefix):
        super().search(source, prefix, 5, num_hypotheses=5, max_decoding_length=len(prefix) + 2)
        return super().search(source, prefix, 5)
