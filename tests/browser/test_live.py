"""A wizard and a participant, each at their own page."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import violations
from tests.support.models import T5
from tests.support.studies import add_study
from tests.support.watching import THANKS


@pytest.mark.long
def test_a_wizard_rehearses_in_a_preview_takes_notes_and_switches_by_hand(context, server):
    oz = {"model": T5, "wizard": True, "show_confidence": True, "script": ["mille fois", "encore"]}
    study = add_study(
        server,
        design={"kind": "within", "switch": "hand", "condition_order": "fixed"},
        conditions={"oz": oz, "alone": {"mode": "off"}},
        tasks={"thanks": THANKS},
    )
    start = server.http.post(f"/studies/{study}/preview").headers["location"]
    study += "~preview"
    guest, live = context.new_page(), context.new_page()
    guest.goto(server.url + start)
    guest.get_by_label("I agree to take part").check()
    guest.get_by_role("button", name="Take part").click()
    guest.get_by_role("button", name="Start").click()
    expect(guest.locator(".cm-content")).to_be_focused()
    grey, fate = guest.locator(".cm-content .grey"), live.locator("#fates li").first
    guest.keyboard.type("Merci b")

    live.goto(server.link)
    live.goto(f"{server.url}/studies/{study}/live")
    expect(live.locator(".live-card .typing")).to_have_text("Merci b")
    live.locator("#attention").get_by_role("link", name="P1").click()
    expect(live.locator("#words")).to_be_focused()
    expect(live.locator("#picks-model")).to_contain_text("beaucoup")
    live.keyboard.type("bien")
    expect(live.locator("#now mark")).to_have_text("ien")
    live.keyboard.press("Enter")
    expect(grey).to_have_text("ien")
    expect(grey).to_have_attribute("data-confidence", "70%")
    expect(fate).to_have_text("Shown bien")
    guest.keyboard.press("Tab")
    expect(fate).to_have_text("Taken bien")

    guest.keyboard.press("Control+.")
    expect(live.locator("#desk")).to_contain_text("They are asking")
    live.keyboard.press("Alt+4")
    expect(grey).to_have_text(" mille fois")
    guest.keyboard.press("Escape")
    expect(fate).to_have_text("Dismissed mille fois")
    expect(live.locator("#whole-text [data-origin=wizard]")).to_have_text("ien")

    live.keyboard.press("Alt+n")
    live.keyboard.type("Frow")
    live.reload()
    live.locator("#new-note textarea").press("End")
    live.keyboard.type("ns")
    live.keyboard.press("Control+Enter")
    note = live.locator("#taken-notes textarea")
    expect(note).to_have_value("Frowns")
    note.fill("Frowns twice")
    with live.expect_response("**/live/notes*"):
        live.locator("#taken-notes").dispatch_event("stale")
    expect(live.locator("#taken-notes [data-saving]")).to_have_text("Saved")
    expect(note).to_be_focused()
    assert server.http.get(f"/api/studies/{study}/notes").json()[0]["text"] == "Frowns twice"
    assert violations(live) == []

    live.get_by_role("button", name="alone").click()
    expect(live.locator("#say")).to_be_hidden()
    expect(live.locator(".live-card strong")).to_have_text("alone")
