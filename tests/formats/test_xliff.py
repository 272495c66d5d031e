import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.content import Languages, Translation
from foreword.formats.xliff import XLIFF
from foreword_models.tags import TAG
from tests.benchmarks.texts import DATA
from tests.support.xliff import edited, seen, tags, units, version1, version2

DRAFT = ' state="needs-review-translation"'
SEGMENTED = (
    "<source>One. <g id='1'>Two.</g> Three.</source><seg-source>"
    "<mrk mtype='seg' mid='1'>One.</mrk> <g id='1'><mrk mtype='seg' mid='2'>Two.</mrk></g> "
    "<mrk mtype='seg' mid='3'>Three.</mrk></seg-source>"
)


def unit(content, attributes=""):
    return f'<trans-unit id="1"{attributes}>{content}</trans-unit>'


def segment(content, attributes=""):
    return version2(f'<unit id="1"><segment{attributes}>{content}</segment></unit>')


def test_a_new_target_holds_only_the_new_text_and_both_tags():
    source = '<source><x id="1"/> of <x id="2"/> done</source>'
    data = version1(unit(source + '<target><x id="1"/> aus <x id="2"/> alt</target>'))
    assert seen(units(data)[0].source) == "«p1» of «p2» done"
    target = f'<target{DRAFT}><x id="1"/> von <x id="2"/> fertig</target>'
    assert edited(data, "«p1» von «p2» fertig") == version1(unit(source + target))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_one_edit_changes_nothing_else(encoding):
    text = (
        f"<?xml version='1.0' encoding='{encoding.removesuffix('-sig')}'?>\r\n<!-- ä -->\r\n"
        "<x:xliff xmlns:x='urn:oasis:names:tc:xliff:document:1.1' version='1.1'>"
        "<x:file source-language='en' target-language='de'><x:body>\r\n"
        "<x:trans-unit id='1'>\r\n\t<x:source xml:space='preserve'><![CDATA[R & D]]></x:source>{}"
        "\r\n\t<x:note>&#228;&quot;</x:note></x:trans-unit>\r\n"
        "<x:trans-unit id='2'><x:source>B</x:source><x:target >&apos;</x:target ></x:trans-unit>"
        "</x:body></x:file></x:xliff>"
    )
    data = text.format("").encode(encoding)
    assert edited(data) == edited(data, None, "'") == data
    target = f"\r\n\t<x:target xml:space='preserve'{DRAFT}>F &amp; Ё</x:target>"
    assert edited(data, "F & Ё") == text.format(target).encode(encoding, "xmlcharrefreplace")


@pytest.mark.parametrize(
    ("markup", "text", "shown"),
    [
        ('<g id="1">Note:</g> Unplug it', "«o1»Note:«c1» Unplug it", ['<g id="1">', "</g>"]),
        ('<bpt id="1">&lt;b></bpt>a<ept id="1">&lt;/b></ept>', "«o1»a«c1»", ["<b>", "</b>"]),
        ('<bx id="1" rid="r"/><bx id="2"/>a<ex id="3" rid="r"/>', "«o1»«l2»a«c1»", None),
        ('a <x id="1" ctype="lb"/> <it id="2" pos="open">[</it>', "a «l1» «l2»", None),
        ('<x id="N" equiv-text="{{ n }}"/>x<ph id="2">%d</ph>', "«p1»x«p2»", ["{{ n }}", "%d"]),
        ('Buy <mrk mtype="protected">Acme</mrk>', "Buy «p1»", ["Acme"]),
        ('&lt;b>%s<x id="1"/>a&lt;/b> &#xF101;', "«o1»«p2»«l3»a«c1» «l4»", None),
        ('&lt;a href="<x id="1"/>">a&lt;/a>', '<a href="«p1»">a</a>', None),
        ("5 <unit>kg</unit>", "5 «o1»kg«c1»", ["<unit>", "</unit>"]),
    ],
)
def test_codes_and_placeholders_are_tags(markup, text, shown):
    data = version1(unit(f"<source>{markup}</source>"))
    [read] = units(data)
    assert seen(read.source) == text
    assert shown in (None, list(read.tags.values()))
    source, target = etree.fromstring(edited(data, text)).iter("{*}source", "{*}target")
    target.tag = source.tag
    target.attrib.clear()
    assert etree.tostring(target) == etree.tostring(source)


