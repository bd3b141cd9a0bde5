"""Every build here is strict, as the Publish workflow's is."""

import os
import re
from itertools import pairwise

import pytest

from roller.site.check import check_project
from tests.sites import SETTINGS, assert_stops, build, tiny, try_build

HOME = {"index.md": "# Home\n\n[Ours](house-rules/index.md)\n\n```roller\nshow: games\n```\n"}
ALIASES = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{last}'] * 9)}]\n" for last, name in pairwise("abcdefghi")
)
MISTAKES = [
    ("link.md", "---\ntitle: A\n---\n\nSee [the moon](moon.md).\n", 5, '"moon.md" leads nowhere'),
    ("picture.md", "# A\n\n![Map](art/Old%20map.png)\n", 3, "is missing"),
    ("anchor.md", "# A\n\n\n[Up](link.md#nowhere)\n", 4, "heading that is not there"),
    ("address.md", "# A\n\n[Odd](http://[oops)\n", 3, "address"),
    ("dice.md", "# A\n\nRoll `dice: 2d6r1`.\n", 3, "2d6ro1"),
    ("table.md", "# A\n\n| d6 | X |\n|--|--|\n| 1-4 | A |\n| 4-6 | B |\n", 6, "overlap"),
    ("windows.md", "# A\n\nCafé\n".encode("cp1252"), 3, "UTF-8"),
    ("wide.md", "# A\n".encode("utf-16"), 1, "UTF-8"),
    ("front.md", "---\ntitle: A\n  b: [\n---\n", 3, "front matter"),
    ("a.md.txt", "# A", 1, "named a.md"),
    ("b.MD", "# A", 1, "named b.md"),
    ("c", "# A", 1, "named c.md"),
    (".d.md", "# A", 1, "starts with a dot"),
    ("boost.md", "---\nsearch: {boost: .inf}\n---\n", 2, "boost must be a number"),
    ("bomb.md", f"---\n{ALIASES}synonyms: *i\n---\n", 11, "front matter"),
    ("open.md", "# A\n\n%% a\nb %% c %% d\n\ne", 4, "never closed"),
    ("hints.md", "# A\n\n## GM notes\n", 3, "put {.public} at the end"),
    ("code.md", "`a\nb` [c](index.md)\n%% d\n\ne %%\n[[Fore]]", 6, '"Fore" leads nowhere'),
    ("hook.md", "# A\n\n<https://ptb.discord.com/api/v10/webhooks/12/SECRET-a_b>\n", 3, "delete that webhook"),
    (
        "join.md",
        "[Join](https://group.example/log/#discord=https%3A%2F%2Fdiscord.com%2Fapi%2Fwebhooks%2F12%2FSECRET)",
        1,
        "make a new one",
    ),
]
OTHER_TOOLS = "---\ntitle: 1984\nicon: 🎲\ntemplate: post\ntags: a, b\nhide: true\nsearch: true\n---\nBig Brother"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    pages = {f"moth/{name}": content for name, content, _, _ in MISTAKES} | {
        "moth/index.md": OTHER_TOOLS,
        "moth/town/index.md": "Cost: 5 gold\n",
        "moth/arms.md": "# Arms & armour\n\n[Up](#arms--armour), [on](#rule-d6)\n\n```roller\nroll: d6\n```\n",
        "moth/marked.md": '---\ntitle: A <i>b\nsubtitle: <i>c\nauthor: Say "hi" <i>\n---\n',
        "moth/script.md": "|d2|X|\n|-|-|\n|1-2|[a](javascript:b) [c](<java\tscript:d>) <JavaScript:e> [f][g]|\n\n"
        '[g]: javascript:h\n\n```roller\nroll: d2\noutcomes: {1-2: "[x](javascript:y)"}\n```',
        "moth/README.md": "Read me",
        "wisp/index.md": '---\ncolour: "rgb(1e999 0 0)"\n---\n',
        os.fsdecode(b"wisp/caf\xe9.md"): "# A",
        "log.md": "# Log",
        "log/index.md": "# Log",
        "moth/Thumbs.db": b"\0",
    }
    nav = "validation: {anchors: warn}\nnav: [index.md, house-rules/index.md, moth/]\n"
    return build(tiny(tmp_path_factory.mktemp("prose"), HOME | pages, SETTINGS + nav))


