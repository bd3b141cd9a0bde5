"""The words that mark something as secret. A tag, a property, a class, a folder and a heading all use the same ones."""

import re
from functools import lru_cache

_SECRET_WORD = r"secrets?|privates?|hidden|[gd]ms?"
_COMPANION_WORD = r"only|notes?|info(?:rmation)?"
_MARK = re.compile(rf"(?:{_COMPANION_WORD})*(?:{_SECRET_WORD})(?:{_SECRET_WORD}|{_COMPANION_WORD})*")
# Alone, these are as likely to be a rulebook's condition or an entry in its glossary.
_ORDINARY_TITLE = re.compile(r"privates?|hidden|[gd]ms?")
# A role alone is no mark, since rulebooks have chapters of these names. It is one as in "Keeper only".
_ROLE = r"(?:[gd]m|keeper|referee|warden|(?:game|dungeon)master)s?"
_SECRET_PHRASE = re.compile(
    rf"spoilers?|{_ROLE}(?:(?:eyes)?only|{_COMPANION_WORD}|secrets?)"
    r"|(?:for|notes?(?:for|to))(?:the)?[gd]ms?(?:eyes)?(?:only)?"
)
_NUMBERING = re.compile(r"^[\W_]*(?:[ivx]+|[a-z]|z+)(?:[.)_]|\s[-–—]\s)")
_DOTTED_INITIALS = re.compile(r"\b([gd])\.m\b")
_TITLE_SEPARATOR = re.compile(r"[:()\[\]|–—]|\s--?\s|,(?=.*only\W*$)")
_MARKS_CHECKED_FOR_TYPOS = ("secret", "secrets", "private", "hidden", "gmonly", "dmonly")
_WORDS_NEAR_A_MARK = ("secrete", "secretes", "primate", "midden", "ridden", "bidden")
_LONGEST_MARK = 80

# A text without one of these has no mark that is spelled correctly.
MAY_HAVE_A_MARK = re.compile(
    rf"secret|privat|hidden|spoiler|(?:(?<![a-z])|{_COMPANION_WORD}|for|to|the)[gd]\.?m"
    r"|(?:keeper|referee|warden|master)\S{0,3}[ _-]?(?:eyes|only|note|info)",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def is_mark(name: str) -> bool:
    """Whether a name is made only of the secret words, as `gm-only`, `DM Notes` and `03 🔒 Secrets` are."""
    return len(name) <= _LONGEST_MARK and bool(_MARK.fullmatch(_letters_of(name)))


@lru_cache(maxsize=4096)
def is_secret_title(title: str) -> bool:
    """Whether a heading, a label or a property's name sounds secret. "Hidden", "Private" or "GM" alone does not."""
    letters = _letters_of(title[: _LONGEST_MARK + 1])
    return (is_mark(title) and not _ORDINARY_TITLE.fullmatch(letters)) or bool(_SECRET_PHRASE.fullmatch(letters))


def title_or_part_is_secret(title: str) -> bool:
    """Whether a title or a part of it sounds secret, as in "The crypt (GM only)"."""
    return any(map(is_secret_title, [title, *_TITLE_SEPARATOR.split(title)]))


def is_for_the_gm(title: str) -> bool:
    """Whether a title sounds secret and names the GM, as "GM notes" does and "Secrets" does not."""
    return is_secret_title(title) and bool(re.search(_ROLE, _letters_of(title)))


def is_gm_role(name: str) -> bool:
    """Whether a name is a game's word for its GM, such as "referee"."""
    return bool(re.fullmatch(_ROLE, _letters_of(name)))


@lru_cache(maxsize=4096)
def is_misspelt_mark(name: str) -> bool:
    """Whether a name is one typing mistake away from a mark, as `secert` is."""
    letters = _letters_of(name[:_LONGEST_MARK])
    if is_mark(name) or letters in _WORDS_NEAR_A_MARK:
        return False
    return any(is_typo_of(letters, mark) for mark in _MARKS_CHECKED_FOR_TYPOS)


def is_typo_of(typed: str, word: str) -> bool:
    """Whether one letter is added, missing or wrong, or two neighbours are swapped."""
    if typed == word or abs(len(typed) - len(word)) > 1:
        return False
    same = 0
    while typed[same : same + 1] == word[same : same + 1]:
        same += 1
    typed, word = typed[same:], word[same:]
    is_swapped = typed[:2] == word[1::-1] and typed[2:] == word[2:]
    return typed[1:] == word or typed == word[1:] or typed[1:] == word[1:] or is_swapped


def _letters_of(name: str) -> str:
    """A name in lower case, without numbering, ornaments or spaces."""
    return re.sub(r"[\W\d_]", "", _NUMBERING.sub("", _DOTTED_INITIALS.sub(r"\1m", name.casefold())))
