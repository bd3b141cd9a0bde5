"""Each kind of mark, on the filter alone: what players get, and what they do not."""

import pytest

from roller.book.diagnostics import Cause
from roller.book.privacy.audience import GM
from roller.book.privacy.filter import PrivacyFilter
from roller.book.privacy.report import PrivacyReport
from roller.book.privacy.vocabulary import is_mark, title_or_part_is_secret
from roller.book.source_files import SourceFiles
from tests.helpers import book_of

SECRET_NAMES = [
    "secret",
    "Secrets",
    "GM-only",
    "dm_notes",
    "DM Info",
    "gmOnly",
    "03 🔒 Private notes",
    "IV. GM's secrets",
]


def public_text(text, **others):
    """All of g/page.md that players get."""
    files = {"g/page.md": text} | {f"g/{name.replace('__', '/')}.md": content for name, content in others.items()}
    front, body, _ = book_of(files).vault.page("g/page.md").text
    return front.text + body.text


def notes(files):
    privacy = PrivacyFilter(SourceFiles("docs", files))
    return [note[:3] for note in PrivacyReport(privacy, privacy.vault(), ()).notes()]


@pytest.mark.parametrize("name", SECRET_NAMES)
def test_one_vocabulary_marks_every_kind_of_thing(name):
    word = name.replace(" ", "-").replace("🔒", "").replace("'", "").replace("IV.", "").strip("0123456789-")
    parts = [
        f"## {name}\n\nhushed\n\n## Open",
        f"> [!note] {name}\n> hushed",
        f"> [!{word}]\n> hushed",
        f"::: {word}\nhushed\n:::",
        f"hushed\n{{.{word}}}",
        f'<div class="wide {word}">\n\nhushed\n\n</div>',
        f"<!-- {name} -->\nhushed\n<!-- /{name} -->",
    ]
    for part in parts:
        text = public_text(f"First.\n\n{part}\n\nLast.")
        assert "hushed" not in text, part
        assert "Last." in text, part
    pages = {
        f"g/{name}/a.md": "A",
        "g/b.md": f"---\ntags: [npc/{word}]\n---\nB",
        "g/c.md": f"---\n{word}: true\n---\nC",
        "g/d.md": f"---\nvisibility: {name}\n---\nD",
        "g/e.md": f"E #{word}",
        "g/open.md": "Open",
    }
    assert book_of(pages).vault.pages == ["g/open.md"]


@pytest.mark.parametrize(
    "title", ["Secret doors", "The GM's role", "Hidden", "Private", "GM", "Game Master (GM)", "Notes"]
)
def test_an_ordinary_title_is_no_mark(title):
    assert not title_or_part_is_secret(title)
    assert "Open" in public_text(f"# {title}\n\n## {title}\n\n> [!note] {title}\n> Open")


def test_a_bare_word_is_still_a_mark_on_anything_but_a_title():
    assert all(map(is_mark, ["Hidden", "Private", "GM"]))


@pytest.mark.parametrize(
    "front",
    [
        *("password: eels", "encrypt: true", "unlisted: yes", "isDraft: true", "public: false", "handout: yes"),
        *("publish: flase", "private: ture", "hidden: until later", "pubish: false", "secret: ture"),
        *("audience: referee", "access: Game Master"),
        *("visibility: privat", "cssclasses: [gm-only]", "title: GM notes", "title: Inn {.secret}", "tags: a secret"),
        *("publish: false %% soon %%", "%% publish: false %%", "title: 5%% off\npublish: false"),
    ],
)
def test_front_matter_that_keeps_a_page_back(front):
    assert book_of({"g/a.md": f"---\n{front}\n---\nText"}).vault.pages == []


