"""An experimenter reads the maps of viewpoints and of importance."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import follow, violations
from tests.support.cues import CASES
from tests.support.models import T5
from tests.support.raters import Rater
from tests.support.rating import add_round
from tests.support.tastes import choices, two_tastes


def uploaded_pairs(server):
    names = [*(f"Title {n}" for n in range(7)), "<b>The odd one</b>"]
    rows = [f"{names[a]},{names[b]},W{by}" for a, b, by in choices(two_tastes(8, 14, 5, 0), 0)]
    file = {"file": ("titles.csv", "\n".join(["winner,loser,worker", *rows]))}
    return server.http.post("/api/rating-uploads", files=file).raise_for_status().json()


def marked_round(server, cases):
    """Two raters mark each cue."""
    items = [{"source": case.source, "text": case.text, "focus": case.focus} for case in cases]
    languages = {"source_lang": "en", "target_lang": "fr"}
    made = add_round(server, "importance", items, order=languages, repeat_share=0)
    cues = {case.source: case.cue for case in cases}
    for _ in range(2):
        state = (rater := Rater(server, made.link).read()).state()
        while turn := state.get("next"):
            start, end = cues[source := turn["screen"]["source"]["text"]]
            mark = {"criterion": "word", "label": source[start:end], "side": "source"}
            sent = rater.send(turn, marks=[mark | {"start": start, "end": end}])
            state = sent.raise_for_status().json()
    return made


@pytest.mark.long
def test_a_minoritys_favourite_and_an_overlooked_cue_are_found(server, context):
    page, pairs = context.new_page(), uploaded_pairs(server)
    context.request.get(server.link, max_redirects=0)
    page.goto(server.url + pairs["page"])
    follow(page.get_by_role("link", name="Viewpoints", exact=True))
    expect(page.locator(".finding")).to_contain_text("top 4 would drop the best from V2")
    listed = page.get_by_role("group", name="Shortlist").get_by_role("row").nth(2)
    expect(listed).to_contain_text("<b>The odd one</b>")
    expect(listed).to_contain_text("5 of 19 raters")
    page.locator(".viewpoint-map .listed", has_text="The odd one").press("Enter")
    expect(page.locator("tr:target")).to_contain_text("The odd one")
    assert violations(page) == []
    query = """SELECT name, raters, (SELECT count(*) FROM viewpoint_raters), priority > 0
        FROM shortlists JOIN viewpoint_items USING (item) JOIN rating_items USING (item)
        WHERE viewpoint = 2"""
    assert server.sql(query, pairs["study"]) == [["<b>The odd one</b>", 5, 19, True]]

    made = marked_round(server, [CASES[0], next(case for case in CASES if "Anna" in case.source)])
    page.goto(server.url + made.page)
    page.get_by_role("link", name="Importance", exact=True).click()
    expect(page.locator(".finding")).to_contain_text("in 1 of 2 sentences")
    expect(page.locator(".sentences > li").first.locator(".overlooked")).to_contain_text("Anna")
    expect(page.locator("caption")).to_contain_text(T5)
    assert violations(page) == []
