"""Spelling, with small dictionaries written here."""

import pytest

from foreword.quality import dictionaries
from foreword.quality.spelling import speller_for
from foreword_models.tags import tag_character

WORDS = "der die das ist groß Haus/S Tür Garten Arbeit Zeit usw. schön"
OPEN, CLOSE, BREAK = (tag_character(kind, 1) for kind in ("open", "close", "lone"))


@pytest.fixture(autouse=True)
def _no_system_dictionaries(monkeypatch):
    monkeypatch.setattr(dictionaries, "_PLACES", ())
    monkeypatch.setattr(dictionaries, "_LIBREOFFICE", ())
    monkeypatch.delenv("DICPATH", raising=False)


def add(folder, name, encoding="UTF-8"):
    rules = f"SET {encoding}\nTRY enrtöü\nSFX S Y 1\nSFX S 0 es .\n"
    (folder / f"{name}.aff").write_text(rules, encoding)
    (folder / f"{name}.dic").write_text("\n".join(["12", *WORDS.split(), ""]), encoding)


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO8859-1"])
@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Die Tür des Hauses ist schön, usw.", ["des"]),
        ("😀 Das Huas ist gros.", ["Huas", "gros"]),
        ("Die Tu\u0308r, der Gar\u00adten", []),
        (f"Der {OPEN}Gar{CLOSE}ten{BREAK}ist {OPEN}sch{CLOSE}ün", [f"sch{CLOSE}ün"]),
        ("Die Gartenarbeit, die Arbeitszeiten, die Garten-Tür", ["Arbeitszeiten"]),
        ("Das NATO-Haus, iPhone, B12, www.exmple.org, a@exmple, {usr}, %(nme)s", []),
        ("Kavanaughs Haus, Smithe", ["Smithe"]),
        ("設定 " + "x" * 5000, []),
    ],
)
def test_what_is_marked(tmp_path, encoding, text, marked):
    add(tmp_path, "de_DE", encoding)
    spans = speller_for("de", tmp_path).misspelt(text, {"Kavanaugh's", "Smith"})
    assert [text[start:end] for start, end in spans] == marked


def test_corrections(tmp_path):
    add(tmp_path, "de_DE", "ISO8859-1")
    speller = speller_for("de-AT", tmp_path)
    assert speller.corrections("Huas")[0] == "Haus"
    assert speller.corrections(f"sch{CLOSE}ün")[0] == "schön"
    assert speller.corrections("Łódź") == speller.corrections("") == []


@pytest.mark.parametrize(
    ("language", "name"),
    [
        ("de", "de_DE_frami"),
        ("de-AT", "de_AT"),
        ("de-BE", "de_DE_frami"),
        ("de-CH", None),
        ("pt-BR", "pt_BR"),
        ("pt-PT", None),
        ("no", "nb_NO"),
        ("sr-Latn", None),
        ("en", "en_US"),
        ("en-GB", None),
        ("ja", None),
    ],
)
def test_the_dictionary_for_a_language(tmp_path, language, name):
    for each in ("de_AT", "de_DE_frami", "pt_BR", "nb_NO", "sr_RS"):
        add(tmp_path, each)
    (tmp_path / "hyph_ja.dic").touch()
    speller = speller_for(language, tmp_path)
    assert (speller and speller.dictionary.stem) == name
    assert speller_for(language, tmp_path) is speller


def test_a_dictionary_added_to_the_folder_is_found(tmp_path):
    folder = tmp_path / "dictionaries"
    assert speller_for("de", folder) is None
    folder.mkdir()
    add(folder, "de")
    assert speller_for("de", folder).misspelt("Huas") == [(0, 4)]
