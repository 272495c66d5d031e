"""A translator's work in the browser."""

import json
import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.editor import Editor, Wire
from tests.browser.pages import follow, until
from tests.support.client import Client
from tests.support.models import T5
from tests.support.samples import EN_FR, tmx, xliff

OFF = {"mode": "off"}
PAY = ("Payment is due within 30 days.", "Le règlement est exigible sous 30 jours.")
TAGGED = '<source><g id="1">Note:</g> Unplug it; then wait a minute.</source>'


@pytest.fixture
def project():
    return str(uuid.uuid4())


def texts(editor):
    editor.saved()
    return [segment["text"] for segment in editor.server.segments(editor.document)]


def file(name, text):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}


def test_a_job_from_upload_to_download(server, context, project):
    page = context.new_page()
    page.goto(server.link)
    page.get_by_text("+ New project").click()
    page.locator("#new-project input").fill(project)
    follow(page.locator(":focus"), "Enter")
    expect(page.locator("h1")).to_have_text(project)
    for kind, upload in (
        ("memory", file("m.tmx", tmx([PAY]))),
        ("glossary", file("g.csv", "en,fr\nday,jour")),
    ):
        page.get_by_text(f"+ Add a {kind}").click()
        page.locator(f"#new-{kind} [type=file]").set_input_files(upload)
        follow(page.locator(f"#new-{kind} .primary"))
        expect(page.locator(".references", has_text=upload["name"])).to_contain_text("1 entry")

    page.get_by_role("button", name="New translation").click()
    page.locator("#new-translation [type=file]").set_input_files(file("bad.xlf", "<xliff><file>"))
    page.get_by_text("Start translating").click()
    expect(page.locator("#new-translation .notice")).to_contain_text("bad.xlf")
    job = file("terms.md", f"# Terms\n\n{PAY[0].replace('30', '90')}\n")
    page.locator("#new-translation [type=file]").set_input_files(job)
    page.get_by_text("Start translating").click()
    page.wait_for_url(re.compile("/documents/"))
    editor = Editor(page, server, page.url.rpartition("/")[2])

    editor.type("Conditions")
    editor.press("Control+Enter")
    expect(page.locator("#matches del")).to_have_text("30")
    expect(page.locator("#matches ins")).to_have_text("90")
    expect(page.locator(".source .term")).to_have_text("days")
    editor.press("Alt+1", "Control+Enter")
    expect(page.locator(".open .warnings")).to_contain_text("90")
    assert editor.runs(1) == [("memory", PAY[1])]
    editor.agrees_with_server_and_replay(1)
    editor.press(*["ArrowLeft"] * 8, "Backspace", "9", "Control+Enter")
    expect(page.locator(".open .warnings")).to_be_empty()
    expect(page.locator("#counts")).to_contain_text("2 of 2 confirmed · 7 of 7 source words")
    editor.saved()
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "terms.fr.md"
    assert (
        download.value.path().read_text("utf-8")
        == f"# Conditions\n\n{PAY[1].replace('30', '90')}\n"
    )


def test_confirming_the_last_segment_leads_back_to_one_that_was_passed_over(server, open_editor):
    editor = open_editor(server, server.create(["One.", "Two."], mode="off"))
    editor.press("Control+ArrowDown")
    editor.type("Deux.")
    editor.press("Control+Enter")
    editor.type("Un.")
    editor.press("Control+Enter")
    expect(editor.page.locator("#announcer")).to_have_text("Every segment is confirmed.")
    with editor.page.expect_download() as download:
        editor.page.click("#download-word")
    assert download.value.suggested_filename.endswith(".fr.docx")
    assert [each["text"] for each in server.segments(editor.document)] == ["Un.", "Deux."]


def test_tags_are_chips_that_come_with_suggestions_or_by_key(server, open_editor, project):
    assist = {"model": T5, "scope": "sentence"}
    document = server.imported("a.xlf", xliff(TAGGED, TAGGED), project=project, assist=assist)
    editor = open_editor(server, document)
    expect(editor.page.locator(".open .source .chip")).to_have_count(2)
    editor.suggests("minute")
    expect(editor.grey.locator(".chip")).to_have_count(2)
    editor.press("Shift+Enter", "Control+ArrowDown", "Alt+t")
    editor.type("NB")
    editor.press("Alt+t", "Alt+t", "Backspace", "Alt+t")
    editor.saved()
    first, second = re.findall("<target.*?>(.*?)</target>", server.exported(document).decode())
    assert re.fullmatch(r'<g id="1">\w+ ?:</g> .*minute\.', first)
    assert second == '<g id="1">NB</g>'


