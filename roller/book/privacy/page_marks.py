"""The marks that make a whole page private or public: in its front matter, and as tags."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from roller.book.diagnostics import Cause
from roller.book.pages.front_matter import Properties, Property, parse_flag
from roller.book.privacy.audience import Privacy, Withheld
from roller.book.privacy.vocabulary import is_gm_role, is_mark, is_misspelt_mark, is_secret_title, is_typo_of

# Properties' names are compared in lower case, without spaces, dashes, underscores or the "is" of isDraft.
_OPTS_IN_IF_TRUE = ("publish", "dgpublish", "share")  # their tools publish nothing else
_PUBLIC_IF_TRUE = (*_OPTS_IN_IF_TRUE, "published", "public", "visible")
_DRAFT_IF_TRUE = ("draft",)
_SECRET_IF_TRUE = ("private", "hidden", "unlisted", "encrypt", "encrypted", "handout")
_NAMES_CHECKED_FOR_TYPOS = ("publish", "private", "secret", "hidden", "unlisted", "password", "visibility")
_LISTS_OF_TAGS = ("tag", "tags", "cssclass", "cssclasses")
_PUBLIC_VISIBILITY = re.compile(r"|public|all|any(one)?|every(one|body)|players?|party|pcs?|visible|shared|open|\d.*")

_ANY_SETTING = re.compile(r"""(?:^|[{,])[ \t%<!-]*["']?(\w[\w -]{0,40}?)["']?[ \t]*[:=]+([^\n,}]*)""", re.MULTILINE)
_INLINE_TAG = re.compile(r"(?<![^\s*,;:|(])(?<!\]\()#([^\W\d][\w/-]*)(?![^{}\n]*\})")
_BETWEEN_DASHES = re.compile(r"^[ \t]*---+[ \t]*\n((?:(?:[\w-]+:|[ \t]+\S|- |[ \t]*$).*\n)+?)[ \t]*---", re.MULTILINE)
# In a sentence, "Hidden: yes" may describe a trap.
_SETTING_IN_TEXT = re.compile(r"^(?:[a-z][\w-]*: *(?:true|false) *|[\w-]+:: *\S+ *)$", re.MULTILINE)

# The settings that a page opens with, among whatever was typed for their lines of dashes, and perhaps its title.
_OPENING_SETTINGS = re.compile(r"(?:[-–—_*+\\ \t]*(?:yaml|[\w-]+:.*)?\n|# .*\n){1,40}")
_SETTING_AT_THE_TOP = re.compile(
    r"^[-–—\\ \t]*((?:[a-z][\w-]*:.*?|(?:Publish|Visibility|Tags):.*?|[\w-]+: *(?i:true|false)))[- \t]*$", re.MULTILINE
)
_SETTING_WITHOUT_A_COLON = re.compile(r"([\w-]+)\W+(.+)")


class PageMarks(NamedTuple):
    """What a page's front matter asks for.

    One that `opts_in` comes from a tool that publishes only the pages that are marked `is_public`.
    `publishes_all` is `publish: all`, which overrules every guess.
    """

    withheld: list[Withheld]
    is_public: bool = False
    opts_in: bool = False
    publishes_all: bool = False
    is_handout: bool = False


class _Setting(NamedTuple):
    name: str
    value: str  # in lower case, without quotes or brackets
    line: int
    is_nested: bool = False  # whether its value is a map or a longer list

    @property
    def flag(self) -> bool | None:
        return parse_flag(self.value)


def marks_of(front: Properties) -> PageMarks:
    withheld: list[Withheld] = []
    is_public = opts_in = publishes_all = is_handout = False
    for entry in front.entries:
        for setting in _settings_in(entry):
            if setting.name in _LISTS_OF_TAGS:
                withheld += _withheld_by_tag_list(entry)
            elif reason := _withheld_by(setting):
                withheld.append(reason)
            is_public |= setting.name in _PUBLIC_IF_TRUE and setting.flag is True
            opts_in |= setting.name in _OPTS_IN_IF_TRUE and setting.flag is True
            publishes_all |= (setting.name, setting.value) == ("publish", "all")
            is_handout |= setting.name == "handout" and setting.flag is True
    withheld += _withheld_by_stray_lines(front)
    return PageMarks(withheld, is_public, opts_in, publishes_all, is_handout)


def _withheld_by_stray_lines(front: Properties) -> Iterator[Withheld]:
    """The reasons in lines that are no property: a setting without its colon, a value without its indent, or a tag."""
    for index, line in enumerate(front.written.lines):
        if _INLINE_TAG.fullmatch(line):  # which YAML takes for a comment
            yield from withheld_by_tags([line[1:]], front.written.numbers[index])
    empty_property = ""
    for entry in front.entries:
        if not entry.name:
            text = entry.text.partition("\n")[0]
            name, value = found.groups() if (found := _SETTING_WITHOUT_A_COLON.match(text)) else (empty_property, text)
            if is_mark(text) or _withheld_by(_Setting(_plain_name(name), _plain_value(value), entry.line)):
                yield Withheld(cause=Cause.UNCLEAR_MARK, line=entry.line)
        empty_property = "" if entry.written_value else entry.name


def _settings_in(entry: Property) -> Iterator[_Setting]:
    """The settings in one property.

    A mark under another setting is that setting's own, unless the front matter is too broken to tell.
    """
    value = entry.value
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if entry.name:
        is_nested = isinstance(value, list | dict)
        yield _Setting(_plain_name(entry.name), "" if is_nested else _plain_value(value or ""), entry.line, is_nested)
    if entry.unreadable_line or (isinstance(value, str) and not re.match(r"[|>\"']", entry.written_value)):
        for found in _ANY_SETTING.finditer(entry.text):
            is_in_a_sentence = found[0].startswith(",") and not entry.text.startswith("{")
            if (found.start() or not entry.name) and not is_in_a_sentence:
                yield _Setting(_plain_name(found[1]), _plain_value(found[2]), entry.line)


def _plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).removeprefix("is")


def _plain_value(value: str) -> str:
    plain = re.split(r"\s#|%%|<!--", value.lower())[0].strip(" \n:\"'“”‘’[].,;!-")
    return "" if plain in ("null", "~") else plain


def _withheld_by(setting: _Setting) -> Withheld | None:
    name, value, line, is_nested = setting
    secret = Withheld(line=line)
    unclear = Withheld(cause=Cause.UNCLEAR_MARK, line=line)
    if name == "excalidrawplugin":
        return Withheld(Privacy.DRAWING, line=line)
    if name in ("password", "passphrase"):
        return secret if is_nested or (value and setting.flag is not False) else None
    if name in ("visibility", "audience", "access"):
        if is_mark(value) or is_secret_title(value) or is_gm_role(value) or setting.flag is False:
            return secret
        is_clear = name != "visibility" or setting.flag or (_PUBLIC_VISIBILITY.fullmatch(value) and not is_nested)
        return None if is_clear else unclear
    if name in _PUBLIC_IF_TRUE:
        if setting.flag is not None:
            return None if setting.flag else secret
        if is_mark(value):
            return unclear
        if name in _OPTS_IN_IF_TRUE:
            # Obsidian's templates leave many a property empty.
            return unclear if value and (name, value) != ("publish", "all") else None
        return unclear if is_typo_of(value, "false") else None  # `published` may be a date
    if name in _DRAFT_IF_TRUE or name in _SECRET_IF_TRUE or (is_mark(name) and "only" in name):
        if not value or setting.flag is False:
            return None
        reason = secret if setting.flag else unclear
        return reason._replace(privacy=Privacy.DRAFT) if name in _DRAFT_IF_TRUE else reason
    if is_mark(name):  # its value may well be text, as in `gm: Robin`
        return secret if setting.flag else unclear if value == "y" or is_typo_of(value, "true") else None
    misspelt = next((known for known in _NAMES_CHECKED_FOR_TYPOS if is_typo_of(name, known)), None)
    if misspelt and (setting.flag is not None or misspelt in ("password", "visibility")):
        return unclear if _withheld_by(setting._replace(name=misspelt)) else None
    return None


def _withheld_by_tag_list(entry: Property) -> Iterator[Withheld]:
    """Reads the list as text, since YAML would take the # of a tag for a comment."""
    for item in re.split(r"[,\n\[\]{}]|(?=#)", entry.written_value or entry.text):
        tag = item.strip(" \t-#\"'")
        reasons = list(withheld_by_tags([tag], entry.line))
        if not reasons and any(withheld_by_tags(tag.split(), entry.line)):
            reasons = [Withheld(cause=Cause.GUESSED_PAGE, line=entry.line)]
        yield from reasons


def withheld_by_tags(tags: Iterable[str], line: int) -> Iterator[Withheld]:
    """The reasons to keep a page back that its tags give.

    A tag is a plain mark at its first level. At a deeper one, as in trait/secret, it is only a guess.
    """
    for tag in tags:
        first, *deeper = tag.split("/")
        if is_mark(first):
            yield Withheld(line=line)
        elif is_misspelt_mark(first):
            yield Withheld(cause=Cause.UNCLEAR_MARK, line=line)
        elif any(map(is_mark, deeper)):
            yield Withheld(cause=Cause.GUESSED_PAGE, line=line)


def inline_tags(text: str) -> Iterator[re.Match[str]]:
    return _INLINE_TAG.finditer(text)


def misplaced_front_matter(text: str) -> Iterator[re.Match[str]]:
    """Finds what looks like front matter, or one line of it, in a page's body."""
    yield from _BETWEEN_DASHES.finditer(text)
    yield from _SETTING_IN_TEXT.finditer(text)
    if opening := _OPENING_SETTINGS.match(text):
        yield from _SETTING_AT_THE_TOP.finditer(text, 0, opening.end())
