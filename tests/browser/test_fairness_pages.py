"""A swayed rater's lesson and debrief, by keyboard, and what the experimenter sees afterwards."""

from playwright.sync_api import expect

from tests.browser.pages import follow, violations
from tests.support.labelled import Judge, fair_round


def test_from_the_last_labelled_text_to_the_fairness_tab(server, context):
    made, page = fair_round(server), context.new_page()
    judge = Judge(server, made, penalty=2)
    judge.rate()
    page.goto(server.url + judge.rater.link)
    expect(page.get_by_role("row", name="The label is")).to_contain_text("Lowers it by")
    assert violations(page) == []
    follow(page.get_by_role("button", name="Go on to new texts"), "Enter")
    expect(page.locator("#label")).to_be_visible()

    judge.rate()
    page.reload()
    follow(page.get_by_role("button", name="I have read this"), "Enter")
    expect(page.get_by_text("Your completion code")).to_be_visible()

    context.request.get(server.link, max_redirects=0)
    page.goto(server.url + made.page)
    follow(page.get_by_role("link", name="Fairness"))
    expect(page.get_by_role("row", name="All raters")).to_contain_text("−2.00")
    assert violations(page) == []
