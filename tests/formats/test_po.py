import gettext
import io
import shutil
import subprocess

import pytest
from hypothesis import given, settings

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.content import Languages, Translation
from foreword.formats.po import PO
from tests.support.text_files import EN_DE, shared_files, sources, spelled, translate, typing

HEADER = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Language: de\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""
BODY = r"""# Check with Anna.
#. Shown on the
#. start page.
#: app.py:3
#, python-format
msgid "Hello %(name)s"
msgstr "Hallo %(name)s"

#, fuzzy, c-format
#| msgid "Opened"
msgctxt "menu"
msgid ""
"Open "
"%s\n"
msgstr ""
"Offen "
"%s\n"

#, c-format
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""

#, fuzzy
#~ msgid "Gone"
#~ msgstr "Weg"

msgid "Say \"caf\303\251\""
msgstr ""
"""
SAMPLE = (HEADER + BODY).encode()
TEMPLATE = rb"""#, fuzzy
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; "
"plural=EXPRESSION;\n"

#, c-format
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""

msgid "Dog"
msgid_plural "Dogs"
msgstr[0] ""
msgstr[1] ""
"""


def checked(data):
    if not shutil.which("msgfmt"):
        pytest.skip("msgfmt is not installed.")
    done = subprocess.run(["msgfmt", "-c", "-o", "-", "-"], input=data, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def compiled(data):
    return gettext.GNUTranslations(io.BytesIO(checked(data)))


def test_messages_are_read_with_their_states_contexts_and_notes():
    content = PO.read(SAMPLE, Languages())
    assert content.languages == ("en", "de")
    assert [(spelled(u.source), spelled(u.target), u.confirmed) for u in content.units] == [
        ("Hello {1}", "Hallo {1}", True),
        ("Open {1}\n", "Offen {1}\n", False),
        ("One file", "", False),
        ("{1} files", "", False),
        ('Say "café"', "", False),
    ]
    contexts = ["app.py:3", "menu", "Form for 1", "Form for 0, 2, 3, 4, 5…", ""]
    assert [unit.context for unit in content.units] == contexts
    assert content.units[0].notes == ("Shown on the\nstart page.", "Check with Anna.")
    assert content.units[1].notes == ('Earlier: msgid "Opened"',)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_after_one_edit_nothing_else_changes(newline, encoding):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    data = saved(HEADER + BODY)
    assert PO.write(data, {}, EN_DE) == data
    expected = BODY.replace('msgstr "Hallo', 'msgstr "Grüß dich,')
    assert translate(PO, data, {0: "Grüß dich, {1}"}) == saved(HEADER + expected)


def test_confirming_takes_away_the_flag_and_the_earlier_source_without_rewrapping():
    expected = SAMPLE.replace(b'#, fuzzy, c-format\n#| msgid "Opened"\n', b"#, c-format\n")
    assert translate(PO, SAMPLE, {1: "Offen {1}\n"}) == expected


def test_a_draft_is_fuzzy():
    written = translate(PO, SAMPLE, {0: "Hallo {1}", 4: "Sag"}, confirmed=False).decode()
    assert "#, fuzzy, python-format\n" in written
    assert '\n\n#, fuzzy\nmsgid "Say' in written
    assert translate(PO, written.encode(), {0: "Hallo {1}", 4: ""}) == SAMPLE


def test_an_entry_is_fuzzy_until_all_its_forms_are_confirmed():
    half = translate(PO, SAMPLE, {2: "Eine Datei"})
    assert b'#, fuzzy, c-format\nmsgid "One file"' in half
    whole = translate(PO, half, {2: "Eine Datei", 3: "{1} Dateien"})
    assert compiled(whole).ngettext("One file", "%d files", 7) == "%d Dateien"


def test_a_template_gets_the_forms_and_the_header_of_its_language():
    russian = Languages("en", "ru")
    assert sources(PO, TEMPLATE, russian) == [*["{1} files"] * 3, "Dog", "Dogs", "Dogs"]
    assert PO.read(TEMPLATE, russian).units[0].context == "Form for 1, 21, 31, 41, 51…"
    written = translate(PO, TEMPLATE, {0: "{1} файл", 1: "{1} файла", 2: "{1} файлов"}, russian)
    assert PO.read(written, Languages()).languages == ("en", "ru")
    assert b"fuzzy" not in written
    assert compiled(written).ngettext("One file", "%d files", 22) == "%d файла"


@pytest.mark.parametrize("header", ["", HEADER.replace("Language: de", "Language: en")])
def test_other_kinds_of_template_are_recognised(header):
    data = header.encode() + TEMPLATE.partition(b"\n\n")[2]
    assert PO.read(data, Languages()).languages == ("en", None)
    written = translate(PO, data, {0: "{1}個"}, Languages("en", "ja-JP"))
    assert compiled(written).ngettext("One file", "%d files", 1) == "%d個"
    assert b'"Language: ja_JP\\n"' in written


def test_a_declared_charset_is_kept_while_the_translation_fits():
    text = HEADER.replace("UTF-8", "ISO-8859-2") + 'msgid "Sun"\nmsgstr "Słońce"\n'
    data = text.encode("iso8859-2")
    assert PO.read(data, EN_DE).units[0].target == "Słońce"
    assert PO.read(text.encode(), EN_DE).units[0].target == "Słońce"
    assert translate(PO, data, {0: "Żar"}) == text.replace("Słońce", "Żar").encode("iso8859-2")
    assert compiled(translate(PO, data, {0: "太陽"})).gettext("Sun") == "太陽"


def test_typed_text_cannot_break_a_format_string_or_its_line_ends():
    result = compiled(translate(PO, SAMPLE, {0: "\n100% %(name)s\n", 1: "{1} zu 5 %"}))
    assert result.gettext("Hello %(name)s") % {"name": "Ann"} == "100% Ann"
    assert result.pgettext("menu", "Open %s\n") == "%s zu 5 %%\n"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(typing('msgid "x"', "#~"))
def test_whatever_is_typed_is_read_back(typed):
    written = PO.write(SAMPLE, {4: Translation(f"a{typed}z", True)}, EN_DE)
    expected = f"a{typed}z".replace("\0", "\ufffd").replace("\4", "\ufffd")
    assert compiled(written).gettext('Say "café"') == expected
    assert sources(PO, written) == sources(PO, SAMPLE)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('msgid "a\nmsgstr ""', "Line 7: a string's closing"),
        ('msgid "a"\n\nmsgid "b"\nmsgstr ""', "Line 9: msgid stands where msgstr"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr[1] ""', r"Line 9: .* where msgstr\[0\]"),
        ('msgid "a"\nmsgstr', "Line 8: msgstr is not followed"),
        ('msgid "a"', "Line 7: the file ends"),
        ('# Note\n"a"', "Line 8: this string has no msgid"),
        ("<<<<<<< HEAD", "Line 7: this is neither"),
    ],
)
def test_damage_is_refused_with_its_line(body, message):
    with pytest.raises(BadInputError, match=message):
        PO.read((HEADER + body).encode(), EN_DE)


