import re

import markdown
import pytest

from roller.declared.tables import Notes
from tests.sites import build, tiny


def convert(text):
    html = markdown.markdown(text, extensions=["roller", "admonition", "attr_list", "toc"])
    return re.sub(r"\s*\n\s*|</?t(head|body)>", "", html)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a\n\nb\n", "<p>a</p><p>b</p>"),
        ("a\n|b|\n|-|\n|c|\n## d", '<p>a</p><table><tr><th>b</th></tr><tr><td>c</td></tr></table><h2 id="d">d</h2>'),
        ("> |a|\n> |-|\n> |b|", "<blockquote><table><tr><th>a</th></tr><tr><td>b</td></tr></table></blockquote>"),
        ("|a|\n|-|\n|`b\\|c`|", "<table><tr><th>a</th></tr><tr><td><code>b|c</code></td></tr></table>"),
        ("a\n- b\n  - c\n- d", "<p>a</p><ul><li>b<ul><li>c</li></ul></li><li>d</li></ul>"),
        ("- a\n    - b\n\t\t- c", "<ul><li>a<ul><li>b<ul><li>c</li></ul></li></ul></li></ul>"),
        ("- a\n1) b\n   - c", "<ul><li>a</li></ul><ol><li>b<ul><li>c</li></ul></li></ol>"),
        ("In\n1984. So", "<p>In1984. So</p>"),
        ("~~a~~ ==b== ~c~ %%d%% `%%e%%`", "<p><del>a</del> <mark>b</mark> ~c~  <code>%%e%%</code></p>"),
        (
            "|a|\n|-|\n|b {C} **d**{E f}|",
            "<table><tr><th>a</th></tr><tr><td>b {C} <strong>d</strong>{E f}</td></tr></table>",
        ),
        ("#tag", "<p>#tag</p>"),
        ("a ^b-1", '<p id="^b-1">a</p>'),
        ("- a\n\n^B", '<ul id="^b"><li>a</li></ul>'),
        ("# a\n{: .no_toc }\n\nb\n{: .c }", '<h1 id="a">a</h1><p class="c">b</p>'),
    ],
)
def test_blocks_read_as_they_do_at_home(text, html):
    assert convert(text) == html


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("1. |d2|a|\n   |-|-|\n   |1|b|\n   |2|c|\n2. d", '<li><div class="r-rollable">'),
        ("- [x] a", '<input type="checkbox" disabled checked/>'),
        ("a[^1]\n\n[^1]: b", '<li id="fn:1"><p>b'),
        ("a^[b *c*]", '<li id="fn:inline-1"><p>b <em>c</em>'),
        ("> [!note]\n> a", '<div class="admonition note"><p class="admonition-title">Note</p><p>a</p>'),
        ("> [!caution]- Look\n> a", '<details class="caution danger"><summary>Look</summary>'),
        ("<details>\n<summary>a</summary>\n\n**b**\n\n</details>", "<strong>b</strong>"),
        ("## a\n- TOC\n{:toc}", '<a href="#a">a</a>'),
        ("## Arms & Armour", '<h2 id="arms-armour"><span class="r-anchor" id="arms--armour">'),
        ("`dice: 2d6+4|avg`", '11 (<roller-inline data-state="static" dice="2d6+4">'),
    ],
)
def test_what_python_markdown_lacks(text, part):
    assert part in convert(text)


NOTES = """---
tags: [lore]
---
# Notes

[[beasts]], [[Beasts#Arms & Armour|arms]], [[Beasts#^den]] and [gear](<Deep Wood/Beasts.md#arms--armour>).
![[my map.png|60]] ![a map](my%20map.png) <img src="Deep Wood/my map.png">

[[Nowhere]], [[Beasts#Nothing]], `dice: [[Beasts#^den]]` and `dice: 2d`.

| d6 | Find |
|:-:|:-|
| 1-2 | Rope |
| 4-6 | Coin |

Roll on [[Beasts#Wild]].
"""
BEASTS = "# Beasts\n## Arms & Armour\nA den. ^den\n## Wild\n|d2|Beast|\n|-|-|\n|1|Boar|\n|2|Wyrm|\n"


def test_a_vault_publishes_with_its_links_and_its_slips_are_reported(tmp_path):
    pages = {"v/My Notes.md": NOTES, "v/Deep Wood/Beasts.md": BEASTS, "v/Deep Wood/my map.png": b"png"}
    built = build(tiny(tmp_path, pages))
    page, beasts = built.pages["v/My Notes/index.html"], "../Deep%20Wood/Beasts/"
    for anchor, words in [
        ("", "beasts"),
        ("#arms--armour", "arms"),
        ("#arms--armour", "gear"),
        ("#^den", "Beasts › den"),
    ]:
        assert f'<a href="{beasts}{anchor}">{words}</a>' in page
    assert page.count('src="../Deep%20Wood/my%20map.png"') == 3
    assert 'width="60"' in page
    assert 'data-table="/v/Deep%20Wood/Beasts/#table-beast-d2"' in page
    assert "This table does not roll. The rows have a gap" in page
    notes = re.findall(r"My Notes\.md, line (\d+): (.*)", built.log)
    assert sorted(int(line) for line, _ in notes) == [9, 9, 9, 9, 14]
    for cause in ('"Nowhere"', '"Nothing"', "No table that rolls", "none covers 3"):
        assert any(cause in message for _, message in notes)


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("/gear/arms/#bows", "v/gear/arms.md"),
        ("/gear/", "v/gear/index.md"),
        ("gear/arms.html", "v/gear/arms.md"),
        ("{{ site.baseurl }}/rules/", "v/rules.md"),
        ("{{ '/gear/arms' | relative_url }}", "v/gear/arms.md"),
        ("{% link gear/arms.md %}", "v/gear/arms.md"),
        ("Vault/Books/gear/arms.md", "v/gear/arms.md"),
        ("map.html", "v/map.html"),
        ("../gone/rules.md", None),
        ("../gear/", None),
        ("/", None),
    ],
)
def test_a_link_written_for_another_site_finds_its_page(link, page):
    paths = ["index.md", "v/rules.md", "w/rules.md", "v/gear/arms.md", "v/gear/index.md", "v/map.html", "v/map.md"]
    place = Notes(paths, lambda _: []).find(link, "v/start.md")
    assert (place and place.path) == page
