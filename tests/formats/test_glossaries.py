from datetime import date
from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.content import Languages, Variant
from foreword.formats.tbx import read_tbx, write_tbx
from foreword.formats.term_tables import read_csv, read_xlsx, write_csv, write_xlsx
from tests.benchmarks.texts import DATA

UNNAMED, EN_FR = Languages(), Languages("en", "fr")
FORMATS = [(read_tbx, write_tbx), (read_csv, write_csv), (read_xlsx, write_xlsx)]
MARTIF = """<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif><text><body><termEntry>
  <descripGrp><descrip type="definition">A binding
      promise</descrip></descripGrp>
  <langSet xml:lang="EN-gb"><tig><term>con<hi>tract</hi></term></tig></langSet>
  <langSet xml:lang="fr">
    <ntig><termGrp><term>deal</term>
      <termNote type="normativeAuthorization">deprecatedTerm</termNote></termGrp></ntig>
    <tig><term>contrat</term><note>m.</note>
      <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
  </langSet>
</termEntry></body></text></martif>""".encode("utf-16")
DCT = b"""<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:m="urn:min"><text><body><conceptEntry>
  <m:definition>A binding promise</m:definition>
  <langSec xml:lang="en-GB"><termSec><term>contract</term></termSec></langSec>
  <langSec xml:lang="fr"><termSec><term>contrat</term><note>m.</note></termSec>
    <termSec><term>deal</term>
      <m:administrativeStatus>supersededTerm-admn-sts</m:administrativeStatus></termSec></langSec>
</conceptEntry></body></text></tbx>"""


def brief(variants):
    return " ".join(f"{v.entry}{v.lang}{'!' if v.forbidden else ':'}{v.text}" for v in variants)


def workbook(**sheets):
    book, output = Workbook(), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize("data", [MARTIF, DCT], ids=["martif", "dct"])
def test_tbx_gives_terms_notes_and_what_is_forbidden(data):
    assert read_tbx(data, UNNAMED) == [
        Variant(0, "en-GB", "contract", note="A binding promise"),
        Variant(0, "fr", "contrat", note="A binding promise\nm."),
        Variant(0, "fr", "deal", note="A binding promise", forbidden=True),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "en,fr\nsummer,été",
        "EN; FR\r\n\r\n;\r\nsummer; été\r\n",
        "sep=|\nEnglish|FRENCH\nsummer|été",
        "Anglais\tFrançais\nsummer\tété",
        "Our terms\nClient:,Acme\n\n,Term (en),French translation\n,summer,été",
        "Made by,Ann,2024\nEnglish,French\nsummer,été\nEnglish,French",
        "ID,en,fr,Source\nT1,summer,été,a dictionary",
        "stringID,sourceLang,targetLang,sourceString,targetString\n7,en,fr,summer,été",
        "Concept ID,Language,Term\n7,English,summer\n7,French,été",
        "Source (EN),Target (FR)\nsummer,été",
        "summer,été,EN,FR",
        "E_ID|E_DOMAINS|L_CODE|T_TERM\n1|time|en|summer\n1|time|fr|été",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_names_its_languages(table, encoding):
    assert brief(read_csv(table.encode(encoding), UNNAMED)) == "0en:summer 0fr:été"


@pytest.mark.parametrize(
    "table",
    [
        "Source,Target\nsummer,été",
        "Source language,Target language\nsummer,été",
        "Term,Translation,Comment\nsummer,été,hot",
        "summer\tété\ta note",
        "Our terms\n\n1,summer,été",
    ],
)
def test_a_table_that_names_none_needs_to_be_told(table):
    assert brief(read_csv(table.encode(), EN_FR)) == "0en:summer 0fr:été"
    with pytest.raises(BadInputError, match="source and target languages"):
        read_csv(table.encode(), UNNAMED)


@pytest.mark.parametrize(
    ("heading", "lang"),
    [
        ("pt_br", "pt-BR"),
        ("Portuguese (Brazil)", "pt-BR"),
        ("Brazilian Portuguese", "pt-BR"),
        ("French (fr-CA)", "fr-CA"),
        ("Chinese (Simplified)", "zh-Hans"),
        ("hi-IN", "hi-IN"),
        ("es-419", "es-419"),
        ("DEU", "de"),
        ("Deutsch (neu)", "de"),
        ("日本語", "ja"),
        ("id", "id"),
        ("No", "no"),
    ],
)
def test_a_heading_names_a_language(heading, lang):
    assert read_csv(f"en,{heading}\na,b".encode(), UNNAMED)[1].lang == lang


@pytest.mark.parametrize(
    ("table", "terms"),
    [
        ("en,fr,Synonym,Do not use\na,b,c,d", "0en:a 0fr:b 0fr:c 0fr!d"),
        ("Forbidden,en,fr\nd,a,b", "0fr!d 0en:a 0fr:b"),
        ("en,fr,Forbidden\na,b,yes\na,c,no", "0en:a 0fr!b 1en:a 1fr:c"),
        ("en,fr,Status\na,b,Deprecated\na,c,approved", "0en:a 0fr!b 1en:a 1fr:c"),
        ("en,fr,Term_Info,fr,Term_Info\na,b,NonTerm;Exact,c,", "0en:a 0fr!b 0fr:c"),
        ("CID,en,TID,fr,TID,forbidden\nx,a,1,b,2,true\nx,,,c,3,false", "0en:a 0fr!b 0fr:c"),
        ("a,b,EN,FR\nc,d,EN,DE", "0en:a 0fr:b 1en:c 1de:d"),
        ("yes,oui\nis,es\nno,non", "0en:yes 0fr:oui 1en:is 1fr:es 2en:no 2fr:non"),
        ("a, b;c, d\ne;f", "0en:a, b 0fr:c, d 1en:e 1fr:f"),
        ('"Save" key\ttouche\n5" disk\tdisque', '0en:"Save" key 0fr:touche 1en:5" disk 1fr:disque'),
    ],
)
def test_cells_are_understood(table, terms):
    assert brief(read_csv(table.encode(), EN_FR)) == terms


def test_other_columns_become_notes():
    variants = read_csv(b"en,fr,Domain,French note,Definition\na,b,law,m.,A thing", UNNAMED)
    assert [v.note for v in variants] == ["A thing\nDomain: law", "A thing\nm.\nDomain: law"]


@pytest.mark.parametrize(
    ("heading", "term", "encoding"),
    [
        ("Polish", "żółta łódź", "cp1250"),
        ("ru", "договор", "cp1251"),
        ("ja", "設定を開く", "cp932"),
    ],
)
def test_the_header_tells_the_code_page(heading, term, encoding):
    assert read_csv(f"en;{heading}\nboat;{term}".encode(encoding), UNNAMED)[1].text == term


def test_a_workbook_has_several_sheets_and_cells_that_are_not_text():
    data = workbook(
        About=[["Client", "Acme"]],
        Law=[["Legal terms"], [], ["English", "French"], [404, 2.5], [True, date(2024, 5, 3)]],
        Keys=[["fr", "en"], ["égal", "=SUM(A1)"]],
    )
    assert brief(read_xlsx(data, UNNAMED)) == (
        "0en:404 0fr:2.5 1en:TRUE 1fr:2024-05-03 2fr:égal 2en:=SUM(A1)"
    )


def test_no_cell_becomes_a_formula():
    variants = [Variant(0, "en", "=1+1", note="@home"), Variant(0, "fr", "-ment", note="@home")]
    assert write_csv(variants).decode().splitlines()[1] == "1,'=1+1,'-ment,'@home"
    row = load_workbook(BytesIO(write_xlsx(variants))).active[2]
    assert [(cell.value, cell.data_type) for cell in row[1:3]] == [("=1+1", "s"), ("-ment", "s")]


pieces = st.sampled_from([*"ab1=-'\",;<&\t é設", "\nx", "_x000A_", "no", "#N/A"])
texts = st.lists(pieces, max_size=5).map("".join).map(str.strip)
terms = st.tuples(
    st.sampled_from(["en", "pt-BR", "id", "no", "tlh"]), texts.filter(bool), texts, st.booleans()
)


@pytest.mark.parametrize(("read", "write"), FORMATS)
@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.lists(terms, min_size=1, max_size=4), min_size=1, max_size=3))
def test_an_export_comes_back_unchanged(read, write, entries):
    variants = [
        Variant(number, lang, text, None, note, forbidden)
        for number, entry in enumerate(entries)
        for lang, text, note, forbidden in entry
    ]

    def order(variant):
        return variant.entry, variant.lang, variant.forbidden

    assert sorted(read(write(variants), UNNAMED), key=order) == sorted(variants, key=order)


