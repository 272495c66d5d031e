"""What a gettext catalogue's header says of its languages, its plurals and its encoding."""

import codecs
import gettext
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from foreword.formats.content import Languages
from foreword.formats.encoding import Edit, TextFile
from foreword.formats.po.syntax import Entry, quoted, strings
from foreword_models.catalog.card import base_language

MAX_FORMS = 12
_GETTEXT_DEFAULT = "nplurals=2; plural=(n != 1);"
_CHARSET = r"charset=\s*([\w.:-]+)"
_DECLARATION = re.compile(rb'"Content-Type:[^"\r\n]{0,80}?' + _CHARSET.encode(), re.I)
_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*([0-9]{1,9})\s*;\s*plural\s*=\s*([^;]+)")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[_-][A-Za-z0-9]{2,8})*(?=[@.]|$)")
_SAMPLE_NUMBERS = (*range(220), 1000, 1_000_000, 2_000_000)


def declared_encoding(data: bytes) -> str | None:
    """Unless it is ASCII, Unicode, or a template's `CHARSET`."""
    found = _DECLARATION.search(data)
    name = _codec(found[1].decode()) if found else None
    return None if name is None or name.startswith(("ascii", "utf")) else name


class Header:
    def __init__(
        self, file: TextFile, entry: Entry | None, messages: list[Entry], wanted: Languages
    ) -> None:
        self._file, self._entry, self._messages = file, entry, messages
        lines = entry.targets[0].text.splitlines() if entry else []
        pairs = (line.partition(":") for line in lines)
        self._fields = {name.strip().lower(): value.strip() for name, _, value in pairs}
        charset = re.search(_CHARSET, self._fields.get("content-type", ""), re.I)
        self._charset = _codec(charset[1]) if charset else None
        source = self._language("x-source-language") or wanted.source or "en"
        named = self._language("language")
        is_blank = not any(message.is_translated for message in messages)
        # Django's source catalogue is a template that names English as its language.
        if is_blank and named and base_language(named) == base_language(source):
            named = None
        target = (wanted.target or named) if is_blank else (named or wanted.target)
        is_for_another = "language" in self._fields and (
            base_language(named or "") != base_language(target or "")
        )
        self.is_template = is_blank and (is_for_another or not self._charset)
        self.languages = Languages(source, target)

    @cached_property
    def forms(self) -> list[list[int]]:
        """For each plural form, numbers that take it."""
        found = _PLURAL_FORMS.search(self._plural_forms)
        assert found
        try:
            choose = gettext.c2py(found[2])
            if not 0 < int(found[1]) <= MAX_FORMS:
                raise ValueError
            forms: list[list[int]] = [[] for _ in range(int(found[1]))]
            for number in _SAMPLE_NUMBERS:
                forms[choose(number)].append(number)
        except (ArithmeticError, IndexError, SyntaxError, ValueError):
            cause = f"the header's Plural-Forms does not choose among 1 to {MAX_FORMS} forms"
            raise self._file.refusal(self._entry.start if self._entry else 0, cause) from None
        return forms

    def edits(self, written: str, has_plurals: bool) -> Iterator[Edit]:
        """What gettext needs in order to read the newly `written` text."""
        file, fields = self._file, {}
        if self.is_template and self.languages.target:
            fields["Language"] = self.languages.target.replace("-", "_")
        encoding = codecs.lookup(file.encoding if file.holds(written) else "utf-8").name
        is_misnamed = encoding != self._charset and not encoding.startswith(("utf-16", "utf-32"))
        if is_misnamed and (self.is_template or not written.isascii()):
            fields["Content-Type"] = f"text/plain; charset={encoding.upper()}"
        if (has_plurals or self.is_template) and self._plural_forms != self._stated_forms:
            fields["Plural-Forms"] = self._plural_forms
        if fields:
            yield from self._set(fields, file.newline)

    @property
    def _stated_forms(self) -> str:
        return self._fields.get("plural-forms", "")

    @cached_property
    def _plural_forms(self) -> str:
        target = self.languages.target
        if _PLURAL_FORMS.search(self._stated_forms) and not (self.is_template and target):
            return self._stated_forms
        in_use = {len(m.targets) for m in self._messages if m.is_plural and m.is_translated}
        return _GETTEXT_DEFAULT if in_use == {2} or not target else _usual_forms(target)

    def _language(self, field: str) -> str | None:
        found = _LANGUAGE.match(self._fields.get(field, ""))
        return found[0].replace("_", "-") if found else None

    def _set(self, fields: Mapping[str, str], newline: str) -> Iterator[Edit]:
        lines = {name.lower(): f"{name}: {value}\n" for name, value in fields.items()}
        if self._entry is None:
            text = quoted("".join(lines.values()), newline)
            yield Edit(0, 0, f'msgid ""{newline}msgstr {text}{newline}{newline}')
            return
        header = self._entry.targets[0]
        for start, end, text in _whole_lines(header.strings):
            old = text.splitlines(keepends=True)
            new = [lines.pop(line.partition(":")[0].strip().lower(), line) for line in old]
            if new != old:
                yield Edit(start, end, strings(new, newline))
        if lines:
            ending = ["\n"] if header.text and not header.text.endswith("\n") else []
            added = strings([*ending, *lines.values()], newline)
            yield Edit(header.end, header.end, newline + added)


def _whole_lines(pieces: list[Edit]) -> Iterator[Edit]:
    """A long field is wrapped over several strings."""
    group: list[Edit] = []
    for piece in pieces:
        if piece.text:
            group.append(piece)
        if group and (piece.text.endswith("\n") or piece is pieces[-1]):
            yield Edit(group[0].start, group[-1].end, "".join(part.text for part in group))
            group = []


def _usual_forms(language: str) -> str:
    from babel.messages.plurals import PLURALS

    rule = PLURALS.get(language.replace("-", "_")) or PLURALS.get(base_language(language))
    return "nplurals={}; plural={};".format(*rule) if rule else _GETTEXT_DEFAULT


def _codec(name: str) -> str | None:
    try:
        return codecs.lookup(name).name if "msgid".encode(name) == b"msgid" else None
    except (LookupError, ValueError):
        return None
