"""Which model, and which of its language tokens, a language pair gets."""

import pytest

from foreword_models.catalog import opus
from foreword_models.catalog.card import T5_PROMPTS, Card
from foreword_models.catalog.defaults import T5_MODEL, ranking
from foreword_models.catalog.language_tags import closest
from foreword_models.choice import Choice, Status, first_available

TOKENS = """>>cmn<< >>cmn_Hans<< >>cmn_Hant<< >>yue_Hant<< >>por<< >>pob<< >>nno<< >>nob<< >>heb<<
    >>srp_Cyrl<< >>srp_Latn<< >>es<< >>es_MX<< >>es_AR<< kor_Hang arb_Latn arb_Arab __tl__"""


@pytest.mark.parametrize(
    ("tags", "token"),
    [
        ("pt pt-PT pt-AO por", ">>por<<"),
        ("pt-BR PT_br", ">>pob<<"),
        ("zh zh-CN zh-SG zh-Hans-HK", ">>cmn_Hans<<"),
        ("zh-TW zh-HK zh-Hant", ">>cmn_Hant<<"),
        ("no nb nb-NO nor", ">>nob<<"),
        ("nn-NO", ">>nno<<"),
        ("he iw", ">>heb<<"),
        ("sr sr-RS", ">>srp_Cyrl<<"),
        ("sr-Latn-RS sr-ME", ">>srp_Latn<<"),
        ("es es-ES es-419", ">>es<<"),
        ("es-MX", ">>es_MX<<"),
        ("ko-KR", "kor_Hang"),
        ("ar ar-EG", "arb_Arab"),
        ("fil tl", "__tl__"),
        ("de qqq", None),
    ],
)
def test_the_token_for_a_language_tag(tags, token):
    assert {closest(tag, TOKENS.split()) for tag in tags.split()} == {token}


@pytest.mark.parametrize(
    ("source", "target", "names"),
    [
        ("en-GB", "de-AT", ["opus-mt-en-de"]),
        ("en", "zh-TW", ["opus-mt-en-zh"]),
        ("en", "pt-BR", ["opus-mt-tc-big-en-pt"]),
        ("en", "pl", ["opus-mt-en-sla"]),
        ("en", "ja", ["opus-tatoeba-en-ja"]),
        ("en", "no", ["opus-mt-tc-big-en-gmq"]),
        ("nb-NO", "de", ["opus-mt-no-de"]),
        ("fr", "pt", ["opus-mt-fr-pt", "opus-mt-tc-big-itc-itc"]),
        ("en-US", "en-GB", []),
    ],
)
def test_the_repository_for_a_pair(source, target, names):
    assert opus.repositories(source, target) == [opus.OWNER + name for name in names]
    for name in names:  # Once it is installed, it must be known to have the pair.
        sources, targets = opus.languages(opus.OWNER + name)
        assert closest(source, sources)
        assert closest(target, targets)


def test_a_group_in_a_name_is_not_taken_for_a_language():
    assert opus.languages("opus-mt-tc-big-cat_oci_spa-zlw") == (["cat", "oci", "spa"], [])
    assert opus.languages("opus-mt-mul-ROMANCE") == opus.languages("mine") == ([], [])


def test_a_model_added_for_a_pair_comes_first_and_t5_last():
    installed = [
        Card("t5-base", "translation", "", T5_PROMPTS),
        Card("nllb", "translation", "", language_tokens=("eng_Latn", "fra_Latn")),
        Card("Helsinki-NLP/opus-mt-en-fr", "translation", "", {"en-fr": ""}),
        Card("mine", "translation", "", {"en-fr": ""}),
        Card("writer", "writing", ""),
    ]
    expected = ["mine", "Helsinki-NLP/opus-mt-en-fr", "nllb", T5_MODEL, "t5-base"]
    assert ranking(installed, "en", "fr-CA") == expected
    assert ranking(installed, "de", "es") == ["Helsinki-NLP/opus-mt-de-es"]


def test_one_model_is_fetched_at_a_time_while_an_installed_one_serves():
    asked = []

    def ask_for(name):
        asked.append(name)
        return Status("ready" if name == "installed" else "downloading")

    names = ["refused", "best", "next", "installed"]
    choice = first_available(names, {"refused": "No."}, "installed".__eq__, ask_for)
    assert (choice.name, choice.remark, choice.coming.name) == ("installed", "No.", "best")
    assert asked == ["best", "installed"]
    assert first_available(names[:1], {"refused": "No."}, bool, ask_for) == Choice(
        None, None, "No."
    )