def test_a_code_keeps_the_form_that_the_target_gave_it():
    source = '<source><ph id="1">en.png</ph> <ph id="2">%s</ph></source>'
    data = version1(unit(source + '<target><ph id="1">de.png</ph></target>'))
    assert b'><ph id="2">%s</ph><ph id="1">de.png</ph></target>' in edited(data, "«p2»«p1»")


@pytest.mark.parametrize(
    ("old", "was", "text", "confirmed", "new"),
    [
        (' state="new"', False, "a", True, ' state="translated"'),
        (' state="final"', True, "a", True, ' state="final"'),
        (' state="final"', True, "b", True, ' state="translated"'),
        (' state="signed-off"', True, "a", False, DRAFT),
        (' state="translated" state-qualifier="exact-match"', True, "b", False, DRAFT),
        ("", False, "", False, ' state="needs-translation"'),
    ],
)
def test_states_in_version_1(old, was, text, confirmed, new):
    data = version1(unit(f"<source>s</source><target{old}>a</target>"))
    assert units(data)[0].confirmed is was
    expected = version1(unit(f"<source>s</source><target{new}>{text}</target>"))
    assert edited(data, text, confirmed=confirmed) == expected


def test_an_edit_withdraws_an_approval():
    data = version1(unit("<source>s</source><target>a</target>", ' approved="yes"'))
    assert units(data)[0].confirmed
    assert not units(edited(data, "b"))[0].confirmed
    assert b'approved="yes"' in edited(data, "b", confirmed=True)


def test_a_segmented_target_is_built_like_its_source():
    data = version1(unit(SEGMENTED + "<note>n</note>"))
    assert [u.source for u in units(data)] == ["One.", "Two.", "Three."]
    target = (
        "<target state=\"needs-translation\"><mrk mtype='seg' mid='1'></mrk> <g id='1'>"
        "<mrk mtype='seg' mid='2'>Zwei.</mrk></g> <mrk mtype='seg' mid='3'></mrk></target>"
    )
    written = edited(data, None, "Zwei.", confirmed=True)
    assert written == version1(unit(SEGMENTED + target + "<note>n</note>"))
    assert all(u.confirmed for u in units(edited(written, "1", "2", "3", confirmed=True)))


@pytest.mark.parametrize("target", ["<target/>", "<target><mrk mtype='seg' mid='2'/></target>"])
def test_missing_segments_are_added_in_order(target):
    written = edited(version1(unit(SEGMENTED + target)), "A.", "B.", "C.")
    assert "".join(etree.fromstring(written).find(".//{*}target").itertext()) == "A. B. C."
    assert [u.target for u in units(written)] == ["A.", "B.", "C."]


def test_a_target_without_segments_is_not_lost():
    [read] = units(version1(unit(SEGMENTED + "<target>Alles.</target>")))
    assert (seen(read.source), read.target) == ("One. «o1»Two.«c1» Three.", "Alles.")


def test_locks_names_and_notes_are_handed_down():
    proposal = '<alt-trans match-quality="85%"><target>Auf</target></alt-trans>'
    inner = unit("<source>Acme</source>") + unit(
        f"<source>Open</source><note>A verb</note>{proposal}", ' translate="yes" resname="open"'
    )
    data = version1(f'<group translate="no" resname="menu"><note>Short!</note>{inner}</group>')
    assert [(u.locked, u.context, u.notes) for u in units(data)] == [
        (True, "menu", ("Short!",)),
        (False, "open", ("A verb", "Short!", "Proposal (85%): Auf")),
    ]
    assert edited(data, "changed") == data


def test_several_files_are_named_and_get_a_target_language():
    body = unit("<source>s</source>")
    files = "".join(
        f'<file original="{name}" source-language="en"><body>{body}</body></file>'
        for name in ("C:\\in\\a.txt", "res/b.txt")
    )
    data = f"<xliff>{files}</xliff>".encode()
    assert [u.file for u in units(data)] == ["a.txt", "res/b.txt"]
    written = edited(data, "x", "y")
    assert written.count(b'target-language="de"') == 2
    with pytest.raises(BadInputError, match=r"target language is de, but .* is fr"):
        units(written.replace(b'"de"', b'"fr"', 1))


