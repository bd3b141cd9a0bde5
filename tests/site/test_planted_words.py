"""A word is planted in each private place, and every byte of the built site is searched for it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import book_of, page_of
from tests.sites import RULEBOOK, build, tiny

BODY = "hushed [[hushed.png]]\n\n|d2|hushed|\n|-|-|\n|1-2|hushed|\n\n```roller\ntitle: hushed\nroll: d6\n```\n"
MARKS = [
    *(
        f"---\n{mark}\n---\n"
        for mark in ("Publish: 'False'", "publish:false", '"draft": TRUE # soon', "dg-publish: no")
    ),
    *(f"---\n{mark}\n---\n" for mark in ("tags:\n  - a\n  - #GM-only", "tag: private/plot", "{a: 1, private: true}")),
    "---\npublished: true\npublished: false\n---\n",
    "---\na: [\n  publish: false\n---\n",
    "\ufeff\n---\r\nshare: false\r\n---\r\n",
    "---\npublished: false\n\n",
    "+++\ndraft = true\n+++\n",
    "Plot #private\n\n",
]


def quoted(text, mark="> "):
    return "".join(mark + line for line in text.splitlines(keepends=True))


PARTS = [
    f"%%\n{BODY}%%",
    f"Mid-line %% {BODY} %% too.",
    f"<!-- {BODY} -->",
    "A stray ` and\n- %% hushed %% `b`",
    "%%\n```\n%%\n%% hushed %%",
    "| a ` | b |\n|-|-|\n| ` | %%hushed%% ` |",
    '<div title="a">\n<!-- hushed -->\n%% hushed %%\n</div>',
    "```statblock\nname: Eel %% hushed %%\nhp: 3\n```",
    f"> [!GM|wide]- hushed\n{quoted(BODY)}",
    f"> [!dm] hushed\nhushed\n%% a %%\n{quoted(BODY)}",
    "> Open.\n> [!secret]\n> hushed",
    "> [!note]\n> > [!private]\n> > hushed",
    f'!!! secret "hushed"\n\n\n{quoted(BODY, "    ")}',
    "??? secret\n  hushed",
    "!!! secret\nhushed",
    '!!! secret "hushed\n\n    hushed',
    "Open.\n        > [!secret] hushed\n        > hushed",
    "[!gm] hushed",
    "> [!secret]\n> ```dataview\nhushed\n>```\n> hushed",
    f"````ad-secret\n{BODY}````",
    "<div>\n> [!secret]\n> hushed\n\n</div>",
    f"### hushed {{ #hushed .secret }}\n{BODY}\n#### hushed\n\n### Open",
    "### hushed{.Secret} ^hushed\nhushed[^n]\n\n[^n]: hushed\n\n### Open",
    "hushed\n---\n{: .secret }\nhushed\n\n## Open",
    "hushed\n{.secret}",
]
LINKS = (
    "[[hushed0|one]] [two](hushed0.md#hushed) ![[hushed0]] ![[private/hushed.png]] ![hushed](private/hushed.png) "
    "[three](parts.md#hushed) ![[parts#hushed]]"
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {f"g/hushed{number}.md": mark + BODY for number, mark in enumerate(MARKS)} | {
        "g/index.md": "---\nfacts: [hp]\n---\n# Game\n\n![[parts]]",
        "g/parts.md": "".join(f"Before {at}.\n\n{part}\n\nAfter {at}.\n\n" for at, part in enumerate(PARTS)),
        "g/front.md": "---\nhp: 3\ntags: hushed\naliases: [hushed]\ndescription: hushed\nstatus: hushed\n---\n# Front",
        "g/links.md": f'{LINKS} <a href="hushed0.md">four</a> <img src="private/hushed.png">\n\n'
        f"|d2|X|\n|-|-|\n|1-2|{LINKS}|\n\n"
        '```roller\nroll: d2\noutcomes: {1: "[five](hushed0.md)", 2: b}\n```',
        "g/glossary.md": "%% **Before**: hushed %%\n**After**: Later ![[hushed0]]",
        "g/odd.md": "---\n☠ (who): hushed\nlair: hushed\n---\n# Odd ![[hushed0]]",
        "g/a/_Drafts/hushed.md": BODY,
        "g/private/hushed.png": "x",
        "g/hushed.png": "x",
        "g/map.png": "x",
        "g/hushed.canvas": "x",
        "g/wide.md": "---\npublish: false\n---\nhushed".encode("utf-16"),
        "g/.obsidian/plugins/templater-obsidian/data.json": json.dumps({"templates_folder": "Kit/Forms"}),
        "g/Kit/Forms/hushed.md": BODY,
        "g/ports/index.md": "---\npublish: false\n---\n# hushed",
        "g/ports/README.md": "# Ports\n\n![](../map.png)",
        "hushed-game/index.md": f"---\ndraft: true\n---\n{BODY}",
        "private/hushed.md": BODY,
        "attachments/hushed.pdf": "x",
        "assets/extra.css": "p {background: url(paper.png)}",
        "assets/paper.png": "x",
        "CNAME": "group.example",
    }
    settings = RULEBOOK + "extra_css: [assets/extra.css]\nnav: [index.md, {hushed: g/hushed0.md}]\n"
    return build(tiny(tmp_path_factory.mktemp("secrets"), files, settings))


def test_nothing_private_is_in_any_file(built):
    assert built.holding("hushed") == []


def test_all_that_is_around_it_is_published(built):
    text = built.text("g/parts")
    assert [at for at in range(len(PARTS)) if f"Before {at}." not in text or f"After {at}." not in text] == []
    assert "Mid-line too." in text
    assert built.text("g/links").startswith("Links one two three four")
    assert "Ports" in built.text("g/ports")
    assert all((built.site / path).exists() for path in ("g/map.png", "assets/extra.css", "assets/paper.png", "CNAME"))


def test_the_build_counts_what_it_kept_back_and_names_only_a_front_page(built):
    assert "Kept off the site: 19 private pages, " in built.log
    assert " and 4 attachments." in built.log
    [front_page] = [line for line in built.log.splitlines() if "hushed" in line]
    assert front_page.startswith("docs/hushed-game/index.md, line 2: This front page is kept back")


@pytest.mark.parametrize("is_private", [False, True])
def test_a_run_in_a_public_repository_says_that_the_files_can_still_be_read(tmp_path, monkeypatch, capsys, is_private):
    (event := tmp_path / "event.json").write_text(json.dumps({"repository": {"private": is_private}}))
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(event))
    build(tiny(tmp_path, {"g/a.md": "A %% b %%"}, RULEBOOK))
    assert ("can still read the private files on GitHub" in capsys.readouterr().out) is not is_private


CONTAINERS = {"> ": "> ", "- ": "  ", "1. ": "   ", "> [!note]\n> ": "> ", "!!! tip\n    ": "    "}
NEIGHBOURS = ["Text with `%%`.", "```\n%% <!--\n```", "|a|b|\n|-|-|\n|c|d|", "# Title", "<b>a</b> 5% `", "%% a %%"]


@given(
    st.sampled_from(PARTS),
    st.lists(st.sampled_from(list(CONTAINERS)), max_size=3),
    st.lists(st.sampled_from(NEIGHBOURS), max_size=3),
)
def test_a_private_part_is_cut_wherever_it_stands(part, containers, neighbours):
    text = "\n\n".join([*neighbours, part])
    for opening in containers:
        text = opening + text.replace("\n", "\n" + CONTAINERS[opening])
    published = page_of(f"First.\n\n{text}\n\nLast.").text.body.text
    assert "hushed" not in published
    assert published.endswith("Last.")


@pytest.mark.parametrize(
    "text",
    [
        "---\nsocial:\n  share: false\n---\n",
        "---\ngm: Ann\ntags: [privateer, non-private]\npublished: 2020-01-01\n---\n",
        "---\nsummary: An old law, private: yes indeed\n---\n",
        "`#private` and [a](#private)\n\n## Rooms { #private }",
    ],
)
def test_what_only_looks_like_a_mark_hides_nothing(text):
    assert book_of({"page.md": text}).vault.has("page.md")
