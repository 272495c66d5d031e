"""Pages that are ahead of a server which has been restored from a backup."""

from playwright.sync_api import expect

from tests.browser.editor import Editor
from tests.support.server import Server, eventually


def test_a_page_that_is_ahead_offers_its_text_back_and_goes_on(tmp_path, context):
    with Server(tmp_path / "data", tmp_path / "models") as server:
        context.request.get(server.link, max_redirects=0)
        idle, closed = (
            Editor(context.new_page(), server, server.create(text="Kept.\n", mode="off"))
            for _ in "ab"
        )
        assert server.cli("backup", tmp_path / "backup.zip").returncode == 0
        for editor in (idle, closed):
            editor.insert("Saved since")
            editor.saved()
        server.stop()
        closed.insert(", and unsent")
        eventually(closed.stored_in_browser)
        closed.page.close()
        assert server.cli("restore", tmp_path / "backup.zip").returncode == 0
        server.start()

        reopened = Editor(context.new_page(), server, closed.document)
        for editor, lost in ((idle, "Saved since"), (reopened, ", and unsent")):
            expect(editor.page.locator(".undelivered textarea")).to_have_value(lost)
            editor.reload()
            expect(editor.page.locator(".undelivered textarea")).to_have_value(lost)
            editor.press("Control+End")
            editor.insert("On")
            eventually(lambda it=editor: it.runs() == [("imported", "Kept.\n"), ("human", "On")])
