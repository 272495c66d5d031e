"""Markup that is copied to another place may leave its prefixes' declarations behind."""

import re
from collections.abc import Iterable, Iterator

from foreword.formats.markup.document import Document, Patch
from foreword.formats.markup.tree import Node

_VALUE = r"""(?:"[^"]*"|'[^']*')"""
_DECLARATION = re.compile(rf"\sxmlns:([^\s=<>]+)\s*=\s*({_VALUE})")
_TAG = re.compile(rf"<!\[CDATA\[.*?\]\]>|<!--.*?-->|<\?.*?\?>|<(?:[^<>\"']|{_VALUE})*+>", re.S)
_PREFIX = re.compile(rf"{_VALUE}|[<\s]([^\s<>=:]+):")


def with_prefixes_bound(
    document: Document, holder: Node, patches: Iterable[Patch]
) -> Iterator[Patch]:
    """For patches inside `holder`, whose markup may come from anywhere in it."""
    declared = dict(_DECLARATION.findall(document.inner(holder)))
    for patch in patches:
        if declared and "<" in patch.markup:
            around = map(document.start_tag, _around(document, holder, patch.start))
            bound = {prefix for tag in around for prefix, _ in _DECLARATION.findall(tag)}
            patch = patch._replace(markup=_declaring(patch.markup, declared, bound))
        yield patch


def _around(document: Document, holder: Node, offset: int) -> list[Node]:
    inner = (node for node in holder.descendants() if node.start < offset < document.end(node))
    return [*holder.ancestors(), holder, *inner]


def _declaring(markup: str, declared: dict[str, str], bound: set[str]) -> str:
    scopes = [bound]

    def completed(found: re.Match[str]) -> str:
        tag = found[0]
        if tag[1] == "/":
            scopes.pop()
        if tag[1] in "/!?":
            return tag
        scope = scopes[-1] | {prefix for prefix, _ in _DECLARATION.findall(tag)}
        missing = sorted((declared.keys() - scope) & set(_PREFIX.findall(tag)))
        end = "/>" if tag.endswith("/>") else ">"
        if end == ">":
            scopes.append(scope.union(missing))
        added = "".join(f" xmlns:{prefix}={declared[prefix]}" for prefix in missing)
        return tag.removesuffix(end) + added + end

    return _TAG.sub(completed, markup)
