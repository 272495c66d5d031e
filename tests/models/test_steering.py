"""How memory, glossary and address steer the grey text, with the real t5-small and with none."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword_models.engines.scheduler import Scheduler
from foreword_models.prediction.model import Model
from foreword_models.prediction.request import Match, Request, Term
from foreword_models.prediction.steering.address import Addresser
from foreword_models.prediction.suggester import CUT_SHORT, Suggester
from foreword_models.words import WORD, inside_word
from tests.support.models import T5

PAY = Match("Pay within 30 days of delivery.", "Réglez sous 30 jours après l\u2019envoi.", 100)
DOOR = Match(
    "The door must be opened during the test.", "La porte doit être ouverte lors du test.", 90
)
RAIL = Match(
    "The goods come from Germany by rail.", "La marchandise part d'Allemagne par le rail.", 85
)
CONTRACT = "The contract ends in May, and the invoice is sent by the supplier."


@pytest.fixture(scope="module")
def t5(shelf):
    scheduler = Scheduler(2)
    model = Model.load(shelf.folder(T5), scheduler)
    yield model
    scheduler.close()
    model.engine.close()


@pytest.fixture(params=["model", "no model"])
def either(request, t5):
    return t5 if request.param == "model" else None


def answers(model, source, texts, language="fr", scope="sentence", **options):
    """One typist's answers to each text, which has | for the caret."""

    async def run():
        suggester = Suggester(model, model.engine.card.prompt_for("en", language) if model else "")
        found = []
        for text in texts:
            request = Request(source, *text.split("|"), scope, target_lang=language, **options)
            found.append([answer async for answer in suggester.suggest(request)])
        suggester.stop()
        while model and suggester._lookahead._jobs:
            await asyncio.sleep(0.005)
        return found

    return asyncio.run(run())


def said(model, source, text="|", **options):
    return answers(model, source, [text], **options)[0][-1].decision


def rows(model, source, text="|", **options):
    decision = said(model, source, text, scope="adaptive", asked=True, **options)
    return [decision.text, *(text for text, _ in decision.alternatives)]


def term(source, words, *targets, forbidden=()):
    return (Term(source.index(words), source.index(words) + len(words), targets, forbidden),)


def lent(decision):
    return "".join(c for c, o in zip(decision.text, decision.origins, strict=True) if o == "t")


@pytest.mark.parametrize(
    ("text", "scope", "expected"),
    [
        ("|", "phrase", PAY.target),
        ("Rég|", "adaptive", PAY.target[3:]),
        ("Réglez|", "word", " sous"),
        ("Réglez | jours après l'envoi.", "sentence", "sous 30"),
        ("Réglez sous 30 jours après l'|", "phrase", "envoi."),
        (f"{PAY.target}|", "phrase", ""),
    ],
)
def test_an_exact_match_is_offered_at_once(either, text, scope, expected):
    [[answer]] = answers(either, PAY.source, [text], scope=scope, matches=(PAY,))
    assert (answer.decision.text, answer.decision.origins) == (expected, "t" * len(expected))


def test_the_list_has_an_exact_match_and_the_models_ideas(t5):
    first, *others = rows(t5, PAY.source, matches=(PAY,))
    assert first == PAY.target
    assert any(row.startswith("Pa") for row in others)


def test_a_match_is_picked_up_after_a_departure(either):
    decision = said(either, PAY.source, "Merci de payer sous|", matches=(PAY,))
    assert lent(decision) == " 30 jours après l\u2019envoi."


@pytest.mark.parametrize(
    ("old", "target", "new", "expected"),
    [
        (*PAY[:2], PAY.source.replace("30", "90"), PAY.target.replace("30", "90")),
        (
            "It costs 1,200.50 in all.",
            "Total : 1 200,50.",
            "It costs 3,900.75 in all.",
            "Total : 3 900,75.",
        ),
        (
            "Take 5 now, 5 later.",
            "Prenez-en 5, puis 5.",
            "Take 5 now, 7 later.",
            "Prenez-en 5, puis 7.",
        ),
    ],
)
def test_a_draft_has_the_new_number(either, old, target, new, expected):
    assert said(either, new, matches=(Match(old, target, 95),), draft=True).text == expected


