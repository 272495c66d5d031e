"""The list of trained versions, consent for the team, and what the editor says of a retirement."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import follow, violations
from tests.support.accounts import member
from tests.support.studies import Guest, add_study
from tests.support.trained import SOURCE, new_project, train, training_server


@pytest.fixture(scope="module")
def server(tmp_path_factory, shelf):
    with training_server(tmp_path_factory.mktemp("trained"), shelf) as running:
        yield running


def test_a_member_gives_a_project_uses_the_teams_model_and_takes_it_back(
    server, context, open_editor
):
    member(server)
    project, document = new_project(server.http)
    editor = open_editor(server, document).page
    page, asked = context.new_page(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.goto(f"{server.url}/team")
    follow(page.get_by_role("link", name="give it a project"))
    expect(page.get_by_text("Given", exact=True)).to_have_count(0)
    follow(page.get_by_role("listitem").filter(has_not_text="My documents").get_by_role("button"))
    assert "repeat its words to your colleagues" in asked.pop()
    assert violations(page) == []

    train(server.http, project=project, end="refuse")
    own, ours = train(server.http, project=project), train(server.http, team=True)
    versions = f"{server.url}/test/versions?project={project}"
    page.goto(versions)
    for label in (f"Use {own['id']}", f"Go back from {own['id']}", f"Use {own['id']}"):
        follow(page.get_by_role("button", name=label))
    follow(page.get_by_role("button", name=f"Use {ours['id']}"))
    expect(page.locator("[data-state=used]")).to_contain_text(ours["name"])
    editor.evaluate("dispatchEvent(new Event('focus'))")
    expect(editor.locator("#model")).to_contain_text(ours["id"])

    page.goto(f"{server.url}/team/consent")
    follow(page.get_by_role("button", name="Take back"))
    assert "will be retired and erased" in asked.pop()
    page.goto(versions)
    expect(page.get_by_role("status")).to_contain_text(f"now uses {own['id']}")
    assert violations(page) == []
    editor.evaluate("dispatchEvent(new Event('focus'))")
    expect(editor.locator("#model")).to_contain_text("withdrew their consent")
    editor.get_by_role("button", name="Understood").click()
    expect(editor.locator("#model")).to_have_text(own["id"])


def test_a_participant_is_told_when_the_studys_model_is_retired(server, context):
    project, source = new_project(server.http)
    conditions = {"a": {"model": train(server.http, project=project)["name"]}}
    tasks = {"one": {"source": SOURCE, "source_lang": "en", "target_lang": "fr"}}
    study = add_study(server, conditions=conditions, tasks=tasks, design={"kind": "between"})
    guest = Guest(server, study).consent().enter().complete()
    page = context.new_page()
    page.goto(server.url + guest.link)
    expect(page.locator("#standing")).to_have_text("Saved")
    server.http.delete(f"/api/documents/{source}").raise_for_status()
    expect(page.get_by_text("The study has had to stop")).to_be_visible()
    page.reload()
    expect(page.get_by_text("What you have done is saved")).to_be_visible()
    assert "trained" not in page.content()
