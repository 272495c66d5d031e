"""Rounds whose truth is planted, in memory and as files to upload."""

from collections import defaultdict
from datetime import datetime, timedelta
from random import Random
from types import SimpleNamespace

import msgspec

from foreword.spreadsheets import to_csv
from foreword_studies.rating.results.material import Answer, Material
from foreword_studies.rating.results.worker import run
from foreword_studies.rating.scheme import Criterion, Mark, Scheme
from foreword_studies.store.rating_tables import Item, Round

START = datetime(2030, 1, 1)


def material_of(task, items, answers, **scheme):
    """Each item is a dict of its fields, and they are numbered from 1."""
    criteria = (Criterion("quality"),) * (task in ("scales", "categories", "pairwise"))
    round = Round("r", "A round", Scheme(task, criteria, **scheme), START)
    numbered = [Item("r", n, f"text {n}", "", **each) for n, each in enumerate(items, 1)]
    turns = [
        msgspec.structs.replace(each, turn=n, shown_at=START + timedelta(seconds=n))
        for n, each in enumerate(answers)
    ]
    return Material(round, numbered, [], turns)


def said(rater, item, label, **more):
    return Answer(rater, item, (Mark("quality", str(label)),), **more)


def analysed(module, material):
    found = run(f"results.{module}", material)
    return defaultdict(list, {k: [SimpleNamespace(**r) for r in rows] for k, rows in found.items()})


def planted(seed, effect, authors=12, sources=8, raters=8, is_within=True):
    """A study's texts on a scale of 7, where b is better than a by `effect` points.

    Authors, sources, raters and texts differ, and so does each one's liking for b. A text gets two
    raters, and two more if those are over a point apart. Returns the items and the answers.
    """
    random, items, answers = Random(seed), [], []

    def leanings(count, spread):
        return [(random.gauss(0, spread), random.gauss(0, 0.2)) for _ in range(count)]

    by_author, by_source = leanings(authors, 0.5), leanings(sources, 0.4)
    by_rater = leanings(raters, 0.5)
    for author in range(authors):
        for source in range(sources):
            is_b = (author + source * is_within) % 2
            items.append({"system": "ab"[is_b], "author": f"p{author}", "family": f"s{source}"})
            own, points = 4 + effect * (is_b - 0.5) + random.gauss(0, 0.5), []
            for rater in random.sample(range(raters), 4):
                if len(points) < 2 or abs(points[0] - points[1]) > 1:
                    parts = (by_author[author], by_source[source], by_rater[rater])
                    value = own + sum(level + slope * (is_b - 0.5) * 2 for level, slope in parts)
                    points.append(min(7, max(1, round(value + random.gauss(0, 0.7)))))
                    answers.append(said(f"R{rater}", len(items), points[-1]))
    return items, answers


def as_pairs(items, answers):
    """The same texts, each against the next of its family, by the raters of the first."""
    points, pairs = defaultdict(list), []
    for each in answers:
        points[each.item].append(int(each.marks[0].label))
    for each in answers:
        family = items[each.item - 1]["family"]
        later = (
            n for n in range(each.item + 1, len(items) + 1) if items[n - 1]["family"] == family
        )
        if other := next(later, None):
            lead = int(each.marks[0].label) - points[other][len(pairs) % 2]
            label = "first" if lead > 0 else "second" if lead else "tie"
            pairs.append(said(each.rater, each.item, label, other_item=other))
    return items, pairs


def as_file(items, answers):
    rows = (
        (each.item, each.rater, each.marks[0].label, *item.values(), f"Rated words {each.item}")
        for each in answers
        for item in [items[each.item - 1]]
    )
    return to_csv([("task", "worker", "label", *items[0], "text"), *rows])


def send(server, data, truth=None, **fields):
    files = {"file": ("ratings.csv", data)} | ({"truth": ("truth.csv", truth)} if truth else {})
    return server.http.post("/api/rating-uploads", files=files, data=fields)


def upload(server, data, truth=None, **fields):
    response = send(server, data, truth, **fields)
    assert response.status_code == 201, response.text
    return SimpleNamespace(**response.json())


def ask_all(server, study, **queries):
    """In one query, since each costs a process. The rows are sorted."""
    lists = (f"(SELECT list(it ORDER BY it) FROM ({each}) AS it)" for each in queries.values())
    [found] = server.sql(f"SELECT {', '.join(lists)}", study)
    rows = ([list(row.values()) for row in each or ()] for each in found)
    return SimpleNamespace(**dict(zip(queries, rows, strict=True)))
