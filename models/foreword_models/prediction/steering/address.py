"""Turning the model's habit of address into the one that the document asks for."""

import re

from foreword_models.assist import Address
from foreword_models.prediction.search import Findings, Word
from foreword_models.prediction.steering.address_words import ADDRESS_WORDS, AddressWords
from foreword_models.prediction.steering.spot import Opinion, Spot, last_word, plain, ranked
from foreword_models.prediction.steering.wording import opens_with_vowel
from foreword_models.words import WORD

HABIT_KEPT = 0.02
"""It stays in the list, and completes what the person has begun against the setting."""

_PERSON = re.compile(r"\b(?:(you|yours?)|he|his|him|she|hers?|it|its|they|them|their)\b", re.I)
_SENTENCE_START = re.compile(r"(?:\A|[.!?:\"\u201e\u201c\u00ab])\W*\Z")
_ELIDING = {"te": "t'"}

Forms = dict[str, list[str]]


class Addresser:
    def __init__(self, language: str, address: Address, source: str) -> None:
        words = self._words = ADDRESS_WORDS.get(language, AddressWords(""))
        self._language, self._source, self._informal = language, source, address == "informal"
        pronouns, self._verbs = _forms(words.pronouns), _forms(words.verbs)
        self._third_person = {key[:-1] for key in pronouns if key.endswith("?")}
        self._pronouns = {key.rstrip("?"): forms for key, forms in pronouns.items()}
        self._subject = next((forms[0] for forms in pronouns.values()), "")
        if not self._informal:
            self._pronouns, self._verbs = _reversed(self._pronouns), _reversed(self._verbs)
        self._unwanted = next(iter(self._pronouns), None)
        self._slips, self._lookalikes = _forms(words.slips), _forms(words.lookalikes)
        self._asks = "?" in source
        self._imperatives: set[str] = set()
        self._awaiting_subject: set[str] = set()

    def objects_to(self, before: str, text: str) -> bool:
        """Whether the text has a word of the other form of address."""
        whole = plain(before + text)
        words = [word for word in WORD.finditer(whole) if word.end() > len(before)]
        return any(self._variants(whole[: w.start()], w[0], "") is not None for w in words)

    def revise(self, spot: Spot, findings: Findings) -> Findings:
        if (opinion := spot.opinion) is None:
            return findings
        if plain(spot.text).rstrip() in self._awaiting_subject:  # As after `Kannst`.
            subject = spot.rest_of(f"{spot.text.rstrip()} {self._subject}")
            return Findings([Word(0.95, subject, None)] if subject else [], [], findings.typed)
        words = []
        for word in findings.words:
            text = plain(spot.text + word.text)
            start, end = last_word(text)
            before, core = text[:start], text[start:end]
            following, unread = opinion.word_after(word)
            variants = self._variants(before, core, following) if end > len(spot.text) else None
            if variants is None:
                words.append(word)
                continue
            if unread and word is findings.words[0]:  # Its form may depend on the next word.
                return Findings([], [(1.0, unread)], findings.typed)
            if variants or spot.half_word:
                words.append(word._replace(probability=word.probability * HABIT_KEPT))
            if best := self._choose(spot, opinion, before, variants, following):
                # Where the words stay in step, the model goes on better from its own.
                in_step = self._words.verbs_tell and self._informal and "'" not in best
                words.append(Word(word.probability, best, word.tokens if in_step else None))
        lost = sum(w.probability for w in findings.words) - sum(w.probability for w in words)
        total = max(1 - lost, HABIT_KEPT)
        unseen = [(mass / total, path) for mass, path in findings.unseen]
        return Findings(ranked(words, total), unseen, findings.typed)

    def _choose(
        self, spot: Spot, opinion: Opinion, before: str, variants: list[str], following: str
    ) -> str:
        if self._language == "fr" and opens_with_vowel(following):
            variants = [
                _ELIDING[form] + following if form in _ELIDING else form
                for form in variants
                if form.lower() != "ta"
            ]

        def chance(variant: str) -> float:
            forms = self._lookalikes.get(variant.lower(), [variant])
            rests = (spot.rest_of(before + _cased(form, variant[0].isupper())) for form in forms)
            chances = (opinion.chance(spot.text, rest) for rest in rests if rest)
            return sum(found.probability * 0.3**found.unjudged for found in chances)

        fitting = [variant for variant in variants if spot.rest_of(before + variant)]
        return spot.rest_of(before + max(fitting, key=chance)) if fitting else ""

    def _variants(self, before: str, word: str, following: str) -> list[str] | None:
        """What the word should be instead. None if it is right, and empty if it should go."""
        if word.lower() in self._words.exceptions.split():
            return None
        head, hyphen, tail = word.rpartition("-")
        if hyphen and (pronouns := self._pronoun(before + head + hyphen, tail)):
            verb = self._verb(head, imperative=not self._asks)
            return [f"{verb}-{pronouns[0 if self._asks else -1]}"] if verb else None
        if hyphen:
            return [
                verb + hyphen + tail for verb in self._verb_variants(before, head, "") or ()
            ] or None
        elided, apostrophe, core = word.rpartition("'")
        lead = elided + apostrophe
        found = self._pronoun_variants(before + lead, core, following)
        if found is None:
            found = self._verb_variants(before + lead, core, following)
        return found and [lead + form for form in found]

    def _pronoun_variants(self, before: str, word: str, following: str) -> list[str] | None:
        if not (forms := self._pronoun(before, word)):
            return None
        previous = "".join(_last_words(before)[-1:])
        if previous in self._imperatives and word == self._unwanted:
            return []  # `Klicken Sie` is `Klicke`.
        context = f"{previous} {word} {following}".lower()
        ruled = [form for rule, form in self._words.cases if re.fullmatch(rule, context)]
        return [_cased(form, _opens(before)) for form in (ruled[0].split("/") if ruled else forms)]

    def _verb_variants(self, before: str, word: str, following: str) -> list[str] | None:
        earlier, tells = _last_words(before), self._informal and self._words.verbs_tell
        after_subject = self._informal and self._subject in earlier[-3 if tells else -1 :]
        if after_subject and earlier[-1] in (self._subject, "n'") and word in self._slips:
            return self._slips[word]
        previous, openers = "".join(earlier[-1:]), self._words.openers.split()
        leads = _opens(before) or before.rstrip().endswith(",") or previous in openers
        inverted = following == self._unwanted and (_opens(before) or word.islower())
        inverted = inverted and not tells and previous not in self._words.other_subjects.split()
        if not (inverted or tells or (after_subject and word in self._verbs)):
            return None
        commands = not after_subject and (not openers or (leads and not self._asks))
        if (verb := self._verb(word, commands)) is None:
            return None
        if verb != self._verb(word, imperative=False):
            self._imperatives.add(verb.lower())
        elif inverted and self._informal:
            self._awaiting_subject.add(before + verb)
        return [verb] if verb else []

    def _pronoun(self, before: str, word: str) -> list[str]:
        key = word if word in self._pronouns else word.lower()
        if (
            key in self._third_person
            and (_opens(before) or key.islower())
            and not self._is_you(before)
        ):
            return []
        return self._pronouns.get(key, [])

    def _is_you(self, before: str) -> bool:
        """Whether the English pronoun nearest to this place in the source is `you`."""
        persons = _PERSON.finditer(self._source)
        nearest = min(persons, key=lambda found: abs(found.start() - len(before)), default=None)
        return bool(nearest and nearest[1])

    def _verb(self, word: str, imperative: bool) -> str | None:
        lower = word.lower()
        endings = (key for key in self._verbs if key[0] == "-" and lower.endswith(key[1:]))
        if (key := lower if lower in self._verbs else next(endings, None)) is None:
            return None
        form = self._verbs[key][-1 if imperative else 0]
        return _cased(lower.removesuffix(key.lstrip("-")) + form, word[0].isupper())


def _forms(table: str) -> Forms:
    entries = (entry.split(":") for entry in table.split())
    return {formal: informal.split("/") for formal, informal in entries}


def _reversed(forms: Forms) -> Forms:
    found: Forms = {}
    for formal, informals in forms.items():
        dash = "-" if formal[0] == "-" else ""
        for informal in filter(None, informals):
            found.setdefault(dash + informal, []).append(formal.lstrip("-"))
    return found


def _opens(before: str) -> bool:
    return _SENTENCE_START.search(before[-20:] if WORD.search(before[-20:]) else "") is not None


def _last_words(before: str) -> list[str]:
    return re.findall(r"\w+'?", before[-60:].lower())


def _cased(word: str, capital: bool) -> str:
    return word[:1].upper() + word[1:] if capital else word
