"""A host's page keeps the structure and the words that it has at home."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown import Markdown

from roller.book.games import GameFolder
from roller.site.extension import RollerExtension
from tests.helpers import book_of
from tests.sites import RULEBOOK, build, context, tiny


def convert(text, attachments=(), **others):
    """The page g/page.md, less the title that one without its own is given."""
    extension = RollerExtension()
    files = {f"g/{name}.md": content for name, content in {"page": text, **others}.items()}
    extension.page = page = context(files | dict(attachments), {"g": GameFolder("g", "g", "Game")})
    page.source = page.book.vault.page("g/page.md")
    html = Markdown(extensions=[extension, "attr_list", "toc"]).convert(".")
    return re.sub(r'\s*\n\s*|</?t(head|body)>|<h1 id="top">.*?</h1>', "", html)


def tappable(text):
    return re.findall(r' dice="([^"]*)"', convert(text))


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
        ("- a\n+ b\n\n<!-- x -->\n\n+ c", "<ul><li>a</li></ul><ul><li>b</li></ul><ul><li>c</li></ul>"),
        ("7. a\n\n   b\n8. c", '<ol start="7"><li><p>a</p><p>b</p></li><li><p>c</p></li></ol>'),
        ("> a\nb\n\n> c", "<blockquote><p>ab</p></blockquote><blockquote><p>c</p></blockquote>"),
        ("- ~~~\n  *a* &lt;\n  ~~~", '<ul><li><pre class="highlight"><code>*a* &amp;lt;</code></pre></li></ul>'),
        ("In\n1984. So", "<p>In1984. So</p>"),
        ("STR\\DEX \\*a\\* \\&amp; <name> 1 < 2", "<p>STR\\DEX *a* &amp;amp; &lt;name&gt; 1 &lt; 2</p>"),
        ("~~a~~ ==*b*== ~c~ %%d%% `%%e%%`", "<p><del>a</del> <mark><em>b</em></mark> ~c~  <code>%%e%%</code></p>"),
        (
            "|a|b|\n|-|-|\n|{C} **d**{E f}|x {+2}|",
            "<table><tr><th>a</th><th>b</th></tr><tr><td>{C} <strong>d</strong>{E f}</td><td>x {+2}</td></tr></table>",
        ),
        ("## Loot {x=2}\n\n{#3}", '<h2 id="loot-x2">Loot {x=2}</h2><p>{#3}</p>'),
        ("#tag [a](javascript:b)", "<p>#tag [a](javascript:b)</p>"),
        ("a ^b-1", '<p id="^b-1">a</p>'),
        ("> a\n\n^B", '<blockquote id="^b"><p>a</p></blockquote>'),
        (
            "# a\n{: .no_toc }\n\nb\n{: .c }\n\n{: .d }\ne",
            '<h1 class="no_toc" id="a">a</h1><p class="c">b</p><p class="d">e</p>',
        ),
        (
            "Home:: marsh\nIt is [mood:: *wet*] and (age:: 9).",
            "<p><strong>Home:</strong> marsh<br />It is <strong>mood:</strong> <em>wet</em> and 9.</p>",
        ),
        (
            "---\nb: {c: [1, <i>]}\n---\n`=this.b.c` `=this.x` `=this.file.name` `= this.d`\nD:: 2",
            "<p>1, &lt;i&gt; <span>–</span> page 2<br /><strong>D:</strong> 2</p>",
        ),
        ("{{wide\n{{pen,color:red a}}\n:\n}}\n\\page", '<div class="wide"><p><span>a</span></p></div>'),
    ],
)
def test_blocks_read_as_they_do_at_home(text, html):
    assert convert(text) == html


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("1. |d2|a|\n   |-|-|\n   |1|b|\n   |2|c|\n2. d", '<li><div class="r-rollable">'),
        ("- [x] a", '<input type="checkbox" disabled checked>'),
        ("a[^1]\n\n[^1]: b", '<li id="fn:1"><p>b'),
        ("a^[b *c*]", '<li id="fn:inline-1"><p>b <em>c</em>'),
        ("> [!note]\n> a", '<div class="admonition note"><p class="admonition-title">Note</p><p>a</p>'),
        ("> [!caution]- Look\n> a", '<details class="caution danger"><summary>Look</summary>'),
        (
            "```ad-tip\ntitle: Look\ncollapse: open\n**a**\n```",
            '<details class="tip" open="open"><summary>Look</summary><p><strong>',
        ),
        ('!!! rule "Look"\n    a\n\n\n    b\nc', "<p>a</p><p>b</p></div><p>c</p>"),
        ("::: note\na\n:::", '<div class="admonition note"><p>a</p></div>'),
        ("<details>\n<summary>a</summary>\n\n**b**\n\n</details>", "<strong>b</strong>"),
        ('<details markdown="block">\n<summary>\na\n</summary>\n**b**\n</details>', "<strong>b</strong>"),
        ("<details>\n```roller\nroll: d6\n```\n</details>", "<roller-widget"),
        ("a\n\n    ```roller\n    roll: d6\n    ```", "<roller-widget"),
        ("## a\n- TOC\n{:toc}", '<a href="#a">a</a>'),
        ("## Arms & Armour", '<h2 id="arms-armour"><span class="r-anchor" id="arms--armour">'),
        ("`dice: 2d6+4|avg`", '<span class="r-with-dice">11 (<roller-inline data-state="static" dice="2d6+4">'),
        ("*[HP]: Health\n\nNo HP.", '<abbr title="Health">HP</abbr>'),
        (
            "```dataview\nLIST FROM <x>\n```",
            "<summary>A Dataview query, which does not run here</summary><pre><code>LIST",
        ),
        ("{% include map.html %}", '<details class="r-fold r-unrun">'),
        ("It is `$= dv.current().x`.", '<span class="r-unrun"'),
        (
            "> [!infobox]\n> # A\n> |\n> ---|---|\n> b | c\n> ```dataview\nLIST\n>```\n> d",
            "</details></div><p>d</p></div>",
        ),
        (
            "---\na: >\n  b %% c %%\n\n  &NewLine;**d**<br>e\n---\n`=link(this.a)`",
            "<p>b<br /><strong>d</strong><br />e</p>",
        ),
        ("```statblock\nname: A\nabilityMods: [2, -1]\n```", "<strong>STR</strong> +2"),
        (">" * 200 + " deep", "deep"),
    ],
)
def test_what_other_programs_add(text, part):
    assert part in convert(text)


@pytest.mark.parametrize(
    ("link", "above", "has_button"),
    [
        ("[[inn]]", "", True),
        ("[[inn]]", "Roll once a night.", True),
        ("[[inn]]", "Warm beds.", False),
        ("[[inn]]", "Warm beds.\n\n- Stables", False),
        ("[[inn#Guests]]", "Warm beds.\n\nEel pie.", True),
        ("[[inn#Guests]]", "Warm beds.\n\nEel pie.\n\nAle.", False),
    ],
)
def test_a_link_gains_a_roll_button_only_if_it_stands_for_a_table(link, above, has_button):
    inn = f"# Inn\n\n## Guests\n\n{above}\n\n| d2 | Guest |\n|-|-|\n| 1 | A tinker |\n| 2 | A pilgrim |"
    assert ("r-link-roll" in convert(f"Come to {link}.", inn=inn)) is has_button


def test_dice_in_plain_words_can_be_tapped():
    text = "2d6+1, (d8), 1d4 - 1, 3d6 × 10, 2W6, T20, 1d6/2, d% or 4d6kh3. Then 1d4-2 days, 2d6 - a lot.\n\n<p>d12</p>"
    assert tappable(text) == [
        "2d6+1",
        "d8",
        "1d4 - 1",
        "3d6 * 10",
        "2d6",
        "d20",
        "1d6",
        "d%",
        "4d6kh3",
        "1d4-2",
        "2d6",
        "d12",
    ]


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("d8 + `=this.grit`, d8`=this.plus`, d8 + `=this.minus`, `=this.grit`d6", ["d8 + 3", "d8+2", "d8 + -1", "3d6"]),
        ("d8 + `=this.unset` and 2d6 + **3**, but d4 *then*", ["d4"]),
        ("`dice: d20 + this.plus + minus` `dice: bite * 2` `dice: 4d6kh3`", ["d20 + 2 + (-1)", "(d6+1) * 2", "4d6kh3"]),
    ],
)
def test_a_button_rolls_its_modifier_too_or_is_not_there(text, dice):
    assert tappable(f"---\ngrit: 3\nplus: +2\nminus: -1\nbite: d6+1\nkh3: 9\n---\n{text}") == dice


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("![[reeve.png|right|200]]", '<img alt="reeve.png" class="r-right" src="g/reeve.png" width="200"'),
        ("![The reeve|left](reeve.png)", '<img alt="The reeve" class="r-left"'),
        ("`dice: 2d6+3|noform|avg|text(10)`", "<span>10</span></button>"),
        ("- a\n- b\n\n^who\n\n`dice: [[#^who]]`", "&quot;cells&quot;:[&quot;b&quot;]"),
        ("---\nsize: 3\n---\n`VIEW[{size} feet][text]` `VIEW[{size} * 2]`", '3 feet <span class="r-unrun"'),
        ("`encounter: 3: [[b|Eel]], Otter`", '3 <a href="g/b">Eel</a>, Otter'),
        (
            "```leaflet\nimage: [[reeve.png]]\nmarker: default, 1, 2, lair\n```",
            '<p><img alt="reeve.png" src="g/reeve.png" /></p>',
        ),
        ("![[Sketch|300]]", '<img alt="g/Sketch.svg" src="g/Sketch.svg" width="300"'),
        ("A ![[Lair]] B", "<p>A  B</p>"),
    ],
)
def test_what_obsidians_plugins_add(text, part):
    drawing = "---\nexcalidraw-plugin: parsed\n{}---\n"
    pages = {"b": "B", "Sketch": drawing.format(""), "Lair": drawing.format("publish: false\n")}
    assert part in convert(text, dict.fromkeys(("g/reeve.png", "g/Sketch.svg", "g/Lair.svg"), ""), **pages)


def test_a_creature_extends_a_chain_of_others_but_no_secret_one():
    def creature(values):
        return f"```statblock\n{values}\n```\n"

    eel = creature("name: Eel\nac: 11\nhp: 7\nactions: [{name: Coil, desc: a}, {name: Spark, desc: b}]")
    old = creature("name: Old eel\nextends: eel\nhp: 9\nactions-: [{name: Spark}]\nactions+: [{name: Sulk, desc: c}]")
    words = re.sub("<[^>]*>", "", convert(creature("monster: Old eel\nac: 12"), b=eel, c=old))
    assert words == "Old eelArmour class 12Hit points 9ActionsCoil. aSulk. c"
    assert "Coil" not in convert(creature("monster: Eel"), b=f"---\nsecret: true\n---\n{eel}")
    assert "Hit points" in convert(creature("name: A\nextends: B\nhp: 1"), b=creature("name: B\nextends: A"))


def test_what_only_looks_like_dice_cannot():
    text = "# d6\n\n`d6` [d6](https://a.example/d6) d6.png maps/d6 a-d6 R2D2 3D d1 T5 <a href='#'>d6</a> https://a.example/2d6"
    assert tappable(text) == []


def test_embeds_show_a_page_a_section_or_a_block_and_stop_at_a_circle():
    other = "# B\n\nOne. ^x\n\n## Loot\n\n|d2|X|\n|-|-|\n|1|a|\n|2|b|\n\n## Back\n\n![[page]]"
    assert "One." in (block := convert("![[b#^x]]", b=other))
    assert "Loot" not in block
    twice = convert("See ![[b#Loot]]\n![[b#Loot]]", b=other)
    assert re.findall(r'<roller-widget[^>]* id="([^"]*)"', twice) == ["embedded-table-x-d2", "embedded-table-x-d2-2"]
    assert "Back" not in twice
    assert convert("Mine\n\n![[b]]", b=other).count("One.") == 1
    chain = {f"p{n}": f"Page {n}.\n\n" + f"![[p{n + 1}]]\n\n" * 9 for n in range(9)}
    assert "Page 3." in (deep := convert("![[p0]]", **chain))
    assert "Page 4." not in deep
    assert deep.count("<section") <= 500


def test_a_stat_block_has_its_scores_and_dice():
    html = convert(
        '```statblock\n"name": "Eel <b>"\nsize: Small\n"hp": !!int "7"\nhit_dice: 2d6\nstats: [8, 14, 10, 3, 12, 6]\n'
        "saves:\n  - dex: 4\nlayout: Basic\nactions:\n  - name: Bite\n    desc: '*Hit:* d4, see [[b]]'\n```",
        b="",
    )
    words = " ".join(re.sub(r"</p>", " ", re.sub(r"<(?!/p>)[^>]*>", "", html)).split())
    assert words.startswith("Eel &lt;b&gt; Small Hit points 7 (2d6) STR 8 (−1) DEX 14 (+2) ")
    assert words.endswith("Saving throws Dex +4 Actions Bite. Hit: d4, see b")
    assert re.findall(r' (?:dice|href)="([^"]*)"', html) == ["2d6", "d4", "g/b"]


NOTES = """---
tags: [lore]
---
# Notes

