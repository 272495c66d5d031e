"""A glossary and a preset, from their sharer to a colleague's editor."""

from playwright.sync_api import expect

from tests.browser.pages import follow, violations
from tests.support.accounts import invite, member
from tests.support.sharing import imported, vote

TERMS = "en,fr,fr forbidden,note\ncontract,contrat,deal,In law\nfee,frais,,\n"


def is_sound(page):
    width = page.viewport_size["width"]
    return violations(page) == [] and page.evaluate("document.documentElement.scrollWidth") <= width


def test_sharing_voting_rating_and_applying_by_keyboard(context, server):
    page, colleagues = context.new_page(), [member(server) for _ in range(2)]
    page.goto(invite(server)["link"])
    follow(page.get_by_role("button"))
    csrf = page.evaluate("JSON.parse(document.body.getAttribute('hx-headers:inherited'))")

    def post(path, **body):
        return context.request.post(f"{server.url}/api/{path}", headers=csrf, **body).json()["id"]

    file = {"name": "Law <b>.csv", "mimeType": "text/csv", "buffer": TERMS.encode()}
    post("glossaries/import", multipart={"file": file})
    page.reload()
    follow(page.get_by_role("link", name="Share Law <b>.csv"), "Enter")
    expect(page.get_by_role("main")).to_contain_text("all of Law <b>.csv: 2 entries")
    follow(page.get_by_label("Name"), "Enter")
    share = {"id": page.url.rpartition("/")[2]}

    vote(colleagues[0], share, "levy", "l'<i>impôt", note="As in the statute")
    page.get_by_label("English term").fill("Levy")
    page.get_by_label("French translation").fill("taxe")
    follow(page.locator(":focus"), "Enter")
    terms = page.get_by_role("region", name="Terms", exact=True)
    expect(terms).to_contain_text("Disputed")
    terms.get_by_role("button", name="Vote: l'<i>impôt for levy").press("Enter")
    expect(page.locator(":focus")).to_have_text("Voted")
    expect(terms).to_contain_text("which is 1 newcomer’s vote")
    page.keyboard.press("Enter")
    expect(page.locator(":focus")).to_have_text("Vote")
    assert is_sound(page)

    languages = {"kind": "translation", "source_lang": "en", "target_lang": "fr"}
    job = post("documents", data={**languages, "source": ["A levy."], "assist": {"mode": "off"}})
    settings = {"document_kind": "translation", "assist": {"mode": "off", "address": "formal"}}
    preset = colleagues[0].ask("POST", "/api/shares", name=f"Formal {job}", **settings)
    vote(colleagues[1], share, "levy", "l'<i>impôt")
    page.goto(f"{server.url}/documents/{job}")
    expect(page.locator("#standing")).not_to_have_text("Connecting")
    page.get_by_role("button", name="Add term").click()
    page.get_by_label("English", exact=True).fill("levy")
    page.get_by_label("French", exact=True).fill("l'<i>impôt")
    page.get_by_role("button", name="Propose in Law <b>").press("Enter")
    expect(page.locator("#terms")).to_contain_text("l'<i>impôt")
    page.get_by_role("button", name="Assistant").click()
    page.get_by_label("A preset from the team").select_option(label=preset["name"])
    page.get_by_role("button", name="Apply it").press("Enter")
    expect(page.get_by_label("Address the reader")).to_have_value("formal")

    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 720})
    glossary = imported(colleagues[1], TERMS)
    theirs = colleagues[1].ask("POST", "/api/shares", name=f"Tax {job}", collection=glossary)
    page.goto(f"{server.url}/team")
    expect(page.get_by_role("region", name="Recommended for you")).to_be_visible()
    assert is_sound(page)
    follow(page.get_by_role("region", name="Glossaries").get_by_role("link", name=theirs["name"]))
    page.get_by_role("button", name="Attach to My documents").press("Enter")
    expect(page.locator(":focus")).to_have_text("Attached to My documents")
    page.get_by_label("Your comment").fill("<script>Good</script>")
    page.get_by_role("button", name="4 stars").press("Enter")
    expect(page.get_by_role("main")).to_contain_text("4.0 of 5 from 1 rating")
    page.get_by_label("Your comment").press("Control+Enter")
    expect(page.locator("li .said").last).to_have_text("<script>Good</script>")
    expect(page.get_by_label("Your comment")).to_have_value("")
    assert is_sound(page)
    page.goto(server.url)
    follow(page.get_by_role("button", name=f"Detach {theirs['name']}"), "Enter")
    follow(page.get_by_role("link", name="Shared with the team"), "Enter")
    page.once("dialog", lambda dialog: dialog.accept())
    follow(page.get_by_role("button", name="Stop sharing"), "Enter")
    expect(page.get_by_role("region", name="Glossaries")).not_to_contain_text("Law <b>")
