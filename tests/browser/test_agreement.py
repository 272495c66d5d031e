"""For any run of edits, accepts, undos and lost connections, browser, server and replay agree."""

import random

import pytest
from playwright.sync_api import expect

from tests.browser.editor import Wire
from tests.browser.pages import follow
from tests.support.client import Client
from tests.support.models import SMOLLM, T5
from tests.support.server import eventually

KEYS = [
    *("Backspace", "Delete", "ArrowLeft", "Home", "End", "Enter", "Control+Backspace"),
    *("Shift+ArrowLeft", "Control+Shift+ArrowLeft", "Control+Shift+ArrowLeft"),
    *(
        "Control+x",
        "Control+c",
        "Control+v",
        "Control+v",
        "Control+z",
        "Control+z",
        "Control+Shift+Z",
    ),
]


def has_nothing_to_say(editor):
    answer = editor.answered()
    return not (answer["text"] or answer["hurried"])


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.long) for n in (2, 3))])
def test_a_random_run(server, open_editor, context, seed):
    chance, wire = random.Random(seed), Wire(context)
    source = ["The cat sleeps on the table.", "It is raining."] if seed % 2 else None
    editor = open_editor(
        server, server.create(source, model=T5 if source else SMOLLM, scope="phrase")
    )
    keys = KEYS + (["Control+ArrowUp", "Control+ArrowDown", "Control+i"] if source else [])
    for _ in range(100):
        match chance.choices(
            ["key", "type", "accept", "hold", "cut", "reload"], [12, 6, 2, 1, 1, 0.4]
        )[0]:
            case "key":
                editor.press(chance.choice(keys))
            case "type":
                editor.insert(chance.choice(["le ", "the ", "c", "😀", "é ", "مرحبا "]))
            case "accept":
                wire.release()
                key = chance.choice(["Tab", "Shift+Enter"])
                editor.press("Control+End")
                editor.insert(" ")
                eventually(lambda: editor.grey.count() or has_nothing_to_say(editor))
                if editor.grey.count():
                    editor.press(key)
                editor.content.focus()
            case "hold":
                wire.holding = True
            case "cut":
                wire.cut()
            case "reload":
                wire.cut()
                editor.reload()
    wire.cut()
    segment = int(editor.page.locator(".open .number").inner_text()) - 1 if source else 0
    editor.agrees_with_server_and_replay(segment)
    changes = editor.events("type, origins", "origins IS NOT NULL")
    assert not [origins for _, origins in changes if "u" in origins]
    assert "accept" in dict(changes)
    assert editor.page.locator(".undelivered").count() == 0
    eventually(lambda: editor.stored_in_browser() == 0)


def test_a_second_tab_takes_over_and_the_first_can_take_it_back(server, open_editor):
    first = open_editor(server, server.create(mode="off"))
    first.type("one")
    first.saved()
    second = open_editor(server, first.document)
    expect(first.standing).to_have_text("Open elsewhere")
    first.type("ignored")
    expect(first.content).to_have_text("one")
    second.type(" two")
    second.saved()
    first.page.get_by_role("button", name="Continue here").click()
    expect(first.content).to_have_text("one two")
    expect(second.standing).to_have_text("Open elsewhere")


def test_text_that_cannot_be_delivered_is_offered_back(own_server, open_editor):
    server = own_server
    editor = open_editor(server, server.create(mode="off"))
    wire = Wire(editor.page)
    editor.reload()
    editor.type("shared")
    editor.saved()
    wire.cut(down=True)
    editor.type(" and minw")
    editor.press("Backspace", "e")
    with Client(server, editor.document) as other:
        other.edit(0, "theirs, ")
        other.acknowledged()
    wire.cut()
    offered = editor.page.locator(".undelivered textarea")
    expect(offered).to_have_value(" and mine")
    expect(editor.content).to_have_text("theirs, shared")
    editor.reload()
    expect(offered).to_have_value(" and mine")
    editor.type("!")
    assert editor.runs() == [("human", "theirs, shared!")]

    editor.page.goto(server.url)
    editor.page.on("dialog", lambda dialog: dialog.accept())
    assert editor.stored_in_browser("undelivered") == 1
    follow(editor.page.get_by_role("button", name="Delete Untitled"))
    expect(editor.page.get_by_text("Nothing here yet")).to_be_visible()
    eventually(lambda: editor.stored_in_browser("undelivered") == editor.stored_in_browser() == 0)
