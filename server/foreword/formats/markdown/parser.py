"""markdown-it, set up as GitHub reads Markdown, and made to say how each inline was written."""

import re
from functools import cache, partial

from markdown_it import MarkdownIt, rules_inline
from markdown_it.helpers import parseLinkLabel
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from foreword.errors import BadInputError
from foreword.formats.counting import check_count

MAX_DEPTH = 60
_FOOTNOTE_MARK = re.compile(r"\[\^[^\s\]]{1,200}+\]")


def blocks(text: str, env: EnvType) -> list[Token]:
    """Their inline content is not parsed yet. `env` collects the links' definitions."""
    return _parser().block.parse(text, _parser(), env, []) or []


def inlines(text: str, env: EnvType) -> list[Token]:
    """A token's `meta["written"]` is all its markup, and `meta["end"]` what follows a label."""
    return _parser().inline.parse(text, _parser(), env, [])


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 3})
    parser.enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_blank_lines=False)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # Nothing is rendered.
    ruler = parser.inline.ruler
    rules = dict(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True))
    rules["footnote_ref"] = partial(_short_footnote_mark, rules["footnote_ref"])
    for name in ("link", "image", "autolink", "backticks", "footnote_ref", "math_inline"):
        ruler.at(name, _recorded(rules[name]))
    parser.block.ruler.before("table", "limits", _check_limits)
    return parser


def _recorded(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    def record(state: StateInline, silent: bool) -> bool:
        start, first = state.pos, len(state.tokens) + bool(state.pending)
        if not rule(state, silent):
            return False
        if not silent and len(state.tokens) > first:
            meta, end = state.tokens[first].meta, state.pos
            meta["written"] = state.src[start:end]
            if rule in (rules_inline.link, rules_inline.image):
                opening = state.src.index("[", start)
                closing = parseLinkLabel(state, opening, rule is rules_inline.link)
                rest = state.src[closing:end]
                # In `[label]`, the text also names the link, and a translation would not.
                meta["end"] = rest if rest.strip("[]") else "]" + state.src[opening : closing + 1]
        return True

    return record


def _short_footnote_mark(rule: RuleFuncInlineType, state: StateInline, silent: bool) -> bool:
    """The plug-in would search to the paragraph's end for each unclosed `[^`."""
    return bool(_FOOTNOTE_MARK.match(state.src, state.pos)) and rule(state, silent)


def _check_limits(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    """Past its own limit of depth, markdown-it would drop the text without a word."""
    if state.level > MAX_DEPTH:
        raise BadInputError(f"Line {line + 1:,}: lists and quotes are nested too deep.")
    seen, count = state.env.get("counted", (0, 0))
    count += sum(token.type == "inline" and bool(token.content) for token in state.tokens[seen:])
    state.env["counted"] = len(state.tokens), count
    check_count(count)
    return False
