"""The training loop. Import it only in a child process: it brings in torch."""

import hashlib
import random
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import msgspec
import torch

from foreword_models.catalog.card import Card
from foreword_models.errors import ModelError
from foreword_studies.training.example import Example
from foreword_studies.training.fitting import losses, saving
from foreword_studies.training.fitting.batches import arrange, collate
from foreword_studies.training.fitting.lessons import Languages, Lesson, Reader
from foreword_studies.training.fitting.network import Network
from foreword_studies.training.fitting.recipe import ADAPTER, Recipe
from foreword_studies.training.fitting.trees import Tree, grow

Report = Callable[[int, int, float], None]
"""Takes the steps done, the steps in all, and the last one's loss for each token."""
WARMING_SHARE = 0.1


def fit(
    checkpoint: Path,
    served: Path,
    languages: Languages,
    examples: Sequence[Example],
    recipe: Recipe,
    work: Path,
    report: Report = lambda *_: None,
    held: Sequence[Example] = (),
    parent: Path | None = None,
) -> Path:
    """Train the checkpoint that `served` was converted from, and return the merged one.

    On `held` texts the model is kept as it was. `parent` is the `ADAPTER` of an earlier run, to
    train on top of. Called again with the same arguments after a stop, it goes on from what it
    has saved in `work`.
    """
    torch.set_num_threads(recipe.threads)
    work.mkdir(parents=True, exist_ok=True)
    card, reader = Card.read(served), Reader(served, languages)
    ancestry, inherited = saving.read_adapter(parent)
    network = Network(checkpoint, recipe, inherited)
    if len(network.head.weight) != reader.size:
        raise ModelError(f"{checkpoint} is not what {card.name} was converted from.")
    trees = plant(reader, examples, held, recipe, network.max_tokens)
    if not any(tree.teaches for tree in trees):
        raise ModelError(f"No example has anything for the loss {recipe.loss} to learn from.")
    essentials = msgspec.structs.replace(recipe, threads=1, saving_seconds=0)
    given = msgspec.json.encode((card, ancestry, languages, essentials, examples, held))
    fingerprint = hashlib.sha256(given).hexdigest()
    _train(network, trees, recipe, work, fingerprint, report)
    change = network.change(recipe.kept)
    del network  # Or two copies of the model would be in memory.
    saving.save(work / ADAPTER, fingerprint, change)
    saving.merge(checkpoint, change, work / "merged")
    return work / "merged"


def plant(
    reader: Reader,
    examples: Iterable[Example],
    held: Iterable[Example],
    recipe: Recipe,
    max_nodes: int,
) -> list[Tree]:
    def lessons(example: Example, is_held: bool) -> Iterable[Lesson]:
        if is_held or recipe.loss == "likelihood":
            example = msgspec.structs.replace(example, rejected="")
        return (lesson._replace(is_held=is_held) for lesson in reader(example))

    given = [(example, False) for example in examples] + [(example, True) for example in held]
    given.sort(key=lambda each: each[0].source)
    found: Iterable[Lesson]
    found = (lesson for each in given if each[0].weight > 0 for lesson in lessons(*each))
    if reader.writes:
        found = sorted(found, key=lambda lesson: lesson.chosen)
    return list(grow(found, reader.unknown, max_nodes))


def _train(
    network: Network,
    trees: Sequence[Tree],
    recipe: Recipe,
    work: Path,
    fingerprint: str,
    report: Report,
) -> None:
    buckets = arrange(trees, recipe.batch_tokens)
    amounts = (float(tree.taught.sum()) + len(tree.pairs) for each in buckets for tree in each)
    tokens_a_step = sum(amounts) / len(buckets)
    references = _references(network, buckets, recipe, work / "references.pt", fingerprint)

    weights = list(network.adapter.values())
    optimizer = torch.optim.AdamW(weights, weight_decay=0, fused=True)
    done, order = 0, _order(len(buckets), recipe)
    if state := saving.load(work / "progress.pt", fingerprint, network.device):
        done = state["done"]
        network.model.load_state_dict(state["adapter"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
    network.model.train()
    saved_at = time.monotonic()
    for step, number in enumerate(order[done:], done + 1):
        torch.manual_seed(recipe.seed * 2**32 + step)  # So that resuming draws the same dropout.
        batch = collate(buckets[number], network.device)
        loss = losses.total(network, batch, recipe, references.get(number))
        (loss / tokens_a_step).backward()
        if not torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True).isfinite():
            raise ModelError("Training has diverged. Try a lower rate.")
        optimizer.param_groups[0]["lr"] = recipe.rate * _pace(step, len(order))
        optimizer.step()
        optimizer.zero_grad()
        if step == len(order) or time.monotonic() - saved_at >= recipe.saving_seconds:
            state = {"done": step, "adapter": network.adapter, "optimizer": optimizer.state_dict()}
            saving.save(work / "progress.pt", fingerprint, state)
            saved_at = time.monotonic()
        counted = float(batch.taught.sum() + batch.held.sum() + batch.pairs.sum())
        report(step, len(order), loss.item() / counted)


def _references(
    network: Network, buckets: list[list[Tree]], recipe: Recipe, path: Path, fingerprint: str
) -> dict[int, losses.Reference]:
    """A fresh adapter changes nothing, so the network is still the untrained model."""
    if (found := saving.load(path, fingerprint, network.device)) is None:
        network.model.eval()
        found = {
            number: tuple(losses.reference(network, collate(trees, network.device)))
            for number, trees in enumerate(buckets)
            if any(tree.held.any() or (tree.pairs and recipe.loss == "dpo") for tree in trees)
        }
        saving.save(path, fingerprint, found)
    return {number: losses.Reference(*each) for number, each in found.items()}


def _order(count: int, recipe: Recipe) -> list[int]:
    chance = random.Random(recipe.seed)
    return [number for _ in range(recipe.epochs) for number in chance.sample(range(count), count)]


def _pace(step: int, steps: int) -> float:
    return min(
        step / (WARMING_SHARE * steps), (steps + 1 - step) / (steps * (1 - WARMING_SHARE)), 1
    )