@pytest.mark.parametrize(
    ("match", "old", "new", "gone"),
    [
        (PAY, "30", "1,000", "30"),
        (PAY, "30", "ninety", "30"),
        (RAIL, "Germany", "Spain", "Allemagne"),
        (Match("Ask Mr Smith today.", "Voyez M. Smith ce jour.", 80), "Smith", "Jones", "Smith"),
    ],
)
def test_an_old_number_or_name_is_never_offered(either, match, old, new, gone):
    near = (match._replace(score=85),)
    texts = [f"{match.target[:n]}|" for n in range(0, match.target.index(gone) + 1, 2)]
    for text, found in zip(
        texts, answers(either, match.source.replace(old, new), texts, matches=near), strict=True
    ):
        assert gone not in text[:-1] + found[-1].decision.text


@pytest.mark.parametrize(
    ("match", "old", "new", "wanted", "kept"),
    [
        (DOOR, "must be", "must not be", "ne doit pas", "lors du test."),
        (DOOR, "door", "red door", "porte rouge", "lors du test."),
        (DOOR, "door", "lid", "Le couvercle doit être ouvert ", "lors du test."),
        (RAIL, "Germany", "Spain", "Espagne", "La marchandise"),
    ],
)
def test_the_model_fills_in_what_changed(t5, match, old, new, wanted, kept):
    source = match.source.replace(old, new)
    draft = said(t5, source, matches=(match,), draft=True)
    assert wanted in draft.text
    assert kept in lent(draft)
    assert "m" in draft.origins
    unaided = said(None, source, matches=(match,), draft=True).text
    assert not unaided or unaided.endswith(CUT_SHORT)


@pytest.mark.parametrize("days", ["90", "31", "60"])
def test_the_list_leaves_out_the_old_number_too(t5, days):
    near = (PAY._replace(score=95),)
    first, *others = rows(t5, PAY.source.replace("30", days), "Réglez sous |", matches=near)
    assert first.startswith(days)
    assert not any("30" in WORD.findall(row) for row in others)


def test_an_unchanged_stretch_needs_no_model_call(t5, monkeypatch):
    calls = []
    monkeypatch.setattr(t5.engine, "decode", lambda *arguments: calls.append(arguments))
    source, matches = PAY.source.replace("30", "90"), (PAY._replace(score=95),)
    found = answers(t5, source, ["|", "Réglez sous|"], scope="phrase", matches=matches)
    assert found[1][-1].decision.text == " 90 jours après l\u2019envoi."
    assert not calls


@pytest.mark.parametrize(
    ("source", "words", "target", "language", "wanted"),
    [
        (CONTRACT, "contract", "zorglub", "fr", "Le zorglub "),
        (CONTRACT, "contract", "accord-cadre", "fr", "L'accord-cadre "),
        (
            CONTRACT,
            "invoice",
            "accord-cadre",
            "fr",
            "Le contrat prend fin en mai et l'accord-cadre",
        ),
        (CONTRACT, "invoice", "note de débit", "fr", " la note de débit "),
        (CONTRACT, "invoice", "Öffi", "de", " Öffi "),
        ("Students need help.", "Students", "apprenants", "fr", "pprenants "),
        ("Replace the hard disk now.", "hard disk", "Speicherwerk", "de", " Speicherwerk"),
        ("The contracts are ready.", "contracts", "contrat", "fr", "Les contrats "),
    ],
)
def test_a_term_replaces_the_models_choice_once(t5, source, words, target, language, wanted):
    draft = said(t5, source, terms=term(source, words, target), language=language, draft=True)
    assert wanted in draft.text
    assert target in lent(draft).lower() or target in lent(draft)
    assert draft.text.lower().count(target.lower()) == 1
    assert draft.text[0].isupper()
    assert draft.text.endswith(".")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Le z|", "orglub bleu"), ("Z|", "orglub bleu"), ("Le zorglub|", " bleu")],
)
def test_a_half_typed_term_is_completed(either, text, expected):
    terms = term(CONTRACT, "contract", "zorglub bleu")
    assert lent(said(either, CONTRACT, text, scope="phrase", terms=terms)).startswith(expected)


@pytest.mark.parametrize("text", ["Le zorglub prend fin et z|", "Le z| puis le zorglub"])
def test_a_term_that_has_been_used_is_not_offered_again(text):
    assert not said(None, CONTRACT, text, terms=term(CONTRACT, "contract", "zorglub")).text


