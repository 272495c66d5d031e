"""From units to segments and back. Braces and brackets stand for two pairs, and | for a break."""

from hypothesis import given
from hypothesis import strategies as st

from foreword.formats.content import Unit
from foreword.formats.segmenting import to_changes, to_segments
from foreword_models.tags import tag_character

PAIRS = [tag_character(kind, number) for number in (1, 2) for kind in ("open", "close")]
TAGS = str.maketrans("{}[]|", "".join([*PAIRS, tag_character("lone", 3)]))
SIGNS = {tag: chr(sign) for sign, tag in TAGS.items()}


def cut(source, language="en", **fields):
    unit = Unit(source.translate(TAGS), **{"prose": True, **fields})
    return unit, list(to_segments([unit], language))


def sources(source):
    return [segment.source.translate(SIGNS) for segment in cut(source)[1]]


def rewritten(source, texts, language="en", **fields):
    unit, segments = cut(source, language, **fields)
    for segment, text in zip(segments, texts, strict=True):
        segment.text = text
    change = to_changes([unit], segments).get(0)
    return change and change.text.translate(SIGNS)


def test_tags_stay_with_their_sentence_and_wrapping_ones_are_hidden():
    assert sources("{Note:} Unplug it; then wait.") == ["{Note:} Unplug it; then wait."]
    assert sources("{It is off.} [Plug] it in.|Wait.|") == [
        "It is off.",
        "[Plug] it in.",
        "Wait.",
    ]
    assert sources(" |{[All bold. Yes.]} ") == ["All bold.", "Yes."]
    assert sources("{It is off. }Plug it [in. Now.]") == ["It is off.", "Plug it [in.", "Now.]"]
    assert sources("{|} - ") == []


def test_what_was_hidden_comes_back():
    assert rewritten(" {One. Two.}|\n", ["Un.", ""]) == " {Un. Two.}|\n"
    assert rewritten("Hello\n", ["Salut\n"], prose=False) == "Salut\n"
    assert rewritten("One.", [""]) is None


def test_sentences_are_spaced_as_the_target_language_has_it():
    assert rewritten("One. Two.", ["一。", "二。"]) == "一。二。"
    assert rewritten("一です。二です。", ["One.", "Two."], "ja") == "One. Two."
    assert rewritten("{One. }Two.", ["一。", "二。"]) == "{一。}二。"
    assert rewritten("{一です。}二です。", ["One.", "Two."], "ja") == "{One.} Two."
    assert rewritten("One. Two.", ["Un. ", "Deux."]) == "Un. Deux."


def test_a_stray_space_is_no_translation():
    assert rewritten("One. Two. Three.", ["Un.", " ", ""]) == "Un. Two. Three."


def test_the_empty_half_of_a_split_unit_keeps_its_source_only_where_the_file_has_no_other():
    for fields, expected in (({}, "Un. Deux."), ({"is_cue": True}, "Un. Deux. Two.")):
        unit, [whole] = cut("One. Two.", target="Un. Deux.", confirmed=True, prose=False, **fields)
        assert to_changes([unit], whole.split(4, 9, 1)) == {0: (expected, False)}


def test_an_existing_target_changes_only_with_its_text_or_its_state():
    unit, [segment] = cut("One. Two. ", target=" Un.  ", confirmed=True, prose=False)
    assert (segment.text, segment.origins, to_changes([unit], [segment])) == (
        "Un.",
        "iii",
        {},
    )
    segment.confirmed = False
    assert to_changes([unit], [segment]) == {0: (" Un.  ", False)}
    segment.text = ""
    assert to_changes([unit], [segment]) == {0: ("", False)}


@given(
    st.lists(st.sampled_from([*"{}[]| \n", "Ab cd", ". ", "! ", "3."])).map("".join), st.booleans()
)
def test_copying_every_source_gives_the_unit_back(source, prose):
    unit, segments = cut(source, prose=prose)
    for segment in segments:
        segment.text = segment.source
    expected = {0: (unit.source, False)} if segments else {}
    assert to_changes([unit], segments) == expected
