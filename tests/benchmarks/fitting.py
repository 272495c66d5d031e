"""The trainer alone: its losses, its speed, and the writing model."""

import shutil
import tempfile
import time
from pathlib import Path

import click

from foreword_models.catalog.convert import convert
from foreword_studies.simulation.typist import plain
from foreword_studies.training.example import Example
from foreword_studies.training.fitting.recipe import LOSSES, Recipe
from foreword_studies.training.keys import Text, fewer_keys, keys_needed
from tests.benchmarks import medical, texts
from tests.support import contributors
from tests.support.models import SMOLLM, T5, checkpoint, installed_models

LANGUAGES = ("en", "fr")
THREADS = click.option("--threads", default=2)


def as_examples(tasks):
    return [Example("text", task.source, "", task.text, ends=True) for task in tasks]


def serve(merged, untrained):
    served = merged.with_name("served")
    convert(merged, served)
    for name in ("foreword.json", "lexicon.npz"):
        if (untrained / name).exists():
            shutil.copy(untrained / name, served)
    return served


def percent(estimate):
    return "{:.1%} ({:.1%} to {:.1%})".format(*estimate)


def keys_after(name, languages, examples, recipe, typed):
    from foreword_studies.training.fitting.fit import fit

    untrained = installed_models(name).folder(name)
    with tempfile.TemporaryDirectory() as folder:
        merged = fit(checkpoint(name), untrained, languages, examples, recipe, Path(folder))
        return list(keys_needed(serve(merged, untrained), typed, *languages))


@click.command()
@click.option("--epochs", default=Recipe().epochs)
@click.option("--rate", default=Recipe().rate)
@click.option("--every", default=1, help="Type only every so many of the development segments.")
@THREADS
def losses(epochs, rate, every, threads):
    """Train t5-small with each loss on what five simulated people made of the medical texts."""
    shelf, lines = installed_models(T5), medical.training()
    with tempfile.TemporaryDirectory() as folder:
        contributors.make_folders(Path(folder), shelf.root, lines, ("honest",))
        gathered = contributors.gathered(Path(folder), "honest", shelf.root)
    typed = [Text(line.source, line.text) for line in medical.dev()[::every]]
    before, found = list(keys_needed(shelf.folder(T5), typed, *LANGUAGES)), {}
    print(f"Examples: {dict(gathered.counts)}. Untrained: {sum(before)} keys.")
    for loss in LOSSES:
        recipe = Recipe(loss=loss, epochs=epochs, rate=rate, threads=threads)
        after = found[loss] = keys_after(T5, LANGUAGES, gathered.examples, recipe, typed)
        print(
            f"{loss}: {sum(after)} keys, {percent(fewer_keys(before, after))} fewer than "
            f"untrained, {percent(fewer_keys(found['likelihood'], after))} than with likelihood",
            flush=True,
        )


@click.command()
@click.option("--words", default=6000, help="To learn from.")
@click.option("--passages", default=10)
@click.option("--text", "name", default="story", help="essay, story or forum.")
@THREADS
def training_writing(words, passages, name, threads):
    """Train the writing model on the start of a text, and type passages from its second half."""
    path = texts.DATA / f"prose/{name}.txt"
    learned = " ".join(texts.half(plain(path.read_text("utf-8")).split(" "), True)[:words])
    tasks = texts.writing_tasks(passages, [path])
    typed = [Text("", task.text[task.start :], task.text[: task.start]) for task in tasks]
    before = list(keys_needed(installed_models(SMOLLM).folder(SMOLLM), typed))
    examples, recipe = [Example("text", "", "", learned)], Recipe(threads=threads)
    after = keys_after(SMOLLM, ("", ""), examples, recipe, typed)
    print(f"{sum(before)} keys, then {sum(after)}: {percent(fewer_keys(before, after))} fewer")


@click.command()
@click.option("--segments", default=160)
@THREADS
def training_speed(segments, threads):
    """One epoch on t5-small, loading and merging included, beside Transformers' Trainer."""
    from foreword_studies.training.fitting.fit import fit

    lines, recipe = texts.spread(medical.training(), segments), Recipe(epochs=1, threads=threads)
    given = checkpoint(T5), installed_models(T5).folder(T5), LANGUAGES, as_examples(lines), recipe
    tuned = {"bf16": True, "train_sampling_strategy": "group_by_length"}
    ways = {
        "Foreword": lambda folder: fit(*given, folder),
        "Trainer with PEFT": lambda folder: _stock(lines, recipe, folder),
        "The same in bfloat16, grouped by length": lambda at: _stock(lines, recipe, at, **tuned),
    }
    seconds = []
    for name, train in ways.items():
        with tempfile.TemporaryDirectory() as folder:
            start, cpu = time.perf_counter(), time.process_time()
            train(Path(folder))
            seconds.append(time.perf_counter() - start)
            cpu = time.process_time() - cpu
        print(f"{name}: {seconds[-1]:.1f} s, {seconds[-1] / seconds[0]:.1f}x; CPU {cpu:.1f} s")


def _stock(lines, recipe, folder, **options):
    import peft
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint(T5))
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(checkpoint(T5))
    lora = peft.LoraConfig(r=recipe.rank, target_modules="all-linear", task_type="SEQ_2_SEQ_LM")
    model = peft.get_peft_model(model, lora)
    prompt = "translate English to French: "
    trainer = transformers.Trainer(
        model,
        transformers.TrainingArguments(
            folder,
            num_train_epochs=recipe.epochs,
            save_strategy="no",
            use_cpu=True,
            disable_tqdm=True,
            **options,
        ),
        transformers.DataCollatorForSeq2Seq(tokenizer, model),
        [tokenizer(prompt + line.source, text_target=line.text) for line in lines],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    model.merge_and_unload().save_pretrained(folder)
