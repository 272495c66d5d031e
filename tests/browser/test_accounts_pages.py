"""An owner and a writer, who take turns at one browser."""

import uuid

from playwright.sync_api import expect

from tests.browser.editor import Editor
from tests.browser.pages import follow, violations
from tests.support.accounts import Browser


def check(page):
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_an_invitation_to_removal_and_no_unsaved_text_is_lost(server, context):
    name, page = f"Translator <{uuid.uuid4().hex[:6]}>", context.new_page()
    page.set_viewport_size({"width": 340, "height": 720})
    secret, navigation = page.locator("#secret"), page.get_by_role("navigation", name="Main")

    page.goto(server.link)
    follow(navigation.get_by_role("link", name="People"))
    page.get_by_role("textbox", name="Name").fill(name)
    page.keyboard.press("Enter")
    expect(secret).to_be_focused()
    page.goto(secret.input_value())
    expect(page.get_by_text("This browser is signed in as")).to_be_visible()
    follow(page.get_by_role("button", name="Join"), "Enter")
    expect(navigation.get_by_role("link")).to_have_text(["Documents", "Team", "Policy", "SQL"])

    follow(page.get_by_role("link", name=f"Account: {name}"))
    page.get_by_label("What the token is for").fill("A script")
    page.keyboard.press("Enter")
    expect(secret).to_be_focused()
    check(page)
    program = Browser(server)
    program.headers["Authorization"] = f"Bearer {secret.input_value()}"
    document = program.draft()

    def lose_events(socket):
        far_end = socket.connect_to_server()
        socket.on_message(lambda message: '"seq"' in message or far_end.send(message))

    tab = context.new_page()
    tab.route_web_socket(lambda _: True, lose_events)
    editor = Editor(tab, server, document)
    editor.insert("Not delivered")
    expect(editor.standing).to_have_text("Saving")
    page.goto(server.link)
    expect(editor.standing).to_have_text("Signed out")
    page.evaluate("import('/static/pages.js').then(() => {})")  # Its clean-up has ended.
    tab.close()

    page.goto(f"{server.url}/people")
    page.get_by_role("textbox", name="Name").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Choose another name")
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name=f"New link for {name}").press("Enter")
    expect(secret).to_be_focused()
    check(page)
    page.goto(secret.input_value())
    follow(page.get_by_role("button", name="Sign in"))
    expect(Editor(page, server, document).content).to_have_text("Not delivered")

    page.goto(server.link)
    page.goto(f"{server.url}/people")
    page.get_by_role("button", name=f"Remove {name}").click()
    page.get_by_role("checkbox", name="Erase all that they wrote").check()
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"{name} has been removed.")).to_be_focused()
    assert program.get("/api/account").status_code == 401

    page.goto(f"{server.url}/account")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Sign out this browser").click()
    expect(page.get_by_text("You are not signed in")).to_be_visible()
    expect(page.get_by_role("link")).to_have_count(0)
