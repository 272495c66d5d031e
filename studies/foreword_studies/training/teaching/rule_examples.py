"""What a rule is trained in from. As a program, the child that makes it."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from msgspec import Struct
from rapidfuzz.distance import Prefix

from foreword.errors import BadInputError
from foreword_models.catalog.card import base_language
from foreword_models.errors import ModelError
from foreword_models.learning.rules import Rule, Rules, has_words
from foreword_models.learning.tied_rules import Rulebook
from foreword_models.prediction.steering.spot import plain
from foreword_models.prediction.steering.wording import joined
from foreword_models.words import Span
from foreword_studies import workers
from foreword_studies.training.example import Example
from foreword_studies.training.teaching.drafts import Drafter
from foreword_studies.training.teaching.telling_words import telling_words

WANTED = 18
"""Sentences with the word, of which every third is kept for the gate."""
HELD = 48
LONGEST_SOURCE = 300
LEAD_CHARACTERS = 200


class Sentence(Struct, frozen=True):
    document: str
    source: str
    text: str
    confirmed: bool


class Material(Struct):
    rule: Rule
    languages: tuple[str, str]
    folder: str
    sentences: list[Sentence]


class RuleExamples(Struct):
    taught: list[Example]
    trial: list[Example]
    """Like those, and kept back for the gate."""
    written: list[Example]
    """The person's texts in which the rule changes nothing."""
    drafted: list[Example]
    """The model's. They cost it next to no keys, so that at the gate any change would be a loss."""

    @property
    def documents(self) -> list[str]:
        used = *self.taught, *self.trial, *self.written, *self.drafted
        return sorted({each.origin for each in used})


def concerns(rule: Rule, sentence: Sentence) -> bool:
    """A first sign of where the rule matters, which needs no model."""
    in_source = has_words(sentence.source, rule.source or rule.unwanted)
    return in_source or any(has_words(sentence.text, words) for words in rule[:2])


def edit_for(material: Material) -> RuleExamples:
    rule, sentences = material.rule, list(material.sentences)
    random.Random(0).shuffle(sentences)
    if material.languages[0]:
        with closing(Drafter(Path(material.folder), *material.languages)) as drafter:
            cases, drafted = _Translating(material, drafter).examples(sentences)
        written = _confirmed(rule, sentences, {each.source for each in cases})
        sources = {each.source for each in written}
        drafted = [each for each in drafted if each.source not in sources]
    else:
        (cases, written), drafted = _in_writing(rule, sentences), []
    if len(cases) < 2:
        raise BadInputError(
            f"It takes two places that show where “{rule.wanted}” goes in the place of "
            f"“{rule.unwanted}”, one to teach and one to try, and this project has {len(cases)}. "
            "The rule holds all the same. Try again when you have used it more."
        )
    taught = [case for place, case in enumerate(cases) if place % 3 != 1]
    return RuleExamples(taught, cases[1::3], written, drafted)


def _confirmed(rule: Rule, sentences: Sequence[Sentence], cases: set[str]) -> list[Example]:
    texts = (
        Example("text", each.source, "", plain(each.text), ends=True, origin=each.document)
        for each in sentences
        if each.confirmed and 0 < len(each.source) <= LONGEST_SOURCE
        if each.text.strip() and each.source not in cases and not concerns(rule, each)
    )
    return list(islice(texts, 4 * HELD))


