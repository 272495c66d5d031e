"""What each rater sees next, with no server."""

from collections import Counter
from datetime import datetime
from itertools import pairwise
from random import Random

import pytest
from msgspec.structs import replace

from foreword_studies.rating.rounds import pairs
from foreword_studies.rating.rounds.doubt import in_doubt
from foreword_studies.rating.rounds.marking import is_correct
from foreword_studies.rating.rounds.presets import preset
from foreword_studies.rating.rounds.schedule import HOLD, REPEAT_GAP, Schedule
from foreword_studies.rating.scheme import NO_ERROR, Mark
from tests.support.rating import Crowd, contents_of, texts

PLAIN = {"known_share": 0, "repeat_share": 0}
SEEDS = pytest.mark.parametrize("seed", range(8))


def unit(shown):
    return pairs.unit_of((shown.item, shown.other_item))


@SEEDS
@pytest.mark.parametrize("task", ["scales", "pairwise"])
def test_raters_who_come_and_go_neither_overfill_an_item_nor_starve_it(task, seed):
    random = Random(seed)
    least = random.randint(1, 3)
    most = least + random.randint(0, 3)
    items = [
        it | {"author": f"a{n % 9}"} for n, it in enumerate(texts(random.randint(2, 9), "abc"))
    ]
    crowd = Crowd(contents_of(task, items, min_raters=least, max_raters=most), 30, str(seed))
    schedule, pool = crowd.schedule, crowd.schedule.pool
    for n in range(9):
        schedule.raters[f"R{n}"] = replace(schedule.raters[f"R{n}"], author=f"a{n}")
    hard = set(random.sample(sorted(pool.groups), len(pool.groups) // 3))
    now, screens, present = datetime.min, {}, list(crowd.shown)
    while pool.wanted:
        name = random.choice(present)
        if name not in screens:
            if shown := crowd.take(name, now):
                screens[name] = shown
        elif random.random() < 0.05 and len(present) > 15:
            present.remove(name)
        elif schedule.has_place(shown := screens.pop(name), is_answered=True):
            crowd.answer(shown, is_doubted=unit(shown) in hard)
        now += HOLD / 300
        assert now < datetime.min + 100 * HOLD, "An item is starved."
        assert max(map(pool.taken, pool.groups)) <= most
    assert {pool.answered[each] for each in hard} == {most}
    assert min(map(pool.answered.get, pool.groups)) >= least
    for name, turns in crowd.shown.items():
        rated = [unit(it) for it in turns if it.purpose == "rating"]
        assert len(set(rated)) == len(rated)
        authors = {crowd.items[item].author for it in turns for item in unit(it)}
        assert schedule.raters[name].author not in authors


def test_an_abandoned_turn_goes_to_another_rater():
    crowd = Crowd(contents_of(items=texts(1, "a"), min_raters=1, max_raters=1))
    left = crowd.take("R0")
    assert crowd.take("R1", datetime.min + HOLD / 2) is None
    assert crowd.take("R1", datetime.min + HOLD).item == left.item
    assert not crowd.schedule.has_place(left, is_answered=True)


@SEEDS
def test_systems_are_balanced_within_raters_and_over_positions(seed):
    contents = contents_of(items=texts(12, "abc"), min_raters=6, **PLAIN)
    crowd = Crowd(contents, 6, str(seed)).finish(one_after_another=seed % 2)
    orders = [[crowd.items[it.item] for it in turns] for turns in crowd.shown.values()]
    assert len({tuple(item.item for item in order) for order in orders}) == 6
    for order in orders:
        assert {item.item for item in order} == set(crowd.items)
        for start in range(0, 36, 3):
            assert {item.system for item in order[start : start + 3]} == set("abc")
        # Only the last item of each system leaves no choice.
        assert all(one.family != other.family for one, other in pairwise(order[:-3]))
    counts = [Counter(item.system for item in column) for column in zip(*orders, strict=True)]
    assert all(set(count.values()) == {2} for count in counts[::3])
    assert all(len(count) == 3 and max(count.values()) <= 3 for count in counts)


@SEEDS
def test_each_of_a_pair_comes_first_equally_often(seed):
    contents = contents_of("pairwise", texts(10, "abc"), min_raters=4, **PLAIN)
    crowd = Crowd(contents, 4, str(seed)).finish(one_after_another=seed % 2)
    sides = Counter((it.item, it.other_item) for turns in crowd.shown.values() for it in turns)
    assert len(sides) == 60
    assert set(sides.values()) == {2}
    for turns in crowd.shown.values():
        own = Counter(
            (crowd.items[it.item].system, crowd.items[it.other_item].system) for it in turns
        )
        # Of ten. A pair's own balance comes first, and can force a rater's sides.
        assert all(3 <= count <= 7 for count in own.values())
        assert len(own) == 6


def test_the_seed_decides_the_order():
    def order(seed):
        return Crowd(contents_of(items=texts(10)), seed=seed).finish().shown

    assert order("a") == order("a") != order("b")


@SEEDS
def test_known_answers_and_repeats_keep_their_shares_and_no_beat(seed):
    known = [{"text": f"Known {n}", "answer": "3"} for n in range(40)]
    [turns] = Crowd(contents_of(items=texts(85) + known), 1, str(seed)).finish().shown.values()
    places = {
        purpose: [n for n, it in enumerate(turns) if it.purpose == purpose]
        for purpose in ("known", "repeat")
    }
    assert len(places["known"]) == pytest.approx(0.1 * len(turns), abs=1.5)
    assert len(places["repeat"]) == pytest.approx(0.05 * len(turns), abs=1.5)
    assert len({later - earlier for earlier, later in pairwise(places["known"])}) > 3
    shown = [it.item for it in turns]
    assert all(place - shown.index(shown[place]) > REPEAT_GAP for place in places["repeat"])


def test_an_output_with_a_known_answer_is_rated_and_then_checks_everybody_else():
    items = texts(200)
    items[0] |= {"answer": "3", "role": "rating"}
    crowd = Crowd(contents_of(items=items, turns_per_rater=15), 5).finish(one_after_another=True)
    purposes = [it.purpose for turns in crowd.shown.values() for it in turns if it.item == 1]
    assert purposes == ["rating", "rating", "known", "known", "known"]


@SEEDS
def test_pairs_are_few_and_connected_also_after_erasures(seed):
    random = Random(seed)
    items = [{"text": "Words", "system": "ab"[n % 2], "family": str(n // 60)} for n in range(120)]
    contents = contents_of("pairwise", items, seed, comparisons=random.choice([2, 6]))
    whole = pairs.planned(contents.items)
    assert 120 <= len(whole) <= 360
    assert all((one + other) % 2 for one, other in whole)
    left = sorted(random.sample(contents.items, 50), key=lambda item: item.item)
    planned = pairs.planned(left)
    for family in "01":
        members = {item.item for item in left if item.family == family}
        reached = {min(members)}
        for _ in members:
            reached |= {item for pair in planned if reached & set(pair) for item in pair}
        assert reached == members


def test_a_turn_looks_at_few_items_however_many_there_are(monkeypatch):
    crowd, looked = Crowd(contents_of(items=texts(2500)), 5), []
    monkeypatch.setattr(Schedule, "may_see", lambda self, rater, item: not looked.append(item))
    for turn in range(200):
        crowd.answer(crowd.take(f"R{turn % 5}"))
    assert len(looked) < 2 * 200


def choice(*labels):
    return [[Mark("Usable", label)] for label in labels]


def points(*labels):
    return [[Mark("Accuracy", "3"), Mark("Fluency", str(label))] for label in labels]


def errors(*counts):
    return [[Mark("Other", "major")] * count or [Mark(NO_ERROR, NO_ERROR)] for count in counts]


def words(*starts):
    return [[Mark("word", "w", "source", start, start + 1) for start in own] for own in starts]


@pytest.mark.parametrize(
    ("task", "settled", "doubted"),
    [
        ("categories", choice("a", "a"), choice("a", "b")),
        ("categories", choice("a", "b", "a", "a"), choice("a", "b", "a")),
        ("scales", points(3, 4), points(2, 4)),
        ("scales", points(2, 4, 3, 3), points(3)),
        ("mqm", errors(0, 1), errors(0, 2)),
        ("importance", words([0], [0], [0], [0, 4]), words([0], [0], [0, 4], [0, 4])),
        ("importance", words([], []), words([], [0])),
    ],
)
def test_what_leaves_an_item_in_doubt(task, settled, doubted):
    assert in_doubt(preset(task).scheme, {(1,): settled, (2,): doubted}) == {(2,)}


def span(label, start, end):
    return Mark("Other", label, "text", start, end)


@pytest.mark.parametrize(
    ("task", "known", "right", "wrong"),
    [
        ("scales", [Mark("Fluency", "5")], *points(4, 3)),
        ("scales", [Mark("Fluency", "1"), Mark("Fluency", "2")], *points(2, 3)),
        ("categories", *choice("a", "a", "b")),
        ("mqm", [span("major", 4, 9)], [span("minor", 8, 12)], [span("major", 9, 12)]),
        ("mqm", *errors(0), [span("minor", 0, 1)], [span("major", 0, 1)]),
        ("importance", *words([0], [0, 2, 4], [0, 2, 4, 6])),
    ],
)
def test_what_counts_as_the_known_answer(task, known, right, wrong):
    assert is_correct(preset(task).scheme, known, right)
    assert not is_correct(preset(task).scheme, known, wrong)
