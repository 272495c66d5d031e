"""Stating a rule in a comment, deciding on proposed rules, and translating in order."""

from playwright.sync_api import expect

from tests.browser.pages import follow, violations
from tests.support.client import Client
from tests.support.models import T5

THANKS = "Thank you very much for your help."


def test_a_comment_becomes_a_rule_by_keyboard_and_only_if_understood(server, open_editor, clock):
    sources = ["Switch on your computer.", "I repair your computer.", "I repair your laptop."]
    document = server.create(sources, project="Commented", model=T5, scope="word", learn=False)
    editor = open_editor(server, document)
    editor.type("Allumez votre ")
    editor.suggests("ordinateur")
    editor.press("Alt+b", "Alt+b", "Tab")
    clock.resume()
    editor.type("It is always wrong")
    dialog = editor.page.get_by_role("dialog", name="A bad suggestion")
    expect(dialog).to_contain_text("No rule was understood")
    expect(dialog.get_by_label("Make it a rule")).not_to_be_checked()
    editor.press("Control+a")
    editor.type("Here it is always outil")
    rule = "write “outil” for “ordinateur” where the source has “computer”."
    expect(dialog).to_contain_text(f"Understood: {rule}")
    assert not violations(editor.page)
    editor.press("Enter")
    editor.announces(f"Rule added: {rule}")
    for rest in ("outil", "ordinateur"):
        editor.ready()
        editor.press("Control+ArrowDown")
        editor.type("Je répare votre ")
        expect(editor.grey).to_have_text(rest)


def test_train_it_in_starts_a_run_that_goes_with_its_rule(server, context):
    sources = ["The computer is new.", "I sold the computer.", "We sold the furniture."]
    document = server.create(sources, project="Trained in", model=T5)
    project = server.http.get(f"/api/documents/{document}").json()["project_id"]
    rule = {"project": project, "write": "appareil", "for": "ordinateur"}
    server.http.post("/api/rules", json=rule).raise_for_status()
    page, learned = context.new_page(), f"{server.url}/projects/{project}/learned"
    page.on("dialog", lambda dialog: "will be retired" in dialog.message and dialog.accept())
    page.goto(server.link)
    page.goto(learned)
    follow(page.get_by_role("button", name="Train it in"))
    expect(page.locator(".run")).to_contain_text("trained/t5-small-en-fr")
    training = page.url
    page.goto(learned)
    follow(page.get_by_role("button", name="Delete the rule"))
    page.goto(training)
    expect(page.locator("[data-state=retired]")).to_contain_text("a rule that it learned")


def post_edit(server, document, changes):
    with Client(server, document) as client:
        for segment in range(len(client.state["segments"])):
            draft = client.answer(client.caret(0, segment))
            text = draft["text"]
            client.accept(0, text, draft["id"], segment, cause="draft", t=9000 * segment)
            later = 9000 * segment + 5000  # A draft that was not read counts for little.
            for old, new in changes.items():
                if (start := text.find(old)) >= 0:
                    client.edit(start, new, start + len(old), segment, t=later)
                    text = text.replace(old, new, 1)
            client.send("confirm", segment=segment, t=later)
        client.acknowledged()


def test_proposed_rules_are_approved_or_rejected_for_good(server, context):
    sources = [
        f"{who} {what}."
        for who in ("I sell", "We need", "He repairs")
        for what in ("a computer", "a car")
    ]
    document = server.create(
        sources, project="Habits", model=T5, mode="post-edit", learn=False, learn_document=False
    )
    post_edit(server, document, {"ordinateur": "<b>PC", "voiture": "automobile"})
    project = server.http.get(f"/api/documents/{document}").json()["project_id"]
    page = context.new_page()
    page.goto(server.link)
    page.goto(f"{server.url}/projects/{project}")
    follow(page.get_by_role("link", name="Proposed rules"))
    computer, car = (
        page.get_by_role("listitem").filter(has_text=x) for x in ("ordinateur", "voiture")
    )
    expect(car).to_contain_text(
        "You changed “voiture” to “automobile” 3 times of 3 where the source had “car”."
    )
    assert not violations(page)
    computer.get_by_role("button", name="Reject").press("Enter")
    expect(computer).to_contain_text("Rejected: Write “<b>PC”")
    page.keyboard.press("Tab")
    expect(car.get_by_role("link").first).to_be_focused()
    car.get_by_role("button", name="Approve").press("Enter")
    expect(car).to_contain_text("Approved")
    [rule] = server.http.get("/api/rules", params={"project": project}).json()
    assert (rule["write"], rule["for"], rule["source"]) == ("automobile", "voiture", "car")
    server.http.delete(f"/api/rules/{rule['id']}")
    assert server.http.get(f"/api/training/projects/{project}/proposed-rules").json() == []


def test_the_list_of_what_to_translate_first_leads_into_the_editor(server, open_editor):
    sources = [
        THANKS,
        "Inspect the <gasket> daily.",
        "Tighten the flange gasket.",
        "Flanges corrode.",
    ]
    document = server.create(sources, project="Ordered", model=T5)
    editor = open_editor(server, document)
    page = editor.page
    page.get_by_role("button", name="Assistant").click()
    follow(page.get_by_role("link", name="What to translate first"))
    first = page.get_by_role("listitem").first
    expect(first).to_contain_text("Segment 3 · the model is")
    expect(page.get_by_role("main")).to_contain_text("<gasket>")
    assert not violations(page)
    follow(first.get_by_role("link"), "Enter")
    editor.ready()
    editor.type("Serrez la bride.")
    editor.press("Control+Enter")
    editor.saved()
    path = f"/api/training/documents/{document}/order"
    assert sorted(each["id"] for each in server.http.get(path).json()["segments"]) == [1, 3]
    assert "from 1 to" in server.http.get(path, params={"count": 0}).json()["detail"]
    assert server.http.get(path.replace(document, server.create(text="A"))).status_code == 400