@pytest.mark.parametrize(
    "rule", [b"2; plural=n/0", b"2; plural=n", b"999; plural=0", b"2; plural=x"]
)
def test_an_impossible_plural_rule_is_refused(rule):
    with pytest.raises(BadInputError, match=r"Line 1: .*Plural-Forms"):
        PO.read(SAMPLE.replace(b"2; plural=(n != 1)", rule), EN_DE)


def test_too_many_messages_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_SEGMENTS", 4)
    with pytest.raises(BadInputError, match="may have 4 segments"):
        PO.read(SAMPLE, EN_DE)


def test_real_catalogues_take_copies_of_their_sources():
    for path in shared_files("files/po/*.po", "translation/software/*.po"):
        data = path.read_bytes()
        if path.name == "msgctxt_notes.po":
            with pytest.raises(BadInputError, match="Line 1: this string has no msgid"):
                PO.read(data, EN_DE)
            continue
        units = PO.read(data, EN_DE).units
        same = {i: Translation(u.target, u.confirmed) for i, u in enumerate(units) if u.target}
        assert PO.write(data, same, EN_DE) == data
        copies = {place: Translation(unit.source, True) for place, unit in enumerate(units)}
        written = PO.write(data, copies, EN_DE)
        assert [u.target for u in PO.read(written, EN_DE).units] == [u.source for u in units]
        checked(written)
