"""A draft is taken unread, so it must leave nothing out."""

import re

import pytest

from foreword_models.prediction.request import Match, Request, Term
from foreword_models.prediction.sentence_wise import sentences_due
from tests.models.test_steering import said, t5  # noqa: F401

THREE = "The page was saved. You can close it now.\nThank you."


@pytest.fixture
def draft(t5):  # noqa: F811
    return lambda source, **options: said(t5, source, **{"draft": True, **options})


def test_each_sentence_is_translated(draft):
    terms = (Term(4, 8, ("fiche",)),)
    decision = draft(THREE, terms=terms)
    first, last = decision.text.split("\n")
    assert re.fullmatch(r"L. fiche .*\. Vous pouvez .*\.", first)
    assert "merci" in last.lower()
    assert decision.origins.rstrip("m") == "mmtttttt"


def test_the_next_sentence_is_offered_after_the_last(draft):
    options = {"text": "La page a été enregistrée.|", "scope": "word", "draft": False}
    assert draft(THREE, **options).text == " Vous"


@pytest.mark.parametrize(
    ("source", "before"),
    [
        (THREE, "La page a été"),
        (THREE, "La page a été enregistrée et vous pouvez maintenant la fermer sans crainte."),
        ("On 3 May she left the town for good. It rained.", "Am 3."),
        ("1. Open the file.", ""),
    ],
)
def test_otherwise_the_source_is_read_whole(source, before):
    assert sentences_due(Request(source, before, "", "sentence", target_lang="de")) == []


@pytest.mark.parametrize(
    ("source", "match"),
    [
        ("There are P1 matches", Match("There is P1 match", "Es gibt P1 Treffer", 80)),
        ("P1 items selected", Match("P1 users selected", "P1 Benutzer ausgewählt", 80)),
    ],
)
def test_a_match_without_a_full_stop_does_not_end_it_early(draft, source, match):
    assert len(draft(source, language="de", matches=(match,)).text) > len("P1 ausgewählte")


def test_letters_that_the_model_lacks_are_put_in(draft):
    assert draft("To the right is a picture.").text.startswith("À droite")
    assert draft("Open the file.", language="de").text == "Öffnen Sie die Datei."
    assert draft("P1 - P2").text == "P1 - P2"


def test_where_the_source_has_changed_the_model_keeps_the_manner_of_the_match(draft):
    source = "Open the valve during the test."
    match = Match(
        "Do not open the valve during the test.", "N'ouvrez pas la vanne pendant l'essai.", 85
    )
    assert draft(source).text.startswith("Ouvrir")
    assert draft(source, matches=(match,)).text == "Ouvrez la vanne pendant l'essai."
