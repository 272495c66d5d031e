"""Texts with tags, from XLIFF and from a short form that is easy to read."""

import re

from foreword_models.tags import TAG, tag_character, tag_kind, tag_number

_MARKUP = re.compile(r'<(g|x|bx|ex) id="(\d+)"/?>|</g>')
_KINDS = {"g": "open", "bx": "open", "ex": "close", "x": "lone"}
_SHORT = {"open": "<{}>", "close": "</{}>", "lone": "<{}/>", "placeholder": "{{{}}}"}


def from_xliff(text):
    above = []

    def tag(found):
        if not found[1]:
            return tag_character("close", above.pop())
        if found[1] == "g":
            above.append(int(found[2]))
        return tag_character(_KINDS[found[1]], int(found[2]))

    return _MARKUP.sub(tag, text)


def tagged(text):
    """From the short form: `<1>pair</1>`, a lone `<2/>` and a placeholder `{3}`."""
    for kind, form in _SHORT.items():
        pattern = re.escape(form.format("N")).replace("N", r"(\d+)")
        text = re.sub(pattern, lambda found, kind=kind: tag_character(kind, int(found[1])), text)
    return text


def shown(text):
    return TAG.sub(lambda found: _SHORT[tag_kind(found[0])].format(tag_number(found[0])), text)
