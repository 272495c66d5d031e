import pytest

from foreword.errors import BadInputError
from foreword.formats.encoding import decode

SAMPLES = [
    ("Très bien, voilà où il était né.\r\n", "cp1252", "fr"),
    ("Não há informação. Você está aí?", "cp1252", None),
    ("Größe und Übermaß", "cp1252", "de"),
    ("It’s a “fine” day – for £4.", "cp1252", "en"),
    ("Zażółć gęślą jaźń, proszę pana.", "cp1250", "pl"),
    ("Günaydın, nasılsınız?", "cp1254", "tr-TR"),
    ("Привет, как дела? Всё хорошо.", "cp1251", "ru"),
    ("שלום מה שלומך היום", "cp1255", "he"),
    ("こんにちは、元気ですか。", "cp932", "ja"),
    ("Hello there\n", "utf-16-le", "en"),
    ("Café", "cp1252", "en"),
    ("é", "utf-8", "fr"),
    ("°C", "utf-8", "en"),
    ("♪ ± ## €", "utf-8", "en"),
    ("1\n00:00:20,000 --> 00:00:24,400\n→→→ ★ ||| ### \ue000\x01 é\n", "utf-8", "en"),
    ("", "utf-8", "en"),
]


@pytest.mark.parametrize(("text", "encoding", "language"), SAMPLES)
def test_text_is_read_and_written_in_its_encoding(text, encoding, language):
    file = decode(text.encode(encoding), language)
    assert file.text == text
    assert file.encode(text + "!") == (text + "!").encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_kept_out_of_the_text_and_in_the_file(encoding):
    file = decode("\ufeffGrüße\r\n".encode(encoding))
    assert (file.text, file.newline) == ("Grüße\r\n", "\r\n")
    assert file.encode("你好") == "\ufeff你好".encode(encoding)


@pytest.mark.parametrize("data", [b"", b"Hi", b"Hi\r\n\x1a", b"\x1b[1mHi\x0c", b"a+AOk- ~{x~}"])
@pytest.mark.parametrize("language", ["en", "ru", "ja"])
def test_ascii_is_taken_for_utf_8(data, language):
    assert decode(data, language).encode("é") == "é".encode()


def test_a_translation_that_does_not_fit_is_written_as_utf_8():
    assert decode("Très bien, voilà.".encode("cp1252"), "fr").encode("Хорошо") == "Хорошо".encode()


def test_what_is_not_text_is_refused():
    with pytest.raises(BadInputError, match="not text"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 3 + b"\xff")
    with pytest.raises(BadInputError, match=r"Line 2: .* not text in UTF.8"):
        decode(b"\xef\xbb\xbfOne\ntw\xf6")
