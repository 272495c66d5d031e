"""An experimenter makes a rating round on its page, and looks after it."""

from playwright.sync_api import expect

from tests.browser.pages import follow, violations
from tests.support.raters import Rater

TABLE = "Text;Source;System;Author\r\n" + "".join(
    f"Der Fluss Nummer {n} ist gar nicht tief, sagt {who}.;River {n} is not deep.;{who};{who}\r\n"
    for n in range(3)
    for who in ("Jörg", "Mia")
)


def test_a_round_is_made_from_a_table_and_looked_after(server, context):
    page = context.new_page()
    context.request.get(server.link, max_redirects=0)
    page.goto(f"{server.url}/studies")
    follow(page.get_by_role("link", name="Make a rating round"))
    page.get_by_label("Title").fill("Rivers")
    page.get_by_label("Name", exact=True).first.fill("Meaning")
    page.get_by_role("radio", name="Errors (MQM)").check()
    expect(page.get_by_label("Name", exact=True).first).to_have_value("Accuracy/Mistranslation")
    page.get_by_role("radio", name="Scales").check()
    page.get_by_label("Spoiled copies to mix in").fill("1")
    page.get_by_label("Language of the sources").fill("en")
    page.get_by_label("Language of the texts").fill("de")
    upload = {"name": "rivers.csv", "mimeType": "text/csv"}
    page.get_by_label("CSV or Excel").set_input_files(upload | {"buffer": b"id,words\n1,Hallo"})
    page.get_by_role("button", name="Make the round").click()
    expect(page.locator(".problem")).to_contain_text("needs a column called text")
    assert violations(page) == []
    page.get_by_label("CSV or Excel").set_input_files(upload | {"buffer": TABLE.encode("cp1252")})
    follow(page.get_by_role("button", name="Make the round"))
    api = page.url.replace(server.url, "/api")
    scheme = server.http.get(api).json()["scheme"]
    assert [criterion["name"] for criterion in scheme["criteria"]] == ["Meaning", "Fluency"]

    rater = Rater(server, page.locator("#link").input_value().removeprefix(server.url)).read()
    rater.choose(rater.state()["next"], 0)
    page.get_by_role("button", name="Make personal links").click()
    follow(page.get_by_role("button", name="Make them"))
    expect(page.get_by_role("row", name="R2 Jörg")).to_contain_text("invited")
    page.get_by_text("More for R1").click()
    page.get_by_role("button", name="Exclude").click()
    page.get_by_label("Grounds").fill("Too quick")
    follow(page.get_by_label("Grounds"), "Enter")
    expect(page.get_by_role("row", name="R1")).to_contain_text("Excluded: Too quick")
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("at least").fill("3")
    follow(page.get_by_role("button", name="Save"))
    follow(page.get_by_role("button", name="Close the round"))
    found = server.http.get(api).json()
    assert (found["is_open"], found["scheme"]) == (False, scheme | {"min_raters": 3})
    assert violations(page) == []

    follow(page.get_by_role("link", name="Items", exact=True))
    expect(page.get_by_role("row", name="spoiled")).to_contain_text("machine-made")
    page.get_by_text("More for 2", exact=True).click()
    assert violations(page) == []
    follow(page.get_by_role("link", name="Make it an example"))
    page.get_by_label("How it should be judged").fill("A name is no error.")
    assert violations(page) == []
    follow(page.get_by_role("button", name="Save as version 2"))
    expect(page.get_by_role("blockquote")).to_contain_text("From version 2: A name is no error.")
    follow(page.get_by_role("link", name="Progress"))
    follow(page.get_by_role("button", name="Preview as a rater"))
    expect(page.locator("main")).to_contain_text("A name is no error.")