def with_sheet(xml):
    output = BytesIO()
    with ZipFile(BytesIO(workbook())) as old, ZipFile(output, "w") as new:
        for name in old.namelist():
            new.writestr(name, xml if name.endswith("sheet1.xml") else old.read(name))
    return output.getvalue()


SHEET = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'


@pytest.mark.parametrize(
    ("read", "data", "cause"),
    [
        (read_tbx, b"<tmx/>", "begins with <tmx>"),
        (read_tbx, b"<martif/>", "no terms"),
        (read_tbx, b"<tbx><termEntry>\n<langSet/></termEntry></tbx>", "Entry 1.*xml:lang"),
        (read_csv, b"", "two cells"),
        (read_csv, b'en,fr\na,b\n"c,d\ne,f', "Line 3: a quotation mark"),
        (read_csv, b"Source,Target,Target lang\na,b,Elvish", "Row 2.*Elvish"),
        (read_xlsx, b"en,fr", "not a zip"),
        (read_xlsx, with_sheet(f"{SHEET}<row>"), "damaged"),
        (read_xlsx, with_sheet(f'{SHEET}<row r="9999999999"/></sheetData></worksheet>'), "rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(read, data, cause):
    with pytest.raises(BadInputError, match=cause):
        read(data, EN_FR)


@pytest.mark.parametrize(("read", "write"), FORMATS)
def test_entries_are_limited(read, write, monkeypatch):
    monkeypatch.setattr(limits, "COLLECTION_ENTRIES", 2)
    with pytest.raises(BadInputError, match="2 entries"):
        read(write([Variant(n, "en", "a") for n in range(3)]), UNNAMED)


def test_a_note_too_long_for_excel_is_not_cut_short():
    with pytest.raises(BadInputError, match="32,767"):
        write_xlsx([Variant(0, "en", "a", note="n" * 40_000)])


@pytest.mark.skipif(not DATA.exists(), reason="The reference data is missing.")
def test_real_glossaries_go_through_every_format():
    glossaries = [read_tbx(path.read_bytes(), UNNAMED) for path in DATA.glob("files/tbx/*")]
    glossaries += [read_csv(p.read_bytes(), UNNAMED) for p in DATA.glob("translation/terms/*.csv")]
    assert len(glossaries) == 6
    for variants in glossaries:
        for read, write in FORMATS:
            assert sorted(read(write(variants), UNNAMED)) == sorted(variants)
