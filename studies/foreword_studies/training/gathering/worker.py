"""The child process that follows the log, and makes weighted examples of it."""

import gc
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

from msgspec.structs import replace

from foreword.references.sources import serves
from foreword_models.errors import ModelError
from foreword_studies.training.example import Example
from foreword_studies.training.gathering.augmenting import augment
from foreword_studies.training.gathering.contrasts import Contrast, by_rules, contrasts_in
from foreword_studies.training.gathering.gathered import Contributor, Correction, Gathered
from foreword_studies.training.gathering.judge import Judge
from foreword_studies.training.gathering.material import Delivery, Material, Paper, Step
from foreword_studies.training.gathering.passages import Passage, Sieve, passages_of
from foreword_studies.training.gathering.strangeness import doubt_wording
from foreword_studies.training.gathering.weighing import LEAST_TRUST, weigh
from foreword_studies.training.gathering.witness import Testimony, Witness
from foreword_studies.workers import PROBLEM, serve

MOST_ALIGNED = 200
"""Corrections whose source words are looked for: the latest of those stated or repeated."""


class Gatherer:
    def __init__(self, material: Material) -> None:
        self._material, self.order = material, material.order
        wanted = self.order.source_lang, self.order.target_lang
        self._papers = {
            paper.id: paper
            for paper in material.documents
            if (pair := (paper.source_lang, paper.target_lang)) == wanted
            or (all((*pair, *wanted)) and serves(pair, wanted))
        }
        self._witnesses: defaultdict[str, Witness] = defaultdict(Witness)
        self._testimonies: dict[str, Testimony] = {}
        self._sieves = {id: Sieve(project) for id, project in material.projects.items()}

    def follow(self, steps: list[Step]) -> None:
        """A document is done with as soon as its text is reached, which frees its characters."""
        steps.sort(key=lambda step: step.id)
        for step in steps:
            if (paper := self._papers.get(step.document)) and step.id <= paper.saved_event:
                self._witnesses[paper.id].follow(step)
        if steps:
            self._hear(steps[-1].id)

    def finish(self, judge: Judge | None) -> Gathered:
        self._hear(math.inf)
        material = self._material
        passages = [p for it in (*self._papers.values(), *material.memories) for p in self._in(it)]
        final = [passage for passage in passages if passage.is_final]
        contrasts = [each for passage in passages for each in contrasts_in(passage)]
        contrasts += self._ruled(final)
        weights = weigh(final, contrasts, material.ratings)
        for person, doubt in doubt_wording(final, judge) if judge else ():
            weights.doubts[person].append(doubt)
        # Somebody who trains on their own work alone has nobody to be trusted less than.
        doubts = weights.doubts if len(weights.doubts) > 1 else {}

        def trust(person: str) -> float:
            return max(LEAST_TRUST, math.prod(doubt.trust for doubt in doubts.get(person, ())))

        def weighted(example: Example, weight: float) -> Example:
            return replace(example, weight=round(weight * trust(example.person), 3))

        texts = _distinct([weighted(text.whole(), weights.texts[text]) for text in final])
        contrasts = [
            each._replace(example=weighted(each.example, weight))
            for each, weight in zip(contrasts, weights.contrasts, strict=True)
        ]
        augmented = list(augment(material, texts, judge))
        examples = [*texts, *(each.example for each in contrasts), *(it[0] for it in augmented)]
        theirs = defaultdict(list)
        for example in examples:
            theirs[example.person].append(example.weight)
        contributors = [
            Contributor(
                person,
                len(each),
                round(trust(person), 3),
                round(fmean(each), 3),
                [doubt.reason for doubt in doubts.get(person, ())],
            )
            for person, each in theirs.items()
        ]
        used = {passage.paper.id for passage in (*final, *(each.passage for each in contrasts))}
        origins = sorted(used | {term.glossary for _, terms in augmented for term in terms})
        return Gathered(
            examples,
            list(_corrections(contrasts, judge)),
            contributors,
            [origin for origin in origins if origin in self._papers],
            [origin for origin in origins if origin not in self._papers],
        )

    def _hear(self, reached: float) -> None:
        for id in [id for id in self._witnesses if self._papers[id].saved_event <= reached]:
            self._testimonies[id] = self._witnesses.pop(id).testimony(self._papers[id].segments)

    def _in(self, paper: Paper) -> list[Passage]:
        testimony, sieve = self._testimonies.get(paper.id), self._sieves.get(paper.project)
        # Without its project it was deleted or moved while it was being read.
        return passages_of(paper, testimony or Testimony(), sieve) if sieve else []

    def _ruled(self, final: list[Passage]) -> Iterator[Contrast]:
        by_project: defaultdict[str, list[Passage]] = defaultdict(list)
        for passage in final:
            by_project[passage.paper.project] += [passage] * (passage.paper.id in self._papers)
        for project, passages in by_project.items():
            yield from by_rules(self._material.projects[project].rules, passages)


def _distinct(texts: list[Example]) -> list[Example]:
    """A text that a person has repeated counts once, at its best."""
    best: dict[tuple[str, str, str], Example] = {}
    for text in texts:
        key = text.person, text.source, text.chosen
        best[key] = max(best.get(key, text), text, key=lambda each: each.weight)
    return list(best.values())


def _corrections(contrasts: list[Contrast], judge: Judge | None) -> Iterator[Correction]:
    counts = Counter((each.unwanted, each.wanted) for each in contrasts)
    telling = [
        each.example
        for each in contrasts
        if each.way in ("flag", "comment") or (each.way and counts[each.unwanted, each.wanted] > 1)
    ]
    aligned = set(telling[-MOST_ALIGNED:])
    for _, it, _, way, unwanted, wanted in contrasts:
        if way:
            rendered = (
                judge and it in aligned and judge.source_words(it.source, it.before, it.rejected)
            )
            whose = it.person, it.origin, it.segment, it.weight
            yield Correction(way, unwanted, wanted, rendered or "", it.source, it.before, *whose)


def main() -> None:
    gatherers: list[Gatherer] = []

    def answer(delivery: Delivery) -> Mapping[str, object]:
        if delivery.material:
            gatherers.append(Gatherer(delivery.material))
        elif delivery.steps is not None:
            gatherers[0].follow(delivery.steps)
        else:
            try:
                order = gatherers[0].order
                judge = Judge(order) if order.model_folder and order.target_lang else None
                return {"gathered": gatherers[0].finish(judge)}
            except ModelError as error:
                return {PROBLEM: str(error)}
        return {}

    gc.disable()  # It would visit each of millions of characters again and again, and free none.
    serve(Delivery, answer)


if __name__ == "__main__":
    main()
