"""The rule that a comment on a suggestion states, as in "here it is always Y". Pure.

A wrong rule costs more than none, so the whole comment must have one of a few shapes.
"""

import re
from typing import NamedTuple

from foreword_models.learning.rules import Rule, has_words, key_of
from foreword_models.words import WORD

LONGEST_COMMENT = 500
UNQUOTED_WORDS = 4
SMALL_WORD = 3

_QUOTED = re.compile(
    r'["“„«]\s*([^"“”„«»]+?)\s*["“”»]'
    r"|(?<!\w)['\u2018](.+?)['\u2019](?!\w)"
)
_HELD = "\0"
"""With a digit, it stands for a quotation, so that no word in that is read as the comment's own."""
_WRITE = "(?:write|use|say|put|suggest|prefer|écri(?:re|s|vez)|utilise[rz]?)"
_RATHER = "(?:instead of|rather than|in place of|au lieu de|et non|(?:an)?statt|(?:and )?not|never)"
_ALWAYS = "(?:always|toujours|immer)"
_IT = "(?:(?:it|this|that)(?: is|'s)?|we|i|c'est|on dit|es (?:ist|heißt)|(?:ist|heißt) es)"
_X, _Y = "(?P<unwanted>.+?)", "(?P<wanted>.+?)"
_LEAD = f"(?:{_IT} )?(?:(?:should|must) )?"
_STANDING = [
    f"(?:never|don't|do not|stop) (?:{_WRITE}|suggesting|offer) {_X}"
    f"(?:, (?:but )?(?:{_ALWAYS} )?{_WRITE} {_Y}(?: instead)?)?",
    f"(?:not|never|pas|nicht) {_X}(?:,? (?:but|mais|sondern)|,) (?:{_ALWAYS} )?{_Y}",
    f"(?:never|jamais|nie) {_X}",
    f"(?:{_ALWAYS} )?(?:replace|change|translate|render) {_X} (?:with|by|to|as) {_Y}",
    f"{_LEAD}(?:{_ALWAYS} )?{_WRITE} {_Y} for {_X}",
    f"{_LEAD}(?:{_ALWAYS} )?(?:(?:{_WRITE}|be) )?{_Y},? {_RATHER} {_X}",
    f"{_LEAD}{_ALWAYS} (?:(?:{_WRITE}|be) )?{_Y}",
    f"{_X} (?:is {_ALWAYS}|(?:should|must) {_ALWAYS} be) (?:translated as )?{_Y}",
    f"{_X} ?(?:->|=>|→) ?{_Y}",
]
_ONCE = [f"(?:{_IT} |{_X} )?(?:should|must) (?:be|say|read) {_Y}", f"{_WRITE} {_Y}(?: instead)?"]
_SHAPES = [(re.compile(shape, re.IGNORECASE), shape in _STANDING) for shape in _STANDING + _ONCE]
_TIE = re.compile(
    r"(?i),? ?\b(?:when|where|if) the (?:source|original) (?:has|says|is) ([^,]+),? ?"
)
_HERE = re.compile(r"(?i)^(?:here|ici|hier),? |,? (?:here|ici|hier)$")
_FILLER = re.compile(r"(?i)^(?:no[,:!.]|wrong[,:!.]|please,?|in this project,?) |,? please$")
_ELIDED = re.compile(r"(?i)\b(?:\w|qu)['\u2019](?=\w{3})")
_THIS = re.compile(r"(?i)(?:it|this|that)(?: word| phrase| term)?(?: again)?|again")
_OPINION = re.compile(
    r"""(?i)\b(?:wrong|right|bad|good|better|worse|fine|ok|okay|correct|incorrect|too|so|very|such
    |same|this|that|it|is|are|not|no|never|always|or|but|if|when|because|unless|except|sometimes
    |maybe|more|less|something|anything|nothing|another|other|different|else|off|like|again|my|me
    |you|i|we|word|words|term|glossary|short|shorter|long|longer|slow|late|early|formal|informal
    |plural|singular|masculine|feminine|lowercase|uppercase|capital|capitals|capitali[sz]ed|tense
    |translated|untranslated|deleted|removed|missing|awkward|annoying|terrible|useless|nonsense
    |weird|odd|strange|confusing|happens|does|gets|makes|suggests|forgets|repeats|fails|check
    |faux|fausse|trop|mauvais|pareil|pas|falsch|zu|schlecht|nicht)\b""",
    re.VERBOSE,
)
"""Words that talk about a wording. In quotation marks they can be one."""


class Reading(NamedTuple):
    rule: Rule
    is_standing: bool
    """It is meant for the future, and not only for this place."""
    is_local: bool
    """It says "here", so it holds for the source words that were being translated."""


def read_comment(
    comment: str, marked: str, source: str = "", whole: bool = False
) -> Reading | None:
    """`marked` is what was suggested, and `whole` says that the person has picked those words."""
    if len(comment) > LONGEST_COMMENT or _HELD in comment:
        return None
    quotations: list[str] = []

    def hold(found: re.Match[str]) -> str:
        quotations.append(found[1] or found[2])
        return f"{_HELD}{len(quotations) - 1}"

    def said(text: str) -> str | None:
        if held := re.fullmatch(rf"{_HELD}(\d+)", text):
            return quotations[int(held[1])]
        is_plain = re.fullmatch(r"[^\0,;:!?.()]+", text) and len(text.split()) <= UNQUOTED_WORDS
        return text if is_plain else None

    text = _QUOTED.sub(hold, " ".join(comment.split())).replace("\u2019", "'").rstrip(".! ")
    text, tied = _FILLER.sub("", text), ""
    if tie := _TIE.search(text):
        if not (tied := said(tie[1]) or "") or not (tie.start() == 0 or tie.end() == len(text)):
            return None
        text = text.replace(tie[0], "")
    text, is_local = _HERE.subn("", text)
    for shape, is_standing in _SHAPES:
        if not (found := shape.fullmatch(text)):
            continue
        x, y = found.groupdict().get("unwanted") or "it", found.groupdict().get("wanted") or ""
        wanted = y and (None if _OPINION.search(y) else said(y))
        if wanted is None:
            continue
        if _THIS.fullmatch(x):
            unwanted = marked if whole or not wanted else first_term(marked, wanted)
        else:
            unwanted = said(x) or ""
            if _HELD not in x and not (has_words(marked, x) or (wanted and has_words(source, x))):
                continue
        if key_of(unwanted) and unwanted != wanted:
            return Reading(Rule(unwanted, wanted, tied), is_standing, bool(is_local) and not tied)
    return None


def first_term(marked: str, wanted: str) -> str:
    """A suggestion runs on past what is wrong with it: its first long word, or a whole name."""
    if not _ELIDED.match(wanted):
        marked = _ELIDED.sub("", marked, 1)
    words = list(WORD.finditer(marked))
    first = next((n for n, word in enumerate(words) if len(word[0]) > SMALL_WORD), None)
    if first is None or len(words[0][0]) <= SMALL_WORD >= len(wanted):
        return words[0][0] if words else marked
    last = first
    while last + 1 < len(words) and words[last][0].istitle() and words[last + 1][0].istitle():
        last += 1
    has_article = 0 <= wanted.find(" ") <= SMALL_WORD or _ELIDED.match(wanted)
    return marked[words[0 if has_article else first].start() : words[last].end()]
