"""The system's clock jumps, while the server runs or while it is off."""

import sys
from datetime import timedelta

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.steady_clock import DOUBTED_SECONDS, SteadyClock
from tests.support.client import Client
from tests.support.server import Server, eventually
from tests.support.studies import Guest, add_study

YEAR = timedelta(days=366).total_seconds()
SHIFTED = """
import os, pathlib, runpy, time
true_time, shift = time.time, pathlib.Path(os.environ["SHIFT_FILE"])
time.time = lambda: true_time() + float(shift.read_text())
from foreword_studies.participation import studies
studies.SWEEP_SECONDS = 0.05
runpy.run_module("foreword", run_name="__main__")
"""


class Machine:
    def __init__(self):
        self.ticks, self.wall = 0.0, 1e9
        self.clock = SteadyClock(lambda: self.wall, lambda: self.ticks)

    def wait(self, seconds):
        self.ticks += seconds
        self.wall += seconds


@given(st.lists(st.tuples(st.integers(0, 500), st.integers(-(10**8), 10**8)), max_size=6))
def test_a_held_clock_counts_only_the_time_that_passes(steps):
    machine = Machine()
    machine.clock.hold(3600)
    for seconds, jump in steps:
        machine.wait(seconds)
        machine.wall += 2 * jump
        assert machine.clock.now() == 1e9 + machine.ticks
        assert machine.clock.certain() <= min(machine.wall, 1e9 + machine.ticks)
    machine.wait(3600)
    assert machine.clock.now() == machine.wall
    machine.wait(DOUBTED_SECONDS)
    assert machine.clock.certain() == machine.wall


def test_drift_and_sleep_are_no_jumps():
    machine = Machine()
    machine.clock.hold(10**7)
    machine.wait(10**6)
    machine.wall += 50
    assert machine.clock.now() == machine.clock.certain() == machine.wall


class Shifted(Server):
    def __init__(self, folder):
        self._shift = folder / "shift"
        self.shift(0)
        command = (sys.executable, "-c", SHIFTED)
        super().__init__(folder / "data", folder / "models", command, SHIFT_FILE=str(self._shift))

    def shift(self, seconds):
        self._shift.with_suffix(".new").write_text(str(seconds))
        self._shift.with_suffix(".new").replace(self._shift)

    def browser(self):
        browser = httpx.Client(base_url=self.url, verify=False)
        browser.get(self.link)
        return browser

    def swept(self):
        """Returns once each study has been looked at, as shown by one whose time is up."""
        brief = add_study(self, retention_days=1e-7)
        Guest(self, brief).http.post(f"/join/{brief}", data={"agree": "taking_part"})
        eventually(lambda: self.statuses(brief) == ["expired"])

    def statuses(self, study):
        return [status for [status] in self.sql("SELECT status FROM participants", study)]


def is_signed_in(browser):
    return browser.get("/api/account").status_code == 200


@pytest.fixture
def shifted(tmp_path):
    with Shifted(tmp_path) as server:
        yield server


def test_jumps_change_no_order_no_deadline_no_sign_in_and_erase_nobody(shifted):
    server, tasks = shifted, {"one": {"prompt": "Go.", "minutes": 10}}
    browser, document = server.browser(), server.create(mode="off")
    link = server.http.post("/api/account/link").json()["link"]
    with Client(server, document) as client:
        for place, shift in enumerate((YEAR, -YEAR, 0)):
            server.shift(shift)
            client.edit(place, "abc"[place])
            client.acknowledged()
            assert is_signed_in(browser)
            assert httpx.get(link, verify=False).is_success == (shift == 0)
    assert server.replayed(document) == server.stored(document) == {0: [(c, "h") for c in "abc"]}

    study = add_study(server, design={"kind": "between"}, tasks=tasks)
    guest = Guest(server, study).consent()
    with guest.start() as client:
        for place, shift in enumerate((-YEAR, YEAR)):
            server.shift(shift)
            client.edit(place, "ab"[place])
            client.acknowledged()
            assert 0 < guest.page()["seconds_left"] <= 600
        server.swept()
        guest.complete(client=client.id, seq=client.seq)
    query = "SELECT text, epoch(ended_at - began_at) BETWEEN 0 AND 600 FROM segments, assignments"
    assert server.sql(query, study) == [["ab", True]]
    assert "clock has jumped" in server.terminal()


@pytest.mark.long
def test_a_start_with_a_later_date_erases_nobody_until_it_has_had_time_to_be_put_right(shifted):
    server = shifted
    study, browser = add_study(server), server.browser()
    Guest(server, study).consent().write("Gossamer")

    def restart(shift):
        server.stop()
        server.shift(shift)
        server.start()

    restart(YEAR)
    eventually(lambda: "put the clock right" in server.terminal())
    server.swept()
    assert server.statuses(study) == ["active"]
    assert not is_signed_in(browser)
    server.shift(0)
    assert is_signed_in(browser)
    restart(YEAR + 3600)
    eventually(lambda: not server.holds("Gossamer"))
