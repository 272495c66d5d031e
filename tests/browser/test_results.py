"""From a file of ratings to its results, as an experimenter goes."""

from playwright.sync_api import expect

from tests.browser.pages import follow, violations
from tests.support.results import as_file, planted


def test_an_uploaded_file_becomes_results_that_can_be_explored_by_keyboard(server, context):
    page = context.new_page()
    page.goto(server.link)
    page.goto(f"{server.url}/studies")
    file = {"name": "pilot.csv", "mimeType": "text/csv", "buffer": as_file(*planted(0, 1.5))}
    page.get_by_label("File of ratings").set_input_files(file)
    page.get_by_label("What it holds").select_option("scales")
    follow(page.get_by_role("button", name="Aggregate"), "Enter")
    expect(page.locator(".claim").first).to_contain_text("points higher with b than with a")

    method = page.get_by_role("combobox", name="Method")
    method.focus()
    method.select_option("dawid-skene")
    expect(page.locator("#ambiguous")).to_contain_text("uncalibrated posterior")
    expect(method).to_be_focused()
    page.get_by_role("button", name="Next items").press("Enter")
    expect(page.locator("#ambiguous")).to_contain_text("11 to 20 of")
    expect(page.get_by_role("button", name="Next items")).to_be_focused()
    page.locator("#raters summary").first.press("Enter")
    expect(page.locator("#raters caption").first).to_be_visible()
    assert violations(page, ("serious", "critical")) == []
