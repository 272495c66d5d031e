import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from foreword_models.tags import TAG
from tests.support.xliff import MQ, SDL, edited, seen, tags, units, version1

COMMENTS = (
    '<sdl:doc-info><sdl:cmt-defs><sdl:cmt-def id="c"><sdl:Comments><sdl:Comment user="Ann">Why?'
    "</sdl:Comment></sdl:Comments></sdl:cmt-def></sdl:cmt-defs></sdl:doc-info>"
)
TAG_DEFS = (
    '<header><sdl:tag-defs><sdl:tag id="5"><sdl:bpt>&lt;b></sdl:bpt><sdl:ept>&lt;/b></sdl:ept>'
    "</sdl:tag></sdl:tag-defs></header>"
)
STRUCTURE = '<trans-unit id="s" translate="no"><source><x id="9"/></source></trans-unit>'
SPELLINGS = {
    "[+": '<mrk mtype="x-sdl-added" sdl:revid="a">',
    "[-": '<mrk mtype="x-sdl-deleted" sdl:revid="d">',
    "[?": '<mrk mtype="x-sdl-comment" sdl:cid="c">',
    "]": "</mrk>",
    "(": '<g id="5">',
    ")": "</g>",
}


def trados(target, status=' conf="Draft" origin="interactive"', source="a (b)", before=STRUCTURE):
    source, target = (
        re.sub("|".join(map(re.escape, SPELLINGS)), lambda found: SPELLINGS[found[0]], text)
        for text in (source, target)
    )
    mark = '<mrk mtype="seg" mid="7_x0020_a">{}</mrk>'
    unit = (
        f'<trans-unit id="u"><source>{source}</source><seg-source>{mark.format(source)}'
        f"</seg-source><target>{mark.format(target)}</target>"
        f'<sdl:seg-defs><sdl:seg id="7 a"{status}/></sdl:seg-defs></trans-unit>'
    )
    return version1(before + unit, SDL, COMMENTS, TAG_DEFS)


def memoq(source, target, status="PartiallyEdited", attributes="", after=""):
    content = f"<source>{source}</source><target>{target}</target>{after}"
    return version1(
        f'<trans-unit id="1" mq:status="{status}"{attributes}>{content}</trans-unit>', MQ
    )


def test_trados_shows_codes_and_comments_but_no_deletion_or_structure():
    [unit] = units(trados("[-old ][+new] [?(text)]", ' conf="ApprovedSignOff" locked="true"'))
    assert (seen(unit.target), list(unit.tags.values())) == ("new «o1»text«c1»", ["<b>", "</b>"])
    assert (unit.notes, unit.confirmed, unit.locked) == (("Ann: Why?",), True, True)


@pytest.mark.parametrize(
    ("text", "confirmed", "status"),
    [
        ("x", True, ' conf="ApprovedTranslation" origin="tm" percent="90"'),
        ("x", False, ' conf="Draft" origin="tm" percent="90"'),
        ("y", True, ' conf="Translated" origin="interactive" percent="90"'),
        ("", False, ' origin="interactive" percent="90"'),
    ],
)
def test_trados_statuses(text, confirmed, status):
    data = trados("x", ' conf="ApprovedTranslation" origin="tm" percent="90"')
    assert edited(data, text, confirmed=confirmed) == trados(text, status)


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        ("a [-b][+c d] e", "a c d e f", "a [-b][+c d] e f"),
        ("a [+c d] e", "a c mine d e", "a [+c ]mine [+d] e"),
        ("a [+word]", "a words", "a [+word]s"),
        ("a [-b][+c] e", "a mine e", "a [-b]mine e"),
        ("a [?b c] d", "a x y z d", "a [?x y z] d"),
        ("a [?b] d", "a  d", "[?a  d]"),
        ("[?a b]", "a b c", "[?a b c]"),
        ("[+a (b)] c", "a «o1»b«c1» d", "[+a (b)] d"),
        ("[+a b] c", "a «o1»b c«c1»", "[+a ]([+b] c)"),
        ("%s [+x] &lt;", "«p2» x < y", "%s [+x] &lt; y"),
        ("{n[+am]e} a", "«p2» b", "[+{name}] b"),
        ("[+猫が]好き", "猫が大好き", "[+猫が]大好き"),
    ],
)
def test_comments_and_tracked_changes_follow_an_edit(old, text, new):
    assert edited(trados(old), text) == trados(new)