def test_version_2_codes_notes_and_proposals():
    [first, second] = units(
        version2(
            '<unit id="1" name="key"><m:matches xmlns:m="urn:m"><m:match ref="#m" similarity="90">'
            "<source>Go</source><target>Los</target></m:match></m:matches>"
            "<notes><note>Hint</note></notes>"
            '<originalData><data id="d">&lt;b></data></originalData>'
            '<segment state="reviewed"><source><pc id="1" dataRefStart="d">a</pc></source>'
            '<target><sc id="1"/>b<ec startRef="1"/></target></segment>'
            "<ignorable><source> </source></ignorable>"
            '<segment><source><mrk id="m" type="term">Go</mrk><cp hex="0001"/></source></segment>'
            "</unit>"
        )
    )
    assert (seen(first.source), seen(first.target)) == ("«o1»a«c1»", "«o1»b«c1»")
    assert (first.tags[tags("«o1»")], first.confirmed, first.context) == ("<b>", True, "key")
    assert (first.notes, second.notes) == (("Hint",), ("Hint", "Proposal (90%): Go → Los"))
    assert (seen(second.source), second.confirmed) == ("Go«l1»", False)


def test_states_in_version_2():
    done = segment("<source>s</source><target>a</target>", ' state="final" subState="x:y"')
    assert edited(done, "a", confirmed=True) == done
    assert edited(done, "b") == segment("<source>s</source><target>b</target>", ' state="initial"')
    new = segment("<source>s</source>").replace(b' trgLang="de"', b"")
    expected = segment("<source>s</source><target>b</target>", ' state="translated"')
    assert edited(new, "b", confirmed=True) == expected


ANY_TARGET = st.lists(
    st.sampled_from(["«o1»", "«c1»", "«o2»", "«c2»", "«o3»", "«c3»", "«p4»", "b", "c ", "&", "]]>"])
).map("".join)


@given(ANY_TARGET)
def test_tags_in_any_order_give_a_valid_target(text):
    codes = '<pc id="1">a</pc><pc id="2">b</pc><sc id="3"/>c<ec startRef="3"/> <ph id="4"/>'
    old = '<mrk id="m" type="term"><pc id="1">b</pc>c </mrk><sm id="s"/>b<em startRef="s"/>'
    written = edited(segment(f"<source>{codes}</source><target>{old}</target>"), text)
    target = etree.fromstring(written).find(".//{*}target")
    assert "".join(target.itertext()) == TAG.sub("", tags(text))
    ids = target.xpath(".//@id")
    assert len(ids) == len(set(ids))
    assert "m" in ids
    names = [etree.QName(node).localname for node in target.iter()]
    assert [name for name in names if name in ("sc", "ec")] in ([], ["sc", "ec"])
    assert [name for name in names if name in ("sm", "em")] == ["sm", "em"]


def test_too_many_segments_are_refused_before_the_rest_is_read(monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_SEGMENTS", 3)
    data = version1(f"{unit('<source>s</source>')}\n" * 10_000)[:-5]
    with pytest.raises(BadInputError, match="Line 4, unit 1: A job may have 3 segments"):
        units(data)


@pytest.mark.parametrize("folder", ["xliff12", "xliff2", "sdlxliff", "mqxliff"])
def test_real_files_take_a_copy_of_each_source(folder):
    paths = sorted((DATA / "files" / folder).glob("*"))
    if not paths:
        pytest.skip("The sample files are missing.")
    for path in paths:
        data = path.read_bytes()
        content = XLIFF.read(data, Languages())
        same = {i: Translation(u.target, u.confirmed) for i, u in enumerate(content.units)}
        assert same
        assert XLIFF.write(data, same, content.languages) == data
        copies = {i: Translation(u.source, True) for i, u in enumerate(content.units)}
        written = XLIFF.write(data, copies, content.languages)
        assert [(u.source, u.target, u.confirmed) for u in units(written)] == [
            (u.source, u.target, u.confirmed) if u.locked else (u.source, u.source, True)
            for u in content.units
        ]
        assert without_targets(written) == without_targets(data)


def without_targets(data):
    root = etree.fromstring(data)
    etree.strip_elements(root, "{*}target")
    etree.strip_attributes(root, "state", "subState", "approved", "conf", "origin", "{*}status")
    return b" ".join(etree.tostring(root).split())
