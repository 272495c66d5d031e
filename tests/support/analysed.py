"""Rounds of pairs and of importance that exist only as an analysis is told of them."""

from collections import defaultdict
from datetime import datetime

from foreword_models.prediction.reliance import reliance
from foreword_studies.rating.importance import analysis as importance
from foreword_studies.rating.results.material import Answer, Material
from foreword_studies.rating.scheme import Mark, Scheme
from foreword_studies.rating.viewpoints import analysis as viewpoints
from foreword_studies.store.rating_tables import Item, Round


def _tables(analysis, task, items, answers, stored):
    round = Round("r", "A round", Scheme(task), datetime(2026, 1, 1))
    found = defaultdict(list)
    for table, row in analysis.analyse(Material(round, items, [], answers, stored)):
        found[table].append(row)
    return found


def viewpoint_tables(choices, ties=(), family=lambda item: ""):
    """From winner, loser and rater. Every other one shows the winner second."""
    count = max(max(choice[:2]) for choice in [*choices, *ties]) + 1
    items = [Item("r", n, str(n), f"Text {n}", family=family(n)) for n in range(count)]
    shown = [
        (a, b, rater, "first") if n % 2 else (b, a, rater, "second")
        for n, (a, b, rater) in enumerate(choices)
    ]
    answers = [
        Answer(f"R{rater}", first, (Mark("better", label),), other_item=second)
        for first, second, rater, label in [*shown, *((*tie, "tie") for tie in ties)]
    ]
    return _tables(viewpoints, "pairwise", items, answers, {})


def importance_tables(cases, markings, falls):
    """For each case, each rater's spans, and the model's falls or None."""
    items = [
        Item("r", n, str(n), c.text, source=c.source, focus=c.focus) for n, c in enumerate(cases)
    ]
    answers = [
        Answer(f"R{rater}", n, tuple(Mark("word", "", "source", *span) for span in spans))
        for n, raters in enumerate(markings)
        for rater, spans in enumerate(raters)
    ]
    model = {"round_id": "r", "participant_id": None, "model": "m", "revision": "1"}
    rows = [model | {"item": n, "is_pinned": False, "falls": f} for n, f in enumerate(falls) if f]
    return _tables(importance, "importance", items, answers, {"model_reliance": rows})


def falls_of(engine, case):
    prompt = engine.card.prompt_for("en", "fr")
    return reliance(engine, prompt, case.source, case.text, case.focus).falls
