import threading
from queue import Queue

import pytest

from foreword_models.engines.scheduler import Job, Scheduler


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
