"""Fair turns, and what is given up under load. Neither needs a clock or a model."""

from collections import Counter
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from foreword_models.engines.fairness import Line, Shares
from foreword_models.engines.pressure import BEGINS_AT_SECONDS, HOLD_SECONDS, Pressure, Shedding

COSTS = st.floats(0.005, 0.5)
PEOPLE = st.lists(st.tuples(st.integers(1, 10), COSTS), min_size=2, max_size=6)
"""Each one's tabs, and what one of their jobs costs."""


def serve(people, turns, shares):
    """Each tab asks again as soon as it is served. Returns the seconds that each person got."""
    line, got = Line(), Counter()
    for person, (tabs, _) in people.items():
        for tab in range(tabs):
            line.add((person, tab), person)
    for _ in range(turns):
        line.remove(job := line.first(shares))
        shares.begin(person := job[0])
        shares.end(person, people[person][1])
        got[person] += people[person][1]
        line.add(job, person)
    return got


@given(PEOPLE, st.integers(1, 150))
def test_neither_tabs_nor_long_jobs_buy_more_than_one_job_s_time(people, turns):
    got = serve(dict(enumerate(people)), turns, Shares())
    least = min(got[person] for person in range(len(people)))
    assert all(got[person] - least <= cost + 1e-9 for person, (_, cost) in enumerate(people))


@given(COSTS, COSTS)
def test_nobody_saves_up_by_being_away(early, late):
    serve({"early": (1, early)}, 100, shares := Shares())
    got = serve({"early": (1, early), "late": (3, late)}, 60, shares)
    assert abs(got["late"] - got["early"]) <= early + late + 1e-9


def test_one_person_s_tabs_do_not_take_all_workers_at_once():
    line, shares = Line(), Shares()
    for job in ("a1", "a2", "a3", "b1"):
        line.add(job, job[0])
    line.remove(line.first(shares))
    shares.begin("a")
    assert line.first(shares) == "b1"


def test_only_those_who_are_ahead_are_remembered():
    shares = Shares()
    for passer_by in range(1000):
        for person in (passer_by, "steady", "steady"):
            shares.begin(person)
            shares.end(person, 0.03)
    assert len(shares) <= 2


def after(waits, pressure, start=0.0):
    levels = []
    for number, waited in enumerate(waits):
        pressure.note(waited, now := start + number / 50)
        levels.append(pressure.level(now))
    return levels


def test_prefetch_goes_first_then_length_then_suggestions():
    levels = after([step / 1000 for step in range(200)], Pressure())
    assert list(dict.fromkeys(levels)) == list(Shedding)
    assert levels == sorted(levels)


@given(st.lists(st.floats(0, 60), max_size=100), st.booleans())
def test_it_recovers_by_itself_a_level_at_a_time(waits, with_keys):
    after(waits, pressure := Pressure())
    quiet = range(round(50 * (3 * HOLD_SECONDS + 1)))
    if with_keys:
        levels = after([0 for _ in quiet], pressure, start=2)
    else:
        levels = [pressure.level(2 + step / 50) for step in quiet]
    assert levels[-1] == Shedding.NOTHING
    assert all(a - b in (0, 1) for a, b in pairwise(levels))


@given(
    st.sampled_from(list(Shedding)[1:3]), st.lists(st.floats(0.6, 1.4), min_size=150, max_size=150)
)
def test_waits_about_a_threshold_do_not_make_it_flap(level, factors):
    after([1.4 * BEGINS_AT_SECONDS[level]] * 50, pressure := Pressure())
    assert set(after([f * BEGINS_AT_SECONDS[level] for f in factors], pressure, 1)) == {level}


def test_one_slow_call_costs_nobody_a_word():
    assert max(after([0, 30, 0, 0], Pressure())) == Shedding.PREFETCH