def test_tags_move_within_their_paragraph_and_words_keep_their_origins(server, open_editor):
    document = server.imported("a.md", "See **this** page. Second.\n\nThird.", assist=OFF, **EN_FR)
    editor = open_editor(server, document)
    editor.type("Un ")
    editor.press("Alt+t", "g", "Alt+t", "Control+a", "Control+x", "Control+ArrowDown", "Control+v")
    expect(editor.content.locator(".chip")).to_have_count(2)
    editor.press("Control+ArrowDown", "Control+v")
    assert editor.runs(2) == [("human", "Un g")]
    editor.agrees_with_server_and_replay(2)


def test_a_download_never_lacks_what_the_page_shows(server, context, open_editor):
    wire = Wire(context)
    editor = open_editor(server, server.create(["Hello."], mode="off"))
    wire.cut(down=True)
    editor.type("Bonjour.")
    expect(editor.standing).to_have_text("Offline")
    editor.page.click("#download")
    expect(editor.page.locator(".remark")).to_contain_text("would lack your latest text")
    wire.cut()
    editor.saved()
    with editor.page.expect_download() as download:
        editor.page.click("#download")
    assert download.value.path().read_text() == "Bonjour.\n"


def test_arabic_with_tags_reads_from_the_right(server, context, open_editor, project):
    wire = Wire(context)
    entry = 'msgid "Open <b>{name}</b> now"\nmsgstr "%s"\n'
    header = 'msgid ""\nmsgstr "Language: ar\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
    po = header + entry % "افتح <b>{name}</b> الآن" + '\nmsgctxt "again"\n' + entry % ""
    editor = open_editor(server, server.imported("a.po", po, project=project))

    def lefts(selector):
        return editor.page.locator(selector).evaluate(
            """(root) => {
                const walker = document.createTreeWalker(root), found = [];
                for (let node; (node = walker.nextNode()); ) {
                    const range = document.createRange();
                    range.selectNode(node);
                    if (node.className === "chip" || node.data?.trim())
                        found.push(range.getBoundingClientRect().left);
                }
                return found;
            }"""
        )

    expect(editor.grey.locator(".chip")).to_have_count(3)
    places = [lefts(".cm-content .grey"), lefts("#matches .old-target")]

    # No model writes Arabic here, so the answer is given a second row on its way.
    wire.holding = True
    editor.press("Control+.")
    answers = until(editor.page, lambda: [held for held in wire.held if '"done":true' in held[1]])
    answer = json.loads(answers[-1][1])
    answer |= {"as_list": True, "alternatives": [{"text": answer["text"], "confidence": 0.1}]}
    wire.held.append((answers[-1][0], json.dumps(answer)))
    wire.release()
    places.append(lefts("#alternative-1"))
    editor.press("Shift+Enter")
    for found in [*places, lefts(".cm-line"), lefts(".segment:not(.open) .target")]:
        assert len(found) == 5
        assert found == sorted(found, reverse=True)


def test_joining_and_splitting_by_hand(server, open_editor):
    source = 'Am 3. Mai sagte sie: "Geh. Sofort." und ging. Dann kam er.'
    document = server.imported("a.txt", source, source_lang="de", target_lang="en", assist=OFF)
    editor = open_editor(server, document)
    sources = editor.page.locator(".source")
    editor.type("She left. He came.")
    while sources.count() > 1:
        editor.press("Alt+j")
    expect(sources).to_have_text([source])
    editor.press(*["ArrowLeft"] * len(" He came."))
    editor.page.locator("[data-word]", has_text="Dann").click()
    editor.page.get_by_role("option", name="Split the segment before this word").click()
    expect(sources).to_have_text([source.removesuffix(" Dann kam er."), "Dann kam er."])
    editor.type("!")
    editor.press("Control+z", "Control+z", "Control+z")
    assert texts(editor) == ["She left. He came."]
    editor.press(*["ArrowLeft"] * len("He came."), "Alt+s", *["ArrowRight"] * 9)
    editor.page.get_by_role("option", name="Split the segment").wait_for()
    editor.press("Enter", "Alt+j", "Control+z")
    assert texts(editor) == ["She left. ", "He came."]
    editor.reload()
    expect(sources).to_have_count(2)
    assert server.exported(document) == b"She left. He came."


