"""Small XLIFF files, and tags spelled by their kind and number: «o1», «c1», «l2», «p3»."""

import re

from lxml import etree

from foreword.formats.content import Languages, Translation
from foreword.formats.xliff import XLIFF
from foreword_models.tags import TAG, tag_character, tag_kind, tag_number

_LETTERS = {"o": "open", "c": "close", "l": "lone", "p": "placeholder"}
SDL = ' xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'
MQ = ' xmlns:mq="MQXliff"'


def tags(text):
    return re.sub(r"«(\w)(\d+)»", lambda m: tag_character(_LETTERS[m[1]], int(m[2])), text)


def seen(text):
    return TAG.sub(lambda m: f"«{tag_kind(m[0])[0]}{tag_number(m[0])}»", text)


def version1(body, root="", before="", header="", target="de"):
    language = f' target-language="{target}"' if target else ""
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"{root}>{before}'
        f'<file original="a.html" datatype="html" source-language="en"{language}>{header}'
        f"<body>{body}</body></file></xliff>"
    ).encode()


def version2(body, target="de"):
    language = f' trgLang="{target}"' if target else ""
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"'
        f'{language}><file id="f">{body}</file></xliff>'
    ).encode()


def units(data):
    return XLIFF.read(data, Languages()).units


def edited(data, *texts, confirmed=False):
    """None leaves a unit alone."""
    changes = {i: Translation(tags(t), confirmed) for i, t in enumerate(texts) if t is not None}
    written = XLIFF.write(data, changes, Languages("en", "de"))
    etree.fromstring(written)
    return written