class _Translating:
    """The model's own drafts show where it writes X, so no sentence need be confirmed."""

    def __init__(self, material: Material, drafter: Drafter) -> None:
        self._rule, self._drafter = material.rule, drafter
        self._source_lang, self._target_lang = material.languages
        self._book = Rulebook([material.rule])
        self._cases: list[Example] = []
        self._held: list[Example] = []
        self._rendered = Counter[str]()
        self._tried: set[str] = set()

    def examples(self, sentences: list[Sentence]) -> tuple[list[Example], list[Example]]:
        sentences = [each for each in sentences if 0 < len(each.source) <= LONGEST_SOURCE]
        self._try([each for each in sentences if concerns(self._rule, each)][: 2 * WANTED])
        self._try([each for each in sentences if each.source not in self._tried][:HELD])
        if word := self._rule.source or max(
            self._rendered, key=self._rendered.__getitem__, default=""
        ):
            self._try([each for each in sentences if has_words(each.source, word)][: 2 * WANTED])
            missing = max(0, WANTED - len(self._cases))
            self._try(list(islice(self._grafts(word, sentences), 2 * missing)), holds=False)
        return self._cases[:WANTED], self._held

    def _grafts(self, word: str, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        """Other sentences, with the word in the place of one that follows what it follows."""
        chance, words = random.Random(0), telling_words(self._source_lang)
        leads = {
            each.source[: each.source.lower().find(word.lower())]
            .lower()
            .rstrip()
            .rpartition(" ")[2]
            for each in sentences
            if has_words(each.source, word)
        }
        for each in islice(cycle(sorted(sentences[:HELD], key=lambda it: len(it.source))), HELD):
            spots = words.content(each.source)
            alike = [
                s
                for s in spots
                if each.source[: s.start].lower().rstrip().rpartition(" ")[2] in leads
            ]
            if spots:
                spot = chance.choice(alike or spots)
                source = each.source[: spot.start] + word + each.source[spot.end :]
                yield Sentence(each.document, source, "", False)

    def _try(self, sentences: list[Sentence], holds: bool = True) -> None:
        new = {each.source: each for each in sentences if each.source not in self._tried}
        self._tried.update(new)
        for each, (draft, _) in zip(new.values(), self._drafter(list(new)), strict=True):
            if span := self._fault(each.source, draft):
                self._cases.append(self._case(each, draft, span))
            elif holds:
                self._held.append(
                    Example("text", each.source, "", draft, ends=True, origin=each.document)
                )

    def _fault(self, source: str, draft: str) -> Span | None:
        """Where the draft has X, or renders an X of the source as something other than Y."""
        rules = self._book.within(source, self._source_lang)
        if breaches := rules.breaches(draft):
            span = breaches[0].start, breaches[0].end
            if rendered := self._drafter.align(source, draft).source_of(*span):
                self._rendered[source[slice(*rendered)]] += 1
            return span
        if (terms := rules.breaches(source)) and not has_words(draft, self._rule.wanted):
            self._rendered[self._rule.unwanted] += 1
            return self._drafter.align(source, draft).target_of(terms[0].start, terms[0].end)
        return None

    def _case(self, sentence: Sentence, draft: str, span: Span) -> Example:
        before, unwanted = draft[: span[0]], draft[slice(*span)]
        # The person's own words before Y have the right article, where the draft's may not.
        if sentence.confirmed and (own := Rules([Rule(self._rule.wanted)]).breaches(sentence.text)):
            lead = sentence.text[: own[0].start]
            return _correction(
                sentence, lead + sentence.text[own[0].start : own[0].end], lead + unwanted
            )
        wanted = self._rule.wanted_after(before)
        ways = [lead + wanted for lead in joined(before, wanted, base_language(self._target_lang))]
        good = self._drafter.likeliest(sentence.source, ways) if ways[1:] else ways[0]
        return _correction(sentence, good, before + unwanted)


def _in_writing(rule: Rule, texts: Sequence[Sentence]) -> tuple[list[Example], list[Example]]:
    """Wherever the person has written X or Y."""
    either = Rules([Rule(rule.unwanted), Rule(rule.wanted)])
    cases, held = [], []
    for each in texts:
        for paragraph in each.text.splitlines():
            found = either.breaches(paragraph)
            for start, _, _ in found[:WANTED]:
                before = paragraph[max(0, start - LEAD_CHARACTERS) : start]
                wanted, unwanted = (
                    rule.wanted_after(before),
                    Rule("", rule.unwanted).wanted_after(before),
                )
                if before.strip():
                    cases.append(_correction(each, before + wanted, before + unwanted))
            if paragraph.strip() and not found:
                held.append(Example("text", "", "", paragraph, origin=each.document))
    distinct = {each.before.strip(): each for each in cases}
    return list(distinct.values())[:WANTED], held[: 4 * HELD]


def _correction(sentence: Sentence, good: str, bad: str) -> Example:
    """From the start of the word at which the two part."""
    cut = max(0, good.rfind(" ", 0, Prefix.similarity(good, bad)))
    texts = good[:cut], good[cut:], bad[cut:]
    return Example("correction", sentence.source, *texts, origin=sentence.document)


def _work(material: Material) -> dict[str, object]:
    try:
        return {"answer": edit_for(material)}
    except (BadInputError, ModelError) as error:
        return {workers.PROBLEM: str(error)}


if __name__ == "__main__":
    workers.serve(Material, _work)