def test_reading_aids(server, open_editor, project):
    document = server.create(["The children read a small book."], project=project, model=T5)
    editor = open_editor(server, document)
    page, menu = editor.page, editor.page.locator("#word-menu li:visible")
    editor.type("Les enfants")
    expect(page.locator(".covered")).to_have_count(2)
    editor.press("Alt+o")
    expect(page.locator(".covered")).to_have_text(["The", "children"])
    page.locator("[data-word]", has_text="book").hover()
    expect(menu.first).to_have_text("livre")
    editor.press("Alt+s")
    expect(page.locator("[data-word][aria-current]")).to_have_text("read")
    editor.press("ArrowRight", "ArrowRight")
    expect(menu.first).to_have_text("petit")
    editor.press("Enter")
    assert editor.runs() == [("human", "Les enfants"), ("model", " petit")]
    editor.press(*["ArrowLeft"] * 8, "Control+.")
    other = menu.first.inner_text()
    editor.press("Enter")
    assert texts(editor) == [f"Les {other} petit"] != ["Les enfants petit"]
    editor.agrees_with_server_and_replay()


def test_a_misspelt_word_is_marked_and_corrected(server, open_editor):
    editor = open_editor(server, server.create(["Le train de Xylo."], ("fr", "en"), mode="off"))
    editor.type("Xylo will recieve it")
    expect(editor.page.locator(".misspelt")).to_have_text(["recieve"])
    editor.page.locator(".misspelt").hover()
    editor.page.locator("#word-menu li", has_text=re.compile("^receive$")).click()
    assert texts(editor) == ["Xylo will receive it"]
    expect(editor.page.locator("#panel summary")).to_have_text("French to English")
    editor = open_editor(server, server.create(["Hello"], ("en", "tlh"), mode="off"))
    expect(editor.page.locator("#panel summary")).to_contain_text("without a spelling check")


def test_filter_find_and_replace_in_a_long_job(server, open_editor, project):
    def unit(number):
        word = "chien" if number % 1000 else "chat"
        return f"<source>Line {number}</source><target>Le {word} {number}</target>"

    locked = ("<source>Cat</source><target>Le chat</target>", ' translate="no"')
    job = xliff(*map(unit, range(3000)), locked, "<source>Last</source>")
    editor = open_editor(server, server.imported("a.xlf", job, project=project, assist=OFF))
    page, numbers = editor.page, editor.page.locator(".segment .number")
    assert numbers.count() < 100
    editor.press("Control+f")
    editor.type("CHAT")
    expect(numbers).to_have_text(["1", "1001", "2001", "3001"])
    page.get_by_label("Replace with").fill("félin")
    page.get_by_text("Replace all").click()
    assert texts(editor)[::1000] == ["Le félin 0", "Le félin 1000", "Le félin 2000", "Le chat"]
    page.get_by_label("Find").fill("")
    page.get_by_label("Show", exact=True).select_option("untranslated")
    expect(numbers).to_have_text(["3002"])
    page.get_by_label("Go to segment").fill("3001")
    editor.press("Enter")
    expect(page.locator(".open .number")).to_have_text("3001")
    editor.press("Control+z")
    assert texts(editor)[:3000:1000] == ["Le chat 0", "Le chat 1000", "Le chat 2000"]
    page.mouse.wheel(0, 10**6)
    expect(numbers.last).to_have_text("3002")
    assert numbers.count() < 150


def test_concordance_and_adding_a_term(server, open_editor, project):
    server.imported("m.tmx", tmx([PAY]), "memories", project=project)
    editor = open_editor(server, server.create(["Late payment"], project=project, mode="off"))
    page = editor.page
    editor.type("Retard de")
    page.locator(".open .source").focus()  # Or the editor may take the selection back.
    page.locator("[data-word]", has_text="payment").select_text()
    editor.press("Alt+k")
    expect(page.locator("#concordance [data-hit]")).to_have_text("Payment")
    editor.press("Escape", "Alt+g")
    page.locator("#new-term [name=source]").fill("payment")
    page.locator("#new-term [name=target]").fill("règlement")
    editor.press("Enter")
    page.locator("#terms button", has_text="règlement").click()
    assert editor.runs() == [("human", "Retard de"), ("memory", " règlement")]
    page.get_by_role("button", name="Count").click()
    expect(page.locator("#bands tr", has_text="No match")).to_have_text("No match1212")
    page.goto(server.url + page.get_attribute(".back", "href"))
    follow(page.get_by_text("Terms added while translating"))
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete payment").click()
    expect(page.get_by_text("règlement")).to_have_count(0)
    with Client(server, editor.document) as client:
        assert client.look_up("matches")["terms"] == []
