from hypothesis import given
from hypothesis import strategies as st

from foreword.text.sentences import split_source


def test_a_source_is_cut_at_sentences_and_lines():
    segments = split_source("\nA title\r\n\r\nDr. Smith left.  She stayed!\n", "en")
    assert [(s.id, s.source, s.separator) for s in segments] == [
        (0, "A title", "\r\n\r\n"),
        (1, "Dr. Smith left.", "  "),
        (2, "She stayed!", ""),
    ]


def test_a_list_number_and_a_wrapped_line_do_not_end_a_sentence():
    wrapped = "The night train leaves Paris at nine and arrives in the\nmountains."
    segments = split_source(f"1. Open the file.\n{wrapped} Good.\napples\npears", "en")
    assert [s.source for s in segments] == [
        "1. Open the file.",
        wrapped,
        "Good.",
        "apples",
        "pears",
    ]


@given(st.text('Ab. ?\n\t"。ね😀\u00a0\u2028'), st.sampled_from(["en", "ja", "ar", "xx", "pt-BR"]))
def test_no_character_is_lost(text, language):
    segments = split_source(text, language)
    assert "".join(s.source + s.separator for s in segments) == text.strip()
    assert all(s.source and s.source == s.source.strip() for s in segments)