@pytest.mark.parametrize(
    "text",
    [
        "# Inn\n---\npublish: false\n---\nText",
        "# Inn\n\nText\n\n---\ntags: [secret]\n---\n",
        "# Inn\n\ndraft: true\n\nText",
        "Text\n\nprivate:: true",
        "Text #onlygm",
        "%% #private %%\n---\ntitle: Inn\n---\nText",
        "Text\n<!-- /gm-only -->",
        "> [!secret]\n> All of it",
        "# Secrets\n\nText",
        "Intro\n\n# Inn {.gm}\n\nText",
    ],
)
def test_text_that_keeps_a_page_back(text):
    assert book_of({"g/a.md": text}).vault.pages == []


@pytest.mark.parametrize(
    "front",
    [
        "gm: Robin",
        "secret: A spy",
        "draft: false",
        "draft:",
        "publish:",
        "password:",
        "visibility: public",
        "published: 2020-01-01",
    ],
)
def test_front_matter_that_leaves_a_page_public(front):
    assert book_of({"g/a.md": f"---\n{front}\n---\nText"}).vault.pages == ["g/a.md"]


@pytest.mark.parametrize(
    "part",
    [
        "- Open\n- hushed {.secret}\n  - hushed\n\n  hushed\n- Open",
        "| Open | hushed {.secret} | B |\n|-|-|-|\n| a | hushed | b |\n| c | hushed | hushed | d |",
        "Open | GM notes\n-|-\na | hushed",
        "| Open | B |\n|-|-|\n| hushed | hushed {.gm} |",
        "Open\n\nName  hushed {.secret}\n----  ------\nWolf  hushed",
        "hushed {.secret}\n: hushed\n: hushed\n\nOpen",
        'Open <span class="secret">hushed <span>a</span> hushed</span> end',
        "Open <!-- dm --> hushed <!-- end dm --> end",
        "%% gm-only %%\nhushed\n%% gm-only %%\nhushed\n%% /gm-only %%\nhushed\n%% /gm-only %%\nOpen",
        "<details>\n<summary>GM notes</summary>\n\nhushed\n\n</details>\n\nOpen",
        "<h2>Secrets</h2>\n\nhushed\n\n## Open",
        '<table><tr><th>A</th><th class="gm">hushed</th></tr><tr><td>a</td><td>hushed</td></tr></table>\n\nOpen',
        '<img class="secret" src="hushed.png"> Open',
        "<gm-only>hushed</gm-only> Open",
        "##hushed {.secret}\n\nhushed\n\n## Open",
        "<div>\n## GM notes\nhushed\n</div>\n\n## Open",
        "## The crypt (DM only)\n\nhushed\n\n> ## hushed\n\nhushed\n\n## Open",
        "> [!note] hushed {.secret}\n> hushed\n\nOpen",
        "> [!secert]\n> hushed\n\nOpen",
        "- [!secret] hushed\n  hushed\n\nOpen",
        "hushed {.secret\n\nOpen",
        "!!! secret\n\nhushed\n\nOpen",
        "Open\n**GM note:** hushed",
        "> **DM only**\n>\n> hushed\n\nOpen",
        "**GM notes**\n\n- hushed\n\n## Open",
        "Open [secret:: hushed] end",
        "{% comment %}\nhushed\n{% endcomment %}\nOpen",
        "```secret\nhushed\n```\nOpen",
        "```statblock\nname: Open\nhp: 3\nsecrets: [hushed]\ntraits:\n  - {name: GM notes, desc: hushed}\n```",
        '> ```statblock\n> name: Open\n> lore: "Old.\\n> [!secret]\\n> hushed"\n> hp: 3\n> ```',
        "```encounter\ncreatures:\n  - 2: Open\n  - hushed, 7, hidden\n  - creature: hushed\n    hidden: true\n```",
        "Open `encounter: 1: hushed, hidden`",
        "```dataview\nLIST %% stray\n```\n\nOpen %% hushed %%",
        '```roller\ntitle: <span class="secret">hushed</span>\nroll: d6\n```\nOpen',
        "::: secret The landlord's plan\n\nhushed\n\nhushed\n:::\nOpen",
        ":::secret[Plan]\n\nhushed\n:::\n\nOpen",
        "{{secret The plan\nOne.\n\nhushed\n}}\n\nOpen",
        "::: secret\n::: note Who's there?\na\n:::\nhushed\n:::\nOpen",
        *(f"{first}\n> One.\n>\n> hushed\n\nOpen" for first in ("> [!secret][[Baron]]", "> [!secret", "[!secret]")),
        "| | |\n|-|-|\n| **Name** | **Truth** {.secret} |\n| Open | hushed |",
        "**GM note:** he knows these:\n- hushed\n\nOpen",
        "**GM notes**\n\nWhat he knows:\n\n- hushed\n\n**Rooms**\n\nOpen",
        "Open\n\n<!-- gm-only -->\nSee[^b]\n<!-- /gm-only -->\n\n[^b]: hushed",
        "Open[^a]\n\n[^a]: Fine.\n[^b]: hushed\n\n[c]: hushed.md\n\n> [!gm]\n> See[^b] [c]",
    ],
)
def test_a_mark_covers_the_whole_of_its_thing_and_no_more(part):
    text = public_text(f"# Inn\n\nFirst.\n\n{part}\n\n# Last\n")
    assert "hushed" not in text
    assert all(word in text for word in ("First.", "Open", "Last"))


