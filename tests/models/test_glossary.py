from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword_models.matching.terms import Glossary, GlossaryEntry
from foreword_models.prediction.request import Term
from foreword_models.tags import tag_character

OPEN, CLOSE, BREAK = tag_character("open", 1), tag_character("close", 1), tag_character("lone", 2)


def found(lang, terms, source):
    glossary = Glossary([GlossaryEntry(term, (term,)) for term in terms.split("|")], lang, "en")
    return [source[term.start : term.end] for term, _ in glossary.find(source)]


@pytest.mark.parametrize(
    ("lang", "terms", "source", "stretches"),
    [
        ("de", "Vertrag", "Ende des Vertrags", ["Vertrags"]),
        ("ja", "設定", "設定を開く", ["設定"]),
        ("ja", "USBケーブル", "このＵＳＢケーブルを", ["ＵＳＢケーブル"]),
        ("ko", "설정", "설정을 재설정", ["설정"]),
        ("en", "bill of lading|bill", "Two Bills of Lading, one bill", ["Bills of Lading", "bill"]),
        ("en", "policy|stop|use", "Policies stopped using it", ["Policies", "stopped", "using"]),
        (
            "en-GB",
            "child|analysis|shelf",
            "children's analyses, shelves",
            ["children", "analyses", "shelves"],
        ),
        ("en", "face mask", f"a {OPEN}face{CLOSE} ma{OPEN}sk", [f"face{CLOSE} ma{OPEN}sk"]),
        ("en", "face mask", f"face{BREAK}mask or face-masks", [f"face{BREAK}mask", "face-masks"]),
        ("en", "WHO|PC", "who told the WHO of PCs", ["WHO", "PCs"]),
        (
            "en",
            "CONTRACT|BILL OF LADING",
            "a contract, a bill of lading",
            ["contract", "bill of lading"],
        ),
        ("en", "C++|.NET", "C, C++ and .NET", ["C++", ".NET"]),
        (
            "fr",
            "entreprise|cheval|menu",
            "l’entreprise, chevaux, menus",
            ["entreprise", "chevaux", "menus"],
        ),
        ("fr", "prise d'air", "les prises d’air", ["prises d’air"]),
        ("fr", "été", "cet e\u0301te\u0301", ["e\u0301te\u0301"]),
        ("de", "Auto|aktueller Fall", "Autos in aktuellen Fällen", ["Autos", "aktuellen Fällen"]),
        ("de", "Arbeit|Vertrag", "des Arbeitsvertrags", ["Arbeits", "vertrags"]),
        ("de", "Firma|Problem", "Firmen mit Problemen", ["Firmen", "Problemen"]),
        ("pt", "ação|papel", "ações e papéis", ["ações", "papéis"]),
        ("ru", "договор", "по договору", ["договору"]),
        ("uk", "угода", "за угодою", ["угодою"]),
        ("tr", "işlem", "İşlemler", ["İşlemler"]),
        ("ar", "كتاب", "افتح الكتاب", ["الكتاب"]),
    ],
)
def test_terms_are_found(lang, terms, source, stretches):
    assert found(lang, terms, source) == stretches


@pytest.mark.parametrize(
    ("lang", "terms", "source"),
    [
        ("en", "bill of lading", "Cup of tea"),
        ("en", "WHO|IT|US", "Who says it is its duty to us?"),
        ("en", "art|cat", "The party's category"),
        ("en", "position|setting|active", "Set a positive activity"),
        ("en", "face mask", "Wash your face, mask on"),
        ("de", "Vertrag|Leitung|Zahl", "Sie vertragen die Anleitung zur Zahlung"),
        ("de", "Haltung", "Gute Unterhaltung"),
        ("fr", "isolement|infecté", "des infections isolées"),
        ("en", "| |-", "Nothing here"),
    ],
)
def test_other_words_are_not(lang, terms, source):
    assert found(lang, terms, source) == []


def test_entries_with_one_source_merge_and_an_exact_form_is_preferred():
    glossary = Glossary(
        [
            GlossaryEntry("Damage", ("dégât",), ("avarie", "dommage"), "Of goods"),
            GlossaryEntry("damage", ("dommage",), (), "In law"),
            GlossaryEntry("damages", ("dommages-intérêts",)),
        ],
        "en",
        "fr",
    )
    assert glossary.find("damage, damages") == [
        (Term(0, 6, ("dommage", "dégât"), ("avarie",)), "In law\nOf goods"),
        (Term(8, 15, ("dommages-intérêts",)), ""),
    ]


@pytest.mark.parametrize(
    ("lang", "target", "term", "loosely", "strictly"),
    [
        ("fr", f"Des {OPEN}cas{CLOSE} confirmés", "cas confirmé", True, True),
        ("fr", "Etat membre", "état", True, False),
        ("fr", "Il est isolé", "isolement", True, False),
        ("fr", "Le contraire", "accord", False, False),
        ("fr", "Un cas non confirmé", "cas suspect", False, False),
        ("de", "Die Mietverträge", "Vertrag", True, False),
        ("de", "Das Testzentrum", "Test-Zentrum", True, False),
        ("ja", "設定を開く", "設定", True, True),
        ("ja", "予定を開く", "設定", False, False),
    ],
)
def test_a_target_uses_a_term(lang, target, term, loosely, strictly):
    glossary = Glossary([], "en", lang)
    assert glossary.uses(target, term) == loosely
    assert glossary.uses(target, term, loosely=False) == strictly


texts = st.text(f"abS -'設설ß\u00ad{OPEN}{BREAK}", max_size=14)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(texts), texts, st.sampled_from(["en", "de", "ko", "xx"]))
def test_stretches_lie_in_the_source_and_apart(terms, source, lang):
    glossary = Glossary([GlossaryEntry(term, ()) for term in [*terms, source]], lang, lang)
    stretches = [term for term, _ in glossary.find(source)]
    assert all(0 <= term.start < term.end <= len(source) for term in stretches)
    assert all(one.end <= other.start for one, other in pairwise(stretches))
    if "a" in source:
        assert stretches
        assert glossary.uses(source, source)