@pytest.mark.parametrize("targets", [(), ("marché",)])
@pytest.mark.parametrize("text", ["|", "Le |", "Le con|"])
def test_a_forbidden_term_is_never_offered(t5, targets, text):
    terms = term(CONTRACT, "contract", *targets, forbidden=("contrat",))
    exact = (Match(CONTRACT, "Le contrat expire en mai.", 100),)
    for row in (
        said(t5, CONTRACT, text, terms=terms, matches=exact).text,
        *rows(t5, CONTRACT, text, terms=terms),
    ):
        assert "contrat" not in WORD.findall(text[:-1] + row)


def test_the_list_has_the_other_allowed_terms(t5):
    first, *others = rows(
        t5, CONTRACT, "Le |", terms=term(CONTRACT, "contract", "pacte", "bon pour")
    )
    assert first.startswith("pacte ")
    assert any(row.startswith("bon pour ") for row in others)


@pytest.mark.parametrize(
    ("source", "language", "address", "expected"),
    [
        ("Can you help me?", "de", "informal", "Kannst du mir helfen?"),
        ("Choose a page", "de", "informal", "Wähle eine Seite"),
        ("Thank you for your help.", "de", "informal", "Vielen Dank für deine Hilfe."),
        ("They sold their house.", "de", "informal", "Sie verkauften ihr Haus."),
        ("We will call you on Monday.", "de", "informal", "Wir werden dich"),
        ("I love you.", "de", "formal", "Ich liebe Sie."),
        ("Can you help me?", "fr", "informal", "Peux-tu m'aider?"),
        ("I will send you the file.", "fr", "informal", "Je t'enverrai le "),
        ("Click to save your changes.", "fr", "informal", "Clique "),
    ],
)
def test_the_setting_decides_the_form_of_address(t5, source, language, address, expected):
    assert said(t5, source, language=language, address=address).text.startswith(expected)


@pytest.mark.parametrize(
    ("source", "language", "both"),
    [
        ("You have a new message.", "de", ("Sie haben", "Du hast")),
        ("You have a new message.", "fr", ("Vous avez", "Tu as")),
        ("The teacher is late.", "de", ("Der Lehrer ", "Die Lehrerin ")),
        ("I am happy.", "fr", ("Je suis heureux", "Je suis heureuse")),
    ],
)
def test_the_list_offers_both_sides_of_an_open_choice(t5, source, language, both):
    listed = rows(t5, source, language=language)
    assert all(any(row.startswith(form) for row in listed) for form in both)


def test_a_thing_gets_no_feminine_form(t5):
    assert not any("Computerin" in row for row in rows(t5, "The computer is old.", language="de"))


@pytest.mark.parametrize(
    ("language", "source", "text", "is_formal"),
    [
        ("es", "Your file", "Su archivo", True),
        ("es", "Her file", "Su archivo", False),
        ("it", "Thank you", "Grazie a Lei", True),
        ("it", "Thanks to her", "Grazie a lei", False),
        ("nl", "Your file", "Uw bestand", True),
        ("ru", "Your file", "Ваш файл", True),
        ("de", "They told you.", "Sie sagten es dir.", False),
        ("fr", "An appointment at home", "Un rendez-vous chez moi", False),
        ("ja", "Your file", "ファイル", False),
    ],
)
def test_formal_words_are_told_from_the_third_person(language, source, text, is_formal):
    assert Addresser(language, "informal", source).objects_to("", text) == is_formal


TEXTS = st.lists(
    st.sampled_from(
        ["le", "Le", "porte", " ", " ", "'", "-", "30", "1,5", ".", "ね", "😀", "\n", "İ"]
    ),
    max_size=7,
).map("".join)


@settings(max_examples=40)
@given(
    TEXTS, TEXTS, TEXTS, TEXTS, TEXTS, TEXTS, st.sampled_from([False] * 4 + [True]), st.booleans()
)
def test_any_steering_gives_well_formed_answers(
    t5, source, old, target, word, before, after, has_model, asked
):
    [found] = answers(
        t5 if has_model else None,
        source,
        [f"{before}|{after}"],
        scope="phrase",
        asked=asked and not has_model,
        address="informal",
        matches=(Match(old, target, 80),),
        terms=(Term(0, len(source) // 2, (word,), (after,)),),
    )
    final = found[-1].decision
    assert [answer.done for answer in found] == [False] * (len(found) - 1) + [True]
    assert len(final.origins) in (0, len(final.text))
    for answer in found:
        assert final.text.startswith(answer.decision.text)
        assert not inside_word(final.text, len(answer.decision.text))
