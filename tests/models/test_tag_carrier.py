"""Tags in the real model's suggestions. Texts are in the short form of tests/support/tags.py."""

import asyncio

import pytest

from foreword_models.catalog.card import T5_PROMPTS
from foreword_models.prediction.request import Match, Request, Term
from foreword_models.prediction.suggester import Suggester
from foreword_models.prediction.tagging.carrier import TagCarrier
from foreword_models.prediction.tagging.stripping import Stripper
from foreword_models.tags import TAG
from tests.support.models import T5
from tests.support.tags import shown, tagged
from tests.support.translating import loaded, spied

CAR = "She bought a <1>red</1> car in <2>Paris</2>."
NOTE = "<1>Note:</1> Unplug it; then wait a minute."


@pytest.fixture(scope="module")
def model(shelf):
    with loaded(shelf.folder(T5)) as model:
        yield model


def decisions(model, source, texts, scope="sentence", pair="en-fr", **options):
    """The last decision for each of one typist's texts, with | for the caret."""

    async def run():
        carrier = TagCarrier(Suggester(model, T5_PROMPTS[pair]), model, T5_PROMPTS[pair])
        found = []
        for text in texts:
            request = Request(tagged(source), *tagged(text).split("|"), scope, **options)
            answers = [answer async for answer in carrier.suggest(request)]
            assert [answer.done for answer in answers] == [False] * (len(answers) - 1) + [True]
            assert all(answers[-1].decision.text.startswith(a.decision.text) for a in answers)
            found.append(answers[-1].decision)
        carrier.close()
        while model and carrier._suggester._lookahead._jobs:
            await asyncio.sleep(0.01)
        return found

    return asyncio.run(run())


def grey(model, source, text="|", *arguments, **options):
    return shown(decisions(model, source, [text], *arguments, **options)[0].text)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (CAR, "Elle a acheté une voiture <1>rouge</1> à <2>Paris</2>."),
        ("<1/> of <2/> done", "<1/> de <2/> fait"),
        ("{1} and {1}", "{1} et {1}"),
        ("Hello {1}, you have {2} new messages.", "Bonjour {1}, vous avez {2} nouveaux messages."),
        ("Open <1>{2}</1> now", "Ouvrir <1>{2}</1> maintenant"),
        ("Click <1>Save <2>all</2> files</1>.", "Cliquez sur <1>Enregistrer <2>tous"),
        ("<1>The red</1> <2>car</2> is here<3/>.", "La <2>voiture</2> <1>rouge</1> est ici<3/>."),
        ("The area is 20 m<1>2</1>.", "La superficie est de 20 m<1>2</1>."),
        ("<1>S</1>ave the file", "<1>Enregistrer</1> le fichier"),
        ("<1> Table of contents </1>", "<1> Table des matières </1>"),
        ("The red car<1/>is here.", "La voiture rouge<1/>est ici."),
        ("<1/>", "<1/>"),
    ],
)
@pytest.mark.parametrize("draft", [False, True])
def test_a_sentence_has_all_its_tags_in_their_places(model, source, expected, draft):
    text = grey(model, source, draft=draft)
    assert text.startswith(expected)
    assert sorted(TAG.findall(tagged(text))) == sorted(TAG.findall(tagged(source)))


def test_the_model_reads_the_whole_sentence_and_no_tag(model):
    with spied(model.engine, "decode") as decoded, spied(model.engine, "attention") as aligned:
        text = grey(model, NOTE, pair="en-de")
    assert text.startswith("<1>Hinweis:</1> ")
    assert text.endswith("eine Minute.")
    read = {call[0] for call in decoded + aligned}
    assert read == {T5_PROMPTS["en-de"] + "Note: Unplug it; then wait a minute."}


def test_a_space_inside_a_pair_stays_inside(model):
    assert grey(model, NOTE.replace("</1> ", " </1>"), pair="en-de").startswith("<1>Hinweis: </1>")


@pytest.mark.parametrize(
    ("text", "scope", "expected"),
    [
        ("voiture|", "word", " <1>rouge"),
        ("voiture |", "adaptive", "<1>rouge</1> à <2>Paris</2>."),
        ("voiture <1>ro|", "phrase", "uge</1> à <2>Paris</2>."),
        ("voiture <1>rouge|", "word", "</1> à"),
        ("voiture <1>rouge</1> à <2>Paris</2>.|", "phrase", ""),
        ("voiture rouge |", "word", "à"),
        ("voiture rouge à <2>Paris</2>.|", "word", "<1></1>"),
        ("voiture | à <2>Paris</2>.", "word", "<1>rouge</1>"),
        ("voiture <1>|</1> à <2>Paris</2>.", "word", "rouge"),
        ("voiture <1>rouge| à <2>Paris</2>.", "word", "</1>"),
    ],
)
def test_only_the_tags_that_are_missing_are_offered(model, text, scope, expected):
    assert grey(model, CAR, f"Elle a acheté une {text}", scope) == expected


def test_what_is_showing_keeps_its_tags(model):
    showing = tagged(" voiture</1>")
    text = grey(model, CAR, "Elle a acheté <1>une|", "phrase", showing=showing)
    assert text.startswith(" voiture</1>")
    assert text.count("</1>") == 1
    assert grey(model, CAR, "<1>Elle|", showing=tagged("</1>"), may_extend=False) == "</1>"


def test_the_rows_of_a_list_have_tags(model):
    [decision] = decisions(model, CAR, ["Elle a acheté une |"], "word", asked=True)
    rows = [shown(text) for text, _ in decision.alternatives]
    assert any(row.startswith("automobile <1>rouge</1>") for row in rows)


@pytest.mark.parametrize("text", ["P|", "{1} et |", "Ajouter {1} à |"])
def test_a_stand_in_is_never_seen(model, text):
    [decision] = decisions(model, "{1} has been added", [text], "word", asked=True)
    for offered in (decision.text, *(row for row, _ in decision.alternatives)):
        assert "P1" not in text[:-1] + offered
        assert tagged(text + offered).count(tagged("{1}")) <= 1


def test_a_word_that_looks_like_a_stand_in_is_kept(model):
    assert grey(model, "Connect P1 to {1}.").endswith(" P1 à {1}.")


@pytest.mark.parametrize("with_model", [False, True])
def test_an_exact_match_keeps_its_own_tags(model, with_model):
    target = "<2>À Paris </2> , elle a pris une auto<1> rouge</1>.<3/>"
    matches = (Match(tagged(CAR), tagged(target), 100),)
    first, later = decisions(
        model if with_model else None, CAR, ["|", "<2>À Par|"], "phrase", matches=matches
    )
    assert (shown(first.text), first.origins) == (target, "t" * len(first.text))
    assert shown(later.text) == target.removeprefix("<2>À Par")


def test_a_term_moves_with_the_words():
    source = tagged("<1>The</1> {2} <3>red car</3>")
    start = source.index("red")
    request = Request(source, "", "", "word", terms=(Term(start, start + 7, ("x",)),))
    plain = Stripper(source).plain_request(request)
    assert plain.source[plain.terms[0].start : plain.terms[0].end] == "red car"


def test_the_model_aligns_only_near_a_tag(model):
    source = "The government has promised to open three new railway lines before the <1>end</1>."
    target = "Le gouvernement a promis d'ouvrir trois nouvelles lignes"
    texts = [f"{target[:length]}|" for length in range(0, len(target), 2)]
    with spied(model.engine, "attention") as calls:
        decisions(model, shown(TAG.sub("", tagged(source))), texts[:3], "word")
        assert not calls
        decisions(model, source, texts, "word")
    assert len(calls) < len(texts) / 3