@pytest.mark.parametrize(("name", "line", "advice"), [(name, *rest) for name, _, *rest in MISTAKES])
def test_a_mistake_is_reported_once_with_its_line(built, name, line, advice):
    [note] = [each for each in built.log.splitlines() if each.startswith(f"docs/moth/{name},")]
    assert note.startswith(f"docs/moth/{name}, line {line}: ")
    assert advice in note


def test_the_words_are_published_all_the_same(built):
    assert "See the moon." in built.pages["moth/link/index.html"]
    assert "See the moon." in built.pages["moth/print/index.html"]
    assert "Big Brother" in built.pages["moth/index.html"]
    assert "<p>Cost: 5 gold</p>" in built.pages["moth/town/index.html"]
    assert "Thumbs" not in built.log
    assert "arms.md" not in built.log


def test_pages_that_would_share_an_address_are_both_published(built):
    assert "Read me" in built.text("moth/README-page")
    assert {"log/index.html", "log-page/index.html"} <= built.pages.keys()


def test_an_endless_colour_and_a_name_that_is_not_text_get_a_note(built):
    assert 'docs/wisp/index.md, line 2: "rgb(1e999 0 0)" is not a colour' in built.log
    assert "docs/wisp/caf?.md, line 1: This file is left out, because its name is not UTF-8" in built.log
    assert "Infinity" not in (built.site / "search/search_index.json").read_text()


def test_many_notes_of_one_cause_are_one_group_and_the_check_lists_them_all(tmp_path):
    pages = {f"moth/{page}.md": "".join(f"![](art/{page}-{n}.png)\n" for n in range(50)) for page in "ab"}
    log = build(tiny(tmp_path, HOME | pages | {"house-rules/index.md": "# A"})).log
    assert "100 pictures are missing. 100 of them lead into docs/moth/art/, which is not here." in log
    assert log.count("is missing") == 5
    assert len(check_project(tmp_path / "mkdocs.yml", notes=True)) == 100


def test_no_webhook_is_published(built):
    assert not [path for path in built.site.rglob("*.*") if path.is_file() and b"SECRET" in path.read_bytes()]


def test_a_script_is_no_link(built):
    assert "<roller-widget" in (article := built.article("moth/script"))
    assert re.findall(r'(?i)href="[^"]*script:', article) == []


def test_front_matter_stays_text(built):
    page = built.pages["moth/marked/index.html"]
    assert "<i>" not in page
    assert 'content="Say &quot;hi&quot; &lt;i&gt;"' in page


def test_a_folder_in_the_nav_is_explained(built):
    assert "mkdocs.yml, line 5: nav lists moth/, which is no page here. Each folder is added by itself" in built.log


def test_the_house_rules_can_be_deleted(built):
    assert "<p>Ours</p>" in built.pages["index.html"]
    assert "house-rules" not in built.pages["index.html"]
    assert "mkdocs.yml, line 5: nav lists house-rules/index.md" in built.log


def test_warnings_and_errors_show_on_the_github_run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    try_build(tiny(tmp_path, {"house-rules/a, b.md": "\n[x](100%.md)", "house-rules/c.md": "```roller\nshow: x\n```"}))
    warning, error = capsys.readouterr().out.splitlines()
    assert warning.startswith("::warning file=docs/house-rules/a%2C b.md,line=2::")
    assert "100%25.md" in warning
    assert error.startswith("::error file=docs/house-rules/c.md,line=2::")


def test_the_rest_of_a_site_that_is_no_rulebook_stays_strict(tmp_path):
    assert_stops(tiny(tmp_path, {"api/a.md": "[x](gone.md)"}), "api/a.md", "strict mode")