@given(st.lists(st.sampled_from(["«o1»", "«c1»", "a", "b", "c", "d", " ", "<"])).map("".join))
def test_any_edit_keeps_its_text_the_comment_and_the_deletion(text):
    written = edited(trados("[?a [-(gone)][+(b) c]] [+d]"), text)
    [unit] = units(written)
    assert TAG.sub("", unit.target) == TAG.sub("", tags(text))
    assert unit.notes == ("Ann: Why?",)
    assert written.count(b"gone") == 1


def test_each_use_of_locked_text_gets_a_unit_of_its_own():
    lock = '<trans-unit id="lockTU_1" translate="no"><source>Acme</source></trans-unit>'
    data = trados("", source='Buy <x id="locked1" xid="lockTU_1"/>', before=lock)
    assert list(units(data)[0].tags.values()) == ["Acme"]
    written = edited(data, "«p1» kaufen")
    root = etree.fromstring(written)
    reference = root.find(".//{*}target//{*}x").get("xid")
    assert reference != "lockTU_1"
    assert root.findtext(f".//{{*}}trans-unit[@id='{reference}']/{{*}}source") == "Acme"
    assert seen(units(written)[0].target) == "«p1» kaufen"
    assert edited(written, "«p1» holen") == written.replace(b"kaufen", b"holen")


def test_memoq_statuses_locks_and_comments():
    comments = (
        '<note>Check</note><mq:comments><mq:comment creatoruser="Bo">Check</mq:comment>'
        '<mq:comment deleted="true">Gone</mq:comment></mq:comments>'
    )
    [unit] = units(memoq("s", "t", "Proofread", ' mq:locked="locked"', comments))
    assert (unit.confirmed, unit.locked, unit.notes) == (True, True, ("Bo: Check",))
    data = memoq("s", "t", "Proofread")
    assert edited(data, "t", confirmed=True) == data
    assert edited(data, "u", confirmed=True) == memoq("s", "u", "ManuallyConfirmed")
    assert edited(data, "u") == memoq("s", "u", "PartiallyEdited")
    assert edited(data, "") == memoq("s", "", "NotStarted")


def test_memoq_codes_are_known_by_their_content():
    data = memoq('<ph id="1">%s</ph> <ph id="2">%d</ph>', '<ph id="1">%d</ph>')
    assert seen(units(data)[0].target) == "«p2»"
    assert b'<target><ph id="2">%d</ph><ph id="1">%s</ph></target>' in edited(data, "«p2»«p1»")


def test_memoq_ranges_and_tracked_changes_follow_an_edit():
    start, end = (f'<mrk mtype="x-mq-range" mq:type="{side}"/>' for side in ("start", "end"))
    deleted = '<mrk mtype="x-mq-tc" mq:tctype="del">old</mrk>'
    data = memoq("s", f"{deleted}a {start}b{end} c")
    assert units(data)[0].target == "a b c"
    assert edited(data, "a new c") == memoq("s", f"{deleted}a {start}new{end} c")


def test_memoq_shows_what_a_regular_expression_made_a_tag():
    code = '<ph id="1">&lt;mq:rxt displaytext="{0}" val="{0}" /&gt;</ph>'
    [unit] = units(memoq(f"{code.format('%s')} a{code.format('&amp;lt;br&amp;gt;')}", ""))
    assert (seen(unit.source), list(unit.tags.values())) == ("«p1» a«l2»", ["%s", "<br>"])