@pytest.mark.parametrize("opening", ["<!-- gm-only -->", '<div class="secret">', "%%", "```text\n> [!secret]"])
def test_what_is_never_closed_takes_the_rest_of_the_page_and_says_so(opening):
    text = f"Open\n\n{opening}\nhushed\n\n# hushed"
    assert "hushed" not in public_text(text)
    assert notes({"g/a.md": text}) == [(Cause.NEVER_CLOSED, "g/a.md", 3)]


@pytest.mark.parametrize("ending", ["", "\n"])
@pytest.mark.parametrize("fence", ["statblock\nname: Eel\nhp: 3 %% hushed %%", "leaflet\nmarker: hushed"])
def test_the_last_line_of_an_unclosed_fence_is_filtered(fence, ending):
    assert "hushed" not in public_text(f"Open\n\n```{fence}{ending}")


def test_the_blocks_around_a_secret_item_stay_apart():
    assert public_text("- a\n- b {.secret}\n- c\n- d {.secret}\n\n|e|\n|-|\n") == "- a\n- c\n\n|e|\n|-|\n"


def test_a_definition_in_a_secret_follows_its_public_use():
    text = public_text("See [the mill][m][^1].\n\n> [!gm]\n> [m]: Mill.md\n>\n> [^1]: Old[^2]\n>\n> [^2]: Very.")
    assert all(line in text.split("\n") for line in ("[m]: Mill.md", "[^1]: Old[^2]", "[^2]: Very."))


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("[[private/hushed|the *plot*]]", "the *plot*"),
        ('[the plot](private/hushed.md "hushed")', "the plot"),
        ("[the\nplot](private/hushed.md)", "the\nplot"),
        ("[![](private/hushed.png) map](private/hushed.md)", " map"),
        ("[[b#hushed]]", "b"),
        ("[[b#hushed#Open]]", "b"),
        ("[hushed](b.md#hushed)", "b"),
        ("[[b#^hushed]]", "b"),
        ("![[b#hushed]]", ""),
        ("`dice: [[b#^hushed]]`", "b"),
        ('<a href="private/hushed.md">x</a>', "<a>x</a>"),
        ("[[b#Open]] [[b#Gone]]", "[[b#Open]] [[b#Gone]]"),
    ],
)
def test_a_link_to_something_private_becomes_its_words(link, words):
    files = {"g/a.md": f"A {link}.", "g/b.md": "## Open\n## hushed {.gm}\nx ^hushed"}
    files |= {"g/private/hushed.md": "x", "g/private/hushed.png": "x"}
    assert book_of(files).vault.page("g/a.md").text.body.text == f"A {words}."