[[critters]], [[Beasts#Arms & Armour|arms]], [[Beasts#^den]] and [gear](Deep Wood/Beasts.md#arms--armour).
![[my map.png|60]] ![a map](my%20map.png) <img src="Deep Wood/my map.png">

[[Nowhere]], [[Beasts#Nothing]], `dice: [[Beasts#^den]]` and `dice: 2d`.

| d6 | Find |
|:-:|:-|
| 1-2 | Rope |
| 4-6 | Coin |

Roll on [[Beasts#Wild]], or see [[Old]].
"""
BEASTS = "---\naliases: [Critters]\n---\n"
BEASTS += "# Beasts\n## Arms & Armour\nA den. ^den\n## Wild\n|d2|Beast|\n|-|-|\n|1|Boar|\n|2|Wyrm|\n"


def test_a_vault_publishes_with_its_links_and_its_mistakes_are_reported(tmp_path):
    pages = {"v/My Notes.md": NOTES, "v/Deep Wood/Beasts.md": BEASTS, "v/Deep Wood/my map.png": b"png"}
    built = build(tiny(tmp_path, pages | {"v/Old.md": "---\nredirect_to: /deep wood/beasts/\n---\n"}, RULEBOOK))
    page, beasts = built.pages["v/My Notes/index.html"], "../Deep%20Wood/Beasts/"
    for anchor, words in [
        ("", "critters"),
        ("", "Old"),
        ("#arms--armour", "arms"),
        ("#arms--armour", "gear"),
        ("#^den", "Beasts › den"),
    ]:
        assert f'<a href="{beasts}{anchor}">{words}</a>' in page
    assert f'content="0; url={beasts}"' in built.article("v/Old")
    assert "Old/" not in page
    assert page.count('src="../Deep%20Wood/my%20map.png"') == 3
    assert 'width="60"' in page
    assert 'data-table="/v/Deep%20Wood/Beasts/#table-beast-d2"' in page
    assert "The rows have a gap" not in page  # that is advice for the host
    notes = re.findall(r"My Notes\.md, line (\d+): (.*)", built.log)
    assert sorted(int(line) for line, _ in notes) == [9, 9, 9, 9, 14]
    for cause in ('"Nowhere"', '"Beasts#Nothing"', "No table that rolls", "none covers 3"):
        assert any(cause in message for _, message in notes)


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("/gear/arms/", "v/gear/arms.md"),
        ("/gear/", "v/gear/index.md"),
        ("../gear/", "v/gear/index.md"),
        ("gear/arms.html", "v/gear/arms.md"),
        ("{{ site.baseurl }}/rules/", "v/rules.md"),
        ("{{ '/gear/arms' | relative_url }}", "v/gear/arms.md"),
        ("{% link gear/arms.md %}", "v/gear/arms.md"),
        ("Vault/Books/gear/arms.md", "v/gear/arms.md"),
        ("map.html", "v/map.html"),
        ("../gone/rules.md", None),
        ("lair.png", None),
    ],
)
def test_a_link_written_for_another_site_finds_its_page(link, page):
    paths = ["index.md", "v/rules.md", "w/rules.md", "v/gear/arms.md", "v/gear/index.md", "v/map.html", "v/map.md"]
    found = book_of(dict.fromkeys([*paths, "v/start.md", "w/lair.png"], "")).index.follow(link, "v/start.md")
    assert (found.path if found.has_file else None) == page


PIECES = (
    *(
        "\n",
        "\n\n",
        " ",
        "    ",
        "> ",
        "- ",
        "1. ",
        "# ",
        "|",
        "|-|-|",
        "|d2|x|",
        "|1-2|a|",
        "```",
        "```statblock",
        "```ad-a",
    ),
    *(
        "!!! note",
        "---",
        "+--+--+",
        "---- ---",
        "{{note",
        "}}",
        ":::",
        ": ",
        "a:: b",
        "%%",
        "<!--",
        "<table><tr><td>",
        "</table>",
    ),
    *(
        "[!note]",
        "![[b]]",
        "![[page]]",
        "![[#^x]]",
        "[^1]",
        "[^1]: ",
        " ^x",
        "{.a}",
        "{: .b }",
        "{:toc}",
        "`=this.a`",
        "*",
        "d6",
    ),
)


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_page_can_be_drawn(text):
    assert "\x02" not in convert(text, b="# B\n\n![[page]]")
