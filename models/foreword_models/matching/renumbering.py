"""Giving an earlier translation the tags of the segment that it is offered for."""

import re

from rapidfuzz.distance import Indel

from foreword_models.tags import TAG, partner, tag_character, tag_kind, without_tags

# Files disagree on whether markup stands for words, so a lone tag may answer to a placeholder.
_SINGLE = tag_character("lone", 1)
_OPEN, _CLOSE = tag_character("open", 1), tag_character("close", 1)


def counterparts(old: str, new: str) -> dict[str, str]:
    """For tags of the old source, the tag that plays the same part in the new one."""
    old_tags, new_tags = dict.fromkeys(TAG.findall(old)), dict.fromkeys(TAG.findall(new))
    if not old_tags or not new_tags:
        return {}
    in_order = [
        (
            [tag for tag in old_tags if _shape(tag) == s],
            [tag for tag in new_tags if _shape(tag) == s],
        )
        for s in (_SINGLE, _OPEN, _CLOSE)
    ]
    found: dict[str, str] = {}
    taken: set[str] = set()

    def pair(tag: str, other: str) -> None:
        for one, another in ((tag, other), (partner(tag), partner(other))):
            if one in found or another in taken:
                return
            if one in old_tags and another in new_tags:
                found[one] = another
                taken.add(another)

    # Where a tag was added or removed, order misleads, and the words around must decide.
    if any(len(olds) != len(news) for olds, news in in_order):
        for block in Indel.editops(_shapes(old), _shapes(new)).as_matching_blocks():
            for tag in TAG.finditer(old, block.a, block.a + block.size):
                pair(tag[0], new[tag.start() - block.a + block.b])
    for olds, news in in_order:
        free = [tag for tag in olds if tag not in found], [tag for tag in news if tag not in taken]
        for one, another in zip(*free, strict=False):
            pair(one, another)
    return found


def renumbered(text: str, tags: dict[str, str]) -> str:
    """Tags with no counterpart go, without gluing two words together."""

    def replace(run: re.Match[str]) -> str:
        if kept := "".join(tags.get(tag, "") for tag in run[0]):
            return kept
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        return without_tags(before + run[0] + after).removeprefix(before).removesuffix(after)

    return re.sub(f"{TAG.pattern}+", replace, text)


def _shape(tag: str) -> str:
    return {"open": _OPEN, "close": _CLOSE}.get(tag_kind(tag), _SINGLE)


def _shapes(text: str) -> str:
    return TAG.sub(lambda tag: _shape(tag[0]), text)