def test_a_private_file_is_named_nowhere_else_in_a_page():
    text = public_text(
        '---\nhome: "[the \\"den\\"](private/hushed.md \\"t\\")"\nfoes:\n  - [[hushed|a foe]]\n---\n'
        "[Plot][p] and [p]\n\n[p]: private/hushed.md\n\n|a|\n|-|\n|[[hushed\\|b]]|\n\n"
        "```statblock\nname: Eel\nhp: 3\nimage: private/hushed.md\n```\n\n```dataview\nLIST FROM [[hushed]]\n```",
        private__hushed="x",
    )
    assert "hushed" not in text
    assert all(words in text for words in ("den", "a foe", "Plot and p", "|b|", "hp: 3"))


GUESSES = {
    "g/index.md": "# Game",
    "g/DM Notes/a.md": "A",
    "g/b.md": "---\ntags: [trait/secret]\n---\nB",
    "g/c.md": "---\nsecret: A spy\n---\nC\n\n## Secrets\n\nD",
}


def test_a_page_whose_ending_is_in_capitals_is_not_published_as_an_attachment():
    files = {"g/a.md": "[The plot](plot.md)", "g/Plot.MD": "---\nsecret: true\n---\nhushed"}
    assert book_of(files).vault.paths == ["g/a.md"]
    assert notes(files) == [(Cause.FILE, "g/Plot.MD", 1)]


def test_each_guess_is_named():
    assert notes(GUESSES) == [
        (Cause.GUESSED_FOLDER, "g/DM Notes/", 0),
        (Cause.GUESSED_PAGE, "g/b.md", 2),
        (Cause.GUESSED_PART, "g/c.md", 6),
        (Cause.GUESSED_PROPERTY, "g/c.md", 2),
    ]


def test_the_line_in_each_note_restores_what_it_names():
    restored = GUESSES | {
        "g/DM Notes/index.md": "---\npublish: all\n---\n# DM Notes\n\nAll",
        "g/b.md": "---\ntags: [trait/secret]\npublish: all\n---\nB",
        "g/c.md": "C\n\n## Secrets {.public}\n\n> [!note] GM only {.public}\n> D\n\n- **GM note:** E {.public}\n\n"
        "|a|Secret {.public}|\n|-|-|\n|b|c|\n\nF\n**GM note:** G {.public}",
    }
    assert notes(restored) == []
    assert book_of(restored).vault.pages == sorted(restored)


def test_publish_all_overrules_guesses_and_no_plain_mark():
    files = GUESSES | {"g/index.md": "---\npublish: all\n---\n# Game", "g/e.md": "---\npublish: true\n---\nE"}
    private = {"g/private/f.md": "F", "g/g.md": "G #secret", "h/DM Notes/i.md": "I"}
    assert book_of(files | private).vault.pages == sorted(files)


def test_a_vault_that_is_the_whole_book_opts_in_as_one():
    files = {".obsidian/app.json": "{}", "index.md": "Home", "a/b.md": "---\npublish: true\n---\nB", "c/d.md": "D"}
    assert book_of(files).vault.pages == ["a/b.md", "index.md"]


def test_the_vault_gives_nothing_that_the_filter_removed():
    vault = book_of({"g/a.md": "A", "g/private/b.md": "B", "g/private/c.txt": "C"}).vault
    assert vault.paths == ["g/a.md"]
    for read, path in [(vault.page, "g/private/b.md"), (vault.files.read_attachment, "g/private/c.txt")]:
        with pytest.raises(KeyError):
            read(path)


def test_the_gm_reads_secrets_with_their_lines_but_no_comment_or_draft():
    files = {"g/a.md": "A %% hushed %%\n\n> [!secret]\n> B\n\nC", "g/private/d.md": "D", "g/_drafts/e.md": "E"}
    vault = book_of(files, GM).vault
    assert vault.pages == ["g/a.md", "g/private/d.md"]
    assert vault.page("g/a.md").text.body.text == "A \n\n> [!secret]\n> B\n\nC"
    assert vault.page("g/a.md").text.secret_lines == {3, 4}
