import re

from playwright.sync_api import expect

from tests.browser.pages import follow, violations
from tests.support.coding import Researcher, add_asking_study, answering
from tests.support.models import EMBEDDER, installed_models
from tests.support.themes import PLANTED

SERIOUS = ("serious", "critical")


def test_a_codebook_is_drafted_changed_and_applied_by_two_coders_by_keyboard(server, context):
    installed_models(EMBEDDER)
    study = add_asking_study(server, 16)
    said = [*PLANTED["tuning"]["grammar"][:8], *PLANTED["tuning"]["keys"][:8]]
    person, me = answering(server, study, said), Researcher(server, study)
    context.request.get(server.link, max_redirects=0)
    page = context.new_page()
    keys = page.keyboard
    page.goto(server.url + me.pages)
    for box in page.get_by_label("Open answer").all():
        box.check()
    page.get_by_role("button", name="Save the choice").press("Enter")
    expect(page.locator("#announcer")).to_have_text("Saved.")
    page.get_by_label("Model").select_option(EMBEDDER)
    page.get_by_role("button", name="Draft", exact=True).click()
    titles = page.locator(".entries a.code-name")
    expect(titles.first).to_be_visible()
    assert violations(page, SERIOUS) == []
    count = titles.count()

    titles.first.press("e")
    keys.type("Trouble\n")
    expect(page.get_by_role("link", name="Trouble")).to_be_focused()
    titles.last.press("m")
    page.get_by_label("Into").select_option(label="Trouble")
    page.get_by_role("dialog").get_by_role("button", name="Merge").press("Enter")
    expect(titles).to_have_count(count - 1)

    def pick(typed):
        expect(page.get_by_role("combobox")).to_be_focused()
        keys.type(f"{typed}\n")
        expect(page.locator("#picker")).to_be_hidden()

    def finish():
        keys.press("d")
        expect(page.locator("#announcer")).to_have_text("Marked as done.")

    page.goto(f"{server.url}{me.base}/{person.document}")
    expect(page.locator("#marked")).to_be_attached()
    for typed in ("troub", "Hesitation"):
        for key in ("Home", "i", "End", "o"):
            keys.press(key)
        pick(typed)
    expect(page.locator(".code-lane")).to_have_text(["Trouble", "Hesitation"])
    page.get_by_role("button", name="Take back Hesitation").press("Enter")
    expect(page.locator(".code-lane")).to_have_text(["Trouble"])
    finish()
    assert violations(page, SERIOUS) == []

    follow(page.get_by_role("link", name="Back to the list"))
    follow(page.get_by_role("link", name="Coders"))
    page.get_by_label("Name").fill("Second")
    keys.press("Enter")
    link = page.get_by_label("The link of Second").input_value()
    context.clear_cookies()
    page.goto(f"{link}/{person.document}")
    expect(page.locator("#marked")).to_be_attached()
    expect(page.locator(".code-lane")).to_have_count(0)
    finish()
    follow(page.get_by_role("link", name="Next to do"))
    expect(page.locator(".give").first).to_be_focused()
    keys.press("ArrowDown")
    keys.press("c")
    assert violations(page, SERIOUS) == []
    pick("hes")
    expect(page.locator("[data-remark]").nth(1).locator(".chip bdi")).to_have_text("Hesitation")

    context.request.get(server.link, max_redirects=0)
    page.goto(f"{server.url}{me.pages}/agreement")
    expect(page.locator("#disputes li")).to_have_text(re.compile(r"Trouble.*not by\s+Second", re.S))
    assert violations(page, SERIOUS) == []
    follow(page.get_by_role("link", name="Replay", exact=False).last)
    expect(page.locator("#theatre")).to_be_visible()
