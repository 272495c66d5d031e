import threading
from queue import Queue
from unittest.mock import Mock

import pytest

from foreword_models.engines.scheduler import Asker, Job, Scheduler
from tests.support.server import eventually


@pytest.fixture
def bench(request):
    scheduler, started, release = Scheduler(request.param), Queue(), threading.Event()

    def submit(name, live):
        job = Job(lambda _: (started.put(name), release.wait()), live)
        scheduler.submit(job)
        return job

    yield scheduler, submit, lambda: started.get(timeout=10), release
    release.set()
    scheduler.close()


@pytest.mark.parametrize("bench", [1], indirect=True)
def test_prefetch_yields_to_anybodys_live_job(bench):
    scheduler, submit, next_started, release = bench
    running = submit("running prefetch", live=False)
    assert next_started() == "running prefetch"
    submit("waiting prefetch", live=False)
    assert not scheduler.must_stop(running)
    submit("live", live=True)
    stale = submit("stale", live=True)
    assert scheduler.must_stop(running)
    assert scheduler.withdraw(stale)
    assert not scheduler.withdraw(running)
    release.set()
    assert [next_started(), next_started()] == ["live", "waiting prefetch"]


@pytest.mark.parametrize("bench", [2], indirect=True)
def test_prefetch_leaves_a_worker_free(bench):
    _, submit, next_started, _ = bench
    submit("first prefetch", live=False)
    assert next_started() == "first prefetch"
    submit("second prefetch", live=False)
    submit("live", live=True)
    assert next_started() == "live"


def order_of(jobs, monkeypatch):
    """Each job takes 30 ms of a clock that nothing else moves."""
    scheduler, order, clock, gate = Scheduler(1), [], [0.0], threading.Event()
    monkeypatch.setattr("foreword_models.engines.scheduler.time", Mock(monotonic=lambda: clock[0]))

    def work(job):
        gate.wait()
        clock[0] += 0.03
        order.append(job.owner.person)

    for person, live in jobs:
        scheduler.submit(Job(work, live, is_errand=True, owner=Asker(person)))
    gate.set()
    eventually(lambda: len(order) == len(jobs))
    scheduler.close()
    return "".join(order)


def test_people_take_turns_however_much_one_has_queued(monkeypatch):
    assert order_of([("a", True)] * 4 + [("b", True)] * 2, monkeypatch) == "ababaa"


def test_an_errand_lets_keys_go_first_but_not_for_ever(monkeypatch):
    order = order_of([("a", True), ("e", False), *[("a", True)] * 20], monkeypatch)
    assert 3 <= order.index("e") <= 8


@pytest.mark.parametrize("bench", [1], indirect=True)
def test_a_long_call_gives_way_to_another_person_but_not_to_its_own(bench):
    scheduler, submit, next_started, _ = bench
    long = submit("long", live=True)
    assert next_started() == "long"
    submit("own", live=True)
    long.turn_ends_at = 0
    assert not scheduler.must_stop(long)
    scheduler.submit(Job(lambda _: None, True, owner=Asker("other")))
    assert scheduler.must_stop(long)
