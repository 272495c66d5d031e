"""What CTranslate2 gains when several people's calls are made as one."""

import time
from functools import partial

import click

from tests.benchmarks import texts
from tests.support.models import SMOLLM, T5, installed_models

SIZES = (1, 4, 8)
STEPS = 3
"""About as many as a call of Foreword's takes."""


@click.command()
def batching():
    """Milliseconds of CPU for each person, on one thread, by the number in a batch."""
    import ctranslate2

    from foreword_models.engines.generator import ANCHOR_TOKENS, MAX_TAIL_TOKENS
    from foreword_models.engines.vocabulary import read_splitter
    from tests.benchmarks.stock_peer import PROMPT

    shelf, people = installed_models(), max(SIZES)
    translator = ctranslate2.Translator(str(shelf.folder(T5)), intra_threads=1)
    split = read_splitter(shelf.folder(T5), "source")
    pairs = []
    for number, task in enumerate(texts.translation_tasks(people), 1):
        target = split(task.text)
        pairs.append(([*split(PROMPT + task.source), "</s>"], target[: len(target) * number // 9]))

    def translate(batch, steps=STEPS, **options):
        sources, prefixes = zip(*batch, strict=True)

        def has_enough(step):
            taken[step.batch_id] += 1
            return taken[step.batch_id] >= steps

        taken = [-len(prefix) for prefix in prefixes]
        if options:  # Each item is decoded by itself, as number 0, and its prefix has no steps.
            count = iter(range(1, 10**6))
            options["callback"] = lambda _: next(count) % steps == 0
        translator.translate_batch(
            sources, prefixes, beam_size=1, **{"callback": has_enough} | options
        )

    def encode(batch):
        translator.translate_batch([pair[0] for pair in batch], beam_size=1, max_decoding_length=1)

    generator = ctranslate2.Generator(str(shelf.folder(SMOLLM)), intra_threads=1)
    split, tail = read_splitter(shelf.folder(SMOLLM), "source"), MAX_TAIL_TOKENS // 2
    prompts = [split(task.text)[: ANCHOR_TOKENS + tail] for task in texts.writing_tasks(people)]
    generate = partial(generator.generate_batch, max_length=1, include_prompt_in_result=False)

    def anchored(batch):
        generate([prompt[-tail:] for prompt in batch], static_prompt=batch[0][:-tail])

    ways = {
        "Translation, prefix in one pass": (partial(translate, return_alternatives=True), pairs),
        "Translation, prefix step by step": (translate, pairs),
        "The encoder and one step": (encode, pairs),
        "`score_batch`": (lambda batch: translator.score_batch(*zip(*batch, strict=True)), pairs),
        "Writing, behind one cached prompt": (anchored, prompts),
        "Writing, each with their own text": (generate, prompts),
        "`forward_batch`": (generator.forward_batch, prompts),
    }
    print("| People in a batch |", " | ".join(map(str, SIZES)), "|")
    for name, (call, items) in ways.items():
        costs = (f"{_cost(call, items[:people], size, call is anchored):.0f}" for size in SIZES)
        print(f"| {name} |", " | ".join(costs), "|", flush=True)


def _cost(call, items, size, is_cached):
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    for batch in batches if is_cached else [items[:1]]:
        call(batch)
    began = time.process_time()
    for batch in batches:
        call(batch)
    return 1000 * (time.process_time() - began) / len(items)
