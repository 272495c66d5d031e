"""Whatever words a suggester gives, and wherever they align, the tags come out sound."""

import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from foreword_models.policy.scoping import Decision
from foreword_models.prediction.request import Answer, Match, Request
from foreword_models.prediction.tagging.carrier import TagCarrier
from foreword_models.prediction.tagging.stripping import Stripper
from foreword_models.tags import TAG, tag_character, tag_kind, tag_number
from tests.support.tags import shown, tagged

WORDS = ["alpha", "bravo", "charlie", "delta", "echo", "7", ",", "."]


class Reciter:
    """Offers the rest of one text, word by word."""

    def __init__(self, text):
        self.text = text

    async def suggest(self, request):
        assert not TAG.search(request.source + request.before + request.after + request.showing)
        rest = self.text.removeprefix(request.before)
        for end in [place for place, letter in enumerate(rest) if letter == " " and place]:
            yield Answer(Decision("sentence", rest[:end], origins="t" * end), done=False)
        yield Answer(Decision("sentence", rest, origins="t" * len(rest)), done=True)


def decisions(source, target, before="", **options):
    async def run():
        request = Request(source, before, "", "sentence", **options)
        return [each.decision async for each in TagCarrier(Reciter(target), None).suggest(request)]

    return asyncio.run(run())


@st.composite
def sources(draw):
    text, above = draw(st.sampled_from(WORDS)), []
    steps = st.sampled_from([*WORDS, *" " * 8, *["open", "close"] * 3, "lone", "placeholder"])
    for number, step in enumerate(draw(st.lists(steps, max_size=25)), 1):
        if step == "close":
            text += above.pop() if above else ""
        elif step in ("open", "lone", "placeholder"):
            text += tag_character(step, number)
            above += [tag_character("close", number)] * (step == "open")
        else:
            text += step
    return text + "".join(reversed(above))


def nests(text):
    above = []
    for tag in TAG.findall(text):
        if tag_kind(tag) == "open":
            above.append(tag_number(tag))
        elif tag_kind(tag) == "close" and not (above and above.pop() == tag_number(tag)):
            return False
    return not above


@settings(max_examples=300)
@given(sources(), st.data())
def test_a_finished_sentence_has_each_tag_once_and_nested(source, data):
    stripper = Stripper(source)
    words = data.draw(st.permutations(stripper.plain(source).split()))
    words = words[: data.draw(st.integers(1, len(words)))]
    texts = decisions(source, " ".join(words), draft=data.draw(st.booleans()))
    last = texts[-1]
    assert all(last.text.startswith(earlier.text) for earlier in texts)
    assert sorted(TAG.findall(last.text)) == sorted(TAG.findall(source))
    assert nests(last.text)
    assert len(last.origins) == len(last.text)
    letters = TAG.sub("", stripper.with_tags("".join(words)))
    assert TAG.sub("", last.text).replace(" ", "") == letters


@given(sources(), st.data())
def test_the_plain_form_of_a_prefix_is_a_prefix(source, data):
    stripper, cut = Stripper(source), data.draw(st.integers(0, len(source)))
    assert stripper.plain(source)[: stripper.offsets(source)[cut]] == stripper.plain(source[:cut])


def test_without_a_model_a_near_match_shows_where_tags_go():
    match = Match(
        tagged("The <1>red</1> car is in <2>Lyon</2>."),
        tagged("W <2>Lyonie</2> stoi samochód <1>czerwony</1>."),
        85,
    )
    source, target = (
        tagged("The <1>red</1> car is in <2>Nice</2>."),
        "W Nicei stoi samochód czerwony.",
    )
    text = decisions(source, target, matches=(match,))[-1].text
    assert shown(text) == "W <2>Nicei</2> stoi samochód <1>czerwony</1>."


def test_a_stand_in_that_the_model_repeats_or_makes_up_is_dropped():
    text = decisions(tagged("Add {1} now"), "Dodaj P1 P1 teraz P2", draft=True)[-1].text
    assert shown(text) == "Dodaj {1} teraz"
    text = decisions(tagged("Add {1} now"), "Dodaj P1 P1 teraz P2")[-1].text
    assert shown(text) == "Dodaj {1} teraz"
