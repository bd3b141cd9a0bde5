"""What other programs add inside a sentence: wiki links, highlights, attributes, spans, and looser addresses."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers, rules_inline
from markdown_it.rules_inline import StateInline

from roller.book.syntax.lines import ATTRIBUTES, is_element
from roller.declared.inline_dice import WIKI_LINK

Rule = Callable[[StateInline, bool], bool]

_WIKI_LINK = re.compile(rf"{WIKI_LINK}(?!\()")
_HIGHLIGHT = re.compile(r"==(?P<inner>[^\s=](?:.{0,2000}?\S)??)==(?!=)", re.DOTALL)
_HOMEBREWERY_SPAN = re.compile(r"\{\{(?:[\w#,:%.()-]|\"[^\"]*\")*(?: (?P<inner>(?:[^{}]|\{\{[^{}]*\}\})*))?\}\}")
_HOMEBREWERY_STYLE = re.compile(r" ?\{[\w-]+(?::[^{}\s,]+)?(?:,[^{}\n]+)*\}")
_ATTRIBUTES = re.compile(ATTRIBUTES)
# A file or a heading with spaces in its name, or one of Jekyll's tags.
_LOOSE_ADDRESS = re.compile(
    r"""(?:\{\{[^{}\n]*\}\}|\{%[^{}\n]*%\})[^\s()]*"""
    r"""|(?:(?:[^()<>"\n#]|\([^()\n]*\)){1,300}?\.\w{2,8}(?:#[^()"\n]{1,200}?)?|#[^()"\n]{1,200}?)"""
    r"""(?= *(?:"[^"]*" *)?\))"""
)


def add_inlines(md: MarkdownIt) -> None:
    """Register our inline rules, and keep addresses as they were written."""
    md.inline.ruler.before("link", "wiki", _wiki_link)
    md.inline.ruler.push("highlight", _paired_rule(_HIGHLIGHT, "mark"))
    md.inline.ruler.push("attributes", _attributes)
    homebrewery_span = _paired_rule(_HOMEBREWERY_SPAN, "span")
    md.inline.ruler.push(
        "homebrewery_span",
        lambda state, silent: bool(state.env.get("is_homebrewery")) and homebrewery_span(state, silent),
    )
    md.inline.ruler.at("backticks", _keeping_source(rules_inline.backtick))
    md.inline.ruler.at("link", _keeping_source(rules_inline.link))
    md.inline.ruler.at("image", _keeping_source(rules_inline.image))
    md.inline.ruler.at("html_inline", _html)
    md.helpers = SimpleNamespace(**vars(helpers) | {"parseLinkDestination": _parse_link_destination})  # type: ignore[assignment]
    md.normalizeLink = lambda url: url  # type: ignore[method-assign]


def _wiki_link(state: StateInline, silent: bool) -> bool:
    if not (found := _WIKI_LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("embed" if found["embed"] else "wiki", "a", 0)
        token.attrs, token.content = {"href": found["page"].strip()}, (found["alias"] or "").strip()
        token.meta["source"] = found[0]
    state.pos = found.end()
    return True


def _paired_rule(pattern: re.Pattern[str], tag: str) -> Rule:
    """Make a rule that wraps the pattern's group `inner` in a tag, and parses it as Markdown."""

    def rule(state: StateInline, silent: bool) -> bool:
        if not (found := pattern.match(state.src, state.pos, state.posMax)):
            return False
        if not silent and found["inner"]:
            end = state.posMax
            state.pos, state.posMax = found.span("inner")
            state.push(f"{tag}_open", tag, 1)
            state.md.inline.tokenize(state)
            state.push(f"{tag}_close", tag, -1)
            state.posMax = end
        state.pos = found.end()
        return True

    return rule


def _attributes(state: StateInline, silent: bool) -> bool:
    """Read attributes in braces, which belong to the link, picture or emphasis that they touch."""
    if state.src[state.pos] != "{" or not state.tokens or state.pending.strip():
        return False
    last = state.tokens[-1]
    found = _ATTRIBUTES.match(state.src, state.pos, state.posMax)
    if found and not state.pending and state.src[state.pos - 1] in ")]*_`" and last.type != "text_special":
        if not silent:
            state.push("attributes", "", 0).content = found[0]
    elif last.type == "image" and state.env.get("is_homebrewery"):
        found = _HOMEBREWERY_STYLE.match(state.src, state.pos)
        if not found:
            return False
    else:
        return False
    state.pos = found.end()
    return True


def _keeping_source(rule: Rule) -> Rule:
    """Wraps one of markdown-it's rules, so that its token keeps the text that it was made from."""

    def keeping(state: StateInline, silent: bool) -> bool:
        start = state.pos
        token_count = len(state.tokens)
        if not rule(state, silent):
            return False
        for token in state.tokens[token_count:]:
            if token.type != "text":
                token.meta["source"] = state.src[start : state.pos]
                if token.type == "code_inline":  # it forgets its line breaks, and later links need their own line
                    token.meta["breaks"] = token.meta["source"].count("\n")
                break
        return True

    return keeping


def _html(state: StateInline, silent: bool) -> bool:
    """Read an inline tag, unless it is no real element or HTML is only text here."""
    is_tag = state.src[state.pos] == "<" and is_element(state.src[state.pos : state.pos + 40])
    return is_tag and not state.env.get("html_is_text") and rules_inline.html_inline(state, silent)


def _parse_link_destination(source: str, start: int, end: int) -> Any:
    """Read a link's address as markdown-it does, but allow spaces in a file's or heading's name."""
    result = helpers.parseLinkDestination(source, start, end)
    if (loose := _LOOSE_ADDRESS.match(source, start, end)) and " " in loose[0] and "'" not in loose[0][-1:]:
        result.ok, result.pos, result.str = True, loose.end(), loose[0]
    return result
