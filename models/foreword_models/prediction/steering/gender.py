"""The other gender of a phrase, where the source may mean either."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from foreword_models.engines.engine import Engine
from foreword_models.prediction.steering.wording import opens_with_vowel
from foreword_models.prediction.stems import Stems
from foreword_models.words import WORD

MAX_COST = 7.0
"""Nats. The model finds `die Lehrerin` unusual, but `die Tischin` far more so."""
MAX_VARIANTS = 12
SHORTEST = 3

_UNIT = re.compile(r"\w+'?")


class _Genders(NamedTuple):
    """Pairs are `masculine:feminine`."""

    articles: str
    endings: str
    """The first that fits counts."""
    open_after: str = ""
    """Words shortly after which nothing has settled the gender, as after `I am`."""
    pronouns: str = ""
    """Those that English does not tell apart."""


_GENDERS = {
    "de": _Genders(
        "der:die den:die dem:der des:der ein:eine einen:eine einem:einer mein:meine meinen:meine "
        "meinem:meiner unser:unsere dein:deine ihr:ihre sein:seine dieser:diese lieber:liebe",
        "Arzt:Ärztin Anwalt:Anwältin Koch:Köchin ege:egin oge:ogin unde:undin er:erin or:orin "
        "nt:ntin st:stin nd:ndin eur:eurin ef:efin är:ärin at:atin",
        "bin bist als",
    ),
    "fr": _Genders(
        "le:la un:une mon:ma ton:ta son:sa ce:cette cher:chère",
        "cteur:ctrice ateur:atrice eur:euse eux:euse ien:ienne er:ère if:ive el:elle é:ée és:ées "
        "i:ie u:ue t:te ts:tes d:de n:ne r:re l:le s:se",
        "suis es êtes sommes étais étiez l'",
        "ils:elles",
    ),
    "ro": _Genders(
        "un:o", "torul:toarea tor:toare ul:a t:tă r:ră s:să n:nă", "sunt ești", "ei:ele"
    ),
    "es": _Genders(
        "el:la un:una los:las", "or:ora o:a os:as", "soy estoy eres estás", "ellos:ellas"
    ),
    "it": _Genders("il:la un:una mio:mia", "tore:trice o:a", "sono sei l'"),
    "pt": _Genders("o:a um:uma os:as meu:minha", "or:ora o:a os:as", "sou estou", "eles:elas"),
    "ru": _Genders("мой:моя наш:наша", "лся:лась л:ла ый:ая ен:на ад:ада ов:ова", "я ты"),
    "pl": _Genders("mój:moja nasz:nasza", "łem:łam łeś:łaś ny:na wy:wa", "jestem jesteś"),
}


def other_gender(
    engine: Engine, stems: Stems, source: str, before: str, phrase: str, language: str
) -> str:
    """The phrase up to the word that changes, or nothing. Calls the model."""
    variants = [
        (variant, end)
        for variant, end in _variants(before + phrase, len(before), language)
        if variant.startswith(before) and len(variant) > len(before)
    ][:MAX_VARIANTS]
    if not variants:
        return ""
    text = before + phrase
    # With what follows, so that a word which is merely cut short does not pass for another.
    pairs = [
        (variant + _next(text, end), text[:end] + _next(text, end)) for variant, end in variants
    ]
    texts = list(dict.fromkeys(each for pair in pairs for each in pair))
    scores = dict(zip(texts, engine.score(source, list(map(stems.encode, texts)), 0), strict=True))
    costs = [scores[own] - scores[other] for other, own in pairs]
    cost, (variant, _) = min(zip(costs, variants, strict=True))
    return variant[len(before) :] if cost <= MAX_COST else ""


def _variants(text: str, start: int, language: str) -> Iterator[tuple[str, int]]:
    """The text up to each word that may change, with it and its article changed."""
    genders = _GENDERS.get(language, _Genders("", ""))
    words = list(_UNIT.finditer(text))
    for place, word in enumerate(words):
        if word.end() < start:
            continue
        earlier, lead = words[max(0, place - 2) : place], text[: word.start()]
        is_open = not place or any(w[0].lower() in genders.open_after.split() for w in earlier)
        for way in (1, -1):
            articles, endings, pronouns = (
                [pair.split(":")[::way] for pair in table.split()]
                for table in (genders.articles, genders.endings, genders.pronouns)
            )
            forms = [word[0].removesuffix(a) + b for a, b in endings if word[0].endswith(a)][:1]
            leads = [
                text[: article.start()] + _like(article[0], other) + lead[article.end() :]
                for article in earlier[-1:]
                for one, other in articles
                if one == article[0].lower()
            ]
            if re.search(r"(?i)\b[mts]on $", lead) and opens_with_vowel(word[0]):
                leads = [lead]  # As in `mon ami` and `mon amie`.
            if leads and language == "fr" and word[0].endswith("e"):
                forms.append(word[0])  # As in `le ministre` and `la ministre`.
            if len(word[0]) >= SHORTEST:
                found = product(leads or [lead] * is_open, forms)
                yield from ((each + form, word.end()) for each, form in found)
            others = (other for one, other in pronouns if one == word[0].lower())
            yield from ((lead + _like(word[0], other), word.end()) for other in others)


def _like(model: str, word: str) -> str:
    return word.capitalize() if model[0].isupper() else word


def _next(text: str, end: int) -> str:
    following = WORD.search(text, end)
    return text[end : following.end()] if following else text[end:]
