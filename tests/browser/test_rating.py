"""The raters' screens, by keyboard, mouse and touch."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import follow, violations
from tests.support.raters import Rater
from tests.support.rating import add_round, texts

MARKUP = '<img src="x"> & <b>bold</b>'


@pytest.fixture(scope="module")
def study(server):
    return add_round(server).study


def at_desk(context, server, made):
    page = context.new_page()
    page.goto(server.url + Rater(server, made.link).read().link)
    expect(page.locator("#count")).to_contain_text("1 of")
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def finish(page):
    press(page, "Enter")
    expect(page.locator("#code")).to_be_visible()


def marks(server, *rounds):
    ids = [made.id for made in rounds]
    return server.sql(
        f"""SELECT criterion, label, side, start_offset, end_offset FROM rating_marks
        WHERE round_id IN {ids} ORDER BY list_position({ids}, round_id), turn, mark""",
        rounds[0].study,
    )


def test_a_rater_goes_through_slips_and_mishaps_and_each_answer_is_stored_once(
    server, study, context
):
    test = {"text": MARKUP, "source": "A", "role": "qualification", "answer": "1"}
    made = add_round(server, items=[*texts(4, "a"), test], study=study)
    page = context.new_page()
    page.goto(server.url + made.link)
    assert not violations(page)
    follow(page.get_by_label("Your first language"), "Enter")
    follow(page.get_by_role("button", name="I have read this"), "Enter")
    count, message = page.locator("#count"), page.locator("#message")
    expect(page.locator("#text")).to_have_text(MARKUP)
    press(page, "1 Enter")
    expect(message).to_have_text("“Fluency” has no answer yet.")
    press(page, "1 Enter Enter")
    expect(page.locator("#verdict")).to_have_text("That is right")
    expect(page.locator("#onward")).to_be_enabled()
    press(page, "Enter")

    # Keys that are still held answer nothing of the next item.
    expect(count).to_contain_text("2 of")
    press(page, "2 Backspace 3")
    page.keyboard.down("4")
    page.keyboard.down("Enter")
    expect(count).to_contain_text("3 of")
    for key in ("4", "4", "Enter"):
        page.keyboard.down(key)
    expect(page.locator("#task :checked")).to_have_count(0)
    expect(message).to_be_empty()
    page.keyboard.up("4")
    page.keyboard.up("Enter")

    # A reload keeps half an answer, and delivers one that met a dropped connection.
    press(page, "5 c s Enter g")
    expect(page.locator("#guidelines")).to_be_visible()
    page.reload()
    expect(page.locator("#comment")).to_have_value("s")
    assert not violations(page)
    page.route("**/answers", lambda route: route.abort())
    press(page, "2 Enter")
    expect(message).to_contain_text("keeps trying")
    address = page.url
    page.close()
    page = context.new_page()
    page.goto(address)
    expect(page.locator("#count")).to_contain_text("4 of")

    second = context.new_page()
    second.goto(address)
    second.route(address, lambda route: route.abort())  # Or it would catch up by itself.
    press(page, "s 2 Enter")
    expect(page.locator("#count")).to_contain_text("5 of")
    press(second, "1 1 Enter")
    expect(second.locator("#message")).to_contain_text("first answer stands")
    for option in page.get_by_role("radio", name="Excellent").all():
        option.click()
    finish(page)
    assert page.evaluate("localStorage.length") == 0
    rows = server.sql(
        f"""SELECT string_agg(label, '' ORDER BY mark), comment
        FROM judgements LEFT JOIN rating_marks USING (round_id, rater, turn)
        WHERE round_id = '{made.id}' GROUP BY turn, comment ORDER BY turn""",
        study,
    )
    skip = [None, "The text is broken or missing"]
    assert rows == [["11", None], ["34", None], ["52", "s"], skip, ["55", None]]


def test_errors_are_marked_at_their_code_points(server, study, context):
    item = {"source": "😀 قال الولد شيئا", "text": "👩‍👩‍👧 猫が好き, they said"}
    made = add_round(server, "mqm", [item], study)
    page = at_desk(context, server, made)
    press(page, "Enter")
    expect(page.locator("#message")).to_contain_text("Mark an error")
    press(page, "n ArrowRight Shift+ArrowRight 1 1 Enter")
    expect(page.locator("#message")).to_contain_text("Finish marking")
    press(page, "1 Shift+ArrowRight 2 1 2")  # The second overlaps the first.
    expect(page.locator("#text .twice")).to_have_text("が")
    press(page, "End l ArrowRight Shift+ArrowRight 2 2 2 l Home 2 3 2 Backspace")
    press(page, "o ArrowLeft ArrowLeft 1 2 1")
    page.locator("#text span", has_text="they").drag_to(page.locator("#text span").last)
    for name in ("Style", "Minor:"):
        page.get_by_role("button", name=name).click()
    assert not violations(page)
    finish(page)
    assert marks(server, made) == [
        ["Accuracy/Omission", "major", "source", 6, 11],
        ["Accuracy/Mistranslation", "major", "text", 6, 8],
        ["Fluency/Grammar", "minor", "text", 7, 9],
        ["Style/Awkward", "minor", "text", 12, 21],
        ["Fluency/Spelling", "minor", "text", 18, 20],
    ]


def test_pairs_facts_and_words_that_matter(server, study, context, clock):
    pair = [{"source": "A", "text": f"The {colour} cat"} for colour in ("red", "old")]
    paired = add_round(server, "pairwise", pair, study)
    page = at_desk(context, server, paired)
    press(page, "d 2 3")
    assert sorted(page.locator("#texts:not(.plain) mark").all_inner_texts()) == ["old", "red"]
    finish(page)

    item = {"text": "A cat", "facts": ["It is a cat.", "It is red.", MARKUP]}
    facts = add_round(server, "facts", [item], study)
    page = at_desk(context, server, facts)
    press(page, "1 1")  # No time passes between the two.
    expect(page.locator("#task legend:visible")).to_have_text(["Fact 2 of 3 It is red."])
    page.get_by_role("radio", name="contradicts").dblclick()
    expect(page.locator("#task legend:visible")).to_contain_text([MARKUP])
    expect(page.locator("#task :checked")).to_have_count(2)
    press(page, "3")
    clock.resume()
    assert not violations(page)
    finish(page)

    item = {"source": "😀 猫が not here", "text": "😀 pas [[ici]]"}
    words = add_round(server, "importance", [item], study)
    page = at_desk(context, server, words)
    expect(page.locator("#text mark")).to_have_text("ici")
    press(page, "Shift+ArrowRight Space Space End Space")
    page.locator("#source span", has_text="not").click()
    assert not violations(page)
    finish(page)
    assert [row[1::2] for row in marks(server, paired, facts, words)] == [
        *([label, None] for label in ("second", "tie", "supported", "contradicted", "missing")),
        *(["猫", 2], ["not", 5], ["here", 9]),
    ]


def test_a_label_of_fair_guidance_stands_beside_its_text(server, study, context):
    made = add_round(server, items=texts(24, "a"), study=study, labels=["<i>machine", "<i>human"])
    page = at_desk(context, server, made)
    for turn in range(2, 40):
        if page.locator("#label").is_visible():
            break
        press(page, "3 3 Enter")
        expect(page.locator("#count")).to_contain_text(f"{turn} of")
    assert page.locator("#label").inner_text() in ("<i>machine", "<i>human")


def test_a_finger_marks_a_long_text_on_a_narrow_screen(server, study, browser):
    item = {"source": "Short", "text": "word " * 600 + "first second third"}
    made = add_round(server, "mqm", [item], study)
    with browser.new_context(viewport={"width": 340, "height": 640}, has_touch=True) as phone:
        page = at_desk(phone, server, made)
        expect(page.get_by_role("button", name="Send")).to_be_in_viewport()
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        for word in ("first", "third"):
            page.locator("#text").get_by_text(word).tap()
        for name in ("Other", "Major"):
            page.get_by_role("button", name=name).tap()
        assert page.evaluate("document.documentElement.scrollWidth") == 340
        page.get_by_role("button", name="Send").tap()
        expect(page.locator("#code")).to_be_visible()
    assert marks(server, made) == [["Other", "major", "text", 3000, 3018]]
