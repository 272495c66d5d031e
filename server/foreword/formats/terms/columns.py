"""What a heading says about its column in a table of terms."""

import re
from typing import Literal, NamedTuple

from foreword.formats.terms.entries import FORBIDDING
from foreword.formats.terms.language_names import is_exact_code, language_code, language_of

Role = Literal["term", "forbidden", "note", "status", "language", "concept", "number", "other"]
_LONGEST_HEADING = 80
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u2013\u2014\uff08\uff09]+")
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z][a-z]|ID)")
_COUNTER = re.compile(r"\d\d?")
_EXPORTED = re.compile(r"(?P<lang>\S+)(?P<ban> forbidden)?(?P<note> note)?")
_ASIDE = re.compile(r"\([^()]*\)$")
_OF_PROGRAMS: dict[str, tuple[Role, str]] = {
    "term_info": ("status", ""),  # memoQ
    "cid": ("concept", ""),  # Phrase
    "tid": ("number", ""),
    "e_id": ("concept", ""),  # IATE
    "l_code": ("language", "source"),
    "t_term": ("term", "source"),
    "t_evaluation": ("status", ""),
}
_KEYWORDS = {
    word: meaning
    for meaning, words in {
        "source": "source src original quelle ausgangssprache ausgangstext origen 原文",
        "target": "target tgt trg translation translations translated ziel zielsprache zieltext "
        "übersetzung cible traduction traducción destino 訳語 訳文",
        "term": "term terms word words phrase text string expression terme begriff benennung "
        "término 用語",
        "synonym": "synonym synonyms synonyme alternative alternatives variant variants",
        "filler": "preferred approved in the",
        "note": "note notes comment comments def definition description remark remarks context "
        "usage explanation kommentar anmerkung notiz beschreibung commentaire commentaires "
        "remarque remarques définition nota notas comentario definición 備考",
        "status": "status statut",
        "language": "lang language locale sprache langue idioma",
        "concept": "concept entry",
        "number": "key number nr",
    }.items()
    for word in words.split()
}


class Column(NamedTuple):
    role: Role
    lang: str = ""
    """A code, `source` or `target`; empty if the heading names none."""
    heading: str = ""

    @property
    def is_bare_code(self) -> bool:
        """Such a heading may be a mere word, as `is`, `it` and `no` are."""
        return self.heading.isalpha() and len(self.heading) <= 3 and self.heading.isascii()


def column(heading: str) -> Column:
    if len(heading) > _LONGEST_HEADING:
        return Column("other", "", heading)
    if known := _OF_PROGRAMS.get(heading.lower()):
        return Column(*known, heading)
    if (exported := _EXPORTED.fullmatch(heading)) and is_exact_code(exported["lang"]):
        role: Role = "note" if exported["note"] else "forbidden" if exported["ban"] else "term"
        return Column(role, exported["lang"], heading)
    if code := language_code(heading):
        return Column("term", code, heading)
    found = _by_words(heading) or _by_words(_ASIDE.sub("", heading))
    return Column(*(found or ("other", "")), heading)


def _by_words(heading: str) -> tuple[Role, str] | None:
    """Known words give the role, and what is left must name a language."""
    label, forbidding = FORBIDDING.subn(" ", _CAMEL.sub(" ", heading).lower())
    words = _WORD.findall(label)
    meanings = {_KEYWORDS[word] for word in words if word in _KEYWORDS}
    rest = [word for word in words if word not in _KEYWORDS and not _COUNTER.fullmatch(word)]
    if heading == "#" or (rest == ["id"] and len(words) > 1 and words[-1] == "id"):
        return "concept" if "concept" in meanings else "number", ""
    if (named := language_of(rest) if rest else "") is None:
        return None
    lang = named or next((side for side in ("source", "target") if side in meanings), "")
    holds_terms = bool(meanings & {"term", "synonym"})
    if "note" in meanings:
        return "note", lang
    if "status" in meanings:
        return "status", lang
    if forbidding:
        return "forbidden", lang
    if "language" in meanings and not named and not holds_terms:
        return "language", lang or "source"
    if lang or holds_terms:
        return "term", lang or ("" if "synonym" in meanings else "source")
    return ("number", "") if "number" in meanings else None
