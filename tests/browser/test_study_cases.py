"""What has gone wrong on other study platforms, at the moment that it matters most."""

import re
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.editor import Wire
from tests.browser.pages import finish_task
from tests.support.studies import add_study

ONE_TASK = {"design": {"kind": "between"}, "completion": {"finished": {"code": "DONE1"}}}


def begin(context, server, **task):
    study = add_study(server, **ONE_TASK, tasks={"one": {"prompt": "Describe a river."} | task})
    page = context.new_page()
    page.goto(f"{server.url}/join/{study}")
    page.get_by_label("I agree to take part").check()
    page.get_by_role("button", name="Take part").click()
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".cm-content")).to_be_focused()
    return study, page


def test_finish_with_events_unacknowledged_gives_no_code_until_they_are_stored(context, server):
    wire = Wire(context)
    study, page = begin(context, server, min_words=3)
    page.keyboard.type("It flows")
    finish_task(page)
    expect(page.locator("#step-message")).to_contain_text("at least 3 words")
    expect(page.locator(".cm-content")).to_be_focused()
    wire.cut(down=True)
    page.keyboard.type(" on.")
    finish_task(page)
    expect(page.locator("#step-message")).to_have_text("Saving your work.")
    assert server.sql("SELECT status FROM participants", study) == [["active"]]
    wire.cut()
    expect(page.locator("#code")).to_have_text("DONE1")
    assert server.sql("SELECT text FROM segments", study) == [["It flows on."]]


@pytest.mark.skipif(sys.platform != "linux", reason="Limits another process's file size")
def test_a_full_disk_gives_an_error_and_no_code_until_there_is_room(context, own_server):
    server = own_server
    study, page = begin(context, server)
    unlimited = server.process.rlimit(psutil.RLIMIT_FSIZE)
    server.process.rlimit(psutil.RLIMIT_FSIZE, (4096, unlimited[1]))
    page.keyboard.insert_text("kept " * 2000)
    finish_task(page)
    expect(page.locator("#failure-detail")).to_contain_text("Is the disk full?")
    expect(page.locator("#failure-detail")).not_to_contain_text(str(server.data))
    expect(page.locator("#code")).to_have_count(0)
    server.process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    expect(page.locator("#code")).to_have_text("DONE1")
    assert server.sql("SELECT length(text) FROM segments", study) == [[10_000]]


def test_a_reload_does_not_restart_the_clock(context, server):
    _, page = begin(context, server, minutes=10)
    before = float(page.get_attribute("#clock", "data-left"))
    page.reload()
    assert float(page.get_attribute("#clock", "data-left")) < before <= 600


def test_the_deadline_holds_in_a_hidden_tab_whose_timers_stand_still(context, server):
    context.add_init_script("window.setInterval = () => 0")
    study, page = begin(context, server, minutes=0.1)
    page.wait_for_timeout((float(page.get_attribute("#clock", "data-left")) + 2.1) * 1000)
    page.keyboard.insert_text("Too late.")
    page.reload()
    expect(page.locator("#code")).to_have_text("DONE1")
    query = """SELECT segments.text, events.text, epoch(ended_at - began_at)
        FROM segments, assignments, events WHERE type = 'late' AND cause IS NOT NULL"""
    assert server.sql(query, study) == [["", "Too late.", 6]]


def test_the_time_left_is_the_servers_when_the_browsers_clock_is_set(context, server):
    context.add_init_script("{ const { now } = Date; Date.now = () => now() + (window.by ?? 0) }")
    study, page = begin(context, server, minutes=10)
    for hours in (5, -5):
        with page.expect_response(page.url):
            page.evaluate(f"window.by = {hours * 3_600_000}")
        page.keyboard.type("a")
        expect(page.locator("#clock")).to_have_text(re.compile(r"^([5-9]:\d\d|10:00)$"))
    finish_task(page)
    expect(page.locator("#code")).to_have_text("DONE1")
    assert server.sql("SELECT text FROM segments", study) == [["aa"]]


def test_a_task_ends_on_time_after_a_sleep(context, server):
    """The page's own clock stands still, and its wall clock goes on."""
    context.add_init_script("performance.now = () => 0")
    _, page = begin(context, server, minutes=0.05)
    expect(page.locator("#code")).to_have_text("DONE1")
